"""Watch trackers follow a drifting curve and its noise."""

import streamlit as st

from driftlab.evaluation.runs import Runs
from driftlab.experiment import TRACKING
from driftlab.figures.views import view
from driftlab.ui import controls, files, page, player, results, sharing, sidebar
from driftlab.ui.visit import visit

experiment = page.begin(visit().experiment("run", TRACKING))
with st.sidebar:
    sidebar.presets()
    sidebar.stream(experiment)
    controls.control(experiment, "analysis.target", kind=st.segmented_control)
    st.divider()
    sidebar.models(experiment)
files.missing_codes(experiment)


def draw(runs: Runs) -> None:
    player.show(view(runs), "track", experiment)
    files.notes(experiment)
    sharing.predictions(experiment, experiment.focus)


results.live(experiment, draw)
