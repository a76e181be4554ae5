"""A Fourier (cosine) series with a forgetting factor, as Jaworski (2018) proposes for future work.

The coefficients are fitted by weighted least squares, so inputs need not be spread evenly.
"""

import math
from dataclasses import dataclass

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import number
from driftlab.trackers.base import Tracker
from driftlab.trackers.fading import Fading

VARIANCE_TERMS = 6  # squared residuals are noisy, so their series is shorter
LEAST_VARIANCE = 0.01  # of the mean squared residual: a series can dip below zero
SMOOTHING = 0.02  # the penalty on term k is SMOOTHING·k², which bridges ranges of x without samples


@dataclass(eq=False, kw_only=True)
class SeriesTracker(Fading, Tracker):
    """Describes the whole curve by a few cosine waves, with a forgetting factor.

    >>> x = np.random.default_rng(0).uniform(0, 1, 2000)
    >>> tracker = SeriesTracker(x_range=(0, 1))
    >>> tracker.update(x, np.cos(np.pi * x))
    >>> round(tracker.predict(1), 2)
    -1.0
    """

    title = "Fourier series"
    terms: int = number(14, 1, 40, "Terms", "The number of cosine waves. More give detail, and more noise.")

    def _new_estimator(self) -> "_Series":
        return _Series(self)


class _Series:
    def __init__(self, tracker: SeriesTracker) -> None:
        self.x_range, self.lam, self.seen = tracker.x_range, tracker.lam, 0
        self.centre = np.zeros(1)  # the first y
        self.density = np.zeros(2 * tracker.terms)  # Σ λᵃᵍᵉ·cos kθ
        self.sums = np.zeros((2, tracker.terms))  # the same, times y and times the squared residual
        self.fit = np.full((2, tracker.terms), np.nan)

    def learn(self, x: Floats, y: Floats, at: Floats) -> Floats:
        out = np.empty((2, len(x)))
        _learn(
            self.x_range, self.lam, self.seen, self.centre, self.density, self.sums, self.fit, x, y, at, out
        )
        self.seen += len(x)
        return out

    def read(self, at: Floats) -> Floats:
        out = np.empty((2, len(at)))
        _read(self.x_range, self.centre, self.fit, at, out)
        return out


@compiled
def _waves(x_range: tuple[float, float], x: float, waves: Floats) -> None:
    """cos kθ, with θ from 0 to π over the range; NaN outside it."""
    share = (x - x_range[0]) / (x_range[1] - x_range[0])
    waves[0], waves[1] = (1.0, math.cos(math.pi * share)) if 0 <= share <= 1 else (np.nan, np.nan)
    for k in range(2, len(waves)):
        waves[k] = 2 * waves[1] * waves[k - 1] - waves[k - 2]


@compiled
def _evaluate(centre: Floats, fit: Floats, waves: Floats) -> tuple[float, float]:
    mean = variance = 0.0
    for k in range(fit.shape[1]):
        mean += fit[0, k] * waves[k]
        variance += fit[1, k] * waves[k]
    least = LEAST_VARIANCE * abs(fit[1, 0])
    return centre[0] + mean, least if variance < least else variance


@compiled
def _read(x_range: tuple[float, float], centre: Floats, fit: Floats, at: Floats, out: Floats) -> None:
    waves = np.empty(fit.shape[1] + 1)
    for i in range(len(at)):
        _waves(x_range, at[i], waves)
        out[0, i], out[1, i] = _evaluate(centre, fit, waves)


@compiled
def _solve(density: Floats, sums: Floats, fit: Floats, terms: int) -> None:
    """The normal equations, by elimination. cos jθ·cos kθ = (cos (j − k)θ + cos (j + k)θ)/2."""
    system = np.empty((terms, terms + 1))
    for j in range(terms):
        for k in range(terms):
            system[j, k] = (density[abs(j - k)] + density[j + k]) / 2
        system[j, j] += SMOOTHING * j * j
        system[j, terms] = sums[j]
    for j in range(terms):
        for row in range(j + 1, terms):
            factor = system[j, row] / system[j, j]
            for k in range(row, terms + 1):
                system[row, k] -= factor * system[j, k]
    fit[:] = 0.0
    for j in range(terms - 1, -1, -1):
        rest = system[j, terms]
        for k in range(j + 1, terms):
            rest -= system[j, k] * fit[k]
        fit[j] = rest / system[j, j]


@compiled
def _learn(
    x_range: tuple[float, float],
    lam: float,
    seen: int,
    centre: Floats,
    density: Floats,
    sums: Floats,
    fit: Floats,
    x: Floats,
    y: Floats,
    at: Floats,
    out: Floats,
) -> None:
    waves, terms = np.empty(len(density)), fit.shape[1]
    for i in range(len(x)):
        _waves(x_range, at[i], waves)
        out[0, i], out[1, i] = _evaluate(centre, fit, waves)
        if x[i] != at[i]:
            _waves(x_range, x[i], waves)
        if np.isnan(waves[0]):
            continue
        first = density[0] == 0
        if first:
            centre[0] = y[i]
        square = 0.0 if first else (y[i] - _evaluate(centre, fit, waves)[0]) ** 2
        for k in range(len(density)):
            density[k] = lam * density[k] + waves[k]
        for k in range(terms):
            sums[0, k] = lam * sums[0, k] + (y[i] - centre[0]) * waves[k]
            sums[1, k] = lam * sums[1, k] + square * waves[k]
        # Refit once up to a 32nd of the weight is new, and at least every 64 rows.
        if (seen + i) % (1 << min(int(math.log2(1 + density[0] / 32)), 6)) == 0:
            _solve(density, sums[0], fit[0], terms)
            _solve(density, sums[1], fit[1], min(terms, VARIANCE_TERMS))
