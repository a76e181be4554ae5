"""Runs any experiment."""

from importlib import import_module
from typing import Any

from driftlab.evaluation.lab import Lab
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import Experiment
from driftlab.parameters import expect
from driftlab.streams.reading.source import Source, load

# Imported on use: a plain run should not wait for pandas.
RUNNERS = {
    "run": ("runs", "run_models"),
    "lesson": ("runs", "run_models"),
    "sweep": ("sweep", "run_sweep"),
    "study": ("study", "run_study"),
    "survey": ("survey", "run_survey"),
    "paper": ("papers", "run_paper"),
}


def run(
    experiment: Experiment, data: Source | None = None, workers: int = -1, scheduler: str | None = None
) -> Any:
    """The experiment's result, whose `table` holds its figures. `data` is the file that it names, if any.

    >>> run(Experiment.of({"name": "sudden", "length": 1000}, ["stationary"])).table["model"].tolist()
    ['Stationary']
    """
    expect("experiment", experiment, Experiment, "an Experiment, such as Experiment.load(path) gives")
    return run_in(Lab(None if data is None else load(data), workers, scheduler), experiment)


def run_in(lab: Lab, experiment: Experiment, progress: Progress | None = None, **options: Any) -> Any:
    module, function = RUNNERS[experiment.analysis.name]
    return getattr(import_module(f"driftlab.evaluation.{module}"), function)(
        lab, experiment, progress, **options
    )
