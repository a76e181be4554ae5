"""Every stream and model that an experiment can name. Stored experiments use the names: change none."""

from typing import Any

from driftlab.learners.baselines import LastLabel, MajorityClass
from driftlab.learners.dropout import DropoutMLP
from driftlab.learners.memory import ConceptMemory
from driftlab.learners.mlp import MLP
from driftlab.learners.peers import AdaptiveForest, AdaptiveTree
from driftlab.parts import Entry, Registry
from driftlab.streams.custom import Custom
from driftlab.streams.files import CurveFile, LabelFile
from driftlab.streams.label_scenarios import LABEL_SCENARIOS
from driftlab.streams.scenarios import SCENARIOS
from driftlab.trackers.adaptive import AdaptiveTracker
from driftlab.trackers.forgetting import ForgettingTracker, StationaryTracker
from driftlab.trackers.last_value import LastValueTracker
from driftlab.trackers.local_linear import LocalLinearTracker
from driftlab.trackers.series import SeriesTracker
from driftlab.trackers.window import WindowTracker

WELL_TRAINED = {"optimiser": "adam", "steps": 5}

TRACKERS = Registry(
    "tracker",
    {
        "forgetting": Entry(ForgettingTracker),
        "window": Entry(WindowTracker),
        "stationary": Entry(StationaryTracker),
        "adaptive": Entry(AdaptiveTracker, "ours"),
        "local_linear": Entry(LocalLinearTracker, "baseline"),
        "series": Entry(SeriesTracker, "baseline"),
        "last_value": Entry(LastValueTracker, "baseline"),
    },
)
LEARNERS = Registry(
    "learner",
    {
        "mlp": Entry(MLP),
        "d25": Entry(DropoutMLP, name="D25"),
        "dw25": Entry(DropoutMLP, preset={"share_weights": True}, name="DW25"),
        "memory": Entry(ConceptMemory, "ours"),
        "pool": Entry(DropoutMLP, "baseline", {"rate": 0.0}, "Pool, no dropout"),
        "trained_mlp": Entry(MLP, "baseline", WELL_TRAINED, "Well-trained MLP"),
        "trained_d25": Entry(DropoutMLP, "baseline", WELL_TRAINED, "Well-trained D25"),
        "forest": Entry(AdaptiveForest, "peer"),
        "tree": Entry(AdaptiveTree, "peer"),
        "last_label": Entry(LastLabel, "baseline"),
        "majority": Entry(MajorityClass, "baseline"),
    },
)
CURVES = Registry("scenario", {name: Entry(kind) for name, kind in (SCENARIOS | {"custom": Custom}).items()})
LABELS = Registry("scenario", {name: Entry(kind) for name, kind in LABEL_SCENARIOS.items()})
GENERATED = Registry("scenario", CURVES | LABELS)
STREAMS = Registry("stream", GENERATED | {"curve_file": Entry(CurveFile), "label_file": Entry(LabelFile)})


def scenario(name: str, seed: int = 0, **settings: Any) -> Any:
    """A generated stream, for trackers or for learners.

    >>> x, y = scenario("sudden", length=1000).rows()
    >>> len(x)
    1000
    """
    return GENERATED.part(name, **settings).build(seed=seed)
