"""A weighted straight line at each grid point, which removes the kernel average's bias at the edges."""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.fading import Fading, forget
from driftlab.trackers.grid import CODE, KernelTracker, bandwidth, between, inside, position, reach
from driftlab.trackers.kernels import weight

F, XX, XY, RESIDUAL, MEAN_X, MEAN_Y, LATEST = range(7)
SUMS, WEIGHTED = 7, 4
RIDGE = 0.002  # of h², added to the spread of x: a few close samples must not tilt the line


@dataclass(eq=False, kw_only=True)
class LocalLinearTracker(Fading, KernelTracker):
    """Fits a line, not a level, to the samples near each x, with a forgetting factor.

    >>> x = np.random.default_rng(0).uniform(0, 1, 2000)
    >>> tracker = LocalLinearTracker(x_range=(0, 1))
    >>> tracker.update(x, 10 * x)
    >>> round(tracker.predict(1), 1)
    10.0
    """

    title = "Local linear"

    def _new_estimator(self) -> "_Lines":
        return _Lines(self)


class _Lines:
    def __init__(self, tracker: LocalLinearTracker) -> None:
        self.grid, self.sums = tracker._new_grid(SUMS)
        self.lam, self.effective, self.boost = tracker.lam, 0.0, 1.0

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(x)))
        self.effective, self.boost = _learn(
            self.grid, self.sums, self.lam, self.effective, self.boost, x, y, at, out
        )
        return out

    def read(self, at: Floats) -> Floats:
        out = np.empty((2, len(at)))
        _read(self.grid, self.sums, at, out)
        return out


@compiled(_nrt=False)
def _estimate(sums: Floats, place: float) -> tuple[float, float]:
    """The lines of the two nearest grid points at a place, each counted by its weight there."""
    j, right = between(len(sums), place)
    f = mean = variance = 0.0
    for k in range(j, j + 2):
        share = right if k > j else 1 - right
        if sums[k, F] > 0:
            slope = sums[k, XY] / sums[k, XX]
            f += share * sums[k, F]
            mean += share * sums[k, F] * (sums[k, MEAN_Y] + slope * (place - sums[k, MEAN_X]))
            variance += share * sums[k, RESIDUAL]
    return (mean / f, variance / f) if inside(len(sums), place) else (np.nan, np.nan)


@compiled(_nrt=False)
def _read(grid: Floats, sums: Floats, at: Floats, out: Floats) -> None:
    for i in range(len(at)):
        out[0, i], out[1, i] = _estimate(sums, position(grid, at[i]))


@compiled(_nrt=False)
def _learn(
    grid: Floats,
    sums: Floats,
    lam: float,
    effective: float,
    boost: float,
    x: Floats,
    y: Floats,
    at: Floats,
    out: Floats,
) -> tuple[float, float]:
    for i in range(len(x)):
        out[0, i], out[1, i] = _estimate(sums, position(grid, at[i]))
        boost, effective = forget(sums, WEIGHTED, lam, boost), lam * effective + 1
        h, place = bandwidth(grid, effective), position(grid, x[i])
        nearest = min(max(place, 0.0), len(sums) - 1.0)
        before = y[i] - _estimate(sums, nearest)[0]
        first, stop = reach(grid, len(sums), place, h)
        for j in range(first, stop):
            w = sums[j, LATEST] = boost / h * weight(int(grid[CODE]), (j - place) / h)
            if w > 0:
                dx, dy, share = place - sums[j, MEAN_X], y[i] - sums[j, MEAN_Y], w / (sums[j, F] + w)
                sums[j, XX] += share * sums[j, F] * dx * dx + RIDGE * w * h * h
                sums[j, XY] += share * sums[j, F] * dx * dy
                sums[j, MEAN_X] += share * dx
                sums[j, MEAN_Y] += share * dy
                sums[j, F] += w
        # The residual is too large before the update and too small after it; their product is neither.
        square = before * (y[i] - _estimate(sums, nearest)[0])
        if square > 0:
            for j in range(first, stop):
                sums[j, RESIDUAL] += sums[j, LATEST] * square
    return effective, boost
