import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from driftlab.learners.detectors import DETECTORS
from driftlab.learners.dropout import DropoutMLP
from driftlab.learners.mlp import MLP
from driftlab.learners.network import WEIGHT, descend, propagate
from driftlab.learners.scaling import new_scales, observe, scaled
from driftlab.streams.label_scenarios import Clusters, Rotating

DRIFTING = Clusters(chunks=240, seed=2)


def forward(W, V, gain, X):
    hidden = np.maximum(X @ W[:-1] + W[-1], 0) * gain
    return hidden, softmax(np.column_stack([np.zeros(len(X)), hidden @ V[:, :-1].T + V[:, -1]]), axis=1)


def run(learner, X, y, size=100):
    """The accuracy on each chunk, through the public calls."""
    scores = []
    for start in range(0, len(y), size):
        rows, labels = X[start : start + size], y[start : start + size]
        scores.append(np.mean(learner.predict(rows) == labels))
        learner.update(rows, labels)
    return np.array(scores)


@pytest.mark.parametrize("features, classes", [(2, 2), (5, 4)])
def test_gradients_match_finite_differences(features, classes):
    rng = np.random.default_rng(0)
    W, V, X = (
        rng.normal(size=shape).astype("f") for shape in [(features + 1, 7), (classes - 1, 8), (45, features)]
    )
    y, gain = rng.integers(classes, size=45), np.float32([1, 1, 0, 1, 0.75, 1, 1])
    p, gradients = np.empty((45, classes)), [np.zeros_like(W), np.zeros_like(V)]
    propagate(W[None], V[None], gain, X, y, p, *gradients)
    exact = [W.astype(float), V.astype(float)]
    np.testing.assert_allclose(p, forward(*exact, gain, X)[1], atol=1e-5)
    for layer, gradient in zip(exact, gradients, strict=True):
        for place in np.ndindex(layer.shape):
            losses = []
            for nudge in (1e-6, -2e-6):
                layer[place] += nudge
                losses.append(-np.log(forward(*exact, gain, X)[1][np.arange(45), y]).mean())
            layer[place] += 1e-6
            assert gradient[place] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-5)


def test_adam_matches_its_equations():
    layer, weights, m, v = np.zeros((3, 2, 4), "f"), 0, 0, 0
    for t, gradient in enumerate(np.random.default_rng(0).normal(size=(20, 2, 4)), 1):
        descend(layer, gradient.astype("f"), 0.01, t)
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        weights = weights - 0.01 * m / (1 - 0.9**t) / np.sqrt(v / (1 - 0.999**t))
    np.testing.assert_allclose(layer[WEIGHT], weights, atol=1e-6)


class NaivePool:
    """The paper's method, step by step in NumPy, from the state of a learner that has seen one chunk."""

    def __init__(self, learner):
        first = learner.submodels[0]
        self.pool = [(first.inner[WEIGHT].astype(float), first.outer[WEIGHT].astype(float), first.dropped)]
        self.active, self.masks, self.share = 0, deepcopy(learner._masks), learner.share_weights
        self.rows, self.errors, self.p_min, self.s_min = learner._detector.gate[1:]

    def predict(self, index, X):
        W, V, dropped = self.pool[index]
        return forward(W, V, np.where(dropped, 0.75, 1), X)[1]

    def alarm(self, errors):
        self.rows, self.errors = self.rows + 100, self.errors + errors
        p = self.errors / self.rows
        s = np.sqrt(p * (1 - p) / self.rows)
        if p + s < self.p_min + self.s_min:
            self.p_min, self.s_min = p, s
        return p + s > self.p_min + 1.5 * self.s_min

    def update(self, X, y):
        def errors(index):
            return (self.predict(index, X).argmax(axis=1) != y).sum()

        if self.alarm(errors(self.active)):
            old_W, old_V, old_dropped = self.pool[self.active]
            best = min(range(len(self.pool)), key=errors)
            if errors(best) >= errors(self.active):
                best = len(self.pool)
                self.pool.append(
                    (old_W.copy(), old_V.copy(), np.isin(range(200), self.masks.permutation(200)[:50]))
                )
            self.active, self.rows, self.errors, self.p_min = best, 0, 0, np.inf
            self.alarm(errors(best))
            if self.share:
                W, V, dropped = self.pool[best]
                units = np.flatnonzero(dropped & ~old_dropped)
                W[:, units], V[:, units] = old_W[:, units], old_V[:, units]
        W, V, dropped = self.pool[self.active]
        hidden, p = forward(W, V, ~dropped, X)
        error, ones = (p[:, 1:] - y[:, None]) / len(y), np.ones((len(y), 1))
        W -= 0.01 * np.hstack([X, ones]).T @ (error @ V[:, :-1] * (hidden > 0))
        V -= 0.01 * error.T @ np.hstack([hidden, ones])


@pytest.mark.parametrize("share_weights", [False, True])
def test_the_pool_matches_a_naive_version(share_weights):
    learner, batches = DropoutMLP(share_weights=share_weights), DRIFTING.batches(100)
    learner.update(*next(batches))
    naive, visits = NaivePool(learner), []
    for X, y in batches:
        np.testing.assert_allclose(learner.predict_proba(X), naive.predict(naive.active, X), atol=1e-4)
        learner.update(X, y)
        naive.update(X, (y == learner.classes[1]).astype(int))
        assert (learner.active, learner.stored) == (naive.active, len(naive.pool))
        visits.append(learner.active)
    assert learner.stored > 2 and min(np.diff(visits)) < 0  # it went back to an old one


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
@pytest.mark.parametrize("share_weights", [False, True])
def test_inactive_submodels_and_dropped_units_do_not_change(optimiser, share_weights):
    learner = DropoutMLP(optimiser=optimiser, share_weights=share_weights)
    for X, y in DRIFTING.batches(100):
        before, alarms = deepcopy(learner.submodels), learner.alarms
        learner.update(X, y)
        for index, (old, new) in enumerate(zip(before, learner.submodels, strict=False)):
            changed = (old.inner != new.inner).any(axis=(0, 1)) | (old.outer != new.outer).any(axis=(0, 1))[
                :-1
            ]
            assert changed.any() == (index == learner.active)
            if learner.alarms == alarms:
                assert not changed[new.dropped].any()
    assert learner.stored > 2 and learner.dropped.sum() == 50


def test_with_no_dropout_and_no_alarm_the_pool_is_the_plain_network():
    pool, plain = DropoutMLP(rate=0, sensitivity=10, seed=5), MLP(seed=5)
    X, y = Clusters(chunks=30, drift_count=0).rows()
    np.testing.assert_array_equal(run(pool, X, y), run(plain, X, y))
    assert not pool.dropped.any()


def test_the_pool_is_bounded():
    learner = DropoutMLP(capacity=3, sensitivity=1)
    run(learner, *DRIFTING.rows())
    assert learner.alarms > 20 and learner.stored == len(learner.submodels) == 3


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_pickled_learner_goes_on_exactly(detector):
    X, y = DRIFTING.rows()
    learner = DropoutMLP(detector=detector, optimiser="adam", share_weights=True)
    run(learner, X[:9000], y[:9000])
    twin, alarms = pickle.loads(pickle.dumps(learner)), learner.alarms
    np.testing.assert_array_equal(run(learner, X[9000:], y[9000:]), run(twin, X[9000:], y[9000:]))
    assert twin.alarms == learner.alarms > alarms


@pytest.mark.parametrize("kind", [MLP, DropoutMLP])
@pytest.mark.parametrize("scale, shift", [(1e-9, 0), (1e6, 0), (1, 1e9), (1e90, 0)])
def test_any_units_will_do(kind, scale, shift):
    X, y = Rotating(chunks=200, drift_count=0).rows()
    X = np.column_stack([X * scale + shift, np.full(len(y), 0.1)])
    assert run(kind(), X, y)[-20:].mean() > 0.85


def test_the_papers_streams_are_not_scaled():
    X, scales = DRIFTING.rows()[0], new_scales(2)
    observe(scales, X)
    np.testing.assert_array_equal(scaled(scales, X), X.astype("f"))


def test_a_wild_value_does_no_lasting_harm():
    X, y = Rotating(chunks=200, drift_count=0).rows()
    X[5000] = 1e99
    assert run(MLP(), X, y)[-20:].mean() > 0.9


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
def test_a_diverging_learning_rate_does_not_overflow(optimiser):
    X, y = Clusters(chunks=30, features=30, classes=5).rows()
    learner = DropoutMLP(learning_rate=10, steps=10, optimiser=optimiser)
    run(learner, X, y)
    np.testing.assert_allclose(learner.predict_proba(X).sum(axis=1), 1)


def test_new_labels_of_any_kind_at_any_time():
    learner, rng = DropoutMLP(optimiser="adam", steps=5), np.random.default_rng(0)
    names = np.array(["a", 7, "c"], dtype=object)
    assert learner.predict([[0.0]]).tolist() == [None]
    for known in np.repeat([1, 2, 3], 30):
        codes = rng.integers(known, size=50)
        learner.update(pd.DataFrame({"x": codes + rng.normal(0, 0.1, 50)}), pd.Series(names[codes]))
    assert learner.predict([[0], [1], [2]]).tolist() == ["a", 7, "c"]


def test_a_rows_prediction_does_not_depend_on_its_neighbours():
    learner, (X, y) = DropoutMLP(), DRIFTING.rows(0, 100)
    learner.update(X, y)
    np.testing.assert_array_equal(learner.predict_proba(X), [learner.predict_proba([row])[0] for row in X])


@pytest.mark.parametrize(
    "X, y, cause",
    [
        ([[0, np.nan]], [5], "finite"),
        ([[0, 1, 2]], [5], "3 features"),
        ([0, 1], [5, 6], "a row per sample"),
        ([[0, 1]], [5, 6], "1 rows"),
        ([[0, 1], [1, 0]], [5, None], "missing label"),
        ([[0, 1], [1, 0]], pd.Series(["a", pd.NA], dtype="string"), "missing label"),
        ([[0, 1]], [{"a"}], "cannot be a label"),
    ],
)
def test_bad_input_leaves_the_learner_as_it_was(X, y, cause):
    learner = DropoutMLP()
    learner.update(*DRIFTING.rows(0, 100))
    before = pickle.dumps(learner)
    with pytest.raises(ValueError, match=cause):
        learner.update(X, y)
    assert pickle.dumps(learner) == before
