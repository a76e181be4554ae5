"""Trackers and learners as River estimators. Each trains a fresh copy, `model`, of what it is given."""

import dataclasses
import math
import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from river import base, stats

from driftlab.arrays import finite
from driftlab.learners.base import Learner
from driftlab.learners.mlp import MLP
from driftlab.parameters import brief, declared
from driftlab.streams.choices import LabelColumns
from driftlab.trackers.base import Tracker
from driftlab.trackers.forgetting import ForgettingTracker

Features = Mapping[Hashable, Any]


class RiverTracker(base.Regressor):
    """Follows y as a function of one feature. Where there is no estimate, the mean of y stands in.

    >>> model = RiverTracker(ForgettingTracker(x_range=(0, 25)), feature="wind")
    >>> model.learn_one({"wind": 8, "direction": 270}, 1500)
    >>> round(model.predict_one({"wind": 8}))
    1500
    """

    def __init__(self, tracker: Tracker, feature: Hashable) -> None:
        self.tracker, self.feature = tracker, feature
        self.model = dataclasses.replace(tracker)
        self._mean = stats.Mean()

    def learn_one(self, x: Features, y: float) -> None:
        """A row that lacks the feature is passed over."""
        if x.get(self.feature) is not None:
            self.model.update(x[self.feature], y)
            self._mean.update(float(y))
        elif not self._mean.n:
            warnings.warn(f"no row so far has had the feature {brief(self.feature)}", stacklevel=2)

    def predict_one(self, x: Features) -> float:
        at = x.get(self.feature)
        estimate = math.nan if at is None else self.model.predict(at)
        return self._mean.get() if math.isnan(estimate) else estimate

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"tracker": ForgettingTracker(x_range=(0, 1)), "feature": "x"}


class RiverLearner(base.Classifier):
    """Gathers rows into chunks. Until the first is full, it answers with the shares of the labels so far.

    The features are those of the first chunk. One that a row lacks counts as 0, as in River's linear models.

    >>> model = RiverLearner(MLP(), chunk_size=10)
    >>> for i in range(500):
    ...     model.learn_one({"level": i % 10}, "high" if i % 10 > 4 else "low")
    >>> model.predict_one({"level": 9})
    'high'
    """

    def __init__(self, learner: Learner, chunk_size: int = 100) -> None:
        self.learner = learner
        self.chunk_size = declared(LabelColumns)["chunk_size"].check("chunk_size", chunk_size)
        self.model = dataclasses.replace(learner)
        self._names: list[Hashable] = []
        self._waiting: list[tuple[Features, Any]] = []
        self._labels: Counter[Any] = Counter()

    @property
    def _multiclass(self) -> bool:
        return True

    def learn_one(self, x: Features, y: Any) -> None:
        if y is None or y != y:
            raise ValueError("y has a missing label")
        row = _numbers(x)
        self._labels[y] += 1
        self._waiting.append((row, y))
        if len(self._waiting) == self.chunk_size:
            (rows, labels), self._waiting = zip(*self._waiting, strict=True), []
            self._names = self._names or sorted({name for row in rows for name in row}, key=repr)
            self.model.update([self._ordered(row) for row in rows], labels)

    def predict_proba_one(self, x: Features, **kwargs: Any) -> dict[Any, float]:
        if not self._names:
            return {label: count / self._labels.total() for label, count in self._labels.items()}
        probabilities = self.model.predict_proba([self._ordered(_numbers(x))])[0].tolist()
        known = dict(zip(self.model.classes.tolist(), probabilities, strict=True))
        return dict.fromkeys(self._labels, 0.0) | known

    def _ordered(self, row: Features) -> list[float]:
        return [row.get(name, 0.0) for name in self._names]

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"learner": MLP()}


def _numbers(x: Features) -> dict[Hashable, float]:
    given = {name: value for name, value in x.items() if value is not None}
    return dict(zip(given, finite("x", list(given.values())).tolist(), strict=True))
