"""First guesses about a user's table, and a real table to start from."""

import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from driftlab.streams.reading.cells import ROW_NAMES
from driftlab.streams.variables import as_numbers, holds_clock, holds_dates, holds_numbers, is_key

FEW = 20  # different values of a label
SAMPLE = 5000
PAIRED = 20  # columns whose pairs are compared

_LABEL = re.compile(r"(.*[\W_])?(class|label|target|outcome)|y", re.I)
_OUTPUT = re.compile(r"(.*[\W_])?(y|target|output|response|cnt|count|total)", re.I)
_TIME = re.compile(r"(.*[\W_])?(date|time|timestamp|datetime|year|epoch)([\W_].*)?|t", re.I)


@dataclass(frozen=True)
class Guess:
    """None where no column fits."""

    problem: str  # "regression" or "classification"
    x: str | None
    y: str | None
    label: str | None
    time: str | None


def guess(table: pd.DataFrame) -> Guess:
    """
    >>> guess(example_table())
    Guess(problem='regression', x='log10 GDP per head', y='life expectancy', label='continent', time='year')
    """
    some = table.iloc[:: max(1, len(table) // SAMPLE)].rename(columns=str)
    time = _time(some)
    doubtful = table.attrs.get("ambiguous", {})
    head = table.iloc[:SAMPLE].rename(columns=str)
    names = [name for name in some if name != time and name not in doubtful and not is_key(head[name])]
    labels = [name for name in names if _may_be_label(some[name])]
    named = [name for name in labels if _LABEL.fullmatch(name)]
    # A label is named so, or stands last; of other columns, words are likelier labels than numbers.
    last = [name for name in labels if name == names[-1]]
    label = (named or last or [name for name in labels if not holds_numbers(some[name])] or labels or [None])[
        -1
    ]
    numeric = [name for name in some if holds_numbers(some[name]) and some[name].nunique() > 1]
    usable = [name for name in numeric if name in names]
    measured = [name for name in usable if name not in labels]
    x, y = _pair(some[next((group for group in (measured, usable) if len(group) > 1), numeric)])
    classify = label is not None and (x is None or bool(named or last))
    return Guess("classification" if classify else "regression", x, y, label, time)


def suspect_codes(table: pd.DataFrame) -> dict[float, list[str]]:
    """Numbers such as −200 or 9999 that recur far from a column's other values, with those columns.

    >>> suspect_codes(pd.DataFrame({"CO": [2.6, -200, 2.0, 2.2, -200, 1.6, 1.2, 0.9]}))
    {-200.0: ['CO']}
    """
    found: dict[float, list[str]] = {}
    for name, column in table.items():
        if holds_numbers(column):
            for code in _codes(as_numbers(column)):
                found.setdefault(code, []).append(str(name))
    return found


def default_delay(rows: int) -> int:
    """A hundredth of the rows, at most 100: scoring one step ahead only rewards copying the last reading."""
    return min(rows // 100, 100)


def example_table() -> pd.DataFrame:
    """Gapminder's 142 countries from 1952 to 2007, from Plotly: by year, and shuffled within each."""
    from plotly.data import gapminder

    rows = gapminder().sample(frac=1, random_state=0).sort_values("year", kind="stable")
    table = pd.DataFrame(
        {
            "year": rows["year"],
            "continent": rows["continent"],
            "log10 GDP per head": np.log10(rows["gdpPercap"]),
            "life expectancy": rows["lifeExp"],
        }
    ).set_axis(pd.RangeIndex(1, len(rows) + 1, name="row"))
    table.attrs = {"notes": [], "ambiguous": {}}
    return table


def _time(table: pd.DataFrame) -> str | None:
    dates = [name for name, column in table.items() if holds_dates(column)]
    rising = [
        name
        for name, column in table.items()
        if _TIME.fullmatch(name) and holds_numbers(column) and column.dropna().is_monotonic_increasing
    ]
    return next((name for name in dates + rising if table[name].nunique() > 1), None)


def _may_be_label(column: pd.Series) -> bool:
    if holds_dates(column) or holds_clock(column) or column.name == ROW_NAMES:
        return False
    values = column.dropna()
    if holds_numbers(column):
        return 2 <= values.nunique() <= min(FEW / 2, len(values) / 2) and bool((values % 1 == 0).all())
    return 2 <= values.nunique() <= FEW


def _pair(table: pd.DataFrame) -> tuple[str | None, str | None]:
    """Go by the names, else by the strongest relation that is neither a copy nor a formula."""
    names = list(table.columns)
    if len(names) < 2:
        return None, None
    ys = [name for name in names if _OUTPUT.fullmatch(name)][-1:]
    xs = [name for name in names if name.lower() == "x"]
    if len(names) == 2 and not ys and not xs:
        return names[0], names[1]
    codes = list(suspect_codes(table))
    columns = {name: table[name].mask(table[name].isin(codes)) for name in names[:PAIRED] + xs + ys}
    ranks = {name: column.rank(pct=True).to_numpy(float, na_value=np.nan) for name, column in columns.items()}
    pairs = [(x, y) for x, y in permutations(ranks, 2) if x in (xs or ranks) and y in (ys or ranks)]
    share = {pair: _explained(ranks[pair[0]], ranks[pair[1]]) for pair in pairs}
    # Of two columns that fix each other, the one with more ties is the derived one.
    derived = {
        y for (x, y), value in share.items() if value > 0.99 and columns[y].nunique() < columns[x].nunique()
    }

    def merit(pair: tuple[str, str]) -> tuple[bool, bool, float]:
        return derived.isdisjoint(pair), share[pair] < 0.99, share[pair]

    x, y = max(pairs, key=merit)
    # A response saturates or rests at zero, so it has more ties than what drives it.
    tied = {name: 1 - columns[name].nunique() / max(columns[name].count(), 1) for name in (x, y)}
    return (y, x) if not xs and not ys and tied[x] > tied[y] + 0.05 else (x, y)


def _explained(x: np.ndarray, y: np.ndarray) -> float:
    """The share of y's variance that 30 slices of x account for, times the share of complete rows."""
    both = ~np.isnan(x + y)
    if both.sum() < 3 or not y[both].var():
        return 0.0
    slices = (x[both] * min(30, both.sum() // 3) * 0.999).astype(int)
    means = np.bincount(slices, y[both]) / np.maximum(np.bincount(slices), 1)
    return float(means[slices].var() / y[both].var() * both.mean())


def _codes(values: np.ndarray) -> list[float]:
    different, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(different) < 6:
        return []
    codes = []
    for end, neighbour, rest in [(0, 1, different[1:]), (-1, -2, different[:-1])]:
        code, gap = different[end], abs(different[end] - different[neighbour])
        nines = re.fullmatch(r"-?9{3,}(\.9+)?|-99(\.9+)?|-?3276[78]|65535", f"{code:.10g}")
        round_ = re.fullmatch(r"-[1-9]0*", f"{code:.10g}") and counts[end] > 1
        low, high = np.quantile(rest, [0.25, 0.75])
        lone_negative = code < 0 <= rest[0] and gap > 20 * np.median(np.diff(rest))
        if (nines or round_) and (gap > 2 * (high - low) or lone_negative):
            codes.append(float(code))
    return codes
