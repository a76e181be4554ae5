"""Shows a View in a page, and acts on what the visitor does in it."""

from dataclasses import replace
from time import monotonic
from typing import Any

import streamlit as st

from driftlab.experiment import Experiment
from driftlab.figures.view import View
from driftlab.ui.component import mount
from driftlab.ui.controls import change
from driftlab.ui.visit import visit


def show(view: View, key: str, experiment: Experiment | None = None) -> Any:
    """With the experiment, cards and sliders change it. Returns the point that was just clicked, if any."""

    def on(event: str) -> None:
        value = st.session_state.get(key, {}).get(event)  # gone, if the visitor has just left the page
        if value is None or not experiment:
            return
        if event == "slide":
            change(*value)
        elif event in visit().shown.analysis:
            change(f"analysis.{event}", value)

    if experiment and view.sliders:
        view = replace(view, experiment=experiment.to_json())
    if not experiment:
        view = replace(view, cards=[card._replace(chosen=None) for card in view.cards])
    visit().views.put(key, view)
    return mount(
        key=key,
        data={"secret": visit().secret, "key": key, "turn": monotonic()},  # the player fetches the view
        on_slide_change=lambda: on("slide"),
        on_focus_change=lambda: on("focus"),
        on_position_change=lambda: on("position"),
        on_choose_change=lambda: None,
    ).choose
