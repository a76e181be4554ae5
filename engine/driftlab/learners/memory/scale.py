"""Standard units for every column, which a wild value cannot spoil."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, blank

FURTHEST = 6.0  # in spreads from the centre; anything beyond counts as lying there
MEMORY = 1000  # rows


class Scale:
    """Each column's running mean and standard deviation. A column that has never varied reads as 0."""

    def __init__(self, X: Floats) -> None:
        """A first guess from the rows without their extremes, which says how far is too far."""
        low, high = np.quantile(X, [0.02, 0.98], axis=0, method="nearest")
        tamed = X.clip(low, high) - low  # exactly 0 in a constant column
        self.centre, self.spread, self.seen = low + tamed.mean(axis=0), tamed.std(axis=0), 0

    def standardised(self, X: Floats) -> Columns:
        Z = blank(X.shape[1], len(X))
        _standardise(X, self.centre, self.spread, Z)
        return Z

    def learn(self, X: Floats) -> None:
        self.seen += len(X)
        _follow(X, self.centre, self.spread, min(len(X) / min(self.seen, MEMORY), 1.0))


@compiled
def _standardise(X: Floats, centre: Floats, spread: Floats, Z: Columns) -> None:
    for k in range(len(Z)):
        middle, factor = centre[k], 1 / spread[k] if spread[k] > 0 else 0.0
        for i in range(len(X)):
            Z[k, i] = min(max((X[i, k] - middle) * factor, -FURTHEST), FURTHEST)


@compiled
def _follow(X: Floats, centre: Floats, spread: Floats, share: float) -> None:
    for k in range(len(centre)):
        limit = FURTHEST * spread[k] if spread[k] > 0 else np.inf
        shift, variance = 0.0, (1 - share) * spread[k] * spread[k]
        weight = share / len(X)
        for i in range(len(X)):
            gap = min(max(X[i, k] - centre[k], -limit), limit)
            shift += weight * gap
            variance += weight * gap * gap
        centre[k] += shift
        spread[k] = np.sqrt(max(variance - shift * shift, 0.0))
