"""Builds a Plotly figure as plain dicts, which is many times quicker than through graph_objects."""

import copy
import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from driftlab.figures.style import GRID, INK, PAPER, faded


@dataclass
class Chart:
    description: str  # for screen readers
    share: float = 1.0  # of the view's height
    subject: str = ""  # a zoom lasts while this stays the same
    data: list[dict[str, Any]] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=dict)
    series: list[tuple[int, str, NDArray[Any]]] = field(default_factory=list)  # trace, attribute, frames

    def __post_init__(self) -> None:
        self.layout = {
            "font": {"color": INK, "size": 13},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "margin": {"l": 58, "r": 12, "t": 32, "b": 40},
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
            "hovermode": "closest",
            "modebar": {"bgcolor": PAPER, "color": "#808694", "activecolor": INK},
            "shapes": [],
            "annotations": [],
        } | self.layout

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": self.data, "layout": self.layout}

    def panel(self, x: dict[str, Any], y: dict[str, Any], title: str = "") -> "Panel":
        """Add a pair of axes, each made by `axis`."""
        count = sum(name.startswith("xaxis") for name in self.layout)
        panel = Panel(self, str(count + 1) if count else "")
        self.layout[f"xaxis{panel.number}"] = x | {"anchor": panel.y}
        self.layout[f"yaxis{panel.number}"] = y | {"anchor": panel.x}
        if title:
            corner = {"xref": f"{panel.x} domain", "yref": f"{panel.y} domain"}
            panel.note(title, 0, 1, xanchor="left", yanchor="bottom", **corner)
        return panel

    def at(self, frame: int) -> Any:
        import plotly.graph_objects as go

        figure = go.Figure(copy.deepcopy(self.figure), layout_template="none")
        for trace, attribute, values in self.series:
            figure.data[trace][attribute] = values[frame]
        return figure


@dataclass
class Panel:
    chart: Chart
    number: str

    @property
    def x(self) -> str:
        return f"x{self.number}"

    @property
    def y(self) -> str:
        return f"y{self.number}"

    def add(self, frames: dict[str, NDArray[Any]] | None = None, /, **trace: Any) -> None:
        """Add a trace. `frames` gives attributes a value for every frame."""
        self.chart.series += [(len(self.chart.data), name, values) for name, values in (frames or {}).items()]
        self.chart.data.append(
            {"type": "scatter", "xaxis": self.x, "yaxis": self.y, "showlegend": False} | trace
        )

    def line(self, x: ArrayLike, y: ArrayLike, name: str, line: dict[str, Any], **more: Any) -> None:
        """A curve; an animated one if y has a row for each frame."""
        y = np.asarray(y)
        frames, values = ({"y": y}, {}) if y.ndim == 2 else ({}, {"y": y})
        line = line | {"simplify": y.ndim == 1}  # a transition needs every point
        self.add(
            frames, x=x, name=safe(name), line=line, **{"mode": "lines", "showlegend": True} | values | more
        )

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, name: str = "") -> None:
        """Shade between two curves, animated or not. Where they have a gap, so has the band."""
        x, ends = np.asarray(x, dtype=float), np.array([low, high], dtype=float)
        known = np.isfinite(ends).all(axis=0)
        # A gap's points fold onto the middle of the last known one, so the outline closes there.
        latest = np.maximum.accumulate(np.where(known, np.arange(len(x)), 0), axis=-1)
        latest = np.maximum(latest, known.argmax(axis=-1)[..., None])
        low, high = np.where(known, ends, np.take_along_axis(ends.mean(axis=0), latest, axis=-1))
        outline = np.concatenate([low, high[..., ::-1]], axis=-1)
        fill: dict[str, Any] = {"fill": "toself", "fillcolor": faded(colour, 0.17), "showlegend": bool(name)}
        self.line(np.append(x, x[::-1]), outline, name, {"width": 0}, hoverinfo="skip", **fill)

    def cursor(self, x: ArrayLike, y_range: Iterable[float]) -> None:
        """An upright line, with a place for each frame."""
        line = {"color": INK, "width": 1.5}
        places = np.repeat(np.asarray(x, dtype=float)[:, None], 2, axis=1)
        self.add({"x": places}, y=list(y_range), mode="lines", line=line, hoverinfo="skip")

    def span(self, start: float, end: float, colour: str = "#808694", opacity: float = 0.16) -> None:
        """Shade a stretch of x; one of no width is a dashed line."""
        place = {"x0": start, "x1": end, "y0": 0, "y1": 1, "xref": self.x, "yref": f"{self.y} domain"}
        if start == end:
            look = {"type": "line", "line": {"color": colour, "width": 1, "dash": "dash"}}
        else:
            look = {"type": "rect", "line": {"width": 0}, "fillcolor": faded(colour, opacity)}
        self.chart.layout["shapes"].append(place | look | {"layer": "below"})

    def note(self, text: str, x: float, y: float, **more: Any) -> None:
        place = {"x": float(x), "y": float(y), "xref": self.x, "yref": self.y, "showarrow": False}
        self.chart.layout["annotations"].append({"text": text} | place | more)


def axis(title: str = "", /, **more: Any) -> dict[str, Any]:
    look = {"gridcolor": GRID, "linecolor": GRID, "zeroline": False, "ticks": "", "exponentformat": "SI"}
    return {"title": {"text": safe(title), "standoff": 4, "font": {"size": 13}}} | look | more


def safe(text: object) -> str:
    """Plotly reads tags and %{…} in any text, so users' words are escaped."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    pad = share * (high - low) or 1.0
    return [float(low - pad), float(high + pad)]


def suited(values: Any) -> dict[str, Any]:
    """A logarithmic scale for an axis whose values span a wide ratio."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low > 0 and high > 4 * low:
        return {"type": "log", "tickformat": ",~g", "dtick": "D2" if high < 200 * low else 1}
    return {}
