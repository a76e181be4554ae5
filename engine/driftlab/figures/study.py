"""A study's scores: every stream as a point, and each model's mean with its confidence interval."""

import numpy as np

from driftlab.analyses import METRICS
from driftlab.catalogue import STREAMS
from driftlab.evaluation.statistics import margin
from driftlab.evaluation.study import Studied
from driftlab.figures.chart import Chart, axis, safe, suited
from driftlab.figures.models import look
from driftlab.figures.style import INK
from driftlab.figures.view import View

COLUMNS = 3


def study_view(study: Studied) -> View:
    rows = -(-study.runs["scenario"].nunique() // COLUMNS)
    key = (
        f" Each dot is a stream; a diamond is the mean, with its {100 * study.level:g}% confidence interval."
    )
    return View(
        study.conclusion + key, [distribution(study)], rows * (100 + 40 * len(study.experiment.models))
    )


def distribution(study: Studied) -> Chart:
    title, labels = METRICS[study.metric].title, study.experiment.labels
    scenarios = study.runs.groupby("scenario", sort=False)
    columns, rows = min(len(scenarios), COLUMNS), -(-len(scenarios) // COLUMNS)
    chart = Chart(f"{title} of each model on each stream", subject=f"{title} {list(scenarios.groups)}")
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(map(safe, labels)), "automargin": True}
    for cell, (scenario, runs) in enumerate(scenarios):
        row, column = divmod(cell, columns)
        top, height = 1 - row / rows, (1 if rows == 1 else 0.72) / rows
        panel = chart.panel(
            axis(
                title,
                domain=[(column + 0.04 * bool(column)) / columns, (column + 0.96) / columns],
                **suited(runs[study.metric].fillna(0)),
            ),
            axis(
                domain=[top - height, top],
                range=[len(labels) - 0.5, -0.5],
                showticklabels=not column,
                **ticks,
            ),
            safe(STREAMS[scenario].title),
        )
        for place, label in enumerate(labels):
            own = runs[runs["model"] == label]
            scores, seeds = own[study.metric], own["seed"].tolist()
            panel.add(
                x=scores,
                y=place + 0.6 * (np.arange(len(own)) * 0.618 % 1 - 0.5),  # spread evenly, so that none hides
                mode="markers",
                marker={"color": look(study.experiment, place).colour, "size": 7, "opacity": 0.7},
                customdata=[[scenario, seed] for seed in seeds],
                hovertemplate="seed %{customdata[1]}: %{x:.4g}<extra></extra>",
                meta={"choices": True},
            )
            panel.add(
                x=np.array([scores.mean()]),
                y=[place],
                error_x={"array": np.array([margin(scores, study.level)]), "color": INK},
                mode="markers",
                marker={"color": INK, "symbol": "diamond", "size": 8},
                hoverinfo="skip",
            )
    return chart
