"""The plain multilayer perceptron of Guzy and Woźniak (2020)."""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.learners.base import Answers, Learner
from driftlab.learners.detectors import Detector
from driftlab.learners.scaling import new_scales, scaled
from driftlab.learners.submodel import Submodel, learn_until_suspect
from driftlab.parameters import choice, number

MOST_KEPT, NOTHING = 10_000, np.empty((0, 0))


@dataclass(eq=False, kw_only=True)
class MLP(Learner):
    """One network that keeps on learning, and so forgets each concept as it learns the next.

    >>> learner = MLP(steps=50)
    >>> learner.update([[-1.0], [1.0]], ["cold", "warm"])
    >>> learner.predict([[-2.0], [2.0]]).tolist()
    ['cold', 'warm']
    """

    title = "MLP"
    detects_drift = False

    width: int = number(200, 1, 2000, "Width", "The number of hidden units.", scale="log", usual=(4, 800))
    learning_rate: float = number(
        0.01, 1e-6, 10.0, "Learning rate", "The size of a training step.", scale="log", usual=(1e-4, 1.0)
    )
    optimiser: str = choice(
        "sgd", {"sgd": "SGD", "adam": "Adam"}, "Optimiser", "How a gradient is turned into a step."
    )
    steps: int = number(
        1, 1, 100, "Steps per chunk", "How many training steps are taken on each chunk.", usual=(1, 20)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.submodels: list[Submodel] = []  # the first is made once the number of features is known
        self._rng = np.random.default_rng(self.seed)
        self._detector = Detector()
        self._asked, self._said = b"", NOTHING  # the rows just predicted are usually the next to be learned

    def _probabilities(self, X: Floats) -> Floats:
        p = self.submodels[self.active].probabilities(scaled(self._scales, X))
        if len(X) <= MOST_KEPT:
            self._asked, self._said = X.tobytes(), p.copy()
        return p

    def _learn(self, X: Floats, y: Ints) -> None:
        if not self.submodels:
            self._begin(X.shape[1])
        if self.submodels[0].outer.shape[1] + 1 < len(self.classes):
            outputs = self.submodels[0].new_outputs(self._rng, len(self.classes))
            for submodel in self.submodels:
                submodel.outer = np.concatenate([submodel.outer, outputs], axis=1)
        self._test_then_train(X, y, len(y))

    def _test_then_train(self, X: Floats, y: Ints, chunk_size: int) -> Answers:
        p, status = np.empty((len(y), len(self.classes))), np.empty((-(-len(y) // chunk_size), 3), np.int64)
        start, done = -1, 0
        said = self._said if self._said.shape == p.shape and self._asked == X.tobytes() else NOTHING
        self._asked, self._said = b"", NOTHING
        while True:
            net = self.submodels[self.active]
            state = net.inner, net.outer, net.gains, net.steps, self._scales, self._detector.gate
            pace = self.learning_rate, self.steps
            start = learn_until_suspect(*state, *pace, X, y, p, said, chunk_size, start)
            reached = -(-start // chunk_size)
            status[done:reached], done = self._status, reached
            if start == len(y):
                return Answers(p, status)
            chunk = slice(start, start + chunk_size)
            if self._detector.confirms(p[chunk].argmax(axis=1) != y[chunk]):
                self._react(X[chunk], y[chunk])

    def _begin(self, features: int) -> None:
        self._scales = new_scales(features)
        self.submodels.append(Submodel(self._rng, features, self.width, self.optimiser == "adam"))

    def _react(self, X: Floats, y: Ints) -> None:
        """Answer an alarm on this chunk, before training on it. The plain network raises none."""
