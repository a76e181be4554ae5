"""A first look at the visitor's own table."""

from dataclasses import replace

import streamlit as st

from driftlab.experiment import CLASSIFICATION, TRACKING
from driftlab.figures.views import view
from driftlab.ui import controls, files, page, player, results, sharing, words
from driftlab.ui.visit import go_to, visit

here = visit()
experiment = page.begin(files.on_file(None, "survey"))
tracking = experiment.problem is TRACKING
with st.sidebar:
    controls.pick(
        "Predict",
        tracking,
        {True: "A number", False: "A label"},
        lambda number: here.adopt(files.on_file(TRACKING if number else CLASSIFICATION, "survey")),
        st.segmented_control,
        help="Track a number against one other column, or classify rows by their features.",
    )
    files.controls(experiment)
    if tracking:
        controls.control(experiment, "analysis.earlier")
table = here.lab.table(experiment.stream)
findings = st.container()
st.caption(f"The first rows of {len(table):,}, as they were read:")
st.dataframe(table.iloc[:100, :100], height=230)

with findings:
    files.missing_codes(experiment)
    survey = results.computed(experiment, "Looking for drift")
    player.show(view(survey), "data")
    with st.container(horizontal=True):
        if st.button("Watch it", type="primary", help="Play this file, with the models above."):
            go_to(survey.runs.experiment)
        if st.button("Tune on it", help="Sweep a setting on this file."):
            go_to(
                replace(
                    experiment,
                    analysis=here.experiment("sweep").analysis.but(across=None, against=None, metric=None),
                )
            )
        sharing.predictions(survey.runs.experiment, 0)
    files.notes(experiment)
    words.table(survey.table)
