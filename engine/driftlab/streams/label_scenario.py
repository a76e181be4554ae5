"""Generated labelled streams, which know their concepts, their drifts and their Bayes rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from driftlab.arrays import Floats, Ints
from driftlab.parameters import SEED, Configurable, choice, flag, number
from driftlab.streams.base import BLOCK, LONGEST, Drift, LabelStream

TRANSITIONS = {"sudden": "Sudden", "gradual": "Gradual", "incremental": "Incremental"}
STAGES = 50  # a transition moves from one concept to the next in this many even steps
ROWS, CONCEPTS, LAYOUT = range(3)  # separate families of random draws


class Source(NamedTuple):
    """A concept, and the share of the rows that come from it."""

    share: float
    concept: Floats


@dataclass(frozen=True, kw_only=True)
class LabelScenario(LabelStream, Configurable):
    """Concepts that take turns. A scenario supplies `_concept`, `_sample` and `_log_density`.

    A concept is an array of numbers, so that an incremental drift can pass through those in between.
    """

    drift_count: int = number(
        6, 0, 1000, "Drifts", "How many times the concept changes, at even intervals.", usual=(0, 20)
    )
    concepts: int = number(2, 2, 20, "Concepts", "How many concepts take turns, if they return.")
    returning: bool = flag(
        True, "Concepts return", "Otherwise every drift brings a concept never seen before."
    )
    transition: str = choice(
        "sudden",
        TRANSITIONS,
        "Transition",
        "Gradual: rows come from either concept while the new one takes over. "
        "Incremental: one concept bends into the next.",
    )
    width: float = number(
        0.4,
        0.0,
        1.0,
        "Transition width",
        "The share of the time between drifts that a slow transition takes.",
    )
    noise: float = number(0.01, 0.0, 0.5, "Label noise", "The share of labels moved to the next class.")
    features: int = number(2, 2, 50, "Features", "The number of input columns.", advanced=True)
    classes: int = number(
        2, 2, 50, "Classes", "The number of different labels.", usual=(2, 10), advanced=True
    )
    chunks: int = number(
        1000,
        2,
        LONGEST,
        "Chunks",
        "The length of the stream.",
        scale="log",
        usual=(50, 10_000),
        advanced=True,
    )
    chunk_size: int = number(
        100,
        1,
        10_000,
        "Chunk size",
        "How many rows are predicted before their labels arrive.",
        scale="log",
        usual=(10, 1000),
        advanced=True,
    )
    seed: int = SEED.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "length", self.chunks * self.chunk_size)
        if self.length > LONGEST:
            raise ValueError(f"chunks × chunk_size must be at most {LONGEST:,} rows, not {self.length:,}")
        if self.chunks < 2 * self.drift_count:
            raise ValueError(
                f"chunks must be at least twice drift_count ({self.drift_count:,}), not {self.chunks:,}"
            )

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(str(label) for label in range(self.classes))

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(f"x{column + 1}" for column in range(self.features))

    @cached_property
    def drifts(self) -> tuple[Drift, ...]:
        gap = self.length // max(self.drift_count, 1)
        width = 0 if self.transition == "sudden" else round(self.width * gap)
        starts = [j * gap + gap // 2 - width // 2 for j in range(self.drift_count)]
        return tuple(Drift(start, start + width) for start in starts)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The concept at the start, and after each drift."""
        return tuple(j % self.concepts if self.returning else j for j in range(self.drift_count + 1))

    def concept_at(self, rows: ArrayLike) -> Ints:
        """The concept that holds at each row; within a transition, the nearer of the two."""
        middles = [(drift.start + drift.end) // 2 for drift in self.drifts]
        return np.array(self.order)[np.searchsorted(middles, np.asarray(rows), side="right")]

    def bayes(self, start: int = 0, stop: int | None = None) -> Ints:
        """The best possible prediction of rows start to stop − 1, by one who knows how each was drawn."""
        return _BayesRule(self).rows(start, stop)[0]

    def _concept(self, index: int) -> Floats:
        raise NotImplementedError

    def _sample(self, rng: Generator, concept: Floats, size: int) -> tuple[Floats, Ints]:
        """Rows of one concept, before label noise."""
        raise NotImplementedError

    def _log_density(self, concept: Floats, X: Floats) -> Floats:
        """[class, part of the class, row], up to a constant that all concepts share."""
        raise NotImplementedError

    def _rng(self, family: int, index: int = 0) -> Generator:
        return np.random.default_rng([self.seed, family, index])

    def _block(self, index: int) -> tuple[Floats, Ints]:
        return _draw(self, index)

    @cached_property
    def _stages(self) -> tuple[Ints, Floats]:
        """The row at which each stage starts, and how many drifts lie behind it: 1.5 is amid the second."""
        starts, passed = [0], [0.0]
        for j, drift in enumerate(self.drifts):
            width = drift.end - drift.start
            steps = min(width, STAGES)
            starts += [*(drift.start + step * width // steps for step in range(steps)), drift.end]
            passed += [*(j + (step + 0.5) / steps for step in range(steps)), j + 1]
        return np.array([*starts, self.length]), np.array(passed)

    def _stretches(self, index: int) -> Iterator[tuple[slice, list[Source]]]:
        """The parts of a block within which nothing changes, and what their rows come from."""
        starts, passed = self._stages
        edges = (starts - index * BLOCK).clip(0, BLOCK)
        for stage in np.flatnonzero(np.diff(edges)):
            j, share = int(passed[stage]), passed[stage] % 1
            sources = [Source(1 - share, _concept(self, self.order[j]))]
            if share:
                sources.append(Source(share, _concept(self, self.order[j + 1])))
            if self.transition == "incremental":
                sources = [Source(1.0, np.sum([part * concept for part, concept in sources], axis=0))]
            yield slice(edges[stage], edges[stage + 1]), sources


class _BayesRule(LabelStream):
    def __init__(self, scenario: LabelScenario) -> None:
        self.scenario, self.length = scenario, scenario.length

    def _block(self, index: int) -> tuple[Any, ...]:
        return (_decide(self.scenario, index),)


@lru_cache(maxsize=32)
def _concept(scenario: LabelScenario, index: int) -> Floats:
    return scenario._concept(index)


@lru_cache(maxsize=16)  # every model of a comparison reads the same blocks
def _draw(scenario: LabelScenario, index: int) -> tuple[Floats, Ints]:
    rng, parts = scenario._rng(ROWS, index), []
    for rows, (old, *others) in scenario._stretches(index):
        X, y = scenario._sample(rng, old.concept, rows.stop - rows.start)
        for new in others:
            taken = rng.random(len(y)) < new.share
            X[taken], y[taken] = scenario._sample(rng, new.concept, taken.sum())
        parts.append((X, y))
    X, y = map(np.concatenate, zip(*parts, strict=True))
    moved = np.flatnonzero(rng.random(len(y)) < scenario.noise)
    y[moved] = (y[moved] + 1) % scenario.classes
    return X, y


@lru_cache(maxsize=64)
def _decide(scenario: LabelScenario, index: int) -> Ints:
    X, parts = _draw(scenario, index)[0], []
    for rows, sources in scenario._stretches(index):
        logs = np.hstack(
            [np.log(share) + scenario._log_density(concept, X[rows]) for share, concept in sources]
        )
        clean = np.exp((logs - logs.max(axis=(0, 1))).clip(min=-50)).sum(axis=1)
        parts.append(
            ((1 - scenario.noise) * clean + scenario.noise * np.roll(clean, 1, axis=0)).argmax(axis=0)
        )
    return np.concatenate(parts)
