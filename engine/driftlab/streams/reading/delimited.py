"""CSV, TSV and space-separated text."""

import csv
import re
from contextlib import suppress
from itertools import accumulate, islice
from statistics import fmean

from driftlab.streams.reading.cells import Cells
from driftlab.streams.reading.fields import split_fields
from driftlab.streams.reading.layout import HEAD, Row, find_layout, usual_width, values_among
from driftlab.streams.reading.options import SEPARATORS, Reading
from driftlab.streams.reading.source import unix_lines

HEAD_BYTES = 2**20
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_delimited(text: bytes, reading: Reading) -> Cells:
    if re.match(rb'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|%PDF)', text):
        raise ValueError("the file is JSON, XML, HTML or PDF, not a table; save it as CSV")
    separator = SEPARATORS.get(reading.separator or "")
    if reading.skip:
        text = b"".join(unix_lines(text).split(b"\n", reading.skip)[reading.skip :])
    if hint := re.match(rb'"?sep=([\t;|, ])"?[\r\n]+', text):  # for Excel
        separator, text = separator or hint[1].decode(), text[hint.end() :]
    separator = separator or _likeliest_separator(text)
    text = _without_padding(text, separator)
    lines, ends = _head(text, separator)
    layout = find_layout(lines, reading, spaced=separator == " ")
    cells = split_fields(text, ends[layout.start], layout.names, separator, pad=separator != " ")
    cells.notes[:0] = layout.notes
    return cells


def _without_padding(text: bytes, separator: str) -> bytes:
    if separator == " ":
        text = unix_lines(text).replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    if (separator + ' "').encode() in text[:HEAD_BYTES]:
        # Quoted cells are matched whole, so that nothing within them changes.
        return re.sub(rb'(?<=[%b\r\n]) *("(?:[^"]|"")*+")' % separator.encode(), rb"\1", text)
    return text


def _first_lines(text: bytes) -> list[bytes]:
    lines = [line[0] for line in islice(_LINE.finditer(text, 0, HEAD_BYTES), HEAD + 1)]
    return lines[:-1] if len(lines) > HEAD or (len(lines) > 1 and len(text) > HEAD_BYTES) else lines


def _head(text: bytes, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and where in the text each starts and the last one ends."""
    lines = _first_lines(text)
    places = [0, *accumulate(map(len, lines))]
    reader = csv.reader((line.decode(errors="ignore") for line in lines), delimiter=separator)
    rows, ends = [], [0]
    with suppress(csv.Error):  # a cell too long to be a name or a value ends the search
        for row in reader:
            rows.append(row)
            ends.append(places[reader.line_num])
    return rows, ends


def _likeliest_separator(text: bytes) -> str:
    head = b"".join(_first_lines(text))
    present = [separator for separator in SEPARATORS.values() if separator.encode() in head]
    if len(present) == 1 and present != [" "]:
        return present[0]
    merits = {separator: _merit(head, separator) for separator in present}
    return max(merits, key=merits.__getitem__) if any(merits.values()) else ","


def _merit(head: bytes, separator: str) -> float:
    """The right separator gives rows of one length, whose cells are values and hold no other separator."""
    rows = [row for row in _head(_without_padding(head, separator), separator)[0] if "".join(row).strip()]
    if not rows or (width := usual_width(rows)) == 1:
        return 0
    usual = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in usual[-30:] for cell in row[:100] if cell.strip()] or [""]
    values = values_among([cells])
    fit = fmean(1 if cell in values else -0.6 * bool(re.search("[\t;|,]", cell)) for cell in cells)
    evenness = fmean(len(row) > 1 for row in rows) * (len(usual) / len(rows)) ** 0.25
    # Spaces stand within cells more often than between them.
    return evenness * (1 + fit) * (0.6 if separator == " " else 1)
