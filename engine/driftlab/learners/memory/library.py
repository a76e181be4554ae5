"""The stored concepts: which one holds now, when to store another and when two are the same."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.learners.memory.belief import Belief
from driftlab.learners.memory.columns import Opinions
from driftlab.learners.memory.concept import Concept
from driftlab.learners.memory.scouts import Scouts

MOST_CONCEPTS = 8
SURE_NATS = 5.0  # a few noisy labels can take the lead, but seldom go on to gain this much
TRIAL_ROWS, TRIAL_NATS = 200, 20.0  # for how long, and by how much, the scouts must lead to found a concept
TRIAL_MINORITY = 25  # rows outside the commonest class: a run of one label shows no boundary
COMPARED_ROWS, ALIKE = 512, 0.05  # concepts within ALIKE nats a row of one another are one
PROVEN, MISFIT = 4, 0.25  # in trial lengths, and in nats a row
COMPARE_EVERY = 1000  # rows


class Library:
    """Model 0 of the belief is the scouts, and model k + 1 is concepts[k]."""

    def __init__(self) -> None:
        self.concepts: list[Concept] = []
        self.belief = Belief()
        self.recognised: Concept | None = None  # the last leader that held its lead: the one to show
        self._founded = 0
        self._seen = self._compared = 0
        self._last_led: dict[Concept, int] = {}

    @property
    def leader(self) -> Concept | None:
        return self.concepts[self.belief.leader - 1] if self.belief.leader else None

    def learn(self, X: Floats, y: Ints, candidates: Opinions, parts: list[Opinions]) -> None:
        """Update the belief, and give the leading concept the rows since it took the lead."""
        self._seen += len(y)
        self.belief.learn(candidates, y)
        if self.belief.margin >= SURE_NATS or self.belief.run >= TRIAL_ROWS:
            self.recognised = self.leader
        if leader := self.leader:
            own = slice(-self.belief.run, None)
            leader.learn(X[own], y[own], parts[self.belief.leader - 1][:, :, own].copy())
            self._last_led[leader] = self._seen

    def study(self, scouts: Scouts, classes: int) -> None:
        if leader := self.leader:
            leader.study()
            if self._seen >= self._compared + COMPARE_EVERY and len(self.concepts) > 1:
                self._compared = self._seen
                others = [concept for concept in self.concepts if concept is not leader]
                self._merge_if_alike(leader, others[scouts.rng.integers(len(others))])
        elif self._is_new_concept(scouts):
            self._store(Concept(self._number(scouts), scouts, self.belief.run, classes))

    def _is_new_concept(self, scouts: Scouts) -> bool:
        if self.belief.run < TRIAL_ROWS or (self.concepts and self.belief.margin < TRIAL_NATS):
            return False
        counts = np.bincount(scouts.rows.last(self.belief.run)[1])
        return counts.sum() - counts.max() >= TRIAL_MINORITY

    def _number(self, scouts: Scouts) -> int:
        """Scouts may lead by being the better learner. So an unproven concept that still fits lives on."""
        last, run = max(self.concepts, key=self._last_led.__getitem__, default=None), self.belief.run
        if last and last.rows.seen < PROVEN * run:
            count = min(run, COMPARED_ROWS)
            trial, own = (last.losses(*rows.last(count)) for rows in (scouts.rows, last.rows))
            if trial.mean() - own.mean() < MISFIT:
                return last.number
        self._founded += 1
        return self._founded - 1

    def _store(self, concept: Concept) -> None:
        if len(self.concepts) == MOST_CONCEPTS:
            numbers = [other.number for other in (*self.concepts, concept)]
            spare = [other for other in self.concepts if numbers.count(other.number) > 1]
            self._remove(min(spare or self.concepts, key=self._last_led.__getitem__), heir=0)
        self.concepts.append(concept)
        self.belief.add()
        self._last_led[concept] = self._seen
        self.recognised = concept

    def _merge_if_alike(self, *pair: Concept) -> None:
        """The one with fewer rows goes, unless it predicts them clearly better than the other does."""
        lesser, greater = sorted(pair, key=lambda concept: concept.rows.seen)
        X, y = lesser.rows.sample(lesser.rng, COMPARED_ROWS)
        if (greater.losses(X, y) - lesser.losses(X, y)).mean() < ALIKE:
            self._last_led[greater] = self._seen
            self._remove(lesser, heir=self.concepts.index(greater) + 1)

    def _remove(self, concept: Concept, heir: int) -> None:
        self.belief.remove(self.concepts.index(concept) + 1, heir)
        self.concepts.remove(concept)
        del self._last_led[concept]
        if self.recognised is concept:
            self.recognised = self.leader
