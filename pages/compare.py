"""Models on many streams, with tests of their differences."""

import streamlit as st

from driftlab.figures import tables
from driftlab.figures.views import view
from driftlab.ui import controls, files, page, player, results, sharing, sidebar, words
from driftlab.ui.visit import go_to, visit

experiment = page.begin(visit().experiment("study"))
with st.sidebar:
    sidebar.problem(experiment)
    if not experiment.on_file:
        others = {
            n: title
            for n, title in experiment.problem.scenarios.titles.items()
            if n != experiment.stream.name
        }
        controls.control(experiment, "analysis.also", others, placeholder="None: only the stream below")
    sidebar.scoring(experiment)
    controls.control(
        experiment, "analysis.level", {level: f"{100 * level:g}%" for level in (0.9, 0.95, 0.99, 0.999)}
    )
    sidebar.stream_and_models(experiment)
files.missing_codes(experiment)

study = results.computed(experiment, "Running every model on every stream")
point = player.show(view(study), "compare")
words.table(study.table)
if len(experiment.models) > 1:
    st.subheader("Which differences are more than chance?", anchor=False)
    st.caption("A + means that the model of the column is significantly better than the model of the row.")
    words.table(study.matrix.reset_index())
    st.caption(
        "Wilcoxon's signed-rank test on each pair, over all the streams, with Holm's correction. "
        "The effect size is the rank-biserial correlation: 0 for no difference, 1 for a win on every stream."
    )
    words.table(study.pairs)
with st.container(horizontal=True, vertical_alignment="bottom"):
    streams = study.scores.index.tolist()
    about = "Choose one here, or click its dot in the chart."
    chosen = st.selectbox(
        "One stream", streams, format_func="{0[0]}, seed {0[1]}".format, width=220, help=about
    )
    if st.button("Watch it", help="Open this stream in its player."):
        point = chosen
    sharing.download(
        "CSV", study.runs.to_csv(index=False).encode("utf-8-sig"), "runs.csv", "A row for every run."
    )
    summary = [study.table, study.matrix.reset_index(), study.pairs]
    sharing.download("Markdown", "\n".join(map(tables.markdown, summary)), "summary.md", "The tables above.")
    sharing.download("LaTeX", "\n".join(map(tables.latex, summary)), "summary.tex", "The tables above.")
if point:
    go_to(study.single(*point))
