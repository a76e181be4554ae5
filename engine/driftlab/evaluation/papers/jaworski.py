"""The three experiments of Jaworski (2018)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from driftlab.evaluation.lab import Lab
from driftlab.evaluation.papers.claims import Claim, Reproduction
from driftlab.evaluation.runs import run_models, stage
from driftlab.evaluation.sweep import NEAR, Axis, Swept, sweep
from driftlab.evaluation.tracking import Progress
from driftlab.experiment import setting
from driftlab.presets import JAWORSKI

SEEDS, POINTS = 5, 60
COMPARABLE, CLOSE_FIT = 0.15, 0.1


class Setup(NamedTuple):
    title: str
    metric: str
    lam: tuple[float, float]
    W: tuple[int, int]


SETUPS = {
    "growing": Setup("Jaworski, figures 1–4", "amse", (0.999, 1), (1000, 35_000)),
    "moving": Setup("Jaworski, figure 5", "amse", (0.997, 0.9999), (500, 10_000)),
    "noisy": Setup("Jaworski, figures 6–9", "variance_amse", (0.999, 1), (1000, 36_000)),
}
READINGS = [
    "The paper's MSE (31, 32) is a root mean square over 101 grid points, so we call it RMSE. aMSE (35) is "
    "its mean over the stream, which we estimate from about 200 looks.",
    f"Each figure is a mean over {SEEDS} seeds. The optima are flat, so a choice counts as reproduced if it "
    f"is within {NEAR:.0%} of our sweep's minimum. The paper gives no ranges for the moving curve; those are "
    "ours.",
    f"“Comparable” means within {COMPARABLE:.0%} of each other, and a close fit is a final RMSE under "
    f"{CLOSE_FIT:.0%} of the truth's root mean square.",
    "λ = 1 is the stationary estimator. A sample leaves the window with the bandwidth and the residual that "
    "it entered with. The estimate at a sample is interpolated from the grid, and a gap is scored as 0.",
]


def reproduce(lab: Lab, section: str, seed: int, progress: Progress | None) -> Reproduction:
    setup, paper = SETUPS[section], JAWORSKI[section]
    experiment = replace(paper, models=paper.models[:2], seed=seed)
    sweeps, claims, at_choice = [], [], []
    for place, (name, digits) in enumerate([("lam", 6), ("W", 0)]):
        model = experiment.models[place]
        low, high = getattr(setup, name)
        values = sorted({*np.linspace(low, high, POINTS).round(digits).tolist(), model[name]})
        axis = Axis(name, model.entry.parameters[name].label, values)
        sweeps.append(
            sweep(lab, experiment.only(model), [axis], setup.metric, SEEDS, stage(progress, place, 2))
        )
        at_choice.append(sweeps[-1].curve(0)["mean"][model[name]])
        claims.append(_choice(sweeps[-1], name, model[name], at_choice[-1]))
    gap = max(at_choice) / min(at_choice) - 1
    claims.append(
        Claim(
            "The forgetting factor and the window do comparably well",
            f"aMSE {at_choice[0]:.4g} and {at_choice[1]:.4g}, {gap:.1%} apart",
            gap <= COMPARABLE,
            f"they are more than {COMPARABLE:.0%} apart",
        )
    )
    runs, target = run_models(lab, experiment), int(setup.metric != "amse")
    size = np.sqrt(np.mean(runs.results[0].truth[target, -1] ** 2))
    worst = max(result.rmse[target, -1] for result in runs.results)
    claims.append(
        Claim(
            "Both end close to the truth",
            f"final RMSE at most {worst:.3g}, {worst / size:.1%} of the truth's size (seed {seed})",
            worst <= CLOSE_FIT * size,
            f"the error is above {CLOSE_FIT:.0%}",
        )
    )
    return Reproduction(section, setup.title, claims, READINGS, runs, sweeps)


def _choice(swept: Swept, name: str, value: float, score: float) -> Claim:
    best = swept.best(0)
    return Claim(
        f"{setting(name, value)} is the best choice",
        f"aMSE {score:.4g}, {score / best.score - 1:.1%} above our minimum at {setting(name, best.value)}",
        value in best.near,
        f"it is more than {NEAR:.0%} above the minimum",
    )
