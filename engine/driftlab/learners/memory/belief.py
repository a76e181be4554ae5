"""Which of several models is describing the stream, judged label by label."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, Opinions

HAZARD = 1e-3  # the chance, at each row, that the right model is drawn anew
DOUBT = 0.02  # the share of labels taken to be random, so that no one label can rule a model out


class Belief:
    """A hidden Markov filter. Model 0 stands for a concept that has not been stored."""

    def __init__(self) -> None:
        self.weights = np.ones(1)
        self.leader = 0
        self.run = 0  # the rows for which it has led
        self.margin = 0.0  # the log-likelihood by which it beat the others' mixture on those rows

    def learn(self, opinions: Opinions, y: Ints) -> None:
        self.leader, self.run, self.margin = _filter(
            self.weights, opinions, y, self.leader, self.run, self.margin
        )

    def add(self) -> None:
        """A new last model, which takes over from model 0 with most of its weight."""
        self.weights = np.append(self.weights, 0.9 * self.weights[0])
        self.weights[0] *= 0.1
        self.leader, self.run, self.margin = len(self.weights) - 1, 0, 0.0

    def remove(self, model: int, heir: int) -> None:
        self.weights[heir] += self.weights[model]
        self.weights = np.delete(self.weights, model)
        leader = heir if self.leader == model else self.leader
        self.leader = leader - (leader > model)


@compiled
def surprises(opinion: Columns, y: Ints) -> Floats:
    """A model's loss on each label, in nats."""
    losses = np.empty(len(y))
    for i in range(len(y)):
        losses[i] = -np.log(_tempered(opinion[y[i], i], len(opinion)))
    return losses


@compiled
def _filter(
    weights: Floats, opinions: Opinions, y: Ints, leader: int, run: int, margin: float
) -> tuple[int, int, float]:
    models, classes = len(weights), opinions.shape[1]
    for i in range(len(y)):
        total, best, others_before, others_after = 0.0, 0, 1e-300, 1e-300
        for m in range(models):
            before = (1 - HAZARD) * weights[m] + HAZARD / models
            weights[m] = before * _tempered(opinions[m, y[i], i], classes)
            total += weights[m]
            if m != leader:
                others_before += before
                others_after += weights[m]
            if weights[m] > weights[best]:
                best = m
        for m in range(models):
            weights[m] /= total
        run += 1
        margin += np.log(_tempered(opinions[leader, y[i], i], classes) * others_before / others_after)
        if best != leader:
            leader, run, margin = best, 1, 0.0
    return leader, run, margin


@compiled
def _tempered(probability: float, classes: int) -> float:
    return (1 - DOUBT) * probability + DOUBT / classes
