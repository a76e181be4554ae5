"""One stored concept: its rows, and two thorough models of them."""

from copy import deepcopy

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.belief import surprises
from driftlab.learners.memory.blend import Blend
from driftlab.learners.memory.centroids import Centroids
from driftlab.learners.memory.clusters import Clusters
from driftlab.learners.memory.columns import Columns, Opinions, blank
from driftlab.learners.memory.network import BATCH
from driftlab.learners.memory.rows import CAPACITY, Rows
from driftlab.learners.memory.scouts import Scouts

WIDEST = 16  # with more features, covariances take too many rows and too much time
YOUNG = 1000  # rows; beyond them, the network's lessons grow shorter and gentler
STEPS, RATE, DECAY, AVERAGING = 16, 0.1, 1e-5, 0.1  # a young network's training in one lesson
GENTLEST = 0.4


class Concept:
    """A network, which can take any shape, blended with Gaussians, which need far fewer rows where they fit.

    It starts from the scouts' units and network and their last `rows` rows, and changes only while it leads.
    """

    def __init__(self, number: int, scouts: Scouts, rows: int, classes: int) -> None:
        X, y = scouts.rows.last(rows)
        features = X.shape[1]
        self.number, self.rng = number, scouts.rng
        self.scale, self.network = deepcopy(scouts.scale), deepcopy(scouts.network)
        self.gaussians = Clusters(features) if features <= WIDEST else Centroids(features, CAPACITY)
        self.blend, self.rows, self._studied = Blend(2), Rows(features), 0
        self.widen(classes)
        self.rows.add(X, y)
        self.study()

    def widen(self, classes: int) -> None:
        self.classes = classes
        self.network.widen(classes)
        self.gaussians.widen(classes)

    def predict(self, X: Floats, out: Columns) -> Opinions:
        Z, opinions = self.scale.standardised(X), blank(2, *out.shape)
        self.network.predict(Z, opinions[0])
        self.gaussians.predict(Z, opinions[1])
        self.blend.predict(opinions, out)
        return opinions

    def losses(self, X: Floats, y: Ints) -> Floats:
        self.predict(X, opinion := blank(self.classes, len(y)))
        return surprises(opinion, y)

    def learn(self, X: Floats, y: Ints, opinions: Opinions) -> None:
        self.rows.add(X, y)
        self.blend.learn(opinions, y)

    def study(self) -> None:
        """The Gaussians take in the new rows, and the network replays old and new ones alike."""
        X, y = self.rows.last(self.rows.seen - self._studied)
        self._studied = self.rows.seen
        self.gaussians.learn(self.scale.standardised(X), y)
        youth = min(YOUNG / self.rows.seen, 1.0)
        effort = max(youth**0.5, GENTLEST)
        X, y = self.rows.sample(self.rng, int(STEPS * effort) * BATCH)
        self.network.train(self.scale.standardised(X), y, RATE * effort, DECAY, AVERAGING * max(youth, 0.1))
