"""Count tables for many classes. Most cells would be zero, so the sorted rows stand in for them."""

import numpy as np

from .._support.arrays import Array, before_and_after, changes, places_in_runs, running_sums, sort_with_order
from .blocks import ColumnBlock, NodeBlock
from .tables import CountTables, Layout


class SparseTables(CountTables):
    """For any impurity that adds up one term for each class."""

    def __init__(
        self,
        columns: ColumnBlock,
        nodes: NodeBlock,
        layout: Layout,
        running_rows: Array | None,
        classes: Array,
        counts: Array | None,
    ) -> None:
        """`classes` is (columns, rows), in the order of the keys. A row with no value has a class past the last."""
        super().__init__(columns, nodes, layout, running_rows)
        assert layout.key_starts is not None
        if self.has_missing:
            classes = np.minimum(classes, self.n_classes)
            counts = (classes.ravel() < self.n_classes).astype(np.int64) if counts is None else counts
        self.classes, self.counts, self.key_starts, self.n_nodes = classes, counts, layout.key_starts, len(nodes.n)
        self.running = self.key_starts if counts is None else running_sums(counts).take(self.key_starts)
        self.node_counts = None if self.has_missing else self._table(slice(classes.shape[1]), self._rows_per_node())

    def known_counts(self) -> Array:
        if self.node_counts is not None:  # with no value missing, every column has its node's counts
            return self.node_counts.take(self.layout.node, axis=1)
        return self._table(slice(None), np.diff(self.key_starts[self.bounds]))

    def counts_of(self, values: Array) -> Array:
        sizes = self.key_starts[values + 1] - self.key_starts[values]
        return self._table(self.key_starts[values].repeat(sizes) + places_in_runs(sizes), sizes)

    def by_value(self) -> tuple[Array, Array]:
        new_cell = np.append(changes(self.classes), True)
        new_cell[self.key_starts] = True
        cells, counts = new_cell.nonzero()[0], np.diff(self.running).astype(self.dtype, copy=False)
        in_cells = np.diff(cells if self.counts is None else running_sums(self.counts)[cells]).astype(
            self.dtype, copy=False
        )
        return counts, self.settings.impurity.total(in_cells, cells.searchsorted(self.key_starts[:-1]), counts)

    def by_threshold(self) -> tuple[Array, Array]:
        """Moving a threshold past a row changes the term of that row's class alone, on each side.

        So running sums of those changes give the terms at every threshold in one pass, however many classes there are.
        """
        impurity, width, n_rows = self.settings.impurity, self.n_classes + 1, self.classes.shape[1]
        nodes = np.arange(0, self.n_nodes * width, width, dtype=self.classes.dtype).repeat(self._rows_per_node())
        by_class, order = sort_with_order(self.classes + nodes, self.n_nodes * width)
        order += np.arange(0, order.size, n_rows)[:, None]
        if self.counts is None:  # then every column has the same changes, in another order
            by_class, running = by_class[:1], np.arange(n_rows + 1)
        else:
            running = running_sums(self.counts.take(order.ravel(), mode="wrap"))
        class_bounds = np.append(changes(by_class), True).nonzero()[0]

        # For each row: its class's count on each side just after the threshold has passed it, and just before.
        after = before_and_after(running, class_bounds, np.diff(class_bounds), self.dtype)
        moved = np.diff(running).astype(self.dtype, copy=False)
        before = np.array([after[0] - moved, after[1] + moved])
        scale = 2.0**61 / max(
            float(impurity.term(self.n.max(keepdims=True)).item()), 1.0
        )  # as integers, changes add up exactly
        change = (impurity.term(after) * scale).astype(np.int64) - (impurity.term(before) * scale).astype(np.int64)

        in_key_order, sums = np.empty(order.size, np.int64), np.empty((2, len(self.key_starts)), np.int64)
        for side in range(2):
            in_key_order[order] = change[side].reshape(by_class.shape)
            sums[side] = running_sums(in_key_order).take(self.key_starts, mode="wrap")
        # The left side has no terms where a table begins, and the right side has none where it ends.
        terms = sums[:, 1:] - np.array([sums[0, self.starts], sums[1, self.ends]]).repeat(self.sizes, axis=1)
        sides = before_and_after(self.running, self.bounds, self.sizes, self.dtype)
        impurities = impurity.from_terms(sides, terms * (1 / scale))
        return sides, impurities[0] + impurities[1]

    def _rows_per_node(self) -> Array:
        return np.diff(self.key_starts[self.bounds[: self.n_nodes + 1]])

    def _table(self, keys: Array | slice, sizes: Array) -> Array:
        """(classes, runs): the counts in some runs of keys."""
        n = len(sizes)
        cells = self.classes.ravel()[keys].astype(np.intp) * n + np.arange(n).repeat(sizes)
        table = np.bincount(cells, None if self.counts is None else self.counts[keys], (self.n_classes + 1) * n)
        return table.reshape(-1, n)[:-1].astype(self.dtype, copy=False)
