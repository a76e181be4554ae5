"""A score against a setting, to find its best value."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from driftlab.evaluation.sweep import possible_axes
from driftlab.experiment import RUN
from driftlab.figures.views import view
from driftlab.ui import controls, files, page, player, results, sidebar, words
from driftlab.ui.visit import go_to, visit

experiment = page.begin(visit().experiment("sweep"))
with st.sidebar:
    sidebar.problem(experiment)
    with suppress(ValueError):  # a stream that cannot be made is reported below
        stream, settings = visit().lab.stream(experiment), experiment.analysis
        single, paired = (possible_axes(experiment, stream, both) for both in (False, True))
        across = settings["across"] or next(iter(single), None)
        controls.pick(
            "Vary",
            across,
            {name: axis.label for name, axis in single.items()},
            lambda name: controls.attempt(
                lambda old: replace(old, analysis=settings.but(across=name, against=None))
            ),
            help="The setting to try over its whole range.",
        )
        others = {name: axis.label for name, axis in paired.items() if name != across and across in paired}
        controls.control(experiment, "analysis.against", {None: "Nothing else"} | others, disabled=not others)
    sidebar.scoring(experiment)
    sidebar.stream_and_models(experiment)
files.missing_codes(experiment)

swept = results.computed(experiment, "Sweeping")
point = player.show(view(swept), "tune")
best = swept.varied[0]
with st.container(horizontal=True, vertical_alignment="center"):
    if st.button(
        "Watch the best setting",
        type="primary",
        help=f"Open the player with the best for {swept.name(best)}.",
    ):
        value = swept.best(best).value
        point = [best, *(value if isinstance(value, tuple) else [value])]
    st.caption(
        "Or click any point to watch that setting."
        + " Bands and bars span the seeds' scores." * (swept.runs["seed"].nunique() > 1)
    )
if point:
    go_to(replace(swept.choose(point[0], point[1:]), analysis=RUN.but(focus=point[0])))
with st.expander("The figures", type="compact"):
    words.table(
        swept.table.filter(
            ["model", *(axis.name for axis in swept.axes), swept.metric, "accuracy", "regained"]
        )
    )
