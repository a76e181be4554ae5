"""What every tracker in the catalogue must do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import driftlab as dl
from driftlab.catalogue import TRACKERS

RANGE, GRID = (-3, 3), np.linspace(-3, 3, 31)
X, Y = dl.scenario("sudden", length=3000).rows()


@pytest.fixture(params=TRACKERS, scope="module")
def make(request):
    return lambda x_range=RANGE, **more: TRACKERS[request.param].kind(x_range, **more)


def everything(tracker, grid=GRID):
    return np.array([*tracker.estimate(grid), *tracker.predict_interval(grid)])


def fed(tracker, x=X, y=Y):
    tracker.update(x, y)
    return tracker


def test_there_is_no_estimate_before_any_data(make):
    assert np.isnan(everything(make())).all()


@settings(max_examples=8)
@given(cuts=st.lists(st.integers(0, 600), max_size=6), delay=st.sampled_from([0, 1, 70]))
def test_batching_changes_nothing(make, cuts, delay):
    whole, pieces = make(delay=delay), make(delay=delay)
    expected = whole.test_then_train(X[:600], Y[:600])
    parts = [pieces.test_then_train(X[rows], Y[rows]) for rows in np.split(np.arange(600), sorted(cuts))]
    np.testing.assert_array_equal(np.concatenate(parts, axis=1), expected)
    np.testing.assert_array_equal(everything(pieces), everything(whole))


@pytest.mark.parametrize("delay", [0, 25])
def test_a_forecast_uses_only_the_rows_before_the_delay(make, delay):
    forecast = make(delay=delay).test_then_train(X[:400], Y[:400])
    tracker = make(delay=delay)
    for known in range(400 - delay):
        row = known + delay
        said = [tracker.predict(X[row]), tracker.predict_variance(X[row]), *tracker.predict_interval(X[row])]
        np.testing.assert_allclose([column[row] for column in forecast], said, rtol=1e-9, atol=1e-12)
        tracker.update(X[known], Y[known])


def test_an_offset_leaves_the_variance(make):
    shifted = fed(make(), y=Y + 1e9)
    np.testing.assert_allclose(shifted.predict_variance(GRID), fed(make()).predict_variance(GRID), rtol=1e-4)


def test_units_do_not_matter(make):
    scaled = fed(make((-3000, 3000)), X * 1000, Y / 1000)
    np.testing.assert_allclose(scaled.predict(GRID * 1000) * 1000, fed(make()).predict(GRID), atol=1e-6)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([0, np.nan], [1, 2], r"x\[1\] is nan"),
        ([0, 1], [1, np.inf], r"y\[1\] is inf"),
        ([0, 1], [1], "same length"),
        (["a"], [1], "x must hold numbers"),
        ([[0, 1]], [[1, 2]], "one-dimensional"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(make, x, y, cause):
    tracker = fed(make(delay=3))
    before = pickle.dumps(tracker)
    with pytest.raises(ValueError, match=cause):
        tracker.update(x, y)
    assert pickle.dumps(tracker) == before


@pytest.mark.parametrize("x_range", [(1, 1), (2, 1), (0, np.inf), (1, 2, 3), None])
def test_a_bad_range_is_refused(make, x_range):
    with pytest.raises(ValueError, match="x_range"):
        make(x_range)


@pytest.mark.parametrize(
    "bad", [{"lam": 0}, {"lam": 1.1}, {"lam": np.nan}, {"D": 0}, {"H": -1}, {"kernel": "box"}, {"delay": 0.5}]
)
def test_a_parameter_out_of_range_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        dl.ForgettingTracker(RANGE, **bad)


def test_memory_does_not_grow(make):
    x, y = dl.scenario("stationary", length=60_000).rows()
    tracker = fed(make(delay=10), x[:20_000], y[:20_000])
    size = len(pickle.dumps(tracker))
    assert len(pickle.dumps(fed(tracker, x[20_000:], y[20_000:]))) < size * 1.05


def test_a_pickled_tracker_goes_on_exactly(make):
    resumed = pickle.loads(pickle.dumps(fed(make(delay=5), X[:1234], Y[:1234])))
    np.testing.assert_array_equal(
        everything(fed(resumed, X[1234:], Y[1234:])), everything(fed(make(delay=5)))
    )


def test_pandas_objects_and_numbers_work_as_arrays_do(make):
    tracker = fed(make(), pd.Series(X, index=np.arange(3000)[::-1]), pd.Series(Y).astype("Float64"))
    assert tracker.predict(0.5) == fed(make()).predict(pd.Series([0.5]))[0]
    assert isinstance(tracker.predict(0.5), float)


def test_a_constant_target_has_no_noise(make):
    tracker = fed(make(), y=np.full(3000, 2.5))
    np.testing.assert_allclose(everything(tracker), np.outer([2.5, 0, 2.5, 2.5], np.ones(31)), atol=1e-6)


@pytest.mark.parametrize("scenario", ["recurring", "heavy_tails"])
def test_intervals_hold_their_level_under_drift(make, scenario):
    x, y = dl.scenario(scenario, length=30_000).rows()
    tracker, covered = make(), {0.5: [], 0.8: [], 0.9: [], 0.99: []}
    for rows in np.split(np.arange(30_000), 1500):
        for level, hits in covered.items():
            low, high = tracker.predict_interval(x[rows], level)
            hits.append((low <= y[rows]) & (y[rows] <= high))
        tracker.update(x[rows], y[rows])
    for level, hits in covered.items():
        assert np.mean(hits) == pytest.approx(level, abs=0.02)
