"""The weighted mean of several models' probabilities that would have done best of late."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, Opinions

MEMORY = 10_000  # rows
RIDGE = 20.0  # keeps the weights even until there is evidence


class Blend:
    """Weights that add up to 1 and minimise the recent squared error, wᵀ·products·w."""

    def __init__(self, models: int) -> None:
        self.weights = np.full(models, 1 / models)
        self.products = np.zeros((models, models))  # of each two models' errors

    def predict(self, opinions: Opinions, out: Columns) -> None:
        mix(self.weights, opinions, out)

    def learn(self, opinions: Opinions, y: Ints) -> None:
        """The opinions must have been formed before y was known."""
        _learn(self.weights, self.products, opinions, y, (1 - 1 / MEMORY) ** len(y))


@compiled
def mix(weights: Floats, opinions: Opinions, out: Columns) -> None:
    for c in range(len(out)):
        for i in range(out.shape[1]):
            out[c, i] = 0
        for m in range(len(weights)):
            for i in range(out.shape[1]):
                out[c, i] += np.float32(weights[m]) * opinions[m, c, i]


@compiled(fastmath=True)
def _learn(weights: Floats, products: Floats, opinions: Opinions, y: Ints, keep: float) -> None:
    models = len(weights)
    for a in range(models):
        for b in range(a + 1):
            total = keep * products[a, b]
            for c in range(opinions.shape[1]):
                for i in range(len(y)):
                    total += (opinions[a, c, i] - np.float32(y[i] == c)) * (
                        opinions[b, c, i] - np.float32(y[i] == c)
                    )
            products[a, b] = products[b, a] = total
    for _ in range(3):  # move the best amount of weight within each pair in turn
        for a in range(models):
            for b in range(a):
                slope = RIDGE * (weights[a] - weights[b])
                for m in range(models):
                    slope += (products[a, m] - products[b, m]) * weights[m]
                curvature = products[a, a] + products[b, b] - 2 * products[a, b] + 2 * RIDGE
                moved = min(max(-slope / curvature, -weights[a]), weights[b])
                weights[a] += moved
                weights[b] -= moved
