"""The player as a Streamlit component. It needs no engine, so a page can mount it first of all."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from driftlab.figures import standalone
from driftlab.ui.routes import PLOTLY_FILE


@cache
def asset(name: str) -> str:
    return (files("driftlab.ui") / name).read_text(encoding="utf-8")


def mount(**arguments: Any) -> Any:
    return _component(id(st.runtime.get_instance()))(**arguments)


@cache
def _component(runtime: int) -> Any:
    """Registered once for each Streamlit runtime."""
    script = f"const PLOTLY_FILE = {json.dumps(PLOTLY_FILE)};\n"
    script += standalone.asset("player.js") + asset("component.js")
    style = standalone.asset("player.css")
    return st.components.v2.component("driftlab_player", js=script, css=style, isolate_styles=False)
