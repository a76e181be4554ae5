"""The experiments that pages and commands start from."""

from typing import Any

from driftlab.experiment import CLASSIFICATION, TRACKING, Experiment


def _paper(scenario: str, lam: float, W: int, target: str = "function") -> Experiment:
    return Experiment.of(scenario, _trackers(lam, W), analysis={"name": "run", "target": target})


def _trackers(lam: float, W: int) -> list[Any]:
    return [{"name": "forgetting", "lam": lam}, {"name": "window", "W": W}, "stationary", "adaptive"]


JAWORSKI = {
    "growing": _paper("growing", 0.99985, 11_000),
    "moving": _paper("moving", 0.999, 2100).set("analysis.position", 0.5),
    "noisy": _paper("noisy", 0.99991, 22_300, "variance"),
}
# In half of the paper's streams the two concepts hardly differ. This seed's do.
GUZY = Experiment.of(
    "clusters", ["mlp", "d25", "dw25", "memory"], seed=3, analysis={"name": "run", "focus": 1}
)
USUAL = {TRACKING.name: JAWORSKI["moving"], CLASSIFICATION.name: GUZY}
PAPER = Experiment.of("growing", ["forgetting", "window"], analysis="paper")


def for_file(stream: dict[str, Any], rows: int) -> Experiment:
    """The usual models, with memories and a delay that suit a file of this length."""
    from driftlab.streams.guesses import default_delay

    if stream["name"] == "label_file":
        return Experiment.of(stream, ["mlp", "d25", "memory", "last_label", "majority"]).set(
            "analysis.focus", 2
        )
    memory = next(memory for memory in (1000, 200, 50, 10) if rows >= 10 * memory or memory == 10)
    return Experiment.of(stream, _trackers(1 - 1 / memory, 2 * memory), delay=default_delay(rows))
