"""The forgetting factor λ, and how sums fade by it."""

import math
from dataclasses import dataclass

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import number

RESCALE = 1e20
FORGOTTEN = 1e-250  # a weight below this is about to lose its digits


@dataclass(eq=False, kw_only=True)
class Fading:
    """The setting of every tracker that weighs a sample of age k by λᵏ."""

    lam: float = number(
        0.99985,
        1e-6,
        1.0,
        "Forgetting factor λ",
        "Each new sample multiplies the weight of all earlier ones by λ, so the memory is 1/(1 − λ) samples.",
        scale="forgetting",
        usual=(0.8, 0.999999),
    )

    @property
    def memory(self) -> float:
        return memory_of(self.lam)


def memory_of(lam: float) -> float:
    return 1 / (1 - lam) if lam < 1 else math.inf


def equal_window(lam: float) -> float:
    """The window whose plain mean is as noisy as the mean weighted by λ."""
    return (1 + lam) * memory_of(lam)


@compiled(inline="always")
def forget(sums: Floats, weighted: int, lam: float, boost: float) -> float:
    """The factor for the next sample's weight: to raise it by 1/λ is to lower all older ones by λ.

    When it grows large, the first `weighted` sums of each grid point are scaled down in its place.
    """
    boost /= lam
    if boost <= RESCALE:
        return boost
    for j in range(len(sums)):
        kept = 1 / boost if sums[j, 0] / boost > FORGOTTEN else 0.0
        for column in range(weighted):
            sums[j, column] *= kept
    return 1.0
