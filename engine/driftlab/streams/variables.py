"""A table's columns, found by name and taken as numbers, times or categories."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa

from driftlab.arrays import LARGEST, Floats, Ints
from driftlab.parameters import brief
from driftlab.streams.reading.cells import ROW_NAMES
from driftlab.streams.reading.dates import to_clock
from driftlab.streams.wording import listed

_KEY = re.compile(r"(.*[\W_])?(id|uuid)|index|idx|instant|row|no\.?|nr\.?|#|unnamed: \d+", re.I)


def find(table: pd.DataFrame, name: str) -> pd.Series:
    """The column, in any letter case or spacing that fits it alone."""
    names = [str(column) for column in table.columns]
    places = [j for j, other in enumerate(names) if other == name]
    places = places or [j for j, other in enumerate(names) if _folded(other) == _folded(name)]
    if len(places) != 1:
        problem = "more than one column fits" if places else "there is no column"
        raise ValueError(f"{problem} {brief(name)}; the columns are {listed(names, 40)}")
    if doubt := table.attrs.get("ambiguous", {}).get(names[places[0]]):
        raise ValueError(doubt)
    return table.iloc[:, places[0]].rename(names[places[0]])


def file_rows(table: pd.DataFrame) -> Ints:
    """The row numbers that `read_table` gave; any other table's rows count from 1."""
    numbered = table.index.name == "row" and table.index.dtype.kind == "i"
    return table.index.to_numpy(np.int64) if numbered else np.arange(1, len(table) + 1)


def holds_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iufb"


def holds_dates(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def holds_clock(column: pd.Series) -> bool:
    """Whether the column holds times of day, as text."""
    if not isinstance(column.dtype, pd.StringDtype):
        return False
    some = column.iloc[:1000].dropna()
    return len(some) > 0 and np.isnat(_clock(some)).mean() < 0.1


def is_key(column: pd.Series) -> bool:
    """Whether the column only tells the rows apart: a counter, or an identifier."""
    if column.name == ROW_NAMES:
        return True
    if not holds_numbers(column):
        return not holds_dates(column) and column.nunique() > max(column.count() / 2, 10)
    if _KEY.fullmatch(str(column.name)) and column.dropna().is_unique:
        return True
    return len(column) >= 10 and bool((np.diff(as_numbers(column)) == 1).all())


def as_numbers(column: pd.Series) -> Floats:
    """NaN where a value is missing, infinite or too large to square."""
    if holds_dates(column):
        raise ValueError(f"column {brief(column.name)} holds dates, not numbers; it can be the time column")
    if not holds_numbers(column):
        words = column.astype(object)
        column = pd.to_numeric(words, errors="coerce")
        if len(odd := words[column.isna() & words.notna()]):
            raise ValueError(
                f"column {brief(column.name)} holds text such as {brief(odd.iloc[0])}, not numbers; "
                "choose another column, or list that text among the missing codes"
            )
    values = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.abs(values) <= LARGEST, values, np.nan)


def as_times(table: pd.DataFrame, column: pd.Series) -> np.ndarray:
    """Dates or numbers. Days and times of day that stand in two columns are put together."""
    columns = [other for _, other in table.items()]
    if holds_clock(column):
        days = next(filter(_holds_days, columns), None)
        if days is None and table.attrs.get("ambiguous"):
            raise ValueError(next(iter(table.attrs["ambiguous"].values())))
        return _dates(days) + _clock(column) if days is not None else _clock(column) / np.timedelta64(1, "h")
    if not holds_dates(column):
        return as_numbers(column)
    clock = next(filter(holds_clock, columns), None) if _holds_days(column) else None
    return _dates(column) if clock is None else _dates(column) + _clock(clock.fillna(""))


def as_categories(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's place among the column's values, −1 if missing, and those values in order, as text."""
    codes, values = pd.factorize(column.astype(str) if column.dtype == object else column, sort=True)
    names = [str(value).removesuffix(".0") if holds_numbers(column) else str(value) for value in values]
    return codes.astype(np.int64), names


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _holds_days(column: pd.Series) -> bool:
    return holds_dates(column) and column.dt.normalize().equals(column)


def _dates(column: pd.Series) -> np.ndarray:
    return column.dt.tz_convert(None).to_numpy() if column.dt.tz else column.to_numpy()


def _clock(column: pd.Series) -> np.ndarray:
    places, clocks = pd.factorize(column.fillna("?"))
    return to_clock(pa.array(list(clocks), pa.string()))[places]
