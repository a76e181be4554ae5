"""Scores many runs at once: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from driftlab.evaluation.lab import Lab, evaluate
from driftlab.evaluation.tracking import Progress, Tracking
from driftlab.experiment import TRACKING, Experiment

MOST_RUNS = 20_000
MOST_ROWS = 2_000_000_000  # over all the runs
SHORT, MANY = 1_000_000, 16  # the rows of a task, and the number of tasks, at which processes pay

Group = tuple[Experiment, ...]  # one-model experiments that differ in their seed alone
Scores = list[dict[str, float]]


def metrics(experiment: Experiment) -> list[str]:
    """The scores that can judge this experiment, the usual one first."""
    if experiment.problem is TRACKING:
        return [
            *(["rmse", "variance_rmse"] if experiment.on_file else ["amse", "variance_amse", "rmse"]),
            "interval_score",
        ]
    recovery = [] if experiment.on_file else ["restoration_time", "loss", "drift_cost"]
    return ["accuracy", "balanced_accuracy", *recovery]


def metric(experiment: Experiment) -> str:
    chosen = experiment.analysis["metric"] or metrics(experiment)[0]
    if chosen not in metrics(experiment):
        raise ValueError(f"metric must be one of {', '.join(metrics(experiment))} here, not {chosen!r}")
    return chosen


def seeds(experiment: Experiment, count: int) -> range:
    """A tracker draws nothing at random, so on a file one seed says it all."""
    fixed = experiment.on_file and experiment.problem is TRACKING
    return range(experiment.seed, experiment.seed + (1 if fixed else count))


def check_work(runs: int, length: int) -> None:
    if runs > MOST_RUNS or runs * length > MOST_ROWS:
        raise ValueError(
            f"this asks for {runs:,} runs of {length:,} rows; the limit is {MOST_RUNS:,} runs and "
            f"{MOST_ROWS:,} rows in all. Use fewer seeds or a shorter stream"
        )


def score(
    lab: Lab, groups: Sequence[Group], progress: Progress | None = None
) -> Iterator[tuple[int, Scores]]:
    """Each group's place and its runs' scores, as they finish."""
    from joblib import delayed

    from driftlab.evaluation import workers

    def watch(_: float = 0.0) -> None:  # also called from within runs, so that raising cancels them too
        if progress:
            progress(done / len(groups))

    done, waiting = 0, []
    for place, group in enumerate(groups):
        if (known := lab.scores(group[0]).get(group)) is None:
            waiting.append(place)
        else:
            done += 1
            yield place, known
    if not waiting:
        return
    first = groups[waiting[0]][0]
    files = {place: lab.stream(groups[place][0]) for place in waiting if first.on_file}
    peers = any(group[0].models[0].entry.origin == "peer" for group in groups)
    short = not files and not peers and lab.stream(first).length * len(groups[0]) <= SHORT
    with workers.parallel(lab, processes=short and len(waiting) >= MANY) as (parallel, shares_memory):
        tasks = (
            delayed(_score)(i, groups[i], files.get(i), watch if shares_memory else None) for i in waiting
        )
        for place, scores in parallel(tasks):
            done += 1
            yield place, lab.scores(first).put(groups[place], scores)
            watch()


def _score(place: int, group: Group, file: Any, watch: Progress | None) -> tuple[int, Scores]:
    runs = [evaluate(trial, file or Lab().stream(trial), progress=watch) for trial in group]
    split = _split_error(runs) if len(runs) > 1 and isinstance(runs[0], Tracking) else {}
    return place, [run.summary() | split for run in runs]


def _split_error(runs: list[Any]) -> dict[str, float]:
    """The mean squared error over seeds, as squared bias plus variance."""
    errors = np.array([np.nan_to_num(run.estimates) - run.truth for run in runs])
    weights, split = runs[0].weights, dict[str, float]()
    scatter = errors.var(axis=0, ddof=1).mean(axis=2) @ weights
    bias = np.maximum((errors**2).mean(axis=(0, 3)) @ weights - scatter, 0)
    for target, name in enumerate(["amse", "variance_amse"]):
        split |= {f"{name}_bias2": float(bias[target]), f"{name}_scatter": float(scatter[target])}
    return split
