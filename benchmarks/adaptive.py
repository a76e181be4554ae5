"""The adaptive tracker against the paper's forgetting tracker, which is given its best settings in hindsight.

python -m benchmarks.adaptive
"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import driftlab as dl
from benchmarks.unseen_curves import CURVES, unseen
from driftlab.arrays import Floats
from driftlab.streams.base import CurveStream
from driftlab.streams.choices import CurveColumns
from driftlab.streams.recorded import RecordedCurve
from driftlab.streams.scenarios import SCENARIOS
from driftlab.trackers.base import Forecast

SEEDS = range(2000, 2010)  # settings were chosen on others
MEMORIES = np.geomspace(50, 200_000, 19)
WITH_SHORT_MEMORIES = np.concatenate([np.geomspace(1.25, 50, 9)[:-1], MEMORIES])
WIDTHS = (2.0, 1.0, 1.4, 2.8, 4.0, 5.6, 8.0, 16.0, 32.0, 64.0)  # D; the first is the paper's
DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {  # x, y, and the delays that are shown
    "T1.csv": ("Wind Speed (m/s)", "LV ActivePower (kW)", (0, 1, 6, 24, 50, 100, 144, 200, 250)),
    "AirQualityUCI.csv": ("PT08.S1(CO)", "CO(GT)", (0, 1, 6, 24, 50, 100, 144, 200, 250)),
    "day.csv": ("temp", "cnt", (0, 1, 3, 7, 14, 21, 30, 40, 50)),
}
OTHER_PAIRS = [  # columns that played no part in the design
    ("AirQualityUCI.csv", "T", "RH"),
    ("AirQualityUCI.csv", "PT08.S2(NMHC)", "C6H6(GT)"),
    ("AirQualityUCI.csv", "PT08.S3(NOx)", "NOx(GT)"),
    ("AirQualityUCI.csv", "PT08.S4(NO2)", "NO2(GT)"),
    ("datatraining.txt", "Light", "CO2"),
    ("datatraining.txt", "Temperature", "Humidity"),
    ("elecNormNew.arff", "nswdemand", "nswprice"),
    ("elecNormNew.arff", "period", "nswdemand"),
    ("day.csv", "atemp", "casual"),
    ("day.csv", "hum", "registered"),
]
SWEPT = 51  # so many delays, spread evenly from 0 to the longest, are summed up as well
TARGETS = {"Function": "amse", "Variance": "variance_amse"}


def real_stream(name: str, *columns: str) -> RecordedCurve:
    x, y = columns or FILES[name][:2]
    return RecordedCurve(dl.read_table(DATA / name, missing=[-200]), CurveColumns(x=x, y=y))


def coverage(x: Floats, y: Floats, forecast: Forecast, edges: Floats) -> Floats:
    """The share of the 90% intervals that held y, between each two edges of x."""
    held = (forecast.low <= y) & (y <= forecast.high)
    return np.histogram(x[held], edges)[0] / np.histogram(x[forecast.low <= forecast.high], edges)[0]


def ours(stream: CurveStream, delay: int = 0) -> pd.Series:
    return pd.Series(dl.track(dl.AdaptiveTracker(stream.x_range, delay=delay), stream).summary())


def hindsight(stream: CurveStream, memories: Floats, D: float | None = None, delay: int = 0) -> pd.Series:
    """The least of each score over the memories, so each has a λ of its own."""
    paper = partial(dl.ForgettingTracker, stream.x_range, D=D, delay=delay)
    return pd.DataFrame(dl.track(paper(lam=1 - 1 / memory), stream).summary() for memory in memories).min()


def mean(runs: Iterable[pd.Series]) -> pd.Series:
    return pd.DataFrame(runs).mean()


def scenario_tables() -> dict[str, pd.DataFrame]:
    tables: dict[str, dict[str, dict[str, float]]] = {"Function": {}, "Variance": {}, "Intervals": {}}
    for name in SCENARIOS:
        streams = [dl.scenario(name, seed) for seed in SEEDS]
        widths = [pd.DataFrame(hindsight(stream, MEMORIES, D) for D in WIDTHS) for stream in streams]
        adaptive = mean(map(ours, streams))
        paper, tuned = mean(runs.iloc[0] for runs in widths), mean(runs.min() for runs in widths)
        for target, score in TARGETS.items():
            tables[target][name] = {
                "Adaptive": adaptive[score],
                "Best λ": paper[score],
                "Ratio": paper[score] / adaptive[score],
                "Best λ and D": tuned[score],
                "Ratio with D": tuned[score] / adaptive[score],
            }
        fifths = [_coverage_of(stream, np.linspace(*stream.x_range, 6)) for stream in streams]
        tables["Intervals"][name] = {
            "Coverage": adaptive["coverage"],
            "Lowest fifth": np.min(fifths),
            "Highest fifth": np.max(fifths),
            "Interval score": adaptive["interval_score"],
            "Best λ": paper["interval_score"],
            "Ratio": paper["interval_score"] / adaptive["interval_score"],
            "Ratio with D": tuned["interval_score"] / adaptive["interval_score"],
        }
    return {f"Scenarios: {title.lower()}": pd.DataFrame(rows).T for title, rows in tables.items()}


def curve_table() -> pd.DataFrame:
    rows = {}
    for name in CURVES:
        streams = [unseen(name, seed) for seed in SEEDS]
        adaptive = pd.DataFrame(map(ours, streams))
        paper = pd.DataFrame(hindsight(stream, WITH_SHORT_MEMORIES) for stream in streams)
        ratios = paper.mean() / adaptive.mean()
        rows[name] = {
            "Adaptive": adaptive["amse"].mean(),
            "Best λ": paper["amse"].mean(),
            "Ratio": ratios["amse"],
            "Ratio on the worst seed": (paper["amse"] / adaptive["amse"]).min(),
            "Ratio for the variance": ratios["variance_amse"],
        }
    return pd.DataFrame(rows).T


def _on_file(stream: CurveStream, delay: int) -> dict[str, float]:
    adaptive, paper = ours(stream, delay), hindsight(stream, WITH_SHORT_MEMORIES, delay=delay)
    return {
        "Adaptive": adaptive["rmse"],
        "Best λ": paper["rmse"],
        "Ratio": paper["rmse"] / adaptive["rmse"],
        "Coverage": adaptive["coverage"],
        "Ratio of interval scores": paper["interval_score"] / adaptive["interval_score"],
    }


def file_tables() -> dict[str, pd.DataFrame]:
    rows, sweeps = {}, {}
    for name, (*_, delays) in FILES.items():
        stream, swept = real_stream(name), np.linspace(0, delays[-1], SWEPT, dtype=int).tolist()
        rows |= {f"{name}, delay {delay}": _on_file(stream, delay) for delay in delays}
        ratios = pd.Series({delay: _on_file(stream, delay)["Ratio"] for delay in swept})
        sweeps[name] = {
            "Ratio, geometric mean": np.exp(np.log(ratios).mean()),
            "Ratio at worst": ratios.min(),
            "Worst delay": ratios.idxmin(),
            "Delays lost": (ratios < 1).sum(),
        }
    edges = np.arange(4.0, 17.0, 2.0)
    bands = [f"{low:g}–{low + 2:g} m/s" for low in edges[:-1]]
    wind = pd.DataFrame([_coverage_of(real_stream("T1.csv"), edges)], ["Coverage"], bands)
    others = {
        f"{name}: {y} on {x}": {
            f"Ratio at delay {delay}": _on_file(real_stream(name, x, y), delay)["Ratio"]
            for delay in (0, 6, 24, 50)
        }
        for name, x, y in OTHER_PAIRS
    }
    return {
        "Real files": pd.DataFrame(rows).T,
        f"Real files at {SWEPT} delays": pd.DataFrame(sweeps).T,
        "T1.csv by wind speed, at no delay": wind,
        "Other columns of real files": pd.DataFrame(others).T,
    }


def _coverage_of(stream: CurveStream, edges: Floats) -> Floats:
    x, y = stream.rows()
    return coverage(x, y, dl.AdaptiveTracker(stream.x_range).test_then_train(x, y), edges)


def show(title: str, table: pd.DataFrame) -> list[str]:
    """Print a table, with the geometric mean of its ratios, and return the cases in which ours loses."""
    ratios = table.filter(like="Ratio")
    if not ratios.empty:
        table.loc["**Geometric mean**"] = np.exp(np.log(ratios).mean())
    print(f"\n## {title}\n\n| | {' | '.join(table.columns)} |\n|---|{'--:|' * len(table.columns)}")
    for name, row in table.iterrows():
        print(f"| {name} | {' | '.join('' if np.isnan(value) else f'{value:.4g}' for value in row)} |")
    cases = ratios.stack().items()
    return [f"| {title} | {name} | {column} | {ratio:.4g} |" for (name, column), ratio in cases if ratio < 1]


def main() -> None:
    losses = [loss for title, table in scenario_tables().items() for loss in show(title, table)]
    losses += show("Unseen curves", curve_table())
    if DATA.is_dir():
        losses += [loss for title, table in file_tables().items() for loss in show(title, table)]
    print("\n## Every loss\n\n| Table | Case | Column | Ratio |\n|---|---|---|--:|", *losses, sep="\n")


if __name__ == "__main__":
    main()
