"""The papers' claims beside our figures, computed live."""

import streamlit as st

from driftlab.figures.views import views
from driftlab.presets import PAPER
from driftlab.ui import controls, page, player, results, words
from driftlab.ui.visit import visit

experiment = page.begin(visit().apart.get("paper", PAPER))
with st.sidebar:
    controls.control(experiment, "analysis.section", kind=st.radio)
    controls.control(experiment, "seed")
    st.caption(
        "The first three: M. Jaworski, *Regression function and noise variance tracking methods for data "
        "streams with concept drift*, 2018.\n\nThe last two: F. Guzy and M. Woźniak, *Employing dropout "
        "regularization to classify recurring drifted data streams*, 2020."
    )

paper = results.computed(experiment, "Repeating the paper's experiment")
words.sentence(paper.conclusion)
words.table(paper.table)
for name, table in paper.tables.items():
    st.markdown(f"**{name}**")
    words.table(table)
figures = views(paper)
for number, column in enumerate(st.columns(len(paper.sweeps)) if paper.sweeps else []):
    with column:
        player.show(figures[number], f"figure{number}")
for number in range(len(paper.sweeps), len(figures)):
    player.show(figures[number], f"figure{number}")
st.subheader("The readings that we had to choose", anchor=False)
st.markdown("\n".join(f"- {reading}" for reading in paper.readings))
