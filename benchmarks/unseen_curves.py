"""Hard curves that the adaptive tracker's settings were not tuned to."""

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
    # The curves above served once to find a fault. Those below played no part at all.
    "Kinks that steepen": (lambda x, n: abs(np.sin(2 * x)) * (2 + n / 10_000), 0.7, 50_000),
    "Jumps: a pulse that widens": (lambda x, n: 3.0 * (abs(x + 0.4) < 0.3 + n / 40_000), 0.3, 50_000),
    "Fine detail on a rising level": (lambda x, n: np.sin(11 * x) / (1 + x * x) + n / 2000, 0.5, 50_000),
    "Fast: a stretching wave": (lambda x, n: 2 * np.sin(x * (2 + np.sin(n / 500))), 0.5, 20_000),
    "Fast: three curves, 250 rows each": (lambda x, n: 2 * np.sin(x * (1 + n // 250 % 3)), 0.5, 20_000),
    "Local: one end lifts": (lambda x, n: np.cos(x) + np.maximum(x - 2, 0) * n / 5000, 1.0, 50_000),
    "Very low noise, a step": (lambda x, n: np.cos(2 * x) + 0.1 * x * (n > 20_000), 0.002, 50_000),
    "Very low noise, turning": (lambda x, n: np.arctan(x * np.cos(n / 6000)), 0.002, 50_000),
}


def unseen(name: str, seed: int) -> Unseen:
    shape, noise, length = CURVES[name]
    return Unseen(shape=shape, noise=noise, length=length, seed=seed)
