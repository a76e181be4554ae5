"""The time axis of a stream: rows, or a file's own times, with its drifts and gaps."""

from typing import Any

import numpy as np

from driftlab.figures.chart import Panel, axis, safe

MOST_GAPS = 40
GAP = 10  # times the usual step


def time_axis(stream: Any, title: str, rows_per_unit: int = 1, **more: Any) -> dict[str, Any]:
    """Evenly spaced in rows, so that the file's order stands, and labelled with its times if it has any."""
    low, high = more.pop("range", (0, stream.length / rows_per_unit))
    if getattr(stream, "times", None) is None:
        return axis(title, range=[low, high], **more)
    places = np.linspace(low, high, 13)[1::2]
    ticks = [moment(stream, int(place * rows_per_unit)) for place in places]
    return axis(stream.time_name, range=[low, high], tickvals=places, ticktext=list(map(safe, ticks)), **more)


def moment(stream: Any, row: int) -> str:
    """When a row came: its time, or else its number."""
    times = getattr(stream, "times", None)
    if times is None:
        return f"row {row + 1:,}"
    time = times[min(max(row, 0), len(times) - 1)]
    if times.dtype.kind != "M":
        return f"{time:.10g}"
    brief = abs(times[-1] - times[0]) < np.timedelta64(30, "D")
    return str(np.datetime_as_string(time, "m" if brief else "D")).replace("T", " ")


def mark_gaps(panel: Panel, stream: Any, height: float, rows_per_unit: int = 1) -> None:
    """A mark where time jumps, which tells on hover by how much."""
    if getattr(stream, "times", None) is None:
        return
    steps = np.diff(stream.times)
    forward = steps[steps > steps.dtype.type(0)]
    if not len(forward):
        return
    gaps = np.flatnonzero(steps > GAP * np.median(forward[:10_000]))
    rows = sorted(gaps.tolist(), key=lambda row: steps[row])[-MOST_GAPS:]
    if rows:
        panel.add(
            x=(np.array(rows) + 1) / rows_per_unit,
            y=[height] * len(rows),
            text=[f"No rows from {moment(stream, row)} to {moment(stream, row + 1)}" for row in rows],
            name="gap in time",
            mode="markers",
            marker={"symbol": "triangle-up", "size": 10, "color": "#808694"},
            hoverinfo="text",
            showlegend=True,
            cliponaxis=False,
        )
