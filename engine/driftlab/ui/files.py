"""The controls of a visitor's file: the upload, how to read it, and which columns to use."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import TYPE_CHECKING

import streamlit as st

from driftlab.analyses import ANALYSES
from driftlab.catalogue import STREAMS
from driftlab.experiment import CLASSIFICATION, TRACKING, Experiment, Problem
from driftlab.parts import Part
from driftlab.presets import USUAL, for_file
from driftlab.streams.files import EXAMPLE
from driftlab.streams.reading import Reading, sheet_names
from driftlab.ui import words
from driftlab.ui.controls import attempt, change, control
from driftlab.ui.visit import visit

if TYPE_CHECKING:
    import pandas as pd

READING = [option.name for option in fields(Reading)]


def usual(problem: Problem, analysis: str) -> Experiment:
    return _asking(USUAL[problem.name], analysis)


def on_file(problem: Problem | None, analysis: str) -> Experiment:
    """The visitor's last experiment on their file, for this problem if one is named; or else a guess."""
    earlier = list(visit().on_file.values())
    same = [experiment for experiment in earlier if problem in (None, experiment.problem)]
    if same and analysis == same[-1].analysis.name:
        return same[-1]
    if same:
        return replace(same[-1], analysis=ANALYSES.part(analysis))
    like = earlier[-1].stream if earlier else STREAMS.part(TRACKING.file, sha256=visit().lab.sha256)
    return _guess(problem, analysis, like)


def _guess(problem: Problem | None, analysis: str, like: Part) -> Experiment:
    """A file that is read as `like` is, with guessed columns."""
    from driftlab.streams.guesses import guess

    lab = visit().lab
    file = {name: like[name] for name in [*READING, "sha256"]}
    try:
        table = lab.table(like)
    except ValueError:  # the page says why, beside the options that may mend it
        return _asking(for_file(file | {"name": (problem or TRACKING).file}, 0), analysis)
    guessed = guess(table)
    if problem is TRACKING or (problem is None and guessed.problem == "regression"):
        file |= {"name": TRACKING.file, "x": guessed.x or "", "y": guessed.y or ""}
    else:
        file |= {"name": CLASSIFICATION.file, "target": guessed.label or ""}
    return _asking(for_file(file | {"time": guessed.time}, len(table)), analysis)


def controls(experiment: Experiment) -> None:
    about = (
        "CSV, TSV or other text, also gzipped; Excel; ARFF; Parquet. It stays in your visit's memory alone."
    )
    st.file_uploader("Your file", key=f"upload:{visit().uploads}", on_change=_upload, help=about)
    example = experiment.stream["sha256"] == EXAMPLE
    words.caption(
        "In use: the example, from Gapminder." if example else f"In use: {visit().file_name or 'none yet'}"
    )
    readable = False
    with st.container(), suppress(ValueError):  # the page says why
        _columns(experiment, visit().lab.table(experiment.stream))
        readable = True
    control(experiment, "stream.missing", placeholder="-200; 9999")
    with st.expander("How to read the file", expanded=not readable, type="compact"):
        with suppress(ValueError):
            if not example and (data := visit().lab.data) and (sheets := sheet_names(data)):
                control(
                    experiment,
                    "stream.sheet",
                    {None: "The first with a table"} | {name: name for name in sheets},
                )
        for name in READING:
            if experiment.parameter(f"stream.{name}").advanced:
                control(experiment, f"stream.{name}")


def reguessed(experiment: Experiment) -> Experiment:
    """Guess again where the chosen columns are gone, as after a change of sheet or separator."""
    with suppress(ValueError):
        if experiment.on_file and experiment.stream["sha256"] == visit().lab.sha256:
            names = {str(name).strip().lower() for name in visit().lab.table(experiment.stream)}
            chosen = [experiment.stream[name] for name in ("x", "y", "target") if name in experiment.stream]
            if not names & {name.strip().lower() for name in chosen}:
                free = experiment.analysis.name == "survey" and any(chosen)  # to be a number or a label
                experiment = _guess(
                    None if free else experiment.problem, experiment.analysis.name, experiment.stream
                )
                visit().adopt(experiment)
    return experiment


def missing_codes(experiment: Experiment) -> None:
    """Point out a plain missing code that is not yet set."""
    with st.container():
        for code, said in visit().lab.unset_codes(experiment).items():
            with st.container(horizontal=True, vertical_alignment="center"):
                words.warning(said)
                codes, about = [*experiment.stream["missing"], code], "Leave out the rows that have it."
                st.button(
                    f"Treat {code} as missing", on_click=change, args=("stream.missing", codes), help=about
                )


def notes(experiment: Experiment) -> None:
    for note in visit().lab.notes(experiment):
        words.caption(note)


def _columns(experiment: Experiment, table: "pd.DataFrame") -> None:
    names = {str(name): str(name) for name in table.columns}
    if experiment.problem is TRACKING:
        control(experiment, "stream.x", names)
        control(experiment, "stream.y", names)
        control(experiment, "delay")
    else:
        control(experiment, "stream.target", names)
        control(experiment, "stream.features", names, placeholder="All usable columns")
        control(experiment, "stream.chunk_size")
        control(experiment, "stream.detected")
        if not experiment.stream["detected"]:
            control(experiment, "stream.drifts", placeholder="300; 600")
    control(experiment, "stream.time", {None: "None"} | names)
    if experiment.stream["time"]:
        control(experiment, "stream.sort")


def _upload() -> None:
    """A file that the open experiment asks for keeps that experiment; any other starts from a guess."""
    here = visit()
    if (upload := st.session_state[f"upload:{here.uploads}"]) is None:
        return
    here.take_file(upload.name, upload.getvalue())
    problem, analysis = here.shown.problem, here.shown.analysis.name
    if here.shown.stream.settings.get("sha256") != here.lab.sha256:
        attempt(lambda _: on_file(None if analysis == "survey" else problem, analysis))


def _asking(experiment: Experiment, analysis: str) -> Experiment:
    return experiment if analysis == "run" else replace(experiment, analysis=ANALYSES.part(analysis))
