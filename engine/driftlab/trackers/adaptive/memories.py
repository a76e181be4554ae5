"""The rows since the last restart, forgotten at eight rates, and a curve fitted to each memory."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.knots import KNOTS, summed
from driftlab.trackers.adaptive.smoother import Smoother, level, smooth

SPANS = np.array([20, 80, 300, 1000, 3000, 9000, 27_000, 1e9])
MEMORIES = len(SPANS)
SHORT, MIDDLE = 3, 4  # the first three are too short to know the curve's shape, and borrow the middle one's
WEIGHT, SQUARE, AGE = range(3)  # Σw, Σw² and Σw·age


class Memories:
    def __init__(self, place: Floats, y: Floats) -> None:
        self.sums = np.zeros((MEMORIES, 3, KNOTS))
        self.totals = np.zeros((3, MEMORIES))
        self.add(place, y)

    def add(self, place: Floats, y: Floats, kept: float = 1.0) -> None:
        """Add a block of rows. `kept` discounts the earlier ones, on top of each memory's own rate."""
        _add(self.sums, self.totals, summed(place, y), len(y), kept)

    def fit(self, smoother: Smoother, noise: Floats) -> Floats:
        """[memory, knot], given the size of the errors about each memory's curve."""
        return _fit(self.sums, self.totals, smoother.penalties, smoother.log_prior, noise)

    @property
    def ages(self) -> Floats:
        """The mean age of each memory's rows."""
        return self.totals[AGE] / self.totals[WEIGHT]

    def in_use(self, steps: Floats, recalled: int) -> float:
        """The memory as noisy as the longest fit (with `recalled` more rows) + Σ stepsₖ·(fitₖ − fitₖ₊₁)."""
        counts = self.totals[WEIGHT].copy()
        counts[-1] += recalled
        return _in_use(counts, steps)


@compiled(nogil=False)
def _add(sums: Floats, totals: Floats, block: Floats, rows: int, kept: float) -> None:
    for m in range(MEMORIES):
        old = kept * np.exp(-rows / SPANS[m])
        new = -np.expm1(-rows / SPANS[m]) * SPANS[m] / rows  # the mean weight within the block
        for part in range(3):
            for j in range(KNOTS):
                faded = old * sums[m, part, j]
                sums[m, part, j] = (faded if abs(faded) > 1e-280 else 0.0) + new * block[part, j]
        totals[AGE, m] = old * (totals[AGE, m] + rows * totals[WEIGHT, m]) + new * rows * rows / 2
        totals[WEIGHT, m] = old * totals[WEIGHT, m] + new * rows
        totals[SQUARE, m] = old * old * totals[SQUARE, m] + new * new * rows


@compiled(nogil=False)
def _fit(sums: Floats, totals: Floats, penalties: Floats, log_prior: Floats, noise: Floats) -> Floats:
    fits = np.empty((MEMORIES, KNOTS))
    for m in range(MEMORIES - 1, -1, -1):
        base = fits[MIDDLE] if m < SHORT else level(sums[m])
        noise_of_sums = noise[m] * np.sqrt(totals[SQUARE, m] / totals[WEIGHT, m])
        fit = smooth(sums[m], penalties, log_prior, base, noise_of_sums)
        for j in range(KNOTS):
            fits[m, j] = fit[j]
    return fits


@compiled(nogil=False)
def _in_use(counts: Floats, steps: Floats) -> float:
    shares = np.zeros(MEMORIES)
    shares[-1] = 1.0
    for m in range(MEMORIES - 1):
        shares[m] += steps[m]
        shares[m + 1] -= steps[m]
    per_row = 0.0
    for m in range(MEMORIES):
        for k in range(MEMORIES):
            per_row += 2 * shares[m] * shares[k] / (counts[m] + counts[k])
    return 1 / per_row
