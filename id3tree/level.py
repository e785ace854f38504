"""All the nodes of one depth, with their rows: what one call of the textbook's recursion sees, many times over."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .inputs.table import Table
from .tree import Node, Stop, majority


@dataclass(slots=True, eq=False)
class Level:
    """A row with a missing value can be in several nodes at once, so the nodes hold *pieces* of rows."""

    table: Table
    depth: int
    nodes: list[Node]
    counts: Array  # (nodes, classes): the weight of each class
    sizes: Array  # (nodes,): how many pieces each node holds
    rows: Array  # (pieces,): the row that each is a piece of; the first node's pieces come first
    fractions: Array | None  # (pieces,): how much of its row each is, or None while all are whole

    def node_of_pieces(self) -> Array:
        return np.arange(len(self.nodes)).repeat(self.sizes)

    def weights(self) -> Array | None:
        return piece_weights(self.table, self.rows, self.fractions)

    def only(self, kept: Array) -> "Level":
        """The level without the nodes where `kept` is False."""
        at = kept.nonzero()[0]
        if len(at) == len(kept):
            return self
        pieces = kept.repeat(self.sizes)
        nodes = [self.nodes[i] for i in at.tolist()]
        fractions = None if self.fractions is None else self.fractions[pieces]
        return Level(self.table, self.depth, nodes, self.counts.take(at, 0), self.sizes[at], self.rows[pieces], fractions)

    def make_leaves(self, reasons: dict[Stop, Array]) -> Array:
        """Give each node the first reason to stop that holds for it. Return True for the nodes that have none."""
        stopped = np.zeros(len(self.nodes), bool)
        for reason, holds in reasons.items():
            for at in (holds > stopped).nonzero()[0].tolist():
                self.nodes[at].stop = reason
            stopped |= holds
        return ~stopped


def piece_weights(table: Table, rows: Array, fractions: Array | None) -> Array | None:
    """(pieces,), or None if each weighs 1."""
    if table.weights is None:
        return fractions
    weights: Array = table.weights[rows]
    return weights if fractions is None else weights * fractions


def new_level(table: Table, depth: int, sizes: Array, rows: Array, fractions: Array | None) -> Level:
    """Make a node for each run of pieces, and count its classes."""
    n_nodes, n_classes = len(sizes), len(table.classes)
    cells = np.arange(0, n_nodes * n_classes, n_classes).repeat(sizes) + table.y[rows]
    counts = np.bincount(cells, piece_weights(table, rows, fractions), n_nodes * n_classes).reshape(n_nodes, n_classes)
    n_rows = sizes if fractions is None else np.add.reduceat(fractions, sizes.cumsum() - sizes)
    nodes = list(map(Node, counts, n_rows.tolist(), majority(counts).tolist(), [depth] * n_nodes))
    return Level(table, depth, nodes, counts, sizes, rows, fractions)


def root_level(table: Table) -> Level:
    return new_level(table, 0, np.array([len(table.y)]), np.arange(len(table.y)), None)
