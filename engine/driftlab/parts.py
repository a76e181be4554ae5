"""A Part names a stream, a model or an analysis, with all its settings. It is what experiments store."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from driftlab.parameters import Parameter, brief, declared


@dataclass(frozen=True)
class Entry:
    """A line of the catalogue: a class, and the settings in which this use differs from its defaults."""

    kind: Any
    origin: Literal["paper", "ours", "peer", "baseline"] = "paper"
    preset: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""

    @property
    def title(self) -> str:
        return self.name or self.kind.title

    @property
    def description(self) -> str:
        return " ".join(inspect.cleandoc(self.kind.__doc__).split("\n\n")[0].split())

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {name: parameter for name, parameter in declared(self.kind).items() if not parameter.shared}

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: self.preset.get(name, parameter.default) for name, parameter in self.parameters.items()}


@dataclass(frozen=True)
class Part:
    name: str
    values: tuple[tuple[str, Any], ...]
    entry: Entry = field(compare=False, repr=False)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.values)

    @property
    def changes(self) -> dict[str, Any]:
        """The settings that differ from the usual ones."""
        usual = self.entry.defaults
        return {name: value for name, value in self.values if value != usual[name]}

    def __getitem__(self, name: str) -> Any:
        return self.settings[name]

    def __contains__(self, name: str) -> bool:
        return name in self.settings

    def but(self, /, **changes: Any) -> "Part":
        """A copy with some settings changed, and checked."""
        parameters = self.entry.parameters
        for name in changes.keys() - parameters:
            known = ", ".join(parameters) or "none"
            raise ValueError(f"{self.name} has no setting {brief(name)}; it has {known}")
        checked = {name: parameters[name].check(name, value) for name, value in changes.items()}
        return Part(self.name, tuple((self.settings | checked).items()), self.entry)

    def build(self, **shared: Any) -> Any:
        return self.entry.kind(**self.settings, **shared)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name} | {k: list(v) if isinstance(v, tuple) else v for k, v in self.values}


class Registry(dict[str, Entry]):
    def __init__(self, noun: str, entries: Mapping[str, Entry]) -> None:
        super().__init__(entries)
        self.noun = noun

    def part(self, name: str, /, **settings: Any) -> Part:
        if not isinstance(name, str) or name not in self:
            raise ValueError(f"unknown {self.noun} {brief(name)}; choose from {', '.join(self)}")
        return Part(name, tuple(self[name].defaults.items()), self[name]).but(**settings)

    def read(self, stored: Any) -> Part:
        """A part from its name, or from a dict of its name and settings."""
        if isinstance(stored, str):
            return self.part(stored)
        if not isinstance(stored, dict) or "name" not in stored:
            raise ValueError(f"each {self.noun} must be an object with a name, not {brief(stored)}")
        return self.part(stored["name"], **{key: value for key, value in stored.items() if key != "name"})

    @property
    def titles(self) -> dict[str, str]:
        return {name: entry.title for name, entry in self.items()}
