"""Confidence intervals, and paired tests between models that ran on the same streams."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from driftlab.arrays import Floats

DIGITS = 12  # differences are rounded, or floating-point dust would split ties


def margin(values: ArrayLike, level: float) -> float:
    """Half the width of Student's confidence interval of the mean; NaN for a single value."""
    from scipy.special import stdtrit

    sample = pd.Series(values).dropna()
    return float(stdtrit(len(sample) - 1, (1 + level) / 2) * sample.sem()) if len(sample) > 1 else math.nan


def differences(a: ArrayLike, b: ArrayLike) -> Floats:
    """a − b on the streams where both have a value."""
    pairs = np.array([a, b], dtype=float)
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    scale = np.abs(pairs).max(initial=0) or 1.0
    return np.round((pairs[0] - pairs[1]) / scale, DIGITS) * scale


def wilcoxon(a: ArrayLike, b: ArrayLike) -> float:
    """The two-sided p of Wilcoxon's signed-rank test; 1 where the samples are equal.

    >>> wilcoxon([0.8, 0.3, 0.6, 0.9, 0.75, 0.95], [0.7, 0.4, 0.5, 0.7, 0.45, 0.55])
    0.125
    """
    from scipy import stats

    gaps = differences(a, b)
    return float(stats.wilcoxon(gaps[gaps != 0]).pvalue) if gaps.any() else 1.0


def holm(p: ArrayLike) -> Floats:
    """p-values adjusted for making all these tests at once."""
    raw = np.asarray(p, dtype=float)
    order, adjusted = np.argsort(raw), np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)


def streams_needed(tests: int, level: float) -> int:
    """The fewest streams on which a model that wins them all is significantly better."""
    return math.floor(math.log2(2 * max(tests, 1) / (1 - level))) + 1


def pairwise(scores: pd.DataFrame, higher_is_better: bool, level: float) -> pd.DataFrame:
    """A row for each pair of columns, the one that leads by signed ranks first. Rows are streams."""
    rows = []
    for a, b in combinations(scores.columns, 2):
        gain = differences(scores[a], scores[b]) * (1 if higher_is_better else -1)
        ranks = pd.Series(np.abs(gain[gain != 0])).rank().to_numpy()
        effect = ranks @ np.sign(gain[gain != 0]) / ranks.sum() if len(ranks) else 0.0
        if effect < 0:
            a, b, gain, effect = b, a, -gain, -effect
        rows.append(
            (a, b, *map(np.count_nonzero, (gain > 0, gain < 0, gain == 0)))
            + (gain.mean() if len(gain) else 0.0, effect, wilcoxon(scores[a], scores[b]))
        )
    table = pd.DataFrame(rows, columns=["leader", "other", "wins", "losses", "ties", "gain", "effect", "p"])
    table["p_holm"] = holm(table["p"])
    table["significant"] = table["p_holm"] < 1 - level
    return table
