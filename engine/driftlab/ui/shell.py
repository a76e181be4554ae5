"""What surrounds every page: the look, the link, and messages in place of tracebacks."""

import gc
import sys
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from threading import Timer
from typing import Any

import streamlit as st

from driftlab.ui.component import asset, mount


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """Load the engine while the browser is still on its way."""
    sys.setswitchinterval(0.001)  # a run gives up the GIL often, and should soon have it back
    _after(0.5, _load_engine)  # any sooner, and it would slow the files of a page that is already waiting
    if not st.get_option("server.headless"):  # st.App opens no browser by itself
        _after(0.5, _open_browser)
    yield
    for visit in list(import_module("driftlab.ui.visit").VISITS.values()):
        visit.jobs.stop()  # before the workers are gone


def run(page: Any) -> None:
    st.html(f"<style>{asset('page.css')}</style>")
    with st.sidebar:
        mount(key="preload")  # the browser runs Plotly's script while the engine loads
    from driftlab.ui import words
    from driftlab.ui.visit import page_of, visit

    here = visit()
    linked = here.follow_link()
    if linked and page_of(linked) != (page.url_path or "track"):
        st.switch_page(f"pages/{page_of(linked)}.py")
    messages = st.container()  # always there, so that a message does not move the player to a new place
    with messages:
        if here.complaint:
            words.error(here.complaint)
    here.complaint = ""
    try:
        page.run()
    except ValueError as error:
        with messages:
            words.error(str(error))
    _warm_up()


def _open_browser() -> None:
    path = st.get_option("server.baseUrlPath").strip("/")
    webbrowser.open(f"http://localhost:{st.get_option('server.port')}/{path}")


def _load_engine() -> None:
    gc.disable()  # imports leave little garbage, and looking for it takes a fifth of their time
    try:
        from driftlab.evaluation.running import run as run_experiment
        from driftlab.presets import JAWORSKI

        first = JAWORSKI["moving"]
        for model in first.models:
            if model.entry.origin == "paper":
                run_experiment(first.only(model))
    finally:
        gc.enable()


@cache
def _warm_up() -> None:
    _after(2, import_module("driftlab.warmup").warm)  # once the browser has drawn the first page


def _after(seconds: float, work: Callable[[], None]) -> None:
    timer = Timer(seconds, work)
    timer.daemon = True
    timer.start()
