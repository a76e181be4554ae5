"""The sums behind the estimators of Jaworski (2018), whose equation numbers these are.

A grid point keeps f, the ratio R/f in place of R (so that an offset in y costs no digits), and the
numerators of the two variance estimators.
"""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import choice
from driftlab.trackers.grid import KernelTracker, between, inside, position

F, SPREAD, RESIDUAL, MEAN, LATEST = range(5)  # LATEST: the weight of the sample being added
SUMS, WEIGHTED = 5, 3  # the first three scale with the weights


@dataclass(eq=False, kw_only=True)
class ParzenTracker(KernelTracker):
    variance: str = choice(
        "residual",
        {"residual": "Residuals (eq. 26–29)", "spread": "Spread about the fit (eq. 25)"},
        "Variance estimator",
        "The paper averages each sample's own squared residual. Equation 25, which it rejects, measures "
        "the spread of nearby y about the fit at x.",
        advanced=True,
    )


class ParzenSums:
    def __init__(self, tracker: ParzenTracker) -> None:
        self.grid, self.sums = tracker._new_grid(SUMS)
        self.numerator = RESIDUAL if tracker.variance == "residual" else SPREAD

    def read(self, at: Floats) -> Floats:
        out = np.empty((2, len(at)))
        _read(self.grid, self.sums, self.numerator, at, out)
        return out


@compiled(inline="always")
def add(sums: Floats, j: int, w: float, y: float) -> None:
    """Add y with weight w at grid point j, or take it away with −w."""
    f = sums[j, F] + w  # (17, 22)
    gap = y - sums[j, MEAN]
    share = w / f if f > 0 else 0.0
    sums[j, MEAN] += share * gap  # (16, 21), divided by f
    sums[j, SPREAD] += share * sums[j, F] * gap * gap  # (25)
    sums[j, F] = f


@compiled(inline="always")
def interpolate(sums: Floats, numerator: int, place: float) -> tuple[float, float]:
    """The mean and variance from numerators and f interpolated apart; NaN where f is 0."""
    j, right = between(len(sums), place)
    left = 1 - right
    per_f = 1 / (left * sums[j, F] + right * sums[j + 1, F])
    mean = sums[j, MEAN] + right * sums[j + 1, F] * per_f * (sums[j + 1, MEAN] - sums[j, MEAN])  # (15, 20)
    return mean, (left * sums[j, numerator] + right * sums[j + 1, numerator]) * per_f  # (26, 28)


@compiled(inline="always")
def estimate(grid: Floats, sums: Floats, numerator: int, x: float) -> tuple[float, float]:
    place = position(grid, x)
    return interpolate(sums, numerator, place) if inside(len(sums), place) else (np.nan, np.nan)


@compiled(inline="always")
def squared_residual(sums: Floats, place: float, y: float) -> float:
    """(Yₙ − φ̂ₙ(Xₙ))², taken after the sample has been added, as the paper does."""
    residual = y - interpolate(sums, RESIDUAL, place)[0]
    return residual * residual if residual == residual else 0.0


@compiled(nogil=False)
def _read(grid: Floats, sums: Floats, numerator: int, at: Floats, out: Floats) -> None:
    for i in range(len(at)):
        out[0, i], out[1, i] = estimate(grid, sums, numerator, at[i])
