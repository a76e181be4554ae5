"""Prediction intervals that hold their level under drift.

An interval is mean ± q·σ̂. Each miss widens q and each hit narrows it, q ← q·exp(step·(missed − α)), so
the share of misses tends to α. q is a factor for the level, which reacts fast, times a local one that
varies with x and follows the misses of the 90% interval.
"""

from statistics import NormalDist

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import Number

LEVEL = Number(default=0.9, low=0.001, high=0.999999, label="Level", help="The share of rows to cover.")
LEVELS = np.array([0.5, 0.8, 0.9, 0.95, 0.99])  # calibrated; other levels are interpolated
COUNT = len(LEVELS)
REPORTED = 2  # the 90% level
Z = np.array([NormalDist().inv_cdf((1 + level) / 2) for level in LEVELS])
KNOTS = 16  # of the local factor
STEP = 0.02
SETTLING = 2000  # rows
NARROWEST, WIDEST = 0.01, 100.0  # q stops here, so that it soon recovers from a long run of hits or misses


class Calibration:
    def __init__(self, x_range: tuple[float, float], delay: int) -> None:
        self.low, self.per_x = x_range[0], (KNOTS - 1) / (x_range[1] - x_range[0])
        step = STEP / (1 + delay / 50)  # late feedback needs smaller steps to stay stable
        self.gains = np.expm1(step * np.array([LEVELS - 1, LEVELS]))  # after a hit, after a miss
        # Each level's factor, then each knot's; as of now, and as of `delay` rows ago.
        self.factors = np.tile(np.append(Z, np.ones(KNOTS)), (2, 1))
        self.pending = np.zeros((delay, 3))  # a ring: whether a row counts, its place, its outcome
        self.seen = 0

    def learn(self, x: Floats, y: Floats, forecast: Floats) -> Floats:
        """Adjust to these rows; return the half width of the 90% interval that each was given."""
        half_width = np.empty(len(x))
        _calibrate(
            self.factors,
            self.pending,
            self.gains,
            self.seen,
            self.low,
            self.per_x,
            x,
            y,
            forecast,
            half_width,
        )
        self.seen += len(x)
        return half_width

    def multiplier(self, x: Floats, level: float) -> Floats:
        """q: linear in z between the calibrated levels, and in proportion to z beyond them."""
        z = NormalDist().inv_cdf((1 + LEVEL.check("level", level)) / 2)
        return _multiplier(self.factors, self.low, self.per_x, x.copy(), z)


@compiled(inline="always")
def _place(x: float, low: float, per_x: float) -> float:
    return COUNT + min(max((x - low) * per_x, 0.0), KNOTS - 1 - 1e-9)


@compiled(inline="always")
def _local(factors: Floats, when: int, place: float) -> float:
    k = np.uint32(place)
    return factors[when, k] + (place - k) * (factors[when, k + 1] - factors[when, k])


@compiled(inline="always")
def _pace(row: int, delay: int) -> float:
    """Under a delay misses come in runs, which would swing q to and fro: its steps shrink as it settles."""
    least = (1 + delay / 50) / (1 + delay / 6)
    return least + (1 - least) * SETTLING / (SETTLING + row)


@compiled(inline="always")
def _adjust(factors: Floats, when: int, gains: Floats, place: float, outcome: int, pace: float) -> None:
    """Bit k of `outcome` says whether level k missed."""
    for level in range(COUNT):
        gain = pace * gains[outcome >> level & 1, level]
        factors[when, level] = max(factors[when, level] * (1 + gain), 1e-6)
    k, gain = np.uint32(place), pace * gains[outcome >> REPORTED & 1, REPORTED]
    factors[when, k] *= 1 + gain * (k + 1 - place)
    factors[when, k + 1] *= 1 + gain * (place - k)


@compiled(nogil=False, _nrt=False, fastmath={"contract"})
def _calibrate(
    factors: Floats,
    pending: Floats,
    gains: Floats,
    seen: int,
    low: float,
    per_x: float,
    x: Floats,
    y: Floats,
    forecast: Floats,
    half_width: Floats,
) -> None:
    delay = len(pending)
    issued = 1 if delay else 0
    for i in range(len(x)):
        place = _place(x[i], low, per_x)
        local, sd = _local(factors, issued, place), np.sqrt(forecast[1, i])
        error, q = abs(y[i] - forecast[0, i]), factors[issued, REPORTED] * local
        half_width[i] = q * sd
        outcome = 0
        for level in range(COUNT):
            outcome |= (error > factors[issued, level] * (local * sd)) << level
        stuck = not NARROWEST < q < WIDEST and (error > q * sd) == (q > 1)
        counts = sd > 0 and error < np.inf and not stuck
        if counts:
            _adjust(factors, 0, gains, place, outcome, _pace(seen + i, delay) if delay else 1.0)
        if delay:
            slot = (seen + i) % delay
            if pending[slot, 0]:
                pace = _pace(seen + i - delay, delay)
                _adjust(factors, 1, gains, pending[slot, 1], int(pending[slot, 2]), pace)
            pending[slot, 0], pending[slot, 1], pending[slot, 2] = counts, place, outcome


@compiled(nogil=False)
def _multiplier(factors: Floats, low: float, per_x: float, x: Floats, z: float) -> Floats:
    q = factors[0, :COUNT].copy()
    for level in range(REPORTED - 1, -1, -1):  # a higher level is never narrower
        q[level] = min(q[level], q[level + 1])
    for level in range(REPORTED + 1, COUNT):
        q[level] = max(q[level], q[level - 1])
    inner, upper = min(max(z, Z[0]), Z[-1]), 1
    while Z[upper] < inner:
        upper += 1
    share = (inner - Z[upper - 1]) / (Z[upper] - Z[upper - 1])
    overall = (q[upper - 1] + share * (q[upper] - q[upper - 1])) * z / inner
    for i in range(len(x)):
        x[i] = overall * _local(factors, 0, _place(x[i], low, per_x))
    return x
