"""Classifiers of other libraries as learners, so that they run in the same evaluation and figures."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from driftlab.arrays import Floats, Ints
from driftlab.learners.base import MOST_CLASSES, Answers, Learner
from driftlab.parameters import number


def peer(model: Any) -> Learner:
    """A River classifier, or a scikit-learn one with `partial_fit`, as a learner that trains it in place.

    >>> from river.naive_bayes import GaussianNB
    >>> learner = peer(GaussianNB())
    >>> learner.update([[0], [1], [8], [9]], ["low", "low", "high", "high"])
    >>> learner.predict([[7]]).tolist()
    ['high']
    """
    if hasattr(model, "learn_one"):
        return RiverPeer(model=model)
    if hasattr(model, "partial_fit"):
        return SklearnPeer(model=model)
    raise ValueError(
        f"{type(model).__name__} cannot learn chunk by chunk: it has no learn_one or partial_fit"
    )


class _River(Learner):
    """River sees a row as a dict by column number, and labels numbered in order of first sight."""

    detects_drift = False
    model: Any

    @property
    def _most_classes(self) -> int:
        return MOST_CLASSES if getattr(self.model, "_multiclass", True) else 2

    def _learn(self, X: Floats, y: Ints) -> None:
        for row, label in zip(X.tolist(), y.tolist(), strict=True):
            self.model.learn_one(dict(enumerate(row)), label)

    def _probabilities(self, X: Floats) -> Floats:
        votes = [self._votes(dict(enumerate(row))) for row in X.tolist()]
        codes = range(len(self.classes))
        return _normalised(
            np.reshape([[vote.get(code, 0.0) for code in codes] for vote in votes], (-1, len(codes)))
        )

    def _votes(self, row: dict[int, float]) -> dict[Any, float]:
        try:
            return self.model.predict_proba_one(row)
        except NotImplementedError:  # River's way of saying that a classifier gives labels alone
            return {self.model.predict_one(row): 1.0}


@dataclass(eq=False, kw_only=True)
class RiverPeer(_River):
    """Any River classifier."""

    title = "River classifier"
    model: Any = field()


@dataclass(eq=False, kw_only=True)
class AdaptiveForest(_River):
    """River's ARFClassifier: Hoeffding trees that are replaced when their own detectors fire."""

    title = "Adaptive random forest (River)"
    trees: int = number(10, 1, 100, "Trees", "The number of trees in the forest.")

    @cached_property
    def model(self) -> Any:
        from river.forest import ARFClassifier

        return ARFClassifier(n_models=self.trees, seed=self.seed)


@dataclass(eq=False, kw_only=True)
class AdaptiveTree(_River):
    """River's HoeffdingAdaptiveTreeClassifier: one tree that regrows the branches that have gone stale."""

    title = "Hoeffding adaptive tree (River)"

    @cached_property
    def model(self) -> Any:
        from river.tree import HoeffdingAdaptiveTreeClassifier

        return HoeffdingAdaptiveTreeClassifier(seed=self.seed)


@dataclass(eq=False, kw_only=True)
class SklearnPeer(Learner):
    """Any scikit-learn classifier with `partial_fit`, which must be told its classes at the start."""

    title = "scikit-learn classifier"
    detects_drift = False

    model: Any
    class_count: int | None = number(
        None, 2, MOST_CLASSES, "Classes", "If unset, those of the stream, or else of the first chunk."
    )

    def test_then_train(self, X: ArrayLike, y: Ints, chunk_size: int, labels: int) -> Answers:
        self.class_count = self.class_count or max(labels, 2)
        return super().test_then_train(X, y, chunk_size, labels)

    @property
    def _most_classes(self) -> int:
        return self.class_count or MOST_CLASSES

    def _learn(self, X: Floats, y: Ints) -> None:
        self.class_count = self.class_count or max(len(self.classes), 2)
        self.model.partial_fit(X, y, classes=np.arange(self.class_count))

    def _probabilities(self, X: Floats) -> Floats:
        if not len(X):
            return np.empty((0, len(self.classes)))
        if hasattr(self.model, "predict_proba"):
            return _normalised(self.model.predict_proba(X)[:, : len(self.classes)])
        return _normalised(self.model.predict(X)[:, None] == np.arange(len(self.classes)))


def _normalised(votes: Any) -> Floats:
    """Rows that add up to 1; even ones where the model has nothing to say."""
    votes = np.where(votes.sum(axis=1, keepdims=True) > 0, votes, 1.0)
    return votes / votes.sum(axis=1, keepdims=True)
