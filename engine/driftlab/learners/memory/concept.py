"""One stored concept: two slow, thorough models of its rows."""

from copy import deepcopy

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.blend import Blend, Opinions
from driftlab.learners.memory.centroids import Centroids
from driftlab.learners.memory.clusters import Clusters
from driftlab.learners.memory.network import BATCH
from driftlab.learners.memory.rows import CAPACITY, Rows
from driftlab.learners.memory.scale import Columns
from driftlab.learners.memory.scouts import Scouts

WIDEST = 16  # with more features, covariances take too many rows and too much time
STEPS, FEWEST, RATE, FLOOR, DECAY, AVG, PASSES = 16, 6, 0.1, 0.4, 1e-5, 0.01, 8


class Concept:
    """A network, which can take any shape, and Gaussians, which learn their own shape from far fewer rows."""

    def __init__(self, number: int, scouts: Scouts, X: Floats, y: Ints, classes) -> None:
        features = X.shape[1]
        self.number, self.rng = number, scouts.rng
        self.scale, self.network = deepcopy(scouts.scale), deepcopy(scouts.network)
        self.gaussians = Clusters(features) if features <= WIDEST else Centroids(features, CAPACITY)
        self.blend, self.rows = Blend(2), Rows(features)
        self.gaussians.widen(classes)
        self.rows.add(X, y)
        self.studied = 0
        if features <= WIDEST:
            Z = self.scale.standardised(X)
            self.gaussians._step(np.ascontiguousarray(Z[:, : 3 * classes * 2]), y[: 3 * classes * 2], 0.0)
            for _ in range(PASSES):
                self.gaussians._step(Z, y, 0.1)
        self.study()

    def widen(self, classes: int) -> None:
        self.network.widen(classes)
        self.gaussians.widen(classes)

    def predict(self, X: Floats, out: Columns) -> Opinions:
        Z, opinions = self.scale.standardised(X), np.empty((2, *out.shape), dtype=np.float32)
        self.network.predict(Z, opinions[0])
        near = self.gaussians.predict(Z, opinions[1])
        self.blend.predict(opinions, out)
        return opinions, near

    def study(self) -> None:
        seen = self.rows.seen
        X, y = self.rows.last(seen - self.studied)
        self.studied = seen
        self.gaussians.learn(self.scale.standardised(X), y)
        youth = min((1000 / seen) ** 0.5, 1)
        steps = max(int(STEPS * youth), FEWEST)
        X, y = self.rows.sample(self.rng, steps * BATCH)
        self.network.train(
            self.scale.standardised(X), y, RATE * max(youth, FLOOR), DECAY, max(0.1 * youth**2, AVG)
        )
