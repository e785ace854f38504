"""The training rows at a node. The rows of many nodes are stored together, in a `Batch`, for NumPy to work on."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from .._support.arrays import Array, positions_in_runs
from ..inputs.table import Table
from ..targets import Summary
from .settings import Settings


@dataclass(slots=True, eq=False)
class Rows:
    """What one call of the builder knows about its rows."""

    batch: "Batch"
    at: int  # which of the batch's nodes holds them
    depth: int
    summary: Summary
    are_pure: bool  # whether there are some, and they all have the same target
    has_whole_row: bool

    def alone(self) -> "Batch":
        """A batch of just these rows."""
        return self.batch.of_nodes([self.at])


@dataclass(slots=True, eq=False)
class Batch:
    """The rows of some nodes at one depth. A row with a missing value can be in several nodes, in part."""

    table: Table
    settings: Settings
    cache: dict[str, Any]  # what the search works out once for the whole table
    depth: int
    row: Array  # (rows,): a position in the table
    node: Array  # (rows,): the node that holds it, counting from 0 within the batch
    part: Array | None  # (rows,): how much of the row is here, or None while all are whole
    row_weight: Array | None  # (rows,): the weight of the whole row, or None if all weigh 1
    counts: Array  # (classes, nodes): the weight of each class. A target of numbers counts as one class

    @property
    def n_nodes(self) -> int:
        return int(self.counts.shape[1])

    @property
    def weights(self) -> Array | None:
        """(rows,): how much each counts here, or None if all count 1."""
        if self.part is None:
            return self.row_weight
        if self.row_weight is None:
            return self.part
        return np.multiply(self.part, self.row_weight)

    def of_nodes(self, nodes: list[int]) -> "Batch":
        """A batch of some of the nodes, in the order given. A node may be given twice, to try two splits on it."""
        if len(nodes) == self.n_nodes and nodes == list(range(len(nodes))):
            return self
        wanted = np.array(nodes)
        if len(set(nodes)) == len(nodes):
            new_number = np.empty(self.n_nodes, np.intp)
            new_number.fill(-1)
            new_number[wanted] = np.arange(len(nodes))
            node = new_number.take(self.node)
            kept = (node >= 0).nonzero()[0]
            node = node.take(kept)
        else:
            sizes = np.bincount(self.node, minlength=self.n_nodes)
            starts = sizes.cumsum() - sizes
            by_node = self.node.argsort(kind="stable")
            kept = by_node[positions_in_runs(starts[wanted], sizes[wanted])]
            node = np.arange(len(nodes)).repeat(sizes[wanted])
        part = None if self.part is None else self.part.take(kept)
        row_weight = None if self.row_weight is None else self.row_weight.take(kept)
        row = self.row.take(kept)
        counts = self.counts.take(wanted, 1)
        return Batch(self.table, self.settings, self.cache, self.depth, row, node, part, row_weight, counts)

    def deeper(self, child: Array) -> "Batch":
        """The same rows one level down, given the child of each. `rows_of_nodes` then counts them."""
        depth = self.depth + 1
        return Batch(
            self.table, self.settings, self.cache, depth, self.row, child, self.part, self.row_weight, _UNCOUNTED
        )


_UNCOUNTED = np.empty((0, 0))


def root_rows(table: Table, settings: Settings, samples: list[tuple[Array, Array | None]] | None = None) -> list[Rows]:
    """The rows at the root of one tree for each sample of (rows, weights); by default, for the whole table."""
    if samples is None:
        samples = [(np.arange(len(table.y)), table.weights)]
    row = np.concatenate([rows for rows, _ in samples])
    node = np.arange(len(samples)).repeat([len(rows) for rows, _ in samples])
    row_weight = None
    if any(weights is not None for _, weights in samples):
        row_weight = np.concatenate([np.ones(len(rows)) if weights is None else weights for rows, weights in samples])
    return rows_of_nodes(Batch(table, settings, {}, 0, row, node, None, row_weight, _UNCOUNTED), len(samples))


def roots_of(table: Table, settings: Settings, tree: Array, n_trees: int) -> list[Rows]:
    """The same, given which `tree` each row of the table goes to."""
    batch = Batch(table, settings, {}, 0, np.arange(len(tree)), tree, None, table.weights, _UNCOUNTED)
    return rows_of_nodes(batch, n_trees)


def rows_of_nodes(batch: Batch, n_nodes: int) -> list[Rows]:
    """Fill in a new batch's `counts`, and describe each of its nodes."""
    y = batch.table.y.take(batch.row)
    summaries, are_pure, batch.counts = batch.table.target.summarise(
        y, batch.node, n_nodes, batch.weights, batch.part, batch.settings.preferred_class
    )
    has_whole_row = [True] * n_nodes
    if batch.part is not None:
        has_whole_row = (np.bincount(batch.node, batch.part == 1, n_nodes) > 0).tolist()
    return list(map(Rows, repeat(batch), range(n_nodes), repeat(batch.depth), summaries, are_pure, has_whole_row))
