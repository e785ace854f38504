"""Count tables for many classes. Most cells would be zero, so the sorted rows stand in for them."""

import numpy as np

from .._support.arrays import Array, before_and_after, changes, places_in_runs, running_sums, sort_with_order
from ..information import total_entropy
from .pieces import Pieces
from .tables import CountTables, Lines


class SparseTables(CountTables):
    def __init__(self, lines: Lines, pieces: Pieces, classes: Array, counts: Array | None, has_missing: bool) -> None:
        """`classes` is (columns, pieces), in the order of the keys. A row with no value has a class past the last."""
        super().__init__(lines, pieces)
        assert lines.edges is not None
        if has_missing:
            classes = np.minimum(classes, self.n_classes)
            counts = (classes.ravel() < self.n_classes).astype(np.int64) if counts is None else counts
        self.classes, self.counts, self.edges, self.n_nodes = classes, counts, lines.edges, len(pieces.count)
        self.running = self.edges if counts is None else running_sums(counts).take(self.edges)  # (lines + 1,)

    def _class_totals(self) -> Array:
        return self._table(slice(None), np.diff(self.edges[self.lines.bounds]))

    def whole(self, lines: Array) -> Array:
        sizes = self.edges[lines + 1] - self.edges[lines]
        return self._table(self.edges[lines].repeat(sizes) + places_in_runs(sizes), sizes)

    def _table(self, keys: Array | slice, sizes: Array) -> Array:
        """(classes, runs): the counts in some runs of keys."""
        n = len(sizes)
        cells = self.classes.ravel()[keys] * np.intp(n) + np.arange(n).repeat(sizes)
        table = np.bincount(cells, None if self.counts is None else self.counts[keys], (self.n_classes + 1) * n)
        return table.reshape(-1, n)[:-1].astype(np.int64, copy=False)

    def each_line(self) -> tuple[Array, Array]:
        new_cell = np.append(changes(self.classes), True)
        new_cell[self.edges] = True
        cells, counts = new_cell.nonzero()[0], np.diff(self.running)
        in_cells = np.diff(cells if self.counts is None else running_sums(self.counts)[cells])
        return counts, total_entropy(in_cells, cells.searchsorted(self.edges[:-1]), counts)

    def cuts(self) -> tuple[Array, Array]:
        """Gain is symmetric: it is also H(side) - H(side | class), which has one term for each class.

        Moving the cut past a row changes the term of that row's class alone. So a running sum of those changes
        scores every cut in one pass, however many classes there are.
        """
        width, n_pieces = self.n_classes + 1, self.classes.shape[1]
        node_sizes = np.diff(self.edges[self.lines.bounds[: self.n_nodes + 1]])
        nodes = np.arange(0, self.n_nodes * width, width, dtype=self.classes.dtype).repeat(node_sizes)
        by_class, order = sort_with_order(self.classes + nodes, self.n_nodes * width)
        order += np.arange(0, order.size, n_pieces)[:, None]
        if self.counts is None:  # then every column has the same terms, in another order
            by_class, running = by_class[:1], np.arange(n_pieces + 1)
        else:
            running = running_sums(self.counts.take(order.ravel(), mode="wrap"))
        runs = np.append(changes(by_class), True).nonzero()[0]

        scale = 2.0**60 / self.count.max()  # as whole numbers, the changes add up exactly
        term = (total_entropy(before_and_after(running, runs, np.diff(runs))) * scale).astype(np.int64)
        term[1:] -= term[:-1].copy()  # a term is 0 before its class's first row and after its last
        change = np.empty(order.size, np.int64)
        change[order] = term.reshape(by_class.shape)
        sides = before_and_after(self.running, self.lines.bounds, self.sizes)
        gain = total_entropy(sides)
        gain -= running_sums(change).take(self.edges[1:], mode="wrap") * (1 / scale)
        return gain, sides
