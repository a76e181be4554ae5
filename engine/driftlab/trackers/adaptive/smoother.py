"""Penalised least squares under sixteen penalties at once, averaged by their evidence."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.knots import BESIDE, DIAGONAL, KNOTS, TARGET, blur

REACH = 4  # a row of a banded matrix holds the diagonal and this many entries to its left
PENALTIES = 16  # a constant, so that the solver's inner loops become vector instructions
VALUE = REACH + 1  # in the solver's table, after 1/D and the bands of L
HANDICAP = 12.0  # in log evidence, for the penalties that were shaped by the data that they are judged on


def _difference_bands(order: int) -> Floats:
    """[knot, band, i]: the square of the i-th difference of this order, as a banded matrix."""
    differences = np.diff(np.eye(KNOTS), order, axis=0).T
    return np.stack([differences * np.roll(differences, k, axis=0) for k in range(REACH + 1)], axis=1)


STEPS, BENDS = _difference_bands(1), _difference_bands(2)
FIRST, FOURTH = STEPS.sum(axis=2, keepdims=True), _difference_bands(4).sum(axis=2, keepdims=True)
STIFFNESS = np.geomspace(0.03, 1e8, 9)
EVEN = np.concatenate(
    [
        STIFFNESS * (FOURTH + 1e-8 * FIRST),  # the small part keeps the matrix well conditioned
        1e7 * FOURTH + np.array([300, 1e4]) * FIRST,  # nearly flat
        1e7 * FIRST,  # flat
    ],
    axis=2,
)
NEAR_STEPS, NEAR_BENDS = blur(KNOTS - 1, 1), blur(KNOTS - 2, 2)
ONE_ROW = np.zeros((3, KNOTS))
ONE_ROW[DIAGONAL, KNOTS // 2] = 1


class Smoother:
    """Penalties that suit curves like `guide`, which is in units of the noise."""

    def __init__(self, guide: Floats) -> None:
        steps, bends = np.diff(guide) ** 2, np.diff(guide, 2) ** 2
        # Four penalties give way where the guide has a kink or a jump.
        kinks = BENDS @ (1 / (NEAR_BENDS @ bends + 0.03 * bends.mean() + 1e-6))
        jumps = STEPS @ (1 / (NEAR_STEPS @ steps + 0.01 * steps.mean() + 1e-6))
        uneven = np.stack([0.1 * kinks, 0.4 * kinks, 1.5 * kinks, 0.5 * jumps], axis=2) + 1e-4 * FIRST
        # A weak pull towards flatness keeps a fit from running wild where it has no rows.
        pull = 1e-6 + 6 / (steps.sum() + 0.6)
        self.penalties = np.concatenate([EVEN, uneven], axis=2) + pull * FIRST
        self.log_prior = -_solve(ONE_ROW, self.penalties, np.zeros(KNOTS), 1.0)[1]  # ½ log |P|
        self.log_prior[EVEN.shape[2] :] -= HANDICAP

    def fit(self, sums: Floats, noise: float) -> Floats:
        """The curve for one set of sums."""
        return smooth(sums, self.penalties, self.log_prior, level(sums), noise)


@compiled(nogil=False)
def level(sums: Floats) -> Floats:
    """The flat curve at the mean of y."""
    total = count = 0.0
    for j in range(KNOTS):
        total += sums[TARGET, j]
        count += sums[DIAGONAL, j] + 2 * sums[BESIDE, j]
    return np.full(KNOTS, total / count)


@compiled(nogil=False)
def smooth(sums: Floats, penalties: Floats, log_prior: Floats, base: Floats, noise: float) -> Floats:
    """`base` plus a smooth fit to what it leaves unexplained."""
    table, weights = _solve(sums, penalties, base, noise)
    best, total = -np.inf, 0.0
    for p in range(PENALTIES):
        best = max(best, weights[p] + log_prior[p])
    for p in range(PENALTIES):
        weights[p] = np.exp(max(weights[p] + log_prior[p] - best, -100.0))
        total += weights[p]
    curve = np.empty(KNOTS)
    for j in range(KNOTS):
        mixed = 0.0
        for p in range(PENALTIES):
            mixed += weights[p] * table[j + REACH, VALUE, p]
        curve[j] = base[j] + noise * mixed / total
    return curve


@compiled(nogil=False, fastmath={"contract"})
def _solve(sums: Floats, penalties: Floats, base: Floats, noise: float) -> tuple[Floats, Floats]:
    """Solve (BᵀB + P)·c = b by banded LDLᵀ for each P, with b = Bᵀ(y − B·base)/noise.

    Returns the table, which has a margin of zeros, and each ½·(bᵀc − log |BᵀB + P|).
    """
    t = np.zeros((KNOTS + 2 * REACH, VALUE + 1, PENALTIES))
    for j in range(REACH, KNOTS + REACH):
        i = j - REACH
        diagonal, beside, row = sums[DIAGONAL, i], sums[BESIDE, i], penalties[i]
        above = sums[BESIDE, i + 1] * base[i + 1] if i + 1 < KNOTS else 0.0
        b = (sums[TARGET, i] - diagonal * base[i] - beside * base[i - 1] - above) / noise
        for p in range(PENALTIES):
            u4 = row[4, p]
            u3 = row[3, p] - u4 * t[j - 3, 1, p]
            u2 = row[2, p] - u4 * t[j - 2, 2, p] - u3 * t[j - 2, 1, p]
            u1 = row[1, p] + beside - u4 * t[j - 1, 3, p] - u3 * t[j - 1, 2, p] - u2 * t[j - 1, 1, p]
            l1, l2 = u1 * t[j - 1, 0, p], u2 * t[j - 2, 0, p]
            l3, l4 = u3 * t[j - 3, 0, p], u4 * t[j - 4, 0, p]
            pivot = row[0, p] + diagonal - u1 * l1 - u2 * l2 - u3 * l3 - u4 * l4
            z = b - l1 * t[j - 1, VALUE, p] - l2 * t[j - 2, VALUE, p]
            z -= l3 * t[j - 3, VALUE, p] + l4 * t[j - 4, VALUE, p]
            t[j, 0, p], t[j, VALUE, p] = 1 / pivot, z
            t[j, 1, p], t[j, 2, p], t[j, 3, p], t[j, 4, p] = l1, l2, l3, l4
    evidence, product = np.zeros(PENALTIES), np.full(PENALTIES, 1.0)
    for j in range(KNOTS + REACH - 1, REACH - 1, -1):
        for p in range(PENALTIES):
            c = t[j, VALUE, p] * t[j, 0, p]
            evidence[p] += c * t[j, VALUE, p] / 2
            product[p] *= t[j, 0, p]
            c -= t[j + 1, 1, p] * t[j + 1, VALUE, p] + t[j + 2, 2, p] * t[j + 2, VALUE, p]
            t[j, VALUE, p] = c - t[j + 3, 3, p] * t[j + 3, VALUE, p] - t[j + 4, 4, p] * t[j + 4, VALUE, p]
        if j % 20 == REACH:  # few logarithms, and yet no underflow
            for p in range(PENALTIES):
                evidence[p] += np.log(product[p]) / 2
                product[p] = 1.0
    return t, evidence
