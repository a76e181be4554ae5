"""How much is read. Each limit is checked before the memory is spent."""

MOST_BYTES = 500_000_000  # of a file, and of what it unpacks to
MOST_ROWS = 10_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 125_000_000
MOST_SHEET_CELLS = 25_000_000  # a workbook's cells take several times the memory


def check_size(size: int, what: str = "the file") -> None:
    if size > MOST_BYTES:
        raise ValueError(f"{what} is larger than the limit of {MOST_BYTES / 1e6:g} MB")


def check_shape(rows: int, columns: int) -> None:
    for count, most, unit in [
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ]:
        if count > most:
            raise ValueError(f"the table has more than the limit of {most:,} {unit}")
