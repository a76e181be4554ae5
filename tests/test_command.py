import json
import signal
import subprocess
import time
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import driftlab as dl
from tests.command import COMMAND, driftlab
from tests.real_files import REAL_FILES

STUDY = dl.Experiment.of(
    {"name": "sudden", "length": 2000}, ["window", "forgetting"], analysis={"name": "study", "seeds": 9}
)


@pytest.fixture(scope="module")
def sensor(tmp_path_factory):
    x, y = dl.scenario("sudden", length=1000).rows()
    table = pd.DataFrame({"label": np.where(y > 0, "=up", "down"), "x": x, "y": y})
    table.loc[4, "x"] = np.nan
    table.to_csv(path := tmp_path_factory.mktemp("files") / "sensor.csv", index=False)
    return path


def test_track_exports_each_rows_forecast_from_standard_input(sensor):
    options = ["--x", "x", "--y", "y", "--tracker", "window", "--W", 80, "--D", 3, "--out", "-"]
    done = driftlab("track", "-", *options, input=sensor.read_text())
    exported, table = pd.read_csv(StringIO(done.stdout)), pd.read_csv(sensor).dropna()
    tracker = dl.WindowTracker((table.x.min(), table.x.max()), W=80, D=3, delay=10)
    assert exported["row"].tolist() == (table.index + 1).tolist()
    np.testing.assert_allclose(exported.iloc[:, 3:].T, tracker.test_then_train(table.x, table.y), atol=1e-9)
    assert "Left out 1 of 1,000 rows" in done.stderr


def test_classify_exports_probabilities_and_keeps_labels_as_text(sensor, tmp_path):
    done = driftlab("classify", sensor, "--target", "label", "--out", tmp_path / "out.csv", "--json")
    scores = {row["model"]: row["accuracy"] for row in json.loads(done.stdout)["results"]}
    exported = pd.read_csv(tmp_path / "out.csv").dropna()
    assert set(exported["label"]) == {"'=up", "down"}
    assert (exported["label"] == exported["prediction"]).mean() == pytest.approx(scores["Concept memory"])
    np.testing.assert_allclose(exported["p(=up)"] + exported["p(down)"], 1, atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("track FILE --x x --y z", "'z'"),
        ("track FILE --x x", "--y"),
        ("track FILE --x x --y y --lam 2", "lam must be"),
        ("track FILE --x x --y y --delay 5000", "delay must leave"),
        ("track FILE --x x --y y --tracker adaptive --W 5", "has --W"),
        ("track FILE --x x --y y --out FILE", "would be overwritten"),
        ("track FILE --x x --y y --out missing/folder.csv", "folder.csv"),
        ("track FILE --x x --y y --out sheet.xlsx", "written as CSV"),
        ("track absent.csv --x x --y y", "cannot read"),
        ("classify FILE --target y", "no label"),
        ("run FILE", "not valid JSON"),
        ("trak", "no such command"),
    ],
)
def test_bad_input_gets_a_message(sensor, arguments, message):
    before = sensor.read_bytes()
    done = driftlab(*(sensor if word == "FILE" else word for word in arguments.split()), check=False)
    assert done.returncode and message in done.stderr
    assert sensor.read_bytes() == before


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_real_file_runs(data, name):
    columns, rows = REAL_FILES[name]
    options = [f"--{option}={value}" for option, value in columns.items()]
    assert (
        json.loads(
            driftlab("track" if "x" in columns else "classify", data / name, *options, "--json").stdout
        )["rows"]
        == rows
    )


def test_run_gives_the_librarys_numbers_on_a_dask_cluster_too(tmp_path):
    distributed = pytest.importorskip("distributed")
    STUDY.save(saved := tmp_path / "study.json")
    local = json.loads(driftlab("run", saved, "--json").stdout)
    assert local["results"] == dl.run(STUDY).table.to_dict("records")
    options = {
        "host": "127.0.0.1",
        "protocol": "tcp",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        spread = driftlab("run", saved, "--json", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 18
    assert json.loads(spread.stdout) == local


def test_an_interrupted_study_keeps_its_rows(tmp_path):
    STUDY.set("stream.length", 900_000).set("analysis.seeds", 1000).save(saved := tmp_path / "study.json")
    rows = tmp_path / "rows.csv"
    with subprocess.Popen(
        [COMMAND, "run", saved, "--out", rows], stderr=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None and (not rows.exists() or rows.read_text().count("\n") < 4):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert 3 <= pd.read_csv(rows)["amse"].count() < 2000


def test_reproduce_prints_verdicts_and_writes_a_report(tmp_path):
    done = driftlab("reproduce", "--section", "moving", "--html", tmp_path / "report.html")
    assert "λ = 0.999 is the best choice" in done.stdout
    assert "<td>λ = 0.999 is the best choice</td>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_refused_run_leaves_an_earlier_export_as_it_was(tmp_path):
    (source := tmp_path / "in.csv").write_text("x,y\n" + "".join(f"{i % 7},{i}\n" for i in range(50)))
    (out := tmp_path / "out.csv").write_text("earlier")
    done = driftlab("track", source, "--x", "x", "--y", "y", "--delay", 99, "--out", out, check=False)
    assert "delay must leave" in done.stderr
    assert out.read_text() == "earlier"
