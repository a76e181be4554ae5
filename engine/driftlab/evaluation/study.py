"""Every model on the same many streams, and whether their differences are more than chance."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from typing import Any

import pandas as pd

from driftlab.analyses import METRICS
from driftlab.evaluation import batch, statistics
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import RUN, TRACKING, Experiment
from driftlab.parts import Part

KEYS = ["scenario", "seed", "model"]
BESIDE = ["amse", "variance_amse", "coverage", "width", "accuracy", "restoration_time", "loss", "regained"]


@dataclass(frozen=True)
class Studied:
    experiment: Experiment
    metric: str
    runs: pd.DataFrame  # a row for each: scenario, seed, model, scores

    @property
    def level(self) -> float:
        return self.experiment.analysis["level"]

    @property
    def scores(self) -> pd.DataFrame:
        """The chosen score, with a row for each stream and a column for each model."""
        wide = self.runs.pivot(index=KEYS[:2], columns="model", values=self.metric)
        return wide[self.experiment.labels].dropna()

    @cached_property
    def table(self) -> pd.DataFrame:
        """Means by scenario and model, with the half width of the chosen score's confidence interval."""
        groups = self.runs.groupby(["scenario", "model"], sort=False)
        beside = [name for name in BESIDE if name in self.runs and name != self.metric]
        table = groups[[self.metric, *beside]].mean()
        table.insert(1, "margin", groups[self.metric].agg(statistics.margin, self.level))
        return table.reset_index()

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return statistics.pairwise(self.scores, METRICS[self.metric].higher_is_better, self.level)

    @property
    def matrix(self) -> pd.DataFrame:
        """As the paper's Table II: + where the column's model is significantly better than the row's."""
        labels = self.experiment.labels
        matrix = pd.DataFrame("−", index=pd.Index(labels, name="Compared to"), columns=labels)
        for pair in self.pairs[self.pairs["significant"]].itertuples():
            matrix.loc[pair.other, pair.leader] = "+"
        return matrix

    @property
    def conclusion(self) -> str:
        streams, models = self.scores.shape
        means, (title, higher_is_better) = self.scores.mean(), METRICS[self.metric]
        best = means.idxmax() if higher_is_better else means.idxmin()
        lead = f"{title}, over {streams} stream{'s' * (streams != 1)}: the best mean is that of {best}."
        needed = statistics.streams_needed(comb(models, 2), self.level)
        if models == 1:
            return f"{lead} Add a second model to test a difference."
        if streams < needed:
            return f"{lead} That is too few streams for a significant result: it takes at least {needed}."
        beaten = (self.matrix[best] == "+").sum()
        whom = "every other model" if beaten == models - 1 else f"{beaten} of the others"
        finding = f"significantly better than {whom}" if beaten else "not significantly better than any other"
        return f"{lead} At {100 * self.level:g}% it is {finding}."

    def single(self, scenario: str, seed: int) -> Experiment:
        """One of the streams, as a plain run."""
        return replace(self.experiment, stream=_streams(self.experiment)[scenario], seed=seed, analysis=RUN)


def run_study(
    lab: Lab,
    experiment: Experiment,
    progress: Progress | None = None,
    on_row: Callable[[dict[str, Any]], None] | None = None,
) -> Studied:
    """`on_row` gets each run's row as it finishes."""
    metric, streams = batch.metric(experiment), _streams(experiment)
    seeds = batch.seeds(experiment, experiment.analysis["seeds"])
    longest = max(lab.stream(replace(experiment, stream=stream)).length for stream in streams.values())
    batch.check_work(len(streams) * len(seeds) * len(experiment.models), longest)
    models = dict(zip(experiment.labels, experiment.models, strict=True))
    keys = [(name, seed, label) for name in streams for seed in seeds for label in models]
    groups = [
        (replace(experiment.only(models[label]), stream=streams[n], seed=seed),) for n, seed, label in keys
    ]
    rows = {}
    for place, (scores,) in batch.score(lab, groups, progress):
        rows[place] = dict(zip(KEYS, keys[place], strict=True)) | scores
        if on_row:
            on_row(rows[place])
    runs = pd.DataFrame(rows[place] for place in sorted(rows))
    if metric not in runs or runs[metric].isna().all():
        raise ValueError(
            f"there is no {METRICS[metric].title.lower()} on these streams; choose another score"
        )
    return Studied(experiment, metric, runs)


def columns(experiment: Experiment) -> list[str]:
    """Those of a study's rows. A row lacks the scores that do not apply to it."""
    if experiment.problem is TRACKING:
        scores = "amse variance_amse rmse variance_rmse coverage width interval_score unanswered"
    else:
        scores = "accuracy balanced_accuracy error_above_bayes restoration_time loss regained drift_cost"
        scores += " hits delay false_alarms alarms stored"
    return [*KEYS, *scores.split()]


def _streams(experiment: Experiment) -> dict[str, Part]:
    first, streams = experiment.stream, {}
    if experiment.on_file and experiment.analysis["also"]:
        raise ValueError("a file cannot be pooled with further scenarios")
    for name in experiment.analysis["also"]:
        other = experiment.problem.scenarios.part(name)
        streams[name] = other.but(**{key: value for key, value in first.changes.items() if key in other})
    return {first.name: first} | streams | {first.name: first}
