"""The size of a curve's own forecast errors, overall and along x. It is the unit of every comparison."""

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.trackers.adaptive.knots import KNOTS, blur

SCALE_MEMORY, SHAPE_MEMORY = 300, 3000
NEAR = blur(KNOTS, 4)
ROUNDING, TINY = 1e-13, 1e-250
QUIETEST = 0.3  # no place counts as quieter than this share of the whole


class Noise:
    def __init__(self, y: Floats) -> None:
        self.scale = spread(y)
        self.least = TINY  # keeps all that was ever seen finite, when squared in units of the scale
        self.shape = np.ones(KNOTS)
        self.sums = np.zeros((2, KNOTS))  # of rows, and of their errors' sizes in units of the scale

    def learn(self, place: Floats, y: Floats, errors: Floats, seen: int) -> float:
        """Take in a block, and return its unit: the scale, or the block's own where that is larger."""
        scale, size = _learn(self.sums, self.scale, place, y, errors, seen)
        self.least = max(self.least, 1e-100 * scale)
        self.scale = max(scale, self.least)
        return max(self.scale, size)

    def restart(self, y: Floats) -> None:
        """Errors made with the old curve say nothing of the noise in these rows."""
        self.scale = max(min(self.scale, 3 * spread(y)), self.least)

    def silent(self, y: float) -> bool:
        """Whether there has been no noise to speak of, so that nothing can be called wild."""
        return self.scale <= 10 * max(ROUNDING * abs(y), self.least)

    def reshape(self) -> None:
        rows, sizes = self.sums
        shape = (NEAR @ sizes + 2 * (sizes.sum() + 1e-9) / rows.sum()) / (NEAR @ rows + 2)
        self.shape = np.maximum(shape / np.sqrt(shape**2 @ rows / rows.sum()), QUIETEST)


def spread(y: Floats) -> float:
    return _size(y - y.mean(), y)


@compiled(nogil=False)
def _size(errors: Floats, y: Floats) -> float:
    """The root mean square, without overflow, and never zero or as small as the rounding of y."""
    largest = floor = TINY
    for i in range(len(y)):
        floor = max(floor, ROUNDING * abs(y[i]))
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
    return scale, size
