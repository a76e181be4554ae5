from playwright.sync_api import expect

import driftlab as dl
from driftlab.figures.style import figure
from driftlab.presets import JAWORSKI

CURVE = "chart.data.find(trace => trace.name.startsWith('Forgetting')).y"


def test_track_opens_on_the_moving_curve_without_scrolling(visitor):
    visitor.open()
    assert visitor.experiment == JAWORSKI["moving"]
    box = visitor.player.bounding_box()
    assert box["y"] + box["height"] <= 768
    for card, amse in zip(visitor.cards, dl.run(JAWORSKI["moving"]).table["amse"], strict=True):
        assert card.startswith(f"aMSE {figure(amse)} · covers")


def test_the_player_works_by_mouse_and_by_keyboard(visitor):
    page, player = visitor.open().page, visitor.player
    player.get_by_role("button", name="Restart", exact=True).click()
    player.get_by_role("button", name="Step forward").click()
    assert visitor.frame == 1
    page.keyboard.press("End")
    last = visitor.frame
    page.keyboard.press("ArrowLeft")
    assert visitor.frame == last - 1 > 150
    page.keyboard.press("Home")
    page.keyboard.press("-")
    expect(player.get_by_label("Speed")).to_have_value("0.5")
    player.locator(".dl-sentence").click()
    before = visitor.chart(CURVE), visitor.chart("chart._fullLayout.yaxis.range")
    page.keyboard.press("Space")
    page.wait_for_function("document.querySelector('.dl-player[data-frame]').dataset.frame > 5")
    player.get_by_role("button", name="Pause").click()
    assert visitor.chart(CURVE) != before[0]
    assert visitor.chart("chart._fullLayout.yaxis.range") == before[1]


def test_changes_keep_the_position_and_the_zoom_and_never_blank_the_chart(visitor):
    page = visitor.open().page
    box = visitor.player.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 100, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 300, box["y"] + 160, steps=4)
    page.mouse.up()
    page.wait_for_function("document.querySelector('.dl-chart').layout.xaxis.range[0] > -3")
    zoom, frame = visitor.chart("chart._fullLayout.xaxis.range"), visitor.frame
    page.evaluate(
        """() => { window.blanks = 0; const look = () => {
            if (!document.querySelector('.dl-chart .scatterlayer path.js-line')) window.blanks++;
            requestAnimationFrame(look); }; look(); }"""
    )
    for _ in range(20):
        visitor.player.get_by_role("slider", name="Forgetting factor").press("ArrowRight")
        page.wait_for_timeout(60)
    visitor.settle().type("Seed", "5", "spinbutton")
    assert visitor.experiment.get("models.0.lam") > 0.9997 and visitor.experiment.seed == 5
    assert (visitor.chart("chart._fullLayout.xaxis.range"), visitor.frame) == (zoom, frame)
    assert page.evaluate("window.blanks") == 0
    page.mouse.dblclick(box["x"] + 100, box["y"] + 40)
    page.wait_for_function("document.querySelector('.dl-chart').layout.xaxis.range[0] == -3")


def test_a_held_slider_reshapes_the_curves_while_they_play(visitor):
    visitor.open().player.get_by_label("Speed").select_option("0.25")
    visitor.player.get_by_role("button", name="Play").click()
    before = visitor.cards[0]
    visitor.grab("Bandwidth D", 0.5)(0.95)
    expect(visitor.player.locator(".dl-figures").first).not_to_have_text(before)
    assert visitor.experiment.get("models.0.D") is None
    visitor.page.mouse.up()
    held = visitor.settle().experiment
    assert visitor.cards[0].startswith(f"aMSE {figure(dl.run(held).table['amse'][0])}")
    assert held.get("models.0.D") > 10
    expect(visitor.player.get_by_role("button", name="Pause")).to_be_visible()


def test_trackers_are_chosen_removed_and_added(visitor):
    visitor.open().click("Window, W = 2,100")
    expect(visitor.player.get_by_role("slider", name="Window W")).to_be_visible()
    visitor.select("Kernel", "Gaussian")
    assert visitor.experiment.get("models.1.kernel") == "gaussian"
    visitor.click("Remove").click("Add").click("Local linear", "menuitem")
    assert [model.name for model in visitor.experiment.models] == [
        "forgetting",
        "stationary",
        "adaptive",
        "local_linear",
    ]
    visitor.click("Noisy")
    assert visitor.experiment == JAWORSKI["noisy"]


def test_a_bad_value_is_a_message_and_changes_nothing(visitor):
    visitor.open().page.get_by_text("Exact values and more").click()
    visitor.type("Forgetting factor λ", "1.5")
    assert visitor.errors == ["lam must be a number from 1e-06 to 1, not 1.5"]
    assert visitor.experiment == JAWORSKI["moving"]


def test_a_chart_saves_as_png_and_svg(visitor):
    visitor.open().player.locator(".dl-chart").first.hover()
    assert visitor.download("Save as PNG").startswith(b"\x89PNG")
    assert b"variance of the noise" in visitor.download("Save as SVG")


def test_the_charts_follow_a_dark_theme(new_visitor):
    assert new_visitor(color_scheme="dark").open().chart("chart.layout.paper_bgcolor") == "rgb(18, 21, 28)"
