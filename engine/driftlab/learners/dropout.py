"""The pool of dropout submodels of Guzy and Woźniak (2020): D25, and with shared weights DW25."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from driftlab.arrays import Floats, Ints
from driftlab.learners.detectors import DETECTORS, new_detector
from driftlab.learners.mlp import MLP
from driftlab.learners.scaling import scaled
from driftlab.learners.submodel import count_errors
from driftlab.parameters import choice, flag, number


@dataclass(eq=False, kw_only=True)
class DropoutMLP(MLP):
    """At each alarm, returns to a stored submodel that does better, or else starts a new one.

    >>> learner = DropoutMLP(rate=0.25)
    >>> learner.update([[-1.0], [1.0]], ["cold", "warm"])
    >>> int(learner.dropped.sum())
    50
    """

    title = "Dropout MLP"
    detects_drift = True

    rate: float = number(
        0.25,
        0.0,
        0.95,
        "Dropout rate",
        "The share of hidden units that each submodel leaves out of training.",
    )
    share_weights: bool = flag(
        False,
        "Share weights",
        "On a switch, the units now dropped take their weights from the last submodel.",
    )
    detector: str = choice(
        "ddm", DETECTORS, "Detector", "What raises an alarm when mistakes become frequent."
    )
    sensitivity: float = number(
        1.5,
        1.0,
        10.0,
        "DDM threshold",
        "The standard deviations by which the error must rise for DDM's alarm. Lower is more sensitive.",
        usual=(1.0, 5.0),
    )
    capacity: int = number(
        100,
        2,
        1000,
        "Most submodels",
        "Once this many are stored, a new one replaces the one unused for longest.",
        scale="log",
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._masks = self._rng.spawn(1)[0]  # apart, so that one seed gives every model the same weights
        self._last_used = {0: 0}  # for each submodel, the alarm at which it was last chosen

    @property
    def dropped(self) -> NDArray[np.bool_]:
        return self.submodels[self.active].dropped if self.submodels else np.zeros(self.width, dtype=bool)

    def _begin(self, features: int) -> None:
        super()._begin(features)
        self.submodels[0] = self.submodels[0].clone(self._masks, self.rate)
        self._detector = new_detector(self.detector, self.sensitivity)

    def _react(self, X: Floats, y: Ints) -> None:
        inputs, previous = scaled(self._scales, X), self.submodels[self.active]
        errors = [count_errors(submodel.probabilities(inputs), y) for submodel in self.submodels]
        if min(errors) < errors[self.active]:
            self.active = errors.index(min(errors))
        else:
            full = self.stored == self.capacity
            self.active = min(self._last_used, key=self._last_used.__getitem__) if full else self.stored
            self.submodels[self.active : self.active + 1] = [previous.clone(self._masks, self.rate)]
        self.alarms, self.stored = self.alarms + 1, len(self.submodels)
        self._last_used[self.active] = self.alarms
        chosen = self.submodels[self.active]
        self._detector = new_detector(self.detector, self.sensitivity)
        self._detector.fires(chosen.probabilities(inputs).argmax(axis=1) != y)  # its first rows
        if self.share_weights:
            chosen.borrow(previous)
