"""The views of any result."""

from importlib import import_module
from typing import Any

from driftlab.evaluation.runs import Runs
from driftlab.experiment import TRACKING
from driftlab.figures.standalone import document
from driftlab.figures.view import View
from driftlab.parameters import expect

# Imported on use: a plain run should not wait for pandas.
DRAWERS = {
    "Swept": ("sweep", "sweep_view"),
    "Studied": ("study", "study_view"),
    "Surveyed": ("survey", "survey_view"),
    "Reproduction": ("papers", "paper_views"),
}


def views(result: Any) -> list[View]:
    """Every view of what `run` gave. Only a paper's experiment has more than one."""
    if type(result).__name__ in DRAWERS:
        module, function = DRAWERS[type(result).__name__]
    else:
        expect("result", result, Runs, "what `run` gives")
        module = "tracking" if result.experiment.problem is TRACKING else "classification"
        function = f"{module}_view"
    drawn = getattr(import_module(f"driftlab.figures.{module}"), function)(result)
    return drawn if isinstance(drawn, list) else [drawn]


def view(result: Any) -> View:
    return views(result)[0]


def page(result: Any) -> str:
    """Every view, as one HTML page that needs no network."""
    return document("Drift Lab", [drawn.payload() for drawn in views(result)])
