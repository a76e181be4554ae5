"""Regressors of other libraries as trackers, so that they run in the same evaluation and figures."""

import copy
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from driftlab.arrays import LARGEST, Floats
from driftlab.parameters import number
from driftlab.trackers.base import Tracker


@dataclass(eq=False, kw_only=True)
class PeerTracker(Tracker):
    """A copy of a River regressor, or of a scikit-learn one with `partial_fit`, that learns row by row.

    Its variance is the mean of its recent squared errors, the same at every x.

    >>> from river.neighbors import KNNRegressor
    >>> tracker = PeerTracker(x_range=(0, 1), model=KNNRegressor(n_neighbors=1))
    >>> tracker.update([0, 1], [3, 6])
    >>> tracker.predict(1), tracker.predict_variance(1)
    (6.0, 9.0)
    """

    title = "Another library's regressor"
    model: Any
    noise_memory: int = number(
        200, 1, 1_000_000, "Noise memory", "About how many of the latest errors make up the variance."
    )

    def _new_estimator(self) -> "_Peer":
        if hasattr(self.model, "learn_one"):
            return _River(self)
        if hasattr(self.model, "partial_fit"):
            return _Sklearn(self)
        raise ValueError(
            f"{type(self.model).__name__} cannot learn row by row: it has no learn_one or partial_fit"
        )


class _Peer:
    def __init__(self, tracker: PeerTracker) -> None:
        self.model, self.memory = copy.deepcopy(tracker.model), tracker.noise_memory
        self.started, self.errors, self.variance = False, 0, math.nan

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(x)))
        for i, (xi, yi) in enumerate(zip(x.tolist(), y.tolist(), strict=True)):
            own, asked = self.read(np.array([xi, at[i]]) if at[i] != xi else x[i : i + 1]).T[[0, -1]]
            out[:, i] = asked
            self._learn_one(xi, yi)
            self.started = True
            if not math.isnan(own[0]):
                self.errors += 1
                earlier = self.variance if self.errors > 1 else 0.0
                self.variance = earlier + ((yi - own[0]) ** 2 - earlier) / min(self.errors, self.memory)
        return out

    def read(self, at: Floats) -> Floats:
        mean = np.array(self._predict(at) if self.started and len(at) else at * np.nan, dtype=float)
        known = np.abs(mean) <= LARGEST  # a model that has diverged has no estimate
        return np.where(known, [mean, np.full(len(at), self.variance)], np.nan)

    def _learn_one(self, x: float, y: float) -> None:
        raise NotImplementedError

    def _predict(self, at: Floats) -> Any:
        raise NotImplementedError


class _River(_Peer):
    def _learn_one(self, x: float, y: float) -> None:
        self.model.learn_one({"x": x}, y)

    def _predict(self, at: Floats) -> Any:
        return [self.model.predict_one({"x": x}) for x in at.tolist()]


class _Sklearn(_Peer):
    def _learn_one(self, x: float, y: float) -> None:
        self.model.partial_fit(np.array([[x]]), np.array([y]))

    def _predict(self, at: Floats) -> Any:
        return self.model.predict(at[:, None])
