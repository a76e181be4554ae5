"""Each row's prediction, made before its update, as CSV."""

import csv
from collections.abc import Iterable
from io import StringIO
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow.csv import WriteOptions, write_csv

from driftlab.arrays import Floats, Ints
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import TRACKING, Experiment
from driftlab.trackers.base import Forecast


def write_predictions(lab: Lab, trial: Experiment, file: IO[bytes], progress: Progress | None = None) -> None:
    """Run a one-model experiment and write it out batch by batch. An unknown prediction is an empty cell."""
    stream = lab.stream(trial)

    def write(start: int, *columns: Any) -> None:
        if not start:  # only now, so that a run which is refused writes nothing
            file.write(csv_line(map(as_text, header)).encode("utf-8-sig"))  # a mark, for Excel's sake
        stop = start + len(columns[0])
        rows = stream.file_rows[start:stop] if trial.on_file else np.arange(start, stop) + 1
        arrays = [pa.array(column, from_pandas=True) for column in (rows, *columns)]
        write_csv(pa.table(arrays, names=header), file, WriteOptions(include_header=False))

    def curve(start: int, forecast: Forecast) -> None:
        write(start, *stream.rows(start, start + len(forecast.mean)), *forecast)

    def labelled(start: int, predicted: Ints, probabilities: Floats) -> None:
        labels = pa.array([as_text(label) for label in stream.labels])
        actual = stream.rows(start, start + len(predicted))[1]
        write(
            start, labels.take(actual), labels.take(pa.array(predicted, mask=predicted < 0)), *probabilities.T
        )

    if trial.problem is TRACKING:
        header = ["row", stream.x_name, stream.y_name, "prediction", "variance", "low_90", "high_90"]
    else:
        header = ["row", "label", "prediction", *(f"p({label})" for label in stream.labels)]
    lab.run(trial, progress, export=curve if trial.problem is TRACKING else labelled)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a user's text as a formula. A plain number is left as it is.

    >>> as_text("=1+1"), as_text("-1")
    ("'=1+1", '-1')
    """
    number = cell[1:].replace(".", "", 1).isdigit()
    return (
        "'" + cell
        if cell.lstrip().startswith(("=", "+", "-", "@")) and not (number and cell[0] in "+-")
        else cell
    )


def csv_line(cells: Iterable[Any]) -> str:
    line = StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()
