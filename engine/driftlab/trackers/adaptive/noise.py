"""The size of a curve's own forecast errors, overall and along x. It is the unit of every comparison."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.knots import KNOTS, blur

SCALE_MEMORY, SHAPE_MEMORY = 300, 3000
NEAR = blur(KNOTS, 4)
QUIETEST = 0.3  # no place counts as quieter than this share of the whole


class Noise:
    def __init__(self, y: Floats) -> None:
        self.scale = spread(y)
        self.shape = np.ones(KNOTS)
        self.sums = np.zeros((2, KNOTS))  # of rows, and of their errors' sizes in units of the scale

    def learn(self, place: Floats, y: Floats, errors: Floats, seen: int) -> float:
        """Take in a block, and return its unit: the scale, or the block's own where that is larger."""
        self.scale, unit = _learn(self.sums, self.scale, place, y, errors, seen)
        return unit

    def reshape(self) -> None:
        rows, sizes = self.sums
        shape = (NEAR @ sizes + 2 * (sizes.sum() + 1e-9) / rows.sum()) / (NEAR @ rows + 2)
        self.shape = np.maximum(shape / np.sqrt(shape**2 @ rows / rows.sum()), QUIETEST)


def spread(y: Floats) -> float:
    return _size(y - y.mean(), y)


@compiled(nogil=False)
def _size(errors: Floats, y: Floats) -> float:
    """The root mean square, without overflow, and never zero or as small as the rounding of y."""
    largest = floor = 1e-250
    for i in range(len(y)):
        floor = max(floor, 1e-13 * abs(y[i]))
        largest = max(largest, abs(errors[i]))
    total = 0.0
    for error in errors:
        total += (error / largest) ** 2
    return max(largest * np.sqrt(total / len(y)), floor)


@compiled(nogil=False)
def _learn(
    sums: Floats, scale: float, place: Floats, y: Floats, errors: Floats, seen: int
) -> tuple[float, float]:
    size, kept = _size(errors, y), np.exp(-len(y) / min(SCALE_MEMORY, seen / 4))
    scale = np.hypot(np.sqrt(kept) * scale, np.sqrt(1 - kept) * size)
    kept = np.exp(-len(y) / min(SHAPE_MEMORY, seen / 2))
    for j in range(KNOTS):
        sums[0, j] *= kept
        sums[1, j] *= kept
    for i in range(len(y)):
        sums[0, int(place[i] + 0.5)] += 1
        sums[1, int(place[i] + 0.5)] += abs(errors[i]) / scale
    return scale, max(scale, size)
