"""The controls of an experiment's stream and models, which several pages share."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from driftlab.analyses import METRICS
from driftlab.evaluation import batch
from driftlab.experiment import CLASSIFICATION, RUN, TRACKING, Experiment
from driftlab.figures.tracking import LIVE
from driftlab.figures.truth import truth_view
from driftlab.presets import JAWORSKI
from driftlab.ui import files, player, words
from driftlab.ui.controls import attempt, change, control, pick, settings
from driftlab.ui.visit import visit


def problem(experiment: Experiment) -> None:
    def switch(name: str) -> None:
        visit().problem = TRACKING if name == TRACKING.name else CLASSIFICATION

    kinds = {TRACKING.name: "Trackers", CLASSIFICATION.name: "Classifiers"}
    about = "Work on the Track page's stream and models, or on those of the Recurring drift page."
    pick("Models to study", experiment.problem.name, kinds, switch, st.segmented_control, help=about)


def presets() -> None:
    words.caption("The paper's three experiments")
    with st.container(horizontal=True, gap="xsmall"):
        for name, preset in JAWORSKI.items():
            about = f"The paper's experiment, with its λ and W: {preset.stream.entry.title}."
            st.button(name.capitalize(), on_click=visit().adopt, args=(preset,), help=about, width="stretch")


def stream_and_models(experiment: Experiment) -> None:
    for section in (stream, models):
        st.divider()
        section(experiment)


def stream(experiment: Experiment) -> None:
    problem = experiment.problem
    sources = problem.scenarios.titles | {problem.file: "Your data (upload a file)"}
    about = f"Where the rows come from. {experiment.stream.entry.description}"
    pick("Stream", experiment.stream.name, sources, choose_stream, help=about)
    if experiment.on_file:
        files.controls(experiment)
        return
    with st.container(), suppress(ValueError):  # the page itself says what is wrong with a formula
        if experiment.stream.name == "custom":
            player.show(truth_view(visit().lab.stream(experiment)), "truth")
    parameters = experiment.stream.entry.parameters
    if experiment.stream.settings.get("transition") == "sudden":
        del parameters["width"]
    settings(experiment, "stream", parameters)
    control(experiment, "seed")
    if experiment.delay:
        control(experiment, "delay")


def choose_stream(name: str) -> None:
    def switched(old: Experiment) -> Experiment:
        if name == old.problem.file:
            return files.on_file(old.problem, old.analysis.name)
        new = old.problem.scenarios.part(name)
        if old.on_file:  # its settings were in the file's units
            return replace(files.usual(old.problem, old.analysis.name), stream=new)
        kept = {key: value for key, value in old.stream.changes.items() if key in new}
        return replace(old, stream=new.but(**kept))

    attempt(switched)


def models(experiment: Experiment) -> None:
    """Which models run, and the settings of the chosen one."""
    problem, place = experiment.problem, visit().experiment("run", experiment.problem).focus
    noun, chosen = problem.models.noun, experiment.models[place]
    titles = {
        name: entry.title + " (ours)" * (entry.origin == "ours") for name, entry in problem.models.items()
    }
    places = {i: f"{i + 1}. {titles[model.name]}" for i, model in enumerate(experiment.models)}
    about = f"The {noun} whose settings are below. In a player, a click on its card chooses it too."
    pick(f"Chosen {noun}", place, places, visit().choose, help=about)
    with st.container(horizontal=True, gap="xsmall"):
        full = len(experiment.models) >= problem.most_models
        about = f"Up to {problem.most_models} run side by side." + " Remove one to make room." * full
        st.menu_button(
            "Add", titles, format_func=titles.__getitem__, key="add", on_click=_add, disabled=full, help=about
        )
        alone = len(experiment.models) == 1
        st.button(
            "Remove", on_click=_remove, args=(place,), disabled=alone, help=f"Take the chosen {noun} away."
        )
    parameters = chosen.entry.parameters
    if chosen.settings.get("detector", "ddm") != "ddm":
        del parameters["sensitivity"]
    settings(experiment, f"models.{place}", parameters, exact=LIVE)
    if not parameters:
        st.caption("It has nothing to tune.")


def _add() -> None:
    attempt(lambda old: replace(old, models=(*old.models, old.problem.models.part(st.session_state["add"]))))
    visit().choose(len(visit().shown.models) - 1)


def _remove(place: int) -> None:
    attempt(lambda old: replace(old, models=old.models[:place] + old.models[place + 1 :]))
    visit().choose(0)


def drift_zoom(experiment: Experiment) -> None:
    """Choosing a drift also moves the player to it."""
    stream = visit().lab.stream(experiment)

    def zoom(number: int) -> None:
        at = stream.drifts[number - 1].start / stream.length if number else RUN["position"]
        attempt(lambda old: old.set("analysis.drift", number).set("analysis.position", at))

    options = {0: "The whole stream"} | {
        number: f"Drift {number}" for number in range(1, len(stream.drifts) + 1)
    }
    number = experiment.analysis["drift"]
    pick(
        "Zoom to",
        number if number in options else 0,
        options,
        zoom,
        help="Look closely at one drift.",
    )


def scoring(experiment: Experiment) -> None:
    """The score of a sweep or a study, and the number of its seeds."""
    titles = {name: METRICS[name].title for name in batch.metrics(experiment)}
    usual = next(iter(titles))
    about = experiment.parameter("analysis.metric").help
    pick(
        "Score",
        experiment.analysis["metric"] or usual,
        titles,
        partial(change, "analysis.metric"),
        help=about,
    )
    if len(batch.seeds(experiment, 2)) > 1:
        control(experiment, "analysis.seeds")
