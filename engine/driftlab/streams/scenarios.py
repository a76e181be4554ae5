"""The built-in regression scenarios. Equation numbers are those of Jaworski (2018)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats
from driftlab.parameters import number
from driftlab.streams.base import Drift
from driftlab.streams.scenario import Scenario, heavy_tailed, moving_band


def wave(x: Floats) -> Floats:
    return 4 * np.cos(2 * x - 3) * np.sin(x + 2)


def swing(x: Floats) -> Floats:
    return 10 * x / (1 + x * x)


def wave_to_swing(x: Floats, share: Floats) -> Floats:
    return (1 - share) * wave(x) + share * swing(x)


def uneven_noise(x: Floats, n: Floats, speed: float = 1.0) -> Floats:
    return n ** (0.15 * speed) * (0.5 * np.sin(2 * x) + 5)  # (38)


@dataclass(frozen=True, kw_only=True)
class Paced(Scenario):
    speed: float = number(1.0, 0.1, 10.0, "Drift speed", "Multiplies the pace of the change.", scale="log")


class Growing(Paced):
    """The curve and the noise both grow, ever more slowly."""

    title = "Growing curve (eq. 33)"

    def curve(self, x: Floats, n: Floats) -> Floats:
        return n ** (0.1 * self.speed) * wave(x) / 2  # (33)

    def _s(self, x: Floats, n: Floats) -> Floats:
        return n**0.15  # (34)


class Moving(Growing):
    """The curve slides to the right while the noise grows."""

    title = "Moving curve (eq. 36)"

    def curve(self, x: Floats, n: Floats) -> Floats:
        return swing(x - 0.00003 * self.speed * n)  # (36)


class Noisy(Paced):
    """The curve holds still, while the noise grows and varies with x."""

    title = "Changing noise (eq. 37, 38)"

    def curve(self, x: Floats, n: Floats) -> Floats:
        return 10 * np.arctan(x) + 10  # (37)

    def _s(self, x: Floats, n: Floats) -> Floats:
        return uneven_noise(x, n, self.speed)


class Stationary(Scenario):
    """Nothing changes."""

    title = "No drift"

    def curve(self, x: Floats, n: Floats) -> Floats:
        return wave(x)


class Sudden(Scenario):
    """Halfway through, one curve is replaced by another."""

    title = "Sudden drift"

    @property
    def drifts(self) -> tuple[Drift, ...]:
        return (Drift(self.length // 2, self.length // 2),)

    def curve(self, x: Floats, n: Floats) -> Floats:
        return np.where(n > self.length // 2, swing(x), wave(x))


class Gradual(Paced):
    """Samples come from the old curve or the new one, and the new one slowly takes over."""

    title = "Gradual drift"

    @property
    def drifts(self) -> tuple[Drift, ...]:
        half = min(0.1 / self.speed, 0.5) * self.length
        return (Drift(round(self.length / 2 - half), round(self.length / 2 + half)),)

    def curve(self, x: Floats, n: Floats) -> Floats:
        return wave_to_swing(x, self._share(n))

    def variance(self, x: Floats, n: Floats) -> Floats:
        p = self._share(n)
        return super().variance(x, n) + p * (1 - p) * (wave(x) - swing(x)) ** 2

    def _share(self, n: Floats) -> Floats:
        (drift,) = self.drifts
        return np.clip((n - drift.start) / (drift.end - drift.start), 0, 1)

    def _draw_signal(self, rng: Generator, x: Floats, n: Floats) -> Floats:
        return np.where(rng.random(len(n)) < self._share(n), swing(x), wave(x))


class Incremental(Paced):
    """One curve bends smoothly into another, and back."""

    title = "Incremental drift"

    def curve(self, x: Floats, n: Floats) -> Floats:
        return wave_to_swing(x, np.sin(2 * np.pi * self.speed * n / self.length) ** 2)


class Recurring(Paced):
    """Two curves take turns."""

    title = "Recurring drift"

    @property
    def drifts(self) -> tuple[Drift, ...]:
        return tuple(Drift(row, row) for row in range(self._turn, self.length, self._turn))

    def curve(self, x: Floats, n: Floats) -> Floats:
        return np.where((n - 1) // self._turn % 2, swing(x), wave(x))

    @property
    def _turn(self) -> int:
        return math.ceil(self.length / 8 / self.speed)


class Virtual(Stationary):
    """The curve holds still, while most inputs come from a band that moves along x."""

    title = "Virtual drift"

    def _draw_x(self, rng: Generator, n: Floats) -> Floats:
        return moving_band(rng, n / self.length)


class HeavyTails(Growing):
    """The growing curve, with noise that now and then throws a sample far off."""

    title = "Heavy-tailed noise"

    def _draw_noise(self, rng: Generator, size: int) -> Floats:
        return heavy_tailed(rng, size)


class Both(Moving):
    """The curve slides, while the noise grows and varies with x."""

    title = "Moving curve and noise"

    def _s(self, x: Floats, n: Floats) -> Floats:
        return uneven_noise(x, n)


SCENARIOS: dict[str, type[Scenario]] = {
    "growing": Growing,
    "moving": Moving,
    "noisy": Noisy,
    "stationary": Stationary,
    "sudden": Sudden,
    "gradual": Gradual,
    "incremental": Incremental,
    "recurring": Recurring,
    "virtual": Virtual,
    "heavy_tails": HeavyTails,
    "both": Both,
}
