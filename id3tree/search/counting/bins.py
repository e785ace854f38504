"""Count with a counter, or *bin*, for every class, node, column and value. The bins lie in that order."""

import numpy as np

from ..._support.arrays import add_up, running_sums
from .blocks import ColumnBlock
from .node_blocks import NodeBlock
from .tables import CountTables, Layout


def count_in_bins(columns: ColumnBlock, nodes: NodeBlock) -> CountTables:
    n_columns = len(columns.columns)
    bins_per_class = len(nodes.n) * columns.n_values
    keys = ((nodes.y * len(nodes.n) + nodes.node) * columns.n_values).repeat(n_columns)
    keys += columns.bins.take(nodes.row, 0).ravel()
    if nodes.low_and_high is None:
        amounts = None if nodes.counts is None else nodes.counts.repeat(n_columns)
        bins = np.bincount(keys, amounts, nodes.n_classes * bins_per_class).reshape(-1, bins_per_class)
    else:
        bins = np.array([np.bincount(keys, counts.repeat(n_columns), bins_per_class) for counts in nodes.low_and_high])

    # Only the values that some row has are kept.
    node, column, first_bin = columns.candidates(len(nodes.n))
    used = (add_up(bins) > 0).nonzero()[0]
    bounds = used.searchsorted(first_bin)
    counts = bins.take(used, 1)
    if columns.has_missing:  # a candidate's last bin holds its missing values, which count nothing
        last = bounds[1:] - 1
        is_for_missing = used[last] == first_bin[1:] - 1
        counts[:, last[is_for_missing]] = 0

    tables = CountTables(columns, nodes, Layout(node[:-1], column[:-1], bounds, used, first_bin[:-1]))
    tables.counts = counts
    if nodes.settings.min_samples_leaf > 1:
        parts = None if nodes.part is None else nodes.part.repeat(n_columns)
        rows = np.bincount(keys % bins_per_class, parts)[used]
        tables.running_rows = running_sums(rows * counts.any(axis=0), float)
    return tables
