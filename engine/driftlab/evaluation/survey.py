"""A first look at a file: does the relation drift, how noisy is it where, and what memory suits it?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from driftlab.evaluation.lab import Lab
from driftlab.evaluation.runs import Runs, run_models, stage
from driftlab.evaluation.sweep import Axis, sweep
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import RUN, TRACKING, Experiment

MEMORIES = 14
OURS, BEST_MEMORY, NEVER_FORGETS, LAST_VALUE = range(4)  # the places of a curve's models
PLAIN_GAIN = 0.03  # forgetting must lower the error by this share to count as a sign of drift


@dataclass(frozen=True)
class Surveyed:
    experiment: Experiment
    runs: Runs  # our method first

    @property
    def table(self) -> pd.DataFrame:
        return self.runs.table

    @property
    def gain(self) -> float:
        """The share by which the best memory lowers the error of a fit that never forgets."""
        rmse = self.table["rmse"]
        return 1 - rmse[BEST_MEMORY] / rmse[NEVER_FORGETS] if rmse[NEVER_FORGETS] else 0.0


def run_survey(lab: Lab, experiment: Experiment, progress: Progress | None = None) -> Surveyed:
    if not experiment.on_file:
        raise ValueError("a survey needs a file as its stream")
    tracking = experiment.problem is TRACKING
    names = (
        ["adaptive", "forgetting", "stationary", "last_value"]
        if tracking
        else ["memory", "d25", "last_label", "majority"]
    )
    compared = replace(experiment, models=tuple(map(experiment.problem.models.part, names)), analysis=RUN)
    if tracking:
        memories = np.geomspace(5, max(lab.stream(experiment).length, 6), MEMORIES)
        axis = Axis("memory", "Memory", sorted({int(float(f"{memory:.2g}")) for memory in memories}))
        swept = sweep(
            lab, compared.only(compared.models[BEST_MEMORY]), [axis], "rmse", 1, stage(progress, 0, 2)
        )
        compared = axis.apply(compared, BEST_MEMORY, swept.best(0).value)
    return Surveyed(experiment, run_models(lab, compared, stage(progress, 1, 2) if tracking else progress))
