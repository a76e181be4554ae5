"""One look: colours that colour-blind readers can tell apart, with the line's style as a second cue."""

import math
from typing import Any, NamedTuple

INK, PAPER = "#1f2430", "#fffffe"  # the player swaps these two for the theme's text and background
GRID = "rgba(128,134,148,0.22)"
# After Okabe and Ito, in tones that show on both white and near-black.
BLUE, ORANGE, GREEN, PINK = "#1f7fd0", "#e69f00", "#009e73", "#cc79a7"
RED, SKY, GREY, OLIVE = "#d55e00", "#56b4e9", "#8a8f9c", "#a89f1e"
INDIGO, BROWN = "#8070e0", "#a0704a"
CATEGORIES = (BLUE, ORANGE, GREEN, PINK, RED, SKY, OLIVE, INDIGO, BROWN, GREY)
DASHES = {"solid": "none", "dash": "9 4", "dot": "3 3", "dashdot": "9 3 3 3", "longdash": "15 4"}
TRUTH = {"color": INK, "width": 1.5}


class Look(NamedTuple):
    colour: str
    dash: str

    def line(self, width: float = 2.2) -> dict[str, Any]:
        dashes = DASHES[self.dash]
        return {
            "color": self.colour,
            "width": width,
            "dash": dashes.replace(" ", "px,") + "px" if " " in dashes else "solid",
        }


def faded(colour: str, opacity: float) -> str:
    return f"rgba({','.join(str(part) for part in bytes.fromhex(colour[1:]))},{opacity})"


def figure(value: float, digits: int = 3) -> str:
    """A number as people write it: 0.223, 16.3, 11,000."""
    if not math.isfinite(value):
        return "–"
    if value and not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits - 1}e}"
    return f"{value:,.{max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0}f}"
