import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from driftlab.parameters import declared
from driftlab.streams.base import BLOCK, Drift
from driftlab.streams.label_scenario import TRANSITIONS
from driftlab.streams.label_scenarios import LABEL_SCENARIOS, SEA, Clusters, NoDrift, Rotating

EVERY = pytest.mark.parametrize("kind", LABEL_SCENARIOS.values())


def test_the_default_is_the_papers_stream():
    stream = Clusters()
    X, y = stream.rows()
    assert X.shape == (100_000, 2)
    assert [drift.start // 100 for drift in stream.drifts] == [83, 249, 416, 583, 749, 916]
    assert stream.order == (0, 1, 0, 1, 0, 1, 0)
    assert y.mean() == pytest.approx(0.5, abs=0.01)
    np.testing.assert_allclose(stream._centres(), [[1, 1], [-1, 1], [-1, -1], [1, -1]])


@EVERY
def test_batching_changes_nothing(kind):
    stream = kind(chunks=400, seed=3)
    whole = stream.rows()
    for size in (7001, BLOCK):
        for column, parts in zip(whole, zip(*stream.batches(size), strict=True), strict=True):
            np.testing.assert_array_equal(column, np.concatenate(parts))
    np.testing.assert_array_equal(stream.bayes(BLOCK - 7, BLOCK + 53), stream.bayes()[BLOCK - 7 : BLOCK + 53])
    assert not np.array_equal(whole[0], replace(stream, seed=4).rows()[0])


@EVERY
def test_a_scenario_is_a_value_that_describes_itself(kind):
    stream = kind(chunks=50)
    X, y = stream.rows()
    assert kind.title and kind.__doc__.endswith(".")
    assert X.shape[1] == len(stream.feature_names)
    assert set(y) == set(range(len(stream.labels)))
    assert pickle.loads(pickle.dumps(stream)) == stream
    assert kind(**{name: getattr(stream, name) for name in declared(kind)}) == stream


@pytest.mark.parametrize("features, classes", [(2, 2), (2, 5), (6, 3)])
def test_the_bayes_rule_agrees_with_scipys_densities(features, classes):
    stream = Clusters(chunks=20, drift_count=0, features=features, classes=classes, noise=0)
    X, _ = stream.rows()
    density = [multivariate_normal(part[0], part[1:].T @ part[1:]).pdf(X) for part in stream._concept(0)]
    np.testing.assert_array_equal(stream.bayes(), np.reshape(density, (classes, 2, -1)).sum(1).argmax(0))


def test_rows_follow_their_concepts_gaussians():
    stream = Clusters(drift_count=0, noise=0, features=3)
    X, y = stream.rows()
    parts = stream._concept(0)[:2]
    second_moment = np.mean([part.T @ part for part in parts], axis=0)
    np.testing.assert_allclose(X[y == 0].mean(axis=0), parts[:, 0].mean(axis=0), atol=0.03)
    np.testing.assert_allclose(X[y == 0].T @ X[y == 0] / (y == 0).sum(), second_moment, atol=0.05)


@pytest.mark.parametrize(
    "stream", [Rotating(noise=0.2), Rotating(transition="incremental", classes=3), SEA()]
)
def test_where_a_rule_gives_the_label_only_noise_is_left(stream):
    assert (stream.bayes() != stream.rows()[1]).mean() == pytest.approx(stream.noise, abs=0.004)


@pytest.mark.parametrize("transition", ["gradual", "incremental"])
@pytest.mark.parametrize("width, drift", [(0.2, Drift(400, 600)), (0.001, Drift(500, 501))])
def test_a_transition_completes(transition, width, drift):
    stream = Rotating(chunks=10, drift_count=1, transition=transition, width=width, noise=0, turn=180)
    X, y = stream.rows()
    old = y == stream._rule(stream._concept(0), X)  # the new concept is its opposite
    assert stream.drifts == (drift,)
    assert old[: drift.start].all() and not old[drift.end :].any()
    if width == 0.2:
        assert old[400:450].mean() > 0.7 and old[550:600].mean() < 0.3


def test_amid_a_gradual_drift_the_bayes_rule_follows_the_likelier_concept():
    stream = Rotating(drift_count=1, transition="gradual", width=1, noise=0, turn=180)
    assert (stream.bayes() == stream.rows()[1]).mean() == pytest.approx(0.75, abs=0.005)


def test_which_concept_holds():
    rows = [0, 8332, 8333, 24_999, 41_665, 99_999]
    assert Clusters(concepts=3).concept_at(rows).tolist() == [0, 0, 1, 2, 0, 0]
    assert Clusters(returning=False).concept_at(rows).tolist() == [0, 0, 1, 2, 3, 6]
    assert NoDrift().drifts == () and not NoDrift().concept_at(rows).any()


def test_random_corners_move_the_centres():
    stream = Clusters(random_corners=True)
    assert len({stream._concept(index)[:, 0].round().tobytes() for index in range(20)}) > 2


@pytest.mark.parametrize("transition", TRANSITIONS)
@pytest.mark.parametrize("width", [0, 1])
def test_the_densest_drifts(transition, width):
    stream = Clusters(chunks=13, chunk_size=1, transition=transition, width=width)
    assert len(stream.rows()[1]) == len(stream.bayes()) == 13


def test_ten_million_rows_need_little_memory():
    tracemalloc.start()
    _, y = Clusters(chunks=100_000).rows(9_999_900)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(y) == 100 and peak < 5e6


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"chunks": 10**6}, "at most 10,000,000 rows"),
        ({"chunks": 11}, "twice drift_count"),
        ({"noise": 0.6}, "noise"),
        ({"transition": "slow"}, "transition"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Clusters(**settings)
