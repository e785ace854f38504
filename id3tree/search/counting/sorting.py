"""Count by sorting.

A key's bits are, from the highest: | node | value | class |. So in key order a column's tables lie end to end, each
sorted by value, and a new line of a table begins wherever the bits above the class change.
"""

from collections.abc import Iterator

import numpy as np

from ..._support.arrays import BLOCK, Array, running_sums, sort_with_order
from .blocks import ColumnBlock
from .node_blocks import NodeBlock
from .skipping import hopeless_thresholds, least_side, may_skip
from .sorted_rows import SortedRows
from .sparse import SparseTables
from .tables import CountTables, Layout

_WORTH_SKIPPING = 2000  # keys
_FEW_CLASSES = 3


def count_by_sorting(columns: ColumnBlock, nodes: NodeBlock, every_threshold: bool) -> Iterator[CountTables]:
    """The tables of a few columns at a time. Hopeless thresholds are left out, unless every one is asked for."""
    skips = not every_threshold and may_skip(columns, nodes)
    for rows in _sorted_rows(columns, nodes):
        begins_line = np.empty(len(rows.values) + 1, bool)
        np.not_equal(rows.values[1:], rows.values[:-1], out=begins_line[1:-1])
        begins_line[rows.bounds] = True

        # To leave out a threshold, join the lines on its two sides.
        n_skipped: Array | int = 0
        if skips and len(rows.values) > _WORTH_SKIPPING:
            hopeless = hopeless_thresholds(rows, begins_line, nodes)
            begins_line[:-1] ^= hopeless
            if nodes.settings.choice_penalty:
                n_skipped = np.add.reduceat(hopeless, rows.bounds[:-1], dtype=np.int32)

        tables = _tables(rows, begins_line, columns, nodes)
        tables.n_skipped = n_skipped
        yield tables


def _sorted_rows(columns: ColumnBlock, nodes: NodeBlock) -> Iterator[SortedRows]:
    bits = columns.value_bits + columns.class_bits
    limit = len(nodes.n) << bits
    node_and_class: Array = nodes.node.astype(np.int32 if limit < 2**31 else np.int64)
    node_and_class <<= bits
    node_and_class |= nodes.y
    class_mask = (1 << columns.class_bits) - 1
    rows_per_node = nodes.n.astype(np.intp) if nodes.counts is None else np.bincount(nodes.node)
    counts = nodes.counts if nodes.low_and_high is None else nodes.low_and_high
    counts = None if counts is None else counts.astype(np.int64)

    at_once = max(1, 2 * BLOCK // len(nodes.row))
    for first in range(0, len(columns.columns), at_once):
        keys = columns.keys[first : first + at_once].take(nodes.row, axis=1, mode="wrap")  # "wrap" skips a bounds check
        keys = keys.astype(node_and_class.dtype, copy=False)
        keys |= node_and_class
        if counts is None and nodes.part is None:  # a key says all that there is to say about its row
            keys.sort()
            order = None
        else:
            keys, order = sort_with_order(keys, limit)

        column, node = np.divmod(np.arange(len(keys) * len(nodes.n)), len(nodes.n))
        bounds = running_sums(rows_per_node.take(node), np.intp)
        keys = keys.ravel()
        classes = keys & class_mask
        if columns.class_bits:
            keys >>= columns.class_bits
        rows = SortedRows(node, column + first, bounds, keys, classes)
        if order is not None:
            rows.counts = _in_order(counts, order)
            rows.parts = _in_order(nodes.part, order)
        if columns.has_missing:
            rows.discount_missing(rows.classes < class_mask, needs_counts=least_side(nodes.settings) > 0)
        yield rows


def _in_order(amounts: Array | None, order: Array) -> Array | None:
    return None if amounts is None else amounts.take(order.ravel(), -1, mode="wrap")


def _tables(rows: SortedRows, begins_line: Array, columns: ColumnBlock, nodes: NodeBlock) -> CountTables:
    key_offsets = rows.node.astype(np.int64, copy=False) << columns.value_bits
    if nodes.low_and_high is not None and nodes.settings.min_samples_leaf == 1 and begins_line.all():
        return _a_line_for_each_row(rows, key_offsets, columns, nodes)
    line_starts = begins_line.nonzero()[0]  # where each line's rows begin, and where the last one's end
    layout = Layout(
        rows.node, rows.column, line_starts.searchsorted(rows.bounds), rows.values, key_offsets, line_starts
    )
    may_be_sparse = nodes.settings.impurity.combine is np.add and nodes.low_and_high is None
    if may_be_sparse and _many_classes(nodes.n_classes, len(rows.values), len(line_starts)):
        tables: CountTables = SparseTables(columns, nodes, layout, rows)
    else:
        tables = CountTables(columns, nodes, layout)
        if nodes.low_and_high is not None:
            tables.running_counts = rows.running_count(line_starts)
        elif nodes.n_classes <= _FEW_CLASSES:
            tables.running_counts = _running_counts(rows, line_starts, nodes.n_classes)
        else:
            tables.counts = _counts(rows, begins_line, nodes.n_classes).astype(tables.dtype, copy=False)
    if nodes.settings.min_samples_leaf > 1:
        tables.running_rows = rows.running_rows(line_starts)
    return tables


def _a_line_for_each_row(rows: SortedRows, key_offsets: Array, columns: ColumnBlock, nodes: NodeBlock) -> CountTables:
    """For a target of numbers, where no value repeats within a node. Then there is nothing to join."""
    assert rows.counts is not None
    tables = CountTables(columns, nodes, Layout(rows.node, rows.column, rows.bounds, rows.values, key_offsets))
    tables.running_counts = running_sums(rows.counts)
    return tables


def _many_classes(n_classes: int, n_keys: int, n_values: int) -> bool:
    """Whether tables with a cell for each class and value would be the slower. The numbers were found by timing."""
    return n_classes * n_values > 5 * n_keys + 15_000


def _counts(rows: SortedRows, begins_line: Array, n_classes: int) -> Array:
    """(classes, values). The rows with no value are counted in one more class, which is then dropped."""
    line = running_sums(begins_line[1:-1], np.intp)
    n_lines = line.item(-1) + 1
    classes = rows.classes if rows.is_known is None else np.minimum(rows.classes, n_classes)
    line += classes * np.intp(n_lines)
    return np.bincount(line, rows.counts, (n_classes + 1) * n_lines).reshape(-1, n_lines)[:n_classes]


def _running_counts(rows: SortedRows, line_starts: Array, n_classes: int) -> Array:
    """(classes, values + 1). This takes a pass for each class but the first, which is all that the others are not."""
    running = np.empty((n_classes, len(line_starts)), np.int64)
    running[0] = rows.running_count(line_starts)
    are_zeros_and_ones = n_classes == 2 and rows.is_known is None
    for label in range(1, n_classes):
        is_label = rows.classes if are_zeros_and_ones else rows.classes == label
        sums = running_sums(is_label, np.int32) if rows.counts is None else running_sums(rows.counts * is_label)
        running[label] = sums.take(line_starts, mode="wrap")
        running[0] -= running[label]
    return running
