"""The reader, on clean files of each format."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import driftlab as dl
from benchmarks.speed.timing import in_turn, race, races


def sensor(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(rows)
    x = rng.uniform(0, 25, rows).round(4)
    return pd.DataFrame(
        {"x": x, "y": (x**2 + rng.normal(size=rows)).round(3), "state": np.where(x > 9, "on", "off")}
    )


def main() -> None:
    races("Reading")
    with tempfile.TemporaryDirectory() as folder:

        def versus(job: str, name: str, write: object, peer: object, within: float = 0) -> None:
            write(path := Path(folder, name))
            ours, theirs = in_turn((partial(read, path) for read in (dl.read_table, peer)), 9)
            race(job, ours, "pandas", theirs, within=within)

        for rows in (1000, 1_000_000, 10_000_000):
            write = partial(sensor(rows).to_csv, index=False)
            versus(f"CSV, {rows:,} rows", "a.csv", write, pd.read_csv, 2 if rows >= 1_000_000 else 0)
        digits = pd.DataFrame(np.random.default_rng(0).normal(size=(1_000_000, 4)), columns=list("abcd"))
        versus("CSV of 17-digit numbers", "a.csv", partial(digits.to_csv, index=False), pd.read_csv, 2)
        million = sensor(1_000_000)
        dated = million.assign(time=pd.date_range("2020", periods=len(million), freq="min"))
        for kind, form in {"ISO": None, "day-first": "%d.%m.%Y %H:%M"}.items():
            write = partial(dated.to_csv, index=False, date_format=form)
            versus(f"CSV with {kind} dates, which pandas leaves as text", "a.csv", write, pd.read_csv, 2)
        versus("Gzipped CSV, 1,000,000 rows", "a.csv.gz", partial(million.to_csv, index=False), pd.read_csv)
        versus("Parquet, 1,000,000 rows", "a.parquet", million.to_parquet, pd.read_parquet)
        write = partial(sensor(50_000).to_excel, index=False)
        versus("Workbook, 50,000 rows", "a.xlsx", write, partial(pd.read_excel, engine="calamine"))
        head = "@relation a\n@attribute x numeric\n@attribute y numeric\n@attribute state {on,off}\n@data\n"
        text = head + million.to_csv(index=False, header=False)
        versus(
            "ARFF, 1,000,000 rows",
            "a.arff",
            lambda path: path.write_text(text),
            partial(pd.read_csv, skiprows=5),
        )
