"""Scores into probabilities."""

import numpy as np

from driftlab.compiled import compiled
from driftlab.learners.memory.scale import Columns


@compiled
def softmax(scores: Columns) -> None:
    """In place, down each column."""
    for i in range(scores.shape[1]):
        top, total = scores[0, i], np.float32(0)
        for c in range(len(scores)):
            top = max(top, scores[c, i])
        for c in range(len(scores)):
            scores[c, i] = np.exp(max(scores[c, i] - top, np.float32(-20)))  # no slow, subnormal numbers
            total += scores[c, i]
        for c in range(len(scores)):
            scores[c, i] /= total
