import pytest
from playwright.sync_api import expect

import driftlab as dl
from driftlab.presets import JAWORSKI
from tests.browser import harness
from tests.browser.proxy import proxy

SHORT = dl.Experiment.of({"name": "gradual", "length": 3000}, ["forgetting", "window"], seed=11)


@pytest.mark.parametrize(
    "title", ["Track", "Recurring drift", "Tune", "Compare", "Your data", "Papers", "Learn"]
)
def test_a_link_gives_the_same_page_in_a_fresh_browser(new_visitor, title):
    first = new_visitor().open("", SHORT).go(title)
    if title == "Learn":
        first.page.get_by_text("Virtual drift", exact=True).click()
    elif title == "Your data":
        first.type("Rows ahead", "3", "spinbutton")
    elif title != "Papers":
        first.type("Seed", "12", "spinbutton")
    second = new_visitor().open(first.settle().page.evaluate("location.href"))
    # The foot of a page may be drawn after its script has ended.
    expect(second.page.get_by_test_id("stMain")).to_have_text(first.text, use_inner_text=True, timeout=30_000)
    assert (second.experiment, second.text) == (first.experiment, first.text)
    assert not second.errors


def test_settings_and_position_survive_moving_between_pages(new_visitor):
    first = new_visitor().open("", SHORT).type("Seed", "77", "spinbutton")
    first.player.get_by_role("button", name="Step back").click(click_count=9)
    frame = first.settle().settle().frame
    first.go("Recurring drift").go("Learn").go("Track")
    second = new_visitor().open(first.page.evaluate("location.href"))
    assert (second.experiment.seed, second.cards, second.frame) == (77, first.cards, frame)


def test_a_link_finds_its_own_page(visitor):
    assert (
        "Each dot is a stream"
        in visitor.open(
            "recurring", dl.Experiment.of(SHORT.stream.to_dict(), ["window"], analysis="study")
        ).text
    )


def test_a_damaged_link_says_so(visitor):
    assert "cut short" in visitor.open(f"?e={dl.link(SHORT)[:80]}").errors[0]
    assert visitor.experiment == JAWORSKI["moving"]


def test_a_saved_experiment_opens_and_its_python_repeats_it(new_visitor, tmp_path):
    first = new_visitor().open("", SHORT).click("Save, open and share")
    (saved := tmp_path / "saved.json").write_bytes(first.download("Save the experiment"))
    names = {}
    exec(first.page.get_by_test_id("stCode").inner_text(), names)
    assert names["experiment"] == dl.Experiment.load(saved) == SHORT
    second = new_visitor().open("learn").click("Save, open and share")
    second.page.locator("input[type=file]").set_input_files(saved)
    expect(second.page.get_by_role("slider", name="Bandwidth D", exact=True)).to_be_visible(timeout=30_000)
    assert (second.settle().experiment, second.cards) == (SHORT, first.cards)


@pytest.mark.parametrize("path", ["", "recurring"])
def test_a_downloaded_view_plays_with_every_request_blocked(new_visitor, tmp_path, path):
    (demo := tmp_path / "demo.html").write_bytes(
        new_visitor().open(path).click("Save, open and share").download("Download the view")
    )
    page, blocked = new_visitor(offline=True).page, []
    page.route(
        lambda url: url.startswith("http"), lambda route: (blocked.append(route.request.url), route.abort())
    )
    page.goto(demo.as_uri())
    page.get_by_role("button", name="Restart", exact=True).click()
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('.dl-player').dataset.frame > 10")
    assert page.locator(".scatterlayer path.js-line").count() > 4
    assert blocked == []


def test_a_view_plays_in_a_notebooks_output(visitor):
    visitor.page.set_content(dl.view(dl.run(SHORT))._repr_html_())
    output = visitor.page.frame_locator("iframe")
    output.get_by_role("button", name="Restart", exact=True).click()
    expect(output.locator(".dl-caption")).to_have_text("n = 1 of 3,000")


@pytest.mark.parametrize("strips_prefix", [True, False])
def test_links_and_the_player_work_behind_a_proxy(new_visitor, strips_prefix):
    base = "" if strips_prefix else "class/drift"
    with (
        harness.server(STREAMLIT_SERVER_BASE_URL_PATH=base) as (inner, _),
        proxy(inner, "/class/drift/", strips_prefix) as outer,
    ):
        first = new_visitor(outer).open("", SHORT)
        before = first.cards[0]
        first.grab("Forgetting factor", 0.1)
        expect(first.player.locator(".dl-figures").first).not_to_have_text(before)
        first.page.mouse.up()
        link = first.settle().go("Compare").page.evaluate("location.href")
        assert link.startswith(f"{outer}compare?e=")
        assert new_visitor(outer).open(link).text == first.text


def test_controls_show_the_experiments_values_on_every_page_and_back_leads_back(visitor):
    visitor.open("", SHORT.set("stream.noise", 2))
    for title in ["Tune", "Compare", "Track", "Tune"]:
        expect(visitor.go(title).page.get_by_role("slider", name="Noise")).to_have_attribute(
            "aria-valuetext", "2"
        )
        expect(visitor.page.get_by_role("spinbutton", name="Seed")).to_have_value("11")
    visitor.page.go_back()
    assert visitor.settle().experiment.analysis.name == "run"
