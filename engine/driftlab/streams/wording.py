"""Counts and lists, as notes and messages about a user's table give them."""

from collections.abc import Sequence
from typing import Any

from driftlab.parameters import brief


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(2000, "row")
    ('1 row', '2,000 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[Any] | Any, most: int = 5) -> str:
    """
    >>> listed("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    shown = ", ".join(brief(item) for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
