"""Make the count tables of many candidates at once. Nothing here changes a tree; it is only about speed.

Each row gets one integer *key* for each feature, which says its node, its value and its class. Where few keys are
possible, each gets a counter, or *bin*. Where many are, the keys are sorted (`sorting`). The work is cut into `blocks`
of columns and of nodes that fit the processor's cache.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..._support.arrays import BLOCK, Array, add_up, running_sums
from ...growth.rows import Batch
from ..tables import CountTables, DenseTables, Layout
from .blocks import ColumnBlock, NodeBlock, column_blocks, node_blocks, takes_thresholds
from .sorting import count_by_sorting

# These were found by timing. Bins are the faster up to a few for each key, and sorting is slower with weights.
_FREE_BINS = 15_000
_BINS_PER_KEY = 3
_BINS_PER_WEIGHTED_KEY = 6


def count_tables(batch: Batch) -> Iterator[CountTables]:
    """The table of every usable feature at every node of a batch, a block at a time."""
    if "columns" not in batch.shared:
        batch.shared["columns"] = column_blocks(batch)
    for nodes in node_blocks(batch):
        for columns in batch.shared["columns"]:
            yield from _count(columns, nodes, every_threshold=False)


def count_table(batch: Batch, column: int) -> tuple[CountTables, Array]:
    """One feature's table at a batch's only node, with every value listed; and the class of each of its counts."""
    if (key := f"column {column}") not in batch.shared:
        batch.shared[key] = ColumnBlock(batch.table, [column], [takes_thresholds(batch, column)])
    (nodes,) = node_blocks(batch)
    (tables,) = _count(batch.shared[key], nodes, every_threshold=True)
    classes = np.arange(nodes.n_classes)
    if nodes.second is None:
        classes[nodes.y] = batch.table.y[nodes.row]
    return tables, classes


def _count(columns: ColumnBlock, nodes: NodeBlock, every_threshold: bool) -> Iterable[CountTables]:
    n_keys = len(nodes.row) * len(columns.columns)
    n_bins = nodes.n_classes * len(nodes.n) * columns.n_values
    values_repeat = n_keys <= 32 * BLOCK and 4 * columns.n_values <= len(columns.table.y) * len(columns.columns)
    bins_per_key = _BINS_PER_KEY if nodes.counts is None else _BINS_PER_WEIGHTED_KEY
    if n_bins <= _FREE_BINS + values_repeat * n_keys * bins_per_key:
        return [count_in_bins(columns, nodes)]
    return count_by_sorting(columns, nodes, every_threshold)


def count_in_bins(columns: ColumnBlock, nodes: NodeBlock) -> DenseTables:
    n_columns = len(columns.columns)
    bins_per_class = len(nodes.n) * columns.n_values
    keys = (nodes.y * bins_per_class + nodes.node * columns.n_values).repeat(n_columns)
    keys += columns.bins.take(nodes.row, 0).ravel()
    counts = None if nodes.counts is None else nodes.counts.repeat(n_columns)
    counted = np.bincount(keys, counts, nodes.n_classes * bins_per_class).reshape(-1, bins_per_class)
    if nodes.second is not None:
        counted[1] = np.bincount(keys, nodes.second.repeat(n_columns), bins_per_class)
        counted[0] -= counted[1]

    # Only the values that some row has are kept. One candidate more than there are marks where the last one ends.
    node, column = np.divmod(np.arange(len(nodes.n) * n_columns + 1), n_columns)
    first_bin = node * columns.n_values + columns.offsets[column]
    used = (add_up(counted) > 0).nonzero()[0]
    table = counted.take(used, 1)
    bounds = used.searchsorted(first_bin)
    if columns.has_missing:  # a candidate's last bin holds its missing values, which count nothing
        last = bounds[1:] - 1
        table[:, last[first_bin[1:] - used[last] == 1]] = 0
    running_rows = None
    if nodes.settings.min_samples_leaf > 1:
        parts = None if nodes.part is None else nodes.part.repeat(n_columns)
        rows = np.bincount(keys % bins_per_class, parts)[used]
        running_rows = running_sums(rows * table.any(axis=0), float)
    tables = DenseTables(columns, nodes, Layout(node[:-1], column[:-1], bounds, used, first_bin[:-1]), running_rows)
    tables.cells = table
    return tables
