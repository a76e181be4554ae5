"""The command, from start to exit."""

import os
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.speed.reading import sensor
from benchmarks.speed.studies import STUDY, SWEEP
from benchmarks.speed.timing import duration, row, seconds, table
from tests.command import driftlab


def main() -> None:
    table("The command", "Command", "Time")
    with tempfile.TemporaryDirectory() as folder:

        def timed(line: str, repeats: int = 1, remark: str = "", **environment: str) -> None:
            work = partial(driftlab, *line.split(), cwd=folder, env=os.environ | environment)
            row(f"`driftlab {line}`{remark}", duration(seconds(work, repeats)))

        timed("--help", 5)
        timed("track --help", 3)
        for rows in (1000, 1_000_000):
            sensor(rows).to_csv(Path(folder, f"{rows}.csv"), index=False)
            for line in (f"track {rows}.csv --x x --y y", f"classify {rows}.csv --target state"):
                timed(line, 2)
                if rows == 1000:
                    timed(line, 1, ", the first time after installing", NUMBA_CACHE_DIR=f"{folder}/cache")
                else:
                    timed(f"{line} --out out.csv")
        for name, experiment in {"sweep": SWEEP, "study": STUDY}.items():
            experiment.save(Path(folder, f"{name}.json"))
            timed(f"run {name}.json")
        timed("reproduce")
