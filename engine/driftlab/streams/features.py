"""Columns as the features of a classifier."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from driftlab.arrays import Floats
from driftlab.parameters import brief
from driftlab.streams.variables import (
    as_categories,
    as_numbers,
    holds_clock,
    holds_dates,
    holds_numbers,
    is_key,
)

MOST_CATEGORIES = 30  # columns of zeros and ones for one feature


@dataclass(frozen=True)
class Feature:
    """A column that is spelled out only block by block, so that categories take little memory."""

    names: list[str]
    values: np.ndarray  # numbers, or the place of each row's one among the names (−1 for none)
    note: str | None = None

    @property
    def missing(self) -> np.ndarray:
        return np.isnan(self.values) if self.values.dtype.kind == "f" else self.values < 0

    def block(self, rows: np.ndarray) -> Floats:
        values = self.values[rows, None]
        return values if values.dtype.kind == "f" else (values == np.arange(len(self.names))).astype(float)


def why_unusable(table: pd.DataFrame, column: pd.Series) -> str | None:
    """Why a column is no feature unless it is asked for."""
    if column.name in table.attrs.get("ambiguous", {}):
        return "they can be read in two ways"
    if holds_dates(column) or holds_clock(column):
        return "they hold dates or times"
    if column.count() <= len(column) / 2:
        return "half or more of their cells are missing"
    return "they only tell the rows apart" if is_key(column) else None


def as_feature(column: pd.Series) -> Feature:
    """A number stays one. Two categories make one column of 0 and 1, and more make a column each."""
    name = str(column.name)
    if holds_numbers(column) or holds_dates(column):
        return Feature([name], as_numbers(column))
    codes, categories = as_categories(column)
    if len(categories) <= 2:
        title = name if categories in (["0", "1"], []) else f"{name} = {categories[-1]}"
        return Feature([title], np.where(codes < 0, np.nan, codes == len(categories) - 1))
    if len(categories) <= MOST_CATEGORIES:
        return Feature([f"{name} = {category}" for category in categories], codes)
    commonest = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: MOST_CATEGORIES - 1])
    places = np.full(len(categories), len(commonest))
    places[commonest] = np.arange(len(commonest))
    return Feature(
        [*(f"{name} = {categories[code]}" for code in commonest), f"{name} = (other)"],
        np.where(codes < 0, -1, places[codes]),
        f"Column {brief(name)}: the {len(categories) - len(commonest):,} rarest values count as one.",
    )
