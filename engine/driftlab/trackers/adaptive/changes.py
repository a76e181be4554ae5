"""Notices that the curve has been replaced, and finds the row at which that happened."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.knots import sampled
from driftlab.trackers.adaptive.stack import Issued, Trial

ALLOWANCE = 0.05  # per row
THRESHOLD = 20.0
QUICK = 2  # the experts with the shortest memories
FEWEST = 4  # rows to restart from


class Alarm:
    """A CUSUM of how far the quick experts beat the mixture.

    The mixture keeps the weights that it had when the sum last stood at zero: left free, it would move
    to the quick experts and hide the change.
    """

    def __init__(self) -> None:
        self.total = 0.0
        self.calm: Issued

    def rings(self, trial: Trial, redundancy: float) -> bool:
        if not self.total:
            self.calm = trial.issued
        errors = trial.table[:, -1] - trial.table[:, :-1] @ self.calm.weights
        lead = (errors @ errors / 2 - min(trial.losses[:QUICK])) / redundancy
        self.total = max(self.total + lead - ALLOWANCE * len(errors), 0.0)
        return self.total > THRESHOLD


def rows_since_change(place: Floats, y: Floats, old: Floats, new: Floats, noise: float) -> int:
    """How many of the latest rows are best given to the new curve."""
    squares = ((sampled(np.stack([old, new], axis=1), place) - y[:, None]) / noise) ** 2
    gains = np.cumsum((squares[:, 0] - squares[:, 1])[::-1])
    return min(max(int(gains.argmax()) + 1, FEWEST), len(y))
