"""The stored concepts, and the belief in each."""

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.concept import Concept

HAZARD, DOUBT, TRIAL, ALIKE, MOST, EVERY, LIMIT, CAP, GAIN, NULL = (
    1e-4,
    0.02,
    200,
    0.05,
    8,
    1000,
    2.0,
    12.0,
    20.0,
    0,
)


class Library:
    def __init__(self):
        self.concepts, self.belief, self.made, self.run, self.leader, self.due, self.gain = (
            [],
            np.ones(1),
            0,
            0,
            0,
            0,
            np.zeros(1),
        )

    def learn(self, X, y, opinions, inner, now):
        near = np.zeros((len(inner), len(y)), np.float32)
        for k, (_, n) in enumerate(inner):
            if n is not None:
                near[k] = n
        d = X.shape[1]
        self.leader, since = _believe(
            self.belief,
            opinions,
            near,
            y,
            self.leader,
            HAZARD,
            DOUBT,
            (d + LIMIT * (2 * d) ** 0.5) / 2,
            CAP,
            self.gain,
        )
        self.run = self.run + len(y) if since < 0 else len(y) - since
        since = max(since, 0)
        if self.leader:
            c = self.concepts[self.leader - 1]
            c.rows.add(X[since:], y[since:])
            c.used = now
            c.blend.learn(np.ascontiguousarray(inner[self.leader - 1][0][:, :, since:]), y[since:])

    def study(self, scouts, classes):
        now = scouts.rows.seen
        if self.leader:
            c = self.concepts[self.leader - 1]
            c.study()
            if now >= self.due:
                self.due = now + EVERY
                for o in self.concepts:
                    if o is c:
                        continue
                    a, b = sorted((o, c), key=lambda c: c.rows.seen)
                    X, y = a.rows.sample(scouts.rng, 512)
                    P = np.empty((2, classes, 512), np.float32)
                    a.predict(X, P[0])
                    b.predict(X, P[1])
                    ll = np.log((1 - DOUBT) * P[:, y, np.arange(512)] + DOUBT / classes).mean(1)
                    if ll[0] - ll[1] < ALIKE:
                        self.drop(a, self.concepts.index(b) + 1)
                        break
        elif self.run >= TRIAL and (self.gain[0] > GAIN or not self.concepts):
            if len(self.concepts) == MOST:
                self.drop(min(self.concepts, key=lambda c: c.used), 0)
            c = Concept(self.made, scouts, *scouts.rows.last(self.run), classes)
            c.used = now
            self.made += 1
            self.concepts.append(c)
            self.belief[0] /= 2
            self.belief = np.append(self.belief, self.belief[0])
            self.run = 0
            self.gain[0] = 0

    def drop(self, c, to):
        k = self.concepts.index(c)
        self.belief[to] += self.belief[k + 1]
        self.belief = np.delete(self.belief, k + 1)
        del self.concepts[k]
        self.leader = int(self.belief.argmax())


@compiled
def _believe(w, P, near, y, leader, h, doubt, limit, cap, gain):
    K, C, n = P.shape
    since = -1
    for i in range(n):
        top = -np.inf
        bestp = 0.0
        for k in range(K - 1):
            top = max(top, near[k, i])
            bestp += w[k + 1] * P[k + 1, y[i], i]
        rest = 1e-300
        for k in range(1, K):
            rest += w[k]
        t, b = 0.0, 0
        for k in range(K):
            w[k] = ((1 - h) * w[k] + h / K) * ((1 - doubt) * P[k, y[i], i] + doubt / C)
            if k:
                s = min(top, -limit) - near[k - 1, i]
                if s > 0:
                    w[k] *= np.exp(-min(s, cap))
            t += w[k]
            if w[k] > w[b]:
                b = k
        for k in range(K):
            w[k] /= t
        if b != leader:
            leader, since = b, i
            gain[0] = 0
        if b == 0:
            gain[0] += np.log(
                ((1 - doubt) * P[0, y[i], i] + doubt / C) / ((1 - doubt) * bestp / rest + doubt / C)
            )
    return leader, since
