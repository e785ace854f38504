"""The training rows at a node. The rows of many nodes are stored together, in a `Batch`, for NumPy to work on."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from .._support.arrays import Array, places_in_runs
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
    are_pure: bool  # whether they all have the same target
    has_whole_row: bool

    def alone(self) -> "Batch":
        """A batch of just these rows."""
        return self.batch.of_nodes([self.at])


@dataclass(slots=True, eq=False)
class Batch:
    """The rows of some nodes at one depth. A row with a missing value can be in several nodes, in part."""

    table: Table
    settings: Settings
    depth: int
    row: Array  # (rows,): a position in the table
    node: Array  # (rows,): the node that holds it, counting from 0 within the batch
    part: Array | None  # (rows,): how much of the row is here, or None while all are whole
    row_weight: Array | None  # (rows,): the weight of the whole row, or None if all weigh 1
    counts: Array  # (nodes, classes)
    shared: dict[str, Any] = field(default_factory=dict)  # what the search works out once for the whole table
    _last_picked: tuple[list[int], "Batch"] | None = None

    @property
    def weights(self) -> Array | None:
        """(rows,): how much each counts here, or None if all count 1."""
        if self.part is None or self.row_weight is None:
            return self.row_weight if self.part is None else self.part
        weights: Array = self.part * self.row_weight
        return weights

    def of_nodes(self, nodes: list[int]) -> "Batch":
        """A batch of some of the nodes, in the order given. A node may be given twice, to try two splits on it."""
        if self._last_picked and self._last_picked[0] == nodes:  # the search and the partition ask for the same
            return self._last_picked[1]
        if nodes == list(range(len(self.counts))):
            return self
        at = np.array(nodes)
        if len(set(nodes)) == len(nodes):
            place = np.zeros(len(self.counts), np.intp)
            place[at] = np.arange(1, len(nodes) + 1)
            node = place.take(self.node)
            kept = (node > 0).nonzero()[0]
            node = node.take(kept)
            node -= 1
        else:
            sizes = np.bincount(self.node, minlength=len(self.counts))
            starts, sizes = (sizes.cumsum() - sizes)[at], sizes[at]
            kept = self.node.argsort(kind="stable")[starts.repeat(sizes) + places_in_runs(sizes)]
            node = np.arange(len(nodes)).repeat(sizes)
        part = None if self.part is None else self.part.take(kept)
        row_weight = None if self.row_weight is None else self.row_weight.take(kept)
        row, counts = self.row.take(kept), self.counts.T.take(at, 1).T
        picked = Batch(self.table, self.settings, self.depth, row, node, part, row_weight, counts, self.shared)
        self._last_picked = nodes, picked
        return picked


def root_rows(table: Table, settings: Settings, samples: list[tuple[Array, Array | None]] | None = None) -> list[Rows]:
    """The rows at the root of one tree for each sample of (rows, weights); by default, for the whole table."""
    rows, weights = zip(*samples or [(np.arange(len(table.y)), table.weights)])
    node, row_weight = np.arange(len(rows)).repeat(list(map(len, rows))), None
    if any(given is not None for given in weights):
        row_weight = np.concatenate([np.ones(len(r)) if given is None else given for r, given in zip(rows, weights)])
    return rows_of_nodes(Batch(table, settings, 0, np.concatenate(rows), node, None, row_weight, node[:0]), len(rows))


def rows_of_nodes(batch: Batch, n_nodes: int) -> list[Rows]:
    """Fill in a new batch's `counts`, and describe each of its nodes."""
    y, preferred = batch.table.y.take(batch.row), batch.settings.preferred_class
    summaries, pure, batch.counts = batch.table.target.summarise(
        y, batch.node, n_nodes, batch.weights, batch.part, preferred
    )
    whole = repeat(True) if batch.part is None else (np.bincount(batch.node, batch.part == 1, n_nodes) > 0).tolist()
    return list(map(Rows, repeat(batch), range(n_nodes), repeat(batch.depth), summaries, pure, whole))
