"""What surrounds every page: the look, the link, and messages in place of tracebacks."""

import gc
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from threading import Thread, Timer
from typing import Any

import streamlit as st

from driftlab.ui.component import asset, mount


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """Load the engine while the browser is still on its way."""
    sys.setswitchinterval(0.001)  # a run gives up the GIL often, and should soon have it back
    Thread(target=_load_engine, daemon=True).start()
    if not st.get_option("server.headless"):  # st.App opens no browser by itself
        Timer(0.5, _open_browser).start()
    yield


def run(page: Any) -> None:
    st.html(f"<style>{asset('page.css')}</style>")
    with st.sidebar:
        mount(key="preload")  # the browser fetches Plotly while the engine loads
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
    from driftlab.evaluation.running import run as run_experiment
    from driftlab.presets import JAWORSKI

    first = JAWORSKI["moving"]
    for model in first.models:
        if model.entry.origin == "paper":
            run_experiment(first.only(model))


@cache
def _warm_up() -> None:
    def warm() -> None:
        import_module("driftlab.warmup").warm()
        gc.collect()
        gc.freeze()  # or each full collection would walk all the libraries, and stall a control

    timer = Timer(2, warm)  # once the browser has drawn the first page
    timer.daemon = True
    timer.start()
