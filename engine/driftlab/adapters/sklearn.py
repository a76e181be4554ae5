"""Trackers and learners as scikit-learn estimators. Each trains a fresh copy, `model_`, of its model."""

import dataclasses
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, validate_data

from driftlab.arrays import Floats
from driftlab.learners.base import Learner
from driftlab.parameters import Number, brief, declared
from driftlab.streams.choices import LabelColumns
from driftlab.trackers.base import Tracker

MIN_CHUNKS = Number(default=200, low=1, high=100_000, label="Fewest chunks", help="That `fit` learns from.")


class _Adapter(BaseEstimator):
    """Searches reach the wrapped model's parameters as, for example, `tracker__lam`."""

    _wrapped: ClassVar[str]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep=False)
        model = params[self._wrapped]
        if deep and dataclasses.is_dataclass(model):
            names = [field.name for field in dataclasses.fields(model) if field.init]
            params |= {f"{self._wrapped}__{name}": getattr(model, name) for name in names}
        return params

    def set_params(self, **params: Any) -> Self:
        prefix = f"{self._wrapped}__"
        inner = {
            name.removeprefix(prefix): params.pop(name) for name in list(params) if name.startswith(prefix)
        }
        super().set_params(**params)
        if unknown := [name for name in inner if prefix + name not in self.get_params()]:
            raise ValueError(f"the {self._wrapped} has no parameter {brief(unknown[0])}")
        model = getattr(self, self._wrapped)
        if any(value is not getattr(model, name) for name, value in inner.items()):
            setattr(self, self._wrapped, dataclasses.replace(model, **inner))
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _forget(self) -> None:
        if hasattr(self, "model_"):
            del self.model_

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)


class SklearnTracker(RegressorMixin, _Adapter):
    """Follows y as a function of one feature: a column's number or name. Rows are taken in order.

    Where there is no estimate, the mean of y stands in.
    """

    _wrapped = "tracker"

    def __init__(self, tracker: Tracker, feature: int | str = 0) -> None:
        self.tracker, self.feature = tracker, feature

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._forget()
        return self.partial_fit(X, y)

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        first = not hasattr(self, "model_")
        rows, values = validate_data(self, X, y, reset=first, y_numeric=True)
        x = self._followed(rows)
        if first:
            self.model_, self.mean_, self.n_samples_seen_ = dataclasses.replace(self.tracker), 0.0, 0
        self.model_.update(x, values)
        self.n_samples_seen_ += len(x)
        self.mean_ += float(np.sum(values - self.mean_)) / self.n_samples_seen_
        return self

    def predict(self, X: ArrayLike) -> Floats:
        x = self._followed(self._checked(X))
        return np.nan_to_num(self.model_.predict(x), nan=self.mean_)

    def _followed(self, rows: Floats) -> Floats:
        names = list(getattr(self, "feature_names_in_", []))
        if self.feature in names:
            return rows[:, names.index(self.feature)]
        if self.feature not in range(rows.shape[1]):
            raise ValueError(
                f"feature must be a column's name or its number from 0, not {brief(self.feature)}: "
                f"X has {rows.shape[1]} feature(s)"
            )
        return rows[:, int(self.feature)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # it sees one feature alone
        return tags


class SklearnLearner(ClassifierMixin, _Adapter):
    """Learns from the rows in order, `chunk_size` at a time.

    `fit` starts afresh, and goes through a short table again until it has learned from `min_chunks` chunks.
    """

    _wrapped = "learner"

    def __init__(self, learner: Learner, chunk_size: int = 100, min_chunks: int = 200) -> None:
        self.learner, self.chunk_size, self.min_chunks = learner, chunk_size, min_chunks

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        fewest = MIN_CHUNKS.check("min_chunks", self.min_chunks)
        self._forget()
        self.partial_fit(X, y)
        while self.n_chunks_ < fewest:
            self.partial_fit(X, y)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """`classes` need not be given: new labels may come at any time."""
        first = not hasattr(self, "model_")
        size = declared(LabelColumns)["chunk_size"].check("chunk_size", self.chunk_size)
        rows, labels = validate_data(self, X, y, reset=first)
        check_classification_targets(labels)
        named = [labels, classes, None if first else self.classes_]
        self.classes_: NDArray[Any] = unique_labels(*(part for part in named if part is not None))
        if first:
            self.model_, self.n_chunks_ = dataclasses.replace(self.learner), 0
        for start in range(0, len(rows), size):
            self.model_.update(rows[start : start + size], labels[start : start + size])
            self.n_chunks_ += 1
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A column for each of `classes_`, which are sorted."""
        rows = self._checked(X)
        probabilities = np.zeros((len(rows), len(self.classes_)))
        probabilities[:, np.searchsorted(self.classes_, self.model_.classes)] = self.model_.predict_proba(
            rows
        )
        return probabilities

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
