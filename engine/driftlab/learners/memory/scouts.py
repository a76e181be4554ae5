"""Three quick learners of the recent past, which answer while no stored concept fits."""

from typing import NamedTuple

from numpy.random import Generator

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.blend import Blend
from driftlab.learners.memory.centroids import Centroids
from driftlab.learners.memory.columns import Columns, Opinions, blank
from driftlab.learners.memory.forest import TREES, Forest, Nodes
from driftlab.learners.memory.network import BATCH, Network
from driftlab.learners.memory.rows import Rows
from driftlab.learners.memory.scale import Scale

CENTROID_ROWS, NETWORK_ROWS, FOREST_ROWS = 60, 200, 4000  # how far back each one looks
TREE_ROWS = 300  # the sample that a tree is grown on
STEPS, RATE, DECAY, AVERAGING = 10, 0.07, 3e-4, 0.2  # the network's training in one lesson


class Report(NamedTuple):
    """What the scouts made of some rows, kept until the labels come."""

    Z: Columns
    leaves: Nodes
    opinions: Opinions


class Scouts:
    """A network for smooth boundaries, centroids for few rows and a forest for thresholds."""

    def __init__(self, X: Floats, rng: Generator) -> None:
        features = X.shape[1]
        self.rng, self.rows, self.scale = rng, Rows(features), Scale(X)
        self.network, self.forest = Network(features, rng), Forest()
        self.centroids, self.blend = Centroids(features, CENTROID_ROWS), Blend(3)

    def widen(self, classes: int) -> None:
        for model in (self.network, self.centroids, self.forest):
            model.widen(classes)

    def predict(self, X: Floats, out: Columns) -> Report:
        Z, leaves, opinions = self.scale.standardised(X), self.forest.leaves(X), blank(3, *out.shape)
        self.network.predict(Z, opinions[0])
        self.centroids.predict(Z, opinions[1])
        self.forest.predict(leaves, opinions[2])
        self.blend.predict(opinions, out)
        return Report(Z, leaves, opinions)

    def learn(self, X: Floats, y: Ints, report: Report) -> None:
        """The quick part of learning, done as soon as labels arrive."""
        self.rows.add(X, y)
        self.centroids.learn(report.Z, y)
        self.forest.learn(report.leaves, y)

    def study(self) -> None:
        """The slow part, done in lessons."""
        self.scale.learn(self.rows.last(self.rows.seen - self.scale.seen)[0])
        X, y = self.rows.sample(self.rng, STEPS * BATCH, NETWORK_ROWS)
        self.network.train(self.scale.standardised(X), y, RATE, DECAY, AVERAGING)
        for _ in range(1 if self.forest.grown >= TREES else TREES // 3):
            self.forest.grow(*self.rows.sample(self.rng, TREE_ROWS, FOREST_ROWS), self.rng)
