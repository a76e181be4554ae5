"""The built-in labelled scenarios."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from driftlab.arrays import Floats, Ints
from driftlab.parameters import declared, flag, number
from driftlab.streams.label_scenario import CONCEPTS, LAYOUT, LabelScenario

CLUSTERS_PER_CLASS = 2
SEA_THRESHOLDS = (8.0, 9.0, 7.0, 9.5)


@dataclass(frozen=True, kw_only=True)
class Clusters(LabelScenario):
    """Each class is two Gaussian clusters, which every concept stretches and mirrors in its own way."""

    title = "Gaussian clusters (the paper's)"
    random_corners: bool = flag(
        False, "Random corners", "Each concept also deals the clusters' centres out anew.", advanced=True
    )

    def _concept(self, index: int) -> Floats:
        """For each cluster, its centre above its matrix A. A point is centre + z·A."""
        rng, centres = self._rng(CONCEPTS, index), self._centres()
        matrices = rng.uniform(-1, 1, (len(centres), self.features, self.features))
        columns = rng.permutation(self.features)
        if self.random_corners:
            centres = rng.permutation(centres)
        return np.hstack([centres[:, None], matrices])[:, :, columns]

    def _centres(self) -> Floats:
        """Round a circle, 2 apart, which for two classes is (±1, ±1); at ±1 in any further feature."""
        count = CLUSTERS_PER_CLASS * self.classes
        angles = (2 * np.arange(count) + 1) * np.pi / count
        circle = np.column_stack([np.cos(angles), np.sin(angles)]) / np.sin(np.pi / count)
        return np.hstack([circle, self._rng(LAYOUT).choice([-1.0, 1.0], (count, self.features - 2))])

    def _sample(self, rng: Generator, concept: Floats, size: int) -> tuple[Floats, Ints]:
        cluster = rng.integers(len(concept), size=size)
        by_column = concept.transpose(1, 2, 0)
        columns = by_column[0].take(cluster, axis=1)
        for matrix_row in by_column[1:]:
            columns += rng.standard_normal(size) * matrix_row.take(cluster, axis=1)
        return np.column_stack(list(columns)), cluster // CLUSTERS_PER_CLASS

    def _log_density(self, concept: Floats, X: Floats) -> Floats:
        centres, matrices = concept[:, 0], concept[:, 1:]
        columns, logs = np.ascontiguousarray(X.T), np.empty((len(concept), len(X)))
        for cluster, inverse in enumerate(np.linalg.inv(matrices)):
            z = inverse.T @ (columns - centres[cluster, :, None])
            logs[cluster] = -0.5 * (z * z).sum(axis=0)
        logs -= np.linalg.slogdet(matrices).logabsdet[:, None]
        return logs.reshape(self.classes, CLUSTERS_PER_CLASS, len(X))


@dataclass(frozen=True, kw_only=True)
class NoDrift(Clusters):
    """One concept of the paper's clusters holds throughout, so every alarm is a false one."""

    title = "No drift"
    drift_count: int = field(default=0, init=False)
    concepts: int = field(default=1, init=False)
    returning: bool = field(default=True, init=False)
    transition: str = field(default="sudden", init=False)
    width: float = field(default=0.0, init=False)


class Boundary(LabelScenario):
    """The inputs never change; a concept is a rule that labels them."""

    def _inputs(self, rng: Generator, size: int) -> Floats:
        raise NotImplementedError

    def _rule(self, concept: Floats, X: Floats) -> Ints:
        raise NotImplementedError

    def _sample(self, rng: Generator, concept: Floats, size: int) -> tuple[Floats, Ints]:
        X = self._inputs(rng, size)
        return X, self._rule(concept, X)

    def _log_density(self, concept: Floats, X: Floats) -> Floats:
        return np.where(self._rule(concept, X) == np.arange(self.classes)[:, None, None], 0.0, -np.inf)


@dataclass(frozen=True, kw_only=True)
class Rotating(Boundary):
    """The inputs stay as they are, while the boundary between the classes turns about the origin."""

    title = "Rotating boundary"
    turn: float = number(
        90.0, 1.0, 180.0, "Turn", "The degrees between one concept's boundary and the next's."
    )

    def _concept(self, index: int) -> Floats:
        """The boundary's angle, in whole turns."""
        return self._rng(LAYOUT).random(1) + index * self.turn / 360

    def _inputs(self, rng: Generator, size: int) -> Floats:
        return rng.standard_normal((size, self.features))

    def _rule(self, concept: Floats, X: Floats) -> Ints:
        angle = np.arctan2(X[:, 1], X[:, 0]) / (2 * np.pi) - concept
        return np.floor(angle * self.classes).astype(np.int64) % self.classes


@dataclass(frozen=True, kw_only=True)
class SEA(Boundary):
    """The label says whether the first two features add up to more than a threshold, which jumps."""

    title = "SEA thresholds"
    concepts: int = number(4, 2, len(SEA_THRESHOLDS), "Concepts", "How many thresholds take turns.")
    noise: float = replace(declared(LabelScenario)["noise"], default=0.1).field()
    returning: bool = field(default=True, init=False)
    features: int = field(default=3, init=False)
    classes: int = field(default=2, init=False)

    def _concept(self, index: int) -> Floats:
        return np.array([SEA_THRESHOLDS[index]])

    def _inputs(self, rng: Generator, size: int) -> Floats:
        return rng.uniform(0, 10, (size, self.features))

    def _rule(self, concept: Floats, X: Floats) -> Ints:
        return (X[:, 0] + X[:, 1] > concept).astype(np.int64)


LABEL_SCENARIOS: dict[str, type[LabelScenario]] = {
    "clusters": Clusters,
    "rotating": Rotating,
    "sea": SEA,
    "no_drift": NoDrift,
}
