"""Curves as values at even knots, joined by straight lines, and their penalised least-squares fits."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled

KNOTS = 97
BAND = 5  # a row of a banded matrix holds the diagonal and the four entries to its left
DIAGONAL, BESIDE, TARGET = range(3)  # the rows of a set of sums: BᵀWB, which is tridiagonal, and BᵀWy


def roughness(order: int) -> Floats:
    """DᵀD in bands, for differences of this order."""
    differences = np.diff(np.eye(KNOTS), order, axis=0)
    square = differences.T @ differences
    return np.stack([np.pad(np.diag(square, -k), (k, 0)) for k in range(BAND)], axis=1)


@compiled
def summed(place: Floats, y: Floats) -> Floats:
    sums = np.zeros((3, KNOTS))
    for i in range(len(y)):
        j = min(int(place[i]), KNOTS - 2)
        right = place[i] - j
        left = 1 - right
        sums[DIAGONAL, j] += left * left
        sums[DIAGONAL, j + 1] += right * right
        sums[BESIDE, j + 1] += left * right
        sums[TARGET, j] += left * y[i]
        sums[TARGET, j + 1] += right * y[i]
    return sums


@compiled
def smooth(sums: Floats, penalties: Floats) -> Floats:
    """Solve (BᵀWB + P)·c = BᵀWy for each memory's sums and each penalty, by banded LDLᵀ."""
    count = penalties.shape[2]
    fits = np.zeros((len(sums), KNOTS + BAND, count))
    lower = np.zeros((KNOTS + BAND, BAND, count))
    for m in range(len(sums)):
        c = fits[m]
        for j in range(KNOTS):
            for e in range(count):
                u4 = penalties[j, 4, e]
                u3 = penalties[j, 3, e] - u4 * lower[j - 3, 1, e]
                u2 = penalties[j, 2, e] - u4 * lower[j - 2, 2, e] - u3 * lower[j - 2, 1, e]
                u1 = penalties[j, 1, e] + sums[m, BESIDE, j]
                u1 -= u4 * lower[j - 1, 3, e] + u3 * lower[j - 1, 2, e] + u2 * lower[j - 1, 1, e]
                l1, l2 = u1 * lower[j - 1, 0, e], u2 * lower[j - 2, 0, e]
                l3, l4 = u3 * lower[j - 3, 0, e], u4 * lower[j - 4, 0, e]
                pivot = penalties[j, 0, e] + sums[m, DIAGONAL, j] - u1 * l1 - u2 * l2 - u3 * l3 - u4 * l4
                lower[j, 0, e], lower[j, 1, e], lower[j, 2, e] = 1 / pivot, l1, l2
                lower[j, 3, e], lower[j, 4, e] = l3, l4
                known = l1 * c[j - 1, e] + l2 * c[j - 2, e] + l3 * c[j - 3, e] + l4 * c[j - 4, e]
                c[j, e] = sums[m, TARGET, j] - known
        for j in range(KNOTS - 1, -1, -1):
            for e in range(count):
                value = c[j, e] * lower[j, 0, e]
                for k in range(1, BAND):
                    value -= lower[j + k, k, e] * c[j + k, e]
                c[j, e] = value
    return fits[:, :KNOTS]
