"""Short lessons, each a question that a live view answers."""

from dataclasses import replace

import streamlit as st

from driftlab.experiment import RUN
from driftlab.figures.views import view
from driftlab.lessons import LESSONS
from driftlab.ui import controls, page, player, results, sidebar
from driftlab.ui.visit import go_to, visit

here, topics = visit(), list(LESSONS)
experiment = page.begin(here.apart.get("lesson", LESSONS[topics[0]].experiment))
topic = experiment.analysis["topic"]
with st.sidebar:
    titles = {name: f"{number}\\. {lesson.title}" for number, (name, lesson) in enumerate(LESSONS.items(), 1)}
    about = "Each takes a few minutes. They build on one another."
    controls.pick(
        "Lesson", topic, titles, lambda name: here.adopt(LESSONS[name].experiment), st.radio, help=about
    )
    lesson = LESSONS[topic]
    st.divider()
    for path, offered in lesson.controls.items():
        if path == "stream":
            kinds = {name: experiment.problem.scenarios.titles.get(name, name) for name in offered}
            about = "Each is a different way for a stream to change."
            controls.pick(
                "Kind of drift", experiment.stream.name, kinds, sidebar.choose_stream, st.radio, help=about
            )
        elif path == "analysis.drift":
            sidebar.drift_zoom(experiment)
        elif path not in lesson.sliders(experiment):
            controls.control(experiment, path)
    if st.button(
        "Go on in the full page",
        type="primary",
        width="stretch",
        help="The same setting, with every control.",
    ):
        go_to(
            replace(
                experiment, analysis=RUN.but(**{name: experiment.analysis[name] for name in RUN.settings})
            )
        )

with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
    st.markdown(f"#### {lesson.question}\n{lesson.look_for}", width="stretch")
    with st.container(width=340, gap=None):
        st.latex(lesson.equation)
        st.caption(lesson.symbols, text_alignment="center")
with st.container(key="learn_view"):
    results.live(
        experiment,
        lambda runs: player.show(replace(view(runs), sentence="", height=440), "learn", experiment),
    )
