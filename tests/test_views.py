import json

import numpy as np
import pytest

import driftlab as dl
from driftlab.catalogue import CURVES, LABELS, LEARNERS, TRACKERS
from driftlab.figures.samples import recent

CURVE, LABELLED = {"name": "sudden", "length": 1500}, {"name": "clusters", "chunks": 40, "chunk_size": 20}
EXAMPLE = {"name": "curve_file", "x": "log10 GDP per head", "y": "life expectancy", "time": "year"}
CONTINENTS = {"name": "label_file", "target": "continent", "time": "year"}
SWEEP = {"name": "sweep", "seeds": 2}
CASES = [
    *((CURVE | {"name": name}, ["window"], "run") for name in CURVES),
    *((LABELLED | {"name": name}, ["d25"], "run") for name in LABELS),
    *((CURVE, [name], "run") for name in TRACKERS),
    *((LABELLED, [name], "run") for name in LEARNERS),
    (
        CURVE | {"length": 100, "noise": 0},
        [{"name": "window", "W": 1, "D": 1e-9}] * 4,
        {"name": "run", "focus": 5},
    ),
    (LABELLED | {"chunks": 2, "drift_count": 1, "classes": 50}, ["mlp", "d25"], {"name": "run", "drift": 1}),
    (
        LABELLED | {"transition": "gradual", "width": 1, "returning": False},
        ["d25"],
        {"name": "run", "drift": 6},
    ),
    (EXAMPLE, ["adaptive"], {"name": "run", "target": "variance"}),
    (EXAMPLE, ["window"], "survey"),
    (EXAMPLE, ["window"], "study"),
    (EXAMPLE, ["window"], SWEEP),
    (CONTINENTS | {"detected": True}, ["d25"], "run"),
    (CONTINENTS | {"drifts": [500]}, ["d25"], "survey"),
    (CURVE, ["stationary", "series"], SWEEP | {"across": "H", "against": "D"}),
    (CURVE, ["window", "adaptive"], SWEEP | {"across": "kernel", "metric": "variance_amse"}),
    (LABELLED, ["mlp", "d25"], SWEEP | {"across": "stream.drift_count", "metric": "loss"}),
    (LABELLED, ["mlp", "d25"], SWEEP | {"across": "rate", "against": "width"}),
    (
        LABELLED,
        ["mlp", "d25"],
        {"name": "study", "seeds": 2, "metric": "loss", "also": ["no_drift", "sea", "rotating"]},
    ),
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("stream", "models", "analysis"), CASES)
def test_a_view_is_valid_plotly_and_strict_json(stream, models, analysis):
    view = dl.view(dl.run(dl.Experiment.of(stream, models, analysis=analysis), workers=1))
    assert all(figure.data for figure in view.figures())
    payload = view.payload()
    header = json.loads(payload[4 : 4 + int.from_bytes(payload[:4], "little")], parse_constant=pytest.fail)
    assert header["sentence"].endswith(".") and "nan" not in header["sentence"].split()
    assert all(len(values) == len(view.positions) for chart in view.charts for *_, values in chart.series)


def test_smoothing_changes_no_figure():
    experiment = dl.Experiment.of("clusters", ["mlp", "d25"], 3)
    raw, smooth = (dl.view(dl.run(experiment.set("analysis.smoothing", chunks))) for chunks in (1, 50))
    assert raw.cards == smooth.cards
    assert raw.charts[0].layout["annotations"][7:] == smooth.charts[0].layout["annotations"][7:] != []


def test_the_marks_stand_where_the_metrics_say():
    runs = dl.run(dl.Experiment.of("clusters", ["mlp"], 3))
    table, (chart, _) = runs.results[0].recovery(), dl.view(runs).charts
    arrows = [(note["x"], note["y"]) for note in chart.layout["annotations"] if note["showarrow"]]
    assert arrows == list(zip(table["lowest_at"], table["lowest"], strict=True))
    (bracket,) = (trace for trace in chart.data if trace.get("name", "").startswith("restoration"))
    assert (bracket["x"][2::5] - bracket["x"][1::5]) / 1000 == pytest.approx(table["restoration_time"])


def test_samples_fade_by_their_weight():
    stream, n = dl.scenario("moving"), np.array([3, 40_000])
    x, _, weight = recent(stream, n, TRACKERS.part("forgetting", lam=0.98), {})
    np.testing.assert_array_equal(x[0, :4], [*stream.rows(0, 3)[0][::-1], np.nan])
    np.testing.assert_array_equal(x[1, :100], stream.rows(39_900, 40_000)[0][::-1])
    np.testing.assert_allclose(weight[1, :100], 0.98 ** np.arange(100), rtol=0.03)


@pytest.mark.parametrize(("name", "drifts"), [("stationary", False), ("sudden", True), ("moving", True)])
def test_a_survey_tells_whether_a_file_drifts(name, drifts):
    from driftlab.evaluation.lab import Lab

    rows = np.column_stack(dl.scenario(name, length=50_000).rows())
    data = "\n".join(["x,y", *(f"{x},{y}" for x, y in rows)]).encode()
    stream = {"name": "curve_file", "x": "x", "y": "y", "sha256": Lab(data).sha256}
    sentence = dl.view(
        dl.run(dl.Experiment.of(stream, ["window"], delay=100, analysis="survey"), data)
    ).sentence
    assert sentence.startswith("The relation drifts") == drifts
