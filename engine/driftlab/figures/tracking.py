"""Trackers at work: their curves and variances against the truth, and their error over time."""

import math
from typing import Any

import numpy as np

from driftlab.arrays import Floats
from driftlab.evaluation.forecasts import figures
from driftlab.evaluation.runs import Runs
from driftlab.evaluation.tracking import TARGETS, Tracking
from driftlab.figures import samples
from driftlab.figures.chart import Chart, axis, padded
from driftlab.figures.models import card, look, slider
from driftlab.figures.style import GREY, TRUTH, figure
from driftlab.figures.timeline import mark_gaps, moment, time_axis
from driftlab.figures.view import Card, View
from driftlab.lessons import LESSONS
from driftlab.trackers.grid import KernelTracker

LIVE = ("lam", "W", "D", "H", "terms")  # the settings that slide in the player
POOLED = 40  # the fewest rows behind a point of a file's error


def tracking_view(runs: Runs) -> View:
    experiment, stream, n = runs.experiment, runs.stream, runs.results[runs.focus].n
    live = [
        f"models.{experiment.focus}.{name}" for name in LIVE if name in experiment.models[experiment.focus]
    ]
    if lesson := LESSONS.get(experiment.analysis.settings.get("topic")):
        live = lesson.sliders(experiment)
    timed = getattr(stream, "times", None) is not None
    return View(
        sentence=_sentence(runs),
        charts=[_curves(runs), errors(runs)],
        height=540,
        cards=cards(runs),
        positions=(n / stream.length).round(8).tolist(),
        captions=[
            f"{moment(stream, i - 1)} · {i:,}" if timed else f"n = {i:,} of {stream.length:,}" for i in n
        ],
        start=experiment.analysis["position"],
        sliders=[slider(experiment, path, float(np.ptp(stream.x_range))) for path in live],
    )


def cards(runs: Runs, animated: bool = True) -> list[Card]:
    made = [_card(runs, place, result) for place, result in enumerate(runs.results)]
    return made if animated else [one._replace(notes=[]) for one in made]


def errors(runs: Runs, animated: bool = True) -> Chart:
    stream, target = runs.stream, runs.experiment.analysis["target"]
    curves = {place: _error(result, target) for place, result in runs.ready.items()}
    what = f"RMSE of the {'predictions' if runs.experiment.on_file and target == 'function' else target}"
    chart = Chart(
        f"{what} over time", 1, f"{_subject(runs)} {stream.length} {target}", layout={"showlegend": True}
    )
    chart.layout["legend"] |= {"x": 0.8, "xanchor": "right"}
    low, high = _decades(np.array(list(curves.values())))
    ticks = {"tickformat": ",~g", "dtick": "D2" if high - low < 2.1 else 1}
    panel = chart.panel(
        time_axis(stream, "samples seen, n"),
        axis("RMSE", type="log", range=[low, high], **ticks),
        what + (", over time" if not stream.drifts else ", over time, with the drifts marked"),
    )
    for drift in stream.drifts:
        panel.span(drift.start, drift.end)
    for place, curve in curves.items():
        result, line = runs.results[place], look(runs.experiment, place).line(1.8)
        panel.line(result.n, curve, runs.experiment.labels[place], line, showlegend=False)
        if (restarts := np.flatnonzero(np.diff(result.status.get("restarts", []))) + 1).size:
            marker = {"symbol": "diamond", "size": 8, "color": line["color"]}
            shown = curve[restarts].clip(10**low, 10**high)
            panel.add(
                x=result.n[restarts], y=shown, mode="markers", marker=marker, name="restart", showlegend=True
            )
    mark_gaps(panel, stream, 10**low)
    if animated:
        panel.cursor(runs.results[runs.focus].n, [10 ** (low - 9), 10 ** (high + 9)])
    return chart


def _curves(runs: Runs) -> Chart:
    experiment, stream, chosen = runs.experiment, runs.stream, runs.results[runs.focus]
    chart = Chart("The estimated function and variance", 1.75, _subject(runs), layout={"showlegend": True})
    chart.layout["legend"] |= {"itemclick": False, "itemdoubleclick": False}
    y_range, most_variance = scale(stream, chosen)
    across = {"range": list(stream.x_range)}
    function = chart.panel(
        axis(stream.x_name, domain=[0, 0.59], **across), axis(stream.y_name, range=y_range)
    )
    variance = chart.panel(
        axis(stream.x_name, domain=[0.67, 1], **across),
        axis("variance of the noise", range=[0, most_variance]),
    )
    model, colour = experiment.models[runs.focus], look(experiment, runs.focus).colour
    x, y, weight = samples.recent(stream, chosen.n, model, chosen.status)
    low, high = chosen.band
    function.band(chosen.grid, low, high, colour, f"90% interval of {model.entry.title}")
    function.add(
        {"x": x, "y": y, "marker.opacity": 0.9 * weight},
        mode="markers",
        marker={"size": 5, "color": GREY, "line": {"width": 0}},
        name="recent samples, fading by weight",
        hoverinfo="x+y",
        showlegend=True,
    )
    for target, panel in enumerate((function, variance)):
        for place, result in runs.ready.items():
            line = look(experiment, place).line()
            panel.line(
                result.grid, result.estimates[target], experiment.labels[place], line, showlegend=False
            )
        if chosen.truth is not None:
            panel.line(chosen.grid, chosen.truth[target], "truth", TRUTH, showlegend=not target, legendrank=1)
    return chart


def scale(stream: Any, result: Tracking) -> tuple[list[float], float]:
    """The range of y, and the greatest variance, to draw. Both follow the stream, so axes hold still."""
    if result.truth is not None:
        curve, variance = result.truth
        reach = 2 * np.sqrt(variance)
        return padded((curve - reach).min(), (curve + reach).max(), 0.03), (
            3 if stream.drifts else 1.7
        ) * variance.max() or 1.0
    x, y = (column[:: stream.length // 20_000 + 1] for column in stream.rows())
    low, high = np.quantile(y, [0.002, 0.998], method="nearest")
    slices = np.array_split(y[np.argsort(x)].clip(low, high), min(20, len(y) // 3))
    return padded(low, high, 0.12), 2 * max(part.var() for part in slices) or 1.0


def _subject(runs: Runs) -> str:
    return f"{runs.experiment.stream.name} {runs.stream.x_name} {runs.stream.y_name}"


def _error(result: Tracking, target: str) -> Floats:
    if result.truth is not None:
        return result.rmse[list(TARGETS).index(target)]
    looks = min(math.ceil(POOLED * len(result.n) / result.n[-1]), len(result.n))
    pooled = np.apply_along_axis(np.convolve, 0, result.forecasts.by_time, np.ones(looks))[: len(result.n)]
    return figures(pooled)["rmse" if target == "function" else "variance_rmse"]


def _decades(curves: Floats) -> tuple[float, float]:
    """A logarithmic range in steps of half a decade, which leaves out the first rows' wild errors."""
    settled = curves[:, min(6, curves.shape[1] - 1) :]
    positive = settled[settled > 0]
    low, high = np.log10(np.quantile(positive, [0.01, 1])) if positive.size else (0, 0)
    return math.floor(2 * max(low, high - 6) - 0.01) / 2, math.ceil(2 * high + 0.01) / 2


def _score(runs: Runs, result: Tracking) -> tuple[str, float]:
    name = "rmse" if runs.experiment.on_file else "amse"
    key = name if runs.experiment.analysis["target"] == "function" else f"variance_{name}"
    return name.upper().replace("A", "a"), result.summary()[key]


def _card(runs: Runs, place: int, result: Tracking | None) -> Card:
    if result is None:
        return card(runs.experiment, place, "computing…", ["\N{NO-BREAK SPACE}"])
    (name, score), summary = _score(runs, result), result.summary()
    covers = figure(100 * summary["coverage"])
    scores = f"{name} {figure(score)} · covers {covers}% · width {figure(summary['width'])}"
    return card(runs.experiment, place, scores, _notes(runs, place, result))


def _notes(runs: Runs, place: int, result: Tracking) -> list[str]:
    if result.status:
        rows = zip(*(result.status[name].tolist() for name in ("memory", "restarts", "concept")), strict=True)
        return [
            f"memory {memory:,.0f} · {restarts:.0f} restart{'s' * (restarts != 1)}"
            + (f" · concept {concept + 1:.0f}" if concept >= 0 else "")
            for memory, restarts, concept in rows
        ]
    tracker = runs.experiment.models[place].build(x_range=runs.stream.x_range)
    if not isinstance(tracker, KernelTracker):
        return ["\N{NO-BREAK SPACE}"]
    h = tracker.bandwidth(runs.stream.length)
    if h < tracker.grid_step:
        return [f"h is held at the grid step, {figure(tracker.grid_step)}"]
    return [f"bandwidth h settles at {figure(h)}"]


def _sentence(runs: Runs) -> str:
    experiment, stream = runs.experiment, runs.stream
    ranked = sorted(runs.ready, key=lambda place: _score(runs, runs.results[place])[1])
    best, worst = (experiment.models[place].entry.title for place in (ranked[0], ranked[-1]))
    if best == worst:
        best, worst = (experiment.labels[place] for place in (ranked[0], ranked[-1]))
    if experiment.on_file:
        ahead = f"{experiment.delay:,} rows ahead" if experiment.delay else "just before it is learned"
        lead = f"{stream.y_name} against {stream.x_name}."
        lead += f" A file has no true curve, so each row is predicted {ahead}."
    else:
        lead = f"{experiment.stream.entry.description} Coloured lines are estimates."
    does = "predicts" if experiment.on_file else "tracks"
    what = {"variance": "the variance", "function": stream.y_name if experiment.on_file else "the function"}
    verdict = f" {best} {does} {what[experiment.analysis['target']]} best, and {worst} worst."
    return lead + verdict * (len(ranked) > 1)
