"""Learners that ignore the features. A classifier is of use only if it beats them under the same chunks."""

from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.learners.base import Learner


@dataclass(eq=False, kw_only=True)
class LastLabel(Learner):
    """Repeats the last label that it was given."""

    title = "Repeat the last label"
    detects_drift = False

    def _learn(self, X: Floats, y: Ints) -> None:
        self._last = y[-1]

    def _probabilities(self, X: Floats) -> Floats:
        probabilities = np.zeros((len(X), len(self.classes)))
        probabilities[:, self._last] = 1
        return probabilities


@dataclass(eq=False, kw_only=True)
class MajorityClass(Learner):
    """Predicts the label that it has seen most often."""

    title = "Majority class"
    detects_drift = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._counts = np.zeros(0, dtype=np.int64)

    def _learn(self, X: Floats, y: Ints) -> None:
        counts = np.bincount(y, minlength=len(self.classes))
        counts[: len(self._counts)] += self._counts
        self._counts = counts

    def _probabilities(self, X: Floats) -> Floats:
        return np.tile(self._counts / self._counts.sum(), (len(X), 1))
