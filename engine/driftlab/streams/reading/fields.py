"""Lines of delimited text as columns of cells, with rows of the wrong length mended or marked."""

import csv
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from driftlab.parameters import brief
from driftlab.streams.reading import limits
from driftlab.streams.reading.cells import Cells, in_threads
from driftlab.streams.wording import count

BLOCK = 2**20  # bytes parsed at a time, and so the longest row
PIECE = 2**21  # bytes given to a thread
MOST_RAGGED_CELLS = 20_000_000  # they pass through Python's lists


def split_fields(text: bytes, start: int, names: list[str], separator: str, pad: bool) -> Cells:
    """With `pad`, a short row lacks its last cells. Without, there is no telling which, and it is broken."""
    width, quoted = len(names), text.find(b'"', start) >= 0
    pieces = [memoryview(text)[start:]] if quoted else _pieces(text, start)  # a quote may hold a line end
    ragged: dict[int, str] = {}
    tables, length = [], 0
    try:
        for table, set_aside in in_threads(partial(_split, width, separator, quoted), pieces):
            tables.append(table)
            ragged |= {length + i: line for i, line in set_aside.items()}
            length += len(table) + len(set_aside)
            limits.check_shape(length, width)
            if _too_many(len(ragged), width):
                raise csv.Error("too many rows have another length")
        rows = {i: next(csv.reader([line], delimiter=separator)) for i, line in ragged.items()}
    except (pa.ArrowInvalid, csv.Error) as error:
        raise ValueError(
            f"the text does not split into {count(width, 'column')} ({brief(str(error))}); "
            "look for a quote that is never closed, or set separator"
        ) from None
    cells = Cells(names, pa.concat_tables(tables).columns, separator=separator)
    if quoted and (
        joined := _longest_joined([*cells.columns, pa.chunked_array([ragged.values()], "string")])
    ):
        if text.count(b'"', start) % 2:
            raise ValueError(f"a quote is never closed, so that rows run together at {brief(joined)}")
        lines = count(joined.count("\n") + 1, "line")
        cells.notes.append(f"Quotes join up to {lines} into one row, as at {brief(joined)}.")
    if rows:
        _put_back(cells, rows, pad)
    return cells


def _pieces(text: bytes, start: int) -> Iterator[memoryview]:
    """At least one, each of whole lines."""
    while stop := text.find(b"\n", start + PIECE) + 1:
        yield memoryview(text)[start:stop]
        start = stop
    yield memoryview(text)[start:]


def _split(width: int, separator: str, quoted: bool, piece: memoryview) -> tuple[pa.Table, dict[int, str]]:
    """The rows of the right length, and the others by their place among all."""
    ragged: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "error" if _too_many(len(ragged), width) else "skip"

    keys, batches, length = [str(j) for j in range(width)], [], 0
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(piece or b"\n"),
        pyarrow.csv.ReadOptions(column_names=keys, use_threads=False, block_size=BLOCK),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=quoted, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False),
    )
    for batch in reader:
        batches.append(batch)
        length += len(batch)
        limits.check_shape(length + len(ragged), width)
    return pa.Table.from_batches(batches, reader.schema), ragged


def _too_many(ragged: int, width: int) -> bool:
    return ragged * (width + 5) > MOST_RAGGED_CELLS


def _longest_joined(columns: list[pa.ChunkedArray]) -> str:
    """The cell of most lines, if any has several: a stray quote swallows the rows after it."""
    joined = [
        cell
        for column in columns
        for chunk in column.chunks
        if b"\n" in bytes(chunk.buffers()[2] or b"")
        for cell in chunk.filter(pc.match_substring(chunk, "\n")).to_pylist()
    ]
    return max(joined, key=lambda cell: cell.count("\n"), default="")


def _put_back(cells: Cells, rows: dict[int, list[str]], pad: bool) -> None:
    width, regular = len(cells.names), len(cells.columns[0])
    cells.broken = np.zeros(regular + len(rows), dtype=bool)
    padded = 0
    for i, row in rows.items():
        if row[0].startswith("#") or not "".join(row).strip():
            rows[i] = []
        elif "".join(row[width:]).strip() or (len(row) < width and not pad):
            cells.broken[i] = True
        else:
            padded += len(row) < width
    if comments := sum(not row for row in rows.values()):
        cells.notes.append(f"Skipped {count(comments, 'line')} with a comment or nothing.")
    if padded:
        cells.notes.append(
            f"Found {count(padded, 'row')} with too few cells, and read the last ones as missing."
        )
    is_ragged = np.zeros_like(cells.broken)
    is_ragged[list(rows)] = True
    order = np.argsort(np.argsort(is_ragged, kind="stable"))
    for j, column in enumerate(cells.columns):
        more = pa.array([row[j] if j < len(row) else "" for row in rows.values()], pa.string())
        cells.columns[j] = pa.chunked_array([*column.chunks, more]).take(order)
