"""Sweeps and studies, through the library. Each timing has seeds of its own, so no cache answers."""

from functools import partial

import driftlab as dl
from benchmarks.speed.engine import SEED, sklearn_mlp
from benchmarks.speed.timing import duration, race, races, row, seconds, table

SWEEP = dl.Experiment.of("growing", ["forgetting", "window"], analysis={"name": "sweep", "seeds": 1})
STUDY = dl.Experiment.of("clusters", ["mlp", "d25", "dw25"], analysis={"name": "study", "seeds": 150})


def main() -> None:
    jobs = {
        "Sweep: 60 λ, 60 W and the adaptive level, 1,000 rows": SWEEP.set("stream.length", 1000),
        "The same on 100,000 rows": SWEEP,
        "The same on 1,000,000 rows": SWEEP.set("stream.length", 1_000_000),
        "Study: 150 streams, three models": STUDY,
    }
    for warm in (SWEEP.set("stream.length", 500), STUDY.set("analysis.seeds", 8)):
        dl.run(warm, workers=1)
        dl.run(warm.set("seed", 500))
    table("Sweeps and studies", "Job", "One core", "Every core")
    for job, experiment in jobs.items():
        times = [seconds(partial(dl.run, experiment.set("seed", SEED + 200 * n), workers=n)) for n in (1, -1)]
        row(job, *map(duration, times))
    peer = sum(
        seconds(partial(sklearn_mlp, list(dl.scenario("clusters", seed).batches(100)))) for seed in range(5)
    )
    races("The study beside its peer")
    race("The study, on one core", times[0], "scikit-learn's MLP, from 5 of the 450 runs", peer * 90, 50)
