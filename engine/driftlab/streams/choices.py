"""Which columns of a user's table make a stream. Importable without pandas."""

from dataclasses import dataclass
from typing import Any

from driftlab.parameters import Configurable, Number, Text, flag, number, several, text
from driftlab.streams.base import LONGEST
from driftlab.streams.reading.limits import MOST_COLUMNS

FEATURE = Text(
    default="", label="Features", help="The columns to predict from. None chosen: all usable ones."
)
DRIFT = Number(
    default=1,
    low=1,
    high=LONGEST,
    label="Drifts after rows",
    help="The number in the file of the last row before each drift that you know of.",
)


def _time() -> Any:
    return text(None, "Time", "A column of dates or numbers that labels the time axis and shows gaps.")


def _sort() -> Any:
    return flag(False, "Sort by time", "Put the rows in order of time. Otherwise the file's order stands.")


@dataclass(frozen=True)
class CurveColumns(Configurable):
    title = "Columns"
    x: str = text("", "x", "The column to predict from.")
    y: str = text("", "y", "The column to predict.")
    time: str | None = _time()
    sort: bool = _sort()


@dataclass(frozen=True)
class LabelColumns(Configurable):
    title = "Columns"
    target: str = text("", "Label", "The column to predict.")
    features: tuple[str, ...] = several((), FEATURE, MOST_COLUMNS)
    time: str | None = _time()
    sort: bool = _sort()
    chunk_size: int = number(
        100,
        1,
        100_000,
        "Chunk size",
        "How many rows are predicted, and then learned, at a time.",
        scale="log",
        usual=(10, 2000),
    )
    drifts: tuple[int, ...] = several((), DRIFT, 1000)
