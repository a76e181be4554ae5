"""Generated regression streams, which know their true curve, variance and drifts."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats
from driftlab.parameters import SEED, Configurable, number
from driftlab.streams.base import BLOCK, LONGEST, CurveStream


@dataclass(frozen=True, kw_only=True)
class Scenario(CurveStream, Configurable):
    """Yₙ = φₙ(Xₙ) + Zₙ, with Var Zₙ = sₙ(Xₙ) and n counted from 1.

    A scenario supplies `curve`, and whichever of the private methods it needs. x and n broadcast.
    """

    x_range = (-3.0, 3.0)

    length: int = number(
        100_000, 100, LONGEST, "Length", "The number of samples in the stream.", scale="log", advanced=True
    )
    noise: float = number(
        1.0, 0.0, 100.0, "Noise", "Multiplies the standard deviation of the noise.", usual=(0.0, 4.0)
    )
    seed: int = SEED.field()

    def curve(self, x: Floats, n: Floats) -> Floats:
        """The true function φₙ(x)."""
        raise NotImplementedError

    def variance(self, x: Floats, n: Floats) -> Floats:
        """The true variance of y at x."""
        return self.noise**2 * self._s(x, n)

    def truth(self, x: Floats, n: Any) -> Floats:
        """The curve and the variance, stacked, each with a row for every n and a column for every x."""
        x, n = np.asarray(x, dtype=float)[None, :], np.asarray(n, dtype=float)[:, None]
        shape = (n.size, x.size)
        return np.stack([np.broadcast_to(f(x, n), shape) for f in (self.curve, self.variance)])

    def _s(self, x: Floats, n: Floats) -> Any:
        """The variance of the noise at a noise level of 1."""
        return 4.0

    def _draw_x(self, rng: Generator, n: Floats) -> Floats:
        return rng.uniform(*self.x_range, len(n))

    def _draw_signal(self, rng: Generator, x: Floats, n: Floats) -> Floats:
        return self.curve(x, n)

    def _draw_noise(self, rng: Generator, size: int) -> Floats:
        """Noise of variance 1."""
        return rng.standard_normal(size)

    def _block(self, index: int) -> tuple[Floats, Floats]:
        return _draw(self, index)


@lru_cache(maxsize=128)  # 32 MB: every model of a comparison reads the same blocks
def _draw(scenario: Scenario, index: int) -> tuple[Floats, Floats]:
    for_x, for_signal, for_noise = np.random.default_rng([scenario.seed, index]).spawn(3)
    n = np.arange(index * BLOCK, min((index + 1) * BLOCK, scenario.length), dtype=np.float64) + 1
    x = scenario._draw_x(for_x, n)
    noise = scenario.noise * np.sqrt(scenario._s(x, n)) * scenario._draw_noise(for_noise, len(n))
    return x, scenario._draw_signal(for_signal, x, n) + noise


def heavy_tailed(rng: Generator, size: int) -> Floats:
    """Student's t₃, scaled to variance 1."""
    return rng.standard_t(3, size) / math.sqrt(3)


def moving_band(rng: Generator, progress: Floats) -> Floats:
    """Inputs on [−3, 3], 70% of them in a band of width 2 that moves from left to right."""
    spot, pick = rng.random((len(progress), 2)).T
    return np.where(pick < 0.7, 4 * progress - 3 + 2 * spot, 6 * spot - 3)
