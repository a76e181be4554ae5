"""Running scaling that brings columns in any units to an ordinary size, and leaves ordinary ones alone.

The paper does not scale, and its streams are of ordinary size, so they reach the network as they are.
"""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.learners.network import FEWEST_INPUTS, Singles

COUNT, MEAN, SQUARES, SHIFT, FACTOR = range(5)
NARROWEST, WIDEST = 0.75, 2.0  # the standard deviations that count as ordinary
OFF_CENTRE = 0.5  # and how far, in standard deviations, the mean may be from 0
FARTHEST = 10.0  # scaled values are clipped here
WILD, SETTLED = 30.0, 10  # after SETTLED rows, a value moves the statistics as if at most WILD deviations off


def new_scales(features: int) -> Floats:
    return np.zeros((features, 5))


@compiled
def observe(scales: Floats, X: Floats) -> None:
    for f in range(X.shape[1]):
        count, mean, squares = scales[f, COUNT], scales[f, MEAN], scales[f, SQUARES]
        if count == 0:
            mean = X[0, f]
        reach = WILD * np.sqrt(squares / count) if count >= SETTLED and squares > 0 else np.inf
        moved = 0.0
        for i in range(len(X)):
            deviation = min(max(X[i, f] - mean, -reach), reach)
            moved += deviation
            squares += deviation * deviation
        count += len(X)
        mean, squares = mean + moved / count, max(squares - moved * moved / count, 0.0)
        sd = np.sqrt(squares / count)
        scales[f, COUNT], scales[f, MEAN], scales[f, SQUARES] = count, mean, squares
        scales[f, SHIFT] = mean - min(max(mean, -OFF_CENTRE * sd), OFF_CENTRE * sd)
        scales[f, FACTOR] = min(max(sd, NARROWEST), WIDEST) / sd if sd > 0 else 0.0


@compiled
def scaled(scales: Floats, X: Floats) -> Singles:
    out = np.zeros((len(X), max(X.shape[1], FEWEST_INPUTS)), np.float32)
    for f in range(X.shape[1]):
        for i in range(len(X)):
            out[i, f] = min(max((X[i, f] - scales[f, SHIFT]) * scales[f, FACTOR], -FARTHEST), FARTHEST)
    return out
