"""The kernel trackers' shared parameters, and their working grid."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from driftlab.arrays import Floats
from driftlab.compiled import compiled
from driftlab.parameters import choice, number
from driftlab.trackers.base import Tracker
from driftlab.trackers.kernels import KERNELS

INTERVALS = 100  # the paper's grid (30) has 101 points
MOST_REFINEMENT = 20
LONGEST_MEMORY = 1e7  # the grid of a tracker that never forgets is made for this many rows

# Compiled loops take their settings as one float array, which is the cheapest to pass.
LOW, PER_STEP, WIDTH, DECAY, CODE, SUPPORT, ANCHOR, ANCHOR_H = range(8)


@dataclass(eq=False, kw_only=True)
class KernelTracker(Tracker):
    """A tracker that keeps kernel-weighted sums at grid points, with the bandwidth h = D·M^−H."""

    D: float | None = number(
        None,
        1e-100,
        1e100,
        "Bandwidth D",
        "How far along x a sample reaches, in the units of x. Left unset it is a third of the x range.",
        scale="width",
    )
    H: float = number(
        0.3,
        0.0,
        1.0,
        "Bandwidth decay H",
        "How fast the reach shrinks as samples gather: h = D·M^−H, for M samples in memory.",
        usual=(0.05, 0.6),
    )
    kernel: str = choice(
        "epanechnikov",
        {name: kernel.title for name, kernel in KERNELS.items()},
        "Kernel",
        "The shape of a sample's weight along x.",
    )

    @property
    def memory(self) -> float:
        """The number of samples M that count, once the stream is long."""
        raise NotImplementedError

    @property
    def span(self) -> float:
        return self.x_range[1] - self.x_range[0]

    def bandwidth(self, samples: float) -> float:
        """h as the equations give it, with this many samples seen."""
        return (self.D or self.span / 3) * min(samples, self.memory) ** -self.H

    @property
    def grid_step(self) -> float:
        """The spacing of the working grid, below which h is not allowed to fall."""
        needed = self.span / INTERVALS / self.bandwidth(LONGEST_MEMORY)
        return self.span / INTERVALS / math.ceil(min(needed, MOST_REFINEMENT))

    def _new_grid(self, sums: int) -> tuple[Floats, Floats]:
        """The settings for compiled loops, and zeroed sums with a row for each grid point."""
        kernel = KERNELS[self.kernel]
        width = self.bandwidth(1) / self.grid_step
        settings = [self.x_range[0], 1 / self.grid_step, width, self.H, kernel.code, kernel.support, 1, width]
        return np.array(settings), np.zeros((round(self.span / self.grid_step) + 1, sums))


@compiled(inline="always")
def position(grid: Floats, x: float) -> float:
    """x in grid steps from the first point."""
    return (x - grid[LOW]) * grid[PER_STEP]


@compiled(inline="always")
def bandwidth(grid: Floats, effective: float) -> float:
    """h in grid steps, for an M that never falls.

    A power costs as much as all the rest of an update, so near the last M that took one, the
    binomial series gives the same value to 1e-12.
    """
    H, growth = grid[DECAY], effective / grid[ANCHOR] - 1
    if growth > 1e-3:
        grid[ANCHOR], grid[ANCHOR_H], growth = effective, grid[WIDTH] * effective**-H, 0.0  # (13, 19, 24)
    series = 1 - H * growth * (1 - (H + 1) * 0.5 * growth * (1 - (H + 2) * (1 / 3) * growth))
    return max(grid[ANCHOR_H] * series, 1.0)


@compiled(inline="always")
def reach(grid: Floats, points: int, place: float, h: float) -> tuple[Any, Any]:
    """A range of grid points that holds all those which a sample at `place` can touch."""
    radius = grid[SUPPORT] * h
    first = np.ceil(min(max(place - radius, 0.0), points))
    return np.uint32(first), np.uint32(min(first + 2 * radius + 1, points))


@compiled(inline="always")
def between(points: int, place: float) -> tuple[Any, float]:
    """The grid point at or below a place, held within the grid, and how far it is to the next one."""
    place = min(max(place, 0.0), points - 1.0)
    j = np.uint32(min(place, points - 2.0))
    right = place - j
    if abs(right - 0.5) > 0.5 - 1e-9:  # rounding must not let a grid point borrow from its neighbour
        right = np.rint(right)
    return j, right


@compiled(inline="always")
def inside(points: int, place: float) -> bool:
    return -1e-9 <= place <= points - 1 + 1e-9
