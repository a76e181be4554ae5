"""The learner."""

from dataclasses import dataclass

import numpy as np

from driftlab.learners.base import Learner
from driftlab.learners.memory.blend import Blend, mix
from driftlab.learners.memory.library import Library
from driftlab.learners.memory.scouts import Scouts

PIECE, MISTAKES, LONGEST, SHORTEST = 100, 12, 400, 50


@dataclass(eq=False, kw_only=True)
class ConceptMemory(Learner):
    title = "Concept memory"

    def __post_init__(self):
        super().__post_init__()
        self.active, self.stored, self._C, self._last, self._was = -1, 0, 0, None, -1
        self.library, self.blend, self._fresh, self._mistakes = Library(), Blend(2), 0, 0

    def _consult(self, X):
        key = X.tobytes()
        if self._last is None or self._last[0] != key:
            cs = self.library.concepts
            P = np.empty((len(cs) + 1, self._C, len(X)), np.float32)
            report = self.scouts.predict(X, P[0])
            inner = [c.predict(X, out) for c, out in zip(cs, P[1:])]
            O = np.empty((3, self._C, len(X)), np.float32)
            mix(self.library.belief, P, O[0])
            O[1] = P[0]
            self.blend.predict(O, O[2])
            self._last = key, report, inner, P, O
        return self._last[1:]

    def _probabilities(self, X):
        p = self._consult(X)[3][2].T.astype(float)
        return p / p.sum(axis=1, keepdims=True)

    def _learn(self, X, y):
        first = not self._C
        if first:
            self.scouts = Scouts(X, np.random.default_rng(self.seed))
        if len(self.classes) > self._C:
            self._C, self._last = len(self.classes), None
            for m in (self.scouts, *self.library.concepts):
                m.widen(self._C)
        if not first:
            report, _, _, O = self._consult(X)
            self.scouts.blend.learn(report.opinions, y)
            self.blend.learn(O, y)
        for a in range(0, len(y), PIECE):
            x, t = X[a : a + PIECE], y[a : a + PIECE]
            report, inner, P, O = self._consult(x)
            self._last = None
            self.scouts.learn(x, t, report)
            now = self.scouts.rows.seen
            if now > len(t):
                self.library.learn(x, t, P, inner, now)
            else:
                self.library.run = now
            self._fresh += len(t)
            self._mistakes += np.count_nonzero(O[2].argmax(0) != t)
            if self._fresh >= min(now / 3, LONGEST if self._mistakes < MISTAKES else SHORTEST):
                self.scouts.study(self._fresh)
                self.library.study(self.scouts, self._C)
                self._fresh = self._mistakes = 0
        l = self.library.leader
        self.stored, self.active = (
            len(self.library.concepts),
            self.library.concepts[l - 1].number if l else -1,
        )
        if self.active >= 0:
            self.alarms += self._was not in (-1, self.active)
            self._was = self.active
