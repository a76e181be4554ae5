"""The study of Guzy and Woźniak (2020), and two findings that qualify it."""

from dataclasses import replace

import pandas as pd

from driftlab.analyses import METRICS
from driftlab.evaluation.lab import Lab
from driftlab.evaluation.papers.claims import Claim, Reproduction
from driftlab.evaluation.runs import run_models, stage
from driftlab.evaluation.statistics import wilcoxon
from driftlab.evaluation.study import Studied, run_study
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import Experiment
from driftlab.presets import GUZY

STREAMS, TRAINED_STREAMS, ALPHA = 150, 40, 0.01
TABLE_I = pd.DataFrame(
    {
        "accuracy": [0.8224, 0.8687, 0.8648],
        "restoration_time": [0.0323, 0.0068, 0.0068],
        "loss": [0.5000, 0.4705, 0.4618],
    },
    index=["MLP", "D25", "DW25"],
)
TOLERANCES = {"accuracy": 0.015, "restoration_time": 0.008, "loss": 0.05}
READINGS = [
    "The paper gives no optimiser and no rule for making a submodel. We use plain SGD at 0.01, one step a "
    "chunk; at an alarm, a stored submodel takes over if it is better on that chunk, or else the active one "
    "is cloned with a new mask. This reading was picked for its closeness to Table I: it is a calibration.",
    "DDM counts every row, but tests once a chunk, and strictly.",
    "Restoration time and loss use raw chunk accuracy and levels over 20 chunks. A drift with no dip counts "
    "as 0.",
    "The streams come from our own generator, after the description of the paper's. In about half of them "
    "the two concepts hardly differ; the figures show a stream in which they do.",
]


def tables(lab: Lab, seed: int, progress: Progress | None) -> Reproduction:
    study = _study(lab, ["mlp", "d25", "dw25"], seed, STREAMS, progress)
    ours = study.table.set_index("model")
    claims = [_level(ours, name) for name in TOLERANCES]
    for better, worse in [("D25", "MLP"), ("DW25", "MLP"), ("D25", "DW25")]:
        claims.append(_beats(study, better, worse, f"Table II: {better} is more accurate than {worse}"))
    beside = {
        "Table I, ours beside the paper's": _side_by_side(ours),
        "Table II, ours": study.matrix.reset_index(),
    }
    runs = run_models(lab, replace(GUZY, models=GUZY.models[:3]))
    return Reproduction(
        "dropout", "Guzy and Woźniak, tables I and II", claims, READINGS, runs, [], [study], beside
    )


def findings(lab: Lab, seed: int, progress: Progress | None) -> Reproduction:
    pool = _study(lab, ["mlp", "d25", "pool"], seed, STREAMS, stage(progress, 0, 2))
    trained = _study(lab, ["trained_mlp", "trained_d25"], seed, TRAINED_STREAMS, stage(progress, 1, 2))
    plain, dropout = trained.experiment.labels
    claims = [
        _beats(
            pool, "Pool, no dropout", "MLP", "A pool of submodels helps: without dropout it beats the MLP"
        ),
        _beats(pool, "D25", "Pool, no dropout", "Dropout gives the gain: D25 beats the same pool without it"),
        _beats(trained, dropout, plain, "D25 is still more accurate when both networks are trained well"),
        _beats(
            trained,
            dropout,
            plain,
            "D25 still restores sooner when both are trained well",
            "restoration_time",
        ),
    ]
    readings = ["The paper runs neither comparison. Well-trained means Adam at 0.01, with 5 steps a chunk."]
    beside = {
        f"Means over {len(study.scores)} streams": study.table.drop(columns="scenario")
        for study in (pool, trained)
    }
    return Reproduction(
        "findings", "Beyond Guzy and Woźniak's paper", claims, readings, None, [], [pool, trained], beside
    )


def _study(lab: Lab, models: list[str], seed: int, streams: int, progress: Progress | None) -> Studied:
    return run_study(
        lab, Experiment.of("clusters", models, seed, analysis={"name": "study", "seeds": streams}), progress
    )


def _level(ours: pd.DataFrame, name: str) -> Claim:
    def listed(table: pd.DataFrame) -> str:
        return ", ".join(f"{value:.4f}" for value in table[name])

    gap = (ours[name] - TABLE_I[name]).abs().max()
    why = f"it is off by up to {gap:.3f}, more than {TOLERANCES[name]}"
    if name == "loss":
        why += ". Drifts that cause no dip count as 0 here; the paper does not say how it counts them"
    claim = f"Table I: {METRICS[name].title.lower()} of MLP, D25 and DW25 is {listed(TABLE_I)}"
    return Claim(claim, f"{listed(ours)} (within {gap:.4f})", gap <= TOLERANCES[name], why)


def _beats(study: Studied, better: str, worse: str, claim: str, metric: str = "accuracy") -> Claim:
    scores = replace(study, metric=metric).scores
    a, b = scores[better], scores[worse]
    p, ahead = wilcoxon(a, b), (a.mean() > b.mean()) == METRICS[metric].higher_is_better
    why = "the difference is not significant" if p >= ALPHA else "it is significantly the other way round"
    return Claim(claim, f"{a.mean():.4f} against {b.mean():.4f}, p = {p:.2g}", ahead and p < ALPHA, why)


def _side_by_side(ours: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for name in TOLERANCES:
        columns |= {METRICS[name].title: ours[name], f"{METRICS[name].title} (paper)": TABLE_I[name]}
    return pd.DataFrame(columns | {"Regained": ours["regained"]}).rename_axis("Model").reset_index()
