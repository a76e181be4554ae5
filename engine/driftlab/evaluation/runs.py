"""Every model of an experiment on its one stream."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from driftlab.evaluation.lab import Lab
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import Experiment

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Runs:
    experiment: Experiment
    stream: Any
    results: list[Any]  # a Tracking or a Classification for each model; None while it is under way

    @property
    def ready(self) -> dict[int, Any]:
        return {place: result for place, result in enumerate(self.results) if result is not None}

    @property
    def focus(self) -> int:
        """The chosen model, or while that one is under way, the first that is ready."""
        return self.experiment.focus if self.experiment.focus in self.ready else min(self.ready)

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        labels = self.experiment.labels
        return pd.DataFrame([{"model": labels[i]} | result.summary() for i, result in self.ready.items()])

    def recoveries(self) -> "pd.DataFrame":
        """For classifiers: a row for each drift and model, with the accuracy from that drift to the next."""
        import pandas as pd

        tables = []
        for place, result in self.ready.items():
            table = result.recovery()
            accuracy = [
                pd.Series(result.accuracy[row.drift : row.until]).mean() for row in table.itertuples()
            ]
            tables.append(
                table.assign(number=table.index + 1, model=self.experiment.labels[place], accuracy=accuracy)
            )
        table = pd.concat(tables).sort_values("number", kind="stable", ignore_index=True)
        return table.filter(
            ["number", "model", "accuracy", "restoration_time", "loss", "regained", "drift_cost"]
        )


def run_models(lab: Lab, experiment: Experiment, progress: Progress | None = None) -> Runs:
    count = len(experiment.models)
    results = [
        lab.run(experiment.only(model), stage(progress, place, count))
        for place, model in enumerate(experiment.models)
    ]
    return Runs(experiment, lab.stream(experiment), results)


def finished_runs(lab: Lab, experiment: Experiment) -> Runs:
    results = [lab.finished(experiment.only(model)) for model in experiment.models]
    return Runs(experiment, lab.stream(experiment), results)


def stage(progress: Progress | None, index: int, count: int) -> Progress | None:
    """The progress of one of several equal stages."""
    return (lambda share: progress((index + share) / count)) if progress else None
