"""The adaptive tracker, which has nothing to tune. docs/methods/adaptive-tracker.md gives its equations."""

from driftlab.trackers.adaptive.tracker import AdaptiveTracker

__all__ = ["AdaptiveTracker"]
