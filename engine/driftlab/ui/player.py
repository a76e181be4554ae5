"""Shows a View in a page, and acts on what the visitor does in it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from driftlab.experiment import Experiment
from driftlab.figures.view import View
from driftlab.ui.component import mount
from driftlab.ui.controls import change
from driftlab.ui.visit import visit


def show(view: View, key: str, experiment: Experiment | None = None) -> Any:
    """With the experiment, cards and sliders change it. Returns the point that was just clicked, if any."""

    def event(name: str) -> Any:
        return st.session_state[key][name]

    def report(name: str) -> None:
        if experiment and name in visit().shown.analysis:
            change(f"analysis.{name}", event(name))

    if experiment and view.sliders:
        view = replace(view, context={"secret": visit().secret, "experiment": experiment.to_json()})
    if not experiment:
        view = replace(view, cards=[card._replace(chosen=None) for card in view.cards])
    return mount(
        key=key,
        data=view.payload(),
        on_slide_change=lambda: change(*event("slide")),
        on_focus_change=lambda: report("focus"),
        on_position_change=lambda: report("position"),
        on_choose_change=lambda: None,
    ).choose
