"""The forgetting-factor estimator (20–24, 28, 29) of Jaworski (2018), and its stationary case (12)."""

import math
from dataclasses import dataclass, field

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.grid import CODE, bandwidth, forgetting_factor, position, reach
from driftlab.trackers.kernels import weight
from driftlab.trackers.parzen import (
    RESIDUAL,
    SPREAD,
    F,
    ParzenSums,
    ParzenTracker,
    add,
    estimate,
    squared_residual,
)

RESCALE = 1e20
FORGOTTEN = 1e-250  # a weight below this is about to lose its digits


@dataclass(eq=False, kw_only=True)
class ForgettingTracker(ParzenTracker):
    """Weighs a sample of age k by λᵏ.

    >>> tracker = ForgettingTracker(x_range=(-3, 3), lam=0.5, H=0)
    >>> tracker.update([0, 0], [3, 6])
    >>> round(tracker.predict(0), 9)
    5.0
    """

    title = "Forgetting"
    lam: float = forgetting_factor()

    @property
    def memory(self) -> float:
        return 1 / (1 - self.lam) if self.lam < 1 else math.inf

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


@compiled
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
    code, weights = int(grid[CODE]), np.empty(len(sums))
    for i in range(len(x)):
        out[0, i], out[1, i] = estimate(grid, sums, numerator, at[i])
        boost /= lam  # to raise each new weight by 1/λ is to lower all old ones by λ
        if boost > RESCALE:
            _rescale(sums, 1 / boost)
            boost = 1.0
        effective = lam * effective + 1  # (23)
        h = bandwidth(grid, effective)  # (24)
        place, per_h = position(grid, x[i]), 1 / h
        first, stop = reach(grid, len(sums), place, h)
        for j in range(first, stop):
            weights[j] = boost * per_h * weight(code, (j - place) * per_h)
            add(sums, j, weights[j], y[i])  # (21, 22)
        residual = squared_residual(sums, place, y[i])
        for j in range(first, stop):
            sums[j, RESIDUAL] += weights[j] * residual  # (29)
    return effective, boost


@compiled
def _rescale(sums: Floats, factor: float) -> None:
    for j in range(len(sums)):
        kept = factor if sums[j, F] * factor > FORGOTTEN else 0.0
        for column in (F, SPREAD, RESIDUAL):
            sums[j, column] *= kept
