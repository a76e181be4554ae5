"""Array types, and the check that every model makes of the numbers that it is given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from driftlab.compiled import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

LARGEST = 1e100  # sums of squares stay finite


def finite(name: str, values: Any) -> Floats:
    """A float copy of the values with at least one axis, or a ValueError that names the first bad one."""
    try:
        array = np.array(values, dtype=np.float64, ndmin=1, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    flat = array.ravel()
    bad = _first_bad(flat)
    if bad >= 0:
        place = ", ".join(str(i) for i in np.unravel_index(bad, array.shape))
        raise ValueError(f"{name} must be finite and within ±{LARGEST:g}, but {name}[{place}] is {flat[bad]}")
    return array


@compiled(nogil=False)
def _first_bad(values: Floats) -> int:
    for i in range(len(values)):
        if not abs(values[i]) <= LARGEST:
            return i
    return -1
