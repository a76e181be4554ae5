import pickle

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal

import driftlab as dl
from driftlab.learners.memory import ConceptMemory, belief, blend, clusters, forest, network, rows
from driftlab.learners.memory.centroids import LEAST_VARIANCE, Centroids
from driftlab.learners.memory.columns import blank
from driftlab.learners.memory.library import MOST_CONCEPTS
from driftlab.learners.memory.scale import Scale
from driftlab.streams.label_scenarios import Clusters, NoDrift, Rotating


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def columns(X):
    return np.ascontiguousarray(X.T, dtype=np.float32)


def random_opinions(models, classes, count):
    return softmax(2 * normal(models, classes, count), axis=1).astype(np.float32)


def trained(X, y, chunk=100, seed=0):
    learner = ConceptMemory(seed=seed)
    for start in range(0, len(y), chunk):
        learner.update(X[start : start + chunk], y[start : start + chunk])
    return learner


def accuracy(learner, X, y):
    return np.mean(learner.predict(X) == y)


@pytest.fixture(scope="module")
def drifting():
    return Rotating(chunks=60, drift_count=3, noise=0.0).rows()


# The parts, against plain versions


def test_network_gradient_and_first_step():
    X, y = normal(network.BATCH, 3), np.arange(network.BATCH) % 3
    net = network.Network(3, np.random.default_rng(0))
    net.widen(3)
    net.outer[network.WEIGHTS] = normal(3, network.WIDTH + 1) / 5
    inner, outer = net.inner[network.WEIGHTS].copy(), net.outer[network.WEIGHTS].copy()
    inputs = np.c_[X, np.ones(len(y))]
    hidden = np.c_[np.maximum(inputs @ inner.T, 0), np.ones(len(y))]
    errors = softmax(hidden @ outer.T, axis=1) - np.eye(3)[y]
    slopes = ((errors @ outer) * (hidden > 0))[:, :-1].T @ inputs
    net.train(columns(X), y, rate=0.01, decay=0.0, averaging=0.25)
    assert net.outer[network.SLOPES] == pytest.approx(errors.T @ hidden, abs=1e-4)
    assert net.inner[network.SLOPES] == pytest.approx(slopes, abs=1e-4)
    assert net.inner[network.WEIGHTS] == pytest.approx(inner - 0.01 * np.sign(slopes), abs=1e-4)
    assert net.inner[network.AVERAGE] == pytest.approx(inner - 0.0025 * np.sign(slopes), abs=1e-4)


def test_clusters_answer_by_bayes_rule_on_their_moments():
    X, y = NoDrift(features=3, chunks=10).rows()
    model, answers = clusters.Clusters(3), blank(2, len(y))
    model.widen(2)
    model.learn(columns(X), y)
    model.predict(columns(X), answers)
    logs = []
    for triangle, factors in zip(model.moments, model.factors, strict=True):
        moments, count = triangle + np.tril(triangle, -1).T, triangle[0, 0]
        mean, covariance = moments[0, 1:] / count, factors[1:, 1:] @ factors[1:, 1:].T
        widening = clusters.THINNEST + 6 ** (-2 / 3) / (count + 1)
        assert covariance == pytest.approx(
            moments[1:, 1:] / count - np.outer(mean, mean) + widening * np.eye(3), abs=1e-6
        )
        logs.append(np.log(count) + multivariate_normal(mean, covariance).logpdf(X))
    assert answers == pytest.approx(softmax(logs, axis=0).reshape(2, -1, len(y)).sum(axis=1), abs=1e-3)
    assert np.mean(answers.argmax(axis=0) == NoDrift(features=3, chunks=10).bayes()) > 0.97


def test_centroids_are_class_means():
    y = np.arange(300) % 3
    X = normal(300, 4) + y[:, None]
    model, answers = Centroids(4, memory=10**12), blank(3, 300)
    model.widen(3)
    model.learn(columns(X), y)
    model.predict(columns(X), answers)
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    distances = ((X - means[:, None]) ** 2 / (model.variances + LEAST_VARIANCE)).sum(axis=2)
    assert model.variances == pytest.approx((X - means[y]).var(axis=0), rel=0.15)
    assert answers == pytest.approx(softmax(-distances / 2, axis=0), abs=1e-4)


def test_forest_finds_a_threshold_and_its_leaves_follow_new_labels():
    X, model, answers = normal(500, 3), forest.Forest(), blank(2, 500)
    y = (X[:, 1] > 0.5).astype(np.int64)
    model.widen(2)
    for seed in range(forest.TREES):
        model.grow(X, y, np.random.default_rng(seed))
    for labels in (y, 1 - y):
        for _ in range(3):
            model.learn(model.leaves(X), labels)
        model.predict(model.leaves(X), answers)
        assert answers.sum(axis=0) == pytest.approx(1)
        assert np.mean(answers.argmax(axis=0) == labels) > 0.98


def test_blend_minimises_the_penalised_squared_error():
    opinions, model = random_opinions(3, 4, 500), blend.Blend(3)
    y = opinions[0].argmax(axis=0)
    y[::3] = opinions[2].argmax(axis=0)[::3]
    model.learn(opinions, y)

    def cost(w):
        return ((np.tensordot(w, opinions, 1) - np.eye(4)[y].T) ** 2).sum() + blend.RIDGE * w @ w

    adds_up = {"type": "eq", "fun": lambda w: w.sum() - 1}
    best = minimize(cost, np.ones(3) / 3, bounds=[(0, 1)] * 3, constraints=adds_up)
    assert model.weights == pytest.approx(best.x, abs=0.01)


def test_belief_is_a_hidden_markov_filter():
    opinions, y, model = random_opinions(3, 2, 50), np.arange(50) % 2, belief.Belief()
    model.add()
    model.add()
    weights, leaders = model.weights.copy(), []
    for i, label in enumerate(y):
        weights = (1 - belief.HAZARD) * weights + belief.HAZARD / 3
        weights *= (1 - belief.DOUBT) * opinions[:, label, i] + belief.DOUBT / 2
        weights /= weights.sum()
        leaders.append(weights.argmax())
    model.learn(opinions, y)
    assert model.weights == pytest.approx(weights, rel=1e-4)
    assert set(leaders[-model.run :]) == {model.leader} != {leaders[-model.run - 1]}


def test_rows_keep_the_latest():
    kept, count = rows.Rows(1), 5 * rows.CAPACITY
    for y in np.array_split(np.arange(count), 137):
        kept.add(y[:, None].astype(float), y)
    assert kept.last(rows.CAPACITY)[1].tolist() == list(range(count - rows.CAPACITY, count))
    X, y = kept.sample(np.random.default_rng(0), 200, among=5)
    assert set(y) == set(X[:, 0]) == set(range(count - 5, count))


def test_scale_keeps_its_digits_and_ignores_a_constant_column():
    X = np.c_[1e9 + normal(600), np.full(600, 0.1)]
    scale = Scale(X[:100])
    for chunk in np.split(X, 6):
        scale.learn(chunk)
    Z = scale.standardised(X)
    assert Z[0] == pytest.approx((X[:, 0] - X[:, 0].mean()) / X[:, 0].std(), abs=1e-4)
    assert not Z[1].any()


# The learner


def test_recognises_returning_concepts():
    stream = Rotating(chunks=300)
    result = dl.classify(ConceptMemory(), stream)
    settled = [chunk + 10 for chunk, _ in result.drifts]
    assert result.active[[0, 10, *settled]].tolist() == [-1, 0, 1, 0, 1, 0, 1, 0]
    assert (result.stored[0], result.stored[-1], len(result.alarms)) == (0, 2, 6)
    assert all(result.accuracy[chunk + 2] > 0.9 for chunk, _ in result.drifts[1:])


def test_comes_close_to_the_bayes_rule_on_the_papers_streams():
    figures = [dl.classify(ConceptMemory(seed=seed), Clusters(seed=seed)).summary() for seed in range(5)]
    assert np.mean([figure["error_above_bayes"] for figure in figures]) < 0.006
    assert [figure["stored"] for figure in figures] == [2] * 5


def test_no_drift_means_one_concept_and_no_alarm():
    result = dl.classify(ConceptMemory(), NoDrift(chunks=500))
    assert (result.stored[-1], len(result.alarms)) == (1, 0)


@pytest.mark.parametrize("chunk", [1, 7, 100, 3000])
def test_any_chunk_size(chunk):
    X, y = Rotating(chunks=240, drift_count=2, noise=0.0).rows()
    learner = trained(X[:-500], y[:-500], chunk)
    assert (learner.stored, learner.active) == (2, 0)
    assert accuracy(learner, X[-500:], y[-500:]) > 0.97


def test_units_and_constant_columns_do_not_matter(drifting):
    X, y = drifting
    odd = np.c_[X * [1e-9, 1e9] + [0, 1e12], np.full(len(y), 7.0)]
    assert accuracy(trained(odd[:5800], y[:5800]), odd[5800:], y[5800:]) > 0.95


def test_a_column_that_starts_constant_is_used_later():
    X = normal(5000, 2)
    X[:2000, 1] = 0
    y = X[:, 0] + 3 * X[:, 1] > 0
    assert accuracy(trained(X[:4500], y[:4500]), X[4500:], y[4500:]) > 0.96


@pytest.mark.parametrize("row", [3, 1500])
def test_a_wild_value_does_no_lasting_harm(row, drifting):
    X, y = drifting[0].copy(), drifting[1]
    X[row] = 1e100
    learner = trained(X[:5800], y[:5800])
    assert accuracy(learner, X[5800:], y[5800:]) > 0.95
    assert np.isfinite(learner.predict_proba([[1e100, -1e100]])).all()


def test_a_rare_class_that_comes_late():
    X = normal(8000, 2)
    y = np.where(X[:, 0] > 0, "right", "left").astype(object)
    X[3000::100, 1] += 6
    y[3000::100] = "rare"
    learner = trained(X, y)
    assert learner.predict([[0, 6], [2, 0], [-2, 0]]).tolist() == ["rare", "right", "left"]


def test_fifty_classes():
    result = dl.classify(ConceptMemory(), NoDrift(classes=50, chunks=100))
    assert np.mean(result.accuracy[-30:]) > 0.88  # the Bayes rule has 0.95


def test_one_class_only():
    learner = trained(normal(1000, 2), np.zeros(1000, dtype=int))
    assert learner.predict_proba([[0, 0]]).tolist() == [[1.0]]
    assert (learner.stored, learner.active) == (0, -1)


def test_memory_is_bounded():
    stream = Clusters(chunks=600, drift_count=30, returning=False, random_corners=True)
    assert dl.classify(ConceptMemory(), stream).stored.max() == MOST_CONCEPTS
    X, y = NoDrift(chunks=1500).rows()
    sizes = [len(pickle.dumps(trained(X[:count], y[:count]))) for count in (50_000, 150_000)]
    assert sizes[1] < 1.1 * sizes[0]


def test_a_rows_prediction_ignores_the_other_rows(drifting):
    learner, X = trained(*drifting), normal(2500, 2)
    together = learner.predict_proba(X)
    assert together.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(together[::50], np.vstack([learner.predict_proba([row]) for row in X[::50]]))
    assert learner.predict_proba(X[:0]).shape == (0, 2)


def test_neither_predicting_nor_pickling_changes_what_is_learned(drifting):
    X, y = drifting
    learner = ConceptMemory()
    for start in range(0, len(y), 100):
        learner.predict(X[start : start + 100])
        learner = pickle.loads(pickle.dumps(learner))
        learner.update(X[start : start + 100], y[start : start + 100])
    assert np.array_equal(learner.predict_proba(X), trained(X, y).predict_proba(X))
    assert not np.array_equal(learner.predict_proba(X), trained(X, y, seed=1).predict_proba(X))


@pytest.mark.parametrize(
    ("name", "target", "least"),
    [
        ("elecNormNew.arff", "class", 0.787),
        ("datatraining.txt", "Occupancy", 0.96),
        ("usenet1.arff", "interesting", 0.635),
    ],
)
def test_real_files(data, name, target, least):
    stream = dl.RecordedLabels(dl.read_table(data / name), dl.LabelColumns(target=target))
    assert dl.classify(ConceptMemory(), stream).summary()["accuracy"] > least


@pytest.mark.parametrize("rule", [lambda X: X[:, 0] > 0.36, lambda X: (X[:, 0] > 0.5) ^ (X[:, 1] > 0.5)])
def test_a_still_stream_that_suits_the_scouts_shows_no_change(rule):
    X = np.random.default_rng(3).uniform(size=(40_000, 2))
    learner = ConceptMemory()
    learner.test_then_train(X, rule(X).astype(int), 100, 2)
    assert (learner.alarms, learner.stored) == (0, 1)
