"""Running scores of forecasts, overall, over time and along x. They need no truth, so files have them."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.trackers.base import Forecast

X_BINS = 10
ALPHA = 0.1  # forecasts carry 90% intervals
ROWS, SQUARED, VARIANCE_SQUARED, COVERED, WIDTH, INTERVAL_SCORE, UNANSWERED = range(7)


class ForecastScores:
    """Where a tracker has no estimate, the mean of the y that it had seen stands in for its forecast.

    So every tracker's RMSE is over the same rows, and none gains by keeping silent.
    """

    def __init__(self, x_range: tuple[float, float], n: Ints, delay: int = 0) -> None:
        self.x_edges = np.linspace(*x_range, X_BINS + 1)
        self.n = n
        self.by_time = np.zeros((len(n), 7))  # over the rows since the previous checkpoint
        self.by_x = np.zeros((X_BINS, 7))
        self._means = np.full(delay + 1, np.nan)  # a ring of the running mean of y

    def add(self, start: int, x: Floats, y: Floats, forecast: Forecast) -> None:
        _add(self.by_time, self.by_x, self._means, self.n, self.x_edges, start, x, y, *forecast)

    def summary(self) -> dict[str, float]:
        return {name: float(value) for name, value in figures(self.by_x.sum(axis=0)).items()}


def figures(sums: Floats) -> dict[str, Floats]:
    """Scores from rows of sums; NaN where there was nothing to score."""
    rows, answered = sums[..., ROWS], sums[..., ROWS] - sums[..., UNANSWERED]
    with np.errstate(invalid="ignore"):
        return {
            "rmse": np.sqrt(sums[..., SQUARED] / rows),
            "variance_rmse": np.sqrt(sums[..., VARIANCE_SQUARED] / answered),
            "coverage": sums[..., COVERED] / answered,
            "width": sums[..., WIDTH] / answered,
            "interval_score": sums[..., INTERVAL_SCORE] / answered,
            "unanswered": sums[..., UNANSWERED],
        }


@compiled
def _add(
    by_time: Floats,
    by_x: Floats,
    means: Floats,
    n: Ints,
    x_edges: Floats,
    start: int,
    x: Floats,
    y: Floats,
    mean: Floats,
    variance: Floats,
    low: Floats,
    high: Floats,
) -> None:
    look, slot, terms = 0, (start - 1) % len(means), np.zeros(7)
    per_x = X_BINS / (x_edges[-1] - x_edges[0])
    for i in range(len(x)):
        previous = means[slot] if start + i else 0.0
        slot = slot + 1 if slot + 1 < len(means) else 0
        stand_in = means[slot]
        means[slot] = previous + (y[i] - previous) / (start + i + 1)
        if np.isnan(stand_in):
            continue  # no row could be known yet
        answered = high[i] >= low[i]
        squared = (y[i] - (stand_in if np.isnan(mean[i]) else mean[i])) ** 2
        miss = max(low[i] - y[i], y[i] - high[i], 0.0)
        terms[ROWS], terms[SQUARED], terms[UNANSWERED] = 1, squared, not answered
        terms[VARIANCE_SQUARED] = (squared - variance[i]) ** 2 if answered else 0.0
        terms[COVERED] = answered and miss == 0
        terms[WIDTH] = high[i] - low[i] if answered else 0.0
        terms[INTERVAL_SCORE] = terms[WIDTH] + 2 / ALPHA * miss if answered else 0.0
        while n[look] <= start + i:
            look += 1
        column = int(min(max((x[i] - x_edges[0]) * per_x, 0.0), X_BINS - 1))
        for term in range(7):
            by_time[look, term] += terms[term]
            by_x[column, term] += terms[term]
