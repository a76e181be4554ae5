"""How to read a file. Whatever is left unset is told from the content."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from driftlab.parameters import Configurable, Text, choice, number, several, text

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
MARKS = {"point": ".", "comma": ","}
ANSWERS = {"yes": True, "no": False}

CODE = Text(
    default="",
    label="Missing codes",
    help="Values that stand for a missing reading, such as -200. Empty cells, NA and the like always do.",
)


@dataclass(frozen=True)
class Reading(Configurable):
    """Each choice goes by its name or by what it stands for.

    >>> Reading([-200], separator=";", header=False) == Reading(["-200"], separator="semicolon", header="no")
    True
    """

    title = "Reading"
    missing: tuple[str, ...] = several((), CODE, 50)
    sheet: str | None = text(None, "Sheet", "The sheet of a workbook. Unset: the first that holds a table.")
    separator: str | None = choice(
        None,
        {name: name.capitalize() for name in SEPARATORS},
        "Separator",
        "What stands between the cells of a text file.",
        advanced=True,
    )
    decimal: str | None = choice(
        None,
        {"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
        "Decimal mark",
        "Settles whether 1,234 and 1.234 are about one or about a thousand.",
        advanced=True,
    )
    header: str | None = choice(
        None,
        {"yes": "Column names", "no": "Data"},
        "First row",
        "Whether the table starts with a row of column names.",
        advanced=True,
    )
    dayfirst: str | None = choice(
        None,
        {"yes": "Day first", "no": "Month first"},
        "Dates",
        "Whether the day comes first, so that 01/02/2024 is in February.",
        advanced=True,
    )
    encoding: str | None = text(
        None, "Encoding", "The encoding of a text file, such as utf-8 or cp1252.", advanced=True, longest=40
    )
    skip: int | None = number(
        None,
        0,
        10_000,
        "Lines to skip",
        "How many lines stand above the table and its header.",
        advanced=True,
    )

    def __post_init__(self) -> None:
        listed = isinstance(self.missing, Iterable) and not isinstance(self.missing, str)
        codes = self.missing if listed else [] if self.missing is None else [self.missing]
        object.__setattr__(self, "missing", tuple(str(code).strip() for code in codes))
        meanings: dict[str, dict[str, Any]] = {
            "separator": SEPARATORS,
            "decimal": MARKS,
            "header": ANSWERS,
            "dayfirst": ANSWERS,
        }
        for option, meaning in meanings.items():
            for name, value in meaning.items():
                if type(getattr(self, option)) is type(value) and getattr(self, option) == value:
                    object.__setattr__(self, option, name)
        super().__post_init__()
