import pickle
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from river.linear_model import LogisticRegression, Perceptron
from scipy.stats import wilcoxon
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.naive_bayes import GaussianNB

from driftlab import ConceptMemory
from driftlab.evaluation.classification import classify
from driftlab.learners.baselines import LastLabel, MajorityClass
from driftlab.learners.dropout import DropoutMLP
from driftlab.learners.mlp import MLP
from driftlab.learners.peers import AdaptiveForest, AdaptiveTree, peer
from driftlab.streams.base import BLOCK, Drift, LabelStream
from driftlab.streams.label_scenarios import Clusters, NoDrift, Rotating


@dataclass
class Recorded(LabelStream):
    """Rows with no Bayes rule, like a file's."""

    X: np.ndarray
    y: np.ndarray
    chunk_size: int
    drifts: tuple = ()
    labels = ("a", "b", "c", "d")

    def __post_init__(self):
        self.length = len(self.y)

    def _block(self, index):
        return self.X[index * BLOCK :][:BLOCK], self.y[index * BLOCK :][:BLOCK]


def late_label(chunk_size, **more):
    """Label 0 first comes after row 1,000, label 3 never, and the last chunk is short."""
    X, y = Clusters(chunks=30, classes=3, seed=2).rows(0, 2950)
    y[:1000] = y[:1000].clip(1)
    return Recorded(X, y, chunk_size, **more)


def exported(learner, stream, **options):
    batches = []
    result = classify(learner, stream, export=lambda *batch: batches.append(batch), **options)
    starts, predicted, probabilities = zip(*batches, strict=True)
    assert list(starts) == np.cumsum([0, *map(len, predicted)])[:-1].tolist()
    return result, np.concatenate(predicted), np.concatenate(probabilities)


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize(
    "make",
    [MLP, DropoutMLP, lambda: DropoutMLP(detector="eddm", share_weights=True), LastLabel, MajorityClass],
)
def test_the_run_is_predict_then_update(make, size):
    stream, twin = late_label(size), make()
    result, predicted, probabilities = exported(make(), stream, frames=5)
    expected, status = np.zeros_like(probabilities), []
    for chunk, (X, y) in enumerate(stream.batches(size)):
        expected[chunk * size :][:size, twin.classes.astype(int)] = twin.predict_proba(X)
        twin.update(X, y)
        status.append((twin.alarms, twin.active, twin.stored))
    alarms, active, stored = np.transpose(status)
    np.testing.assert_array_equal(probabilities[size:], expected[size:])
    assert np.isnan(probabilities[:size]).all() and (predicted[:size] == -1).all()
    np.testing.assert_array_equal(result.alarms, np.flatnonzero(np.diff(alarms, prepend=0)))
    np.testing.assert_array_equal([result.active, result.stored], [active, stored])
    right = pd.Series(predicted == stream.y)[size:]
    np.testing.assert_allclose(result.accuracy[1:], right.groupby(right.index // size).mean())
    summary = result.summary()
    assert summary["accuracy"] == pytest.approx(right.mean())
    assert summary["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(stream.y[size:], predicted[size:])
    )


def test_row_by_row_gives_each_label_at_once_and_scores_per_chunk():
    result, predicted, _ = exported(DropoutMLP(), late_label(100), row_by_row=True, frames=3)
    single, expected, _ = exported(DropoutMLP(), late_label(1))
    np.testing.assert_array_equal(predicted, expected)
    np.testing.assert_array_equal(result.alarms, single.alarms // 100)
    assert len(result.accuracy) == 30
    assert result.accuracy[5] == pytest.approx(single.accuracy[500:600].mean())


def test_the_baselines():
    stream = Recorded(np.zeros((7, 1)), np.array([2, 2, 1, 0, 0, 0, 2]), chunk_size=3)
    assert exported(LastLabel(), stream)[1][3:].tolist() == [1, 1, 1, 0]
    assert exported(MajorityClass(), stream)[1][3:].tolist() == [2, 2, 2, 0]


def test_models_see_the_same_data_in_any_order():
    def curves(*kinds):
        return {kind: classify(kind(), Clusters(chunks=60)).accuracy for kind in kinds}[DropoutMLP]

    np.testing.assert_array_equal(curves(MLP, DropoutMLP), curves(DropoutMLP, MLP))
    np.testing.assert_array_equal(curves(MLP, DropoutMLP), curves(DropoutMLP))


def test_a_summary_holds_the_figures_that_apply():
    def names(learner, stream):
        return set(classify(learner, stream).summary()) - {"accuracy", "balanced_accuracy"}

    per_drift, pool = {"restoration_time", "loss", "regained"}, {"alarms", "stored"}
    marked = late_label(100, drifts=(Drift(1000, 1000), Drift(1050, 1050)))
    assert names(MLP(), late_label(100)) == set()
    assert names(DropoutMLP(), late_label(100)) == pool
    assert names(DropoutMLP(), marked) == per_drift | pool | {"hits", "delay", "false_alarms"}
    assert names(MLP(), Clusters(chunks=60)) == per_drift | {"drift_cost", "error_above_bayes"}
    assert names(DropoutMLP(), NoDrift(chunks=60)) == pool | {"false_alarms", "error_above_bayes"}


def test_the_summary_is_the_mean_of_the_table():
    stream = Rotating(transition="gradual", chunks=300)
    result = classify(DropoutMLP(), stream)
    table = result.recovery()
    assert (table.drift[0], table.drift_end[0]) == (15, 34)
    for name in ("restoration_time", "loss", "regained", "drift_cost"):
        assert result.summary()[name] == pytest.approx(table[name].mean())
    np.testing.assert_allclose(
        result.bayes, (stream.bayes() == stream.rows()[1]).reshape(300, -1).mean(axis=1)
    )


def test_frames_show_the_learner_before_it_trains():
    stream, twin = Clusters(chunks=21, chunk_size=300, features=3), DropoutMLP()
    frames = pickle.loads(pickle.dumps(classify(DropoutMLP(), stream, frames=3))).frames
    assert frames.chunks.tolist() == [0, 10, 20]
    assert (frames.regions[0] == -1).all()
    np.testing.assert_array_equal(frames.points[1], stream.rows(3000, 3300)[0][::2, frames.features])
    np.testing.assert_array_equal(frames.labels[1], stream.rows(3000, 3300)[1][::2])
    twin.test_then_train(*stream.rows(0, 3000), 300, 2)
    (other,) = {0, 1, 2} - set(frames.features.tolist())
    typical = np.median(stream.rows()[0][:, other])
    expected = [twin.predict([np.insert([x, y], other, typical) for x in frames.x]) for y in frames.y]
    assert np.mean(frames.regions[1] == expected) > 0.97
    np.testing.assert_array_equal(frames.dropped[1], twin.dropped)


def test_frames_cut_along_the_features_that_tell_the_labels_apart():
    X = np.random.default_rng(0).normal(size=(20_000, 4)) * [100, 1, 0, 1]
    stream = Recorded(X, (X[:, 1] > X[:, 3]).astype(int), 100)
    frames = classify(ConceptMemory(), stream, frames=2).frames
    assert frames.features.tolist() == [1, 3]
    assert np.mean(frames.regions[-1] == (frames.x > frames.y[:, None])) > 0.9


def test_frames_of_a_single_constant_feature():
    frames = classify(MLP(), Recorded(np.ones((9, 1)), np.arange(9) % 2, 3), frames=100).frames
    assert len(frames.regions) == 3 and frames.points[0].shape == (3, 2)
    assert frames.x[0] < 1 < frames.x[-1]


def test_progress_rises_to_one_and_can_cancel():
    seen, learner = [], MajorityClass()
    classify(MLP(), Clusters(), progress=seen.append)
    assert len(seen) > 5 and seen == sorted(seen) and seen[-1] == 1
    with pytest.raises(ZeroDivisionError):
        classify(learner, Clusters(), progress=lambda _: 1 / 0)
    assert learner._counts.sum() == 100


def test_runs_that_cannot_be_scored_say_why():
    with pytest.raises(ValueError, match="chunk_size must be less than the 2,950 rows"):
        classify(MLP(), late_label(5000))
    used = MLP()
    used.update([[0, 0]], ["word"])
    with pytest.raises(ValueError, match="not this stream's"):
        classify(used, Clusters())


@pytest.mark.parametrize(
    "make",
    [
        lambda: AdaptiveForest(trees=3),
        AdaptiveTree,
        lambda: peer(LogisticRegression()),
        lambda: peer(Perceptron()),
        lambda: peer(GaussianNB()),
        lambda: peer(SGDClassifier(random_state=0)),
    ],
)
def test_peers_learn_and_repeat_themselves(make):
    stream = Rotating(chunks=15, drift_count=0)
    result, _, probabilities = exported(make(), stream)
    assert result.accuracy[-5:].mean() > 0.8
    np.testing.assert_allclose(probabilities[100:].sum(axis=1), 1)
    np.testing.assert_array_equal(classify(make(), stream, frames=2).accuracy, result.accuracy)


def test_peers_and_late_labels():
    assert classify(peer(SGDClassifier(loss="log_loss", random_state=0)), late_label(100)).recall[0] > 0.3
    with pytest.raises(ValueError, match="more than 2 different labels"):
        classify(peer(LogisticRegression()), late_label(100))
    with pytest.raises(ValueError, match="no learn_one or partial_fit"):
        peer(object())


def test_tables_1_and_2_of_the_paper():
    def run(seed):
        learners = MLP(seed=seed), DropoutMLP(seed=seed), DropoutMLP(share_weights=True, seed=seed)
        summaries = [classify(learner, Clusters(seed=seed)).summary() for learner in learners]
        return [[summary[name] for summary in summaries] for name in ("accuracy", "restoration_time")]

    accuracy, restoration_time = np.transpose([run(seed) for seed in range(150)], (1, 2, 0))
    np.testing.assert_allclose(accuracy.mean(axis=1), [0.8224, 0.8687, 0.8648], atol=0.015)
    np.testing.assert_allclose(restoration_time.mean(axis=1), [0.0323, 0.0068, 0.0068], atol=0.008)
    mlp, d25, dw25 = accuracy
    for better, worse in [(d25, mlp), (dw25, mlp), (d25, dw25)]:
        assert better.mean() > worse.mean() and wilcoxon((better - worse).round(12)).pvalue < 0.01
