"""A network with a fixed set of dropped units, and its test-then-train loop."""

from copy import copy

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.detectors import suspects
from driftlab.learners.network import FEWEST_INPUTS, WEIGHT, Singles, descend, glorot, propagate
from driftlab.learners.scaling import observe, scaled

NO_LABELS, NO_GRADIENT = np.empty(0, np.int64), np.empty((0, 0), np.float32)
TESTING, TRAINING = range(2)


class Submodel:
    """Dropped units are left out of training, so they stay frozen, and are damped in testing."""

    def __init__(self, rng: Generator, features: int, units: int, adam: bool) -> None:
        self.inner = glorot(
            rng, 3 if adam else 1, (max(features, FEWEST_INPUTS) + 1, units), features + units
        )
        self.outer = np.zeros((len(self.inner), 0, units + 1), np.float32)
        self.gains = np.ones((2, units), np.float32)
        self.steps = np.zeros(1, np.int64)

    @property
    def dropped(self) -> NDArray[np.bool_]:
        return self.gains[TRAINING] == 0

    def new_outputs(self, rng: Generator, classes: int) -> Singles:
        """The outputs that it lacks for this many classes, with biases of 0."""
        planes, outputs, width = self.outer.shape
        layer = glorot(rng, planes, (classes - 1 - outputs, width), width - 1 + classes - 1)
        layer[..., -1] = 0
        return layer

    def clone(self, rng: Generator, rate: float) -> "Submodel":
        """The same weights, with other units dropped and an optimiser that starts afresh."""
        clone, units = copy(self), self.gains.shape[1]
        clone.inner, clone.outer = np.zeros_like(self.inner), np.zeros_like(self.outer)
        clone.inner[WEIGHT], clone.outer[WEIGHT] = self.inner[WEIGHT], self.outer[WEIGHT]
        clone.gains, clone.steps = np.ones_like(self.gains), np.zeros_like(self.steps)
        dropped = rng.permutation(units)[: min(round(rate * units), units - 1)]
        clone.gains[TESTING, dropped], clone.gains[TRAINING, dropped] = 1 - rate, 0
        return clone

    def borrow(self, previous: "Submodel") -> None:
        """Take over the weights of the units that are dropped here but were active there."""
        units = np.flatnonzero(self.dropped & ~previous.dropped)
        self.inner[WEIGHT][:, units] = previous.inner[WEIGHT][:, units]
        self.outer[WEIGHT][:, units] = previous.outer[WEIGHT][:, units]

    def probabilities(self, X: Singles) -> Floats:
        p = np.empty((len(X), self.outer.shape[1] + 1))
        propagate(self.inner, self.outer, self.gains[TESTING], X, NO_LABELS, p, NO_GRADIENT, NO_GRADIENT)
        return p


@compiled
def learn_until_suspect(
    inner: Singles,
    outer: Singles,
    gains: Singles,
    steps: Ints,
    scales: Floats,
    gate: Floats,
    learning_rate: float,
    steps_per_chunk: int,
    X: Floats,
    y: Ints,
    p: Floats,
    said: Floats,
    size: int,
    tested: int,
) -> int:
    """Test into p, then train, chunk by chunk. Stop before training on one that the detector suspects.

    Returns that chunk's first row, or the number of rows. To go on, pass that row as `tested`; at first, -1.
    `said` may hold the first chunk's probabilities already.
    """
    d_inner, d_outer = np.zeros(inner.shape[1:], np.float32), np.zeros(outer.shape[1:], np.float32)
    scratch = np.empty((min(size, len(y)), p.shape[1]))
    for start in range(max(tested, 0), len(y), size):
        rows, labels, answers = X[start : start + size], y[start : start + size], p[start : start + size]
        if start != tested:
            if start == 0 and len(said):
                for i, c in np.ndindex(answers.shape):
                    answers[i, c] = said[i, c]
            else:
                inputs = scaled(scales, rows)
                propagate(inner, outer, gains[TESTING], inputs, y[:0], answers, d_inner, d_outer)
            if suspects(gate, count_errors(answers, labels), len(labels)):
                return start
        observe(scales, rows)
        inputs = scaled(scales, rows)
        for _ in range(steps_per_chunk):
            propagate(inner, outer, gains[TRAINING], inputs, labels, scratch, d_inner, d_outer)
            steps[0] += 1
            descend(inner, d_inner, learning_rate, steps[0])
            descend(outer, d_outer, learning_rate, steps[0])
    return len(y)


@compiled
def count_errors(p: Floats, y: Ints) -> int:
    errors = 0
    for i in range(len(y)):
        best = 0
        for c in range(1, p.shape[1]):
            best = c if p[i, c] > p[i, best] else best
        errors += best != y[i]
    return errors
