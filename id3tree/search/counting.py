"""Make the count tables of many candidates at once.

Each piece of a row gets one integer key for each feature, which says its node, its value and its class. Where few
keys are possible, each gets a counter: a *bin*. Where many are, the keys are sorted instead.
"""

from collections.abc import Iterable

import numpy as np

from .._support.arrays import BLOCK, running_sums, total
from ..settings import Settings
from .bands import Band
from .pieces import Pieces
from .sorting import count_by_sorting
from .tables import CountTables, Lines, WholeTables

_FEW_BINS = 15_000


def count(band: Band, pieces: Pieces, settings: Settings, every_cut: bool = False) -> Iterable[CountTables]:
    """The tables of a band's columns at some nodes, a block at a time."""
    n_keys, n_bins = len(pieces.rows) * len(band.columns), pieces.n_classes * len(pieces.count) * band.n_values
    values_repeat = n_keys <= 32 * BLOCK and 4 * band.n_values <= len(band.table.y) * len(band.columns)
    bins_per_key = 3 if pieces.counts is None else 6  # where sorting draws level; it is slower with weights
    if n_bins <= _FEW_BINS + values_repeat * n_keys * bins_per_key:
        return [_count_in_bins(band, pieces)]
    return count_by_sorting(band, pieces, settings, every_cut)


def _count_in_bins(band: Band, pieces: Pieces) -> CountTables:
    n_nodes, n_columns = len(pieces.count), len(band.columns)
    span = n_nodes * band.n_values
    keys = (pieces.y * span + pieces.node * band.n_values).repeat(n_columns)
    keys += band.bins.take(pieces.rows, 0).ravel()
    counts = None if pieces.counts is None else pieces.counts.repeat(n_columns)
    counted = np.bincount(keys, counts, pieces.n_classes * span).reshape(-1, span)  # (classes, nodes and values)

    node, column, firsts = band.candidates(n_nodes)
    lines = (total(counted) > 0).nonzero()[0]
    table, bounds = counted.take(lines, 1).astype(np.int64, copy=False), lines.searchsorted(firsts)
    if band.has_missing:  # a candidate's last bin holds its missing values, which count nothing
        last = bounds[1:] - 1
        table[:, last[firsts[1:] - lines[last] == 1]] = 0
    return WholeTables(Lines(node, column, bounds, lines, firsts[:-1]), pieces, running_sums(table))
