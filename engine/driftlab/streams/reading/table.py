"""From a file's bytes to a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from driftlab.parameters import brief
from driftlab.streams.reading.arff import is_arff, read_arff
from driftlab.streams.reading.cells import ROW_NAMES, Cells, in_threads
from driftlab.streams.reading.columns import Column
from driftlab.streams.reading.dates import Ambiguous
from driftlab.streams.reading.delimited import read_delimited
from driftlab.streams.reading.options import Reading
from driftlab.streams.reading.parquet import read_parquet
from driftlab.streams.reading.source import is_workbook, unix_lines, utf8
from driftlab.streams.reading.tidying import keep_data_rows, named_columns
from driftlab.streams.reading.workbook import read_workbook


def read(data: bytes, reading: Reading) -> pd.DataFrame:
    cells = _cells(data, reading)
    if not cells.columns:
        raise ValueError("the table has no column of numbers, dates or text")
    rows = keep_data_rows(cells)
    columns = {name: Column(column, rows, reading) for name, column in named_columns(cells).items()}
    marks = {mark for column in columns.values() for mark in column.marks}
    doubts = {}

    def convert(name: str) -> Any:
        column = columns[name]
        try:
            return column.values(marks, cells.separator)
        except Ambiguous as doubt:
            doubts[name], text = doubt, column.text()
            column.notes.append(f"kept as text, since {doubt}")
            return text

    values = dict(zip(columns, in_threads(convert, columns), strict=True))
    ambiguous = {name: f"in column {brief(name)}, {doubts[name]}" for name in columns if name in doubts}
    cells.notes += [f"Column {brief(name)}: {note}." for name in columns for note in columns[name].notes]
    doubtful = [doubt for name, doubt in ambiguous.items() if columns[name].kind == "numbers"]
    if doubtful and not any(column.dtype.kind in "if" for column in values.values()):
        raise ValueError(doubtful[0])
    if ROW_NAMES in values and len(values) > 1 and _counts_rows(values[ROW_NAMES]):
        del values[ROW_NAMES]
        cells.notes.append("Skipped the unnamed column that numbers the rows.")
    table = pd.DataFrame(values, index=rows, copy=False)
    table.attrs = {"notes": cells.notes, "ambiguous": ambiguous}
    return table


def _cells(data: bytes, reading: Reading) -> Cells:
    if is_workbook(data):
        return read_workbook(data, reading)
    if data.startswith(b"PAR1") and not data[4:5].decode("latin-1").isprintable():
        return read_parquet(data)
    text, notes = utf8(data, reading.encoding)
    cells = read_arff(unix_lines(text)) if is_arff(text) else read_delimited(text, reading)
    cells.notes[:0] = notes
    return cells


def _counts_rows(values: np.ndarray) -> bool:
    return values.dtype == np.int64 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
