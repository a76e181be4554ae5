"""Parameters, declared once. Validation, widgets, links, options and docs all read these records."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any, ClassVar, Literal

import numpy as np


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """What every kind of parameter has. A default of None means that it may be left unset."""

    default: Any
    label: str
    help: str
    advanced: bool = False  # folded away in the pages
    shared: bool = False  # the experiment sets it, for all its parts at once

    def check(self, name: str, value: Any) -> Any:
        """The value in its canonical type, or a ValueError that names the parameter."""
        if value is None and self.default is None:
            return None
        accepted = self._accept(name, value)
        if accepted is None:
            raise ValueError(f"{name} must be {self.allowed}, not {brief(value)}")
        return accepted

    def field(self) -> Any:
        """This parameter as a dataclass field."""
        return dataclasses.field(default=self.default, metadata={"parameter": self})

    @property
    def allowed(self) -> str:
        raise NotImplementedError

    def _accept(self, name: str, value: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    """A number within closed bounds; a whole one if both bounds are ints."""

    low: float
    high: float
    # "forgetting" slides on the logarithm of 1 / (1 - value); "width" on that of a share of the x range.
    scale: Literal["linear", "log", "forgetting", "width"] = "linear"
    usual: tuple[float, float] | None = None  # what sliders and sweeps span, if less than the bounds

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def allowed(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a number from {self.low:g} to {self.high:g}"

    def _accept(self, name: str, value: Any) -> float | None:
        if isinstance(value, bool) or not isinstance(value, Real):
            return None
        number: Any = value
        if not self.low <= number <= self.high:
            return None
        if self.whole:
            return int(number) if number == math.floor(number) else None
        return float(number)


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    options: Mapping[str, str]  # the stored name, and what pages show

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def _accept(self, name: str, value: Any) -> str | None:
        return value if isinstance(value, str) and value in self.options else None


@dataclass(frozen=True, kw_only=True)
class Flag(Parameter):
    @property
    def allowed(self) -> str:
        return "true or false"

    def _accept(self, name: str, value: Any) -> bool | None:
        return bool(value) if isinstance(value, bool | np.bool_) else None


@dataclass(frozen=True, kw_only=True)
class Text(Parameter):
    longest: int = 200

    @property
    def allowed(self) -> str:
        return f"text of at most {self.longest} characters"

    def _accept(self, name: str, value: Any) -> str | None:
        return value if isinstance(value, str) and len(value) <= self.longest else None


@dataclass(frozen=True, kw_only=True)
class Several(Parameter):
    item: Parameter
    fewest: int = 0
    most: int

    @property
    def allowed(self) -> str:
        return f"a list of {self.fewest} to {self.most:,} items, each {self.item.allowed}"

    def _accept(self, name: str, value: Any) -> tuple[Any, ...] | None:
        if not isinstance(value, list | tuple) or not self.fewest <= len(value) <= self.most:
            return None
        return tuple(self.item.check(f"each of {name}", item) for item in value)


def number(default: float | None, low: float, high: float, label: str, help: str, **more: Any) -> Any:
    return Number(default=default, low=low, high=high, label=label, help=help, **more).field()


def choice(default: str | None, options: Mapping[str, str], label: str, help: str, **more: Any) -> Any:
    return Choice(default=default, options=options, label=label, help=help, **more).field()


def flag(default: bool, label: str, help: str, **more: Any) -> Any:
    return Flag(default=default, label=label, help=help, **more).field()


def text(default: str | None, label: str, help: str, **more: Any) -> Any:
    return Text(default=default, label=label, help=help, **more).field()


def several(default: tuple[Any, ...], item: Parameter, most: int, **more: Any) -> Any:
    return Several(default=default, item=item, most=most, label=item.label, help=item.help, **more).field()


SEED = Number(
    default=0,
    low=0,
    high=2**32 - 1,
    label="Seed",
    help="The same seed gives the same random draws.",
    shared=True,
)


class Configurable:
    """A dataclass whose declared parameters are checked when it is made."""

    title: ClassVar[str]

    def __post_init__(self) -> None:
        kind: type = type(self)
        for name, parameter in declared(kind).items():
            object.__setattr__(self, name, parameter.check(name, getattr(self, name)))


@cache
def declared(kind: type) -> dict[str, Parameter]:
    """The parameters of a Configurable class, by name."""
    return {f.name: f.metadata["parameter"] for f in dataclasses.fields(kind) if "parameter" in f.metadata}


def expect(name: str, value: object, kind: type, described: str) -> None:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {described}; it is a {type(value).__name__}")


def brief(value: object) -> str:
    """A value as an error message quotes it."""
    quoted = repr(value.item() if isinstance(value, np.generic) else value)
    return quoted if len(quoted) <= 60 else quoted[:59] + "…"
