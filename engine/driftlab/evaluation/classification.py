"""The one run loop for learners: test on each chunk, then train on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from driftlab.arrays import Floats, Ints
from driftlab.evaluation.frames import Frames
from driftlab.evaluation.recovery import WINDOW, detection, recoveries, recovery
from driftlab.learners.base import Learner
from driftlab.parameters import expect
from driftlab.streams.base import BLOCK, LabelStream
from driftlab.streams.label_scenario import LabelScenario

if TYPE_CHECKING:
    import pandas as pd

PATIENCE = 0.02  # the seconds that a batch should take, so that a run can be cancelled promptly
CLOSE_UP = 5


@dataclass(frozen=True)
class Classification:
    """One learner's run on one stream. The first chunk is only learned from: its accuracy is NaN."""

    n: Ints  # the number of rows seen at the end of each chunk
    accuracy: Floats
    bayes: Floats | None  # the Bayes rule's accuracy on the same rows; a file has none
    alarms: Ints  # the chunk of each alarm
    active: Ints  # the submodel in use after each chunk
    stored: Ints  # and how many there were
    recall: Floats  # for each label; NaN if no scored row has it
    drifts: tuple[tuple[int, int], ...]  # the first and last chunk of each
    detects_drift: bool
    frames: Frames | None

    @property
    def sizes(self) -> Ints:
        return np.diff(self.n, prepend=0)

    def recovery(self, window: int = WINDOW.default) -> "pd.DataFrame":
        return recovery(self.accuracy, self.drifts, window, self.bayes, self.sizes)

    def summary(self, window: int = WINDOW.default) -> dict[str, float]:
        """The figures that apply to this learner and stream. Those of drifts are means over the drifts."""
        sizes = self.sizes
        weights = sizes[1:] / sizes[1:].sum()
        figures = {
            "accuracy": (self.accuracy[1:] * weights).sum(),
            "balanced_accuracy": np.nanmean(self.recall),
        }
        if self.bayes is not None:
            figures["error_above_bayes"] = (self.bayes[1:] * weights).sum() - figures["accuracy"]
        if self.drifts:
            drifts = recoveries(self.accuracy, self.drifts, window, self.bayes, sizes)
            names = ["restoration_time", "loss", "regained", *([] if self.bayes is None else ["drift_cost"])]
            figures |= {name: sum(getattr(drift, name) for drift in drifts) / len(drifts) for name in names}
        if self.detects_drift:
            if self.drifts:
                figures |= detection(self.alarms, self.drifts, window)
            elif self.bayes is not None:  # known to have no drift
                figures["false_alarms"] = len(self.alarms)
            figures |= {"alarms": len(self.alarms), "stored": self.stored[-1]}
        return {name: float(value) for name, value in figures.items()}


def classify(
    learner: Learner,
    stream: LabelStream,
    frames: int = 0,
    progress: Callable[[float], None] | None = None,
    export: Callable[[int, Ints, Floats], None] | None = None,
    row_by_row: bool = False,
) -> Classification:
    """Run a learner over a stream, keeping about `frames` chunks for an animation.

    `export` gets each batch's first row, its predictions as indices into `stream.labels`, and their
    probabilities in that order: -1 and NaN before the learner has seen a label. With `row_by_row`, each
    label arrives straight after its row, and scores are still per chunk.
    """
    expect("learner", learner, Learner, "a learner; `peer` makes one of another library's model")
    expect("stream", stream, LabelStream, "a labelled scenario, or RecordedLabels")
    size, labels = stream.chunk_size, len(stream.labels)
    if stream.length <= size:
        raise ValueError(
            f"chunk_size must be less than the {stream.length:,} rows, not {size:,}: "
            "the first chunk is only learned from"
        )
    n = np.append(np.arange(size, stream.length, size), stream.length)
    step = 1 if row_by_row else size
    shown = _shown(len(n), drift_chunks(stream), frames)
    film = Frames(stream, shown) if frames else None
    frame_rows = (shown * size).tolist()
    right, best, status = np.zeros(len(n)), np.zeros(len(n)), np.zeros((len(n), 3), dtype=np.int64)
    by_label = np.zeros(2 * labels)  # wrong and right answers
    earlier_alarms = learner.alarms
    for start, stop in _batches(stream.length, step, frame_rows):
        if film and start in frame_rows:
            film.take(learner, start)
        X, y = stream.rows(start, stop)
        answers = learner.test_then_train(X, y, step, labels)
        predicted = np.where(np.isnan(answers.probabilities[:, 0]), -1, answers.probabilities.argmax(axis=1))
        chunks = slice(start // size, (stop - 1) // size + 1)
        ends = np.minimum(n[chunks], stop) - start
        firsts = np.append(0, ends[:-1])
        correct = predicted == y
        right[chunks] += np.add.reduceat(correct, firsts)
        if isinstance(stream, LabelScenario):
            best[chunks] += np.add.reduceat(stream.bayes(start, stop) == y, firsts)
        status[chunks] = answers.status[(ends - 1) // step]
        by_label += np.bincount((2 * y + correct)[max(size - start, 0) :], minlength=2 * labels)
        if export:
            export(start, predicted, answers.probabilities)
        if progress:
            progress(stop / stream.length)
    right[0] = np.nan
    sizes, (alarms, active, stored) = np.diff(n, prepend=0), status.T
    with np.errstate(invalid="ignore"):
        recall = by_label[1::2] / (by_label[::2] + by_label[1::2])
    return Classification(
        n=n,
        accuracy=right / sizes,
        bayes=best / sizes if isinstance(stream, LabelScenario) else None,
        alarms=np.repeat(np.arange(len(n)), np.diff(alarms, prepend=earlier_alarms)),
        active=active,
        stored=stored,
        recall=recall,
        drifts=drift_chunks(stream),
        detects_drift=learner.detects_drift,
        frames=film,
    )


def drift_chunks(stream: LabelStream) -> tuple[tuple[int, int], ...]:
    """The first and last chunk of each drift. Drifts that start in one chunk count as one."""
    size = stream.chunk_size
    spans = sorted((drift.start // size, max(drift.start, drift.end - 1) // size) for drift in stream.drifts)
    return tuple(dict(spans).items())


def _shown(chunks: int, drifts: tuple[tuple[int, int], ...], frames: int) -> Ints:
    """Evenly spaced chunks and, unless drifts are many, each of the first few after a drift."""
    even = np.linspace(chunks - 1, 0, min(frames, chunks)).round().astype(np.int64)
    close = [start + step for start, _ in drifts for step in range(CLOSE_UP) if start + step < chunks]
    return np.unique(np.append(even, close if len(close) <= frames / 2 else []).astype(np.int64))


def _batches(length: int, step: int, breaks: list[int]) -> Iterator[tuple[int, int]]:
    """Spans of whole steps that cross no break, each as long as the caller gets through in about PATIENCE."""
    start, steps = 0, 1
    for limit in [*breaks, length]:
        while start < limit:
            stop, began = min(start + steps * step, limit), perf_counter()
            yield start, stop
            affordable = (stop - start) / step * PATIENCE / (perf_counter() - began + 1e-6)
            start, steps = stop, max(int(min(affordable, 8 * steps, BLOCK // step)), 1)
