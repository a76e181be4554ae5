"""Notices that the curve has been replaced, and finds the row at which that happened."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.knots import KNOTS, sampled
from driftlab.trackers.adaptive.noise import spread
from driftlab.trackers.adaptive.stack import Issued, Trial

ALLOWANCE = 0.05  # per row
THRESHOLD = 20.0
QUICK = 2  # the experts with the shortest memories
FEWEST = 4  # rows to restart from
STRANDED = 30


class Alarm:
    """A CUSUM of how far the quick experts beat the mixture.

    The mixture keeps the weights that it had when the sum last stood at zero: left free, it would move
    to the quick experts and hide the change.
    """

    def __init__(self, delay: int) -> None:
        self.threshold = THRESHOLD + delay / 3  # a change that is over within the delay is best ignored
        self.total = 0.0
        self.calm: Issued

    def rings(self, trial: Trial, redundancy: float) -> bool:
        if not self.total:
            self.calm = trial.issued
        errors = trial.table[:, -1] - trial.table[:, :-1] @ self.calm.weights
        # A change makes errors correlated too, so the redundancy since the calm counts only by half.
        lead = (errors @ errors / 2 - min(trial.losses[:QUICK])) / np.sqrt(self.calm.redundancy * redundancy)
        self.total = max(self.total + lead - ALLOWANCE * len(errors), 0.0)
        return self.total > self.threshold


def stranded(place: Floats, y: Floats, anchor: Floats) -> bool:
    """Whether the anchor is so far from these rows that its past would drown the present for ages."""
    return bool(abs(np.interp(place, np.arange(KNOTS), anchor) - y).mean() > STRANDED * spread(y))


def rows_since_change(place: Floats, y: Floats, old: Floats, new: Floats, noise: float) -> int:
    """How many of the latest rows are best given to the new curve."""
    squares = ((sampled(np.stack([old, new], axis=1), place) - y[:, None]) / noise) ** 2
    gains = np.cumsum((squares[:, 0] - squares[:, 1])[::-1])
    return min(max(int(gains.argmax()) + 1, FEWEST), len(y))
