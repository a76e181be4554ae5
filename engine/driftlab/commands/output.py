"""What commands print: figures on standard output, and all else on standard error."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from driftlab.evaluation.tracking import Progress
from driftlab.figures import tables

if TYPE_CHECKING:
    import pandas as pd


class _CsvPath(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if Path(value).suffix.lower() in (
            ".xlsx",
            ".xls",
            ".ods",
            ".parquet",
            ".json",
            ".gz",
            ".arff",
            ".tsv",
        ):
            self.fail("the file is written as CSV, so name it .csv", param, ctx)
        return super().convert(value, param, ctx)


OUT = _CsvPath(dir_okay=False, writable=True, allow_dash=True)


@contextmanager
def progress_bar(what: str) -> Iterator[Progress]:
    with tqdm(
        total=1000, desc=what, bar_format="{l_bar}{bar}| {elapsed}<{remaining}", delay=0.5, leave=False
    ) as bar:

        def advance(share: float) -> None:
            bar.update(max(round(1000 * share) - bar.n, 0))

        yield advance


def remark(text: str) -> None:
    click.echo(text, err=True)


def print_table(table: "pd.DataFrame", as_json: bool, aside: bool = False, **more: Any) -> None:
    click.echo(
        json.dumps(more | {"results": records(table)}, indent=2) if as_json else tables.text(table), err=aside
    )


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """JSON has no NaN, so a missing figure is null."""
    return [
        {
            name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
            for name, cell in row.items()
        }
        for row in table.to_dict("records")
    ]


def check_apart(out: str | None, *inputs: str | None) -> None:
    existing = [path for path in inputs if path and Path(path).exists()]
    if out and Path(out).exists() and any(map(Path(out).samefile, existing)):
        raise ValueError(f"{out} is also the input, and would be overwritten; choose another name")


def report_notes(lab: Any, experiment: Any) -> list[str]:
    notes = lab.notes(experiment)
    notes += [f"{said} If so, add --missing={code}." for code, said in lab.unset_codes(experiment).items()]
    for note in notes:
        remark(note)
    return list(notes)
