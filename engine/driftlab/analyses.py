"""What an experiment asks of its stream and models: one record of settings for each kind of question."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from driftlab.catalogue import GENERATED
from driftlab.parameters import Choice, Configurable, choice, number, several, text
from driftlab.parts import Entry, Registry


class Metric(NamedTuple):
    title: str
    higher_is_better: bool = False


METRICS = {
    "amse": Metric("aMSE of the function"),
    "variance_amse": Metric("aMSE of the variance"),
    "rmse": Metric("RMSE of predictions"),
    "variance_rmse": Metric("RMSE of the variance"),
    "interval_score": Metric("Interval score"),
    "accuracy": Metric("Accuracy", True),
    "balanced_accuracy": Metric("Balanced accuracy", True),
    "restoration_time": Metric("Restoration time"),
    "loss": Metric("Performance loss"),
    "drift_cost": Metric("Drift cost"),
}
SECTIONS = {
    "growing": "Growing curve",
    "moving": "Moving curve",
    "noisy": "Noise variance",
    "dropout": "Dropout submodels",
    "findings": "What gives the gain",
}
SCENARIO = Choice(
    default="sudden",
    options=GENERATED.titles,
    label="Further scenarios",
    help="Each runs with those settings of the first scenario that you have changed, where it has them too.",
)


def _metric() -> Any:
    titles = {name: metric.title for name, metric in METRICS.items()}
    return choice(None, titles, "Score", "The figure by which the runs are judged.")


def _seeds(default: int, most: int) -> Any:
    about = "How many streams are drawn, counting up from the seed."
    return number(default, 1, most, "Number of seeds", about, scale="log")


@dataclass(frozen=True)
class Run(Configurable):
    """Every model once, on one stream. The settings choose what is shown, and change no figure."""

    title = "Run"
    target: str = choice(
        "function",
        {"function": "Function", "variance": "Variance"},
        "Error of the",
        "Which estimate the bottom chart and the scores judge.",
    )
    focus: int = number(0, 0, 5, "Chosen model", "The model whose details are drawn, counted from 0.")
    drift: int = number(0, 0, 1000, "Zoom to", "The drift to look at closely; 0 for the whole stream.")
    smoothing: int = number(
        10, 1, 50, "Smoothing", "Averages the other curves over this many chunks. No figure changes."
    )
    position: float = number(1.0, 0.0, 1.0, "Position", "Where the player stands, as a share of the stream.")


@dataclass(frozen=True)
class Sweep(Configurable):
    """The score against one setting, or two."""

    title = "Sweep"
    across: str | None = text(None, "Vary", "The setting along the horizontal axis.", longest=40)
    against: str | None = text(None, "And also", "A second setting, for a heat map.", longest=40)
    metric: str | None = _metric()
    seeds: int = _seeds(3, 30)


@dataclass(frozen=True)
class Study(Configurable):
    """Every model on many streams, with paired tests."""

    title = "Study"
    also: tuple[str, ...] = several((), SCENARIO, len(GENERATED))
    seeds: int = _seeds(12, 1000)
    metric: str | None = _metric()
    level: float = number(
        0.99, 0.8, 0.999, "Confidence level", "For the intervals and the tests. The second paper uses 0.99."
    )


@dataclass(frozen=True)
class Survey(Configurable):
    """A first look at a file: our method against the plain baselines."""

    title = "Survey"
    earlier: float = number(
        0.25, 0.01, 1.0, "Earlier time", "How far into the file the earlier curve is taken, from 0 to 1."
    )


@dataclass(frozen=True)
class Paper(Configurable):
    """One of the papers' experiments. It brings its own streams and models, and counts up from the seed."""

    title = "Paper"
    section: str = choice("growing", SECTIONS, "Experiment", "Which of the papers' experiments to compute.")


@dataclass(frozen=True)
class Lesson(Run):
    """A run, with a lesson's words around it."""

    title = "Lesson"
    topic: str = text("kinds", "Lesson", "The lesson's name.", longest=40)


ANALYSES = Registry(
    "analysis", {kind.title.lower(): Entry(kind) for kind in (Run, Sweep, Study, Survey, Paper, Lesson)}
)
