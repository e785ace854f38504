"""A numeric feature's best split: try a threshold after each value, and keep the one that leaves least impurity."""

from typing import NamedTuple

import numpy as np

from .._support.arrays import Array, first_best_in_runs
from ..growth.settings import ROUND_OFF
from ..information import ENTROPY, TIE
from .tables import BestSplits, CountTables


class Side(NamedTuple):
    """One side of every threshold. Each array has an element for each value of the count tables."""

    size: Array  # the count of its rows
    impurity: Array
    rows: Array | None  # if the settings ask for a least number


class EveryThreshold(NamedTuple):
    remainder: Array  # (values,): the total impurity left on both sides; inf where a side is too small
    counts: tuple[Array, Array]  # on the left and on the right, for the gain ratio
    n_allowed: Array | None  # (candidates,): the splits to choose from, if there is a penalty for choosing
    missing_side: Array | None = None  # (values,): the branch learned for the rows with no value; -1 if there are none


def best_thresholds(tables: CountTables) -> BestSplits:
    """A tie goes to the lowest threshold."""
    remainder, counts, n_allowed, missing_side = every_threshold(tables)
    best = first_best_in_runs(-remainder, tables.starts, tables.sizes, TIE * tables.n)
    splits = BestSplits(remainder[best], None, around=tables.codes_around(best))
    if tables.settings.by_ratio:
        splits.split_entropy = ENTROPY.total(np.array([count[best] for count in counts]))
    if n_allowed is not None:
        splits.choice_bits = np.log2(np.maximum(n_allowed, 1))
    if missing_side is not None:
        splits.missing_side = missing_side[best]
    return splits


def every_threshold(tables: CountTables) -> EveryThreshold:
    left, right = _sides(*tables.by_threshold(), tables.rows_by_threshold())
    if not (tables.has_missing and tables.settings.learns_missing):
        remainder = _remainder(tables, left, right)
        return EveryThreshold(remainder, (left.size, right.size), _count_allowed(tables, remainder))

    # Try each threshold with the rows that have no value on its right, and then on its left. After the greatest value,
    # the right side holds those rows alone: that is the split on missing itself.
    missing = tables.node_counts() - tables.known_counts()
    left_and_missing, right_and_missing = _sides(*tables.by_threshold(missing), tables.rows_by_threshold(True))
    if_left = _remainder(tables, left_and_missing, right)
    if_right = _remainder(tables, left, right_and_missing)
    if_right[tables.ends - 1] = np.inf  # a table's last element is its missing values, or else its greatest value
    any_missing = missing.any(axis=0)
    n_allowed = _count_allowed(tables, if_right)
    if n_allowed is not None:
        n_allowed += any_missing * _count_allowed(tables, if_left)
    goes_right = if_right <= if_left + (TIE * tables.n).repeat(tables.sizes)
    on_left = np.where(goes_right, left.size, left_and_missing.size) if tables.settings.by_ratio else left.size
    counts = on_left, left.size + right_and_missing.size - on_left
    missing_side = np.where(any_missing.repeat(tables.sizes), goes_right, np.int8(-1))
    return EveryThreshold(np.minimum(if_left, if_right), counts, n_allowed, missing_side)


def _sides(counts: Array, impurities: Array, rows: Array | None) -> list[Side]:
    return [Side(counts[at], impurities[at], None if rows is None else rows[at]) for at in (0, 1)]


def _remainder(tables: CountTables, left: Side, right: Side) -> Array:
    settings = tables.settings
    remainder = np.add(left.impurity, right.impurity)
    if settings.min_branch:
        least = tables.count_for(settings.min_branch)
        if settings.side_share:
            by_share = left.size[tables.ends - 1] * (settings.side_share * (1 - ROUND_OFF))
            least = np.maximum(least, np.minimum(by_share, tables.count_for(settings.side_cap)))
        too_small = np.minimum(left.size, right.size) < least.repeat(tables.sizes)
    else:
        too_small = right.size == 0
    if left.rows is not None and right.rows is not None:
        too_small |= np.minimum(left.rows, right.rows) < settings.least_rows_in_branch
    remainder[too_small] = np.inf
    return remainder


def _count_allowed(tables: CountTables, remainder: Array) -> Array | None:
    if not tables.settings.choice_penalty:
        return None
    return np.asarray(np.add.reduceat(remainder < np.inf, tables.starts, dtype=np.intp) + tables.unlisted)
