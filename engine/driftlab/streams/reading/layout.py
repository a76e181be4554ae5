"""Where a table starts among the first lines of a file or sheet, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc

from driftlab.streams.reading import limits, numbers
from driftlab.streams.reading.cells import NO_VALUE, ROW_NAMES, skipped
from driftlab.streams.reading.dates import CLOCK, DATE
from driftlab.streams.reading.options import Reading
from driftlab.streams.wording import count

HEAD = 300  # the lines that are looked at

_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,6}[°%/µμ²³^].{0,4}|[kKMGmcnh]?(W|Wh|V|A|Hz|Pa|m|g|s|J|N|l|L|bar)|[CFKh]"
    r"|(?i:yy(yy)?|dd|hh|mm)[-/.: ].*"
    r"|(?i:pp[mb]|rpm|psi|deg ?\w*|degrees.*)"
    r"|(?i:sec|seconds|min|minutes|hours|met[er]+s|percent|units?|eur|usd|pcs)"
)

Row = list[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int  # the first line of data, from 0
    notes: list[str]


def values_among(rows: list[Row]) -> set[str]:
    """Those of the cells that are numbers, dates or times."""
    cells = pa.array(list({cell for row in rows for cell in row}), pa.string())
    found = pc.or_(numbers.is_number(cells), numbers.matches(cells, f"{DATE}|{CLOCK}"))
    return set(cells.filter(found).to_pylist())


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, with later rows counting for more: titles come first."""
    votes: Counter[int] = Counter()
    for weight, row in enumerate(rows, 1):
        votes[len(row)] += weight
    return max(votes, key=lambda width: (votes[width], width))


def find_layout(lines: list[Row], reading: Reading, spaced: bool = False) -> Layout:
    """If `reading.skip` is set, the lines start after the skipped ones, and no title is looked for."""
    rows = {i: row for i, line in enumerate(lines) if any(row := [cell.strip() for cell in line])}
    if not rows:
        raise ValueError("the file holds no table: all its cells are empty")
    head = _Head(rows, reading)
    first = min(rows)
    data = next((i for i, row in rows.items() if head.is_data(row)), None)
    if reading.skip is not None:
        header = first if reading.header == "yes" or first != data else None
    else:
        above = [i for i in rows if data is None or i < data]
        header = head.best_header(above, spaced) if head.valued or data else head.first_wide()
        if header is None and (reading.header == "yes" or head.is_counted(data)):
            header = first if data is None else data
    if header is None or reading.header == "no":
        start = next(i for i in (header, data, first) if i is not None)
        notes = skipped([rows[i] for i in rows if i < start], "above the table")
        if not reading.header:
            notes.append("Found no column names; if the first row holds them, set header to yes.")
        return Layout([""] * head.width, start, notes)
    units = header + 1
    while units in rows and head.is_units(rows[units]):
        units += 1
    notes = skipped([rows[i] for i in rows if i < header], "above the table")
    notes += skipped([rows[i] for i in range(header + 1, units)], "of units below the header")
    commented = spaced or rows[header][0].startswith("# ")
    given = _uncommented(rows[header]) if commented else rows[header]
    if spaced and len(given) > head.width:
        raise ValueError(
            f"the header has {len(given)} words for {head.width} columns; put names that hold spaces "
            f"in quotes, or set skip to {header + 1 + (reading.skip or 0)} and header to no"
        )
    names = _completed(given, head.columns, spaced)
    if unnamed := sum(map(bool, head.columns[len(names) :])):
        mismatch = f"the rows have {count(unnamed, 'cell')} more than the header"
        if not reading.header and all(cell.lstrip("-").isdigit() for cell in head.body[-1][-2:]):
            raise ValueError(
                f"{mismatch}, as if decimal commas had split them; save the file with semicolons "
                "between the cells, or set header to yes to read it as it is"
            )
        notes.append(f"{mismatch.capitalize()}; the names were given to the first columns.")
    return Layout(names + [""] * (head.width - len(names)), units, notes)


def _completed(names: Row, columns: list[Row], spaced: bool) -> Row:
    """The header, with the name that programs leave out."""
    first, short = columns[0], len(names) == len(columns) - 1 and columns[-1]
    for j, (days, clocks) in enumerate(
        pairwise(columns) if short and spaced and not "".join(first).isdigit() else ()
    ):
        if days and clocks and re.fullmatch(DATE, f"{days[0]} {clocks[0]}"):  # split at the space
            return [*names[: j + 1], "time of day", *names[j + 1 :]]
    # R's write.table has no name for its row names, and write.csv and pandas have an empty one.
    keys = (
        first and len(set(first)) == len(first) and not any(re.fullmatch(r"-?\d*[.,]\d+", c) for c in first)
    )
    return [ROW_NAMES, *(names if short else names[1:])] if keys and (short or not names[0]) else names


class _Head:
    """The first rows by line, and what the later of them show of each column."""

    def __init__(self, rows: dict[int, Row], reading: Reading) -> None:
        self.rows, lines = rows, list(rows.values())
        self.width = usual_width(lines)
        limits.check_shape(1, self.width)
        self.absent = NO_VALUE | {code.lower() for code in reading.missing}
        self.values = values_among(lines)
        usual = [row for row in lines if len(row) == self.width]
        self.body = usual[len(usual) // 2 :]
        self.columns = [[cell for cell in column if cell] for column in zip(*self.body, strict=True)]
        self.used = sum(map(bool, self.columns))
        self.valued = [
            j
            for j, column in enumerate(self.columns)
            if sum(cell in self.values for cell in column) > sum(map(self._is_word, column))
        ]
        self.seen = Counter((j, cell) for row in usual for j, cell in enumerate(row))

    def is_data(self, row: Row) -> bool:
        """Whether the row has values, and no words, where the later rows have values."""
        if _filled(row) < min(2, self.used) and len(row) < self.width or row[0].startswith("#"):
            return False
        if not self.valued:
            return all(self.seen[j, cell] > 1 for j, cell in enumerate(row)) and self._is_wide(row)
        cells = [row[j] for j in self.valued if j < len(row)]
        return (
            any(cell in self.values for cell in cells)
            and not any(map(self._is_word, cells))
            and (self._is_wide(row) or not any(map(self._is_new, enumerate(row))))
        )

    def is_units(self, row: Row) -> bool:
        words = [cell for cell in row if self._is_word(cell)]
        if not self.valued or any(cell in self.values for cell in row):
            return False
        if not words:
            return all(not cell.strip("-=") for cell in row)
        worded = sum(j < len(row) and self._is_word(row[j]) for j in self.valued)
        return worded >= 2 or 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= len(words)

    def is_counted(self, line: int | None) -> bool:
        """Whether the line is 0, 1, 2… above fractions, as pandas names columns that have no name."""
        cells = [] if line is None else [cell for cell in self.rows[line] if cell]
        fractions = sum(not any(cell.lstrip("-").isdigit() for cell in column) for column in self.columns)
        return len(cells) > 1 and cells == [str(j) for j in range(len(cells))] and fractions > 0

    def first_wide(self) -> int | None:
        line = next((i for i, row in self.rows.items() if self._is_wide(row)), min(self.rows))
        return None if self.is_data(self.rows[line]) else line

    def best_header(self, above: list[int], spaced: bool) -> int | None:
        """The line with most names. Of equals, the first in the last paragraph: units may follow it."""

        def merit(i: int) -> tuple[float, int, int]:
            row = _uncommented(self.rows[i])
            names = sum({cell: self._as_name(cell) for cell in row[: self.width]}.values())
            excess = max(_filled(row) - self.width, 0) if spaced else 0
            return round(names - excess, 6), i - above.index(i), i if spaced else -i

        wide = [i for i in above if self._is_wide(self.rows[i])]
        return max(wide or [i for i in above[-1:] if _filled(self.rows[i]) > 1], key=merit, default=None)

    def _is_word(self, cell: str) -> bool:
        return cell not in self.values and cell.lower() not in self.absent

    def _is_new(self, place: tuple[int, str]) -> bool:
        return self._is_word(place[1]) and self.seen[place] < 2

    def _is_wide(self, row: Row) -> bool:
        return 2 * (_filled(row) + (not row[0] and self.columns[0] != [])) > self.used

    def _as_name(self, cell: str) -> float:
        if not cell or cell.endswith(":"):
            return 0
        return 0.3 if not self._is_word(cell) else 0.7 if _UNIT.fullmatch(cell) else 1


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _uncommented(row: Row) -> Row:
    """A header without the # that NumPy and gnuplot put before it."""
    return row[1:] if row[0] == "#" and len(row) > 1 else [row[0].removeprefix("#").strip(), *row[1:]]
