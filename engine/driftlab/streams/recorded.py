"""Streams from a user's table."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from driftlab.arrays import Floats, Ints
from driftlab.parameters import brief
from driftlab.streams import variables
from driftlab.streams.base import BLOCK, CurveStream, Drift, LabelStream, Stream
from driftlab.streams.choices import CurveColumns, LabelColumns
from driftlab.streams.features import as_feature, why_unusable
from driftlab.streams.variables import as_categories, as_numbers, find
from driftlab.streams.wording import count, listed

FEWEST_ROWS = 3
MOST_LABELS = 100
MOST_FEATURES = 5_000


class Recorded(Stream):
    """The complete rows of a table, in its order or in that of time."""

    file_rows: Ints  # the number in the file of each row of the stream
    times: np.ndarray | None  # datetime64 or floats, and missing where the file has none
    time_name: str | None
    notes: list[str]

    def _take(self, table: pd.DataFrame, gaps: dict[str, np.ndarray], time: str | None, sort: bool) -> Ints:
        """The places in the table of the stream's rows. `gaps` marks each used column's missing cells."""
        if sort and not time:
            raise ValueError("sorting needs a time column")
        times, self.time_name = None, None
        if time:
            column = find(table, time)
            times, self.time_name = variables.as_times(table, column), str(column.name)
            if sort:
                gaps = gaps | {self.time_name: pd.isna(times)}
        places = np.flatnonzero(~np.logical_or.reduce(list(gaps.values())))
        causes = [f"{brief(name)} in {gap.sum():,}" for name, gap in gaps.items() if gap.any()]
        cause = "a value is missing or not finite: " + ", ".join(causes[:8]) + ", …" * (len(causes) > 8)
        if len(places) < FEWEST_ROWS:
            found = (
                f"the table has {count(len(places), 'complete row')}, and at least {FEWEST_ROWS} are needed"
            )
            raise ValueError(f"{found}; {cause}" if causes else found)
        if causes:
            self.notes.append(f"Left out {len(table) - len(places):,} of {len(table):,} rows, where {cause}.")
        if times is not None and sort:
            places = places[np.argsort(times[places], kind="stable")]
        self.length, self.file_rows = len(places), variables.file_rows(table)[places]
        self.times = None if times is None else times[places]
        if self.times is not None and (back := (self.times[1:] < self.times[:-1]).sum()):
            self.notes.append(f"Time steps backwards at {count(back, 'row')}; the file's order stands.")
        return places


class RecordedCurve(Recorded, CurveStream):
    """Pairs (x, y) from two columns.

    >>> table = pd.DataFrame({"Speed": [3, 5, None, 9], "Power": [0, 2, 4, 8]})
    >>> stream = RecordedCurve(table, CurveColumns(x="speed", y="power"))
    >>> stream.x_range, stream.file_rows.tolist()
    ((3.0, 9.0), [1, 2, 4])
    """

    def __init__(self, table: pd.DataFrame, columns: CurveColumns) -> None:
        self.columns, self.notes = columns, []
        across, up = find(table, columns.x), find(table, columns.y)
        self.x_name, self.y_name = str(across.name), str(up.name)
        if self.x_name == self.y_name:
            raise ValueError(f"x and y must be different columns, but both are {brief(self.x_name)}")
        x, y = as_numbers(across), as_numbers(up)
        places = self._take(
            table, {self.x_name: np.isnan(x), self.y_name: np.isnan(y)}, columns.time, columns.sort
        )
        self._x, self._y = x[places], y[places]
        self.x_range = low, high = usual_range(self._x)
        if low == high:
            raise ValueError(f"column {brief(self.x_name)} is {low:g} in every row, so it cannot be x")
        if wild := ((self._x < low) | (self._x > high)).sum():
            self.notes.append(
                f"The curve spans x from {low:g} to {high:g}; x is far outside that in {count(wild, 'row')}."
            )

    def _block(self, index: int) -> tuple[Floats, Floats]:
        rows = slice(index * BLOCK, (index + 1) * BLOCK)
        return self._x[rows], self._y[rows]


class RecordedLabels(Recorded, LabelStream):
    """Features and a label. The features are in order of name, so the order of the columns changes nothing.

    >>> table = pd.DataFrame({"sky": ["dry", "wet", "dry"], "wind": [1, 9, 2], "gate": ["A", "B", "B"]})
    >>> stream = RecordedLabels(table, LabelColumns(target="sky"))
    >>> stream.labels, stream.feature_names
    (('dry', 'wet'), ('gate = B', 'wind'))
    """

    def __init__(self, table: pd.DataFrame, columns: LabelColumns) -> None:
        self.columns, self.chunk_size, self.notes = columns, columns.chunk_size, []
        target = find(table, columns.target)
        self.target_name = str(target.name)
        _check_labels(target)
        features = {name: as_feature(column) for name, column in sorted(self._inputs(table).items())}
        self.feature_columns, self._features = tuple(features), list(features.values())
        self.notes += [feature.note for feature in self._features if feature.note]
        if (width := len(self.feature_names)) > MOST_FEATURES:
            raise ValueError(f"the columns make {width:,} features; the limit is {MOST_FEATURES:,}")
        gaps = {self.target_name: target.isna().to_numpy()}
        gaps |= {name: feature.missing for name, feature in features.items()}
        self._places = self._take(table, gaps, columns.time, columns.sort)
        self._y, self._labels = as_categories(target.iloc[self._places])
        if len(self._labels) < 2:
            raise ValueError(f"column {brief(target.name)} is {brief(self._labels[0])} in every complete row")
        self._latest = -1, np.empty(0)
        self.mark(self._after(row) for row in columns.drifts)

    def mark(self, starts: Iterable[int]) -> None:
        """Take these rows of the stream, counted from 0, as the first after each drift."""
        self._drifts = tuple(Drift(start, start) for start in sorted(set(starts)))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._labels)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(name for feature in self._features for name in feature.names)

    @property
    def drifts(self) -> tuple[Drift, ...]:
        return self._drifts

    def _block(self, index: int) -> tuple[Floats, Ints]:
        rows, (latest, X) = slice(index * BLOCK, (index + 1) * BLOCK), self._latest
        if index != latest:  # many chunks in turn come from one block
            X = np.hstack([feature.block(self._places[rows]) for feature in self._features])
            self._latest = index, X
        return X, self._y[rows]

    def _inputs(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        if self.columns.features:
            chosen = [find(table, name) for name in self.columns.features]
        else:
            time = find(table, self.columns.time).name if self.columns.time else None
            chosen, unused = [], defaultdict(list)
            for name, column in table.items():
                if str(name) not in (self.target_name, time):
                    reason = why_unusable(table, column)
                    if reason:
                        unused[reason].append(name)
                    else:
                        chosen.append(column)
            self.notes += [f"Not features, as {why}: {listed(names)}." for why, names in unused.items()]
        inputs = {str(column.name): column for column in chosen}
        if inputs.pop(self.target_name, None) is not None:
            self.notes.append(f"The label {brief(self.target_name)} is not used as a feature.")
        if not inputs:
            raise ValueError(" ".join(["no column is left to be a feature.", *self.notes]).removesuffix("."))
        return inputs

    def _after(self, row: int) -> int:
        """Where the stream goes on after a row of the file, or after the nearest earlier one that it has."""
        earlier = np.where(self.file_rows <= row, self.file_rows, 0)
        start = int(earlier.argmax()) + 1
        if not earlier.any() or start == self.length or row > self.file_rows.max():
            span = f"{self.file_rows.min():,} to {self.file_rows.max():,}"
            raise ValueError(
                f"a drift after row {row:,} needs rows on both sides, but the rows run from {span}"
            )
        return start


def usual_range(x: Floats) -> tuple[float, float]:
    """From the least to the greatest x, but for those beyond the middle 96% by more than twice its width.

    >>> usual_range(np.append(np.arange(100.0), 1e6))
    (0.0, 99.0)
    """
    ordered = np.sort(x)
    few = max(len(x) // 50, len(x) >= 10)
    low, high = ordered[few], ordered[-1 - few]
    if low < high:
        reach = 2 * (high - low)
        ordered = ordered[(ordered >= low - reach) & (ordered <= high + reach)]
    return float(ordered[0]), float(ordered[-1])


def _check_labels(target: pd.Series) -> None:
    different = target.nunique()
    measured = target.dtype.kind == "f" and different > 10 and (target.dropna() % 1 != 0).any()
    if different > MOST_LABELS or measured or (different > 20 and different > target.count() / 2):
        advice = "track it as y instead" if variables.holds_numbers(target) else "choose another column"
        raise ValueError(
            f"column {brief(target.name)} has {different:,} different values, so it is no label "
            f"(at most {MOST_LABELS} classes, each of which recurs); {advice}"
        )
