"""The baseline that ignores x and repeats the last y."""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.base import Tracker

RATE = 0.01  # the variance is a mean of about the last 100 squared steps


@dataclass(eq=False, kw_only=True)
class LastValueTracker(Tracker):
    """Ignores x and repeats the last y: the baseline to beat on a sensor's file."""

    title = "Last value"

    def _new_estimator(self) -> "_LastValue":
        return _LastValue()


class _LastValue:
    def __init__(self) -> None:
        self.state = np.array([np.nan, 0.0, 0.0])  # the last y, the sum of squared steps, and its weight

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(y)))
        _learn(self.state, y, out)
        return out

    def read(self, at: Floats) -> Floats:
        last, squares, weight = self.state
        return np.outer([last, squares / weight if weight else np.nan], np.ones(len(at)))


@compiled
def _learn(state: Floats, y: Floats, out: Floats) -> None:
    for i in range(len(y)):
        out[0, i], out[1, i] = state[0], state[1] / state[2]
        if not np.isnan(state[0]):
            state[1] = (1 - RATE) * state[1] + (y[i] - state[0]) ** 2
            state[2] = (1 - RATE) * state[2] + 1
        state[0] = y[i]
