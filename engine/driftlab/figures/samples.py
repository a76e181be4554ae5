"""The recent samples that each frame of a tracker's animation shows, and how much each still counts."""

from typing import Any

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.parts import Part
from driftlab.streams.base import BLOCK
from driftlab.trackers.fading import memory_of

SHOWN = 160
REACH = 3  # memories back, where a weight has fallen to 5%


def recent(stream: Any, n: Ints, model: Part, status: dict[str, Floats]) -> tuple[Floats, Floats, Floats]:
    """x, y and weight, each [frame, sample]; NaN where there are too few. A long memory is thinned evenly."""
    memory: float | Floats
    if "W" in model:
        memory, reach = np.inf, np.minimum(n, model["W"])
    else:
        memory = memory_of(model["lam"]) if "lam" in model else np.fmax(status.get("memory", np.inf), 1)
        reach = np.minimum(n, REACH * memory)
    stride = np.ceil(reach / SHOWN).astype(int)[:, None]
    rows = ((n[:, None] - 1) // stride - np.arange(SHOWN)) * stride  # the same rows from frame to frame
    age = n[:, None] - 1 - rows
    x, y = np.where(age < reach[:, None], _take(stream, rows.clip(0)), np.nan)
    return x, y, np.exp(-age / np.reshape(memory, (-1, 1)))


def _take(stream: Any, rows: Ints) -> Floats:
    taken, blocks = np.empty((2, *rows.shape)), rows // BLOCK
    for block in np.flatnonzero(np.bincount(blocks.ravel())).tolist():
        inside = blocks == block
        for column, values in zip(taken, stream.rows(block * BLOCK, (block + 1) * BLOCK), strict=True):
            column[inside] = values[rows[inside] - block * BLOCK]
    return taken
