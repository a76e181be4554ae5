"""A mixture of penalised fits with many memories, weighted by their errors `delay` rows ahead."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.trackers.adaptive.smoother import KNOTS, roughness, smooth, summed
from driftlab.trackers.base import Tracker

MEMORIES = np.array([30, 100, 300, 1000, 3000, 10_000, 30_000, 1e7])
PENALTIES = np.stack(
    [a * roughness(3) + 0.1 * roughness(1) for a in np.geomspace(1, 1e7, 6)]
    + [a * roughness(1) for a in (1e3, 1e6)],
    axis=2,
)
HORIZON = 3000
LONGEST_BLOCK = 64


@dataclass(eq=False)
class AdaptiveTracker(Tracker):
    """Chooses its own memory and smoothness."""

    title = "Adaptive"

    @property
    def status(self) -> dict[str, float]:
        assert isinstance(self._estimator, _Estimator)
        return {"memory": self._estimator.mean.memory, "restarts": 0.0, "concept": -1.0}

    def _new_estimator(self) -> "_Estimator":
        return _Estimator(self.x_range, self.delay)


class _Curve:
    def __init__(self, delay: int) -> None:
        self.delay, self.seen, self.memory = delay, 0, 0.0
        self.sums = np.zeros((len(MEMORIES), 3, KNOTS))
        self.losses = np.zeros(len(MEMORIES) * PENALTIES.shape[2])
        self.past: deque[tuple[int, Floats]] = deque()
        self.values = np.full(KNOTS, np.nan)

    def at(self, place: Floats) -> Floats:
        return np.interp(place, np.arange(KNOTS), self.values, np.nan, np.nan)

    def learn(self, place: Floats, y: Floats) -> None:
        while len(self.past) > 1 and self.past[1][0] <= self.seen - self.delay:
            self.past.popleft()
        if self.past:
            fits, j = self.past[0][1], np.minimum(place.astype(int), KNOTS - 2)
            errors = fits[j] + (place - j)[:, None] * (fits[j + 1] - fits[j]) - y[:, None]
            loss = len(y) / 2 * np.log((errors**2).sum(axis=0) + 1e-300)
            self.losses = self.losses * np.exp(-len(y) / HORIZON) + loss
        self.seen += len(y)
        self.sums = self.sums * np.exp(-len(y) / MEMORIES)[:, None, None] + summed(place, y)
        fits = smooth(self.sums, PENALTIES).transpose(1, 0, 2).reshape(KNOTS, -1)
        if not self.past or self.seen - self.past[-1][0] > self.delay / 8:
            self.past.append((self.seen, fits))
        weights = np.exp(self.losses.min() - self.losses)
        weights /= weights.sum()
        self.values = fits @ weights
        shares = weights.reshape(len(MEMORIES), -1).sum(axis=1)
        self.memory = float(np.exp(shares @ np.log(np.minimum(MEMORIES, self.seen))))


class _Estimator:
    def __init__(self, x_range: tuple[float, float], delay: int) -> None:
        self.low, self.span = x_range[0], x_range[1] - x_range[0]
        self.mean, self.noise = _Curve(delay), _Curve(delay)
        self.block, self.filled = np.empty((2, LONGEST_BLOCK)), 0

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out, start, place = np.empty((2, len(x))), 0, self._place(x)
        while start < len(x):
            size = min(1 + self.mean.seen // 12, LONGEST_BLOCK)
            part = slice(start, start + size - self.filled)
            out[:, part] = self.read(at[part])
            rows = np.array([place[part], y[part]])[:, (place[part] >= 0) & (place[part] <= KNOTS - 1)]
            self.block[:, self.filled : self.filled + rows.shape[1]] = rows
            self.filled, start = self.filled + rows.shape[1], part.stop
            if self.filled == size:
                places, ys = self.block[:, :size]
                if self.mean.seen:
                    self.noise.learn(places, (ys - self.mean.at(places)) ** 2)
                self.mean.learn(places, ys)
                self.filled = 0
        return out

    def read(self, at: Floats) -> Floats:
        place = self._place(at)
        return np.array(
            [self.mean.at(place), np.maximum(self.noise.at(place), self.noise.values.mean() / 100)]
        )

    def _place(self, x: Floats) -> Floats:
        return (x - self.low) / self.span * (KNOTS - 1)
