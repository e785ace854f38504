"""All the nodes of one depth, with their rows: what one call of the textbook's recursion sees, many times over."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .inputs.table import Table


@dataclass(slots=True, eq=False)
class Level:
    """A row with a missing value can be in several nodes at once, so the nodes hold *pieces* of rows."""

    depth: int
    nodes: Array  # (nodes,): positions in the tree
    counts: Array  # (nodes, classes): the weight of each class
    sizes: Array  # (nodes,): how many pieces each node holds
    rows: Array  # (pieces,): the row that each is a piece of; the first node's pieces come first
    fractions: Array | None  # (pieces,): how much of its row each is, or None while all are whole

    @classmethod
    def of(cls, table: Table, depth: int, nodes: Array, sizes: Array, rows: Array, fractions: Array | None) -> "Level":
        """Count the classes in each run of pieces."""
        n_cells = len(nodes) * len(table.classes)
        cells = np.arange(0, n_cells, len(table.classes)).repeat(sizes)
        cells += table.y[rows]
        counts = np.bincount(cells, piece_weights(table, rows, fractions), n_cells)
        return cls(depth, nodes, counts.reshape(-1, len(table.classes)), sizes, rows, fractions)

    @classmethod
    def root(cls, table: Table) -> "Level":
        return cls.of(table, 0, np.zeros(1, np.intp), np.array([len(table.y)]), np.arange(len(table.y)), None)

    def starts(self) -> Array:
        starts: Array = np.add.accumulate(self.sizes) - self.sizes
        return starts

    def only(self, kept: Array) -> "Level":
        """The level without the nodes where `kept` is False."""
        at = kept.nonzero()[0]
        if len(at) == len(kept):
            return self
        pieces = kept.repeat(self.sizes)
        fractions = None if self.fractions is None else self.fractions[pieces]
        return Level(self.depth, self.nodes[at], self.counts.take(at, 0), self.sizes[at], self.rows[pieces], fractions)


def piece_weights(table: Table, rows: Array, fractions: Array | None) -> Array | None:
    """(pieces,), or None if each weighs 1."""
    if table.weights is None:
        return fractions
    weights: Array = table.weights[rows]
    return weights if fractions is None else weights * fractions
