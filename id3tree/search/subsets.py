"""CART's split of a categorical feature: the best two subsets of its values.

With two classes, sort the values by one class's share. The best split is then a cut in that order (Breiman and others,
1984). With more classes no such order exists, so every pair of subsets is tried, up to `MOST_VALUES_TRIED` values.
Beyond that, the values are sorted by each of the heaviest classes in turn, and the best cut wins.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from .._support.arrays import BLOCK, Array, add_up, first_least
from ..information import ENTROPY, TIE, TINY
from .counting.tables import CountTables
from .scores import BestSplits

MOST_VALUES_TRIED = 10
MOST_ORDERS = 8
_ALWAYS_TRIED = 5  # up to this many values, trying every pair of subsets is no slower than sorting


def two_subsets(tables: CountTables, best: BestSplits) -> None:
    """Fill in `best` for the categorical candidates that have more than two values."""
    n_values = tables.n_values()
    for candidates, try_all in _alike(tables, tables.with_many_categories(), n_values):
        # Pad the tables with zeros to one length, so that they are one array: (classes, values, candidates).
        lengths = n_values[candidates]
        place = np.arange(lengths.max())[:, None]
        is_value = place < lengths
        values = (tables.starts[candidates] + place) * is_value
        counts = tables.counts_of(values).astype(tables.dtype, copy=False) * is_value
        if tables.running_rows is not None:  # the rows are added up just as one more class would be
            counts = np.concatenate([counts, [tables.rows_by_value()[values] * is_value]])

        branch = (_by_every_subset if try_all else _by_sorting)(tables, best, candidates, counts)
        best.regroup(tables, values[is_value], branch[is_value])
        if best.choice_bits is not None:
            best.choice_bits[candidates] = lengths - 1 + np.log2(1 - 0.5 ** (lengths - 1))  # log₂ (2ⁿ⁻¹ − 1) splits


def _by_every_subset(tables: CountTables, best: BestSplits, candidates: Array, counts: Array) -> Array:
    """Score every split. Return (values, candidates): the branch of each value in the best."""
    on_left = _subsets(counts.shape[1])
    picked = _pick(tables, best, candidates, counts, on_left @ counts)
    on_right: Array = on_left.take(picked, 0).T == 0
    return on_right


def _by_sorting(tables: CountTables, best: BestSplits, candidates: Array, counts: Array) -> Array:
    """The same, but score only the cuts in some orders of the values."""
    n_counts, n_values, n_candidates = counts.shape
    everyone = np.arange(n_candidates)
    orders = _orders(counts[: tables.n_classes])
    left = counts[:, orders, everyone].cumsum(axis=2).reshape(n_counts, -1, n_candidates)
    order, cut = np.divmod(_pick(tables, best, candidates, counts, left), n_values)
    is_after_cut = orders[order, :, everyone].T.argsort(axis=0) > cut
    on_right: Array = is_after_cut != is_after_cut[0]  # the first value's side is called the left
    return on_right


def _pick(tables: CountTables, best: BestSplits, candidates: Array, counts: Array, left: Array) -> Array:
    """Given the counts on the `left`, (classes, splits, candidates): note each candidate's best split in `best`.

    Return the number of that split, or of the first of any that tie.
    """
    settings = tables.settings
    both = np.empty((len(left), 2, *left.shape[1:]), counts.dtype)  # (classes, 2 sides, splits, candidates)
    both[:, 0] = left
    np.subtract(np.add.reduce(counts, axis=1, keepdims=True), both[:, 0], both[:, 1])
    by_class = both[: tables.n_classes]
    sizes = add_up(by_class)
    remainder = add_up(settings.impurity.total(by_class, sizes))

    least = np.maximum(tables.count_for(settings.min_branch)[candidates], TIE) if settings.min_branch else TIE
    np.putmask(remainder, np.minimum(sizes[0], sizes[1]) < least, np.inf)
    if tables.running_rows is not None:
        remainder[both[-1].min(axis=0) < settings.least_rows_in_branch] = np.inf

    picked = first_least(remainder, TIE * tables.n[candidates])
    everyone = np.arange(len(candidates))
    best.remainder[candidates] = remainder[picked, everyone]
    if best.split_entropy is not None:
        best.split_entropy[candidates] = ENTROPY.total(sizes[:, picked, everyone])
    return picked


@cache
def _subsets(n_values: int) -> Array:
    """(splits, values): 1 for the values on the left. The first value always is, so that no split comes twice."""
    odd_numbers = np.arange(1, 2**n_values - 1, 2)  # their binary digits are the subsets
    return (odd_numbers[:, None] >> np.arange(n_values) & 1).astype(float)


def _orders(counts: Array) -> Array:
    """(orders, values, candidates): the values sorted by the share of each heavy class."""
    if len(counts) <= 2:
        heavy = counts[:1]
    else:
        heaviest_first = (-np.add.reduce(counts, axis=1)).argsort(axis=0, kind="stable")
        heavy = np.take_along_axis(counts, heaviest_first[:MOST_ORDERS, None], axis=0)
    share: Array = heavy / np.maximum(add_up(counts), TINY)
    return share.round(11).argsort(axis=1, kind="stable")  # rounded, so that round-off breaks no tie


def _alike(tables: CountTables, candidates: Array, n_values: Array) -> Iterator[tuple[Array, bool]]:
    """The candidates in lots, and for each lot whether to try every subset.

    A lot's tables have about the same length, so little padding is needed, and they fit the processor's cache.
    """
    n_values = n_values[candidates]
    is_long = n_values > _ALWAYS_TRIED
    yield from _in_lots(tables, candidates[~is_long], 2**_ALWAYS_TRIED, try_all=True)
    if not np.count_nonzero(is_long):
        return

    candidates = candidates[is_long]
    n_values = n_values[is_long]
    if tables.n_classes > 2:
        n_classes = np.add.reduce(tables.known_counts[:, candidates] > 0)
        try_all = (n_values <= MOST_VALUES_TRIED) & (n_classes > 2)
        for length in set(n_values[try_all].tolist()):
            yield from _in_lots(tables, candidates[try_all & (n_values == length)], 2**length, try_all=True)
        candidates = candidates[~try_all]
        n_values = n_values[~try_all]
    power_of_four = np.log2(n_values).astype(np.intp) // 2
    for power in set(power_of_four.tolist()):
        yield from _in_lots(tables, candidates[power_of_four == power], 4 ** (power + 1) * MOST_ORDERS, try_all=False)


def _in_lots(tables: CountTables, candidates: Array, n_splits: int, try_all: bool) -> Iterator[tuple[Array, bool]]:
    at_once = max(1, 8 * BLOCK // (n_splits * tables.n_classes))
    for first in range(0, len(candidates), at_once):
        yield candidates[first : first + at_once], try_all
