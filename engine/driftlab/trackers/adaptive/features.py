"""The ways in which the present curve may differ from the anchor, which is the fit of the longest memory."""

import math

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.knots import KNOTS
from driftlab.trackers.adaptive.memories import MEMORIES, MIDDLE

# The first column of each kind of feature.
STEP = 0  # each memory's fit less the next one's
ALONG = STEP + MEMORIES - 1  # the part of each of the first six steps that lies along the main direction
SLIDE = ALONG + 6  # slope × age, for memories 2 to 5: how far a sliding curve has left a fit behind
SHARPEN = SLIDE + 4  # curvature × age², for memories 3 and 4: how sliding has blurred a fit
GROW = SHARPEN + 2  # height × age, for the middle memory
ECHO = GROW + 1  # the shape of the noise, to be multiplied by each running mean of the anchor's errors
ECHO_RATES = 1 / np.array([1, 4, 16, 64])
REPEAT = ECHO + len(ECHO_RATES)  # less the anchor, to which the last y is to be added
FEATURES = REPEAT + 1

PACE = 300  # ages are counted in this many rows, so that a weight of 1 is a brisk drift
HISTORY = 10_000


class Direction:
    """The first principal component of the curve's history: the shape in which it tends to change."""

    def __init__(self) -> None:
        self.centre = np.zeros(KNOTS)
        self.scatter = np.zeros((KNOTS, KNOTS))
        self.shape, self.gauge = np.ones(KNOTS), np.full(KNOTS, 1 / KNOTS)  # gauge·shape = 1

    def learn(self, curve: Floats, noise: float, density: Floats, rows: int, age: int) -> None:
        """`rows` have passed since the last call, and `age` since the last restart."""
        share = 1.0 if rows >= age else -math.expm1(-rows / min(HISTORY, age / 2))
        self.centre = (1 - share) * self.centre + share * curve
        offset = (curve - self.centre) / noise
        self.scatter *= math.exp(-rows / min(2 * HISTORY, 0.3 * age))
        self.scatter += np.outer(rows * offset, offset)
        density = density / density.sum()
        shape = self.scatter @ (self.shape * density) + 1e-9  # a step of the power method
        shape /= abs(shape).max()
        self.shape = shape / math.sqrt(shape**2 @ density)
        self.gauge = self.shape * density


@compiled(nogil=False)
def features(fits: Floats, ages: Floats, shape: Floats, gauge: Floats, noise_shape: Floats) -> Floats:
    """[knot, feature], with the anchor in a last column."""
    out, along, height = np.empty((KNOTS, FEATURES + 1)), np.zeros(MEMORIES - 1), 0.0
    for j in range(KNOTS):
        height += fits[MIDDLE, j] / KNOTS
        for m in range(MEMORIES - 1):
            out[j, STEP + m] = fits[m, j] - fits[m + 1, j]
            along[m] += gauge[j] * out[j, STEP + m]
    for j in range(KNOTS):
        i = min(max(j, 1), KNOTS - 2)  # the middle of three knots
        for m in range(SLIDE - ALONG):
            out[j, ALONG + m] = along[m] * shape[j]
        for m in range(2, 6):
            bend, lag = fits[m, i + 1] - 2 * fits[m, i] + fits[m, i - 1], ages[m] / PACE
            out[j, SLIDE + m - 2] = lag * ((fits[m, i + 1] - fits[m, i - 1]) / 2 + (j - i) * bend)
            if 3 <= m <= 4:
                out[j, SHARPEN + m - 3] = lag * lag * bend
        out[j, GROW] = 0.1 * ages[MIDDLE] / PACE * (fits[MIDDLE, j] - height)
        for column in range(ECHO, REPEAT):
            out[j, column] = noise_shape[j]
        out[j, REPEAT], out[j, FEATURES] = -fits[-1, j], fits[-1, j]
    return out
