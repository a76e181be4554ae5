"""Watch classifiers meet concepts that come back."""

import streamlit as st

from driftlab.evaluation.runs import Runs
from driftlab.experiment import CLASSIFICATION
from driftlab.figures.views import view
from driftlab.ui import controls, files, page, player, results, sharing, sidebar, words
from driftlab.ui.visit import visit

experiment = page.begin(visit().experiment("run", CLASSIFICATION))
with st.sidebar:
    shown = st.container()
    sidebar.stream_and_models(experiment)
with shown:
    sidebar.drift_zoom(experiment)
    controls.control(experiment, "analysis.smoothing")
files.missing_codes(experiment)


def draw(runs: Runs) -> None:
    player.show(view(runs), "recurring", experiment)
    st.subheader("By model", anchor=False)
    words.table(runs.table)
    if runs.stream.drifts:
        st.subheader("By drift", anchor=False)
        st.caption(
            "A model that never adapts has no dip, so read restoration time and loss with accuracy and "
            "“regained”. Drift cost is the number of mistakes beyond the Bayes rule's, up to the next drift."
        )
        words.table(runs.recoveries())
    files.notes(experiment)
    sharing.predictions(experiment, experiment.focus)


results.live(experiment, draw)
