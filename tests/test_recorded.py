import numpy as np
import pandas as pd
import pytest

from driftlab.streams.base import BLOCK, Drift
from driftlab.streams.choices import CurveColumns, LabelColumns
from driftlab.streams.guesses import default_delay, example_table, guess, suspect_codes
from driftlab.streams.reading import read_table
from driftlab.streams.recorded import RecordedCurve, RecordedLabels, usual_range


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(200),
            "when": pd.date_range("2024", periods=200, freq="h")[::-1],
            "ticket": [f"T{i}" for i in range(200)],
            "Wind speed": rng.uniform(0, 20, 200),
            "power": rng.normal(size=200),
            "flat": 3,
            "site": rng.choice(["north", "south", "west"], 200),
            "state": rng.choice(["on", "off"], 200),
        }
    )


def test_air_quality_has_its_complete_pairs_and_hours(data):
    file = data / "AirQualityUCI.csv"
    assert list(suspect_codes(read_table(file))) == [-200]
    for time in ("Date", "Time"):
        stream = RecordedCurve(read_table(file, [-200]), CurveColumns("PT08.S1(CO)", "CO(GT)", time))
        assert stream.length == 7344
        assert stream.times[0] == np.datetime64("2004-03-10T18:00")
        assert "Left out 2,013 of 9,357 rows" in stream.notes[0]


def test_electricity_keeps_its_order(data):
    stream = RecordedLabels(read_table(data / "elecNormNew.arff"), LabelColumns("class", time="date"))
    _, y = stream.rows()
    assert np.mean(y[1:] == y[:-1]) == pytest.approx(0.8533, abs=5e-5)
    assert "steps backwards" in stream.notes[0]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("T1.csv", {"problem": "regression", "x": "Wind Speed (m/s)", "y": "LV ActivePower (kW)"}),
        ("day.csv", {"problem": "regression", "y": "cnt", "time": "dteday"}),
        ("datatraining.txt", {"problem": "classification", "label": "Occupancy", "time": "date"}),
        ("usenet1.arff", {"problem": "classification", "label": "interesting", "x": None}),
        ("elecNormNew.arff", {"problem": "classification", "label": "class"}),
    ],
)
def test_guesses_on_real_files(data, name, expected):
    table = read_table(data / name)
    assert expected.items() <= vars(guess(table)).items()
    assert suspect_codes(table) == {}


@pytest.mark.parametrize(
    "text",
    [
        "x\n1",
        "a,b\nu,v",
        "a,b\n1,1\n1,1",
        "a,b,c\n1,,3\n,2,4\n5,,\n,7,",
        "x,y\n1,2\n2,4\n3,7",
        "x,y,z\n1,inf,3\n2,1,9",
    ],
)
def test_any_table_gets_a_guess(text):
    table = read_table(text.encode())
    guessed = guess(table)
    assert {guessed.x, guessed.y, guessed.label, guessed.time} <= {None, *table}
    assert guessed.x is None or guessed.x != guessed.y


def test_codes_must_stand_apart():
    values = np.random.default_rng(0).normal(0, 100, 500).round()
    table = pd.DataFrame({"a": [*values, -9999, 9999], "b": [*values.clip(-200), 0, 0]})
    assert suspect_codes(table) == {-9999: ["a"], 9999: ["a"]}


def test_default_delay():
    assert [default_delay(rows) for rows in (50, 731, 50_530)] == [0, 7, 100]


def test_the_example_is_in_order_of_year_and_has_a_label():
    table = example_table()
    assert table.equals(example_table()) and table["year"].is_monotonic_increasing
    assert len(RecordedLabels(table, LabelColumns("continent", time="year")).labels) == 5


def test_only_wild_values_are_left_outside_the_range():
    x = np.random.default_rng(0).normal(size=10_000)
    assert usual_range(x) == usual_range(np.append(x, [-1e9, 500, 1e4])) == (x.min(), x.max())
    assert usual_range(np.array([3.0] * 7 + [7])) == usual_range(np.array([3.0] * 700 + [7])) == (3, 7)


def test_rows_keep_their_numbers_when_left_out_or_sorted(table):
    table.loc[1, "power"], table.loc[2, "Wind speed"] = np.nan, np.inf
    stream = RecordedCurve(table, CurveColumns(" wind SPEED", "power", "when", sort=True))
    assert stream.x_name == "Wind speed"
    assert stream.file_rows.tolist() == [*range(200, 3, -1), 1]
    assert (stream.rows()[1] == table["power"].to_numpy()[stream.file_rows - 1]).all()
    assert "Left out 2 of 200 rows" in stream.notes[0]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (CurveColumns("wind", "power"), "no column 'wind'; the columns are 'id', 'when'"),
        (CurveColumns("site", "power"), "'site' holds text such as"),
        (CurveColumns("when", "power"), "'when' holds dates"),
        (CurveColumns("flat", "power"), "'flat' is 3 in every row"),
        (CurveColumns("power", "Power"), "different columns"),
        (CurveColumns("id", "power", sort=True), "needs a time column"),
        (LabelColumns("power"), "'power' has 200 different values.*track it"),
        (LabelColumns("flat"), "'flat' is '3' in every"),
        (LabelColumns("state", ("state",)), "no column is left"),
        (LabelColumns("state", drifts=(200,)), "row 200 needs rows on both sides"),
    ],
)
def test_errors_name_the_column(table, columns, cause):
    with pytest.raises(ValueError, match=cause):
        (RecordedCurve if isinstance(columns, CurveColumns) else RecordedLabels)(table, columns)


def test_too_few_rows(table):
    with pytest.raises(ValueError, match="0 complete rows.*'power' in 200"):
        RecordedCurve(table.assign(power=np.nan), CurveColumns("id", "power"))


def test_a_doubtful_column_stops_only_those_who_use_it():
    table = read_table(b"t,x,y\n01/02/2024,1,2\n02/02/2024,3,4\n03/02/2024,5,7\n")
    assert RecordedCurve(table, CurveColumns("x", "y")).length == 3
    with pytest.raises(ValueError, match="'01/02/2024'.*dayfirst"):
        RecordedCurve(table, CurveColumns("x", "y", "t"))


def test_default_features_and_column_order(table):
    stream, mirrored = (RecordedLabels(t, LabelColumns("state")) for t in (table, table.iloc[:, ::-1]))
    assert stream.feature_columns == ("Wind speed", "flat", "power", "site")
    X, y = stream.rows()
    assert (mirrored.rows()[0] == X).all()
    assert (X[:, 3:] == pd.get_dummies(table["site"]).to_numpy()).all()
    assert np.array(stream.labels)[y].tolist() == table["state"].tolist()


def test_categories_are_bounded_and_two_make_one_column(table):
    X, _ = RecordedLabels(table, LabelColumns("site", ("ticket", "state"))).rows()
    assert X.shape == (200, 31)
    assert (X[:, 0] == (table["state"] == "on")).all() and (X[:, 1:].sum(axis=1) == 1).all()


def test_a_row_with_a_missing_category_is_left_out(table):
    table.loc[4, "site"] = None
    assert 5 not in RecordedLabels(table, LabelColumns("state")).file_rows


def test_marked_drifts_follow_the_files_rows(table):
    table.loc[[0, 99], "power"] = np.nan
    assert RecordedLabels(table, LabelColumns("state", drifts=(100, 50))).drifts == (
        Drift(49, 49),
        Drift(98, 98),
    )


def test_batching_changes_nothing():
    x = np.random.default_rng(0).normal(size=2 * BLOCK + 5)
    stream = RecordedLabels(pd.DataFrame({"x": x, "up": x > 0}), LabelColumns("up"))
    assert (np.concatenate([X for X, _ in stream.batches(1000)])[:, 0] == x).all()
