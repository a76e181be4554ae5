"""What each lesson claims is what the engine shows."""

from dataclasses import replace

import pytest

import driftlab as dl
from driftlab.catalogue import CURVES
from driftlab.lessons import LESSONS


def run(topic, changes=None):
    experiment = LESSONS[topic].experiment
    for path, value in (changes or {}).items():
        experiment = experiment.set(path, value)
    return dl.run(experiment).results


def test_every_lesson_has_a_test_and_controls_that_exist():
    for topic, lesson in LESSONS.items():
        assert f"test_{topic}" in globals()
        assert 1 <= len(lesson.controls) <= 2
        assert all(path == "stream" or lesson.experiment.has(path) for path in lesson.controls)


def test_kinds():
    lesson = LESSONS["kinds"]
    for name in lesson.controls["stream"]:
        (result,) = dl.run(replace(lesson.experiment, stream=CURVES.part(name))).results
        real = (result.truth[0] != result.truth[0, 0]).any()
        assert real == (name != "virtual") == (result.rmse[0, result.n > 5000].max() > 0.5)


def test_forgetting():
    stationary, forgetting = run("forgetting")
    assert stationary.rmse[0, -1] > stationary.rmse[0, 100] > stationary.rmse[0, 30] > 2 * forgetting.amse()
    faster = run("forgetting", {"stream.speed": 2})
    assert faster[0].amse() - faster[1].amse() > stationary.amse() - forgetting.amse()


def assert_lowest_in_the_middle(topic, path, values):
    errors = [run(topic, {path: value})[0].amse() for value in values]
    assert errors[0] > errors[1] > errors[2] < errors[3] < errors[4]


def test_memory():
    assert_lowest_in_the_middle("memory", "models.0.lam", [0.95, 0.997, 0.999, 0.9997, 0.99995])


def test_bandwidth():
    assert_lowest_in_the_middle("bandwidth", "models.0.D", [0.3, 1, 2, 5, 20])


def test_window():
    forgetting, window = (result.rmse[0] for result in run("window"))
    n = run("window")[0].n
    before, soon, later = (
        (n > 25_000) & (n < 50_000),
        (n > 50_500) & (n < 56_000),
        (n > 60_000) & (n < 64_000),
    )
    assert forgetting[before].mean() == pytest.approx(window[before].mean(), rel=0.15)
    assert (forgetting[soon] < window[soon]).all() and (window[later] < forgetting[later]).all()
    assert window[later].mean() == pytest.approx(window[before].mean(), rel=0.3)


def test_noise():
    forgetting, stationary = run("noise")
    assert stationary.estimates[1, -1].mean() < 0.92 * stationary.truth[1, -1].mean()
    assert forgetting.estimates[1, -1].mean() == pytest.approx(forgetting.truth[1, -1].mean(), rel=0.04)
    assert stationary.amse() < forgetting.amse()


def test_submodels():
    mlp, d25 = (result.summary() for result in run("submodels"))
    assert d25["restoration_time"] < mlp["restoration_time"] / 3
    active = run("submodels")[1].active
    assert (active[1:] < active[:-1]).any()
    new = [result.summary()["accuracy"] for result in run("submodels", {"stream.returning": False})]
    assert new[1] - new[0] < d25["accuracy"] - mlp["accuracy"]


def test_recovery():
    mlp, majority = (result.summary() for result in run("recovery"))
    assert majority["loss"] < mlp["loss"] / 4 and majority["restoration_time"] < mlp["restoration_time"] / 10
    assert majority["accuracy"] == pytest.approx(0.5, abs=0.01)
