"""A View: Plotly figures, what changes in them from frame to frame, and the words around them."""

import json
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from driftlab.figures.chart import Chart
from driftlab.figures.standalone import document, embedded


class Card(NamedTuple):
    """A model's key and scores."""

    title: str
    tag: str
    colour: str
    dashes: str
    figures: str
    notes: Sequence[str]  # one, or one for each frame
    help: str
    chosen: bool | None  # None where cards cannot be chosen


class Slider(NamedTuple):
    name: str
    label: str
    help: str
    values: Sequence[float]
    texts: Sequence[str]
    at: int


@dataclass
class View:
    """Shows in the dashboard, in a notebook, or as one HTML file that needs no network."""

    sentence: str
    charts: list[Chart]
    height: int = 380  # pixels; an animation takes more where the window has room
    cards: list[Card] = field(default_factory=list)
    positions: list[float] = field(default_factory=list)  # of each frame, as a share of the stream
    captions: list[str] = field(default_factory=list)
    start: float = 1.0
    sliders: list[Slider] = field(default_factory=list)
    experiment: str = ""  # as JSON, which is handed back to the server while a slider is dragged

    def figures(self, frame: int = -1) -> list[Any]:
        """The charts at one frame, as Plotly figures."""
        return [chart.at(frame) for chart in self.charts]

    def to_html(self) -> str:
        return document("Drift Lab", [self.payload()])

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.to_html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        return embedded(self.to_html(), self.height + (100 if self.positions else 150))

    def payload(self, known: Collection[str] = ()) -> bytes:
        """What the player reads, less the arrays whose digests it has."""
        body, arrays, charts = bytearray(), {}, []
        for chart in self.charts:
            series = []
            for trace, attribute, values in chart.series:
                packed, offset = _pack(values)
                digest = f"{zlib.crc32(packed.data):x}-{zlib.adler32(packed.data):x}"
                if digest not in known and digest not in arrays:
                    arrays[digest] = (packed.dtype.name, len(body), len(body) + packed.nbytes)
                    body += packed.data
                series.append(
                    {
                        "trace": trace,
                        "attribute": attribute,
                        "digest": digest,
                        "shape": values.shape[1:],
                        "offset": offset,
                    }
                )
            words = {name: getattr(chart, name) for name in ("figure", "description", "share", "subject")}
            charts.append(words | {"series": series})
        records = {name: [item._asdict() for item in getattr(self, name)] for name in ("cards", "sliders")}
        header = json.dumps(
            vars(self) | records | {"charts": charts, "arrays": arrays}, default=_plain
        ).encode()
        return len(header).to_bytes(4, "little") + header + body


def _pack(values: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Single precision, about a typical value so that an offset costs no digits."""
    if values.dtype == np.uint8:
        return np.ascontiguousarray(values), 0.0
    last = np.sort(values[-1][np.isfinite(values[-1])])
    offset = float(last[len(last) // 2]) if len(last) else 0.0
    return np.ascontiguousarray((values - offset).clip(-1e38, 1e38), dtype=np.float32), offset


def _plain(values: Any) -> Any:
    array = np.asarray(values)
    return (np.where(np.isfinite(array), array, None) if array.dtype.kind == "f" else array).tolist()  # type: ignore[call-overload]
