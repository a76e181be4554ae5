"""A table as every format hands it over: named columns whose text is not yet typed."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from driftlab.parameters import brief
from driftlab.streams.wording import count

Mask = NDArray[np.bool_]

ROW_NAMES = "row names"
SAMPLE = 1000

# In a column of text, "none" or "-" may be a label. Among numbers or dates it cannot be.
NO_TEXT = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"}
NO_VALUE = NO_TEXT | {"-", "--", "---", "–", "—", ".", "..", "none", "nil", "missing", "nat", "n.a.", "-nan"}
_GAPS, _NULL = pa.array(["", "NA", "?"]), pa.scalar(None, pa.string())


@dataclass
class Cells:
    names: list[str]  # empty where the file gives none
    columns: list[pa.ChunkedArray]
    notes: list[str] = field(default_factory=list)
    broken: Mask | None = None  # the rows whose cells do not fit the columns
    separator: str | None = None
    typed_by_hand: bool = True  # so there may be empty rows, totals and repeated headers


def in_threads(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """`map` on every core, as Arrow needs no GIL. Work that has not begun ends with the iterator."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        yield from pool.map(work, items)


def among(cells: pa.ChunkedArray, words: set[str]) -> pa.ChunkedArray:
    """Which cells are null or, in any letter case, one of the words."""
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells.fill_null("")))
    return pc.is_in(plain, pa.array(sorted(words), pa.string()))


def sample(cells: pa.ChunkedArray, absent: set[str]) -> pa.ChunkedArray:
    """Some of the cells that hold something, from all over the column."""
    step = max(len(cells) // 20, SAMPLE // 20)
    runs = [run for start in range(0, len(cells), step) for run in cells.slice(start, SAMPLE // 20).chunks]
    for drawn in (pa.chunked_array([pa.concat_arrays(runs)]), cells):
        present = drawn.filter(pc.invert(among(drawn, absent)))[:SAMPLE]
        if len(present) >= SAMPLE / 20:
            break
    return pc.utf8_trim_whitespace(present)


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, pa.Array]:
    """The different cells, and each row's place among them."""
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary, encoded.indices


def cast(cells: pa.Array, kind: pa.DataType) -> np.ndarray | None:
    """The values, if each cell is in Arrow's own spelling or is plainly missing."""
    for gaps in (False, True):
        plain = pc.if_else(pc.is_in(cells, _GAPS), _NULL, cells) if gaps else cells
        with suppress(pa.ArrowInvalid):
            plain[:100].cast(kind)  # to fail is slow, so fail early
            return np.asarray(plain.cast(kind))
    return None


def mask(flags: pa.ChunkedArray) -> Mask:
    return np.asarray(flags.fill_null(False), dtype=bool)


def skipped(lines: list[list[str]], where: str) -> list[str]:
    """A note on lines that are no part of the table."""
    texts = [text for line in lines if (text := " ".join(filter(None, line)))]
    return [f"Skipped {count(len(texts), 'line')} {where}, such as {brief(texts[0])}."] if texts else []
