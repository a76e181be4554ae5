"""Gets a page its result, without holding up its controls."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from driftlab import warmup
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.running import run_in
from driftlab.evaluation.runs import Runs
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import Experiment
from driftlab.ui.jobs import Job, in_turns
from driftlab.ui.visit import visit

SLOW = ("ours", "peer")


def live(experiment: Experiment, draw: Callable[[Runs], None]) -> None:
    """Draw the papers' models at once, and again with the slower ones as each is ready."""
    lab, jobs = visit().lab, visit().jobs
    stream, trials = lab.stream(experiment), [experiment.only(model) for model in experiment.models]
    jobs.keep(trials)

    def start(trial: Experiment) -> Job:
        return jobs.start(trial, partial(_run, lab, trial))

    quick = [trial for trial in trials if trial.models[0].entry.origin not in SLOW] or trials[:1]
    jobs.wait([start(trial) for trial in quick], "Running")
    results = [jobs.result(trial) or lab.finished(trial) for trial in trials]
    draw(Runs(experiment, stream, results))  # before the slower ones start, as they would hold it up
    if late := [trial for trial, result in zip(trials, results, strict=True) if result is None]:
        for trial in late:
            start(trial)
        soonest = min(late, key=lambda trial: trial.models[0].entry.origin == "peer")
        jobs.wait([start(soonest)], f"Running {soonest.models[0].entry.title}")
        st.rerun()


def computed(experiment: Experiment, what: str) -> Any:
    """The result of long work, which the visitor may cancel."""
    lab, jobs = visit().lab, visit().jobs
    jobs.keep([] if jobs.declined == experiment else [experiment])
    if jobs.declined == experiment:
        st.info("Cancelled. The runs that had finished are kept.")
        st.button("Go on", on_click=setattr, args=(jobs, "declined", None), type="primary")
        st.stop()
    job = jobs.start(experiment, partial(_analyse, lab, experiment))
    jobs.wait([job], what, cancel=experiment)
    return job.future.result()


def _run(lab: Lab, trial: Experiment, progress: Progress) -> Any:
    if trial.models[0].entry.origin != "ours":
        return lab.run(trial, progress)
    warmup.compile_apart(trial.models[0].name)
    return in_turns(partial(lab.run, trial), progress)


def _analyse(lab: Lab, experiment: Experiment, progress: Progress) -> Any:
    if experiment.analysis.name != "paper":
        warmup.compile_apart(
            next(n for n, entry in experiment.problem.models.items() if entry.origin == "ours")
        )
    return run_in(lab, experiment, progress)
