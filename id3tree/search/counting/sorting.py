"""Count by sorting.

A key's bits are, from the highest: | node | value | class |. So in key order the tables lie end to end, each sorted by
value, and a new value begins wherever the bits above the class change.
"""

from collections.abc import Iterator

import numpy as np

from ..._support.arrays import BLOCK, Array, running_sums, sort_with_order
from ...information import ERROR
from ..tables import CountTables, DenseTables, Layout
from .blocks import ColumnBlock, NodeBlock
from .sparse import SparseTables

_WORTH_SKIPPING = 2000  # keys
_SPARE_BITS = 16  # scaled weights drop this many bits, or their running sums would overflow


def count_by_sorting(columns: ColumnBlock, nodes: NodeBlock, every_threshold: bool) -> Iterator[CountTables]:
    settings = nodes.settings
    rows_per_node = np.bincount(nodes.node)
    # Under the error criterion a threshold inside a stretch can tie with the best, and so win as the lowest.
    may_skip = columns.takes_thresholds is True and not every_threshold and settings.impurity is not ERROR
    counts_rows = settings.min_samples_leaf > 1
    may_skip &= nodes.second is None and not (counts_rows and nodes.counts is not None)
    least_side = max(settings.min_branch, settings.side_cap, settings.min_samples_leaf if counts_rows else 0)
    for first_column, keys, (counts, second, parts) in _sorted_keys(columns, nodes):
        column, node = np.divmod(np.arange(len(keys) * len(nodes.n)), len(nodes.n))
        first_key = running_sums(rows_per_node[node], np.intp)  # of each candidate
        values = keys.ravel() >> columns.class_bits
        classes = keys.ravel() & (1 << columns.class_bits) - 1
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
        start = first_key[:-1] + margin
        stop = first_key[1:] - margin
    else:
        dropped = _SPARE_BITS if counts.max() > 1 else 0
        running = running_sums(counts >> dropped)
        margin = (margin.astype(np.int64) >> dropped) + 1
        start = running.searchsorted(running[first_key[:-1]] + margin) + 1
        stop = running.searchsorted(running[first_key[1:]] - margin) - 1
    start = np.minimum(start, first_key[1:])
    stop = np.maximum(stop, start)
    near_far_near = np.array([start - first_key[:-1], stop - start, first_key[1:] - stop]).T.ravel()
    return (np.arange(len(near_far_near)) % 3 == 1).repeat(near_far_near)
