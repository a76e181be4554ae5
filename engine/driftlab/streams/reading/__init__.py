"""One reader for every table: delimited text, workbooks, ARFF and Parquet, also gzipped.

The parts are imported on use, so that `Reading` is at hand without pandas.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from driftlab.streams.reading.options import Reading
from driftlab.streams.reading.source import Source, is_workbook, load

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Reading", "read_table", "sheet_names"]


def read_table(
    source: Source,
    missing: Iterable[float | str] = (),
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | str | None = None,
    dayfirst: bool | str | None = None,
    encoding: str | None = None,
    skip: int | None = None,
) -> "pd.DataFrame":
    r"""Read a path, bytes or a binary file, whose content tells its format. The options are `Reading`'s.

    The index numbers the table's rows from 1; the header and empty rows do not count. `attrs["notes"]` lists
    what was skipped or retyped. A column that can be read in two ways stays text, and `attrs["ambiguous"]`
    maps its name to the reason.

    >>> table = read_table(b"Sensor 7\n\nx;y\n1,5;-200\n2,5;1.234,5\n", missing=[-200])
    >>> table.to_dict()
    {'x': {1: 1.5, 2: 2.5}, 'y': {1: nan, 2: 1234.5}}
    >>> table.attrs["notes"]
    ["Skipped 1 line above the table, such as 'Sensor 7'.", "Column 'y': 1 cell with a missing code."]
    """
    from driftlab.streams.reading.table import read

    options: tuple[Any, ...] = (missing, sheet, separator, decimal, header, dayfirst, encoding, skip)
    reading = Reading(*options)
    return read(load(source), reading)


def sheet_names(source: Source) -> list[str]:
    """The sheets of a workbook; none for any other file."""
    from driftlab.streams.reading.workbook import sheets

    data = load(source)
    return sheets(data) if is_workbook(data) else []
