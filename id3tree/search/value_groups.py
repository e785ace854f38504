"""Categories that share a branch.

CART finds the best two subsets. With two classes, sort the values by one class's share: the best split is then a cut in
that order (Breiman and others, 1984). With more classes no such order exists, so every pair of subsets is tried, up to
`MOST_VALUES_TRIED` values. Beyond that, they are sorted by each of the heaviest classes in turn, and the best cut wins.

C4.5 finds value groups. It starts with one group for each value, and keeps merging the two whose merger loses least
gain. Of the partitions met on the way, it keeps the one with the best (gain - log S(n, b) / W) / split information.
S(n, b) is the number of ways to put n values in b groups, so the penalty is the cost of saying which way was picked.
"""

from functools import cache, partial

import numpy as np

from .._support.arrays import BLOCK, Array, first_best, places_in_runs
from ..information import ENTROPY, TIE, Impurity
from .tables import BestSplits, CountTables

# Merging takes time in the cube of the number of groups, so values beyond this many are pooled first.
MOST_GROUPS = 16
_pairs = cache(partial(np.triu_indices, k=1))  # of n groups: the first of each pair, and the second


def merge_values(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> None:
    """Improve on `best`, which has one branch for each value, for some of the candidates."""
    candidates = candidates[(-n_values[candidates]).argsort(kind="stable")]
    best.choice_bits = np.zeros(len(tables.starts))
    merges = [np.empty((3, 0), np.intp)]
    while len(candidates):  # as many at a time as fit the processor's cache
        n = max(1, 4 * BLOCK // (min(n_values.item(candidates[0]), MOST_GROUPS) ** 2 * tables.n_classes))
        merges.append(_merge_some(tables, best, candidates[:n], n_values[candidates[:n]]))
        candidates = candidates[n:]
    best.merges = np.concatenate(merges, axis=1)


def _merge_some(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> Array:
    settings = tables.settings
    everyone = np.arange(len(candidates))
    owner = everyone.repeat(n_values)
    group = places_in_runs(n_values)  # (values,)
    values = tables.starts[candidates][owner] + group
    counts = tables.counts_of(values)
    n_groups = np.minimum(n_values, MOST_GROUPS)
    n = tables.n[candidates]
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
        rows = np.zeros(sizes.shape)
        b = np.arange(len(gain))[:, None]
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
    remainders = np.zeros((width, width + 1, n))
    sizes = np.zeros((width, width + 1, n), table.dtype)
    places = np.arange(width)[None, :, None].repeat(width + 1, axis=0).repeat(n, axis=2)
    everyone = np.arange(n)
    within = impurity.total(table)
    for b, active in zip(range(width, 1, -1), (-n_groups).searchsorted(np.arange(-width, -1), "right").tolist()):
        groups = table[:, :b, :active]
        apart = within[:b, :active]
        who = everyone[:active]
        sizes[:b, b, :active] = np.add.reduce(groups)
        remainders[:b, b, :active] = apart
        if b == 2:
            break
        first, second = _pairs(b)
        merged = impurity.total(groups.take(first, 1) + groups.take(second, 1))  # (pairs, candidates)
        pair = first_best(apart.take(first, 0) + apart.take(second, 0) - merged, tolerance[:active])
        into = first[pair]
        gone = second[pair]
        groups[:, into, who] += groups[:, gone, who]
        apart[into, who] = merged[pair, who]
        groups[:, gone, who] = groups[:, -1]
        apart[gone, who] = apart[-1]  # the last group fills the hole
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
