"""Excel and OpenDocument workbooks, by calamine."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from driftlab.parameters import brief
from driftlab.streams.reading import limits
from driftlab.streams.reading.cells import Cells
from driftlab.streams.reading.layout import HEAD, find_layout, values_among
from driftlab.streams.reading.numbers import TWO_WAYS
from driftlab.streams.reading.options import Reading
from driftlab.streams.wording import listed

TABLE_ROWS = 20
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]+)(\d+)[^<>/]*>""")


def sheets(data: bytes) -> list[str]:
    with _opened(data) as book:
        return _worksheets(book)


def read_workbook(data: bytes, reading: Reading) -> Cells:
    with _opened(data) as book:
        _check_spans(data)
        names = _worksheets(book)
        name = reading.sheet or _first_table(book, names)
        if name not in names:
            raise ValueError(f"there is no sheet {brief(name)}; the sheets are {listed(names, 30)}")
        rows = _rows(book, name, skip_empty_area=not reading.skip)[reading.skip :]
    layout = find_layout(_head(rows), reading)
    body = rows[layout.start :]
    columns = [_column([row[j] for row in body]) for j in range(len(layout.names))]
    chosen = [f"Read the sheet {brief(name)} of {listed(names)}."] if names[1:] and not reading.sheet else []
    return Cells(layout.names, columns, chosen + layout.notes)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                raise ValueError(
                    "the file is a zip archive but no .xlsx or .ods workbook; unpack the table first"
                )
            limits.check_size(sum(part.file_size for part in archive.infolist()), "the unpacked workbook")
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            yield book
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"the workbook is damaged or locked by a password: {error}") from None


def _check_spans(data: bytes) -> None:
    """Calamine fills the rectangle around a sheet's cells, so one far cell could use up the memory."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for part in archive.namelist():
        letters, height = set(), 0
        for cell in _FILLED_CELL.finditer(archive.read(part) if "worksheets/" in part else b""):
            letters.add(cell[1])
            height = max(height, int(cell[2]))
        last = max(letters, key=lambda name: (len(name), name), default=b"")
        width = sum(26**place * (letter - 64) for place, letter in enumerate(reversed(last)))
        if width * height > limits.MOST_SHEET_CELLS:
            raise ValueError(
                f"a sheet spans {width * height:,} cells, up to {last.decode()}{height}; "
                f"the limit is {limits.MOST_SHEET_CELLS:,}"
            )


def _worksheets(book: CalamineWorkbook) -> list[str]:
    """Hidden sheets come last."""
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not found:
        raise ValueError("the workbook has no sheet of cells")
    return [
        sheet.name for sheet in sorted(found, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    ]


def _first_table(book: CalamineWorkbook, names: list[str]) -> str:
    """A sheet of notes has few rows with values side by side."""
    counts = {}
    for name in names if names[1:] else []:
        rows = _head(_rows(book, name, nrows=HEAD))
        values = values_among(rows)
        counts[name] = sum(sum(map(bool, row)) > 1 and not values.isdisjoint(row) for row in rows)
        if counts[name] >= TABLE_ROWS:
            break
    return max(counts, key=counts.__getitem__, default=names[0])


def _rows(book: CalamineWorkbook, name: str, **options: Any) -> list[list[Any]]:
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python(**options)


def _head(rows: list[list[Any]]) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in rows[:HEAD]]


def _column(cells: list[Any]) -> pa.ChunkedArray:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        digits = repr(cell).removesuffix(".0")
        return digits + "0" * bool(re.fullmatch(TWO_WAYS, digits))  # a stored number is never in doubt
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)
