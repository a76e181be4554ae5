import pickle

import numpy as np
import pandas as pd
import pytest
from river import checks, linear_model, neighbors

from driftlab.adapters.river import RiverLearner, RiverTracker
from driftlab.evaluation.tracking import track
from driftlab.learners.dropout import DropoutMLP
from driftlab.learners.memory.learner import ConceptMemory
from driftlab.learners.mlp import MLP
from driftlab.streams.choices import CurveColumns
from driftlab.streams.recorded import RecordedCurve
from driftlab.trackers.adaptive.tracker import AdaptiveTracker
from driftlab.trackers.forgetting import ForgettingTracker, StationaryTracker
from driftlab.trackers.local_linear import LocalLinearTracker
from driftlab.trackers.peers import PeerTracker
from driftlab.trackers.series import SeriesTracker
from driftlab.trackers.window import WindowTracker

pytest.importorskip("sklearn")  # River's checks need it too

from sklearn.linear_model import LinearRegression, SGDRegressor  # noqa: E402
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit  # noqa: E402
from sklearn.utils import estimator_checks  # noqa: E402

from driftlab.adapters.sklearn import SklearnLearner, SklearnTracker  # noqa: E402

TRACKERS = [
    ForgettingTracker,
    StationaryTracker,
    WindowTracker,
    LocalLinearTracker,
    SeriesTracker,
    AdaptiveTracker,
]
LEARNERS = [MLP, DropoutMLP, ConceptMemory]


@pytest.fixture
def line():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 600)
    return x, 2 * x + rng.normal(0, 0.1, 600)


@pytest.mark.filterwarnings("ignore:no row so far")
@pytest.mark.parametrize("kind", TRACKERS)
def test_trackers_pass_rivers_checks(kind):
    checks.check_estimator(RiverTracker(kind(x_range=(30, 50)), feature="gallup"))


@pytest.mark.parametrize("kind", LEARNERS)
def test_learners_pass_rivers_checks(kind):
    checks.check_estimator(RiverLearner(kind(), chunk_size=25))


@pytest.mark.parametrize("kind", TRACKERS)
def test_trackers_pass_scikit_learns_checks(kind):
    estimator_checks.check_estimator(SklearnTracker(kind(x_range=(-3, 3))), on_skip=None)


@pytest.mark.parametrize("kind", LEARNERS)
def test_learners_pass_scikit_learns_checks(kind):
    estimator_checks.check_estimator(SklearnLearner(kind(), min_chunks=80), on_skip=None)


def test_adapted_trackers_predict_as_the_tracker_does(line):
    x, y = line
    tracker = ForgettingTracker(x_range=(-1, 1), lam=0.99)
    by_row, by_batch = RiverTracker(tracker, "x"), SklearnTracker(tracker, "x")
    table = pd.DataFrame({"other": -x, "x": x})
    for row, value in zip(table.to_dict("records"), y, strict=True):
        by_row.learn_one(row, value)
    by_batch.partial_fit(table[:7], y[:7]).partial_fit(table[7:], y[7:])
    assert np.isnan(tracker.predict(0))
    tracker.update(x, y)
    assert by_row.predict_one({"x": x[0]}) == by_batch.predict(table[:1])[0] == tracker.predict(x[0])
    assert by_row.predict_one({}) == pytest.approx(y.mean()) == by_batch.mean_


def test_adapted_learners_predict_as_the_learner_does(line):
    X, labels = np.column_stack(line), np.where(line[0] < 0, "low", "high")
    learner, by_row = MLP(), RiverLearner(MLP())
    for start in range(0, 600, 100):
        learner.update(X[start : start + 100], labels[start : start + 100])
    for i, ((a, b), label) in enumerate(zip(X, labels, strict=True)):
        by_row = pickle.loads(pickle.dumps(by_row)) if i == 250 else by_row
        by_row.learn_one({"b": b, "a": a}, label)
    expected = dict(zip(learner.classes, learner.predict_proba(X[:1])[0], strict=True))
    assert by_row.predict_proba_one({"a": X[0, 0], "b": X[0, 1]}) == expected
    fitted = SklearnLearner(MLP(), min_chunks=1).fit(X, labels)
    assert fitted.predict_proba(X[:1]).tolist() == [[expected["high"], expected["low"]]]


def test_a_label_may_come_late():
    model = SklearnLearner(MLP()).partial_fit([[0], [1]], ["m", "z"]).partial_fit([[2]], ["a"])
    assert model.classes_.tolist() == ["a", "m", "z"]
    assert model.predict_proba([[2]]).sum() == pytest.approx(1)


def test_a_bad_row_does_not_spoil_its_chunk():
    model = RiverLearner(MLP(), chunk_size=2)
    with pytest.raises(ValueError, match="must hold numbers"):
        model.learn_one({"a": "text"}, "up")
    model.learn_one({"a": 1}, "down")
    model.learn_one({"a": 2}, "down")
    assert model.predict_proba_one({"a": 1}) == {"down": 1}


def test_a_wrong_feature_is_pointed_out():
    tracker = ForgettingTracker(x_range=(0, 1))
    with pytest.warns(UserWarning, match="'wnd'"):
        RiverTracker(tracker, "wnd").learn_one({"wind": 1}, 1)
    with pytest.raises(ValueError, match="'wnd'"):
        SklearnTracker(tracker, "wnd").fit(pd.DataFrame({"wind": [1]}), [1])


def test_a_search_reaches_the_trackers_parameters(line):
    x, y = line
    model = SklearnTracker(ForgettingTracker(x_range=(-1, 1), D=0.5))
    search = GridSearchCV(model, {"tracker__lam": [0.95, 1.0]}, cv=TimeSeriesSplit(3))
    assert search.fit(x[:, None], y + np.arange(600) / 100).best_params_ == {"tracker__lam": 0.95}
    with pytest.raises(ValueError, match="no parameter 'W'"):
        model.set_params(tracker__W=3)


@pytest.mark.parametrize("model", [neighbors.KNNRegressor(), SGDRegressor(eta0=0.3, random_state=0)])
def test_other_libraries_regressors_run_in_our_evaluation(model, line):
    stream = RecordedCurve(pd.DataFrame({"x": line[0], "y": line[1]}), CurveColumns("x", "y"))
    summary = track(PeerTracker(stream.x_range, model=model), stream, checkpoints=3).summary()
    assert 0.1 < summary["rmse"] < 0.3
    assert 0.85 < summary["coverage"] < 0.97


def test_a_peer_forecasts_from_earlier_rows_alone(line):
    x, y = line
    forecast = PeerTracker((-1, 1), model=linear_model.LinearRegression(), delay=5).test_then_train(x, y)
    model = linear_model.LinearRegression()
    for i in range(95):
        model.learn_one({"x": x[i]}, y[i])
    assert forecast.mean[100] == model.predict_one({"x": x[100]})
    assert np.isnan(forecast.mean[:6]).all()


def test_a_batch_model_is_refused():
    with pytest.raises(ValueError, match="no learn_one or partial_fit"):
        PeerTracker((0, 1), model=LinearRegression())
