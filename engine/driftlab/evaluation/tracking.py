"""The one run loop for trackers: test, then train, and look at the whole curve at checkpoints."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.evaluation.forecasts import ForecastScores
from driftlab.parameters import expect
from driftlab.streams.base import BLOCK, CurveStream, Drift
from driftlab.streams.scenario import Scenario
from driftlab.trackers.base import Forecast, Tracker

CHECKPOINTS = 200
GRID_POINTS = 101  # (30)
TARGETS = {"function": "Function", "variance": "Variance"}

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Tracking:
    """One tracker's run on one stream."""

    grid: Floats
    n: Ints  # the number of samples seen at each checkpoint
    weights: Floats  # the share of the stream that each checkpoint stands for
    estimates: Floats  # [function or variance, checkpoint, grid point]
    truth: Floats | None  # likewise; a file has none
    band: Floats | None  # [low or high, checkpoint, grid point], at 90%
    status: dict[str, Floats]  # what a self-tuning method was doing at each checkpoint
    forecasts: ForecastScores

    @cached_property
    def rmse(self) -> Floats:
        """[function or variance, checkpoint]. A gap counts as an estimate of 0."""
        if self.truth is None:
            raise ValueError("a file has no true curve to score against; use its forecasts")
        return np.sqrt(np.mean((np.nan_to_num(self.estimates) - self.truth) ** 2, axis=2))  # (31, 32)

    def amse(self, target: str = "function") -> float:
        return float(self.rmse[list(TARGETS).index(target)] @ self.weights)  # (35)

    def summary(self) -> dict[str, float]:
        scored = {} if self.truth is None else {"amse": self.amse(), "variance_amse": self.amse("variance")}
        return scored | self.forecasts.summary()


def track(
    tracker: Tracker,
    stream: CurveStream,
    checkpoints: int = CHECKPOINTS,
    band: bool = False,
    progress: Progress | None = None,
    export: Callable[[int, Forecast], None] | None = None,
) -> Tracking:
    """Run a tracker over a stream. `export` gets each batch's first row and its forecasts.

    aMSE is estimated from about `checkpoints` looks; with as many as there are rows it is exact.
    """
    expect("tracker", tracker, Tracker, "a tracker")
    expect("stream", stream, CurveStream, "a scenario for trackers, or a RecordedCurve")
    grid = np.linspace(*stream.x_range, GRID_POINTS)
    n, weights = plan(stream.length, stream.drifts, checkpoints)
    scores = ForecastScores(stream.x_range, n, tracker.delay)
    estimates, bands, statuses = [], [], []
    for start in range(0, stream.length, BLOCK):
        x, y = stream.rows(start, start + BLOCK)
        looks = (n[(n > start) & (n <= start + len(x))] - start).tolist()
        parts = []
        for part, (first, stop) in enumerate(pairwise([0, *looks, len(x)])):
            parts.append(tracker.test_then_train(x[first:stop], y[first:stop]))
            if part < len(looks):
                estimates.append(tracker.estimate(grid))
                statuses.append(tracker.status)
                if band:
                    bands.append(tracker.predict_interval(grid))
        forecast = Forecast(*map(np.concatenate, zip(*parts, strict=True)))
        scores.add(start, x, y, forecast)
        if export:
            export(start, forecast)
        if progress:
            progress((start + len(x)) / stream.length)
    return Tracking(
        grid=grid,
        n=n,
        weights=weights,
        estimates=np.stack(estimates, axis=1),
        truth=_truth(stream, checkpoints) if isinstance(stream, Scenario) else None,
        band=np.stack(bands, axis=1) if band else None,
        status={name: np.array([status[name] for status in statuses]) for name in statuses[0]},
        forecasts=scores,
    )


def plan(length: int, drifts: tuple[Drift, ...], checkpoints: int) -> tuple[Ints, Floats]:
    """Where to look, and each look's weight: the middles of even slices of the stream, and its end.

    The error moves fastest after the start and after a sudden drift, so slices are finer there.
    """
    width = length / checkpoints
    onsets = [0, *(drift.start for drift in drifts if drift.start == drift.end)]
    finer = np.add.outer(onsets, width * np.array([0, 1 / 128, 1 / 32, 1 / 8, 1 / 4, 1 / 2]))
    edges = np.append(np.linspace(0, length, min(checkpoints, length) + 1), finer)
    edges = np.unique(edges.round().clip(0, length)).astype(np.int64)
    n, weights = (edges[:-1] + edges[1:] + 1) // 2, np.diff(edges) / length
    return (n, weights) if n[-1] == length else (np.append(n, length), np.append(weights, 0.0))


@lru_cache(maxsize=16)
def _truth(scenario: Scenario, checkpoints: int) -> Floats:
    n, _ = plan(scenario.length, scenario.drifts, checkpoints)
    return scenario.truth(np.linspace(*scenario.x_range, GRID_POINTS), n)
