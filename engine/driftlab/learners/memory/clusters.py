"""A few Gaussian clusters for each class, fitted by stepwise EM."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.scale import Columns
from driftlab.learners.memory.softmax import softmax

PER_CLASS = 3
PRIOR_ROWS = 0.3  # each covariance starts as this many rows of unit variance
THINNEST = 1e-5  # the least variance in any direction
NOISE = 0.01  # the share of labels taken to be wrong
FORGET = 2.0


class Clusters:
    """Cluster g belongs to class g // PER_CLASS."""

    def __init__(self, features: int) -> None:
        # The weighted sum of u·uᵀ for u = (1, z): a count, sums and sums of products in one matrix.
        self.moments = np.zeros((0, features + 1, features + 1))
        self.factors = self.moments.copy()  # their Cholesky factors, which hold each mean and covariance
        self.heights = np.zeros(0)  # the log density at each mean
        self.seen = 0

    def widen(self, classes: int) -> None:
        more = (0, PER_CLASS * classes - len(self.moments))
        self.moments = np.pad(self.moments, (more, (0, 0), (0, 0)))
        self.factors, self.heights = np.zeros_like(self.moments), np.zeros(len(self.moments))
        _factorise(self.moments, self.factors, self.heights, PRIOR_ROWS)

    def predict(self, Z: Columns, out: Columns) -> Columns:
        shares, near = self._shares(Z)
        np.add.reduce(shares.reshape(len(out), PER_CLASS, -1), axis=1, out=out)
        return near

    def learn(self, Z: Columns, y: Ints) -> None:
        """Old rows fade, since they were shared out among clusters that fitted less well."""
        self.seen += len(y)
        self._step(Z, y, (1 - len(y) / self.seen) ** FORGET)

    def _step(self, Z, y, keep):
        shares = self._shares(Z)[0]
        self.moments *= keep
        _gather(self.moments, shares, Z, y, NOISE)
        _factorise(self.moments, self.factors, self.heights, PRIOR_ROWS)

    def _shares(self, Z: Columns) -> Columns:
        """The probability that each cluster made each row, labels aside."""
        shares = np.empty((len(self.heights), Z.shape[1]), dtype=np.float32)
        near = np.full(Z.shape[1], -np.inf, dtype=np.float32)
        _shares(self.factors, self.heights, Z, np.empty_like(Z), shares, near)
        return shares, near


@compiled(fastmath={"contract"})
def _shares(factors: Floats, heights: Floats, Z: Columns, white: Columns, out: Columns, near) -> None:
    rows = Z.shape[1]
    for g in range(len(out)):
        for i in range(rows):
            out[g, i] = heights[g]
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
        for i in range(rows):
            near[i] = max(near[i], out[g, i] - np.float32(heights[g]))
    softmax(out)


@compiled
def _gather(moments: Floats, shares: Columns, Z: Columns, y: Ints, noise) -> None:
    for i in range(len(y)):
        own = range(PER_CLASS * y[i], PER_CLASS * (y[i] + 1))
        total, empty = noise, -1
        for g in own:
            total += shares[g, i]
            if moments[g, 0, 0] < 0.5:
                empty = g
        for g in own:
            weight = shares[g, i] / total if empty < 0 else 1.0 * (g == empty)  # an empty cluster starts here
            if weight > 1e-3:
                moments[g, 0, 0] += weight
                for a in range(len(Z)):
                    moments[g, a + 1, 0] += weight * Z[a, i]
                    for b in range(a + 1):
                        moments[g, a + 1, b + 1] += weight * Z[a, i] * Z[b, i]


@compiled
def _factorise(moments: Floats, factors: Floats, heights: Floats, prior) -> None:
    for g in range(len(moments)):
        count, L = moments[g, 0, 0] + 1e-9, factors[g]
        L[0, 0], heights[g] = 1.0, np.log(count)
        for a in range(1, len(L)):
            for b in range(a + 1):
                rest = moments[g, a, b] / count
                for k in range(b):
                    rest -= L[a, k] * L[b, k]
                L[a, b] = (
                    rest / L[b, b] if b < a else np.sqrt(max(rest, 0.0) + THINNEST + prior / (count + prior))
                )
            heights[g] -= np.log(L[a, a])
