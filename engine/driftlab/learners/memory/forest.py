"""Randomised trees, each grown on a sample of past rows, whose leaves follow the latest labels."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from driftlab.arrays import Floats, Ints
from driftlab.compiled import compiled
from driftlab.learners.memory.columns import Columns, widened

TREES = 12
DEPTH = 6
TRIES = 8  # random cuts compared at each node
FEWEST = 4  # rows that a node needs to be split
LEAF_MEMORY = 100.0  # rows

Nodes = NDArray[np.uint32]


class Forest:
    """Node 1 is a tree's root, and node a has the children 2a and 2a + 1.

    A node that is not split has an infinite cut, so that every row takes DEPTH steps.
    """

    def __init__(self) -> None:
        shape = (TREES, 2 << DEPTH)
        self.columns, self.cuts = np.zeros(shape, dtype=np.uint32), np.full(shape, np.inf)
        self.counts, self.shares = np.zeros(shape), np.zeros((*shape, 0))
        self.grown = 0

    def widen(self, classes: int) -> None:
        self.shares = widened(self.shares, 2, classes)

    def leaves(self, X: Floats) -> Nodes:
        """[tree, row]. Until a tree has grown, an empty one stands in."""
        leaves = np.ones((min(self.grown, TREES) or 1, len(X)), dtype=np.uint32)
        _descend(self.columns, self.cuts, X, leaves)
        return leaves

    def predict(self, leaves: Nodes, out: Columns) -> None:
        _vote(self.shares, leaves, out)

    def learn(self, leaves: Nodes, y: Ints) -> None:
        _follow(self.counts, self.shares, leaves, y)

    def grow(self, X: Floats, y: Ints, rng: Generator) -> None:
        """Replace the oldest tree."""
        tree = self.grown % TREES
        self.grown += 1
        self.cuts[tree], self.shares[tree] = np.inf, 0.0
        spans, order = np.zeros((2 << DEPTH, 2), dtype=np.int64), np.arange(len(y))
        draws = rng.random((1 << DEPTH, TRIES, 3))
        _grow(
            self.columns[tree],
            self.cuts[tree],
            self.counts[tree],
            self.shares[tree],
            X,
            y,
            order,
            spans,
            draws,
        )


@compiled
def _descend(columns: Nodes, cuts: Floats, X: Floats, nodes: Nodes) -> None:
    for t in range(len(nodes)):
        for _ in range(DEPTH):
            for i in range(len(X)):
                node = nodes[t, i]
                nodes[t, i] = 2 * node + (X[i, columns[t, node]] > cuts[t, node])


@compiled
def _vote(shares: Floats, leaves: Nodes, out: Columns) -> None:
    for c in range(len(out)):
        for i in range(out.shape[1]):
            total = 0.0
            for t in range(len(leaves)):
                total += shares[t, leaves[t, i], c]
            out[c, i] = total / len(leaves)


@compiled
def _follow(counts: Floats, shares: Floats, leaves: Nodes, y: Ints) -> None:
    for i in range(len(y)):
        for t in range(len(leaves)):
            leaf = leaves[t, i]
            counts[t, leaf] = min(counts[t, leaf] + 1, LEAF_MEMORY)
            step = 1 / counts[t, leaf]
            for c in range(shares.shape[2]):
                shares[t, leaf, c] += step * ((c == y[i]) - shares[t, leaf, c])


@compiled
def _grow(
    columns: Nodes,
    cuts: Floats,
    counts: Floats,
    shares: Floats,
    X: Floats,
    y: Ints,
    order: Ints,
    spans: Ints,
    draws: Floats,
) -> None:
    """The rows of node a are order[spans[a, 0]:spans[a, 1]]."""
    classes = shares.shape[1]
    spans[1, 1] = len(y)
    for node in range(1, len(cuts)):
        start, stop = spans[node, 0], spans[node, 1]
        rows, tally = order[start:stop], shares[node]
        for row in rows:
            tally[y[row]] += 1
        if len(rows) and node < len(draws):
            if len(rows) >= FEWEST and tally[y[rows[0]]] < len(rows):
                columns[node], cuts[node] = _best_cut(X, y, rows, tally, draws[node])
            left = 0
            for i in range(len(rows)):
                row = rows[i]
                rows[i], rows[left] = rows[left], row
                left += X[row, columns[node]] <= cuts[node]
            spans[2 * node, 0], spans[2 * node, 1] = start, start + left
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = start + left, stop
        counts[node] = len(rows) + 1  # the parent's shares count as one row more
        for c in range(classes):
            tally[c] = (tally[c] + (shares[node // 2, c] if node > 1 else 1 / classes)) / counts[node]


@compiled
def _best_cut(X: Floats, y: Ints, rows: Ints, tally: Floats, draws: Floats) -> tuple[int, float]:
    """Of some cuts halfway between two random rows, the one that leaves the least Gini impurity."""
    best, best_column, best_cut = 0.0, 0, np.inf
    left = np.empty(len(tally))
    for t in range(len(draws)):
        column = int(draws[t, 0] * X.shape[1])
        cut = (
            X[rows[int(draws[t, 1] * len(rows))], column] + X[rows[int(draws[t, 2] * len(rows))], column]
        ) / 2
        size = 0
        for c in range(len(left)):
            left[c] = 0
        for row in rows:
            below = X[row, column] <= cut
            left[y[row]] += below
            size += below
        if 0 < size < len(rows):
            purity = 0.0
            for c in range(len(left)):
                right = tally[c] - left[c]
                purity += left[c] * left[c] / size + right * right / (len(rows) - size)
            if purity > best:
                best, best_column, best_cut = purity, column, cut
    return best_column, best_cut
