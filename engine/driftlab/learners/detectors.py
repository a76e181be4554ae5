"""Drift detectors. Each watches a learner's mistakes, and raises an alarm only when they grow frequent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftlab.arrays import Floats
from driftlab.compiled import compiled

DETECTORS = {"ddm": "DDM (the paper's)", "adwin": "ADWIN", "eddm": "EDDM", "page_hinkley": "Page-Hinkley"}

SIGMAS, ROWS, ERRORS, P_MIN, S_MIN = range(5)
WARM_UP = 30  # rows, before which an error rate says too little
ALWAYS, NEVER = -np.inf, np.inf

Mistakes = NDArray[np.bool_]


class Detector:
    """A compiled loop asks `suspects(gate, ...)` of each chunk, and stops for `confirms` only if it does."""

    def __init__(self, sigmas: float = NEVER) -> None:
        self.gate = np.array([sigmas, 0, 0, np.inf, np.inf])

    def fires(self, wrong: Mistakes) -> bool:
        """Count one chunk's answers, and say whether they raise an alarm."""
        return suspects(self.gate, int(wrong.sum()), len(wrong)) and self.confirms(wrong)

    def confirms(self, wrong: Mistakes) -> bool:
        return True


class DDM(Detector):
    """The Drift Detection Method of Gama et al. (2004). It counts every row, and tests once per chunk.

    >>> detector = DDM(1.5)
    >>> [detector.fires(np.arange(100) < errors) for errors in (10, 9, 11, 40)]
    [False, False, False, True]
    """


class RiverDetector(Detector):
    """One of River's, which sees each row in turn."""

    def __init__(self, detector: Any) -> None:
        super().__init__(ALWAYS)
        self._detector = detector

    def confirms(self, wrong: Mistakes) -> bool:
        return sum(map(self._rises, wrong.tolist())) > 0

    def _rises(self, wrong: bool) -> bool:
        self._detector.update(wrong)
        return self._detector.drift_detected


class RisingADWIN(RiverDetector):
    """ADWIN cuts its window at a change in either direction."""

    def _rises(self, wrong: bool) -> bool:
        before = self._detector.estimation
        return super()._rises(wrong) and self._detector.estimation > before


def new_detector(name: str, sigmas: float) -> Detector:
    """A detector by its name in DETECTORS. `sigmas` is DDM's threshold; River's keep their own defaults."""
    if name == "ddm":
        return DDM(sigmas)
    from river import drift

    makers: dict[str, Callable[[], Detector]] = {
        "adwin": lambda: RisingADWIN(drift.ADWIN()),
        "eddm": lambda: RiverDetector(drift.binary.EDDM()),
        "page_hinkley": lambda: RiverDetector(drift.PageHinkley(mode="up")),
    }
    return makers[name]()


@compiled
def suspects(gate: Floats, errors: int, rows: int) -> bool:
    """DDM's test; at a threshold of ALWAYS or NEVER, just that."""
    if np.isinf(gate[SIGMAS]):
        return gate[SIGMAS] == ALWAYS
    gate[ROWS] += rows
    gate[ERRORS] += errors
    if gate[ROWS] < WARM_UP:
        return False
    p = gate[ERRORS] / gate[ROWS]
    s = np.sqrt(p * (1 - p) / gate[ROWS])
    if p + s < gate[P_MIN] + gate[S_MIN]:
        gate[P_MIN], gate[S_MIN] = p, s
    return p + s > gate[P_MIN] + gate[SIGMAS] * gate[S_MIN]  # (1), strictly: ≥ fires where there is no spread
