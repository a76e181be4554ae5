"""Follows one curve. Rows gather in blocks, and each block is first a test and then training data."""

import math
from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.changes import Alarm, rows_since_change, stranded
from driftlab.trackers.adaptive.concepts import Concepts
from driftlab.trackers.adaptive.features import STEP, Direction, features
from driftlab.trackers.adaptive.knots import DIAGONAL, KNOTS, summed
from driftlab.trackers.adaptive.memories import MIDDLE, SHORT, SPANS, Memories
from driftlab.trackers.adaptive.noise import Noise
from driftlab.trackers.adaptive.rows import CURVE, KEPT, Rows
from driftlab.trackers.adaptive.smoother import Smoother
from driftlab.trackers.adaptive.stack import Issued, Stack

FIRST_ROWS = 16  # until then every row starts the fit afresh, so that a wild one can be told in hindsight
UNNOTICED = 128  # rows by which a change may precede the first sign of it
REVIEW = 1500  # the most rows between reviews of what changes slowly


@dataclass(frozen=True)
class Manner:
    """What differs between following y and following its squared errors."""

    blocks: tuple[int, int]  # the usual least, and the most, rows in a block
    clip: float  # errors are clipped at this many times their usual size
    alarming: float  # the surprise that ends a block early
    caution: float  # the noise counts as this much larger when the smoothness is chosen
    doubt: float  # row n weighs exp(−doubt/n)
    positive: bool


class Curve:
    def __init__(self, manner: Manner, delay: int) -> None:
        self.manner = manner
        self.rows, self.stack = Rows(delay), Stack(delay)
        self.direction, self.alarm, self.concepts = Direction(), Alarm(delay), Concepts()
        self.smoother = Smoother(np.arange(KNOTS) / 4)
        self.memory, self.restarts = 0.0, 0
        self.limits = (1.0, math.inf, math.inf)
        # Numbers of rows seen: when the next block is due, and when each of these last happened.
        self.due = 1
        self.fitted = self.reviewed = self.surprised = self.restarted = 0

    def learn(self, place: Floats, y: Floats, at: Floats) -> Floats:
        """The forecast at `at` before each row, and each row's error. A row with a NaN is passed over."""
        out, start = np.full((2, len(y)), np.nan), 0
        while start < len(y):
            start = self.rows.follow(place, y, at, out, start, self.due, self.limits)
            if self.rows.surprise >= self.limits[-1]:
                self.surprised = self.due = self.rows.seen
                self.rows.surprise = 0.0
            if self.rows.seen == self.due:
                self._end_block()
        return out

    def _end_block(self) -> None:
        seen = self.rows.seen
        if seen <= FIRST_ROWS:
            self._start()
        else:
            self._learn_block()
        self._fit()
        self.fitted, self.due = seen, seen + self._block_size()
        if seen >= FIRST_ROWS:
            clip = math.inf if self.noise.silent(self.fits[0, 0]) else self.manner.clip
            self.limits = (self.noise.scale, clip, self.manner.alarming)

    def _block_size(self) -> int:
        """Short while the memory is short, the fit is young or a surprise is fresh."""
        seen, (least, most) = self.rows.seen, self.manner.blocks
        usual = min(max(self.memory / 6, least), most)
        young = min(1 + seen / 24, 8 + (seen - self.restarted) / 24, 8 + (seen - self.surprised) / 2)
        return int(min(usual, young))

    def _start(self) -> None:
        place, y, *_ = self.rows.latest(self.rows.seen)
        middle = np.median(y)
        if reach := 1.5 * self.manner.clip * np.median(abs(y - middle)):
            y = np.clip(y, middle - reach, middle + reach)
        self.memories, self.noise = Memories(place, y), Noise(y)
        self.rows.begin(y[-1])
        self.stack.waiting.clear()

    def _learn_block(self) -> None:
        seen = self.rows.seen
        place, y, errors, _ = self.rows.latest(seen - self.fitted)
        unit = self.noise.learn(place, y, errors, seen)
        trial = self.stack.test(self.rows, place, y, unit)
        self.concepts.compare(place, y, self.fresh, unit)
        self.memories.add(place, y, math.exp(self.manner.doubt * (1 / seen - 1 / self.fitted)))
        if trial and self.alarm.rings(trial, self.stack.redundancy):
            self._restart(self.alarm.calm, self.alarm.calm.seen - UNNOTICED)
        elif seen - self.reviewed >= min(REVIEW, seen / 12):
            place, y, *_ = self.rows.latest(min(seen, KEPT))
            if seen - self.restarted >= KEPT and stranded(place, y, self.fresh):
                self._restart(self.stack.waiting[-1], 0)
            else:
                self._review()

    def _restart(self, calm: Issued, earliest: int) -> None:
        """Store the rows up to the change, which came after `earliest`, and keep only those since."""
        seen, noise = self.rows.seen, self.noise.scale
        place, y, *_ = self.rows.latest(min(seen - earliest, seen - self.restarted, KEPT))
        old, new = calm.features[:, -1], self.memories.fit(self.smoother, self._scatter())[0]
        count = rows_since_change(place, y, old, new, noise)
        place, y = place[-count:], y[-count:]
        finished = self.memories.sums[-1] - summed(place, y)
        self.concepts.store(finished, seen - count - self.restarted, self.smoother, noise)
        self.concepts.compare(place, y, np.full(KNOTS, y.mean()), noise)
        self.memories, self.alarm.total = Memories(place, y), 0.0
        self.noise.restart(y)
        self.rows.hush()
        self.stack.restart(calm.redundancy)
        self.restarted, self.restarts = seen - count, self.restarts + 1

    def _review(self) -> None:
        seen, noise = self.rows.seen, self.noise.scale
        guide = self.fits[max(abs(np.log(SPANS / (2 * self.memory))).argmin(), SHORT)]
        self.smoother = Smoother(guide / noise)
        density = self.memories.sums[MIDDLE, DIAGONAL]
        self.direction.learn(
            self.rows.curves[CURVE], noise, density, seen - self.reviewed, seen - self.restarted
        )
        self.noise.reshape()
        self.stack.regress()
        self.reviewed = seen

    def _fit(self) -> None:
        scatter = self._scatter()
        self.fits: Floats = self.memories.fit(self.smoother, scatter)
        self.fresh: Floats = self.fits[-1].copy()
        if known := self.concepts.recognised:
            self.fits[-1] = self.smoother.fit(self.memories.sums[-1] + known.sums, scatter[-1])
        direction = self.direction
        table = features(self.fits, self.memories.ages, direction.shape, direction.gauge, self.noise.shape)
        weights = self.stack.issue(self.rows.seen, table)
        self.rows.forecast_with(table, weights, self._floor())
        self.memory = self.memories.in_use(weights[STEP:], known.rows if known else 0)

    def _scatter(self) -> Floats:
        """The noise as each memory sees it: to a long one, drift is noise too."""
        return self.noise.scale * self.manner.caution * np.sqrt(np.maximum(self.stack.misfits, 1))

    def _floor(self) -> float:
        """A small share of the recent level where the curve must be positive, and else out of reach."""
        return 0.03 * min(self.noise.scale, abs(self.fits[1].mean())) if self.manner.positive else -1e300
