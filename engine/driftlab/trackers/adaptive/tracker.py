"""The adaptive tracker: one curve follows y, and a second follows the first one's squared errors."""

import math
from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.curve import Curve, Manner
from driftlab.trackers.adaptive.knots import places
from driftlab.trackers.base import Tracker

MEAN = Manner(blocks=(16, 256), clip=8.0, alarming=18.0, caution=1.0, doubt=0.0, positive=False)
# Squared errors have a long tail, and the first ones say more of the young fit than of the noise.
VARIANCE = Manner(blocks=(64, 512), clip=40.0, alarming=math.inf, caution=1.2, doubt=60.0, positive=True)


@dataclass(eq=False)
class AdaptiveTracker(Tracker):
    """Learns its own memory and smoothness, follows a moving curve, and recalls one that it has seen.

    >>> x = np.random.default_rng(0).uniform(-3, 3, 2000)
    >>> tracker = AdaptiveTracker(x_range=(-3, 3))
    >>> tracker.update(x, np.sin(x))
    >>> round(tracker.predict(1), 2)
    0.84
    """

    title = "Adaptive"

    @property
    def status(self) -> dict[str, float]:
        """The memory in use, in samples; the restarts so far; the stored concept recognised, or −1."""
        assert isinstance(self._estimator, _Curves)
        mean = self._estimator.mean
        known = mean.concepts.recognised
        return {
            "memory": mean.memory,
            "restarts": float(mean.restarts),
            "concept": float(known.number if known else -1),
        }

    def _new_estimator(self) -> "_Curves":
        return _Curves(self.x_range, self.delay)


class _Curves:
    def __init__(self, x_range: tuple[float, float], delay: int) -> None:
        self.x_range = x_range
        self.mean, self.variance = Curve(MEAN, delay), Curve(VARIANCE, delay)

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        place, at = places(x, *self.x_range), places(at, *self.x_range)
        out = self.mean.learn(place, y, at)
        out[1] = self.variance.learn(place, out[1] ** 2, at)[0]
        return out

    def read(self, at: Floats) -> Floats:
        at = places(at, *self.x_range)
        return np.array([self.mean.rows.read(at), self.variance.rows.read(at)])
