"""What every stream offers: its rows, and the drifts that it knows of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

BLOCK = 2**14  # rows drawn at a time
LONGEST = 10_000_000


@dataclass(frozen=True)
class Drift:
    """Rows before `start` follow the old concept, and rows from `end` on the new one. Rows count from 0."""

    start: int
    end: int


class Stream:
    """Rows in order, made block by block so that neither batching nor length matters."""

    length: int

    @property
    def drifts(self) -> tuple[Drift, ...]:
        return ()

    def rows(self, start: int = 0, stop: int | None = None) -> tuple[Any, ...]:
        """The columns (inputs, targets) of rows start to stop − 1."""
        stop = self.length if stop is None else min(stop, self.length)
        if not 0 <= start <= stop:
            raise ValueError(f"start must be from 0 to {stop:,}, not {start:,}")
        first = min(start, self.length - 1) // BLOCK
        parts = [
            [column[max(start - i * BLOCK, 0) : stop - i * BLOCK] for column in self._block(i)]
            for i in range(first, max(first, (stop - 1) // BLOCK) + 1)
        ]
        return tuple(np.concatenate(column) for column in zip(*parts, strict=True))

    def batches(self, size: int) -> Iterator[tuple[Any, ...]]:
        for start in range(0, self.length, size):
            yield self.rows(start, start + size)

    def _block(self, index: int) -> tuple[Any, ...]:
        """The columns of the rows from index × BLOCK, up to BLOCK of them."""
        raise NotImplementedError


class CurveStream(Stream):
    """Pairs (x, y), for trackers."""

    x_range: tuple[float, float]
    x_name = "x"
    y_name = "y"


class LabelStream(Stream):
    """Rows (X, y), for learners: X holds floats, and y indices into `labels`."""

    chunk_size: int

    @property
    def labels(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def feature_names(self) -> tuple[str, ...]:
        raise NotImplementedError
