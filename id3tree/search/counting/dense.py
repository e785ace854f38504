"""Count tables that hold every cell, and how to fill them with one counter, or bin, for each class, node and value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._support.arrays import Array, add_up, before_and_after, running_sums
from ..tables import CountTables
from .blocks import ColumnBlock, NodeBlock


@dataclass(slots=True, eq=False)
class Layout:
    """Which candidate and which value each element of the tables stands for."""

    node: Array  # (candidates,), within the block of nodes
    column: Array  # (candidates,), within the block of columns
    bounds: Array  # (candidates + 1,): where each one's values begin
    keys: Array  # in order: a value's code, plus its candidate's `key_offsets`
    key_offsets: Array  # (candidates,)
    key_starts: Array | None = None  # (values + 1,): where each value's keys begin; None if each has one key


class LaidOutTables(CountTables):
    """What dense and sparse tables share: they know where each value is."""

    def __init__(self, columns: ColumnBlock, nodes: NodeBlock, layout: Layout, running_rows: Array | None) -> None:
        self.settings, self.layout, self.running_rows = nodes.settings, layout, running_rows
        self.node, self.column = (
            layout.node + nodes.first if nodes.first else layout.node,
            columns.columns[layout.column],
        )
        self.bounds, self.starts, self.ends = layout.bounds, layout.bounds[:-1], layout.bounds[1:]
        self.sizes = self.ends - self.starts
        self.n, self.node_weights = nodes.n[layout.node], nodes.weight
        self.n_classes, self.n_table_classes = nodes.n_classes, len(columns.table.classes)
        numeric, self.has_missing = columns.takes_thresholds, columns.has_missing
        self.takes_thresholds = numeric if isinstance(numeric, bool) else numeric[layout.column]
        # Weights are summed as integers, which is exact, and handed on as floats, which can be squared.
        self.dtype = np.intp if nodes.counts is None else np.float64

    @property
    def weight(self) -> Array:
        weight: Array = self.node_weights[self.layout.node]
        return weight

    def codes(self, values: Array, candidates: Array) -> Array:
        keys, starts = self.layout.keys, self.layout.key_starts
        codes: Array = keys[values if starts is None else starts[values]] - self.layout.key_offsets[candidates]
        return codes

    def codes_around(self, values: Array) -> tuple[Array, Array]:
        keys, starts, offsets = self.layout.keys, self.layout.key_starts, self.layout.key_offsets
        after = values + 1 if starts is None else starts[values + 1]
        return keys[after - 1] - offsets, keys.take(after, mode="clip") - offsets


class DenseTables(LaidOutTables):
    """Every cell, as the textbook draws them. Give either the `cells` or their `running` sums; the other follows."""

    @cached_property
    def cells(self) -> Array:
        """(classes, values)."""
        return np.diff(self.running).astype(self.dtype, copy=False)

    @cached_property
    def running(self) -> Array:
        """(classes, values + 1): the counts above each value."""
        return running_sums(self.cells.astype(np.int64, copy=False))

    def known_counts(self) -> Array:
        if "cells" in vars(self):
            return np.add.reduceat(self.cells, self.starts, axis=1)
        at_bounds = self.running.take(self.bounds, 1)
        counts: Array = (at_bounds[:, 1:] - at_bounds[:, :-1]).astype(self.dtype, copy=False)
        return counts

    def counts_of(self, values: Array) -> Array:
        return self.cells.take(values, 1)

    def by_value(self) -> tuple[Array, Array]:
        counts = add_up(self.cells)
        return counts, self.settings.impurity.total(self.cells, n=counts)

    def by_threshold(self) -> tuple[Array, Array]:
        table = before_and_after(self.running, self.bounds, self.sizes, self.dtype)  # (classes, 2, values)
        sides = add_up(table)
        return sides, add_up(self.settings.impurity.total(table, n=sides))


def count_in_bins(columns: ColumnBlock, nodes: NodeBlock) -> DenseTables:
    n_columns, bins_per_class = len(columns.columns), len(nodes.n) * columns.n_values
    keys = (nodes.y * bins_per_class + nodes.node * columns.n_values).repeat(n_columns)
    keys += columns.bins.take(nodes.row, 0).ravel()
    counts = None if nodes.counts is None else nodes.counts.repeat(n_columns)
    counted = np.bincount(keys, counts, nodes.n_classes * bins_per_class).reshape(-1, bins_per_class)

    # Only the values that some row has are kept. One candidate more than there are marks where the last one ends.
    node, column = np.divmod(np.arange(len(nodes.n) * n_columns + 1), n_columns)
    first_bin = node * columns.n_values + columns.offsets[column]
    used = (add_up(counted) > 0).nonzero()[0]
    table, bounds = counted.take(used, 1), used.searchsorted(first_bin)
    if columns.has_missing:  # a candidate's last bin holds its missing values, which count nothing
        last = bounds[1:] - 1
        table[:, last[first_bin[1:] - used[last] == 1]] = 0
    running_rows = None
    if nodes.part is not None:
        rows = np.bincount(keys % bins_per_class, nodes.part.repeat(n_columns))[used]
        running_rows = running_sums(rows * table.any(axis=0), float)
    tables = DenseTables(columns, nodes, Layout(node[:-1], column[:-1], bounds, used, first_bin[:-1]), running_rows)
    tables.cells = table
    return tables
