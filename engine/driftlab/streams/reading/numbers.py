"""Numbers as people write them: either decimal mark, thousands marks, currency and percent signs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from driftlab.streams.reading.cells import cast

_EXPONENT = r"([eE][-+]?\d+)?"
WITH_POINT = rf"[-+]?((\d+|[1-9]\d{{0,2}}(,\d{{2,3}})*,\d{{3}})(\.\d*)?|\.\d+){_EXPONENT}"
WITH_COMMA = rf"[-+]?((\d+|[1-9]\d{{0,2}}(\.\d{{3}})+)(,\d+)?){_EXPONENT}"
TWO_WAYS = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
SIGNS = "[$€£¥₹%]"
_SPACED = r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?"
_ACCOUNTED = r"^\(([\d., ]+)\)$|^([\d., ]+)-$"  # (12) and 12- are negative
_ENDLESS = "(?i:[-+]?inf(inity)?)"
_WITH_UNIT = r"^[-+−]?[\d., ]*\d ?(?P<unit>[^\d\s.,:\\][^\d\s\\]{0,7})$"
NUMBER = f"{WITH_POINT}|{WITH_COMMA}|{_ENDLESS}"


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, f"^({pattern})$")


def bare(cells: pa.Array) -> pa.Array:
    """The cells without whatever leaves a number's value as it is."""
    if pc.any(pc.match_substring_regex(cells, r"[^-+.,\d]|\d-$")).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), "[−–]", "-")
        cells = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, SIGNS, "", max_replacements=1))
        cells = pc.replace_substring_regex(cells, _ACCOUNTED, r"-\1\2")
        cells = pc.if_else(matches(cells, _SPACED), pc.replace_substring_regex(cells, "[ '’]", ""), cells)
    return cells


def is_number(cells: pa.Array) -> pa.Array:
    return matches(bare(cells), NUMBER)


def shared_unit(cells: pa.Array) -> str | None:
    """The unit that follows nearly every number, as in 12 kW. A few recurring cells are labels instead."""
    units = pc.struct_field(pc.extract_regex(cells, _WITH_UNIT), "unit").drop_null()
    if len(units) > 0.9 * len(cells) and len(units.unique()) == 1 and len(cells.unique()) > 10:
        return units[0].as_py()
    return None


def marks_shown(cells: pa.Array) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    cells = bare(cells)
    point, comma = matches(cells, WITH_POINT), matches(cells, WITH_COMMA)
    alone = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
    return {mark for mark, found in alone.items() if pc.any(found).as_py()}


def first_doubtful(cells: pa.Array) -> str | None:
    """A cell such as 1,234, whose value depends on the decimal mark."""
    cells = bare(cells)
    doubtful = cells.filter(matches(cells, TWO_WAYS))
    return doubtful[0].as_py() if len(doubtful) else None


def to_numbers(cells: pa.Array, mark: str) -> np.ndarray:
    """NaN where a cell is no number. The mark settles the cells that can be read both ways.

    >>> to_numbers(pa.array(["1.234", "1.5", "−1 234,5", "12 %", "n/a"]), ",").tolist()
    [1234.0, 1.5, -1234.5, 12.0, nan]
    """
    if mark == "." and (values := cast(cells, pa.float64())) is not None:
        return values
    return np.asarray(_respelled(cells, mark).cast(pa.float64()))


def _respelled(cells: pa.Array, mark: str) -> pa.Array:
    cells = bare(cells)
    point, comma = matches(cells, f"{WITH_POINT}|{_ENDLESS}"), matches(cells, WITH_COMMA)
    return pc.if_else(
        comma if mark == "," else pc.and_not(comma, point),
        pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", "."),
        pc.if_else(point, pc.replace_substring(cells, ",", ""), None),
    )
