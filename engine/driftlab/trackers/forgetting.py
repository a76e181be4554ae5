"""The forgetting-factor estimator (20–24, 28, 29) of Jaworski (2018), and its stationary case (12)."""

from dataclasses import dataclass, field

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.fading import Fading, forget
from driftlab.trackers.grid import CODE, bandwidth, position, reach
from driftlab.trackers.kernels import weight
from driftlab.trackers.parzen import (
    LATEST,
    RESIDUAL,
    WEIGHTED,
    ParzenSums,
    ParzenTracker,
    add,
    estimate,
    squared_residual,
)


@dataclass(eq=False, kw_only=True)
class ForgettingTracker(Fading, ParzenTracker):
    """Weighs a sample of age k by λᵏ.

    >>> tracker = ForgettingTracker(x_range=(-3, 3), lam=0.5, H=0)
    >>> tracker.update([0, 0], [3, 6])
    >>> round(tracker.predict(0), 9)
    5.0
    """

    title = "Forgetting"

    def _new_estimator(self) -> "_ForgettingSums":
        return _ForgettingSums(self)


@dataclass(eq=False, kw_only=True)
class StationaryTracker(ForgettingTracker):
    """Never forgets, so it falls behind any drift."""

    title = "Stationary"
    lam: float = field(default=1.0, init=False, repr=False)


class _ForgettingSums(ParzenSums):
    def __init__(self, tracker: ForgettingTracker) -> None:
        super().__init__(tracker)
        self.lam, self.effective, self.boost = tracker.lam, 0.0, 1.0

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(x)))
        self.effective, self.boost = _learn(
            self.grid, self.sums, self.numerator, self.lam, self.effective, self.boost, x, y, at, out
        )
        return out


@compiled(_nrt=False, fastmath={"contract"})  # fused multiply-add alone: NaN keeps its meaning
def _learn(
    grid: Floats,
    sums: Floats,
    numerator: int,
    lam: float,
    effective: float,
    boost: float,
    x: Floats,
    y: Floats,
    at: Floats,
    out: Floats,
) -> tuple[float, float]:
    code = int(grid[CODE])
    for i in range(len(x)):  # a pass of its own is a fifth faster; `out` lends the room
        effective = lam * effective + 1  # (23)
        out[0, i] = bandwidth(grid, effective)  # (24)
        out[1, i] = 1 / out[0, i]
    for i in range(len(x)):
        h, per_h = out[0, i], out[1, i]
        out[0, i], out[1, i] = estimate(grid, sums, numerator, at[i])
        boost = forget(sums, WEIGHTED, lam, boost)
        place = position(grid, x[i])
        first, stop = reach(grid, len(sums), place, h)
        for j in range(first, stop):
            sums[j, LATEST] = boost * per_h * weight(code, (j - place) * per_h)
            add(sums, j, sums[j, LATEST], y[i])  # (21, 22)
        residual = squared_residual(sums, place, y[i])
        for j in range(first, stop):
            sums[j, RESIDUAL] += sums[j, LATEST] * residual  # (29)
    return effective, boost
