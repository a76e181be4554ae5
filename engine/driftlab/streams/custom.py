"""A scenario of one's own: typed curves that follow one another, a typed variance, any noise and inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats
from driftlab.parameters import Text, choice, number, several, text
from driftlab.streams.base import Drift
from driftlab.streams.formula import FUNCTIONS, LONGEST_FORMULA, Formula
from driftlab.streams.scenario import Scenario, heavy_tailed, moving_band

LANGUAGE = (
    "Use x (−3 to 3), n (the sample's number), t (n / length), pi, e, + − * / % ^, < and >, and "
    f"{', '.join(FUNCTIONS)}."
)
CURVE = Text(
    default="x",
    label="Curves φ(x, n), one a line",
    help=f"Two or more curves follow one another. {LANGUAGE}",
    longest=LONGEST_FORMULA,
)
OUTLIER_SHARE, OUTLIER_SCALE = 0.01, 10.0


@dataclass(frozen=True, kw_only=True)
class Custom(Scenario):
    """The curves and the noise are your own formulas."""

    title = "Your own formulas"

    curves: tuple[str, ...] = several(("4*sin(x + 6*t)", "x^2 - 4"), CURVE, 6, fewest=1)
    s: str = text("1 + x^2/4", "Variance s(x, n)", f"The variance of the noise. {LANGUAGE}")
    turns: int = number(
        4,
        1,
        40,
        "Turns",
        "The stream is cut into this many equal parts. With more turns than curves, the curves recur.",
    )
    transition: str = choice(
        "sudden",
        {"sudden": "Sudden", "gradual": "Gradual", "incremental": "Incremental"},
        "Transition",
        "Gradual: each sample comes from one curve or the other. Incremental: one curve bends into the next.",
    )
    width: float = number(
        0.4, 0.01, 1.0, "Transition width", "The share of a turn that a slow transition takes.", advanced=True
    )
    noise_kind: str = choice(
        "gaussian",
        {"gaussian": "Gaussian", "heavy": "Heavy-tailed", "outliers": "With outliers"},
        "Kind of noise",
        "Heavy-tailed is Student's t₃. With outliers, 1% of the samples have ten times the noise. "
        "The variance is s for each kind.",
        advanced=True,
    )
    inputs: str = choice(
        "uniform",
        {"uniform": "Evenly", "centre": "Mostly in the centre", "moving": "Mostly in a moving band"},
        "Where the inputs fall",
        "How x is drawn on −3 to 3.",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.truth(np.arange(-300, 301) / 100, np.linspace(1, self.length, 21).round())  # fail early

    @property
    def drifts(self) -> tuple[Drift, ...]:
        turn = self.length / self.turns
        half = 0 if self.transition == "sudden" else self.width * turn / 2
        changes = range(1, self.turns if len(self.curves) > 1 else 0)
        return tuple(Drift(round(k * turn - half), round(k * turn + half)) for k in changes)

    def curve(self, x: Floats, n: Floats) -> Floats:
        old, new, share = self._pair(x, n)
        return old + share * (new - old)

    def variance(self, x: Floats, n: Floats) -> Floats:
        if self.transition != "gradual":
            return super().variance(x, n)
        old, new, share = self._pair(x, n)
        return super().variance(x, n) + share * (1 - share) * (new - old) ** 2

    @cached_property
    def _formulas(self) -> dict[str, Formula]:
        return {formula: Formula(formula) for formula in (*self.curves, self.s)}

    def _evaluate(self, formula: str, x: Floats, n: Floats) -> Floats:
        return self._formulas[formula](x=x, n=n, t=n / self.length)

    def _pair(self, x: Floats, n: Floats) -> tuple[Floats, Floats, Floats]:
        """The curves on either side of n, and the share of the later one."""
        x, n = np.broadcast_arrays(x, n)
        passed = np.zeros(n.shape)
        for drift in self.drifts:
            passed += np.clip((n - drift.start) / max(drift.end - drift.start, 1), 0, 1)
        sides = np.empty((2, *n.shape))
        for side, turn in zip(sides, (np.floor(passed), np.ceil(passed)), strict=True):
            for k, formula in enumerate(self.curves):
                holds = turn % len(self.curves) == k
                side[holds] = self._evaluate(formula, x[holds], n[holds])
        return sides[0], sides[1], passed % 1

    def _s(self, x: Floats, n: Floats) -> Floats:
        s = self._evaluate(self.s, x, n)
        if (s < 0).any():
            at_x, at_n = (values[s < 0][0] for values in np.broadcast_arrays(x, n))
            raise ValueError(f"The variance “{self.s}” is negative at x = {at_x:g}, n = {at_n:,.0f}.")
        return s

    def _draw_x(self, rng: Generator, n: Floats) -> Floats:
        if self.inputs == "moving":
            return moving_band(rng, n / self.length)
        return 6 * rng.beta(3, 3, len(n)) - 3 if self.inputs == "centre" else super()._draw_x(rng, n)

    def _draw_signal(self, rng: Generator, x: Floats, n: Floats) -> Floats:
        if self.transition != "gradual":
            return self.curve(x, n)
        old, new, share = self._pair(x, n)
        return np.where(rng.random(len(n)) < share, new, old)

    def _draw_noise(self, rng: Generator, size: int) -> Floats:
        if self.noise_kind == "heavy":
            return heavy_tailed(rng, size)
        noise = rng.standard_normal(size)
        if self.noise_kind == "outliers":
            noise[rng.random(size) < OUTLIER_SHARE] *= OUTLIER_SCALE
            noise /= np.sqrt(1 + OUTLIER_SHARE * (OUTLIER_SCALE**2 - 1))
        return noise
