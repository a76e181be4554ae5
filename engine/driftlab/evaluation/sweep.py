"""A score against one setting or two, over several seeds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from driftlab.analyses import METRICS
from driftlab.catalogue import TRACKERS
from driftlab.evaluation import batch
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import TRACKING, Experiment
from driftlab.parameters import Choice, Number, brief
from driftlab.parts import Part
from driftlab.scales import spread
from driftlab.trackers.fading import memory_of

MEMORIES, POINTS, MAP_POINTS = 60, 12, 12
NEAR = 0.05


@dataclass(frozen=True)
class Axis:
    """A setting to vary: "memory" (λ or W, whichever a tracker has), a model's own, or "stream.…"."""

    name: str
    label: str
    values: Sequence[Any]
    log: bool = False
    unset: float = np.nan  # what a setting that is left unset comes to

    def path(self, experiment: Experiment, place: int) -> str | None:
        """Where one of the models has this setting, if it does."""
        if self.name.startswith("stream."):
            return self.name
        names = ("lam", "W") if self.name == "memory" else (self.name,)
        return next((f"models.{place}.{name}" for name in names if name in experiment.models[place]), None)

    def apply(self, experiment: Experiment, place: int, value: Any) -> Experiment:
        path = self.path(experiment, place)
        if path is None:
            return experiment
        by_rate = self.name == "memory" and path.endswith("lam")
        return experiment.set(path, 1 - float(f"{1 / value:.3g}") if by_rate else value)

    def current(self, experiment: Experiment, place: int) -> Any:
        path = self.path(experiment, place)
        value = experiment.get(path) if path else None
        return memory_of(value) if self.name == "memory" and value and isinstance(value, float) else value


class Best(NamedTuple):
    value: Any
    score: float
    near: list[Any]  # the values that score within 5% of it


@dataclass(frozen=True)
class Swept:
    experiment: Experiment
    axes: list[Axis]
    metric: str
    runs: pd.DataFrame  # a row for each: place (of the model), the axes (missing for a level), seed, scores

    @property
    def varied(self) -> list[int]:
        """The models that have the setting. The others give a level to compare with."""
        return self.runs.dropna(subset=self.axes[0].name)["place"].unique().tolist()

    def curve(self, place: int, column: str | None = None) -> pd.DataFrame:
        """The mean, least and greatest score over the seeds, for each value."""
        runs = self.runs[self.runs["place"] == place]
        by_value = runs.groupby([axis.name for axis in self.axes], dropna=False)
        return by_value[column or self.metric].agg(["mean", "min", "max"])

    def best(self, place: int) -> Best:
        """For an accuracy, 5% is of the share of mistakes."""
        mean = self.curve(place)["mean"]
        error = 1 - mean if METRICS[self.metric].higher_is_better else mean
        return Best(
            error.idxmin(), mean[error.idxmin()], error.index[error <= (1 + NEAR) * error.min()].tolist()
        )

    def name(self, place: int) -> str:
        title = self.experiment.models[place].entry.title
        twins = sum(model.entry.title == title for model in self.experiment.models) > 1
        return self.experiment.labels[place] if twins else title

    def choose(self, place: int, values: Sequence[Any]) -> Experiment:
        """The plain run with these values."""
        return _apply(self.axes, self.experiment, place, values)

    @property
    def table(self) -> pd.DataFrame:
        named = self.runs.drop(columns="seed").assign(place=self.runs["place"].map(self.name))
        keys = ["model", *(axis.name for axis in self.axes)]
        return (
            named.rename(columns={"place": "model"})
            .groupby(keys, dropna=False, sort=False)
            .mean()
            .reset_index()
        )


def possible_axes(experiment: Experiment, stream: Any, paired: bool = False) -> dict[str, Axis]:
    """What can be varied, the usual choice first."""
    axes, tracking = {}, experiment.problem is TRACKING
    if tracking:
        memories = np.geomspace(5, max(stream.length, 6), MAP_POINTS if paired else MEMORIES).round()
        axes["memory"] = Axis("memory", "Memory: 1/(1 − λ), or W", sorted({int(m) for m in memories}), True)
    parameters = {n: p for model in experiment.models for n, p in model.entry.parameters.items()}
    if not tracking and not experiment.on_file:
        parameters |= {f"stream.{n}": p for n, p in experiment.stream.entry.parameters.items()}
    span = float(np.ptp(stream.x_range)) if tracking else 1.0
    for name, parameter in sorted(parameters.items(), key=lambda item: item[0] != "rate"):
        label = ("Stream: " if name.startswith("stream.") else "") + parameter.label
        if isinstance(parameter, Number) and name not in ("lam", "W") and not parameter.advanced:
            axes[name] = Axis(
                name, label, spread(parameter, POINTS, span), parameter.scale != "linear", span / 3
            )
        elif isinstance(parameter, Choice) and not paired:
            axes[name] = Axis(name, label, list(parameter.options))
    return axes


def run_sweep(lab: Lab, experiment: Experiment, progress: Progress | None = None) -> Swept:
    across, against = experiment.analysis["across"], experiment.analysis["against"]
    possible = possible_axes(experiment, lab.stream(experiment), paired=against is not None)
    names = [across or next(iter(possible), ""), *([] if against is None else [against])]
    for name in names:
        if name not in possible:
            raise ValueError(
                f"cannot vary {brief(name)} here; choose from {', '.join(possible) or 'other models'}"
            )
    if len(set(names)) < len(names):
        raise ValueError("a heat map needs two different settings")
    if names == ["memory"]:
        experiment = _with_both_memories(experiment)
    axes = [possible[name] for name in names]
    return sweep(lab, experiment, axes, batch.metric(experiment), experiment.analysis["seeds"], progress)


def sweep(
    lab: Lab,
    experiment: Experiment,
    axes: list[Axis],
    metric: str,
    seeds: int,
    progress: Progress | None = None,
) -> Swept:
    """One axis varies every model that has it. Two vary the first model that has both."""
    places = range(len(experiment.models))
    varied = [place for place in places if all(axis.path(experiment, place) for axis in axes)]
    if not varied:
        raise ValueError(f"none of the models has {' and '.join(axis.name for axis in axes)}")
    cells = product(*(axis.values for axis in axes))
    points = [(place, values) for values in cells for place in (varied if len(axes) == 1 else varied[:1])]
    if len(axes) == 1:
        points += [(place, ()) for place in places if place not in varied]
    drawn = batch.seeds(experiment, seeds)
    batch.check_work(len(points) * len(drawn), lab.stream(experiment).length)
    trials = [_apply(axes, experiment.only(experiment.models[place]), 0, values) for place, values in points]
    scores = dict(
        batch.score(lab, [tuple(replace(t, seed=seed) for seed in drawn) for t in trials], progress)
    )
    runs = pd.DataFrame(
        {"place": place}
        | {axis.name: v for axis, v in zip(axes, values, strict=False)}
        | {"seed": seed}
        | row
        for i, (place, values) in enumerate(points)
        for seed, row in zip(drawn, scores[i], strict=True)
    )
    if metric not in runs or runs[metric].isna().all():
        raise ValueError(f"there is no {METRICS[metric].title.lower()} on this stream; choose another score")
    return Swept(experiment, axes, metric, runs)


def _apply(axes: list[Axis], experiment: Experiment, place: int, values: Sequence[Any]) -> Experiment:
    for axis, value in zip(axes, values, strict=False):
        experiment = axis.apply(experiment, place, value)
    return experiment


def _with_both_memories(experiment: Experiment) -> Experiment:
    """Add λ, W and the adaptive level where they are lacking and there is room."""
    present = {model.name for model in experiment.models}
    added: list[Part] = [
        TRACKERS.part(name) for name in ("forgetting", "window", "adaptive") if name not in present
    ]
    return replace(experiment, models=(*experiment.models, *added)[: TRACKING.most_models])
