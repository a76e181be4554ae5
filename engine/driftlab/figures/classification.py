"""Classifiers at work: their learning curves, and in step with the cursor their decisions."""

import math
from typing import Any

import numpy as np

from driftlab.evaluation.classification import Classification
from driftlab.evaluation.runs import Runs
from driftlab.figures.chart import Chart, axis, safe
from driftlab.figures.learning_curves import learning_curves, smoothing
from driftlab.figures.models import card, look
from driftlab.figures.style import CATEGORIES, GREY, faded
from driftlab.figures.view import Card, View

BARE = {"showticklabels": False, "showgrid": False, "fixedrange": True}


def classification_view(runs: Runs) -> View:
    chosen = runs.results[runs.focus]
    chunks = chosen.frames.chunks
    return View(
        sentence=sentence(runs),
        charts=[learning_curves(runs), _decisions(runs)],
        height=560,
        cards=cards(runs),
        positions=(chunks / (len(chosen.n) - 1)).round(8).tolist(),
        captions=[f"chunk {chunk:,} (0 to {len(chosen.n) - 1:,})" for chunk in chunks],
        start=runs.experiment.analysis["position"],
    )


def cards(runs: Runs) -> list[Card]:
    return [_card(runs, place, result) for place, result in enumerate(runs.results)]


def sentence(runs: Runs) -> str:
    experiment, count = runs.experiment, len(runs.stream.drifts)
    best = max(runs.ready, key=lambda place: runs.results[place].summary()["accuracy"])
    if not experiment.on_file:
        lead = (
            f"The concept changes {count} time{'s' * (count != 1)}."
            if count
            else "The concept never changes."
        )
    elif not count:
        lead = f"Predicting {runs.stream.target_name}. A file's drift times are unknown, so none is marked."
    else:
        whose = (
            "the detector's alarms, not known drifts"
            if experiment.stream["detected"]
            else "the drifts you marked"
        )
        lead = f"Predicting {runs.stream.target_name}. The dashed upright lines are {whose}."
    chosen, chunks = experiment.labels[runs.focus], smoothing(runs)
    if count:
        drawn = f" {chosen} is drawn chunk by chunk, with how long it takes to recover and how far it falls"
        drawn += "; the others are smoothed." if len(runs.ready) > 1 and chunks > 1 else "."
    else:
        drawn = f" Accuracy is averaged over {chunks} chunks." * (chunks > 1)
    return lead + drawn + f" {experiment.labels[best]} is the most accurate." * (len(runs.ready) > 1)


def _card(runs: Runs, place: int, result: Classification | None) -> Card:
    if result is None:
        return card(runs.experiment, place, "computing…", ["\N{NO-BREAK SPACE}"])
    scores = result.summary()
    first, second = f"accuracy {scores['accuracy']:.3f}", "\N{NO-BREAK SPACE}"
    if runs.experiment.on_file:
        first += f" · balanced {scores['balanced_accuracy']:.3f}"
    if result.drifts:
        regained = round(scores["regained"] * len(result.drifts))
        second = f"time {scores['restoration_time']:.4f} · loss {scores['loss']:.2f}"
        second += f" · regained {regained}/{len(result.drifts)}"
    return card(runs.experiment, place, first, [second])


def _decisions(runs: Runs) -> Chart:
    """For each model, the chunk over its decisions; then the chosen model's hidden units."""
    chosen, classes = runs.results[runs.focus], len(runs.stream.labels)
    names = [runs.stream.feature_names[feature] for feature in chosen.frames.features]
    chart = Chart("The current chunk over each model's decision regions", 1, layout={"hovermode": False})
    frames, width = chosen.frames, 1 / (len(runs.results) + 1)
    points, labels = _padded(frames.points, np.nan), _padded(frames.labels, 0) % len(CATEGORIES)
    shades = range(min(classes, len(CATEGORIES)))
    dots = [np.where(labels == shade, np.moveaxis(points, 2, 0), np.nan) for shade in shades]
    colours = [CATEGORIES[(label + 4) % len(CATEGORIES)] for label in range(classes)]
    scale: dict[str, Any] = {"colorscale": list(zip(np.linspace(0, 1, classes), colours, strict=True))}
    for place, result in runs.ready.items():
        domain = [place * width, (place + 0.94) * width]
        panel = chart.panel(
            axis(names[0], domain=domain, range=frames.x[[0, -1]], **BARE),
            axis("" if place or len(names) < 2 else names[1], range=frames.y[[0, -1]], **BARE),
            safe(runs.experiment.models[place].entry.title),
        )
        panel.add(
            {"z": np.array(result.frames.regions).clip(0).astype(np.uint8)},
            **{
                "type": "heatmap",
                "x": frames.x,
                "y": frames.y,
                "zmin": 0,
                "zmax": classes - 1,
                "opacity": 0.25,
            },
            **scale | {"showscale": False, "zsmooth": "best" if classes == 2 else False},
        )
        for shade, (x, y) in enumerate(dots):  # a trace for each colour is drawn much sooner than one for all
            marker = {"size": 4.5, "color": colours[shade], "symbol": shade % 6}
            panel.add({"x": x, "y": y}, mode="markers", marker=marker)
    _units(chart, runs, [1 - width, 1])
    return chart


def _units(chart: Chart, runs: Runs, domain: list[float]) -> None:
    place = next((i for i in (runs.focus, *runs.ready) if runs.results[i].frames.dropped[0].size), None)
    if place is None:
        return
    dropped = np.array(runs.results[place].frames.dropped)
    rows = math.ceil(math.sqrt(dropped.shape[1] / 2))
    cells = np.pad(2 - dropped, [(0, 0), (0, -dropped.shape[1] % rows)]).reshape(len(dropped), rows, -1)
    title = f"{runs.experiment.models[place].entry.title}'s units"
    panel = chart.panel(axis("pale: dropped", domain=domain, **BARE), axis(**BARE), safe(title))
    colours = [(0, faded(GREY, 0)), (0.5, faded(GREY, 0.2)), (1, look(runs.experiment, place).colour)]
    look_of_cells = {"colorscale": colours, "zmin": 0, "zmax": 2, "xgap": 1, "ygap": 1, "showscale": False}
    panel.add({"z": cells.astype(np.uint8)}, type="heatmap", **look_of_cells)


def _padded(arrays: list[Any], filler: float) -> Any:
    """Stacked, though the last chunk may be short."""
    stacked = np.full((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), filler, dtype=float)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked
