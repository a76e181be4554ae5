"""A table as every format hands it over: named columns whose text is not yet typed."""

from dataclasses import dataclass, field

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


@dataclass
class Cells:
    names: list[str]  # empty where the file gives none
    columns: list[pa.ChunkedArray]
    notes: list[str] = field(default_factory=list)
    broken: Mask | None = None  # the rows whose cells do not fit the columns
    separator: str | None = None
    typed_by_hand: bool = True  # so there may be empty rows, totals and repeated headers


def among(cells: pa.ChunkedArray, words: set[str]) -> pa.ChunkedArray:
    """Which cells are null or, in any letter case, one of the words."""
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells.fill_null("")))
    return pc.is_in(plain, pa.array(sorted(words), pa.string()))


def sample(cells: pa.ChunkedArray, absent: set[str]) -> pa.ChunkedArray:
    """Some of the cells that hold something, from all over the column."""
    places = np.random.default_rng(0).choice(len(cells), min(SAMPLE, len(cells)), replace=False)
    for drawn in (cells.take(np.sort(places)), cells):
        present = drawn.filter(pc.invert(among(drawn, absent)))[:SAMPLE]
        if len(present) >= SAMPLE / 20:
            break
    return pc.utf8_trim_whitespace(present)


def distinct(cells: pa.ChunkedArray) -> tuple[pa.Array, pa.Array]:
    """The different cells, and each row's place among them."""
    encoded = cells.combine_chunks().dictionary_encode()
    return encoded.dictionary, encoded.indices


def mask(flags: pa.ChunkedArray) -> Mask:
    return np.asarray(flags.fill_null(False), dtype=bool)


def skipped(lines: list[list[str]], where: str) -> list[str]:
    """A note on lines that are no part of the table."""
    texts = [text for line in lines if (text := " ".join(filter(None, line)))]
    return [f"Skipped {count(len(texts), 'line')} {where}, such as {brief(texts[0])}."] if texts else []
