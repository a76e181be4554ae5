"""Dates and times of day in their usual spellings. Each different day and clock time is parsed once."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftlab.parameters import brief
from driftlab.streams.reading.cells import cast, distinct
from driftlab.streams.reading.numbers import matches

_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*"
_DAY = (
    r"\d{4}[-/. ]\d\d?[-/. ]\d\d?|\d\d?[-/. ]\d\d?[-/. ](?:\d{4}|\d\d)"
    rf"|(?:\d\d?[-/. ]+{_MONTH}|{_MONTH}[-/. ]+\d\d?)[-/., ]+(?:\d{{4}}|\d\d)|\d{{4}}[-/ ]{_MONTH}[-/ ]\d\d?"
)
CLOCK = (
    r"(?P<hour>[01]?\d|2[0-4])[:.](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[AaPp][Mm])? ?(?:Z|UTC|GMT)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
DATE = rf"(?:{_DAY})(?:[ T,_]+{CLOCK})?|\d{{4}}[-/](?:0[1-9]|1[0-2])"
DOTTED_DAY = r"(0?[1-9]|[12]\d)\.(0?[1-9]|1[0-2])\.\d\d"
_PARTS = r"^(?P<day>[0-9a-zA-Z]+[-/. ]+[0-9a-zA-Z]+(?:[-/., ]+\d+)?)(?:[ T,_]+(?P<clock>\d.*))?$"

_CLEAR = ["%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d", "%Y %m"]
_ORDERS = {True: ["%d %m %Y", "%d %m %y"], False: ["%m %d %Y", "%m %d %y"]}


class Ambiguous(ValueError):
    """A column can be read in two ways, and an option settles which."""


def to_dates(cells: pa.ChunkedArray, dayfirst: bool | None) -> np.ndarray:
    """Times, NaT where a cell is none. Those with a time zone are given in UTC.

    >>> cells = pa.chunked_array([["31.01.2024 1:30 PM", "1 Feb 2024", "soon"]])
    >>> np.datetime_as_string(to_dates(cells, None), "m").tolist()
    ['2024-01-31T13:30', '2024-02-01T00:00', 'NaT']
    """
    for zone in (None, "UTC"):
        if (times := cast(cells, pa.timestamp("us", zone))) is not None:  # ISO 8601
            return times
    (days, day_places), (clocks, clock_places) = _halves(cells)
    return _days(days.to_pandas(), dayfirst)[day_places] + to_clock(clocks)[clock_places]


def _halves(cells: pa.ChunkedArray) -> list[tuple[pa.Array, pa.Array]]:
    """The distinct days and clock times. Where all days have one width, the cells are simply cut there."""
    if first := re.match(_PARTS, cells[0].as_py() or ""):
        cut, raw = first.end("day"), cells.cast(pa.binary())
        days, clocks = distinct(pc.binary_slice(raw, 0, cut)), distinct(pc.binary_slice(raw, cut, 2**30))
        if pc.all(matches(days[0], _DAY)).as_py() and pc.all(matches(clocks[0], r"(?:[ T]\d.*)?")).as_py():
            return [
                (days[0].cast(pa.string()), days[1]),
                (pc.utf8_ltrim(clocks[0].cast("string"), " T"), clocks[1]),
            ]
    parts = pc.extract_regex(pc.utf8_trim_whitespace(cells), _PARTS)
    return [distinct(pc.struct_field(parts, half).fill_null("")) for half in ("day", "clock")]


def to_clock(clocks: pa.Array) -> np.ndarray:
    """The time since midnight: none for an empty cell, NaT for one that is no time of day."""
    parts = pc.extract_regex(pc.if_else(pc.equal(clocks, ""), "0:00", clocks), f"^{CLOCK}$")

    def number(name: str) -> np.ndarray:
        digits = pc.utf8_lpad(pc.replace_substring(pc.struct_field(parts, name), ",", "."), 1, "0")
        return np.asarray(digits.cast(pa.float64()))

    half, sign = (np.asarray(pc.utf8_lower(pc.struct_field(parts, name))) for name in ("half", "sign"))
    hour = np.where(half == "", number("hour"), number("hour") % 12 + 12 * (half == "pm"))
    zone = np.where(sign == "-", -1, 1) * (60 * number("zone_hour") + number("zone_minute"))
    seconds = 60 * (60 * hour + number("minute") - zone) + number("second")
    return (seconds * 1e6).round().astype("m8[us]")


def _days(days: pd.Series, dayfirst: bool | None) -> np.ndarray:
    plain = days.str.replace("[-/., ]+", " ", regex=True).str.replace(
        "([a-zA-Z]{3})[a-zA-Z]+", r"\1", regex=True
    )
    if dayfirst is not None:
        return _parse(plain, dayfirst)
    by_day, by_month = _parse(plain, True), _parse(plain, False)
    lead = np.isnat(by_month).sum() - np.isnat(by_day).sum()
    differing = days[by_day.view(np.int64) != by_month.view(np.int64)]
    if lead == 0 and len(differing):
        raise Ambiguous(
            f"{brief(differing.iloc[0])} may have the day or the month first; set dayfirst to yes or no"
        )
    return by_day if lead >= 0 else by_month


def _parse(days: pd.Series, dayfirst: bool) -> np.ndarray:
    parsed = np.full(len(days), "NaT", "M8[us]")
    for form in _ORDERS[dayfirst] + _CLEAR:
        left = np.isnat(parsed)
        if left.any() and ("%b" not in form or days[left].str.contains("[a-zA-Z]").any()):
            parsed[left] = pd.to_datetime(days[left], format=form, errors="coerce")
    return parsed
