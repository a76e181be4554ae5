"""The papers' figures, drawn from our runs and numbered as there."""

import numpy as np

from driftlab.catalogue import scenario
from driftlab.evaluation.papers.claims import Reproduction
from driftlab.evaluation.runs import Runs
from driftlab.figures import classification, sweep, tracking
from driftlab.figures.chart import Chart, axis
from driftlab.figures.learning_curves import learning_curves
from driftlab.figures.models import look
from driftlab.figures.study import study_view
from driftlab.figures.style import RED, SKY, TRUTH
from driftlab.figures.view import View

# Jaworski's numbers for the λ sweep, the W sweep, the error over time and the final fit.
NUMBERS = {"growing": (1, 2, 3, 4), "moving": (None, None, 5, None), "noisy": (6, 7, 8, 9)}


def paper_views(paper: Reproduction) -> list[View]:
    if paper.runs is None:
        return [study_view(study) for study in paper.studies]
    if paper.section not in NUMBERS:
        runs = paper.runs
        curves = f"Figure 5. Learning curves on one stream. {classification.sentence(runs)}"
        return [
            _kinds(),
            _concepts(runs),
            View(curves, [learning_curves(runs, False)], 380, classification.cards(runs)),
        ]
    names = [f"Figure {number}" if number else "Not drawn in the paper" for number in NUMBERS[paper.section]]
    views = [
        View(f"{name}. aMSE against {swept.axes[0].label}.", [sweep.curves(swept, "the paper's choice")], 300)
        for name, swept in zip(names, paper.sweeps, strict=False)
    ]
    cards = tracking.cards(paper.runs, animated=False)
    return [
        *views,
        View(
            f"{names[2]}. The error as the stream goes on.", [tracking.errors(paper.runs, False)], 280, cards
        ),
        View(f"{names[3]}. The fit after the last sample.", [_final_fit(paper.runs)], 330),
    ]


def _final_fit(runs: Runs) -> Chart:
    name = runs.experiment.analysis["target"]
    chart, target = (
        Chart(f"The final estimates of the {name}", layout={"showlegend": True}),
        int(name == "variance"),
    )
    panel = chart.panel(axis("x"), axis(name))
    for place, result in runs.ready.items():
        line = look(runs.experiment, place).line()
        panel.line(result.grid, result.estimates[target, -1], runs.experiment.labels[place], line)
    panel.line(result.grid, result.truth[target, -1], "truth", TRUTH)
    return chart


def _kinds() -> View:
    kinds = {
        "Sudden": ("sudden", 2),
        "Gradual": ("gradual", 2),
        "Incremental": ("incremental", 2),
        "Recurring": ("sudden", 5),
    }
    chart = Chart("A one-dimensional stream under each kind of drift")
    for cell, (title, (transition, turns)) in enumerate(kinds.items()):
        stream = scenario(
            "custom", curves=["0", "1"], s="0.002", length=150, transition=transition, turns=turns, width=0.9
        )
        panel = chart.panel(
            axis("time", domain=[cell / 4, (cell + 0.85) / 4]), axis("" if cell else "value"), title
        )
        panel.add(y=stream.rows()[1], mode="markers", marker={"size": 4, "color": SKY})
    return View("Figure 1. The kinds of concept drift.", [chart], 220)


def _concepts(runs: Runs) -> View:
    stream, chart = runs.stream, Chart("Rows of the stream before and after its first drifts")
    for cell, start in enumerate([0, *(drift.end for drift in stream.drifts[:3])]):
        X, y = stream.rows(start, start + 400)
        title = f"Concept {'AB'[stream.order[cell]]}, chunk {start // stream.chunk_size}"
        limits = {"range": [-4, 4]}
        panel = chart.panel(
            axis("x1", domain=[cell / 4, (cell + 0.85) / 4], **limits),
            axis("" if cell else "x2", **limits),
            title,
        )
        marker = {"size": 4, "color": np.array([RED, SKY])[y], "symbol": y, "line": {"width": 0}}
        panel.add(x=X[:, 0], y=X[:, 1], mode="markers", marker=marker)
    return View(
        "Figure 4. Sudden, recurring drifts in a generated stream; colour is the class.", [chart], 260
    )
