"""The scouts and the library as one learner, and the timetable of their lessons."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.learners.base import Learner
from driftlab.learners.memory.blend import Blend, mix
from driftlab.learners.memory.columns import Columns, Opinions, blank
from driftlab.learners.memory.library import Library
from driftlab.learners.memory.scouts import Report, Scouts

BLOCK = 1024  # rows predicted at a time
PIECE = 100  # rows learned at a time
SOONEST, LATEST, MISTAKES = 50, 200, 10  # a lesson follows MISTAKES mistakes, within these numbers of rows


class Consultation(NamedTuple):
    """What every part says of some rows."""

    rows: bytes
    report: Report
    parts: list[Opinions]  # of each concept's two models
    candidates: Opinions  # of the scouts, then of each concept
    finalists: Opinions  # of the candidates weighted by the belief, and of the scouts alone
    answer: Columns


@dataclass(eq=False, kw_only=True)
class ConceptMemory(Learner):
    """Stores each concept that lasts, and knows it again within a few labels of its return.

    >>> learner, rng = ConceptMemory(), np.random.default_rng(0)
    >>> for column in [0] * 10 + [1] * 10 + [0]:  # the column that decides the label
    ...     X = rng.normal(size=(100, 2))
    ...     learner.update(X, X[:, column] > 0)
    >>> learner.stored, learner.active, learner.alarms
    (2, 0, 2)
    >>> learner.predict([[1.0, -1.0]]).tolist()
    [True]
    """

    title = "Concept memory"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.active, self.stored = -1, 0
        self._library, self._blend = Library(), Blend(2)
        self._class_count = 0  # that the parts have room for
        self._recognised = -1  # the last `active` that was a concept
        self._unstudied = self._mistakes = 0  # since the last lesson
        self._consulted: Consultation | None = None

    def _probabilities(self, X: Floats) -> Floats:
        answers = np.empty((len(X), self._class_count))
        for block in _spans(len(X), BLOCK):
            answers[block] = self._consult(X[block]).answer.T
        return answers / answers.sum(axis=1, keepdims=True)

    def _learn(self, X: Floats, y: Ints) -> None:
        first = not self._class_count
        if first:
            self._scouts = Scouts(X[:PIECE], np.random.default_rng(self.seed))
        if self._class_count < len(self.classes):
            self._class_count, self._consulted = len(self.classes), None
            self._scouts.widen(self._class_count)
            for concept in self._library.concepts:
                concept.widen(self._class_count)
        if not first:  # the whole chunk is judged unseen, so the blends suit however far ahead they must look
            for block in _spans(len(y), BLOCK):
                self._judge(X[block], y[block])
        for piece in _spans(len(y), PIECE):
            self._learn_piece(X[piece], y[piece])

    def _judge(self, X: Floats, y: Ints) -> None:
        said = self._consult(X)
        self._scouts.blend.learn(said.report.opinions, y)
        # Where both are wrong, as just after a drift, the vaguer would win without being of more use.
        telling = (said.finalists.argmax(axis=1) == y).any(axis=0)
        self._blend.learn(said.finalists.compress(telling, axis=2), y[telling])

    def _learn_piece(self, X: Floats, y: Ints) -> None:
        said, self._consulted = self._consult(X), None
        self._scouts.learn(X, y, said.report)
        self._library.learn(X, y, said.candidates, said.parts)
        self._unstudied += len(y)
        self._mistakes += int(np.count_nonzero(said.answer.argmax(axis=0) != y))
        wait = SOONEST if self._mistakes >= MISTAKES else LATEST
        if self._unstudied >= min(wait, self._scouts.rows.seen / 3):  # a young stream cannot wait
            self._unstudied = self._mistakes = 0
            self._scouts.study()
            self._library.study(self._scouts, self._class_count)
        concept = self._library.recognised
        self.active = concept.number if concept else -1
        self.stored = len({stored.number for stored in self._library.concepts})
        if concept:
            self.alarms += self._recognised not in (-1, concept.number)
            self._recognised = concept.number

    def _consult(self, X: Floats) -> Consultation:
        """The last answer is kept, since the rows just predicted are usually the next to be learned."""
        rows = X.tobytes()
        if self._consulted is None or self._consulted.rows != rows:
            concepts, shape = self._library.concepts, (self._class_count, len(X))
            candidates, finalists, answer = blank(1 + len(concepts), *shape), blank(2, *shape), blank(*shape)
            report = self._scouts.predict(X, candidates[0])
            parts = [concept.predict(X, candidates[k]) for k, concept in enumerate(concepts, 1)]
            mix(self._library.belief.weights, candidates, finalists[0])
            finalists[1] = candidates[0]
            self._blend.predict(finalists, answer)
            self._consulted = Consultation(rows, report, parts, candidates, finalists, answer)
        return self._consulted


def _spans(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]
