"""A small network, trained by Adam, that answers with a running average of its weights."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from driftlab.arrays import Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, blank, softmax, widened

WIDTH = 32
BATCH = 64

Layer = NDArray[np.float32]  # [part, unit, input], with the bias as the last input
PARTS = 5
WEIGHTS, SLOPES, MOMENTUM, SQUARES, AVERAGE = range(PARTS)


class Network:
    """One hidden layer of ReLU units and a softmax."""

    def __init__(self, features: int, rng: Generator) -> None:
        self.inner = np.zeros((PARTS, WIDTH, features + 1), dtype=np.float32)
        self.outer = np.zeros((PARTS, 0, WIDTH + 1), dtype=np.float32)
        self.inner[[WEIGHTS, AVERAGE]] = rng.normal(
            0, [features**-0.5] * features + [1], (WIDTH, features + 1)
        )
        self.steps = 0

    def widen(self, classes: int) -> None:
        self.outer = widened(self.outer, 1, classes)

    def predict(self, Z: Columns, out: Columns) -> None:
        _forward(self.inner[AVERAGE], self.outer[AVERAGE], Z, blank(WIDTH, Z.shape[1]), out)

    def train(self, Z: Columns, y: Ints, rate: float, decay: float, averaging: float) -> None:
        """A step for every BATCH rows. `decay` weighs the L2 penalty, and `averaging` the newest weights."""
        batch = [blank(size, BATCH) for size in (len(Z), WIDTH, WIDTH, self.outer.shape[1])]
        _train(self.inner, self.outer, Z, y, *batch, self.steps, rate, decay, averaging)
        self.steps += len(y) // BATCH


@compiled(fastmath={"contract"})
def _apply(weights: Layer, inputs: Columns, out: Columns, floor: float) -> None:
    for j in range(len(out)):
        bias = weights[j, -1]
        for i in range(out.shape[1]):
            out[j, i] = bias
        for k in range(len(inputs)):
            weight = weights[j, k]
            for i in range(out.shape[1]):
                out[j, i] += weight * inputs[k, i]
        for i in range(out.shape[1]):
            out[j, i] = max(out[j, i], np.float32(floor))


@compiled
def _forward(inner: Layer, outer: Layer, Z: Columns, hidden: Columns, out: Columns) -> None:
    _apply(inner, Z, hidden, 0.0)
    _apply(outer, hidden, out, -np.inf)
    softmax(out)


@compiled(fastmath={"contract"})
def _train(
    inner: Layer,
    outer: Layer,
    Z: Columns,
    y: Ints,
    inputs: Columns,
    hidden: Columns,
    blame: Columns,
    errors: Columns,
    steps: int,
    rate: float,
    decay: float,
    averaging: float,
) -> None:
    for start in range(0, len(y), BATCH):
        for k in range(len(Z)):
            for i in range(BATCH):
                inputs[k, i] = Z[k, np.uint64(start + i)]  # unsigned, so that the loop is vectorised
        _forward(inner[WEIGHTS], outer[WEIGHTS], inputs, hidden, errors)
        for i in range(BATCH):
            errors[y[start + i], i] -= 1
        for j in range(len(hidden)):
            for i in range(BATCH):
                blame[j, i] = 0
            for c in range(len(errors)):
                weight = outer[WEIGHTS, c, j]
                for i in range(BATCH):
                    blame[j, i] += weight * errors[c, i] * np.float32(hidden[j, i] > 0)
        steps += 1
        unbiased = rate * np.sqrt(1 - 0.99 ** float(steps)) / (1 - 0.9 ** float(steps))
        _differentiate(inner[SLOPES], inputs, blame)
        _differentiate(outer[SLOPES], hidden, errors)
        _descend(inner, unbiased, decay, averaging)
        _descend(outer, unbiased, decay, averaging)


@compiled(fastmath=True, forceinline=True)
def _differentiate(slopes: Layer, inputs: Columns, errors: Columns) -> None:
    """The gradient of the cross-entropy, summed over the batch."""
    for j in range(len(errors)):
        for k in range(len(inputs)):
            total = np.float32(0)
            for i in range(BATCH):
                total += errors[j, i] * inputs[k, i]
            slopes[j, k] = total
        total = np.float32(0)
        for i in range(BATCH):
            total += errors[j, i]
        slopes[j, -1] = total


@compiled(fastmath=True, forceinline=True)
def _descend(layer: Layer, rate: float, decay: float, averaging: float) -> None:
    """One step of Adam, with β₁ = 0.9 and β₂ = 0.99."""
    single, flat = np.float32, layer.reshape(PARTS, -1)
    for w in range(flat.shape[1]):
        slope = flat[SLOPES, w] * single(1 / BATCH) + single(decay) * flat[WEIGHTS, w]
        flat[MOMENTUM, w] += single(0.1) * (slope - flat[MOMENTUM, w])
        flat[SQUARES, w] += single(0.01) * (slope * slope + single(1e-14) - flat[SQUARES, w])
        flat[WEIGHTS, w] -= single(rate) * flat[MOMENTUM, w] / np.sqrt(flat[SQUARES, w])
        flat[AVERAGE, w] += single(averaging) * (flat[WEIGHTS, w] - flat[AVERAGE, w])
