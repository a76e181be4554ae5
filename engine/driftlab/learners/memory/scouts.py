"""Three quick learners of the recent past, which answer while no stored concept fits."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.blend import Blend, Opinions
from driftlab.learners.memory.centroids import Centroids
from driftlab.learners.memory.forest import TREES, Forest, Nodes
from driftlab.learners.memory.network import BATCH, Network
from driftlab.learners.memory.rows import Rows
from driftlab.learners.memory.scale import Columns, Scale

CENTROID_ROWS, NETWORK_ROWS, FOREST_ROWS = 60, 200, 4000  # how far back each looks
STEPS, RATE, DECAY, AVERAGING = 10, 0.07, 1e-4, 0.2
TREE_ROWS = 200


class Report(NamedTuple):
    """What the scouts made of some rows, kept until the labels come."""

    Z: Columns
    leaves: Nodes
    opinions: Opinions


class Scouts:
    def __init__(self, X: Floats, rng: Generator) -> None:
        features = X.shape[1]
        self.rng, self.rows, self.scale = rng, Rows(features), Scale(X)
        self.network, self.forest = Network(features, rng), Forest()
        self.centroids, self.blend = Centroids(features, CENTROID_ROWS), Blend(3)

    def widen(self, classes: int) -> None:
        for model in (self.network, self.centroids, self.forest):
            model.widen(classes)

    def predict(self, X: Floats, out: Columns) -> Report:
        Z, leaves = self.scale.standardised(X), self.forest.leaves(X)
        opinions = np.empty((3, *out.shape), dtype=np.float32)
        self.network.predict(Z, opinions[0])
        self.centroids.predict(Z, opinions[1])
        self.forest.predict(leaves, opinions[2])
        self.blend.predict(opinions, out)
        return Report(Z, leaves, opinions)

    def learn(self, X: Floats, y: Ints, report: Report) -> None:
        """The quick part of learning, done as each label arrives."""
        self.rows.add(X, y)
        self.centroids.learn(report.Z, y)
        self.forest.learn(report.leaves, y)

    def study(self, fresh: int) -> None:
        """The slow part, done now and then: `fresh` rows have come since the last time."""
        self.scale.learn(self.rows.last(fresh)[0])
        X, y = self.rows.sample(self.rng, STEPS * BATCH, NETWORK_ROWS)
        self.network.train(self.scale.standardised(X), y, RATE, DECAY * X.shape[1] ** POW, AVERAGING)
        for _ in range(1 if self.forest.grown >= TREES else 4):
            self.forest.grow(*self.rows.sample(self.rng, TREE_ROWS, FOREST_ROWS), self.rng)


POW = 0
