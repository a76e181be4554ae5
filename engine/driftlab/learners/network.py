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
TILE = 32  # rows that go through each stage together, which lets the processor overlap them
FEWEST_INPUTS = 2  # these share one loop with the bias; a lone feature gets a column of zeros beside it
ZERO = np.float32(0)
REORDER = {"reassoc", "contract", "nsz", "nnan"}  # lets sums over the units use vector instructions


def glorot(rng: Generator, planes: int, shape: tuple[int, int], fans: int) -> Singles:
    layer = np.zeros((planes, *shape), dtype=np.float32)
    layer[WEIGHT] = np.sqrt(6 / fans) * rng.uniform(-1, 1, shape)
    return layer


@compiled(forceinline=True)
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
    W, V = inner[WEIGHT], outer[WEIGHT]
    hidden, delta = np.empty((TILE, len(gain)), np.float32), np.empty(len(gain), np.float32)
    for start in range(0, len(X), TILE):
        tile = slice(start, min(start + TILE, len(X)))
        _forward(W, V, gain, X[tile], hidden, p[tile])
        _softmax(p[tile])
        if len(y):
            _backward(V, gain, X[tile], y[tile], hidden, p[tile], 1 / len(X), delta, d_inner, d_outer)


@compiled(fastmath=REORDER, forceinline=True)
def _forward(W: Singles, V: Singles, gain: Singles, X: Singles, hidden: Singles, logits: Floats) -> None:
    features, units = X.shape[1], len(gain)
    for i in range(len(X)):
        x0, x1 = X[i, 0], X[i, 1]
        for j in range(units):
            hidden[i, j] = W[features, j] + x0 * W[0, j] + x1 * W[1, j]
        for f in range(FEWEST_INPUTS, features):
            x = X[i, f]
            for j in range(units):
                hidden[i, j] += x * W[f, j]
    for i in range(len(X)):
        logits[i, 0] = 0.0
        for o in range(len(V)):
            logit = V[o, units]
            for j in range(units):
                logit += gain[j] * max(hidden[i, j], ZERO) * V[o, j]
            logits[i, o + 1] = logit


@compiled(fastmath=REORDER | {"arcp"}, forceinline=True)
def _softmax(p: Floats) -> None:
    for i in range(len(p)):
        top = total = 0.0
        for c in range(p.shape[1]):
            top = max(top, p[i, c])
        for c in range(p.shape[1]):
            p[i, c] = np.exp(np.float32(max(p[i, c] - top, -40.0)))
            total += p[i, c]
        for c in range(p.shape[1]):
            p[i, c] /= total


@compiled(fastmath=REORDER, forceinline=True)
def _backward(
    V: Singles,
    gain: Singles,
    X: Singles,
    y: Ints,
    hidden: Singles,
    p: Floats,
    share: float,
    delta: Singles,
    d_W: Singles,
    d_V: Singles,
) -> None:
    features, units = X.shape[1], len(gain)
    if not len(V):
        return
    for i in range(len(X)):
        for o in range(len(V)):
            error = np.float32(share * (p[i, o + 1] - (y[i] == o + 1)))
            d_V[o, units] += error
            for j in range(units):
                passed = error * gain[j] * np.float32(hidden[i, j] > ZERO)
                d_V[o, j] += passed * hidden[i, j]
                delta[j] = (delta[j] if o else ZERO) + passed * V[o, j]
        x0, x1 = X[i, 0], X[i, 1]
        for j in range(units):
            d = delta[j]
            d_W[0, j] += x0 * d
            d_W[1, j] += x1 * d
            d_W[features, j] += d
        for f in range(FEWEST_INPUTS, features):
            x = X[i, f]
            for j in range(units):
                d_W[f, j] += x * delta[j]


@compiled(fastmath=REORDER, forceinline=True)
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
