"""A sweep's score against its setting: curves, a ranking or a heat map. A point's customdata names it."""

import math
from typing import Any

import numpy as np

from driftlab.analyses import METRICS
from driftlab.evaluation.sweep import Axis, Swept
from driftlab.figures.chart import Chart, Panel, axis, padded, safe, suited
from driftlab.figures.models import look
from driftlab.figures.style import GREY, INK, PAPER, faded, figure
from driftlab.figures.view import View

CHOICES: dict[str, Any] = {"meta": {"choices": True}}  # the player reports a click on such a trace
RING = {"symbol": "circle-open", "size": 19, "color": INK, "line": {"width": 2}}
STAR = {"symbol": "star", "size": 15, "line": {"width": 1, "color": PAPER}}


def sweep_view(swept: Swept) -> View:
    if len(swept.axes) == 2:
        return View(_verdict(swept), [_heat_map(swept)], 470)
    if isinstance(swept.axes[0].values[0], str):
        return View(_verdict(swept), [_ranking(swept)], 470)
    below = [_split(swept)] if f"{swept.metric}_bias2" in swept.runs else []
    if swept.metric in ("restoration_time", "loss"):  # a model that never adapts would win these
        below = [_beside(swept)]
    return View(_verdict(swept), [curves(swept), *below], 520)


def curves(swept: Swept, setting: str = "your setting") -> Chart:
    (across,), title = swept.axes, METRICS[swept.metric].title
    chart = _chart(swept, f"{title} against {across.label}", 1.6)
    means = swept.runs.groupby(["place", across.name], dropna=False)[swept.metric].mean()
    panel = chart.panel(_axis(across), axis(title, **suited(means)))
    for place in swept.runs["place"].unique().tolist():
        curve, model = swept.curve(place), look(swept.experiment, place)
        if place not in swept.varied:
            ends = [across.values[0], across.values[-1]]
            panel.line(ends, curve["mean"].tolist() * 2, swept.name(place), model.line())
            continue
        best, x = swept.best(place), curve.index.tolist()
        panel.band(x, curve["min"], curve["max"], model.colour)
        dots = {"mode": "lines+markers", "marker": {"size": 4}, "customdata": [[place, value] for value in x]}
        panel.line(x, curve["mean"], swept.name(place), model.line(), **dots, **CHOICES)
        key = {"showlegend": place == swept.varied[0], "hoverinfo": "skip", "legendrank": 2000}
        panel.span(min(best.near), max(best.near), model.colour, 0.14)
        swatch = {"symbol": "square", "size": 14, "color": faded(GREY, 0.3)}
        panel.add(x=[None], y=[None], mode="markers", marker=swatch, name="within 5% of the best", **key)
        star = STAR | {"color": model.colour}
        panel.add(x=[best.value], y=[best.score], mode="markers", marker=star, name="best", **key)
        if math.isfinite(now := _current(swept, across, place)):
            now = min(max(now, x[0]), x[-1])
            panel.add(
                x=[now],
                y=[np.interp(now, x, curve["mean"])],
                mode="markers",
                marker=RING,
                name=setting,
                **key,
            )
    return chart


def _split(swept: Swept) -> Chart:
    place = swept.varied[0]
    chart = _chart(swept, "Squared bias and variance", 1)
    panel = chart.panel(_axis(swept.axes[0]), axis("squared error", type="log", tickformat=",~g", dtick=1))
    parts = {
        "bias2": ("squared bias: lag and blur", "solid"),
        "scatter": ("variance: the noise let in", "dot"),
    }
    bias, scatter = (swept.curve(place, f"{swept.metric}_{part}")["mean"] for part in parts)
    for curve, (name, dash) in zip((bias, scatter), parts.values(), strict=True):
        line = look(swept.experiment, place).line() | {"dash": dash}
        panel.line(curve.index.tolist(), curve.where(curve > 1e-3 * (bias + scatter)), name, line)
    panel.line(
        bias.index.tolist(),
        bias + scatter,
        f"their sum, for {swept.name(place)}",
        {"color": INK, "width": 1.5},
    )
    return chart


def _beside(swept: Swept) -> Chart:
    chart = Chart("Accuracy, and the share of drifts after which the level was regained", 1)
    for column, domain in {"accuracy": [0, 0.45], "regained": [0.55, 1]}.items():
        panel = chart.panel(_axis(swept.axes[0]) | {"domain": domain}, axis(column))
        for place in swept.varied:
            mean = swept.curve(place, column)["mean"]
            panel.line(mean.index.tolist(), mean, swept.name(place), look(swept.experiment, place).line())
    return chart


def _ranking(swept: Swept) -> Chart:
    (across,), (title, higher_is_better) = swept.axes, METRICS[swept.metric]
    chart = _chart(swept, f"{across.label}, ranked", 1)
    chart.layout["margin"] |= {"l": 110}
    order = swept.curve(swept.varied[0])["mean"].sort_values(ascending=higher_is_better).index.tolist()
    ticks, count = {"tickvals": list(range(len(order))), "ticktext": order}, len(swept.varied)
    for step, place in enumerate(swept.varied):
        domain = [(step + 0.04) / count, (step + 0.96) / count]
        panel = chart.panel(
            axis(title, domain=domain), axis(showticklabels=not step, **ticks), safe(swept.name(place))
        )
        curve, colour = swept.curve(place).loc[order], look(swept.experiment, place).colour
        bars = {
            "array": curve["max"] - curve["mean"],
            "arrayminus": curve["mean"] - curve["min"],
            "color": colour,
        }
        panel.add(
            x=curve["mean"],
            y=np.arange(len(order)),
            error_x=bars,
            mode="markers",
            marker={"size": 11, "color": colour},
            name=safe(swept.name(place)),
            customdata=[[place, value] for value in order],
            hoverinfo="x",
            **CHOICES,
        )
    return chart


def _heat_map(swept: Swept) -> Chart:
    (across, up), (place,), (title, higher_is_better) = swept.axes, swept.varied, METRICS[swept.metric]
    chart = _chart(swept, f"{title} over {across.label} and {up.label}", 1)
    z, best = swept.curve(place)["mean"].unstack(0), swept.best(place)
    ticks = [
        {"tickvals": list(range(len(a.values))), "ticktext": [f"{v:,g}" for v in a.values]}
        for a in swept.axes
    ]
    panel = chart.panel(
        axis(across.label, showgrid=False, **ticks[0]), axis(up.label, showgrid=False, **ticks[1])
    )
    clipped = {} if higher_is_better else {"zmin": best.score, "zmax": float(np.nanquantile(z, 0.7))}
    panel.add(
        type="heatmap",
        z=z.to_numpy(),
        customdata=[[[place, x, y] for x in z.columns.tolist()] for y in z.index.tolist()],
        colorscale="Viridis",
        reversescale=not higher_is_better,
        colorbar={"title": {"text": title, "side": "right"}, "thickness": 14},
        hovertemplate="%{z:.4g}<extra></extra>",
        **clipped | CHOICES,
    )
    now = [_current(swept, a, place) for a in swept.axes]
    _point(panel, swept, best.value, "best", STAR | {"color": "#d55e00"})
    _point(panel, swept, now, "your setting", RING | {"color": "#d55e00"})
    return chart


def _point(panel: Panel, swept: Swept, values: Any, name: str, marker: dict[str, Any]) -> None:
    x, y = ([np.interp(v, a.values, range(len(a.values)))] for a, v in zip(swept.axes, values, strict=True))
    panel.add(x=x, y=y, mode="markers", marker=marker, name=name, hoverinfo="skip", showlegend=True)


def _current(swept: Swept, across: Axis, place: int) -> float:
    value = across.current(swept.experiment, place)
    return across.unset if value is None else value


def _chart(swept: Swept, description: str, share: float) -> Chart:
    subject = f"{swept.experiment.stream.name} {description}"
    return Chart(description, share, subject, layout={"showlegend": True})


def _axis(across: Axis) -> dict[str, Any]:
    low, high = (np.log10(across.values) if across.log else np.array(across.values))[[0, -1]]
    reach = padded(low, high, 0.02)
    return axis(across.label, type="log" if across.log else "linear", range=reach, tickformat=",~g")


def _verdict(swept: Swept) -> str:
    def written(values: Any) -> str:
        return " and ".join(v if isinstance(v, str) else f"{v:,g}" for v in np.atleast_1d(values).tolist())

    names = " and ".join(a.name if a.name == "memory" else a.label for a in swept.axes)
    close = "with at most 5% more mistakes" if METRICS[swept.metric].higher_is_better else "within 5%"
    seeds = swept.runs["seed"].nunique()
    parts = [f"{METRICS[swept.metric].title} against {names}" + f", over {seeds} seeds" * (seeds > 1) + "."]
    for place in swept.varied[:2]:
        best = swept.best(place)
        numeric = len(swept.axes) == 1 and not isinstance(best.value, str) and len(best.near) > 1
        near = f", and {close} from {written(min(best.near))} to {written(max(best.near))}" if numeric else ""
        parts.append(f"{swept.name(place)} does best at {written(best.value)} ({figure(best.score)}){near}.")
    return " ".join(parts)
