"""Trackers, learners and streams, through the library."""

import subprocess
import sys
from functools import partial
from itertools import count
from typing import Any

import numpy as np

import driftlab as dl
from benchmarks.speed.timing import duration, in_turn, judged, race, races, row, seconds, table
from driftlab.catalogue import GENERATED, LABELS, LEARNERS, TRACKERS

SIZES = (1000, 100_000, 10_000_000)
RANGE, GRID = (-3, 3), np.linspace(-3, 3, 101)
SEED = 2027  # no design has used it
FRESH_SEEDS = count(SEED)  # so that no cache holds the stream


def main() -> None:
    races("Trackers and learners beside their peers")
    _trackers()
    _learners()
    _scaling()


def stream_of(name: str, rows: int) -> Any:
    size = {"chunks": rows // 100} | ({} if name == "no_drift" else {"drift_count": 4})
    return dl.scenario(name, next(FRESH_SEEDS), **size if name in LABELS else {"length": rows})


def run(name: str, rows: int) -> None:
    if name in TRACKERS:
        dl.track(TRACKERS.part(name).build(x_range=RANGE), stream_of("recurring", rows))
    else:
        dl.classify(LEARNERS.part(name).build(), stream_of("clusters", rows))


def sklearn_mlp(chunks: list[Any]) -> None:
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier((200,), solver="sgd", learning_rate_init=0.01, momentum=0, alpha=0, shuffle=False)
    model.partial_fit(*chunks[0], classes=[0, 1])
    for X, y in chunks[1:]:
        model.predict(X)
        model.partial_fit(X, y)


def _trackers() -> None:
    from river.tree import HoeffdingAdaptiveTreeRegressor
    from statsmodels.nonparametric.smoothers_lowess import lowess

    x, y = dl.scenario("growing", SEED).rows()
    pairs = list(zip(x.tolist(), y.tolist(), strict=True))

    def frames(kind: Any) -> None:
        tracker = kind(RANGE)
        for stop in range(500, 100_001, 500):
            tracker.update(x[stop - 500 : stop], y[stop - 500 : stop])
            tracker.estimate(GRID)

    def refits() -> None:
        for stop in range(500, 100_001, 500):
            lowess(y[:stop][-11_000:], x[:stop][-11_000:], frac=0.06, it=0, xvals=GRID)

    def singly(kind: Any) -> None:
        tracker = kind(RANGE)
        for pair in pairs:
            tracker.update(*pair)

    def tree(predicts: bool) -> None:
        model = HoeffdingAdaptiveTreeRegressor(seed=0)
        for at, value in pairs:
            if predicts:
                model.predict_one({"x": at})
            model.learn_one({"x": at}, value)

    kinds, learning = (dl.ForgettingTracker, dl.WindowTracker), seconds(partial(tree, False), 2) / len(x)
    refitting, *ours = in_turn([refits, *(partial(frames, kind) for kind in kinds)], 40)
    for kind, taken in zip(kinds, ours, strict=True):
        job = f"{kind.title}: 100,000 samples, 200 frames"
        race(job, taken, "statsmodels lowess, on the grid", refitting, 50)
        one = seconds(partial(singly, kind), 3) / len(x)
        race(f"{kind.title}: a one-sample update", one, "River's adaptive tree", learning, 5)
    adaptive = seconds(partial(frames, dl.AdaptiveTracker), 3)
    race(
        "Adaptive: 100,000 samples, 200 frames",
        adaptive,
        "River's adaptive tree",
        seconds(partial(tree, True)),
        10,
    )


def _learners() -> None:
    chunks = list(dl.scenario("clusters", SEED).batches(100))

    def stream(name: str) -> None:
        learner = LEARNERS.part(name).build()
        for X, y in chunks:
            learner.predict(X)
            learner.update(X, y)

    names = ("mlp", "d25", "dw25")
    mlp, *ours = in_turn([partial(sklearn_mlp, chunks), *(partial(stream, name) for name in names)], 12)
    for name, taken in zip(names, ours, strict=True):
        race(f"{LEARNERS[name].title}: one stream", taken, "scikit-learn's MLP", mlp, 30)
    forest = seconds(partial(stream, "forest"))
    race("Concept memory: one stream", seconds(partial(stream, "memory"), 3), "River's ARF", forest, 20)


def _scaling() -> None:
    sizes = [f"{rows:,} rows" for rows in SIZES]
    table(
        "A scored run on a generated stream, per row", "Model", *sizes, "Peak memory", "Linear, under 500 MB"
    )
    for name, entry in (TRACKERS | LEARNERS).items():
        if entry.origin == "peer":
            continue
        run(name, 1000)
        costs = [seconds(partial(run, name, rows), 3) / rows for rows in SIZES[:-1]]
        child = subprocess.check_output([sys.executable, "-m", __name__, name], text=True)
        cost, megabytes = map(float, child.split())
        verdict = judged(f"{entry.title} at scale", "both", megabytes < 500 and cost < 2 * costs[-1])
        row(entry.title, *map(duration, [*costs, cost]), f"{megabytes:.0f} MB", verdict)
    table("Generating a stream, per row", "Scenario", *sizes)
    for name in GENERATED:
        streams = [stream_of(name, rows) for rows in SIZES]
        row(name, *(duration(seconds(partial(_drain, stream)) / stream.length) for stream in streams))


def _drain(stream: Any) -> None:
    for _ in stream.batches(2**14):
        pass


if __name__ == "__main__":  # the longest run, in a process whose peak memory is its own
    from pathlib import Path

    run(sys.argv[1], 1000)
    cost = seconds(partial(run, sys.argv[1], SIZES[-1])) / SIZES[-1]
    print(cost, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000)
