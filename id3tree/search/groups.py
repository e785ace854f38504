"""Categories that share a branch.

CART finds the best two subsets. With two classes, sort the values by one class's share: the best split is then a cut in
that order (Breiman and others, 1984). With more classes no such order exists, so every pair of subsets is tried, up to
`MOST_VALUES_TRIED` values. Beyond that, they are sorted by each of the heaviest classes in turn, and the best cut wins.

C4.5 finds value groups. It starts with one group for each value, and keeps merging the two whose merger loses least
gain. Of the partitions met on the way, it keeps the one with the best (gain - log S(n, b) / W) / split information.
S(n, b) is the number of ways to put n values in b groups, so the penalty is the cost of saying which way was picked.
"""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from .._support.arrays import BLOCK, Array, first_best, places_in_runs
from ..information import ENTROPY, TIE, Impurity
from .tables import BestSplits, CountTables

MOST_VALUES_TRIED = 10
MOST_ORDERS = 8
_ALWAYS_TRIED = 5  # up to this many values, trying every pair of subsets is no slower than sorting


def two_subsets(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> None:
    """Replace `best`, which has one branch for each value, for some of the candidates."""
    best.choice_bits, merges = np.zeros(len(tables.starts)), [np.empty((3, 0), np.intp)]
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
    settings, (_, width, n), everyone = tables.settings, counts.shape, np.arange(len(candidates))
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


# Merging takes time in the cube of the number of groups, so values beyond this many are pooled first.
MOST_GROUPS = 16
_pairs = cache(partial(np.triu_indices, k=1))  # of n groups: the first of each pair, and the second


def merge_values(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> None:
    """Improve on `best`, which has one branch for each value, for some of the candidates."""
    candidates = candidates[(-n_values[candidates]).argsort(kind="stable")]
    best.choice_bits, merges = np.zeros(len(tables.starts)), [np.empty((3, 0), np.intp)]
    while len(candidates):  # as many at a time as fit the processor's cache
        n = max(1, 4 * BLOCK // (min(n_values.item(candidates[0]), MOST_GROUPS) ** 2 * tables.n_classes))
        merges.append(_merge_some(tables, best, candidates[:n], n_values[candidates[:n]]))
        candidates = candidates[n:]
    best.merges = np.concatenate(merges, axis=1)


def _merge_some(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> Array:
    settings, everyone = tables.settings, np.arange(len(candidates))
    owner, group = everyone.repeat(n_values), places_in_runs(n_values)  # (values,)
    values = tables.starts[candidates][owner] + group
    counts, n_groups, n = tables.counts_of(values), np.minimum(n_values, MOST_GROUPS), tables.n[candidates]
    if n_values[0] > MOST_GROUPS:
        group = np.where(n_values[owner] > MOST_GROUPS, _pools(counts, owner, tables.n_table_classes), group)
    by_group = np.zeros((n_groups[0], len(candidates), tables.n_classes), counts.dtype)
    np.add.at(by_group, (group, owner), counts.T)

    # From here, arrays are (number of groups, candidates).
    remainder, sizes, places = _merge_down(by_group.transpose(2, 0, 1).copy(), n_groups, settings.impurity, TIE * n)
    gain = settings.impurity.total(tables.known_counts()[:, candidates]) - remainder
    choice_bits = _log_stirling(n_values.item(0).bit_length())[n_values, : len(gain)].T
    allowed = np.add.reduce(sizes >= np.maximum(tables.count_for(settings.min_branch)[candidates], TIE)) >= 2
    allowed &= np.count_nonzero(sizes, axis=0) == np.arange(len(gain))[:, None]  # an empty pool is not a group
    if settings.min_samples_leaf > 1:
        rows, b = np.zeros(sizes.shape), np.arange(len(gain))[:, None]
        np.add.at(rows, (places[b, group, owner], b, owner), tables.rows_by_value()[values])
        allowed &= ((rows >= settings.least_rows_in_branch) | (sizes == 0)).all(axis=0)
    split_entropy = ENTROPY.total(sizes)
    gain -= choice_bits * (n / tables.weight[candidates])
    merit = gain / np.maximum(split_entropy + tables.missing_entropy()[candidates], TIE)
    picked = first_best(np.where(allowed, merit, -np.inf), TIE), everyone  # of tied partitions, the fewest groups
    best.remainder[candidates] = np.where(allowed[picked], remainder[picked], np.inf)
    assert best.choice_bits is not None
    best.choice_bits[candidates] = choice_bits[picked]
    if best.split_entropy is not None:
        best.split_entropy[candidates] = split_entropy[picked]
    return tables.merges(values, candidates[owner], places[picked[0][owner], group, owner], MOST_GROUPS)


def _merge_down(table: Array, n_groups: Array, impurity: Impurity, tolerance: Array) -> tuple[Array, Array, Array]:
    """Merge the groups of (classes, groups, candidates) down to two. For each number of groups b, return:

    remainder[b, candidate], the impurity left within the groups; sizes[group, b, candidate]; and
    places[b, first group, candidate], where each of the first groups has gone.
    Candidates come with most groups first, and each joins in when the others have come down to its size.
    """
    _, width, n = table.shape
    remainders, sizes = np.zeros((width, width + 1, n)), np.zeros((width, width + 1, n), table.dtype)
    places = np.arange(width)[None, :, None].repeat(width + 1, axis=0).repeat(n, axis=2)
    everyone, within = np.arange(n), impurity.total(table)
    for b, active in zip(range(width, 1, -1), (-n_groups).searchsorted(np.arange(-width, -1), "right").tolist()):
        groups, apart, who = table[:, :b, :active], within[:b, :active], everyone[:active]
        sizes[:b, b, :active], remainders[:b, b, :active] = np.add.reduce(groups), apart
        if b == 2:
            break
        first, second = _pairs(b)
        merged = impurity.total(groups.take(first, 1) + groups.take(second, 1))  # (pairs, candidates)
        pair = first_best(apart.take(first, 0) + apart.take(second, 0) - merged, tolerance[:active])
        into, gone = first[pair], second[pair]
        groups[:, into, who] += groups[:, gone, who]
        apart[into, who] = merged[pair, who]
        groups[:, gone, who], apart[gone, who] = groups[:, -1], apart[-1]  # the last group fills the hole
        places[b - 1, :, :active] = _renumbering(b)[pair, places[b, :, :active]]
    return np.add.reduce(remainders), sizes, places


def _pools(counts: Array, owner: Array, n_classes: int) -> Array:
    """(values,): at most MOST_GROUPS pools for each candidate, of values with one majority class and a like share."""
    total = np.add.reduce(counts)
    steps = MOST_GROUPS if n_classes == 2 else max(1, 2 * MOST_GROUPS // n_classes)
    likeness = first_best(counts, TIE * total) * steps + (counts.max(axis=0) / total * steps - 1e-6).astype(np.intp)
    kinds, kind = np.unique(owner * (n_classes * steps) + likeness, return_inverse=True)
    n_kinds = np.unique(kinds // (n_classes * steps), return_counts=True)[1]
    return np.asarray((places_in_runs(n_kinds) * MOST_GROUPS // np.maximum(n_kinds, MOST_GROUPS).repeat(n_kinds))[kind])


@cache
def _renumbering(b: int) -> Array:
    """(pairs, groups): each group's new number once that pair of b groups has merged."""
    first, second = (side[:, None] for side in _pairs(b))
    group = np.arange(MOST_GROUPS)
    return np.where(group == second, first, np.where(group == b - 1, second, group))


@cache
def _log_stirling(bits: int) -> Array:
    """log2 S(n, b) for n below 2^bits, from S(n, b) = b S(n - 1, b) + S(n - 1, b - 1); 0 where there is no way."""
    table = np.full((1 << bits, MOST_GROUPS + 1), -np.inf)
    table[0, 0] = 0
    log_b = np.log2(np.arange(1, MOST_GROUPS + 1))
    for n in range(1, len(table)):
        table[n, 1:] = np.logaddexp2(log_b + table[n - 1, 1:], table[n - 1, :-1])
    return np.maximum(table, 0)
