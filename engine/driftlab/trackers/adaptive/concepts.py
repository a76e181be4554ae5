"""Curves that a restart has put aside, and which of them has come back."""

from typing import NamedTuple

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.knots import sampled
from driftlab.trackers.adaptive.smoother import Smoother

MOST = 8
FEWEST_ROWS = 200  # a shorter stretch is not worth storing
CONVINCING, EARLY_LEAD = 2.0, 10.0  # log odds


class Concept(NamedTuple):
    number: int
    rows: int
    sums: Floats
    curve: Floats


class Concepts:
    def __init__(self) -> None:
        self.stored: list[Concept] = []
        self.made = 0
        self.recognised: Concept | None = None
        self._begin()

    def compare(self, place: Floats, y: Floats, fresh: Floats, noise: float) -> None:
        """Test each stored curve against the one fitted to the rows since the restart."""
        if not self.stored:
            return
        curves = np.stack([*(concept.curve for concept in self.stored), fresh], axis=1)
        squares = (((sampled(curves, place) - y[:, None]) / noise) ** 2).sum(axis=0) + 1e-12
        self.odds += len(y) / 2 * np.log(squares[-1] / squares[:-1])
        # Almost any curve beats a fit to a few rows, so an early lead is held down.
        self.compared += len(y)
        self.odds -= max(self.odds.max() - EARLY_LEAD - self.compared / 20, 0)
        best = int(self.odds.argmax())
        self.recognised = self.stored[best] if self.odds[best] > CONVINCING else None
        self.held[best] += len(y) * (self.recognised is not None)

    def store(self, sums: Floats, rows: int, smoother: Smoother, noise: float) -> None:
        """Add a finished stretch to the concept recognised for most of it, or else make it a new one."""
        if rows >= FEWEST_ROWS:
            if self.stored and self.held.max() > rows / 2:
                known = self.stored.pop(int(self.held.argmax()))
                number, rows, sums = known.number, known.rows + rows, known.sums + sums
            else:
                number, self.made = self.made, self.made + 1
            self.stored.append(Concept(number, rows, sums, smoother.fit(sums, noise)))
            del self.stored[:-MOST]  # the one longest unseen makes room
        self._begin()

    def _begin(self) -> None:
        self.odds, self.held = np.zeros((2, len(self.stored)))
        self.recognised, self.compared = None, 0
