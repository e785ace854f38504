"""A numeric feature's best split: try a threshold after each value, and keep the one that leaves least impurity.

A count table lists its values in order. So the counts on the left of a threshold are the sums of the table so far:

                             left     right
    Humidity   No  Yes      No Yes    No Yes   remainder
    65          0    1       0  1      2  2    0.000 + 4.000
    70          0    2       0  3      2  0    0.000 + 0.000    the best
    85          1    0       1  3      1  0    3.245 + 0.000
    90          1    0       2  3      0  0    not allowed, since the right side is empty

The tables of many candidates lie one under another, so each array here has an element for each line of each table.
"""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array, add_up, first_least_in_runs
from ..growth.settings import ROUND_OFF
from ..information import ENTROPY, TIE
from .counting.sparse import SparseTables
from .counting.tables import CountTables
from .scores import NOT_LEARNED, BestSplits


@dataclass(slots=True)
class Side:
    """One side of every threshold."""

    size: Array  # the sum of its counts
    impurity: Array  # its total impurity
    rows: Array | None  # its rows, whatever they weigh, if the settings ask for a least number


@dataclass(slots=True)
class EveryThreshold:
    remainder: Array  # inf where the threshold is not allowed
    left_size: Array
    right_size: Array
    n_allowed: Array | None  # (candidates,): the splits to choose from, if there is a penalty for choosing
    missing_side: Array | None = None  # the branch that is learned for the rows with no value


def best_thresholds(tables: CountTables) -> BestSplits:
    """The threshold of least remainder has the greatest gain. A tie goes to the lowest threshold."""
    every = every_threshold(tables)
    # For a single table, this is `every.remainder.argmin()`.
    at = first_least_in_runs(every.remainder, tables.starts, tables.lengths, TIE * tables.n)
    best = BestSplits(every.remainder[at])
    # Keep the values on either side of the threshold. If this feature wins, `splits.py` cuts halfway between them.
    best.lower, best.upper = tables.layout.codes_around(at)
    if tables.settings.by_ratio:
        best.split_entropy = ENTROPY.total(np.array([every.left_size[at], every.right_size[at]]))
    if every.n_allowed is not None:
        best.choice_bits = np.log2(np.maximum(every.n_allowed, 1))
    if every.missing_side is not None:
        best.missing_side = every.missing_side[at]
    return best


def every_threshold(tables: CountTables) -> EveryThreshold:
    left, right = sides(tables)
    if tables.has_missing and tables.settings.learns_missing:
        return _with_missing_values(tables, left, right)
    remainder = remainder_of(left, right, tables)
    return EveryThreshold(remainder, left.size, right.size, _count_allowed(tables, remainder))


def sides(tables: CountTables, missing: Array | None = None) -> tuple[Side, Side]:
    """The left and the right of every threshold. Any `missing` counts, (classes, candidates), are added to both."""
    if isinstance(tables, SparseTables):  # with many classes, there is a quicker way to the same figures
        size, impurity = tables.by_threshold(missing)
    else:
        # For a single table, left = counts.cumsum(axis=1), and right = the table's total − left.
        counts = tables.counts_on_each_side(missing)  # (classes, 2 sides, thresholds)
        size = add_up(counts)
        impurity = tables.settings.impurity.total(counts, size)
    rows = tables.rows_on_each_side(with_missing=missing is not None)
    return Side(size[0], impurity[0], rows[0]), Side(size[1], impurity[1], rows[1])


def remainder_of(left: Side, right: Side, tables: CountTables) -> Array:
    remainder = np.add(left.impurity, right.impurity)
    remainder[_forbidden(left, right, tables)] = np.inf
    return remainder


# The textbook's tree forbids only a table's last line. The rest of this file is for limits on a branch's size, for
# penalties, and for missing values.


def _forbidden(left: Side, right: Side, tables: CountTables) -> Array:
    """The thresholds that leave a side empty, or smaller than the settings allow."""
    settings = tables.settings
    if not (settings.limits_branches or tables.has_missing):
        return tables.last_lines
    if settings.min_branch:
        least = tables.count_for(settings.min_branch)
        if settings.side_share:
            known = left.size[tables.last_lines]
            by_share = known * (settings.side_share * (1 - ROUND_OFF))
            least = np.maximum(least, np.minimum(by_share, tables.count_for(settings.side_cap)))
        too_small: Array = np.minimum(left.size, right.size) < least.repeat(tables.lengths)
    else:
        too_small = right.size == 0
    if left.rows is not None and right.rows is not None:
        too_small |= np.minimum(left.rows, right.rows) < settings.least_rows_in_branch
    return too_small


def _count_allowed(tables: CountTables, remainder: Array) -> Array | None:
    if not tables.settings.choice_penalty:
        return None
    return np.add(np.add.reduceat(remainder < np.inf, tables.starts, dtype=np.intp), tables.n_skipped)


def _with_missing_values(tables: CountTables, left: Side, right: Side) -> EveryThreshold:
    """CART's way: try each threshold with the rows that have no value on its left, and then on its right.

    After the greatest value, the right side holds those rows alone. That is the split on missing itself.
    """
    missing = tables.node_counts() - tables.known_counts
    left_and_missing, right_and_missing = sides(tables, missing)
    if_left = remainder_of(left_and_missing, right, tables)
    if_right = remainder_of(left, right_and_missing, tables)
    if_right[tables.last_lines] = np.inf  # a table's last line is its missing values, or else its greatest value
    goes_right = if_right <= if_left + (TIE * tables.n).repeat(tables.lengths)

    has_missing = missing.any(axis=0)
    n_allowed = _count_allowed(tables, if_right)
    if n_allowed is not None:
        n_allowed += has_missing * _count_allowed(tables, if_left)
    left_size = left.size
    if tables.settings.by_ratio:  # nothing else needs the sizes
        left_size = np.where(goes_right, left.size, left_and_missing.size)
    right_size = left.size + right_and_missing.size - left_size
    missing_side = np.where(has_missing.repeat(tables.lengths), goes_right, np.int8(NOT_LEARNED))
    return EveryThreshold(np.minimum(if_left, if_right), left_size, right_size, n_allowed, missing_side)
