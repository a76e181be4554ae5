"""An experiment: a small frozen value that is the cache key, the saved file and what a link carries."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from driftlab.analyses import ANALYSES
from driftlab.catalogue import CURVES, LABELS, LEARNERS, STREAMS, TRACKERS
from driftlab.parameters import SEED, Parameter, brief
from driftlab.parts import Part, Registry
from driftlab.trackers.base import DELAY

VERSION = 1
LONGEST_JSON = 200_000  # characters
SHARED: dict[str, Parameter] = {"seed": SEED, "delay": DELAY}
RUN = ANALYSES.part("run")


class Problem(NamedTuple):
    name: str
    scenarios: Registry
    file: str
    models: Registry
    most_models: int


TRACKING = Problem("tracking", CURVES, "curve_file", TRACKERS, 4)
CLASSIFICATION = Problem("classification", LABELS, "label_file", LEARNERS, 6)


@dataclass(frozen=True)
class Experiment:
    """A stream, the models that run on it, and what is asked of them.

    A setting has a path: "seed", "delay", "stream.noise", "models.0.lam" or "analysis.seeds".

    >>> experiment = Experiment.of("sudden", ["forgetting"]).set("models.0.lam", 0.99)
    >>> Experiment.from_json(experiment.to_json()).get("models.0.lam")
    0.99
    """

    stream: Part
    models: tuple[Part, ...]
    seed: int = 0
    delay: int = 0
    analysis: Part = RUN

    def __post_init__(self) -> None:
        for name, parameter in SHARED.items():
            object.__setattr__(self, name, parameter.check(name, getattr(self, name)))
        if not 1 <= len(self.models) <= self.problem.most_models:
            raise ValueError(f"models must list 1 to {self.problem.most_models}, not {len(self.models):,}")

    @classmethod
    def of(
        cls, stream: Any, models: Sequence[Any], seed: int = 0, delay: int = 0, analysis: Any = "run"
    ) -> "Experiment":
        """Each part is a name, or a dict of a name and settings."""
        if not isinstance(models, list | tuple):
            raise ValueError(f"models must be a list, not {brief(models)}")
        source = STREAMS.read(stream)
        chosen = tuple(_problem(source).models.read(model) for model in models)
        return cls(source, chosen, seed, delay, ANALYSES.read(analysis))

    @classmethod
    def from_dict(cls, stored: Any) -> "Experiment":
        if not isinstance(stored, dict):
            raise ValueError(f"an experiment must be a JSON object, not {brief(stored)}")
        for name in ("version", "stream", "models"):
            if name not in stored:
                raise ValueError(f"the experiment has no field {name!r}")
        if stored["version"] != VERSION:
            raise ValueError(f"unknown version {brief(stored['version'])}; this Drift Lab reads {VERSION}")
        for name in stored.keys() - {"version", *cls.__dataclass_fields__}:
            raise ValueError(f"unknown field {brief(name)} in the experiment")
        return cls.of(**{name: value for name, value in stored.items() if name != "version"})

    @classmethod
    def from_json(cls, text: str | bytes) -> "Experiment":
        if len(text) > LONGEST_JSON:
            raise ValueError(f"an experiment may have at most {LONGEST_JSON:,} characters")
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the experiment is not valid JSON: {error}") from None
        return cls.from_dict(stored)

    @classmethod
    def load(cls, path: str | Path) -> "Experiment":
        with Path(path).open("rb") as file:
            return cls.from_json(file.read(LONGEST_JSON + 1))

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "stream": self.stream.to_dict(),
            "models": [model.to_dict() for model in self.models],
            "seed": self.seed,
            "delay": self.delay,
            "analysis": self.analysis.to_dict(),
        }

    def to_json(self, indent: int | None = None) -> str:
        """Every setting is written out, so a later change of a default changes nothing."""
        return json.dumps(self.to_dict(), indent=indent, separators=None if indent else (",", ":"))

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.to_json(indent=2) + "\n", encoding="utf-8")

    @property
    def problem(self) -> Problem:
        return _problem(self.stream)

    @property
    def on_file(self) -> bool:
        return self.stream.name == self.problem.file

    @property
    def focus(self) -> int:
        """The place of the chosen model."""
        return min(self.analysis.settings.get("focus", 0), len(self.models) - 1)

    @cached_property
    def labels(self) -> list[str]:
        """A different name for each model, which gives its memory and any unusual setting."""
        seen: Counter[str] = Counter()
        labels = []
        for label in map(_label, self.models):
            seen[label] += 1
            labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
        return labels

    def only(self, model: Part) -> "Experiment":
        """One model's plain run."""
        return replace(self, models=(model,), analysis=RUN)

    def parameter(self, path: str) -> Parameter:
        return SHARED[path] if path in SHARED else self._part(path).entry.parameters[_leaf(path)]

    def get(self, path: str) -> Any:
        return getattr(self, path) if path in SHARED else self._part(path)[_leaf(path)]

    def set(self, path: str, value: Any) -> "Experiment":
        owner = path.split(".")[0]
        if path not in SHARED:
            value = self._part(path).but(**{_leaf(path): value})
        if owner == "models":
            place = int(path.split(".")[1])
            value = (*self.models[:place], value, *self.models[place + 1 :])
        return replace(self, **{owner: value})

    def has(self, path: str) -> bool:
        owner, _, name = path.rpartition(".")
        return path in SHARED or name in self._parts.get(owner, ())

    @property
    def _parts(self) -> dict[str, Part]:
        models = {f"models.{place}": model for place, model in enumerate(self.models)}
        return models | {"stream": self.stream, "analysis": self.analysis}

    def _part(self, path: str) -> Part:
        if not self.has(path):
            raise ValueError(f"the experiment has no setting {brief(path)}")
        return self._parts[path.rpartition(".")[0]]


def _problem(stream: Part) -> Problem:
    return TRACKING if stream.name in (*CURVES, TRACKING.file) else CLASSIFICATION


def _leaf(path: str) -> str:
    return path.rpartition(".")[2]


def _label(model: Part) -> str:
    shown = [setting(name, value) for name, value in model.values if name in ("lam", "W", *model.changes)]
    return ", ".join([model.entry.title, *shown])


def setting(name: str, value: Any) -> str:
    """
    >>> setting("lam", 0.99985), setting("W", 11000)
    ('λ = 0.99985', 'W = 11,000')
    """
    written = value if isinstance(value, str | bool) else f"{value:,.10g}"
    return f"{'λ' if name == 'lam' else name.replace('_', ' ')} = {written}"
