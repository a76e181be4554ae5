"""Which rows and columns are data, and names that tell the columns apart."""

import re
import unicodedata
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftlab.streams.reading.cells import Cells, Mask, in_threads, mask, skipped
from driftlab.streams.reading.layout import values_among
from driftlab.streams.wording import count, listed

LONGEST_NAME = 190
FOOT = 10  # the last rows, among which totals and remarks are looked for
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|avg|min|max|count)\s*:?", re.I)


def keep_data_rows(cells: Cells) -> pd.Index:
    """Leave out the rows that are not data, and return the numbers of the others."""
    broken = np.zeros(len(cells.columns[0]), dtype=bool) if cells.broken is None else cells.broken
    counted = np.ones_like(broken)
    if cells.typed_by_hand:
        empty, headers = in_threads(partial(_rows_of, cells), [[""] * len(cells.names), cells.names])
        headers = headers & ~empty
        for found, noun in [(empty, "empty row"), (headers, "repeated header")]:
            if found.any():
                cells.notes.append(f"Skipped {count(found.sum(), noun)}.")
        counted = ~empty & ~headers
        counted[_foot(cells, counted)] = False
    keep, whole = counted & ~broken, ~broken[counted]
    if len(lost := np.flatnonzero(~whole) + 1):
        cells.notes.append(
            f"Left out {count(len(lost), 'row')} whose cells do not fit the {len(cells.names)} columns: "
            f"{listed(lost)}."
        )
    if not keep.any():
        raise ValueError(" ".join(["the table has no rows of data.", *cells.notes]).removesuffix("."))
    if not keep.all():
        cells.columns = [column.filter(keep) for column in cells.columns]
    numbers = pd.RangeIndex(1, len(whole) + 1, name="row")
    return numbers[whole] if len(lost) else numbers


def named_columns(cells: Cells) -> dict[str, pa.ChunkedArray]:
    """The columns under different names, but for those with neither a name nor a value."""
    pairs = zip(cells.names, cells.columns, strict=True)
    kept = [(name, column) for name, column in pairs if name.strip() or not _equal(column, "").all()]
    if len(kept) < len(cells.names):
        cells.notes.append(f"Skipped {count(len(cells.names) - len(kept), 'empty column')}.")
    named: dict[str, pa.ChunkedArray] = {}
    renamed = []
    for place, (given, column) in enumerate(kept, 1):
        name = " ".join(unicodedata.normalize("NFC", given).split())[:LONGEST_NAME] or f"column {place}"
        while name in named:
            name = f"{name} ({place})"
            renamed.append(name)
        named[name] = column
    if renamed:
        cells.notes.append(f"Told columns of the same name apart as {listed(renamed)}.")
    return named


def _equal(column: pa.ChunkedArray, text: str) -> Mask:
    if not pa.types.is_string(column.type):
        return mask(column.is_null()) & (not text)
    return mask(pc.equal(pc.utf8_trim_whitespace(column), text).fill_null(not text))


def _rows_of(cells: Cells, texts: list[str]) -> Mask:
    """The rows that consist of these texts."""
    first = cells.columns[0]
    if pa.types.is_string(first.type):  # a quick look at the first cell rules out nearly all
        found = mask(pc.starts_with(first, texts[0]) if texts[0] else pc.less(first, "!"))
    else:
        found = _equal(first, texts[0])
    for column, text in zip(cells.columns, texts, strict=True):
        if found.any():
            found[found] = _equal(column.filter(found), text)
    return found


def _foot(cells: Cells, counted: Mask) -> np.ndarray:
    """Totals and remarks below the data: they start with a word that no row of data has there."""
    if not counted.any():
        return np.flatnonzero(counted)
    start = max(len(counted) - int(counted[::-1].argmax()) - 100 * FOOT, 0)
    places = start + np.flatnonzero(counted[start:])[-5 * FOOT :]
    columns = [column[int(places[0]) :].take(places - places[0]).to_pylist() for column in cells.columns]
    rows = [["" if cell is None else str(cell).strip() for cell in row] for row in zip(*columns, strict=True)]
    values, stop = values_among(rows), len(rows)
    while stop > max(1, len(rows) - FOOT):
        j, word = next((j, cell) for j, cell in enumerate(rows[stop - 1]) if cell)
        alone = not any(rows[stop - 1][j + 1 :]) and sum(map(bool, rows[0])) > 1
        summary = _SUMMARY.fullmatch(word)
        if word in values or not (alone or summary) or any(row[j] == word for row in rows[: stop - 1]):
            break
        stop -= 1
    cells.notes += skipped(rows[stop:], "of totals or remarks below the table")
    return places[stop:]
