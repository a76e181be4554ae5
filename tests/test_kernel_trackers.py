import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import driftlab as dl
from driftlab.trackers.kernels import KERNELS, weight
from tests import naive

RANGE, GRID = (-3, 3), np.linspace(-3, 3, 101)


def sample(size, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, size)
    return x, np.sin(2 * x) + rng.normal(size=size)


def assert_literal(make, x, y, **settings):
    mean, residual, spread = naive.estimates(x, y, GRID, **settings)
    for variance, expected in {"residual": residual, "spread": spread}.items():
        tracker = make(variance=variance)
        tracker.update(x, y)
        np.testing.assert_allclose(tracker.estimate(GRID), [mean, expected], rtol=0, atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("memory", [{"lam": 0.99}, {"lam": 0.7}, {"W": 150}, {"W": 3}])
def test_trackers_equal_the_plain_sums(kernel, memory):
    kind = dl.WindowTracker if "W" in memory else dl.ForgettingTracker
    assert_literal(lambda **v: kind(RANGE, kernel=kernel, **memory, **v), *sample(400), name=kernel, **memory)


def test_the_stationary_estimator_equals_the_plain_sums_over_a_long_stream():
    assert_literal(lambda **v: dl.StationaryTracker(RANGE, H=0.2, **v), *sample(2500), H=0.2)


@given(st.integers(1, 60), st.integers(1, 120), st.floats(0.5, 6), st.floats(0, 0.4), st.integers(0, 99))
def test_any_window_equals_the_plain_sums(W, size, D, H, seed):
    make = lambda **v: dl.WindowTracker(RANGE, W=W, D=D, H=H, **v)  # noqa: E731
    assert_literal(make, *sample(size, seed), W=W, D=D, H=H)


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_integrates_to_one_within_its_support(name):
    kernel = KERNELS[name]
    u = np.linspace(-kernel.support, kernel.support, 4001)
    assert np.trapezoid([weight(kernel.code, at) for at in u], u) == pytest.approx(1, abs=1e-5)
    assert weight(kernel.code, kernel.support * 1.001) == 0


@pytest.mark.parametrize(
    ("scenario", "memory", "target", "amse", "deviation", "final"),
    [
        ("growing", {"lam": 0.99985}, "function", 0.1593, 0.0052, 0.128),
        ("growing", {"W": 11_000}, "function", 0.1632, 0.0051, 0.136),
        ("moving", {"lam": 0.999}, "function", 0.2230, 0.0038, 0.231),
        ("moving", {"W": 2100}, "function", 0.2363, 0.0041, 0.243),
        ("noisy", {"lam": 0.99991}, "variance", 1.927, 0.079, 1.65),
        ("noisy", {"W": 22_300}, "variance", 2.098, 0.082, 1.72),
    ],
)
def test_the_figures_of_a_literal_implementation(scenario, memory, target, amse, deviation, final):
    kind = dl.WindowTracker if "W" in memory else dl.ForgettingTracker
    runs = [dl.track(kind(RANGE, **memory), dl.scenario(scenario, seed=seed)) for seed in range(10)]
    assert np.mean([run.amse(target) for run in runs]) == pytest.approx(amse, abs=deviation)
    assert np.mean([run.rmse[int(target == "variance"), -1] for run in runs]) == pytest.approx(
        final, rel=0.15
    )


@pytest.mark.parametrize("variance", ["residual", "spread"])
@pytest.mark.parametrize("row", [0, 50])
def test_a_huge_value_leaves_no_trace_once_out_of_the_window(variance, row):
    x, y = sample(1000)
    spiked = y.copy()
    spiked[row] = 1e9
    clean, hit = (dl.WindowTracker(RANGE, W=200, variance=variance) for _ in range(2))
    clean.update(x, y)
    hit.update(x, spiked)
    np.testing.assert_allclose(hit.estimate(GRID), clean.estimate(GRID), atol=1e-9)


def test_a_region_that_the_inputs_have_left_becomes_a_gap():
    x, y = sample(2000)
    x[1000:] = abs(x[1000:])
    tracker = dl.WindowTracker(RANGE, W=300)
    tracker.update(x, y)
    assert np.isnan(tracker.estimate(GRID[GRID < -0.5])).all()
    assert np.isfinite(tracker.estimate(GRID[GRID > 0])).all()


def test_a_narrow_kernel_loses_no_sample_between_grid_points():
    for D in (0.01, 1e-9):
        tracker = dl.ForgettingTracker(RANGE, D=D)
        tracker.update(0.031, 7)
        assert tracker.predict(0.031) == 7
        assert np.isnan(tracker.predict(0.1))


def test_an_unset_bandwidth_is_a_third_of_the_range():
    assert dl.ForgettingTracker((10, 40)).bandwidth(1) == 10


def test_the_local_linear_fit_mends_the_edges():
    x, noise = sample(20_000)
    errors = []
    for kind in (dl.ForgettingTracker, dl.LocalLinearTracker):
        tracker = kind(RANGE, lam=0.9999, D=8)
        tracker.update(x, 10 * x + noise - np.sin(2 * x))
        errors.append(abs(tracker.predict([-3, 3]) - [-30, 30]).mean())
    assert errors[1] < errors[0] / 5


def test_the_series_equals_weighted_least_squares():
    x, y = sample(64 * 10 + 1)
    tracker = dl.SeriesTracker(RANGE, lam=0.998, terms=8)
    tracker.update(x, y)
    waves = lambda at: np.cos(np.outer((at + 3) / 6 * np.pi, range(8)))  # noqa: E731
    weighted = waves(x).T * 0.998 ** np.arange(len(x))[::-1]
    fit = np.linalg.solve(weighted @ waves(x) + np.diag(0.02 * np.arange(8) ** 2), weighted @ y)
    np.testing.assert_allclose(tracker.predict(GRID), waves(GRID) @ fit, atol=1e-9)
