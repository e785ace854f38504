"""CART's split of a categorical feature."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from .._support.arrays import BLOCK, Array, first_best
from ..information import ENTROPY, TIE
from .tables import BestSplits, CountTables

MOST_VALUES_TRIED = 10
MOST_ORDERS = 8
_ALWAYS_TRIED = 5  # up to this many values, trying every pair of subsets is no slower than sorting


def two_subsets(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> None:
    """Replace `best`, which has one branch for each value, for some of the candidates."""
    best.choice_bits = np.zeros(len(tables.starts))
    merges = [np.empty((3, 0), np.intp)]
    for alike, try_all in _alike(tables, candidates, n_values[candidates]):
        # The tables are padded with zeros to one width, so that they are one array: (classes, values, candidates).
        sizes = n_values[alike]
        is_value = np.arange(sizes.max())[:, None] < sizes
        values = (tables.starts[alike] + np.arange(len(is_value))[:, None]) * is_value
        counts = tables.counts_of(values.ravel()).reshape(-1, *values.shape) * is_value
        if tables.running_rows is not None:  # the rows are summed just as one more class would be
            counts = np.concatenate([counts, [tables.rows_by_value()[values] * is_value]])
        on_left = _pick(tables, best, alike, counts, None if try_all else _orders(counts[: tables.n_classes]))
        best.choice_bits[alike] = sizes - 1 + np.log2(1 - 0.5 ** (sizes - 1))  # n values have 2ⁿ⁻¹ − 1 splits
        owner, value = is_value.T.nonzero()
        merges.append(tables.merges(values[value, owner], alike[owner], on_left[value, owner], 2))
    best.merges = np.concatenate(merges, axis=1)


def _alike(tables: CountTables, candidates: Array, n_values: Array) -> Iterator[tuple[Array, bool]]:
    """Candidates with about as many values, a cacheful at a time; and whether to try all their subsets."""
    try_all = n_values <= _ALWAYS_TRIED
    if tables.n_classes > 2:
        try_all |= (n_values <= MOST_VALUES_TRIED) & (np.add.reduce(tables.known_counts()[:, candidates] > 0) > 2)
    kinds = np.where(try_all, -np.maximum(n_values, _ALWAYS_TRIED), np.log2(n_values).astype(np.intp) // 2)
    for kind in set(kinds.tolist()):
        alike = candidates[kinds == kind]
        n_splits = 2**-kind if kind < 0 else 4 ** (kind + 1) * MOST_ORDERS
        step = max(1, 8 * BLOCK // (n_splits * tables.n_classes))
        for first in range(0, len(alike), step):
            yield alike[first : first + step], kind < 0


def _orders(counts: Array) -> Array:
    """(orders, values, candidates): the values sorted by the share of each heavy class."""
    if len(counts) <= 2:
        heavy = counts[:1]
    else:
        classes = (-np.add.reduce(counts, axis=1)).argsort(axis=0, kind="stable")[:MOST_ORDERS]
        heavy = np.take_along_axis(counts, classes[:, None], axis=0)
    return (heavy / np.maximum(np.add.reduce(counts), 1e-300)).round(11).argsort(axis=1, kind="stable")


def _pick(tables: CountTables, best: BestSplits, candidates: Array, counts: Array, orders: Array | None) -> Array:
    """Note each candidate's best split, the first of any that tie. Return (values, candidates): its left side."""
    settings = tables.settings
    (_, width, n) = counts.shape
    everyone = np.arange(len(candidates))
    if orders is None:
        left = (_subsets(width) @ counts).astype(counts.dtype, copy=False)  # (classes, splits, candidates)
    else:
        left = counts[:, orders, everyone].cumsum(axis=2).reshape(len(counts), -1, n)
    both = np.array([left, np.add.reduce(counts, axis=1, keepdims=True) - left]).swapaxes(0, 1)
    sides = np.add.reduce(both[: tables.n_classes])  # (2, splits, candidates)
    allowed = sides.min(axis=0) >= np.maximum(tables.count_for(settings.min_branch)[candidates], TIE)
    if tables.running_rows is not None:
        allowed &= both[-1].min(axis=0) >= settings.least_rows_in_branch
    remainder = np.where(allowed, np.add.reduce(settings.impurity.total(both[: tables.n_classes], n=sides)), np.inf)
    picked = first_best(-remainder, TIE * tables.n[candidates])
    best.remainder[candidates] = remainder[picked, everyone]
    if best.split_entropy is not None:
        best.split_entropy[candidates] = ENTROPY.total(sides[:, picked, everyone])
    if orders is None:
        return _subsets(width)[picked].T > 0
    return np.asarray(orders[picked // width, :, everyone].T.argsort(axis=0) <= picked % width)


@cache
def _subsets(n_values: int) -> Array:
    """(splits, values): 1 for the values on the left. The first value always is, so that no split comes twice."""
    numbers = np.arange(1, 2**n_values - 1, 2)
    return (numbers[:, None] >> np.arange(n_values) & 1).astype(float)
