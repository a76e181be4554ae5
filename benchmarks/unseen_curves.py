"""Curves that played no part in the adaptive tracker's design."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.streams.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class Unseen(Scenario):
    """The curve `shape(x, n)`, with noise whose standard deviation is `noise`."""

    shape: Callable[[Floats, Floats], Floats]

    def curve(self, x: Floats, n: Floats) -> Floats:
        return self.shape(x, n)

    def _s(self, x: Floats, n: Floats) -> float:
        return 1.0


def _wander(n: Floats, seed: int) -> Floats:
    """A random walk that moves by about 1 in 10,000 rows."""
    return np.cumsum(np.random.default_rng(seed).normal(0, 0.01, 50_001))[n.astype(int)]


# The curve, the noise and the length.
CURVES: dict[str, tuple[Callable[[Floats, Floats], Floats], float, int]] = {
    "Kinks: a triangle wave": (lambda x, n: 3 * abs((x + 0.2) % 2 - 1), 1.0, 50_000),
    "Kinks: a saturating ramp": (lambda x, n: np.clip(4 * x, -1, 5), 2.0, 50_000),
    "A cusp": (lambda x, n: 4 * np.sqrt(abs(x - 0.77)), 0.5, 50_000),
    "Jumps: a staircase": (lambda x, n: 2 * np.floor(0.9 * x + 0.25), 1.0, 50_000),
    "Jumps: a sawtooth, low noise": (lambda x, n: 2 * ((x + 0.5) % 1.7), 0.02, 50_000),
    "A jump that slides": (lambda x, n: 4 * np.sign(x - 1.5 + n / 20_000), 1.0, 50_000),
    "Fine detail: a chirp": (lambda x, n: 2 * np.sin(1.5 * (x + 3) ** 2), 1.0, 50_000),
    "Fine detail: a faint ripple": (lambda x, n: x + 0.2 * np.cos(20 * x), 1.0, 50_000),
    "Fast: a level that swings": (lambda x, n: np.tanh(x) + 2 * np.sin(n / 80), 1.0, 20_000),
    "Fast: a pulsing shape": (lambda x, n: 3 * np.cos(1.7 * x) * np.sin(n / 200), 1.0, 20_000),
    "Fast: a new curve every 400 rows": (lambda x, n: 3 * np.cos(x + (n // 400) ** 2), 1.0, 20_000),
    "Local: a bump appears": (lambda x, n: x + 3 * (n > 25_000) * np.exp(-8 * (x - 1) ** 2), 1.0, 50_000),
    "Local: a bump travels": (lambda x, n: 4 * np.exp(-5 * (x - 2 * np.sin(n / 4000)) ** 2), 1.0, 50_000),
    "A random walk": (lambda x, n: sum(_wander(n, k) * np.sin(k * x + k) for k in range(1, 5)), 1.0, 50_000),
    "Very low noise, still": (lambda x, n: np.exp(x / 2) * np.cos(3 * x), 0.001, 50_000),
    "Very low noise, drifting": (lambda x, n: np.tanh(2 * x - n / 25_000), 0.005, 50_000),
    "Nothing but noise": (lambda x, n: 0 * x, 1.0, 50_000),
    "A short stream": (lambda x, n: x**2 / 2 - x * n / 500, 1.0, 500),
}


def unseen(name: str, seed: int) -> Unseen:
    shape, noise, length = CURVES[name]
    return Unseen(shape=shape, noise=noise, length=length, seed=seed)
