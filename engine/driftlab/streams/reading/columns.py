"""What each column holds (numbers, dates or text), and its values."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from driftlab.parameters import brief
from driftlab.streams.reading import numbers
from driftlab.streams.reading.cells import NO_TEXT, NO_VALUE, Mask, among, mask, sample
from driftlab.streams.reading.dates import CLOCK, DATE, DOTTED_DAY, Ambiguous, to_dates
from driftlab.streams.reading.options import ANSWERS, MARKS, Reading
from driftlab.streams.wording import count, listed

MOST_COMPARED = 200  # different texts, among which slips of spelling are looked for
WORD = r"(?i)[^\W\d]{3}|^(no|on|ok|up|ja|y|n)$"


class Column:
    """A column on its way from cells to values. What the user should know of it gathers in `notes`."""

    def __init__(self, cells: pa.ChunkedArray, rows: pd.Index, reading: Reading) -> None:
        self.cells, self.rows, self.reading = cells, rows, reading
        self.codes = {code.lower() for code in reading.missing}
        self.notes: list[str] = []
        self.marks: set[str] = set()  # the decimal marks that its numbers show
        self.kind = "typed"
        if pa.types.is_string(cells.type):
            self.sample = sample(cells, NO_VALUE | self.codes)
            self.kind = self._kind()
            if self.kind == "text" and (unit := numbers.shared_unit(self.sample)):
                ending = rf"(\d) ?\Q{unit}\E\s*$"
                self.cells, self.sample = (
                    pc.replace_substring_regex(c, ending, r"\1") for c in (cells, self.sample)
                )
                self.kind = "numbers"
                self.notes.append(f"read the numbers without their unit {brief(unit)}")
            if self.kind == "numbers":
                self.marks = numbers.marks_shown(self.sample)

    def values(self, file_marks: set[str], separator: str | None) -> Any:
        if self.kind == "numbers":
            return self._without_codes(self._numbers(self._mark(self.marks or file_marks, separator)))
        if self.kind == "dates":
            return self._dates()
        if self.kind == "text":
            return self.text()
        if pa.types.is_floating(self.cells.type) or pa.types.is_integer(self.cells.type):
            return self._without_codes(self.cells.cast(pa.float64(), safe=False).to_numpy())
        values = self.cells.to_pandas().array
        if isinstance(values, pd.Categorical):
            coded = [name for name in values.categories if name.lower() in self.codes]
            self._note_codes(values.isin(coded))
            return values.remove_categories(coded)
        return values

    def text(self) -> Any:
        given = self.cells.unique()
        words = pc.utf8_trim_whitespace(given)
        if not pc.all(pc.string_is_ascii(words)).as_py():
            words = pa.array(words.to_pandas().str.normalize("NFC"), pa.string())
        absent = among(words, NO_TEXT | self.codes)
        if spellings := sorted(set(words.filter(absent).to_pylist()) - {"", None}):
            self.notes.append(f"read {listed(spellings)} as missing")
        words = pc.if_else(absent, None, words)
        if len(words) <= MOST_COMPARED:
            words = self._in_one_case(words.to_pylist())
            if alike := _alike(words.drop_null().unique().to_pylist()):
                self.notes.append(f"{listed(alike)} look alike, but count as different values")
        cells = self.cells if words.equals(given) else words.take(pc.index_in(self.cells, given))
        return pd.array(cells, dtype="str")

    def _in_one_case(self, words: list[str | None]) -> pa.Array:
        """Each word as first spelled. In a short code, such as mW or Aa, the case may have a meaning."""
        first: dict[str, str] = {}
        same = [
            first.setdefault(word.casefold(), word) if word and re.search(WORD, word) else word
            for word in words
        ]
        if changed := [(word, kept) for word, kept in zip(words, same, strict=True) if word != kept]:
            word, kept = changed[0]
            self.notes.append(f"read words alike in any letter case, such as {brief(word)} as {brief(kept)}")
        return pa.array(same, pa.string())

    def _kind(self) -> str:
        cells = self.sample
        if not len(cells):
            return "numbers" if pc.all(among(self.cells, NO_TEXT | self.codes)).as_py() else "text"
        numeric = mask(numbers.is_number(cells))
        if numeric.mean() >= 0.9:
            return "numbers"
        # Readings among error messages are numbers. A few recurring ones among words are labels.
        different, words = (len(cells.filter(part).unique()) for part in (numeric, ~numeric))
        if different > max(words, min(20, numeric.sum() / 2)):
            return "numbers"
        if mask(numbers.matches(cells, CLOCK)).all() and not mask(numbers.matches(cells, DOTTED_DAY)).all():
            return "text"  # times of day, such as 18.00.00
        return "dates" if mask(numbers.matches(cells, DATE)).mean() > 0.6 else "text"

    def _mark(self, shown: set[str], separator: str | None) -> str:
        if self.reading.decimal:
            return MARKS[self.reading.decimal]
        if len(self.marks) > 1:
            self.notes.append("read both points and commas as decimal marks")
        if len(shown) == 1:
            return min(shown)
        doubtful = numbers.first_doubtful(self.sample)
        # A comma between cells speaks for a decimal point, and a semicolon against it.
        if doubtful and (self.marks or separator == ";" or ("," in doubtful and separator != ",")):
            small, large = doubtful.replace(",", "."), re.sub("[.,]", "", doubtful)
            raise Ambiguous(f"{brief(doubtful)} may be {small} or {large}; set decimal to point or comma")
        if doubtful and "," in doubtful:
            self.notes.append(f"read the comma in {brief(doubtful)} as a thousands mark; if not, set decimal")
        return "."

    def _numbers(self, mark: str) -> np.ndarray:
        values = np.concatenate([numbers.to_numbers(chunk, mark) for chunk in self.cells.chunks])
        if pc.any(pc.match_substring_regex(self.sample, numbers.SIGNS)).as_py():
            self.notes.append("read the numbers without their currency or percent signs")
        self._note_unread(np.isnan(values), "number")
        return values

    def _dates(self) -> Any:
        values = to_dates(self.cells, ANSWERS.get(self.reading.dayfirst or ""))
        if np.isnat(values).all() and not self.reading.dayfirst:
            return self.text()
        if re.search(r":\d\d.*(Z|UTC|GMT|[-+]\d\d:?\d*)$", self.sample[0].as_py()):
            self.notes.append("times are given in UTC")
        self._note_unread(np.isnat(values), "date")
        return values

    def _without_codes(self, values: np.ndarray) -> np.ndarray:
        if self.codes:
            codes = numbers.to_numbers(pa.array(self.reading.missing), ".")
            if pa.types.is_float32(self.cells.type):
                codes = codes.astype(np.float32)
            coded = np.isin(values, codes)
            self._note_codes(coded)
            values = np.where(coded, np.nan, values)
        whole = all((part == np.trunc(part)).all() for part in (values[:100], values))
        return values.astype(np.int64) if whole and max(values.max(), -values.min()) <= 2**53 else values

    def _note_codes(self, coded: Mask) -> None:
        if coded.any():
            self.notes.append(f"{count(coded.sum(), 'cell')} with a missing code")

    def _note_unread(self, empty: Mask, kind: str) -> None:
        if not empty.any():
            return
        cells = self.cells.filter(empty)
        odd = np.flatnonzero(~mask(among(cells, NO_VALUE | self.codes)))
        if len(odd):
            first = f"{brief(cells[odd[0]].as_py())} in row {self.rows[empty][odd[0]]:,}"
            self.notes.append(f"{count(len(odd), 'cell')} with no {kind} read as missing, such as {first}")


def _alike(words: list[str]) -> list[str]:
    """Two words that differ only in letter case, letter width or a last full stop."""
    seen: dict[str, str] = {}
    for word in words:
        other = seen.setdefault(unicodedata.normalize("NFKC", word).casefold().rstrip("."), word)
        if other != word:
            return [other, word]
    return []
