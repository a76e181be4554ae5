"""One visitor's state: their experiments, their file, and the address that stands for what they see."""

import secrets
from collections import deque
from dataclasses import replace
from weakref import WeakValueDictionary

import streamlit as st

from driftlab import links
from driftlab.analyses import ANALYSES
from driftlab.evaluation.lab import Lab, Memo
from driftlab.experiment import TRACKING, Experiment, Problem
from driftlab.presets import USUAL
from driftlab.ui.jobs import Jobs

PAGES = {"sweep": "tune", "study": "compare", "survey": "data", "paper": "papers", "lesson": "learn"}

# A player's request finds its visitor by a secret that only their browser has.
VISITS: WeakValueDictionary[str, "Visit"] = WeakValueDictionary()


class Visit:
    """The pages share a stream and models for each problem, and each page keeps its own analysis."""

    def __init__(self) -> None:
        self.secret = secrets.token_urlsafe()
        VISITS[self.secret] = self
        self.lab, self.jobs = Lab(), Jobs()
        self.views = Memo(12)  # the latest of each player
        self.file_name, self.uploads = "", 0
        self.problem = TRACKING
        self.shown = USUAL[TRACKING.name]
        self.apart: dict[str, Experiment] = {}  # by analysis, for those that bring their own stream
        self.on_file: dict[str, Experiment] = {}  # the last use of the file for each problem, the latest last
        self.complaint = ""  # about the last change, if it was refused
        self._links: deque[str] = deque(maxlen=50)  # those that we have put in the address
        self._setups = dict(USUAL)
        self._analyses = {(name, "run"): setup.analysis for name, setup in self._setups.items()}

    def experiment(self, analysis: str, problem: Problem | None = None) -> Experiment:
        name = (problem or self.problem).name
        return replace(
            self._setups[name], analysis=self._analyses.get((name, analysis), ANALYSES.part(analysis))
        )

    def adopt(self, experiment: Experiment) -> None:
        self.shown = experiment
        if experiment.analysis.name in ("lesson", "paper"):
            self.apart[experiment.analysis.name] = experiment
            return
        if experiment.on_file:
            self.on_file.pop(experiment.problem.name, None)
            self.on_file[experiment.problem.name] = experiment
        self.problem = experiment.problem
        if experiment.on_file != self._setups[self.problem.name].on_file:  # their scores and axes differ
            for analysis in ("sweep", "study"):
                self._analyses.pop((self.problem.name, analysis), None)
        self._setups[self.problem.name] = experiment
        self._analyses[self.problem.name, experiment.analysis.name] = experiment.analysis

    def take_file(self, name: str, data: bytes) -> None:
        """Replace the visitor's file, and drop every experiment on another one."""
        self.lab, self.file_name, self.uploads = Lab(data), name, self.uploads + 1
        self.jobs.keep([])
        shown, problem = self.shown, self.problem
        for setup in list(self._setups.values()):
            if setup.on_file and setup.stream["sha256"] != self.lab.sha256:
                self.adopt(USUAL[setup.problem.name])
        self.on_file = {
            key: kept for key, kept in self.on_file.items() if kept.stream["sha256"] == self.lab.sha256
        }
        self.shown, self.problem = shown, problem

    def choose(self, place: int) -> None:
        """Pages with no player share the chosen model with the one that has."""
        key = self.shown.problem.name, "run"
        self._analyses[key] = self._analyses[key].but(focus=place)

    def show(self, experiment: Experiment) -> Experiment:
        """Make this the page's experiment, and put it in the address."""
        self.shown = experiment
        if experiment.analysis.name == "run":
            self.problem = experiment.problem
        self._links.append(link := links.link(experiment))
        if st.query_params.get("e") != link:
            st.query_params["e"] = link
        return experiment

    def follow_link(self) -> Experiment | None:
        """Adopt the experiment in the address, unless we put it there: a quick hand outruns the address."""
        link = st.query_params.get("e")
        if link is None or link in self._links:
            return None
        try:
            self.adopt(links.open_link(link))
        except ValueError as error:
            self.complaint = (
                f"This link could not be opened, so you see the default instead. The cause: {error}"
            )
            return None
        self._links.append(link)
        return self.shown


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]


def page_of(experiment: Experiment) -> str:
    return PAGES.get(experiment.analysis.name, "track" if experiment.problem is TRACKING else "recurring")


def go_to(experiment: Experiment) -> None:
    visit().adopt(experiment)
    st.switch_page(f"pages/{page_of(experiment)}.py")
