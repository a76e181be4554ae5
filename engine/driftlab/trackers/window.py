"""The sliding-window estimator (15–19, 26, 27) of Jaworski (2018)."""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import number
from driftlab.trackers.grid import CODE, bandwidth, position, reach
from driftlab.trackers.kernels import weight
from driftlab.trackers.parzen import (
    LATEST,
    RESIDUAL,
    SPREAD,
    SUMS,
    F,
    ParzenSums,
    ParzenTracker,
    add,
    estimate,
    squared_residual,
)

PLACE, Y, PER_H, SQUARE = range(4)  # a sample leaves with the bandwidth and residual that it entered with
WORN = 1e-4  # a sum this far below all that was taken from it has lost digits, and is added up afresh


@dataclass(eq=False, kw_only=True)
class WindowTracker(ParzenTracker):
    """Uses the last W samples alone.

    >>> tracker = WindowTracker(x_range=(-3, 3), W=2, H=0)
    >>> tracker.update([0, 0, 0], [100, 3, 6])
    >>> round(tracker.predict(0), 9)
    4.5
    """

    title = "Window"
    W: int = number(
        11_000,
        1,
        10_000_000,
        "Window W",
        "How many of the latest samples count. Older ones are dropped.",
        scale="log",
        usual=(5, 1_000_000),
    )

    @property
    def memory(self) -> float:
        return self.W

    def _new_estimator(self) -> "_WindowSums":
        return _WindowSums(self)


class _WindowSums(ParzenSums):
    def __init__(self, tracker: WindowTracker) -> None:
        super().__init__(tracker)
        self.taken = np.zeros_like(self.sums)
        self.window = np.zeros((tracker.W, 4))  # a ring; the system commits its pages as they fill
        self.seen = 0

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(x)))
        _learn(self.grid, self.sums, self.numerator, self.taken, self.window, self.seen, x, y, at, out)
        self.seen += len(x)
        return out


@compiled(_nrt=False, fastmath={"contract"})
def _learn(
    grid: Floats,
    sums: Floats,
    numerator: int,
    taken: Floats,
    window: Floats,
    seen: int,
    x: Floats,
    y: Floats,
    at: Floats,
    out: Floats,
) -> None:
    code, size = int(grid[CODE]), len(window)
    slot = np.uint32(seen % size)
    h = bandwidth(grid, min(seen + 1, size))
    per_h = 1 / h
    for i in range(len(x)):
        out[0, i], out[1, i] = estimate(grid, sums, numerator, at[i])
        if seen + i < size:
            h = bandwidth(grid, seen + i + 1)  # (18, 19)
            per_h = 1 / h
        else:
            _drop(grid, sums, taken, window, slot)
        place = position(grid, x[i])
        first, stop = reach(grid, len(sums), place, h)
        for j in range(first, stop):
            sums[j, LATEST] = per_h * weight(code, (j - place) * per_h)
            add(sums, j, sums[j, LATEST], y[i])  # (16, 17)
        residual = squared_residual(sums, place, y[i])
        for j in range(first, stop):
            sums[j, RESIDUAL] += sums[j, LATEST] * residual  # (27)
        window[slot, PLACE], window[slot, Y] = place, y[i]
        window[slot, PER_H], window[slot, SQUARE] = per_h, residual
        slot = np.uint32(slot + 1 if slot + 1 < size else 0)


@compiled(inline="always")
def _drop(grid: Floats, sums: Floats, taken: Floats, window: Floats, slot: int) -> None:
    code, place, per_h = int(grid[CODE]), window[slot, PLACE], window[slot, PER_H]
    y, square, worn = window[slot, Y], window[slot, SQUARE], False
    first, stop = reach(grid, len(sums), place, 1 / per_h)
    for j in range(first, stop):
        w, spread = per_h * weight(code, (j - place) * per_h), sums[j, SPREAD]
        add(sums, j, -w, y)
        sums[j, RESIDUAL] -= w * square
        taken[j, F] += w
        taken[j, SPREAD] += spread - sums[j, SPREAD]
        taken[j, RESIDUAL] += w * square
        worn |= _worn(sums, taken, j)
    if worn:
        for j in range(first, stop):
            if _worn(sums, taken, j):
                _rebuild(grid, sums, taken, window, slot, j)


@compiled(inline="always")
def _worn(sums: Floats, taken: Floats, j: int) -> bool:
    return (
        (sums[j, F] < WORN * taken[j, F])
        | (sums[j, SPREAD] < WORN * taken[j, SPREAD])
        | (sums[j, RESIDUAL] < WORN * taken[j, RESIDUAL])
    )


@compiled(_nrt=False)
def _rebuild(grid: Floats, sums: Floats, taken: Floats, window: Floats, dropped: int, j: int) -> None:
    """Add up grid point j from the window. One that no sample reaches becomes an exact gap."""
    for column in range(SUMS):
        sums[j, column] = taken[j, column] = 0.0
    for slot in range(len(window)):
        per_h = window[slot, PER_H]
        w = per_h * weight(int(grid[CODE]), (j - window[slot, PLACE]) * per_h)
        if w > 0 and slot != dropped:
            add(sums, j, w, window[slot, Y])
            sums[j, RESIDUAL] += w * window[slot, SQUARE]
