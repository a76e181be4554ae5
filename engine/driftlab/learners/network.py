"""A network with one layer of ReLU units, in single precision.

The first class's logit is 0, so two classes make one sigmoid output, and a new class is one more output.
`inner` is [plane, feature or bias, unit] and `outer` is [plane, output, unit or bias]. The first plane holds
the weights; Adam adds two, for its moments. A unit's output is multiplied by its `gain`.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled

Singles = NDArray[np.float32]

WEIGHT, MEAN, SQUARE = range(3)
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
HEAVIEST = 1e4  # no weight grows beyond this, so even a learning rate that diverges cannot overflow
TINY = 1e-30  # arithmetic on denormal numbers is slow
ZERO = np.float32(0)
REORDER = {"reassoc", "contract", "nsz", "nnan"}  # lets sums over the units use vector instructions


def glorot(rng: Generator, planes: int, shape: tuple[int, int], fans: int) -> Singles:
    layer = np.zeros((planes, *shape), dtype=np.float32)
    layer[WEIGHT] = np.sqrt(6 / fans) * rng.uniform(-1, 1, shape)
    return layer


@compiled(fastmath=REORDER)
def propagate(
    inner: Singles,
    outer: Singles,
    gain: Singles,
    X: Singles,
    y: Ints,
    p: Floats,
    d_inner: Singles,
    d_outer: Singles,
) -> None:
    """Fill in p for each row. Given labels, also add the gradient of the mean cross-entropy to d_*."""
    features, outputs, units = X.shape[1], outer.shape[1], len(gain)
    hidden, delta = np.empty(units, np.float32), np.empty(units, np.float32)
    for i in range(len(X)):
        x = X[i, 0]
        for j in range(units):
            hidden[j] = inner[WEIGHT, features, j] + x * inner[WEIGHT, 0, j]
        for f in range(1, features):
            x = X[i, f]
            for j in range(units):
                hidden[j] += x * inner[WEIGHT, f, j]
        p[i, 0] = top = 0.0
        for o in range(outputs):
            logit = outer[WEIGHT, o, units]
            for j in range(units):
                logit += gain[j] * max(hidden[j], ZERO) * outer[WEIGHT, o, j]
            p[i, o + 1] = logit
            top = max(top, logit)
        total = 0.0
        for c in range(outputs + 1):
            p[i, c] = np.exp(max(p[i, c] - top, -40.0))
            total += p[i, c]
        for c in range(outputs + 1):
            p[i, c] /= total
        if not len(y):
            continue
        for j in range(units):
            delta[j] = ZERO
        for o in range(outputs):
            error = np.float32((p[i, o + 1] - (y[i] == o + 1)) / len(X))
            d_outer[o, units] += error
            for j in range(units):
                passed = error * gain[j] * np.float32(hidden[j] > ZERO)
                d_outer[o, j] += passed * hidden[j]
                delta[j] += passed * outer[WEIGHT, o, j]
        for f in range(features + 1):
            x = X[i, f] if f < features else np.float32(1)
            for j in range(units):
                d_inner[f, j] += x * delta[j]


@compiled
def descend(layer: Singles, gradient: Singles, learning_rate: float, step: int) -> None:
    """Take the layer's step-th step, of SGD or of Adam, and clear the gradient."""
    adam = len(layer) > 1
    if adam:
        learning_rate *= np.sqrt(1 - BETA_2 ** float(step)) / (1 - BETA_1 ** float(step))
    for a in range(layer.shape[1]):
        if adam:
            for b in range(layer.shape[2]):
                mean = BETA_1 * layer[MEAN, a, b] + (1 - BETA_1) * gradient[a, b]
                square = max(BETA_2 * layer[SQUARE, a, b] + (1 - BETA_2) * gradient[a, b] ** 2, TINY)
                layer[MEAN, a, b], layer[SQUARE, a, b] = mean if abs(mean) > TINY else 0.0, square
                gradient[a, b] = layer[MEAN, a, b] / (np.sqrt(square) + EPSILON)
        for b in range(layer.shape[2]):
            weight = layer[WEIGHT, a, b] - learning_rate * gradient[a, b]
            layer[WEIGHT, a, b], gradient[a, b] = min(max(weight, -HEAVIEST), HEAVIEST), 0.0
