"""Evenly spread, round values of a parameter, for sliders and sweeps."""

from typing import Any

import numpy as np

from driftlab.parameters import Number


def spread(parameter: Number, count: int, span: float = 1.0) -> list[Any]:
    """About `count` rising values. `span` is the x range, to which a bandwidth is relative.

    >>> spread(Number(default=1, low=1, high=1000, label="", help="", scale="log"), 4)
    [1, 10, 100, 1000]
    """
    low, high = parameter.usual or (parameter.low, parameter.high)
    match parameter.scale:
        case "forgetting":
            values = [round(1 - _round(rate), 12) for rate in np.geomspace(1 - low, 1 - high, count)]
        case "width":
            values = [_round(width) for width in np.geomspace(span / 100, span * 4, count)]
        case "log":
            values = [_round(value) for value in np.geomspace(low, high, count)]
        case _:
            values = [_round(value, 3) for value in np.linspace(low, high, count)]
    return sorted({round(value) for value in values} if parameter.whole else set(values))


def _round(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")
