import numpy as np
import pytest

import driftlab as dl
from driftlab.catalogue import CURVES
from driftlab.streams.base import BLOCK
from driftlab.streams.scenarios import swing, wave


@pytest.mark.parametrize("name", CURVES)
def test_samples_scatter_about_the_truth_with_the_true_variance(name):
    scenario = dl.scenario(name)
    x, y = scenario.rows()
    n = np.arange(1.0, len(x) + 1)
    standard = (y - scenario.curve(x, n)) / np.sqrt(scenario.variance(x, n))
    assert abs(standard.mean()) < 0.015
    assert standard.var() == pytest.approx(1, abs=0.25 if name == "heavy_tails" else 0.02)
    assert x.min() >= -3 and x.max() <= 3


@pytest.mark.parametrize("name", CURVES)
def test_batching_and_seeds(name):
    scenario = dl.scenario(name, length=BLOCK + 100, seed=1)
    whole = np.array(scenario.rows())
    np.testing.assert_array_equal(np.concatenate(list(scenario.batches(7001)), axis=1), whole)
    assert not np.array_equal(dl.scenario(name, length=BLOCK + 100, seed=2).rows(), whole)


def test_known_values():
    assert dl.scenario("moving").truth([4], [100_000])[:, 0, 0] == pytest.approx([5, 10**0.75])
    assert dl.scenario("noisy").truth([0], [1])[:, 0, 0] == pytest.approx([10, 5])
    assert dl.scenario("growing", noise=2).truth([1.5], [1])[:, 0, 0] == pytest.approx([2 * np.sin(3.5), 4])


@pytest.mark.parametrize(("name", "start", "end"), [("gradual", 400, 600), ("sudden", 500, 500)])
def test_a_drift_has_only_the_old_curve_before_it_and_the_new_after_it(name, start, end):
    scenario = dl.scenario(name, length=1000, noise=0)
    x, y = scenario.rows()
    assert [(drift.start, drift.end) for drift in scenario.drifts] == [(start, end)]
    np.testing.assert_allclose(y[:start], wave(x[:start]))
    np.testing.assert_allclose(y[end:], swing(x[end:]))


def test_change_points_follow_length_and_speed():
    assert [d.start for d in dl.scenario("recurring", length=800, speed=0.5).drifts] == [200, 400, 600]


@pytest.mark.parametrize("transition", ["sudden", "gradual", "incremental"])
@pytest.mark.parametrize("noise_kind", ["gaussian", "outliers"])
def test_a_chain_of_curves_recurs(transition, noise_kind):
    scenario = dl.scenario(
        "custom",
        curves=["0", "10"],
        s="1",
        turns=3,
        length=90_000,
        transition=transition,
        noise_kind=noise_kind,
    )
    assert scenario.truth([0], [1, 45_000, 90_000])[0, :, 0].tolist() == [0, 10, 0]
    x, y = scenario.rows()
    n = np.arange(1.0, 90_001)
    assert np.mean((y - scenario.curve(x, n)) ** 2 / scenario.variance(x, n)) == pytest.approx(1, abs=0.1)


def test_a_transition_of_one_row_completes():
    scenario = dl.scenario(
        "custom", curves=["0", "1"], noise=0, turns=2, length=200, transition="gradual", width=0.01
    )
    _, y = scenario.rows()
    assert not y[:99].any() and y[101:].all()
