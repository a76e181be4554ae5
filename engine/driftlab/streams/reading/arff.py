"""ARFF, dense and sparse, as Weka and MOA write it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftlab.parameters import brief
from driftlab.streams.reading import limits
from driftlab.streams.reading.cells import Cells
from driftlab.streams.reading.fields import split_fields
from driftlab.streams.wording import listed

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ATTRIBUTE = re.compile(
    rf"^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{(?:{_QUOTED}|[^}}])*+\}}|\w+)", re.I | re.M
)
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,]*")
_ENTRY = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]+)\s*,?|(.+)")


def is_arff(text: bytes) -> bool:
    return bool(re.match(rb"(?:\s++|%.*+)*+@(relation|attribute)\s", text, re.I))


def read_arff(text: bytes) -> Cells:
    start = re.search(rb"^[ \t]*@data\b.*\n?", text, re.I | re.M)
    attributes = _ATTRIBUTE.findall(text[: start.start()].decode()) if start else []
    if not start or not attributes:
        raise ValueError("the ARFF file lacks its @attribute lines or its @data line")
    if any(kind.lower() == "relational" for _, kind in attributes):
        raise ValueError("the ARFF file has a relational attribute, which does not fit in one table")
    names = [_unquoted(name) for name, _ in attributes]
    nominal = {
        j: list(dict.fromkeys(map(_unquoted, _VALUE.findall(kind[1:-1]))))
        for j, (_, kind) in enumerate(attributes)
        if kind.startswith("{")
    }
    body = text[start.end() :]
    if any(sign in body for sign in (b"%", b" ", b"\t")):
        body = re.sub(rb"(?m)^(?:[ \t]*%.*|[ \t]+)$", b"", body)
    body, weighted = re.subn(rb"(?m),[ \t]*\{[\d.eE+-]+\}[ \t]*$", b"", body) if b"{" in body else (body, 0)
    if re.match(rb"\s*\{", body):
        cells = _sparse(body, names, [(nominal.get(j) or ["0"])[0] for j in range(len(names))])
    else:
        cells = _dense(body, names)
    if weighted:
        cells.notes.append("The rows' weights are not used.")
    for j, declared in nominal.items():
        cells.columns[j] = _nominal(cells, j, declared)
    cells.separator, cells.typed_by_hand = ",", False
    return cells


def _dense(body: bytes, names: list[str]) -> Cells:
    if b"'" in body or b'"' in body:  # either quote may be used, after any spaces
        body = re.sub(rf"(?m)(?:^|(?<=[,\t])) *({_QUOTED})", _requoted, body.decode()).encode()
    first = re.sub(rb'".*?"', b"", body[:10_000].lstrip().partition(b"\n")[0])
    separator = "\t" if b"\t" in first and b"," not in first else ","
    body = body.replace(b",\n", b"\n")  # MOA ends each row with a comma
    return split_fields(body, 0, names, separator, pad=False)


def _sparse(body: bytes, names: list[str], defaults: list[str]) -> Cells:
    """A cell that is left out holds 0, or the first of its nominal values."""
    limits.check_shape(body.count(b"\n"), len(names))
    lines = [line for line in map(str.strip, body.decode().split("\n")) if line]
    given: list[dict[int, str]] = [{} for _ in names]
    broken = np.array([line[0] + line[-1] != "{}" for line in lines])
    for i, line in enumerate(lines):
        for place, value, rest in _ENTRY.findall(line[1:-1].strip()):
            if rest or int(place) >= len(names):
                broken[i] = True
            else:
                given[int(place)][i] = _unquoted(value)
    columns = []
    for entries, default in zip(given, defaults, strict=True):
        places = np.zeros(len(lines), dtype=np.int64)
        places[list(entries)] = np.arange(1, len(entries) + 1)
        columns.append(pa.chunked_array([pa.array([default, *entries.values()]).take(places)]))
    return Cells(names, columns, broken=broken)


def _nominal(cells: Cells, j: int, declared: list[str]) -> pa.ChunkedArray:
    values = pc.utf8_trim_whitespace(cells.columns[j])
    kept = values if cells.broken is None else values.filter(~cells.broken)
    others = sorted(set(kept.unique().to_pylist()) - {*declared, "?", "", None})
    if others:
        cells.notes.append(f"Column {brief(cells.names[j])}: kept the undeclared {listed(others)}.")
    labels = pa.array(declared + others, pa.string())
    return pa.chunked_array(
        [pa.DictionaryArray.from_arrays(pc.index_in(values, labels).combine_chunks(), labels)]
    )


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1]).strip()
    return value


def _requoted(value: re.Match[str]) -> str:
    return '"' + _unquoted(value[1]).replace('"', '""') + '"'
