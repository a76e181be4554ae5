"""A curve is its values at even knots, joined by straight lines. A place is x counted in knots."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled

KNOTS = 101
DIAGONAL, BESIDE, TARGET = range(3)  # the rows of a set of sums: BᵀB, which is tridiagonal, and Bᵀy


def blur(size: int, width: float) -> Floats:
    """The matrix of a Gaussian moving average."""
    weights = np.exp(-0.5 * (np.subtract.outer(range(size), range(size)) / width) ** 2)
    weights[weights < 1e-12] = 0  # subnormal numbers are slow
    return weights / weights.sum(axis=1, keepdims=True)


@compiled(nogil=False)
def places(x: Floats, low: float, high: float) -> Floats:
    """NaN outside the range."""
    out = np.empty(len(x))
    for i in range(len(x)):
        share = (x[i] - low) / (high - low)
        out[i] = min(max(share, 0.0), 1.0) * (KNOTS - 1) if -1e-11 <= share <= 1 + 1e-11 else np.nan
    return out


@compiled(inline="always")
def between(place: float) -> tuple[int, float]:
    """The knot at or below a place, and how far the place is on the way to the next one."""
    j = min(int(place), KNOTS - 2)
    return j, place - j


@compiled(nogil=False)
def sampled(curves: Floats, place: Floats) -> Floats:
    """[knot, curve] to [place, curve]."""
    out = np.empty((len(place), curves.shape[1]))
    for i in range(len(place)):
        j, right = between(place[i])
        for k in range(curves.shape[1]):
            out[i, k] = curves[j, k] + right * (curves[j + 1, k] - curves[j, k])
    return out


@compiled(nogil=False)
def summed(place: Floats, y: Floats) -> Floats:
    """All that a least-squares fit needs to know of these rows."""
    sums = np.zeros((3, KNOTS))
    for i in range(len(y)):
        j, right = between(place[i])
        left = 1 - right
        sums[DIAGONAL, j] += left * left
        sums[DIAGONAL, j + 1] += right * right
        sums[BESIDE, j + 1] += left * right
        sums[TARGET, j] += left * y[i]
        sums[TARGET, j + 1] += right * y[i]
    return sums
