"""The latest labelled rows, in bounded memory."""

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.columns import widened

CAPACITY = 10_000  # rows
MOST_CELLS, FEWEST_ROWS = 1_000_000, 500  # wide rows take more room, so fewer are kept


class Rows:
    """Keeps the last `capacity` rows, with room for as many again so that they are seldom moved."""

    def __init__(self, features: int) -> None:
        self.seen, self.capacity = 0, min(max(MOST_CELLS // features, FEWEST_ROWS), CAPACITY)
        self._X, self._y, self._end = np.empty((0, features)), np.empty(0, dtype=np.int64), 0

    def add(self, X: Floats, y: Ints) -> None:
        if self._end + len(y) > len(self._y):
            old_X, old_y = self.last(self.capacity)
            self._end, size = len(old_y), len(old_y) + max(len(old_y), len(y))
            self._X, self._y = widened(old_X, 0, size), widened(old_y, 0, size)
        new = slice(self._end, self._end + len(y))
        self._X[new], self._y[new] = X, y
        self._end, self.seen = new.stop, self.seen + len(y)

    def last(self, count: int) -> tuple[Floats, Ints]:
        rows = slice(max(self._end - count, 0), self._end)
        return self._X[rows], self._y[rows]

    def sample(self, rng: Generator, count: int, among: int = CAPACITY) -> tuple[Floats, Ints]:
        """Rows drawn with replacement from the last `among`."""
        X, y = self.last(among)
        drawn = (rng.random(count) * len(y)).astype(np.int64)  # several times quicker than rng.integers
        return X.take(drawn, axis=0), y.take(drawn)
