"""The work done for every row: forecast it, clip it if it is wild, and keep it for the next block."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.features import ECHO, ECHO_RATES, FEATURES, REPEAT
from driftlab.trackers.adaptive.knots import KNOTS, between

KEPT = 512  # rows; no block is longer
PLACE, Y, ERROR, RAW_ERROR = range(4)  # what is kept of a row
CURVE, ANCHOR, SHAPE, FLOOR = range(4)  # the curves that a forecast is made from
ECHOES = FEATURES - ECHO  # the running means of the anchor's errors, then the last y
LAST = ECHOES - 1
# A row is not wild if a quarter of the last 32 rows, or all the last 3 at its knot, were nearly as far off.
WITNESSES, NEIGHBOURS = 32, 3


class Rows:
    def __init__(self, delay: int) -> None:
        self.seen, self.surprise = 0, 0.0
        self.kept = np.zeros((4, KEPT))  # a ring
        self.nearby = np.zeros((KNOTS, NEIGHBOURS))  # the sizes of the latest errors at each knot
        self.echoes = np.zeros(ECHOES)
        self.past_echoes = np.zeros((delay + KEPT, ECHOES))  # a ring: as they stood before each row
        self.curves, self.weights = np.full((4, KNOTS), np.nan), np.zeros(FEATURES)

    def forecast_with(self, features: Floats, weights: Floats, floor: float) -> None:
        """No forecast will fall below `floor` times the shape of the noise."""
        self.weights = weights
        _combine(features, weights, floor, self.curves)

    def follow(
        self,
        place: Floats,
        y: Floats,
        at: Floats,
        out: Floats,
        start: int,
        due: int,
        limits: tuple[float, ...],
    ) -> int:
        """Take rows from `start` until `due` have been seen or they surprise; return the next row.

        `out` gets the forecast at `at` and the error at `place`. `limits` holds the noise, the number of
        times that size at which errors are clipped, and the surprise at which to stop.
        """
        state = self.curves, self.weights, self.echoes, self.past_echoes, self.kept, self.nearby
        start, self.seen, self.surprise = _follow(
            *state, self.seen, self.surprise, place, y, at, out, start, due, *limits
        )
        return start

    def read(self, at: Floats) -> Floats:
        return _read(self.curves, self.weights, self.echoes, at)

    def latest(self, count: int) -> Floats:
        return self.kept.take(np.arange(self.seen - count, self.seen) % KEPT, axis=1)

    def begin(self, last_y: float) -> None:
        """Forget the errors of the first rows, which had next to nothing to be forecast from."""
        self.hush()
        self.echoes[LAST] = last_y
        self.past_echoes[: self.seen] = self.echoes
        self.kept[RAW_ERROR] = self.nearby[:] = self.surprise = 0.0

    def hush(self) -> None:
        """Forget errors that were made with an anchor that is gone."""
        self.echoes[:LAST] = 0


@compiled(nogil=False)
def _combine(features: Floats, weights: Floats, floor: float, curves: Floats) -> None:
    for j in range(KNOTS):
        value = (1 - weights[REPEAT]) * features[j, FEATURES]
        for f in range(ECHO):
            value += weights[f] * features[j, f]
        curves[CURVE, j], curves[ANCHOR, j] = value, features[j, FEATURES]
        curves[SHAPE, j], curves[FLOOR, j] = features[j, ECHO], floor * features[j, ECHO]


@compiled(inline="always")
def _value(curves: Floats, which: int, place: float) -> float:
    j, right = between(place)
    return curves[which, j] + right * (curves[which, j + 1] - curves[which, j])


@compiled(inline="always")
def _forecast(curves: Floats, weights: Floats, echoes: Floats, place: float) -> float:
    echo = 0.0
    for e in range(LAST):
        echo += weights[ECHO + e] * echoes[e]
    value = _value(curves, CURVE, place) + echo * _value(curves, SHAPE, place)
    return max(value + weights[REPEAT] * echoes[LAST], _value(curves, FLOOR, place))


@compiled(nogil=False)
def _read(curves: Floats, weights: Floats, echoes: Floats, at: Floats) -> Floats:
    out = np.full(len(at), np.nan)
    for i in range(len(at)):
        if at[i] >= 0:
            out[i] = _forecast(curves, weights, echoes, at[i])
    return out


@compiled(nogil=False)
def _widened(limit: float, error: float, kept: Floats, seen: int, nearby: Floats) -> float:
    """The limit, raised as far as recent errors show that the noise or the curve has changed."""
    limit = max(limit, 4 * nearby.min())
    while limit < abs(error):
        far = 0
        for back in range(1, WITNESSES + 1):
            far += 4 * abs(kept[RAW_ERROR, (seen - back) % KEPT]) > limit
        if far < WITNESSES // 4:
            break
        limit *= 2
    return limit


@compiled(nogil=False)
def _follow(
    curves: Floats,
    weights: Floats,
    echoes: Floats,
    past_echoes: Floats,
    kept: Floats,
    nearby: Floats,
    seen: int,
    surprise: float,
    place: Floats,
    y: Floats,
    at: Floats,
    out: Floats,
    i: int,
    due: int,
    noise: float,
    clip: float,
    alarming: float,
) -> tuple[int, int, float]:
    past = seen % len(past_echoes)
    while i < len(y) and seen < due and surprise < alarming:
        if at[i] >= 0:
            out[0, i] = _forecast(curves, weights, echoes, at[i])
        if place[i] >= 0 and y[i] == y[i]:
            forecast, shape = _forecast(curves, weights, echoes, place[i]), _value(curves, SHAPE, place[i])
            out[1, i] = raw = y[i] - forecast
            error, target, knot = raw, y[i], int(place[i] + 0.5)
            if abs(raw) > clip * noise * shape:
                limit = _widened(clip * noise * shape, raw, kept, seen, nearby[knot])
                # Past four times the limit, a row counts the less the wilder it is.
                error = np.copysign(min(abs(raw), limit, limit / abs(raw) * 4 * limit), raw)
                target = forecast + error
            slot = seen % KEPT
            kept[PLACE, slot], kept[Y, slot] = place[i], target
            kept[ERROR, slot], kept[RAW_ERROR, slot] = error, raw
            for back in range(NEIGHBOURS - 1, 0, -1):
                nearby[knot, back] = nearby[knot, back - 1]
            nearby[knot, 0] = abs(raw)
            for e in range(ECHOES):
                past_echoes[past, e] = echoes[e]
            echoes[LAST] = target
            if seen:
                missed = (target - _value(curves, ANCHOR, place[i])) / shape
                for e in range(LAST):
                    echoes[e] += ECHO_RATES[e] * (missed - echoes[e])
                surprise = max(surprise + min((raw / (noise * shape)) ** 2, 9.0) - 2, 0.0)
            seen, past = seen + 1, past + 1 if past + 1 < len(past_echoes) else 0
        i += 1
    return i, seen, surprise
