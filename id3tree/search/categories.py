"""ID3's split of a categorical feature: a branch for each value.

This file only scores the split. If it wins, `splits.py` makes it, and `growth/partition.py` deals out the rows.
"""

import numpy as np

from .._support.arrays import Array, add_up
from ..information import ENTROPY
from .counting.sparse import SparseTables
from .counting.tables import CountTables
from .scores import BestSplits


def one_branch_each(tables: CountTables) -> BestSplits:
    """The remainder is the sum of the total impurities of the values."""
    sizes, impurities = _each_value(tables)
    # The tables lie one under another, and this adds up each one's lines. For a single table, it is `impurities.sum()`:
    # in `gain.py`'s example, 0 + 4.855 + 4.855.
    remainder = np.add.reduceat(impurities, tables.starts)
    remainder[_is_forbidden(tables, sizes)] = np.inf
    best = BestSplits(remainder)
    if tables.settings.by_ratio:
        best.split_entropy = ENTROPY.total_in_runs(sizes, tables.starts)
    return best


def _each_value(tables: CountTables) -> tuple[Array, Array]:
    """(values,) twice: how many rows have each value, and the total impurity of their classes."""
    if isinstance(tables, SparseTables):  # with many classes, there is a quicker way to the same figures
        return tables.by_value()
    sizes = add_up(tables.counts)
    return sizes, tables.settings.impurity.total(tables.counts, sizes)


def _is_forbidden(tables: CountTables, sizes: Array) -> Array:
    """(candidates,): a split needs two branches, and the settings may ask for branches of some size."""
    settings = tables.settings
    if settings.min_branch:
        is_large = sizes >= tables.count_for(settings.min_branch).repeat(tables.lengths)
        forbidden: Array = np.add.reduceat(is_large, tables.starts, dtype=np.intp) < 2
    else:
        forbidden = tables.n_values() < 2
    if settings.min_samples_leaf > 1:
        is_small = (sizes > 0) & (tables.rows_by_value() < settings.least_rows_in_branch)
        forbidden |= np.logical_or.reduceat(is_small, tables.starts)
    return forbidden
