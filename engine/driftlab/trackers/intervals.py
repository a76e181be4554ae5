"""Prediction intervals that hold their level under drift.

An interval is mean ± q·σ̂. Each miss widens q and each hit narrows it, q ← q·exp(step·(missed − α)), so
the share of misses tends to α. q is an overall factor, which reacts fast, times one that varies with x.
"""

from statistics import NormalDist

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import Number

LEVEL = Number(default=0.9, low=0.001, high=0.999999, label="Level", help="The share of rows to cover.")
LEVELS = np.array([0.5, 0.9, 0.95, 0.99])  # calibrated; other levels are interpolated
COUNT = len(LEVELS)
REPORTED = 1  # the 90% level
Z = np.array([NormalDist().inv_cdf((1 + level) / 2) for level in LEVELS])
KNOTS = 16  # of the factor that varies with x; the table's last row is the overall factor
STEP = 0.02
NARROWEST, WIDEST = 0.01, 100.0  # q stops here, so that it soon recovers from a long run of hits or misses


class Calibration:
    def __init__(self, x_range: tuple[float, float], delay: int) -> None:
        self.low, self.per_x = x_range[0], (KNOTS - 1) / (x_range[1] - x_range[0])
        step = STEP / (1 + delay / 50)  # late feedback needs smaller steps to stay stable
        self.gains = np.expm1(step * np.array([LEVELS - 1, LEVELS]))  # after a hit, after a miss
        self.tables = np.ones((2, KNOTS + 1, COUNT))  # as of now, and as of `delay` rows ago
        self.tables[:, KNOTS] = Z
        self.pending = np.zeros((delay, COUNT + 1))  # a ring of each row's gains, then its place
        self.seen = 0

    def learn(self, x: Floats, y: Floats, forecast: Floats) -> Floats:
        """Adjust to these rows; return the half width of the 90% interval that each was given."""
        half_width = np.empty(len(x))
        _calibrate(
            self.tables, self.pending, self.gains, self.seen, self.low, self.per_x, x, y, forecast, half_width
        )
        self.seen += len(x)
        return half_width

    def multiplier(self, x: Floats, level: float) -> Floats:
        z = NormalDist().inv_cdf((1 + LEVEL.check("level", level)) / 2)
        return _multiplier(self.tables, self.low, self.per_x, x, z)


@compiled(inline="always")
def _place(x: float, low: float, per_x: float) -> float:
    return min(max((x - low) * per_x, 0.0), KNOTS - 1 - 1e-9)


@compiled(inline="always")
def _q(tables: Floats, when: int, place: float, level: int) -> float:
    k = int(place)
    left, right = tables[when, k, level], tables[when, k + 1, level]
    return tables[when, KNOTS, level] * (left + (place - k) * (right - left))


@compiled(inline="always")
def _adjust(tables: Floats, when: int, place: float, level: int, gain: float) -> None:
    k = int(place)
    tables[when, KNOTS, level] *= 1 + gain
    tables[when, k, level] *= 1 + gain * (k + 1 - place)
    tables[when, k + 1, level] *= 1 + gain * (place - k)


@compiled
def _calibrate(
    tables: Floats,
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
        sd = np.sqrt(forecast[1, i])
        score = abs(y[i] - forecast[0, i]) / sd
        half_width[i] = _q(tables, issued, place, REPORTED) * sd
        slot = (seen + i) % delay if delay else 0
        for level in range(COUNT):
            q = _q(tables, issued, place, level)
            missed = score > q
            movable = (score < np.inf) & ((q > NARROWEST) | missed) & ((q < WIDEST) | (not missed))
            gain = gains[int(missed), level] * movable
            _adjust(tables, 0, place, level, gain)
            if delay:
                _adjust(tables, 1, pending[slot, COUNT], level, pending[slot, level])
                pending[slot, level] = gain
        if delay:
            pending[slot, COUNT] = place


@compiled
def _multiplier(tables: Floats, low: float, per_x: float, x: Floats, z: float) -> Floats:
    """q at a normal quantile z: linear between calibrated levels, in proportion to z beyond them."""
    out, q = np.empty(len(x)), np.empty(COUNT)
    inner = min(max(z, Z[0]), Z[-1])
    upper = 1
    while Z[upper] < inner:
        upper += 1
    share = (inner - Z[upper - 1]) / (Z[upper] - Z[upper - 1])
    for i in range(len(x)):
        for level in range(COUNT):
            q[level] = _q(tables, 0, _place(x[i], low, per_x), level)
        q[0] = min(q[0], q[1])  # a higher level is never narrower
        for level in range(2, COUNT):
            q[level] = max(q[level], q[level - 1])
        out[i] = (q[upper - 1] + share * (q[upper] - q[upper - 1])) * z / inner
    return out
