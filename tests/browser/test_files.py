import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from driftlab.figures.style import figure
from tests.command import driftlab
from tests.real_files import REAL_FILES


def test_a_turbines_power_curve_plays_and_the_command_agrees(visitor, data):
    x, y = "Wind Speed (m/s)", "LV ActivePower (kW)"
    visitor.open().select("Stream", "Your data").upload(data / "T1.csv")
    assert (visitor.experiment.stream["x"], visitor.experiment.stream["y"]) == (x, y)
    speeds, outline = visitor.chart("[chart.data[0].x.slice(0, 101), chart.data[0].y]")
    width = np.array(outline[:100:-1]) - outline[:101]
    assert np.interp(1.5, speeds, width) < 0.1 * np.interp(9, speeds, width)
    printed = json.loads(driftlab("track", data / "T1.csv", "--x", x, "--y", y, "--json").stdout)["results"]
    assert visitor.cards == [
        f"RMSE {figure(row['rmse'])} · covers {figure(100 * row['coverage'])}% · width {figure(row['width'])}"
        for row in printed
    ]
    visitor.player.get_by_role("button", name="Play").click()
    expect(visitor.player.locator(".dl-caption")).to_contain_text("2018-02")


@pytest.mark.parametrize("name", REAL_FILES)
def test_a_real_file_runs_from_upload_to_export(visitor, data, name):
    columns, rows = REAL_FILES[name]
    visitor.open("data").upload(data / name)
    if "x" in columns:
        visitor.select("y", columns["y"], exact=True).select("x", columns["x"], exact=True)
    else:
        assert visitor.experiment.stream["target"] == columns["target"]
    if "missing" in columns:
        visitor.click("Treat -200 as missing")
        assert "Left out 2,013 of 9,357 rows" in visitor.text
    exported = visitor.download("Export predictions")
    assert len(pd.read_csv(BytesIO(exported))) == rows
    options = [f"--{option}={value}" for option, value in columns.items()]
    assert (
        exported.decode()
        == driftlab("track" if "x" in columns else "classify", data / name, *options, "--out", "-").stdout
    )


def test_a_file_serves_the_other_pages_and_no_other_visitor(new_visitor, data):
    owner = new_visitor().open("data").upload(data / "day.csv")
    assert "cnt against" in owner.go("Track").text
    assert "RMSE of predictions against memory" in owner.go("Tune").text
    other = new_visitor().open(owner.page.evaluate("location.href"))
    assert "needs the data file" in other.errors[0]
    assert other.upload(data / "day.csv").text == owner.text


def test_users_words_stay_text(visitor, tmp_path):
    name = "<img src=x onerror=alert(1)> **b** <a href='http://a.invalid'>%{x}</a>"
    rng = np.random.default_rng(0)
    pd.DataFrame({name: rng.random(300), "=y": rng.random(300)}).to_csv(tmp_path / "odd.csv", index=False)
    visitor.open("data").upload(tmp_path / "odd.csv")
    assert name in visitor.chart("chart.querySelector('.xtitle').textContent")
    assert visitor.page.locator('[data-testid="stMain"] :is(img, a[href*=invalid], strong)').count() == 0
    assert ",'=y," in visitor.download("Export predictions").decode()


def test_a_file_that_is_no_table_gets_a_message(visitor, tmp_path):
    (tmp_path / "empty.csv").write_text("\n")
    assert visitor.open("data").upload(tmp_path / "empty.csv").errors == ["the file is empty"]


def test_chosen_columns_last_until_another_file_replaces_the_first_everywhere(visitor, data):
    visitor.open("data").upload(data / "day.csv").select("x", "temp", exact=True)
    visitor.go("Recurring drift").go("Your data").click("A label", "radio").click("A number", "radio")
    assert visitor.experiment.stream["x"] == "temp"
    visitor.upload(data / "usenet1.arff")
    assert visitor.go("Track").errors == visitor.go("Your data").errors == []
    assert "Predicting interesting" in visitor.go("Recurring drift").text


def test_a_file_of_times_and_values_alone_says_what_is_lacking(visitor, tmp_path):
    (tmp_path / "log.csv").write_text(
        "time,value\n" + "".join(f"2024-01-{day},{day / 7}\n" for day in range(10, 30))
    )
    assert "choose the columns x and y" in visitor.open("data").upload(tmp_path / "log.csv").errors[0]
