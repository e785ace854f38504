"""All the nodes of one depth, with their rows: what one call of the textbook's recursion sees, many times over."""

from dataclasses import dataclass

import numpy as np

from ._support.arrays import Array
from .inputs.table import Table


@dataclass(slots=True, eq=False)
class Level:
    """A row with a missing value can be in several nodes at once, so the nodes hold *pieces* of rows."""

    depth: int
    nodes: Array  # (nodes,): positions in the tree
    counts: Array  # (nodes, classes): the weight of each class
    rows: Array  # (pieces,): the row that each is a piece of
    node: Array  # (pieces,): the node that holds each, as a position in `nodes`
    fractions: Array | None  # (pieces,): how much of its row each is, or None while all are whole

    @classmethod
    def of(cls, table: Table, depth: int, nodes: Array, rows: Array, node: Array, fractions: Array | None) -> "Level":
        """Count the classes in each node."""
        n_classes = len(table.classes)
        cells = node * n_classes
        cells += table.y[rows]
        counts = np.bincount(cells, piece_weights(table, rows, fractions), len(nodes) * n_classes)
        return cls(depth, nodes, counts.reshape(-1, n_classes), rows, node, fractions)

    @classmethod
    def root(cls, table: Table) -> "Level":
        return cls.of(table, 0, np.zeros(1, np.intp), np.arange(len(table.y)), np.zeros(len(table.y), np.intp), None)

    def only(self, kept: Array) -> "Level":
        """The level without the nodes where `kept` is False."""
        at = kept.nonzero()[0]
        if len(at) == len(kept):
            return self
        pieces, place = kept[self.node].nonzero()[0], np.empty(len(kept), np.intp)
        place[at] = np.arange(len(at))
        rows, node = self.rows[pieces], place[self.node[pieces]]
        fractions = None if self.fractions is None else self.fractions[pieces]
        return Level(self.depth, self.nodes[at], self.counts.take(at, 0), rows, node, fractions)


def piece_weights(table: Table, rows: Array, fractions: Array | None) -> Array | None:
    """(pieces,), or None if each weighs 1."""
    if table.weights is None:
        return fractions
    weights: Array = table.weights[rows]
    return weights if fractions is None else weights * fractions
