"""What every learner in the catalogue must do."""

import pickle

import numpy as np
import pandas as pd
import pytest

import driftlab as dl
from driftlab.catalogue import LEARNERS
from driftlab.evaluation import classification

STREAM = dl.scenario("clusters", seed=3, chunks=24, chunk_size=50, drift_count=2, classes=3)
CHUNKS = [(X, np.array(["a", "b", "c"])[y]) for X, y in STREAM.batches(50)]
PROBE = CHUNKS[0][0]


@pytest.fixture(params=LEARNERS)
def make(request):
    return LEARNERS.part(request.param).build


def fed(learner, chunks=CHUNKS):
    for X, y in chunks:
        learner.update(X, y)
    return learner


def test_probabilities_add_up_and_name_the_prediction(make):
    learner = fed(make())
    probabilities = learner.predict_proba(PROBE)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
    assert (learner.predict(PROBE) == learner.classes[probabilities.argmax(axis=1)]).all()
    np.testing.assert_allclose(learner.predict_proba(PROBE[7:8]), probabilities[7:8], atol=1e-6)


def test_a_pickled_learner_goes_on_exactly_and_takes_pandas_objects(make):
    resumed = pickle.loads(pickle.dumps(fed(make(), CHUNKS[:9])))
    fed(resumed, [(pd.DataFrame(X), pd.Series(y)) for X, y in CHUNKS[9:]])
    np.testing.assert_array_equal(resumed.predict_proba(PROBE), fed(make()).predict_proba(PROBE))


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [([[0, np.nan]], ["a"], "is nan"), ([[0, 1]], ["a", "b"], "1 rows"), ([[0]], ["new"], "features")],
)
def test_bad_input_names_its_cause_and_changes_nothing(make, X, y, cause):
    learner = fed(make(), CHUNKS[:3])
    before = learner.predict_proba(PROBE)
    with pytest.raises(ValueError, match=cause):
        learner.update(X, y)
    np.testing.assert_array_equal(learner.predict_proba(PROBE), before)


def test_a_run_does_not_depend_on_how_fast_the_machine_is(make, monkeypatch):
    def probabilities(patience):
        monkeypatch.setattr(classification, "PATIENCE", patience)
        batches = []
        dl.classify(make(), STREAM, export=lambda start, predicted, batch: batches.append(batch))
        return np.concatenate(batches)

    np.testing.assert_array_equal(probabilities(0), probabilities(100))


def test_asking_for_predictions_changes_no_later_answer(make):
    asked, silent = make(), make()
    for n, (X, y) in enumerate(dl.scenario("clusters", 3, chunks=30).batches(100)):
        asked.predict_proba(X if n % 3 else X[::-1])[:] = 0
        asked.update(X, y)
        silent.update(X, y)
    np.testing.assert_array_equal(asked.predict_proba(X), silent.predict_proba(X))
    assert asked.alarms == silent.alarms
