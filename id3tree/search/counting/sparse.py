"""Count tables for many classes, where most cells would be zero. The sorted rows stand in for the cells.

This works for an impurity that is a sum with one term for each class, as entropy and Gini are.
"""

from functools import cached_property

import numpy as np

from ..._support.arrays import (
    Array,
    before_and_after,
    changes,
    positions_in_runs,
    running_sums,
    sort_with_order,
    sums_in_runs,
)
from .blocks import ColumnBlock
from .node_blocks import NodeBlock
from .sorted_rows import SortedRows
from .tables import CountTables, Layout

_GREATEST_SCALED_TERM = 2.0**61  # terms are scaled to integers, whose sums are exact


class SparseTables(CountTables):
    def __init__(self, columns: ColumnBlock, nodes: NodeBlock, layout: Layout, rows: SortedRows) -> None:
        super().__init__(columns, nodes, layout)
        assert layout.key_starts is not None
        self.line_starts = layout.key_starts  # (values + 1,): where each line's rows begin
        self.row_classes = rows.classes.reshape(-1, len(nodes.row))  # (columns, rows)
        self.row_counts = rows.counts
        if rows.is_known is not None:  # the rows with no value make one more class, which counts nothing
            self.row_classes = np.minimum(self.row_classes, self.n_classes)
            if self.row_counts is None:
                self.row_counts = rows.is_known.astype(np.int64)
        self.running_sizes = self._count_before(self.line_starts)

    @cached_property
    def known_counts(self) -> Array:
        if not self.has_missing:
            return self.nodes.class_counts.take(self.layout.node, 1)
        return self._counts_in_runs(slice(None), np.diff(self.line_starts[self.layout.bounds]))

    def counts_of(self, values: Array) -> Array:
        starts = self.line_starts[values.ravel()]
        n_rows = self.line_starts[values.ravel() + 1] - starts
        return self._counts_in_runs(positions_in_runs(starts, n_rows), n_rows).reshape(self.n_classes, *values.shape)

    def by_value(self) -> tuple[Array, Array]:
        """(values,) twice: the count of each value, and the total impurity of its classes."""
        # Within a line the rows are sorted by class, so each cell that is not zero is a run of rows.
        begins_cell = np.append(changes(self.row_classes), True)
        begins_cell[self.line_starts] = True
        cell_starts = begins_cell.nonzero()[0]
        cells = np.diff(self._count_before(cell_starts)).astype(self.dtype, copy=False)
        sizes = np.diff(self.running_sizes).astype(self.dtype, copy=False)
        first_cells = cell_starts.searchsorted(self.line_starts[:-1])
        return sizes, self.settings.impurity.total_in_runs(cells, first_cells, sizes)

    def by_threshold(self, extra: Array | None) -> tuple[Array, Array]:
        """(2, values) twice: the count on each side of each threshold, and the total impurity there.

        Moving a threshold past a row changes the term of that row's class alone, on each side. So running sums of
        those changes give the sum of the terms at every threshold in one pass, however many classes there are.
        """
        impurity = self.settings.impurity
        greatest_term = float(impurity.term(self.n.max(keepdims=True)).item())
        scale = _GREATEST_SCALED_TERM / max(greatest_term, 1.0)
        sums = self._running_changes(extra, scale)

        # The left side has no terms where a table begins, and the right side has none where it ends.
        at_zero = np.array([sums[0, self.starts], sums[1, self.layout.bounds[1:]]])
        terms: Array = (sums[:, 1:] - at_zero.repeat(self.lengths, axis=1)) * (1 / scale)
        known = sums_in_runs(self.running_sizes, self.layout.bounds, self.dtype)
        sizes = before_and_after(self.running_sizes, self.starts, self.lengths, known)
        if extra is not None:
            sizes += np.add.reduce(extra).repeat(self.lengths)
            terms += np.add.reduce(impurity.term(extra)).repeat(self.lengths)
        return sizes, impurity.from_terms(sizes, terms)

    def _running_changes(self, extra: Array | None, scale: float) -> Array:
        """(2, values + 1): for each side, the sum of the scaled changes that the rows above each line make."""
        # Sort each candidate's rows by class. Within a class they stay in the order of their values.
        n_nodes = len(self.nodes.n)
        n_rows = self.row_classes.shape[1]
        width = self.n_classes + 1
        node = np.arange(n_nodes, dtype=self.row_classes.dtype).repeat(np.bincount(self.nodes.node))
        node_and_class, order = sort_with_order(self.row_classes + node * width, n_nodes * width)
        order += np.arange(0, order.size, n_rows)[:, None]  # positions among the rows of all the columns
        if self.row_counts is None:  # then every column has the same changes, in another order, so one will do
            node_and_class = node_and_class[:1]
            running = np.arange(n_rows + 1)
        else:
            running = running_sums(self.row_counts.take(order.ravel(), mode="wrap"))
        class_bounds = np.append(changes(node_and_class), True).nonzero()[0]
        rows_in_class = np.diff(class_bounds)

        # For each row: its class's count on each side just after the threshold has passed it, and just before.
        after = before_and_after(
            running, class_bounds[:-1], rows_in_class, sums_in_runs(running, class_bounds, self.dtype)
        )
        if extra is not None:
            its_node, its_class = np.divmod(node_and_class.ravel()[class_bounds[:-1]], width)
            its_candidate = class_bounds[:-1] // n_rows * n_nodes + its_node
            with_missing_class = np.pad(extra, ((0, 1), (0, 0)))
            after += with_missing_class[its_class, its_candidate].repeat(rows_in_class)
        moved = np.diff(running).astype(self.dtype, copy=False)
        before = np.array([after[0] - moved, after[1] + moved])
        term = self.settings.impurity.term
        change = (term(after) * scale).astype(np.int64) - (term(before) * scale).astype(np.int64)

        # Put the changes back in the order of the values, and add them up.
        in_value_order = np.empty(order.size, np.int64)
        sums = np.empty((2, len(self.line_starts)), np.int64)
        for side in range(2):
            in_value_order[order] = change[side].reshape(node_and_class.shape)
            sums[side] = running_sums(in_value_order).take(self.line_starts, mode="wrap")
        return sums

    def _count_before(self, positions: Array) -> Array:
        return positions if self.row_counts is None else running_sums(self.row_counts).take(positions)

    def _counts_in_runs(self, rows: Array | slice, n_rows: Array) -> Array:
        """(classes, runs): the counts in some runs of rows."""
        n_runs = len(n_rows)
        cells = self.row_classes.ravel()[rows].astype(np.intp) * n_runs + np.arange(n_runs).repeat(n_rows)
        amounts = None if self.row_counts is None else self.row_counts[rows]
        table = np.bincount(cells, amounts, (self.n_classes + 1) * n_runs).reshape(-1, n_runs)
        return table[:-1].astype(self.dtype, copy=False)
