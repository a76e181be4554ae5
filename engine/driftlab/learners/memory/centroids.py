"""Naive Bayes with one variance a column: the model that needs the fewest rows."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, softmax, widened

LEAST_VARIANCE = 0.1  # in standard units


class Centroids:
    """The mean of each class over about its share of the last `memory` rows."""

    def __init__(self, features: int, memory: int) -> None:
        self.counts, self.means, self.variances = np.zeros(0), np.zeros((0, features)), np.ones(features)
        self.memory = memory

    def widen(self, classes: int) -> None:
        self.counts, self.means = widened(self.counts, 0, classes), widened(self.means, 0, classes)

    def predict(self, Z: Columns, out: Columns) -> None:
        _predict(self.counts, self.means, self.variances, Z, out)

    def learn(self, Z: Columns, y: Ints) -> None:
        _learn(self.counts, self.means, self.variances, Z, y, 1 - 1 / self.memory)


@compiled
def _predict(counts: Floats, means: Floats, variances: Floats, Z: Columns, out: Columns) -> None:
    for c in range(len(out)):
        prior = np.log(counts[c] + 0.1)
        for i in range(out.shape[1]):
            out[c, i] = prior
        for k in range(len(Z)):
            mean, weight = np.float32(means[c, k]), np.float32(0.5 / (variances[k] + LEAST_VARIANCE))
            for i in range(out.shape[1]):
                out[c, i] -= weight * (Z[k, i] - mean) * (Z[k, i] - mean)
    softmax(out)


@compiled
def _learn(counts: Floats, means: Floats, variances: Floats, Z: Columns, y: Ints, keep: float) -> None:
    for i in range(len(y)):
        total = 1.0
        for c in range(len(counts)):
            counts[c] *= keep
            total += counts[c]
        counts[y[i]] += 1
        own_share, share = 1 / counts[y[i]], 1 / (total + 1)
        for k in range(len(Z)):
            gap = Z[k, i] - means[y[i], k]
            means[y[i], k] += own_share * gap
            variances[k] += share * (gap * gap - variances[k])
