from io import BytesIO
from itertools import combinations

import pandas as pd
import pytest
from playwright.sync_api import expect

import driftlab as dl
from driftlab.lessons import LESSONS
from driftlab.presets import GUZY

SHORT = {"name": "sudden", "length": 5000}


def overlaps(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


@pytest.mark.parametrize("drifts", [6, 20])
def test_recovery_labels_never_overlap(visitor, drifts):
    visitor.open("recurring", GUZY.set("stream.drift_count", drifts))
    boxes = visitor.chart(
        "[...chart.querySelectorAll('.annotation-text')].map(n => n.getBoundingClientRect().toJSON())"
    )
    boxes = [box for box in boxes if box["width"]]
    assert len(boxes) >= 12
    assert not any(overlaps(a, b) for a, b in combinations(boxes, 2))


def test_choosing_a_drift_zooms_to_it_and_the_decisions_follow_the_cursor(visitor):
    visitor.open("recurring")
    regions = visitor.chart("chart.data[0].z", 1)
    first, last = visitor.select("Zoom to", "Drift 3").chart("chart._fullLayout.xaxis.range")
    assert 380 < first < 416 < last < 500
    expect(visitor.player.locator(".dl-caption")).to_contain_text("chunk 416")
    visitor.player.get_by_role("button", name="Restart", exact=True).click()
    visitor.page.wait_for_function(
        "z => JSON.stringify(document.querySelectorAll('.dl-chart')[1].data[0].z) != JSON.stringify(z)",
        arg=regions,
    )
    assert "Regained" in visitor.text


def test_a_point_of_a_sweep_carries_its_setting_to_the_track_page(visitor):
    visitor.open("tune", dl.Experiment.of(SHORT, ["forgetting"], analysis="sweep"))
    assert "Window does best at" in visitor.text and "squared bias" in visitor.text
    box = visitor.player.locator(".scatterlayer .trace:has(.point) .point").first.bounding_box()
    visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)
    expect(visitor.page.get_by_role("slider", name="Forgetting factor")).to_be_visible(timeout=30_000)
    assert visitor.settle().experiment.get("models.0.lam") == 0.8


def test_the_other_sweeps(visitor):
    visitor.open("tune", dl.Experiment.of(SHORT, ["forgetting"], analysis={"name": "sweep", "seeds": 1}))
    assert visitor.select("And also", "Bandwidth D").chart("chart.data[0].type") == "heatmap"
    assert len(visitor.select("Vary", "Kernel").chart("chart.layout.yaxis.ticktext")) == 8
    assert "Accuracy against Dropout rate" in visitor.click("Classifiers", "radio").text
    assert visitor.click("Watch the best setting").experiment.analysis.name == "run"
    assert "/recurring" in visitor.page.url


def test_a_study_downloads_and_opens_one_stream(visitor):
    study = dl.Experiment.of(SHORT, ["window", "stationary"], 7, analysis={"name": "study", "seeds": 3})
    assert "too few streams" in visitor.open("compare", study).text
    pd.testing.assert_frame_equal(pd.read_csv(BytesIO(visitor.download("CSV"))), dl.run(study).runs)
    assert visitor.download("LaTeX").startswith(rb"\begin{tabular}")
    assert visitor.download("Markdown").startswith(b"| Scenario")
    opened = visitor.select("One stream", "sudden, seed 9").click("Watch it").experiment
    assert (opened.seed, opened.analysis.name) == (9, "run")


def test_long_work_can_be_cancelled_and_harms_no_other(new_visitor):
    study = dl.Experiment.of("clusters", ["trained_mlp"], 500, analysis={"name": "study", "seeds": 1000})
    first, second = new_visitor(), new_visitor()
    first.page.goto(f"{first.address}compare?e={dl.link(study)}")
    second.page.goto(f"{first.address}compare?e={dl.link(study.set('seed', 9000).set('analysis.seeds', 30))}")
    assert "Cancelled" in first.click("Cancel").text
    assert "over 30 streams" in second.settle().text


def test_the_papers_page_gives_verdicts(visitor):
    assert "4 of 4 claims are reproduced" in visitor.open("papers").text
    assert "Figure 4." in visitor.text
    visitor.page.get_by_text("Dropout submodels", exact=True).click()
    assert "Not reproduced" in visitor.settle().text


def test_every_lesson_opens_and_leads_on(visitor):
    visitor.open("learn")
    for lesson in LESSONS.values():
        visitor.page.get_by_test_id("stSidebar").get_by_text(lesson.title).first.click()
        assert lesson.question in visitor.settle().text
        box = visitor.player.bounding_box()
        assert box["y"] + box["height"] <= 768
    opened = visitor.click("Go on in the full page").experiment
    assert (opened.models, opened.analysis["drift"]) == (lesson.experiment.models, 2)


def test_a_scenario_of_ones_own(visitor, new_visitor):
    visitor.open().select("Stream", "Your own formulas").type("Curves", "1/x")
    assert "“1/x” divides by zero at x = 0" in visitor.errors[0]
    visitor.type("Curves", "x^2\n-x^2")
    expect(visitor.page.get_by_role("img", name="True function φ over x and time")).to_be_visible()
    truth = "Math.abs(chart.data.find(trace => trace.name == 'truth').y[0])"
    assert new_visitor().open(visitor.page.url).chart(truth) == pytest.approx(9)
