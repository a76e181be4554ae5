"""Smoothing kernels. To add one, give it the next branch of `weight` and a line in KERNELS."""

import math
from typing import NamedTuple

from driftlab.compiled import compiled


class Kernel(NamedTuple):
    title: str
    code: int
    support: float = 1.0  # the weight is 0 for |u| beyond this


KERNELS = {
    "epanechnikov": Kernel("Epanechnikov", 0),
    "gaussian": Kernel("Gaussian", 1, support=25.0),  # where the weight is 1e-136
    "uniform": Kernel("Uniform", 2),
    "triangular": Kernel("Triangular", 3),
    "biweight": Kernel("Biweight", 4),
    "triweight": Kernel("Triweight", 5),
    "tricube": Kernel("Tricube", 6),
    "cosine": Kernel("Cosine", 7),
}


@compiled(inline="always")
def weight(code: int, u: float) -> float:
    """K(u), which integrates to 1."""
    if code == 0:
        return 0.75 * max(1 - u * u, 0.0)  # (11)
    u = abs(u)
    if code == 1:
        return math.exp(-u * u / 2) / math.sqrt(2 * math.pi) if u <= 25 else 0.0
    if u > 1:
        return 0.0
    if code == 2:
        return 0.5
    if code == 3:
        return 1 - u
    if code == 4:
        return 15 / 16 * (1 - u * u) ** 2
    if code == 5:
        return 35 / 32 * (1 - u * u) ** 3
    if code == 6:
        return 70 / 81 * (1 - u**3) ** 3
    return math.pi / 4 * math.sin(math.pi / 2 * (1 - u))
