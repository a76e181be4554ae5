import pickle

import numpy as np
import pytest

import driftlab as dl
from benchmarks.adaptive import coverage, real_stream
from driftlab.streams.scenarios import swing, wave
from driftlab.trackers.adaptive import knots
from driftlab.trackers.adaptive.memories import SPANS, Memories
from driftlab.trackers.adaptive.smoother import PENALTIES, REACH, Smoother

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

GRID = np.linspace(-3, 3, 101)


def sample(curve, rows, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, rows)
    return x, curve(x) + noise * rng.standard_normal(rows)


def fitted(x, y, delay=0):
    tracker = dl.AdaptiveTracker((-3, 3), delay=delay)
    tracker.update(x, y)
    return tracker


def error(tracker, curve):
    return np.sqrt(np.mean((tracker.predict(GRID) - curve(GRID)) ** 2))


def test_the_smoother_matches_dense_algebra():
    x, y = sample(wave, 300)
    place, noise = knots.places(x, -3.0, 3.0), 1.5
    basis = np.maximum(1 - abs(place[:, None] - np.arange(knots.KNOTS)), 0)
    smoother, target = Smoother(wave(GRID)), basis.T @ (y - y.mean())
    fits, evidence = [], smoother.log_prior.copy()
    for p in range(PENALTIES):
        lower = sum(np.diag(smoother.penalties[k:, k, p], -k) for k in range(REACH + 1))
        matrix = basis.T @ basis + lower + np.tril(lower, -1).T
        fits.append(np.linalg.solve(matrix, target))
        evidence[p] += (fits[-1] @ target / noise**2 - np.linalg.slogdet(matrix)[1]) / 2
    expected = y.mean() + np.average(fits, axis=0, weights=np.exp(evidence - evidence.max()))
    np.testing.assert_allclose(smoother.fit(knots.summed(place, y), noise), expected, atol=1e-5)


def test_a_single_memory_in_use_is_its_span():
    place = np.linspace(0, 100, 100)
    memories = Memories(place, place)
    for _ in range(200):
        memories.add(place, place)
    third = np.array([0, 0, 1, 1, 1, 1, 1.0])
    assert memories.in_use(third, 0) == pytest.approx(SPANS[2])
    assert memories.in_use(0 * third, 900) == pytest.approx(21_000, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "memory", "lead"),
    [("growing", 7000, 1.8), ("moving", 1100, 1.6), ("incremental", 1000, 1.8), ("recurring", 300, 3.5)],
)
def test_it_beats_a_well_tuned_forgetting_tracker(name, memory, lead):
    stream = dl.scenario(name, 7)
    ours = dl.track(dl.AdaptiveTracker(stream.x_range), stream)
    paper = dl.track(dl.ForgettingTracker(stream.x_range, lam=1 - 1 / memory), stream)
    assert paper.amse() > lead * ours.amse()
    assert paper.amse("variance") > 2 * ours.amse("variance")
    assert 0.88 < ours.summary()["coverage"] < 0.92


def test_a_still_curve_gets_a_long_memory_and_no_restart():
    tracker = dl.AdaptiveTracker((-3, 3))
    assert tracker.status == {"memory": 0, "restarts": 0, "concept": -1}
    tracker.update(*sample(wave, 50_000))
    assert tracker.status["memory"] > 15_000
    assert tracker.status["restarts"] == 0


def test_a_curve_that_returns_is_recognised():
    tracker, seen = dl.AdaptiveTracker((-3, 3)), []
    for turn, curve in enumerate([wave, swing, wave, np.sin, swing, wave]):
        x, y = sample(curve, 5000, seed=turn)
        tracker.update(x[:300], y[:300])
        if tracker.status["concept"] >= 0:
            assert error(tracker, curve) < 0.7 * error(fitted(x[:300], y[:300]), curve)
        tracker.update(x[300:], y[300:])
        seen.append((tracker.status["restarts"], tracker.status["concept"]))
    assert seen == [(0, -1), (1, -1), (2, 0), (3, -1), (4, 1), (5, 0)]


@pytest.mark.parametrize("delay", [0, 40])
def test_batching_and_pickling_change_nothing_across_restarts(delay):
    x, y = dl.scenario("recurring", 3, length=8000).rows()
    x[::97] = 5
    whole, parts = dl.AdaptiveTracker((-3, 3), delay=delay), dl.AdaptiveTracker((-3, 3), delay=delay)
    expected, forecasts = whole.test_then_train(x, y), []
    for rows in np.split(np.arange(len(x)), [1, 2, 15, 17, *range(1000, 1100), 3010, 7000]):
        forecasts.append(parts.test_then_train(x[rows], y[rows]))
        parts = pickle.loads(pickle.dumps(parts))
    assert whole.status["restarts"] >= 5
    np.testing.assert_array_equal(np.concatenate(forecasts, axis=1), expected)


def test_memory_is_bounded_however_many_concepts_pass():
    tracker, sizes = dl.AdaptiveTracker((-3, 3)), []
    for turn in range(60):
        x, y = sample(wave, 600, seed=turn)
        tracker.update(x, y + 5 * np.sin(2 * x + turn**2))
        sizes.append(len(pickle.dumps(tracker)))
    assert tracker.status["restarts"] > 30
    assert max(sizes[40:]) < 1.05 * max(sizes[20:40])


@pytest.mark.parametrize("unit", [1e-90, 1e-3, 1e90])
def test_any_units_give_the_same_answer(unit):
    x, y = dl.scenario("sudden", 1, length=6000).rows()
    scaled = dl.AdaptiveTracker((-3000, 3000))
    scaled.update(1000 * x, unit * y)
    found = scaled.estimate(1000 * GRID) / [[unit], [unit**2]]
    np.testing.assert_allclose(found, fitted(x, y).estimate(GRID), atol=1e-4)


@pytest.mark.parametrize("wild", [1e3, -1e9, 1e100])
@pytest.mark.parametrize(
    "rows", [[0], [1], [15], [16], [17], [3000], range(3000, 3005), range(50, 5000, 500)]
)
def test_wild_values_do_no_lasting_harm(rows, wild):
    x, y = sample(wave, 8000)
    y[list(rows)] = wild
    tracker = fitted(x, y)
    assert error(tracker, wave) < 0.1
    np.testing.assert_allclose(tracker.predict_variance(GRID), 1, atol=0.3)


@pytest.mark.parametrize("wild", [-200, 1e9])
def test_it_recovers_from_a_long_run_of_wild_values(wild):
    x, y = sample(wave, 10_000)
    y[3000:3100] = wild
    tracker = fitted(x, y)
    assert error(tracker, wave) < 0.1
    np.testing.assert_allclose(tracker.predict_variance(GRID), 1, atol=0.3)


def test_rows_outside_the_range_are_passed_over():
    x, y = sample(wave, 2000)
    tracker = fitted(np.insert(x, [0, 500], [1e50, -3.1]), np.insert(y, [0, 500], 1e6))
    np.testing.assert_array_equal(tracker.estimate(GRID), fitted(x, y).estimate(GRID))
    assert np.isnan(tracker.estimate([-3.01, 3.01])).all()


@pytest.mark.parametrize("level", [0, 5])
def test_it_wakes_from_a_constant_start(level):
    x, y = sample(wave, 8000)
    y[:2000] = level
    tracker = fitted(x, y)
    assert error(tracker, wave) < 0.1
    np.testing.assert_allclose(tracker.predict_variance(GRID), 1, atol=0.3)


def test_it_follows_a_fall_to_silence_and_back():
    x, y = sample(wave, 20_000)
    y[4000:12_000] = 0
    tracker = fitted(x[:12_000], y[:12_000])
    np.testing.assert_allclose(tracker.estimate(GRID), 0, atol=1e-3)
    tracker.update(x[12_000:], y[12_000:])
    assert error(tracker, wave) < 0.1
    np.testing.assert_allclose(tracker.predict_variance(GRID), 1, atol=0.3)


def test_a_narrow_change_far_beyond_the_noise_is_not_taken_for_wild_values():
    def bumped(x):
        return np.sin(x) + 5 * np.maximum(1 - abs(x - 1.2) / 0.12, 0)

    tracker = fitted(*sample(np.sin, 5000, noise=0.001))
    tracker.update(*sample(bumped, 3000, noise=0.001, seed=1))
    assert error(tracker, bumped) < 0.02


@pytest.mark.parametrize("seed", range(4))
def test_a_stale_concept_does_not_set_off_restart_after_restart(seed):
    x, noise = sample(np.zeros_like, 30_000, 0.005, seed)
    y = np.tanh(2 * x - np.arange(len(x)) / 25_000) + noise
    y[:3000] += 0.2 * np.sin(x[:3000])
    tracker = fitted(x, y)
    assert tracker.status["restarts"] < 10
    assert error(tracker, lambda x: np.tanh(2 * x - 1.2)) < 0.005


def test_it_learns_a_rare_event_rate():
    x, y = sample(np.zeros_like, 30_000)
    events = y > 1.645
    events[:100] = False
    assert fitted(x, events).predict(GRID).mean() == pytest.approx(0.05, abs=0.01)


def test_a_curve_without_noise_is_met_closely():
    assert error(fitted(*sample(wave, 5000, noise=0)), wave) < 0.01


def test_one_value_of_x_is_enough():
    _, y = sample(np.ones_like, 3000)
    np.testing.assert_allclose(fitted(np.zeros(3000), y).estimate([0]), 1, atol=0.15)


def test_it_copies_correlated_noise_only_when_that_helps_at_the_delay():
    x, noise = sample(np.zeros_like, 20_000)
    y = wave(x) + np.convolve(noise, np.full(25, 0.2))[: len(x)]  # of variance 1, and unrelated 25 rows on
    near, far = (dl.AdaptiveTracker((-3, 3), delay=d).test_then_train(x, y).mean for d in (0, 100))
    assert np.std((y - near)[2000:]) < 0.4
    assert np.std((y - far)[2000:]) < 1.05 * np.std((y - wave(x))[2000:])


def test_intervals_hold_in_each_band_of_wind_speed(data):
    stream = real_stream("T1.csv")
    x, y = stream.rows()
    forecast = dl.AdaptiveTracker(stream.x_range).test_then_train(x, y)
    np.testing.assert_allclose(coverage(x, y, forecast, np.arange(4, 17, 2)), 0.9, atol=0.05)
