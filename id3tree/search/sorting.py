"""Count by sorting.

A key's bits are, from the highest: | node | value | class |. So in key order the tables lie end to end, each sorted by
value, and a new value begins wherever the bits above the class change.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array, before_and_after, changes, places_in_runs, running_sums, sort_with_order
from ..information import ERROR
from .blocks import ColumnBlock, NodeBlock
from .tables import CountTables, DenseTables, Layout

_WORTH_SKIPPING = 2000  # keys
_SPARE_BITS = 16  # scaled weights drop this many bits, or their running sums would overflow


def count_by_sorting(columns: ColumnBlock, nodes: NodeBlock, every_threshold: bool) -> Iterator[CountTables]:
    settings, rows_per_node = nodes.settings, np.bincount(nodes.node)
    # Under the error criterion a threshold inside a stretch can tie with the best, and so win as the lowest.
    may_skip = columns.takes_thresholds is True and not every_threshold and settings.impurity is not ERROR
    counts_rows = settings.min_samples_leaf > 1
    may_skip &= nodes.second is None and not (counts_rows and nodes.counts is not None)
    least_side = max(settings.min_branch, settings.side_cap, settings.min_samples_leaf if counts_rows else 0)
    for first_column, keys, (counts, second, parts) in _sorted_keys(columns, nodes):
        column, node = np.divmod(np.arange(len(keys) * len(nodes.n)), len(nodes.n))
        first_key = running_sums(rows_per_node[node], np.intp)  # of each candidate
        values, classes = keys.ravel() >> columns.class_bits, keys.ravel() & (1 << columns.class_bits) - 1
        is_known = classes < (1 << columns.class_bits) - 1 if columns.has_missing else np.array(True)
        if columns.has_missing and (counts is not None or least_side):  # a row with no value counts nothing
            counts = is_known * (1 if counts is None else counts)
        new_value = np.empty(keys.size + 1, bool)
        np.not_equal(values[1:], values[:-1], out=new_value[1:-1])
        new_value[first_key] = True

        unlisted: Array | int = 0
        if may_skip and keys.size > _WORTH_SKIPPING:
            hopeless = inside_one_class(new_value, classes, first_key)
            if least_side:  # this may forbid a stretch's end, so the thresholds near the node's ends must stay
                margin = np.minimum(least_side / nodes.weight, 1) * nodes.n
                hopeless &= far_from_ends(counts, first_key, margin[node])
            if settings.choice_penalty:
                unlisted = np.add.reduceat(hopeless, first_key[:-1], dtype=np.int32)
            new_value[:-1] ^= hopeless
        key_starts = new_value.nonzero()[0]

        offsets = node.astype(np.int64, copy=False) << columns.value_bits
        layout = Layout(node, column + first_column, key_starts.searchsorted(first_key), values, offsets, key_starts)
        running_rows = key_starts if counts_rows else None
        if counts_rows and (parts is not None or columns.has_missing):
            running_rows = running_sums(is_known * (1 if parts is None else parts), float)[key_starts]
        tables: DenseTables | SparseTables
        may_be_sparse = settings.impurity.combine is np.add and second is None
        if may_be_sparse and _many_classes(nodes.n_classes, keys.size, len(key_starts)):
            tables = SparseTables(classes.reshape(keys.shape), counts, columns, nodes, layout, running_rows)
        else:
            tables = DenseTables(columns, nodes, layout, running_rows)
            second = second * is_known if second is not None and columns.has_missing else second
            tables.running = _running_counts(classes, counts, second, key_starts, nodes.n_classes, columns.has_missing)
        tables.unlisted = unlisted
        yield tables


def _sorted_keys(columns: ColumnBlock, nodes: NodeBlock) -> Iterator[tuple[int, Array, list[Array | None]]]:
    """For a few columns at a time: the first; their (columns, rows) keys, sorted; and what each key amounts to."""
    bits = columns.value_bits + columns.class_bits
    limit = len(nodes.n) << bits
    node_and_class: Array = nodes.node.astype(np.int32 if limit < 2**31 else np.int64)
    node_and_class <<= bits
    node_and_class |= nodes.y
    amounts = [None if array is None else array.astype(np.int64) for array in (nodes.counts, nodes.second)]
    amounts.append(nodes.part)
    step = max(1, 2 * BLOCK // len(nodes.row))
    for first in range(0, len(columns.columns), step):
        keys = columns.keys[first : first + step].take(nodes.row, axis=1, mode="wrap")  # "wrap" skips a bounds check
        keys = keys.astype(node_and_class.dtype, copy=False)
        keys |= node_and_class
        if nodes.counts is None and nodes.part is None:
            keys.sort()
            yield first, keys, amounts
        else:
            keys, order = sort_with_order(keys, limit)
            yield first, keys, [None if array is None else array.take(order.ravel(), mode="wrap") for array in amounts]


def _many_classes(n_classes: int, n_keys: int, n_values: int) -> bool:
    """Whether dense tables, which take a pass for each class, would be the slower. The numbers were found by timing."""
    return n_classes * (n_keys + 4 * n_values) > 8 * (n_keys + n_values) + 30_000


def _running_counts(
    classes: Array, counts: Array | None, second: Array | None, key_starts: Array, n_classes: int, has_missing: bool
) -> Array:
    """(classes, values + 1): each class's count before each value. The first class is all that the others are not."""
    running = np.empty((n_classes, len(key_starts)), np.int64)
    if counts is not None:
        running[0] = running_sums(counts).take(key_starts, mode="wrap")
    else:
        running[0] = running_sums(classes < n_classes, np.int32).take(key_starts) if has_missing else key_starts
    for label in range(1, n_classes):
        is_label = classes if n_classes == 2 and not has_missing else classes == label
        if counts is None:
            sums = running_sums(is_label, np.int32)
        else:
            sums = running_sums(counts * is_label if second is None else second)
        running[label] = sums.take(key_starts, mode="wrap")
        running[0] -= running[label]
    return running


def inside_one_class(new_value: Array, classes: Array, first_key: Array) -> Array:
    """True for the threshold before a key, if the keys on both sides have one class, and each has its own value.

    Such a threshold needs no score, since the best never lies inside a stretch of one class (Fayyad and Irani, 1992).
    `first_key` says where each candidate's sorted keys begin.
    """
    inside: Array = new_value[:-1] & new_value[1:]
    inside[1:] &= new_value[:-2]
    inside[1:] &= classes[1:] == classes[:-1]
    inside[first_key[:-1]] = False
    return inside


def far_from_ends(counts: Array | None, first_key: Array, margin: Array) -> Array:
    """True for the threshold before a key, if it and its neighbours leave a count of `margin` on each side."""
    if counts is None:
        margin = margin.astype(np.intp) + 2
        start, stop = first_key[:-1] + margin, first_key[1:] - margin
    else:
        dropped = _SPARE_BITS if counts.max() > 1 else 0
        running, margin = running_sums(counts >> dropped), (margin.astype(np.int64) >> dropped) + 1
        start = running.searchsorted(running[first_key[:-1]] + margin) + 1
        stop = running.searchsorted(running[first_key[1:]] - margin) - 1
    start = np.minimum(start, first_key[1:])
    stop = np.maximum(stop, start)
    near_far_near = np.array([start - first_key[:-1], stop - start, first_key[1:] - stop]).T.ravel()
    return (np.arange(len(near_far_near)) % 3 == 1).repeat(near_far_near)


class SparseTables(CountTables):
    """For many classes, where most cells would be zero. The sorted rows stand in for them, if the impurity is a sum."""

    def __init__(self, classes: Array, counts: Array | None, *as_for_any_tables: Any) -> None:
        """`classes` is (columns, rows), in the order of the keys. A row with no value has a class past the last."""
        super().__init__(*as_for_any_tables)
        assert self.layout.key_starts is not None
        if self.has_missing:
            classes = np.minimum(classes, self.n_classes)
            counts = (classes.ravel() < self.n_classes).astype(np.int64) if counts is None else counts
        self.classes, self.counts = classes, counts
        self.key_starts, self.n_nodes = self.layout.key_starts, len(self.nodes.n)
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
        cells, counts = new_cell.nonzero()[0], np.diff(self.running).astype(self.dtype, copy=False)
        before_cells = cells if self.counts is None else running_sums(self.counts)[cells]
        in_cells = np.diff(before_cells).astype(self.dtype, copy=False)
        return counts, self.settings.impurity.total(in_cells, cells.searchsorted(self.key_starts[:-1]), counts)

    def by_threshold(self, extra: Array | None = None) -> tuple[Array, Array]:
        """Moving a threshold past a row changes the term of that row's class alone, on each side.

        So running sums of those changes give the terms at every threshold in one pass, however many classes there are.
        """
        impurity, width, n_rows = self.settings.impurity, self.n_classes + 1, self.classes.shape[1]
        nodes = np.arange(0, self.n_nodes * width, width, dtype=self.classes.dtype).repeat(np.bincount(self.nodes.node))
        by_class, order = sort_with_order(self.classes + nodes, self.n_nodes * width)
        order += np.arange(0, order.size, n_rows)[:, None]
        if self.counts is None:  # then every column has the same changes, in another order
            by_class, running = by_class[:1], np.arange(n_rows + 1)
        else:
            running = running_sums(self.counts.take(order.ravel(), mode="wrap"))
        class_bounds = np.append(changes(by_class), True).nonzero()[0]

        # For each row: its class's count on each side just after the threshold has passed it, and just before.
        after = before_and_after(running, class_bounds, np.diff(class_bounds), self.dtype)
        if extra is not None:
            column, node_and_class = class_bounds[:-1] // n_rows, by_class.ravel()[class_bounds[:-1]]
            padded = np.concatenate([extra, extra[:1] * 0])  # for the class of the rows with no value
            to_add = padded[node_and_class % width, column * self.n_nodes + node_and_class // width]
            after += to_add.repeat(np.diff(class_bounds))
        moved = np.diff(running).astype(self.dtype, copy=False)
        before = np.array([after[0] - moved, after[1] + moved])
        greatest_term = float(impurity.term(self.n.max(keepdims=True)).item())
        scale = 2.0**61 / max(greatest_term, 1.0)  # as integers, changes add up exactly
        change = (impurity.term(after) * scale).astype(np.int64) - (impurity.term(before) * scale).astype(np.int64)

        in_key_order, sums = np.empty(order.size, np.int64), np.empty((2, len(self.key_starts)), np.int64)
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
