"""Count tables for many classes."""

from typing import Any

import numpy as np

from ..._support.arrays import Array, before_and_after, changes, places_in_runs, running_sums, sort_with_order
from ..tables import CountTables


class SparseTables(CountTables):
    """For many classes, where most cells would be zero. The sorted rows stand in for them, if the impurity is a sum."""

    def __init__(self, classes: Array, counts: Array | None, *as_for_any_tables: Any) -> None:
        """`classes` is (columns, rows), in the order of the keys. A row with no value has a class past the last."""
        super().__init__(*as_for_any_tables)
        assert self.layout.key_starts is not None
        if self.has_missing:
            classes = np.minimum(classes, self.n_classes)
            counts = (classes.ravel() < self.n_classes).astype(np.int64) if counts is None else counts
        self.classes = classes
        self.counts = counts
        self.key_starts = self.layout.key_starts
        self.n_nodes = len(self.nodes.n)
        self.running = self.key_starts if counts is None else running_sums(counts).take(self.key_starts)

    def known_counts(self) -> Array:
        if not self.has_missing:
            return self.node_counts()
        return self._table(slice(None), np.diff(self.key_starts[self.bounds]))

    def counts_of(self, values: Array) -> Array:
        sizes = self.key_starts[values + 1] - self.key_starts[values]
        return self._table(self.key_starts[values].repeat(sizes) + places_in_runs(sizes), sizes)

    def by_value(self) -> tuple[Array, Array]:
        new_cell = np.append(changes(self.classes), True)
        new_cell[self.key_starts] = True
        cells = new_cell.nonzero()[0]
        counts = np.diff(self.running).astype(self.dtype, copy=False)
        before_cells = cells if self.counts is None else running_sums(self.counts)[cells]
        in_cells = np.diff(before_cells).astype(self.dtype, copy=False)
        return counts, self.settings.impurity.total(in_cells, cells.searchsorted(self.key_starts[:-1]), counts)

    def by_threshold(self, extra: Array | None = None) -> tuple[Array, Array]:
        """Moving a threshold past a row changes the term of that row's class alone, on each side.

        So running sums of those changes give the terms at every threshold in one pass, however many classes there are.
        """
        impurity = self.settings.impurity
        width = self.n_classes + 1
        n_rows = self.classes.shape[1]
        nodes = np.arange(0, self.n_nodes * width, width, dtype=self.classes.dtype).repeat(np.bincount(self.nodes.node))
        by_class, order = sort_with_order(self.classes + nodes, self.n_nodes * width)
        order += np.arange(0, order.size, n_rows)[:, None]
        if self.counts is None:  # then every column has the same changes, in another order
            by_class = by_class[:1]
            running = np.arange(n_rows + 1)
        else:
            running = running_sums(self.counts.take(order.ravel(), mode="wrap"))
        class_bounds = np.append(changes(by_class), True).nonzero()[0]

        # For each row: its class's count on each side just after the threshold has passed it, and just before.
        after = before_and_after(running, class_bounds, np.diff(class_bounds), self.dtype)
        if extra is not None:
            column = class_bounds[:-1] // n_rows
            node_and_class = by_class.ravel()[class_bounds[:-1]]
            padded = np.concatenate([extra, extra[:1] * 0])  # for the class of the rows with no value
            to_add = padded[node_and_class % width, column * self.n_nodes + node_and_class // width]
            after += to_add.repeat(np.diff(class_bounds))
        moved = np.diff(running).astype(self.dtype, copy=False)
        before = np.array([after[0] - moved, after[1] + moved])
        greatest_term = float(impurity.term(self.n.max(keepdims=True)).item())
        scale = 2.0**61 / max(greatest_term, 1.0)  # as integers, changes add up exactly
        change = (impurity.term(after) * scale).astype(np.int64) - (impurity.term(before) * scale).astype(np.int64)

        in_key_order = np.empty(order.size, np.int64)
        sums = np.empty((2, len(self.key_starts)), np.int64)
        for side in range(2):
            in_key_order[order] = change[side].reshape(by_class.shape)
            sums[side] = running_sums(in_key_order).take(self.key_starts, mode="wrap")
        # The left side has no terms where a table begins, and the right side has none where it ends.
        exact = sums[:, 1:] - np.array([sums[0, self.starts], sums[1, self.ends]]).repeat(self.sizes, axis=1)
        sides = before_and_after(self.running, self.bounds, self.sizes, self.dtype)
        terms: Array = exact * (1 / scale)
        if extra is not None:
            sides += np.add.reduce(extra).repeat(self.sizes)
            terms += np.add.reduce(impurity.term(extra)).repeat(self.sizes)
        return sides, impurity.from_terms(sides, terms)

    def _table(self, keys: Array | slice, sizes: Array) -> Array:
        """(classes, runs): the counts in some runs of keys."""
        n = len(sizes)
        cells = self.classes.ravel()[keys].astype(np.intp) * n + np.arange(n).repeat(sizes)
        table = np.bincount(cells, None if self.counts is None else self.counts[keys], (self.n_classes + 1) * n)
        return table.reshape(-1, n)[:-1].astype(self.dtype, copy=False)
