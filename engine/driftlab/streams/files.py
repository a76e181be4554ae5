"""A user's file as an experiment names it: by a hash and how to read it, never by its path or rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from driftlab.parameters import flag, text
from driftlab.streams.choices import CurveColumns, LabelColumns
from driftlab.streams.reading import Reading

if TYPE_CHECKING:
    import pandas as pd

    from driftlab.streams.recorded import RecordedCurve, RecordedLabels

EXAMPLE = "example"  # stands for the hash of the built-in table


@dataclass(frozen=True)
class File(Reading):
    sha256: str = text(EXAMPLE, "File", "The hash of the file's bytes.", longest=64)


@dataclass(frozen=True)
class CurveFile(File, CurveColumns):
    """Two columns of a table."""

    title = "Your data"

    def stream(self, table: "pd.DataFrame") -> "RecordedCurve":
        from driftlab.streams.recorded import RecordedCurve

        if not (self.x and self.y):
            raise ValueError(
                "choose the columns x and y. A tracker follows one column of numbers against another, "
                "such as power against wind speed; a column of times cannot be either"
            )
        return RecordedCurve(table, self)


@dataclass(frozen=True)
class LabelFile(File, LabelColumns):
    """A table's features and label."""

    title = "Your data"
    detected: bool = flag(
        False,
        "Take the detector's alarms as drifts",
        "A file's drift times are unknown. This marks them where DDM, at 3σ, fires on a well-trained "
        "network.",
    )

    def stream(self, table: "pd.DataFrame") -> "RecordedLabels":
        from driftlab.streams.recorded import RecordedLabels

        if not self.target:
            raise ValueError("choose the label: a column with a few values that recur. None looks like one")
        return RecordedLabels(table, self)
