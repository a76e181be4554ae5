"""The arrays that the parts exchange. Rows run along the last axis, where loops use vector instructions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftlab.compiled import compiled

Columns = NDArray[np.float32]  # [feature, row] or [class, row]
Opinions = NDArray[np.float32]  # several models' probabilities: [model, class, row]


def blank(*shape: int) -> NDArray[np.float32]:
    return np.empty(shape, dtype=np.float32)


def widened(array: NDArray[Any], axis: int, size: int) -> NDArray[Any]:
    """A copy, with zeros added along one axis to reach the size."""
    wider = np.zeros((*array.shape[:axis], size, *array.shape[axis + 1 :]), dtype=array.dtype)
    wider[tuple(map(slice, array.shape))] = array
    return wider


@compiled
def softmax(scores: Columns) -> None:
    """Scores into probabilities, in place."""
    for i in range(scores.shape[1]):
        top, total = scores[0, i], np.float32(0)
        for c in range(len(scores)):
            top = max(top, scores[c, i])
        for c in range(len(scores)):
            scores[c, i] = np.exp(max(scores[c, i] - top, np.float32(-20)))  # no slow, subnormal numbers
            total += scores[c, i]
        for c in range(len(scores)):
            scores[c, i] /= total
