"""A few Gaussian clusters for each class, fitted by stepwise EM."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, blank, softmax, widened

PER_CLASS = 3
FIRST_PASSES = 8
THINNEST = 1e-5  # the least variance in any direction
NOISE = 0.01  # a row whose label has less probability than this is likely mislabelled, and counts for less,
LEAST_TRUST = 0.1  # but for this much at least, or a cluster missed at the start would never be found


class Clusters:
    """Cluster g belongs to class g // PER_CLASS."""

    def __init__(self, features: int) -> None:
        # The weighted sum of u·uᵀ for u = (1, z): a count, sums and sums of products in one triangle.
        self.moments = np.zeros((0, features + 1, features + 1))
        self.seen = 0

    def widen(self, classes: int) -> None:
        self.moments = widened(self.moments, 0, PER_CLASS * classes)
        self.factors = np.zeros_like(self.moments)  # Cholesky factors, which hold each mean and covariance
        self.heights = np.zeros(len(self.moments))  # the log density at each mean
        _factorise(self.moments, self.factors, self.heights)

    def predict(self, Z: Columns, out: Columns) -> None:
        np.add.reduce(self._shares(Z).reshape(len(out), PER_CLASS, -1), axis=1, out=out)

    def learn(self, Z: Columns, y: Ints) -> None:
        if not self.seen:  # a handful of rows sets the clusters apart, and all of them give them shape
            handful = 2 * len(self.moments)
            self._step(Z[:, :handful].copy(), y[:handful], keep=0.0)
            for _ in range(FIRST_PASSES):
                self._step(Z, y, keep=0.1)
        self.seen += len(y)
        # Old rows fade, since they were shared out among clusters that fitted less well.
        self._step(Z, y, keep=(1 - len(y) / self.seen) ** 2)

    def _step(self, Z: Columns, y: Ints, keep: float) -> None:
        self.moments *= keep
        _gather(self.moments, self._shares(Z), Z, y)
        _factorise(self.moments, self.factors, self.heights)

    def _shares(self, Z: Columns) -> Columns:
        """The probability that each cluster made each row, labels aside."""
        shares = blank(len(self.heights), Z.shape[1])
        _share_out(self.factors, self.heights, Z, np.empty_like(Z), shares)
        return shares


@compiled(fastmath={"contract"})
def _share_out(factors: Floats, heights: Floats, Z: Columns, white: Columns, out: Columns) -> None:
    rows = Z.shape[1]
    for g in range(len(out)):
        height = heights[g]
        for i in range(rows):
            out[g, i] = height
        for a in range(len(Z)):  # solve L·(1, white) = (1, z) from the top down
            mean, narrowness = np.float32(factors[g, a + 1, 0]), np.float32(1 / factors[g, a + 1, a + 1])
            for i in range(rows):
                white[a, i] = Z[a, i] - mean
            for b in range(a):
                slope = np.float32(factors[g, a + 1, b + 1])
                for i in range(rows):
                    white[a, i] -= slope * white[b, i]
            for i in range(rows):
                white[a, i] *= narrowness
                out[g, i] -= np.float32(0.5) * white[a, i] * white[a, i]
    softmax(out)


@compiled
def _gather(moments: Floats, shares: Columns, Z: Columns, y: Ints) -> None:
    """Share each row among its class's clusters, unless an empty one needs a row to start from."""
    for i in range(len(y)):
        own = range(PER_CLASS * y[i], PER_CLASS * (y[i] + 1))
        total, empty = 0.0, -1
        for g in own:
            total += shares[g, i]
            if moments[g, 0, 0] < 0.5:
                empty = g
        trust = max(total / (total + NOISE), LEAST_TRUST)
        for g in own:
            weight = trust * shares[g, i] / total if empty < 0 else 1.0 * (g == empty)
            if weight > 1e-3:
                moments[g, 0, 0] += weight
                for a in range(len(Z)):
                    weighted = weight * Z[a, i]
                    moments[g, a + 1, 0] += weighted
                    for b in range(a + 1):
                        moments[g, a + 1, b + 1] += weighted * Z[b, i]


@compiled
def _factorise(moments: Floats, factors: Floats, heights: Floats) -> None:
    """Each covariance is widened by one row's worth of the variance of an even share of the space."""
    even_share = float(len(moments)) ** (-2 / (moments.shape[1] - 1))
    for g in range(len(moments)):
        count, L = moments[g, 0, 0] + 1e-9, factors[g]
        widening = THINNEST + even_share / (count + 1)
        L[0, 0], heights[g] = 1.0, np.log(count)
        for a in range(1, len(L)):
            for b in range(a + 1):
                rest = moments[g, a, b] / count
                for k in range(b):
                    rest -= L[a, k] * L[b, k]
                L[a, b] = rest / L[b, b] if b < a else np.sqrt(max(rest, 0.0) + widening)
            heights[g] -= np.log(L[a, a])
