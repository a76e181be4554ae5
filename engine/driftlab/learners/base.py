"""What every learner shares: checks of its input, and labels of any kind."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from driftlab.arrays import Floats, Ints, finite
from driftlab.parameters import SEED, Configurable

MOST_CLASSES = 1000


class Answers(NamedTuple):
    """What a learner said of some chunks before it learned from them."""

    probabilities: Floats  # [row, class]; NaN before any label has been seen
    status: Ints  # [chunk, (alarms, active, stored)], after learning from the chunk


@dataclass(eq=False, kw_only=True)
class Learner(Configurable):
    """A classifier that learns chunk by chunk. A method supplies `_learn` and `_probabilities`."""

    detects_drift: ClassVar[bool] = True  # whether `alarms`, `active` and `stored` mean anything

    seed: int = SEED.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.classes: NDArray[Any] = np.empty(0, dtype=object)  # in order of first sight
        self.features: int | None = None
        self.alarms = 0  # drifts signalled so far
        self.active = 0  # the stored submodel or concept in use; -1 while there is none
        self.stored = 1  # how many of them there are
        self._codes: dict[Any, int] = {}

    @property
    def dropped(self) -> NDArray[np.bool_]:
        """For each hidden unit, whether the active submodel drops it. Empty for a method with no dropout."""
        return np.zeros(0, dtype=bool)

    def update(self, X: ArrayLike, y: ArrayLike) -> None:
        """Learn from one chunk."""
        rows = self._rows(X)
        labels = np.array(y, dtype=None if hasattr(y, "dtype") else object, ndmin=1, copy=None)
        if labels.shape != (len(rows),):
            raise ValueError(f"X has {len(rows)} rows, but y has shape {labels.shape}")
        if len(rows):
            codes = self._encode(labels.tolist())
            self.features = rows.shape[1]
            self._learn(rows, codes)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A row of probabilities for each row of X, in the order of `classes`."""
        rows = self._rows(X)
        return self._probabilities(rows) if self._codes else np.empty((len(rows), 0))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest label of each row; None before any label has been seen."""
        probabilities = self.predict_proba(X)
        if not self._codes:
            return np.full(len(probabilities), None)
        return self.classes[probabilities.argmax(axis=1)]

    def test_then_train(self, X: ArrayLike, y: Ints, chunk_size: int, labels: int) -> Answers:
        """`predict_proba`, then `update`, for chunk after chunk of a stream's rows.

        The labels are the numbers below `labels`, and the probabilities come in their order.
        """
        rows = self._rows(X)
        if y.shape != (len(rows),) or not len(y) or y.min() < 0 or y.max() >= labels:
            raise ValueError(f"y must hold a number from 0 to {labels - 1} for each of the {len(rows)} rows")
        if not self._codes.keys() <= set(range(labels)):
            raise ValueError("the learner has seen labels that are not this stream's; use a new one")
        probabilities, statuses, start = np.zeros((len(y), labels)), [], 0
        while start < len(y):
            known = list(self._codes)
            codes = np.array([self._codes.get(label, -1) for label in range(labels)])[y[start:]]
            stop = len(y) if codes.min() >= 0 else start + int(codes.argmin()) // chunk_size * chunk_size
            if stop > start:
                answers, status = self._test_then_train(rows[start:stop], codes[: stop - start], chunk_size)
            else:  # this chunk brings a new label, which must stay unknown until it has been tested
                stop = start + chunk_size
                answers = self.predict_proba(rows[start:stop])
                self.update(rows[start:stop], y[start:stop])
                status = np.array([self._status])
            if not known:
                probabilities[start:stop] = np.nan
            for code, label in enumerate(known):
                probabilities[start:stop, label] = answers[:, code]
            statuses.append(status)
            start = stop
        return Answers(probabilities, np.concatenate(statuses))

    @property
    def _most_classes(self) -> int:
        return MOST_CLASSES

    @property
    def _status(self) -> tuple[int, int, int]:
        return self.alarms, self.active, self.stored

    def _test_then_train(self, X: Floats, y: Ints, chunk_size: int) -> Answers:
        """Chunks whose labels are all known. A method may take this loop into compiled code."""
        probabilities, status = [], []
        for start in range(0, len(y), chunk_size):
            chunk = slice(start, start + chunk_size)
            probabilities.append(self._probabilities(X[chunk]))
            self._learn(X[chunk], y[chunk])
            status.append(self._status)
        return Answers(np.concatenate(probabilities), np.array(status))

    def _learn(self, X: Floats, y: Ints) -> None:
        """Learn from checked rows. y indexes `classes`, which may have grown since the last call."""
        raise NotImplementedError

    def _probabilities(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _rows(self, X: ArrayLike) -> Floats:
        rows = finite("X", X)
        if rows.ndim != 2 or not rows.shape[1]:
            raise ValueError(f"X must have a row per sample and a column per feature, not shape {rows.shape}")
        if self.features not in (None, rows.shape[1]):
            raise ValueError(f"X has {rows.shape[1]} features, but earlier rows had {self.features}")
        return rows

    def _encode(self, labels: list[Any]) -> Ints:
        try:
            return np.fromiter(map(self._codes.__getitem__, labels), np.int64, len(labels))
        except (KeyError, TypeError):
            self._admit(labels)
            return self._encode(labels)

    def _admit(self, labels: list[Any]) -> None:
        try:
            new = [label for label in dict.fromkeys(labels) if label not in self._codes]
        except TypeError as error:
            raise ValueError(f"y holds a value that cannot be a label: {error}") from None
        if any(map(_is_missing, new)):
            raise ValueError("y has a missing label")
        if len(self._codes) + len(new) > self._most_classes:
            raise ValueError(f"y has more than {self._most_classes:,} different labels, this learner's limit")
        self._codes |= {label: code for code, label in enumerate(new, len(self._codes))}
        alike = len({type(label) for label in self._codes}) == 1
        self.classes = np.array(list(self._codes), dtype=None if alike else object)


def _is_missing(label: Any) -> bool:
    """None, or a value that does not plainly equal itself: NaN, NaT and pandas' NA."""
    equal = label == label
    return label is None or not (isinstance(equal, bool | np.bool_) and equal)
