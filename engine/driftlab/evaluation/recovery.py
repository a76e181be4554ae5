"""How a learning curve meets each drift, and how a detector does. Time is counted in chunks."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from driftlab.arrays import Floats
from driftlab.parameters import Number, brief
from driftlab.streams.base import LONGEST

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.95
WINDOW = Number(
    default=20,
    low=1,
    high=LONGEST,
    usual=(1, 100),
    label="Reference window",
    help="The chunks over which the accuracy before and after a drift is averaged.",
)

Drifts = Iterable[int | tuple[int, int]]  # a chunk, or the first and last chunk of a transition


class Recovery(NamedTuple):
    """One drift. Where the curve does not fall below the threshold, t1, t2, lowest and lowest_at are NaN."""

    drift: int  # the chunk in which it starts
    drift_end: int  # and that in which it ends
    until: int  # the next drift's chunk, or the number of chunks
    restoration_time: float
    loss: float
    regained: bool
    before: float  # A₁
    after: float  # A₂
    reference: float
    threshold: float
    t1: float
    t2: float
    lowest: float
    lowest_at: float
    drift_cost: float


def recovery(
    accuracy: ArrayLike,
    drifts: Drifts,
    window: int = WINDOW.default,
    bayes: ArrayLike | None = None,
    chunk_size: ArrayLike = 1,
) -> "pd.DataFrame":
    """A row per drift, from each chunk's accuracy (NaN for one that was not scored).

    With the Bayes rule's accuracy and the rows in a chunk, there is also the drift cost, in mistakes.

    >>> table = recovery([0.9, 0.9, 0.9, 0.9, 0.45, 0.7, 0.88, 0.9, 0.9, 0.9], [4], window=2)
    >>> table[["restoration_time", "loss", "regained"]]
       restoration_time  loss  regained
    0               0.2   0.5      True
    """
    import pandas as pd

    table = pd.DataFrame(recoveries(accuracy, drifts, window, bayes, chunk_size), columns=Recovery._fields)
    return table.drop(columns="drift_cost") if bayes is None else table


def recoveries(
    accuracy: ArrayLike, drifts: Drifts, window: int, bayes: ArrayLike | None, chunk_size: ArrayLike
) -> list[Recovery]:
    curve, window = _curve("accuracy", accuracy), WINDOW.check("window", window)
    ceiling = curve if bayes is None else _curve("bayes", bayes)
    if len(ceiling) != len(curve):
        raise ValueError(f"accuracy has {len(curve):,} chunks, but bayes has {len(ceiling):,}")
    mistakes = (ceiling - curve) * np.asarray(chunk_size)
    spans, found, settled = _spans(drifts, len(curve)), [], 0
    for (d, end), (e, _) in pairwise([*spans, (len(curve), len(curve))]):
        before, after = _level(curve, settled, d, window), _level(curve, end + 1, e, window)
        reference = float(np.fmin(before, after))
        threshold = LEVEL * reference - 1e-9
        restoration_time = loss = 0.0
        t1: Any = np.nan
        t2 = lowest = lowest_at = t1
        fallen = curve[d : min(end + 2, e)] < threshold
        if fallen.any():
            t1 = d + int(fallen.argmax())
            deepest = d + int(np.nanargmin(curve[d : d + len(fallen)]))  # noise may cross the line before it
            t2 = deepest + int(np.append(curve[deepest:e] >= threshold, True).argmax())
            lowest_at = t1 + int(np.nanargmin(curve[t1:t2]))
            lowest = float(curve[lowest_at])
            restoration_time = (t2 - t1) / len(curve)  # (2)
            loss = (reference - lowest) / reference  # (3)
        regained = not after < LEVEL * before - 1e-9
        cost = np.nan if bayes is None else float(np.nansum(mistakes[d:e]))
        drawn = before, after, reference, threshold, float(t1), float(t2), lowest, float(lowest_at)
        found.append(Recovery(d, end, e, restoration_time, loss, regained, *drawn, cost))
        settled = end + 1
    return found


def detection(alarms: ArrayLike, drifts: Drifts, tolerance: int = WINDOW.default) -> dict[str, float]:
    """A drift's hit is the first alarm from its start to `tolerance` after its end. All others are false.

    >>> detection([200, 530], [500], tolerance=100)
    {'hits': 1.0, 'delay': 30.0, 'false_alarms': 1.0}
    """
    times, delays = np.sort(np.asarray(alarms)), []
    for (start, end), (following, _) in pairwise([*_spans(drifts, np.inf), (np.inf, np.inf)]):
        first = np.searchsorted(times, start)
        if first < len(times) and times[first] <= min(end + tolerance, following - 1):
            delays.append(times[first] - start)
    return {
        "hits": float(len(delays)),
        "delay": float(np.mean(delays)) if delays else np.nan,
        "false_alarms": float(len(times) - len(delays)),
    }


def _level(curve: Floats, first: int, stop: int, window: int) -> float:
    """The mean over the window before `stop`, from `first` on; if that leaves none, the last chunk."""
    scores = curve[max(min(first, stop - 1), stop - window, 0) : stop]
    scores = scores[~np.isnan(scores)]
    return float(scores.sum() / len(scores)) if len(scores) else np.nan


def _curve(name: str, values: ArrayLike) -> Floats:
    try:
        curve = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if curve.ndim != 1 or (curve < 0).any() or (curve > 1).any():
        raise ValueError(f"{name} must hold one number from 0 to 1 for each chunk")
    return curve


def _spans(drifts: Drifts, chunks: float) -> list[tuple[int, int]]:
    spans = []
    for drift in drifts:
        ends: Any = np.ravel(drift).tolist()
        whole = len(ends) in (1, 2) and all(isinstance(end, int | float) and end % 1 == 0 for end in ends)
        if not whole or not 0 <= ends[0] <= ends[-1] < chunks:
            raise ValueError(
                f"a drift must be a chunk from 0 to {chunks - 1:,}, or an ordered pair, not {brief(drift)}"
            )
        spans.append((int(ends[0]), int(ends[-1])))
    spans.sort()
    for (start, end), (following, _) in pairwise(spans):
        if following == start or following < end:
            raise ValueError(f"the drifts at chunks {start:,} and {following:,} overlap")
    return spans
