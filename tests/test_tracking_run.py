import numpy as np
import pytest

import driftlab as dl
from driftlab.streams.base import BLOCK

RANGE = (-3, 3)


def test_a_checkpoint_at_every_row_gives_equation_35():
    stream, tracker, errors = dl.scenario("sudden", length=300), dl.WindowTracker(RANGE, W=20), []
    grid = np.linspace(-3, 3, 101)
    for n, (x, y) in enumerate(stream.batches(1), 1):
        tracker.update(x, y)
        errors.append(np.sqrt(np.mean((np.nan_to_num(tracker.predict(grid)) - stream.curve(grid, n)) ** 2)))
    run = dl.track(dl.WindowTracker(RANGE, W=20), stream, checkpoints=300)
    assert run.amse() == pytest.approx(np.mean(errors), abs=1e-12)


@pytest.mark.parametrize("name", ["moving", "recurring"])
def test_the_default_checkpoints_come_within_two_percent(name):
    stream = dl.scenario(name, length=30_000)
    exact, sampled = (
        dl.track(dl.ForgettingTracker(RANGE, lam=0.997), stream, n).amse() for n in (30_000, 200)
    )
    assert sampled == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("delay", [0, 40])
def test_forecast_scores_equal_plain_means(delay):
    stream = dl.scenario("virtual", length=BLOCK + 500)
    x, y = stream.rows()
    mean, _, low, high = dl.WindowTracker(RANGE, W=30, delay=delay).test_then_train(x, y)
    summary = dl.track(dl.WindowTracker(RANGE, W=30, delay=delay), stream).summary()
    known_mean = (np.cumsum(y) / np.arange(1, len(y) + 1))[: -1 - delay]
    filled = np.where(np.isnan(mean[1 + delay :]), known_mean, mean[1 + delay :])
    answered = ~np.isnan(low)
    assert summary["unanswered"] == (~answered).sum() - 1 - delay > 0
    assert summary["rmse"] == pytest.approx(np.sqrt(np.mean((filled - y[1 + delay :]) ** 2)))
    assert summary["coverage"] == pytest.approx(((low <= y) & (y <= high))[answered].mean())
    assert summary["width"] == pytest.approx(np.nanmean(high - low))
