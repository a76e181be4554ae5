"""Learns the weight of each feature from forecasts that were made `delay` rows ahead.

An expert is a set of weights: one for each memory's plain fit, and two regressions on all the features.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.features import ECHO, FEATURES, REPEAT, STEP
from driftlab.trackers.adaptive.knots import sampled
from driftlab.trackers.adaptive.memories import MEMORIES
from driftlab.trackers.adaptive.rows import LAST, Rows

HORIZONS = np.array([3000.0, 30_000.0])  # of the regressions
EXPERTS = MEMORIES + len(HORIZONS)
MIXING_HORIZON = 10_000
SHARPNESS = 1.5  # of the softmax
FURTHEST_BEHIND = 10.0  # in log weight, so that any expert can soon come back
HEAD_START = 4.0  # of the anchor, after a restart
LEAST_RIDGE = 3.0
RECENT = 300


class Issued(NamedTuple):
    """All that forecasts were made from, after `seen` rows."""

    seen: int
    features: Floats
    experts: Floats
    weights: Floats
    redundancy: float


class Trial(NamedTuple):
    """A block's test, in units of the noise: `table` has a column per feature, then y less the anchor."""

    issued: Issued
    table: Floats
    losses: Floats  # of each expert


class Stack:
    def __init__(self, delay: int) -> None:
        self.delay = delay
        self.waiting: deque[Issued] = deque()
        self.experts = np.zeros((EXPERTS, FEATURES))
        self.experts[:MEMORIES, STEP : STEP + MEMORIES - 1] = np.triu(np.ones((MEMORIES, MEMORIES - 1)))
        self.behind = np.zeros(EXPERTS)
        self.products = np.zeros((len(HORIZONS), FEATURES + 1, FEATURES + 1))
        self.ridges = np.full((len(HORIZONS), FEATURES), 10.0)
        self.misfits = np.ones(MEMORIES)  # each plain fit's recent squared error, in units of the noise
        self.runs = np.zeros(4)
        self.redundancy = 1.0  # this many rows of correlated errors are worth one independent row

    def issue(self, seen: int, features: Floats) -> Floats:
        """The weights to forecast with."""
        shares = np.exp(-self.behind)
        weights = shares @ self.experts / shares.sum()
        if not self.waiting or seen - self.waiting[-1].seen > self.delay / 8:
            self.waiting.append(Issued(seen, features, self.experts, weights, self.redundancy))
        return weights

    def test(self, rows: Rows, place: Floats, y: Floats, unit: float) -> Trial | None:
        """Learn from the forecasts of the latest block, unless none was made early enough."""
        start = rows.seen - len(y)
        then = start + len(y) / 2 - self.delay
        while len(self.waiting) > 1 and self.waiting[1].seen <= then:
            self.waiting.popleft()
        issued = self.waiting[0]
        if issued.seen > then:
            return None
        table = sampled(issued.features, place)
        errors = _complete(table, rows.past_echoes, start - self.delay, y, unit, issued.weights)
        self.redundancy = _redundancy(self.runs, errors, self.delay)
        products = table.T @ table
        losses = _learn(
            self.products, self.behind, products, issued.experts, len(y), rows.seen, self.redundancy
        )
        self.misfits += min(len(y) / RECENT, 1) * (2 * losses[:MEMORIES] / len(y) - self.misfits)
        return Trial(issued, table, losses)

    def regress(self) -> None:
        """Ridge regressions. Each feature's ridge takes one of MacKay's steps, which mutes useless ones."""
        products = self.products / self.redundancy
        gram, target = products[:, :-1, :-1], products[:, :-1, -1:]
        energy = gram.diagonal(axis1=1, axis2=2)
        inverse = np.linalg.inv(gram + (self.ridges + 1e-9 * energy)[:, None] * np.eye(FEATURES))
        weights = (inverse @ target)[:, :, 0]
        determined = 1 - self.ridges * inverse.diagonal(axis1=1, axis2=2)
        self.ridges = np.clip(determined / (weights**2 + 1e-12), LEAST_RIDGE, 30 * energy + 10)
        self.experts = np.concatenate([self.experts[:MEMORIES], weights])

    def restart(self, redundancy: float) -> None:
        """Favour the anchor, and go back to the redundancy of before the change."""
        self.waiting.clear()
        self.redundancy, self.misfits[:] = redundancy, 1
        self.runs[:3] = 0, 0, redundancy * self.runs[3]
        self.behind[:] = HEAD_START
        self.behind[MEMORIES - 1] = 0


@compiled(nogil=False)
def _complete(table: Floats, echoes: Floats, first: int, y: Floats, unit: float, weights: Floats) -> Floats:
    """Turn the features' values at each row into a trial's table, and return the mixture's errors."""
    errors, per_unit = np.empty(len(y)), 1 / unit
    for i in range(len(y)):
        slot = (first + i) % len(echoes)
        for e in range(LAST):
            table[i, ECHO + e] *= echoes[slot, e]
        table[i, REPEAT] = table[i, REPEAT] + echoes[slot, LAST] if first + i >= 0 else 0.0
        table[i, FEATURES] = y[i] - table[i, FEATURES]
        for f in range(FEATURES + 1):
            table[i, f] *= per_unit
        error = table[i, FEATURES]
        for f in range(FEATURES):
            error -= weights[f] * table[i, f]
        errors[i] = error
    return errors


@compiled(nogil=False)
def _redundancy(runs: Floats, errors: Floats, delay: int) -> float:
    """The square of a run of errors' sum, over what it would be if they were independent."""
    rows = len(errors)
    kept = np.exp(-rows / (1 + delay / 4))
    total, squares = kept * runs[0], kept * kept * runs[1]
    for error in errors:
        total += error
        squares += error * error
    kept = np.exp(-rows / (3000 + 30 * delay))
    runs[0], runs[1] = total, squares
    runs[2], runs[3] = kept * runs[2] + rows * total * total, kept * runs[3] + rows * squares
    return max(runs[2] / (runs[3] + 1e-9), 1.0)


@compiled(nogil=False)
def _learn(
    products: Floats, behind: Floats, block: Floats, experts: Floats, rows: int, seen: int, redundancy: float
) -> Floats:
    longest = 50.0 + seen  # the first forecasts say little about later ones
    for h in range(len(HORIZONS)):
        kept = np.exp(-rows / min(HORIZONS[h], longest))
        for f in range(FEATURES + 1):
            for g in range(FEATURES + 1):
                products[h, f, g] = kept * products[h, f, g] + block[f, g]
    losses, kept, best = np.empty(EXPERTS), np.exp(-rows / min(MIXING_HORIZON, longest)), np.inf
    for e in range(EXPERTS):
        squares = block[FEATURES, FEATURES]
        for f in range(FEATURES):
            if experts[e, f]:
                squares -= 2 * experts[e, f] * block[f, FEATURES]
                for g in range(FEATURES):
                    squares += experts[e, f] * block[f, g] * experts[e, g]
        losses[e] = squares / 2
        behind[e] = kept * behind[e] + SHARPNESS * losses[e] / redundancy
        best = min(best, behind[e])
    for e in range(EXPERTS):
        behind[e] = min(behind[e] - best, FURTHEST_BEHIND)
    return losses
