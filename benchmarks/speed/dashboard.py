"""The pages, in Chromium."""

import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from benchmarks.speed.timing import duration, judged, race, races, row, table
from driftlab.presets import JAWORSKI
from tests.browser import harness
from tests.command import COMMAND

BARE = """import streamlit as st, plotly.graph_objects as go
st.plotly_chart(go.Figure(go.Scatter(y=[1, 3, 2])))"""
CHART = ".scatterlayer .trace"
PLAYER = "document.querySelector('[data-testid=stMain] .dl-player')"
# The milliseconds from the next key press until the first card has changed and is painted.
RESPONSE = f"""() => {{ window.response = new Promise(done => {{
    const figures = () => {PLAYER}.querySelector('.dl-card').textContent, before = figures();
    addEventListener('keydown', () => {{ const began = performance.now();
        const look = () => figures() != before
            ? setTimeout(() => done(performance.now() - began)) : requestAnimationFrame(look);
        look(); }}, {{once: true, capture: true}}); }}); }}"""
FRAMES = f"""() => new Promise(done => {{ const seen = new Set(), began = performance.now();
    const look = () => {{ seen.add({PLAYER}.dataset.frame);
        performance.now() - began < 4000 ? requestAnimationFrame(look) : done((seen.size - 1) / 4); }};
    look(); }})"""


def main() -> None:
    with harness.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        Path(folder, "bare.py").write_text(BARE)
        bare = [
            *harness.STREAMLIT,
            "bare.py",
            "--browser.gatherUsageStats=false",
            "--server.address=127.0.0.1",
        ]
        races("From the command to the first chart")
        pairs = [[_start(browser, command, folder) for command in ([COMMAND], bare)] for _ in range(9)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        race("Once compiled", ours, "a bare Streamlit page", theirs, within=1.5)
        race(
            "The first time after installing",
            _start(browser, [COMMAND], folder, NUMBA_CACHE_DIR=folder),
            "the same",
            theirs,
        )
        table("The pages", "What", "Measured", "Target")
        with harness.server([COMMAND]) as (address, _):
            visitor = harness.Visitor(browser, address).open()
            visitor.page.wait_for_timeout(8000)  # a visitor looks at the first page for a while
            for title in ["Recurring drift", "Tune", "Compare", "Your data", "Papers", "Learn", "Track"]:
                began = perf_counter()
                visitor.go(title)
                row(f"First visit to {title}, until complete", duration(perf_counter() - began - 0.6), "")
            _track(visitor)
            _recurring(visitor)


def _start(browser: Any, command: list[Any], folder: str, **environment: str) -> float:
    page = browser.new_page()
    began = perf_counter()
    with harness.server(command, folder, **environment) as (address, _):
        page.goto(address, wait_until="commit")
        page.wait_for_function("chart => document.querySelector(chart)", arg=CHART, timeout=harness.PATIENCE)
        taken = perf_counter() - began
        page.close()
    return taken


def _track(visitor: Any) -> None:
    _playing(visitor, "Track")
    _response(
        visitor,
        "Track: a released λ slider",
        visitor.player.get_by_role("slider", name="Forgetting"),
        0.3,
        True,
    )
    _response(
        visitor, "Track: a released noise slider", visitor.page.get_by_role("slider", name="Noise"), 0.3
    )
    for state in ("paused", "playing"):
        if state == "playing":
            visitor.player.get_by_role("button", name="Play").click()
        move, shown = visitor.grab("Forgetting", 0.25), int(visitor.player.get_attribute("data-shown"))
        began = perf_counter()
        while (taken := perf_counter() - began) < 3:  # values that no cache holds
            move(0.25 + taken / 5 if state == "paused" else 0.25 - taken / 13)
        rate = (int(visitor.player.get_attribute("data-shown")) - shown) / taken
        visitor.page.mouse.up()
        job = f"Track: a held λ slider, {state}"
        row(job, f"{rate:.0f} updates a second", judged(job, "10", rate >= 10))
        visitor.settle().select("Kernel", "Biweight" if state == "paused" else "Epanechnikov")
    for rows in (1000, 1_000_000):
        visitor.open("", JAWORSKI["moving"].set("stream.length", rows))
        _response(
            visitor,
            f"Track, {rows:,} rows: a released λ slider",
            visitor.player.get_by_role("slider", name="Forgetting"),
            0,
            True,
        )


def _recurring(visitor: Any) -> None:
    _playing(visitor.go("Recurring drift"), "Recurring drift")
    _response(
        visitor,
        "Recurring drift: three models redrawn",
        visitor.page.get_by_role("slider", name="Label noise"),
        1,
    )


def _playing(visitor: Any, page: str) -> None:
    visitor.player.get_by_role("button", name="Restart", exact=True).click()
    visitor.player.get_by_role("button", name="Play").click()
    rate = visitor.page.evaluate(FRAMES)
    visitor.player.get_by_role("button", name="Step back").click()
    row(
        f"{page}: playing", f"{rate:.0f} frames a second, of 25", judged(f"{page}: playing", "20", rate >= 20)
    )


def _response(visitor: Any, job: str, slider: Any, limit: float, leftwards: bool = False) -> None:
    times = []
    for _ in range(7):
        visitor.settle().page.evaluate(RESPONSE)
        slider.press("ArrowLeft" if leftwards else "ArrowRight")
        times.append(visitor.page.evaluate("window.response") / 1000)
    row(job, duration(median(times)), judged(job, duration(limit), median(times) <= limit) if limit else "")
