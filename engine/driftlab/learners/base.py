"""What every learner shares: checks of its input, and labels of any kind."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from driftlab.arrays import Floats, Ints, finite
from driftlab.parameters import SEED, Configurable

MOST_CLASSES = 1000


@dataclass(eq=False, kw_only=True)
class Learner(Configurable):
    """A classifier that learns chunk by chunk. A method supplies `_learn` and `_probabilities`."""

    seed: int = SEED.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        self.classes: NDArray[Any] = np.empty(0, dtype=object)  # in order of first sight
        self.features: int | None = None
        self.alarms = 0  # drifts signalled so far
        self.active = 0  # the stored submodel or concept in use; -1 while there is none
        self.stored = 1  # how many of them there are
        self._codes: dict[Any, int] = {}

    def update(self, X: ArrayLike, y: ArrayLike) -> None:
        """Learn from one chunk."""
        rows = self._rows(X)
        labels = np.atleast_1d(np.asarray(y, dtype=None if hasattr(y, "dtype") else object))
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
        new = [label for label in dict.fromkeys(labels) if label not in self._codes]
        if new:
            if any(label is None or label != label for label in new):
                raise ValueError("y has a missing label")
            if len(self._codes) + len(new) > MOST_CLASSES:
                raise ValueError(f"y has more than {MOST_CLASSES:,} different labels")
            self._codes |= {label: code for code, label in enumerate(new, len(self._codes))}
            alike = len({type(label) for label in self._codes}) == 1
            self.classes = np.array(list(self._codes), dtype=None if alike else object)
        return np.array([self._codes[label] for label in labels])
