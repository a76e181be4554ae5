"""The papers' experiments, each claim beside our figure."""

from driftlab.evaluation.lab import Lab
from driftlab.evaluation.papers import guzy, jaworski
from driftlab.evaluation.papers.claims import Reproduction
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import Experiment


def run_paper(lab: Lab, experiment: Experiment, progress: Progress | None = None) -> Reproduction:
    section = experiment.analysis["section"]
    if section in jaworski.SETUPS:
        return jaworski.reproduce(lab, section, experiment.seed, progress)
    return (guzy.tables if section == "dropout" else guzy.findings)(lab, experiment.seed, progress)
