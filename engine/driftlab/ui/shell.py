"""What surrounds every page: the look, the link, and messages in place of tracebacks."""

import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from importlib.resources import files
from threading import Thread, Timer
from typing import Any

import streamlit as st


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    """Load the engine while the browser is still on its way."""
    sys.setswitchinterval(0.001)  # a run gives up the GIL often, and should soon have it back
    Thread(target=_load_engine, daemon=True).start()
    if not st.get_option("server.headless"):  # st.App opens no browser by itself
        Timer(0.5, _open_browser).start()
    yield


def run(page: Any) -> None:
    from driftlab.ui import player, words
    from driftlab.ui.visit import page_of, visit

    st.html(f"<style>{asset('page.css')}</style>")
    with st.sidebar:
        player.preload()
    here = visit()
    linked = here.follow_link()
    if linked and page_of(linked) != (page.url_path or "track"):
        st.switch_page(f"pages/{page_of(linked)}.py")
    with st.container():  # always there, so that a message does not move the player to a new place
        if here.complaint:
            words.error(here.complaint)
    here.complaint = ""
    try:
        page.run()
    except ValueError as error:
        words.error(str(error))
    _warm_up()


@cache
def asset(name: str) -> str:
    return (files("driftlab.ui") / name).read_text(encoding="utf-8")


def _open_browser() -> None:
    path = st.get_option("server.baseUrlPath").strip("/")
    webbrowser.open(f"http://localhost:{st.get_option('server.port')}/{path}")


def _load_engine() -> None:
    import_module("driftlab.ui.sidebar")


@cache
def _warm_up() -> None:
    Thread(target=import_module("driftlab.warmup").warm, daemon=True).start()
