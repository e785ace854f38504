"""Make the count tables of many candidates at once.

Each row gets one integer *key* for each feature, which says its node, its value and its class. Where few keys are
possible, each gets a counter (`bins`). Where many are, the keys are sorted (`sorting`). The work is cut into `blocks`
of columns and of nodes that fit the processor's cache.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..._support.arrays import BLOCK, Array
from ...growth.rows import Batch
from .bins import count_in_bins
from .blocks import ColumnBlock, columns_of, takes_thresholds
from .node_blocks import NodeBlock, node_blocks
from .sorting import count_by_sorting
from .tables import CountTables

# These were found by timing. Bins are the faster up to a few for each key, and sorting is slower with weights.
_FREE_BINS = 15_000
_BINS_PER_KEY = 3
_BINS_PER_WEIGHTED_KEY = 6


def count_tables(batch: Batch) -> Iterator[CountTables]:
    """The table of every usable feature at every node of a batch, a block at a time."""
    column_blocks = columns_of(batch).blocks
    for nodes in node_blocks(batch):
        for columns in column_blocks:
            yield from _count(columns, nodes, every_threshold=False)


def count_table(batch: Batch, column: int) -> tuple[CountTables, Array]:
    """One feature's table at a batch's only node, with every value listed; and the class of each of its counts."""
    key = f"column {column}"
    if key not in batch.cache:
        batch.cache[key] = ColumnBlock(batch.table, [column], [takes_thresholds(batch, column)])
    (nodes,) = node_blocks(batch)
    (tables,) = _count(batch.cache[key], nodes, every_threshold=True)
    classes = np.arange(nodes.n_classes)
    if nodes.low_and_high is None:
        classes[nodes.y] = batch.table.y[nodes.row]
    return tables, classes


def _count(columns: ColumnBlock, nodes: NodeBlock, every_threshold: bool) -> Iterable[CountTables]:
    n_keys = len(nodes.row) * len(columns.columns)
    n_bins = nodes.n_classes * len(nodes.n) * columns.n_values
    affordable_bins = _FREE_BINS
    if columns.values_repeat and n_keys <= 32 * BLOCK:
        affordable_bins += n_keys * (_BINS_PER_KEY if nodes.counts is None else _BINS_PER_WEIGHTED_KEY)
    if n_bins <= affordable_bins:
        return [count_in_bins(columns, nodes)]
    return count_by_sorting(columns, nodes, every_threshold)
