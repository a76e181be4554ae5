"""What an animation shows of a learner at some chunks: their rows, its decisions and its dropped units."""

import numpy as np
from numpy.typing import NDArray

from driftlab.arrays import Floats, Ints
from driftlab.learners.base import Learner
from driftlab.streams.base import LabelStream

GRID = 32
MOST_POINTS = 150
PROBES, PROBE_ROWS = 16, 128  # the stretches of the stream that fix the view


class Frames:
    """Taken before the learner trains on the chunk. The view is that of the two most telling features.

    With one feature, the second is 0 throughout.
    """

    def __init__(self, stream: LabelStream, chunks: Ints) -> None:
        starts = np.unique(np.linspace(0, max(stream.length - PROBE_ROWS, 0), PROBES).astype(int))
        probes = [stream.rows(start, start + PROBE_ROWS) for start in starts]
        sample = np.concatenate([X for X, _ in probes])
        self.features = np.sort(np.argsort(-sum(_telling(*probe) for probe in probes), kind="stable")[:2])
        low, high = np.quantile(self._plane(sample), [0.005, 0.995], axis=0)
        margin = np.where(high > low, 0.1 * (high - low), 1.0)
        self.chunks = chunks
        self.x, self.y = np.linspace(low - margin, high + margin, GRID).T  # the grid's coordinates
        self.points: list[Floats] = []  # for each frame, [row, 2]
        self.labels: list[Ints] = []  # and those rows' labels
        self.regions: list[NDArray[np.int16]] = []  # the predicted label at [y, x]; -1 before any is known
        self.dropped: list[NDArray[np.bool_]] = []  # by hidden unit
        self._stream = stream
        self._grid = np.tile(np.median(sample, axis=0), (GRID * GRID, 1))
        plane = np.dstack(np.meshgrid(self.x, self.y)).reshape(-1, 2)
        self._grid[:, self.features] = plane[:, : len(self.features)]

    def take(self, learner: Learner, start: int) -> None:
        """Add the frame of the chunk that begins at this row."""
        X, y = self._stream.rows(start, start + self._stream.chunk_size)
        shown = slice(None, None, -(-len(y) // MOST_POINTS))
        decisions = learner.predict(self._grid) if len(learner.classes) else np.full(GRID * GRID, -1)
        self.points.append(self._plane(X[shown]))
        self.labels.append(y[shown].copy())
        self.regions.append(decisions.astype(np.int16).reshape(GRID, GRID))
        self.dropped.append(learner.dropped)

    def _plane(self, X: Floats) -> Floats:
        return np.pad(X[:, self.features], [(0, 0), (0, 2 - len(self.features))])

    def __getstate__(self) -> dict[str, object]:
        """A stored result holds the frames, not the stream's rows."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


def _telling(X: Floats, y: Ints) -> Floats:
    """The share of each feature's variance that the label explains."""
    between = sum((y == label).mean() * (X[y == label].mean(0) - X.mean(0)) ** 2 for label in np.unique(y))
    return np.divide(between, X.var(0), out=np.zeros(X.shape[1]), where=np.ptp(X, axis=0) > 0)
