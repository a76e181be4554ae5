"""Classifiers' accuracy over time, with each drift's restoration time and loss drawn on the chosen curve."""

from typing import Any

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.evaluation.classification import Classification
from driftlab.evaluation.recovery import WINDOW, Recovery, recoveries
from driftlab.evaluation.runs import Runs
from driftlab.figures.chart import Chart, Panel, axis
from driftlab.figures.models import look
from driftlab.figures.style import CATEGORIES, INK, PAPER, RED, TRUTH
from driftlab.figures.timeline import mark_gaps, time_axis

MOST_POINTS = 1500
MOST_MARKED = 60
LABEL_WIDTH = 0.11  # of the visible range: a label closer than this to the last one waits for a zoom


def learning_curves(runs: Runs, animated: bool = True) -> Chart:
    experiment, stream, chosen = runs.experiment, runs.stream, runs.results[runs.focus]
    drifts = recoveries(chosen.accuracy, chosen.drifts, WINDOW.default, None, 1)
    first, stop = _visible(drifts, experiment.analysis["drift"], len(chosen.n))
    subject = f"{experiment.stream.name} {len(chosen.n)} {experiment.analysis['drift']}"
    chart = Chart("Accuracy by chunk, with alarms and the active submodel below", 2, subject)
    chart.layout |= {"showlegend": True}
    marked = runs.focus if drifts else None  # the marks belong on the raw curve
    curves = {
        place: result.accuracy if place == marked else _smooth(result.accuracy, smoothing(runs))
        for place, result in runs.ready.items()
    }
    lowest = min(np.nanmin(curve[first:stop]) for curve in curves.values())
    room = 0.13 * max(1 - lowest, 0.1)  # for a row of labels
    across = time_axis(stream, "chunk", stream.chunk_size, range=(first, stop))
    detecting = [place for place in (runs.focus, *runs.ready) if runs.results[place].detects_drift]
    top = chart.panel(
        across | {"showgrid": False} | ({"showticklabels": False, "title": None} if detecting else {}),
        axis(
            "accuracy",
            domain=[0.2 * bool(detecting), 1],
            range=[lowest - 1.9 * room, 1 + room],
            showgrid=False,
        ),
    )
    _shade_concepts(top, runs, lowest - 1.9 * room, first, stop)
    for place in sorted(curves, key=lambda place: place == runs.focus):
        line = look(experiment, place).line(2)
        if place == marked and stop - first > 300:  # dashes would make a thicket of it
            line |= {"width": 1.2, "dash": "solid"}
        top.line(*_thin(curves[place], first, stop), experiment.labels[place], line, showlegend=False)
    if chosen.bayes is not None:
        top.line(*_thin(_ceiling(chosen), first, stop), "Bayes ceiling", TRUTH)
    _mark(top, [d for d in drifts if first <= d.drift < stop][:MOST_MARKED], stop - first, room)
    mark_gaps(top, stream, lowest - 1.9 * room, stream.chunk_size)
    if detecting:
        _submodels(chart, runs, detecting[0], across | {"matches": "x"})
    if animated:
        top.cursor(chosen.frames.chunks, [-1, 2])
    return chart


def smoothing(runs: Runs) -> int:
    """In chunks. A short stream gets less, or its dips would vanish."""
    return min(runs.experiment.analysis["smoothing"], len(runs.results[runs.focus].n) // 20 or 1)


def _visible(drifts: list[Recovery], number: int, chunks: int) -> tuple[int, int]:
    """The chunks in view: all, or those round the chosen drift."""
    if not 0 < number <= len(drifts):
        return 0, chunks
    drift = drifts[number - 1]
    end = int(np.fmax(drift.t2, drift.drift_end))
    return max(drift.drift - WINDOW.default, 0), min(end + WINDOW.default * 2, chunks)


def _mark(panel: Panel, drifts: list[Recovery], width: int, room: float) -> None:
    level, bracket, labelled = [], [], -np.inf
    for d in drifts:
        level += [(d.drift - WINDOW.default, d.threshold), (d.until, d.threshold), (np.nan, np.nan)]
        dipped, top = not np.isnan(d.t1), d.threshold + room / 2
        if dipped:
            bracket += [(d.t1, d.threshold), (d.t1, top), (d.t2, top), (d.t2, d.threshold), (np.nan, np.nan)]
            arrow = {"showarrow": True, "arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": RED}
            panel.note(
                "", d.lowest_at, d.lowest, ax=d.lowest_at, ay=d.reference, axref="x", ayref="y", **arrow
            )
        at, arrow_at = ((d.t1 + d.t2) / 2, d.lowest_at) if dipped else (d.drift, d.drift)
        if min(at, arrow_at) - labelled >= LABEL_WIDTH * width:
            labelled, small = max(at, arrow_at), {"font": {"size": 12}, "bgcolor": PAPER, "borderpad": 0}
            panel.note(
                f"time {d.restoration_time:.3f}" if dipped else "no dip", at, 1, yanchor="bottom", **small
            )
            if dipped:
                panel.note(f"loss {d.loss:.2f}", arrow_at, d.lowest, yanchor="top", **small)
    if level:
        x, y = np.transpose(level)
        panel.line(x, y, "95% line", {"color": RED, "width": 1.2, "dash": "dash"}, hoverinfo="skip")
    if bracket:
        x, y = np.transpose(bracket)
        panel.line(x, y, "restoration time, t₁ to t₂", {"color": INK, "width": 2.5}, hoverinfo="skip")
        marker = {"symbol": "triangle-down", "color": RED, "size": 9}
        panel.add(x=[None], y=[None], mode="markers", marker=marker, name="performance loss", showlegend=True)


def _shade_concepts(panel: Panel, runs: Runs, bottom: float, first: int, stop: int) -> None:
    stream, size = runs.stream, runs.stream.chunk_size
    if runs.experiment.on_file:
        for drift in stream.drifts:
            panel.span(drift.start // size, drift.start // size)
        return
    starts, ends = [0, *(d.start for d in stream.drifts)], [*(d.end for d in stream.drifts), stream.length]
    for concept, start, end in zip(stream.order, starts, ends, strict=True):  # in a transition, two overlap
        left, right = max(start / size, first), min(end / size, stop)
        if left < right:
            panel.span(left, right, CATEGORIES[(7 + concept) % len(CATEGORIES)], 0.1)
        if right - left > 0.08 * (stop - first):
            name = chr(ord("A") + concept) if concept < 26 else concept + 1
            panel.note(
                f"concept {name}",
                (left + right) / 2,
                bottom,
                yanchor="bottom",
                opacity=0.7,
                font={"size": 12},
            )


def _submodels(chart: Chart, runs: Runs, place: int, across: dict[str, Any]) -> None:
    result, entry = runs.results[place], runs.experiment.models[place].entry
    what, most = "concept" if entry.origin == "ours" else "submodel", max(int(result.active.max()) + 1, 2)
    panel = chart.panel(
        across, axis(what, domain=[0, 0.18], range=[-0.4 * most, 1.15 * most], tickvals=[1, most])
    )
    line = look(runs.experiment, place).line(1.8) | {"shape": "hv", "dash": "solid"}
    changes = np.append(
        np.flatnonzero(np.diff(result.active, prepend=-2))[: MOST_POINTS * 4], len(result.n) - 1
    )
    active = np.where(result.active < 0, np.nan, result.active + 1)[changes]
    panel.line(changes, active, f"active {what} of {entry.title}", line)
    alarms = result.alarms[:: len(result.alarms) // MOST_POINTS + 1]
    marker = {"symbol": "line-ns-open", "size": 7, "color": INK}
    panel.add(
        x=alarms,
        y=np.full(len(alarms), -0.15 * most),
        mode="markers",
        marker=marker,
        name="alarm",
        showlegend=True,
    )


def _smooth(accuracy: Floats, chunks: int) -> Floats:
    """The mean of the last few scored chunks, so that no dip shows before its drift."""
    sums = np.append(0, np.nancumsum(accuracy)[1:])
    ends = np.arange(1, len(accuracy))
    starts = np.maximum(ends - chunks, 0)
    return np.append(np.nan, (sums[ends] - sums[starts]) / (ends - starts))


def _ceiling(result: Classification) -> Floats:
    """The Bayes rule's accuracy: its mean while a concept holds, and smoothed within a transition."""
    assert result.bayes is not None
    ceiling = _smooth(result.bayes, WINDOW.default)
    starts, stops = (
        [0, *(end + 1 for _, end in result.drifts)],
        [*(start for start, _ in result.drifts), len(ceiling)],
    )
    for start, stop in zip(starts, stops, strict=True):
        if start < stop:
            ceiling[start:stop] = result.bayes[start:stop].mean()
    return ceiling


def _thin(curve: Floats, first: int, stop: int) -> tuple[Ints, Floats]:
    """The chunks in view; of very many, the lowest and highest of each stretch, so that no dip is lost."""
    step = (stop - first) // MOST_POINTS + 1
    chunks = np.minimum(np.arange(first, stop, step)[:, None] + np.arange(step), stop - 1)
    rows = np.arange(len(chunks))
    kept = np.union1d(chunks[rows, curve[chunks].argmin(axis=1)], chunks[rows, curve[chunks].argmax(axis=1)])
    return kept, curve[kept].round(4)
