"""CSV, TSV and space-separated text."""

import csv
import io
import re
from itertools import islice

from driftlab.streams.reading import limits
from driftlab.streams.reading.cells import Cells
from driftlab.streams.reading.fields import split_fields
from driftlab.streams.reading.layout import HEAD, Row, find_layout, usual_width, values_among
from driftlab.streams.reading.options import SEPARATORS, Reading

HEAD_BYTES = 2**20


def read_delimited(text: bytes, reading: Reading) -> Cells:
    if re.match(rb'\s*(\{\s*"|\[\s*[\[{]|<[?!]|<html|%PDF)', text):
        raise ValueError("the file is JSON, XML, HTML or PDF, not a table; save it as CSV")
    separator = SEPARATORS.get(reading.separator or "")
    if reading.skip:
        text = b"".join(text.split(b"\n", reading.skip)[reading.skip :])
    if hint := re.match(rb'"?sep=([\t;|, ])"?\n', text):  # for Excel
        separator, text = separator or hint[1].decode(), text[hint.end() :]
    separator = separator or max(SEPARATORS.values(), key=lambda candidate: _merit(text, candidate))
    text = _without_padding(text, separator)
    lines, ends = _head(text, separator, HEAD)
    layout = find_layout(lines, reading, spaced=separator == " ")
    cells = split_fields(text[ends[layout.start] :], layout.names, separator, pad=separator != " ")
    cells.notes[:0] = layout.notes
    return cells


def _without_padding(text: bytes, separator: str) -> bytes:
    if separator == " ":
        text = text.replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    if (separator + ' "').encode() in text[:HEAD_BYTES]:
        # Quoted cells are matched whole, so that nothing within them changes.
        return re.sub(rb'(?<=[%b\n]) *("(?:[^"]|"")*+")' % separator.encode(), rb"\1", text)
    return text


def _head(text: bytes, separator: str, most: int) -> tuple[list[Row], list[int]]:
    """The first rows, and where in the text each starts and the last one ends."""
    file = io.BytesIO(text[:HEAD_BYTES])
    rows, ends = [], [0]
    try:
        for row in islice(
            csv.reader((line.decode(errors="ignore") for line in file), delimiter=separator), most
        ):
            rows.append(row)
            ends.append(file.tell())
    except csv.Error:
        if not rows:
            limits.check_shape(1, text[:HEAD_BYTES].count(separator.encode()))
    if len(rows) > 1 and ends[-1] == HEAD_BYTES:
        return rows[:-1], ends[:-1]
    return rows, ends


def _merit(text: bytes, separator: str) -> float:
    """The right separator gives rows of one length, whose cells are values and hold no other separator."""
    lines = _head(_without_padding(text[:HEAD_BYTES], separator), separator, HEAD)[0]
    rows = [row for row in lines if "".join(row).strip()]
    if not rows or (width := usual_width(rows)) == 1:
        return 0.1 * (separator == ",")
    usual = [row for row in rows if len(row) == width]
    cells = [cell.strip() for row in usual[-30:] for cell in row[:100] if cell.strip()] or [""]
    values = values_among([cells])
    fit = sum(1 if cell in values else -0.6 * bool(re.search("[\t;|,]", cell)) for cell in cells) / len(cells)
    # Spaces stand within cells more often than between them.
    return (
        sum(len(row) > 1 for row in rows)
        / len(rows)
        * (len(usual) / len(rows)) ** 0.25
        * (1 + fit)
        * (0.8 if separator == " " else 1)
    )
