"""Count with one counter, or bin, for each class, node and value."""

import numpy as np

from ..._support.arrays import add_up, running_sums
from .columns import ColumnBlock
from .layout import DenseTables, Layout
from .nodes import NodeBlock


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
