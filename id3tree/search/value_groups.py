"""C4.5's value groups: categories that share a branch.

Start with one group for each value, and keep merging the two groups whose merger loses least gain. Of the partitions
met on the way, keep the one with the best

    (gain − log₂ S(n, b) / the node's weight) / split information.

S(n, b) is the number of ways to put n values in b groups, so the penalty is the cost of saying which way was picked.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from .._support.arrays import BLOCK, Array, first_best, places_in_runs
from ..information import ENTROPY, TIE, Impurity
from .counting.tables import CountTables
from .scores import BestSplits

# Merging takes time in the cube of the number of groups, so values beyond this many are pooled first.
MOST_GROUPS = 16


class Partitions(NamedTuple):
    """What the merging passed through, for each number of groups b."""

    remainder: Array  # (b, candidates): the total impurity left within the groups
    sizes: Array  # (groups, b, candidates)
    group_of: Array  # (b, groups at the start, candidates): where each of those has gone


def merge_values(tables: CountTables, best: BestSplits) -> None:
    """Improve on `best`, which has one branch for each value, for the candidates with more than two categories."""
    n_values = tables.n_values()
    candidates = tables.with_many_categories()
    candidates = candidates[(-n_values[candidates]).argsort(kind="stable")]  # those with most values first
    best.choice_bits = np.zeros(len(n_values))
    while len(candidates):  # as many at a time as fit the processor's cache
        most_groups = min(n_values.item(candidates[0]), MOST_GROUPS)
        at_once = max(1, 4 * BLOCK // (most_groups**2 * tables.n_classes))
        _merge_some(tables, best, candidates[:at_once], n_values[candidates[:at_once]])
        candidates = candidates[at_once:]


def _merge_some(tables: CountTables, best: BestSplits, candidates: Array, n_values: Array) -> None:
    settings = tables.settings
    everyone = np.arange(len(candidates))
    n = tables.n[candidates]

    # List the candidates' values end to end. Each starts in a group of its own, unless there are too many.
    owner = everyone.repeat(n_values)
    group = places_in_runs(n_values)
    values = tables.starts[candidates][owner] + group
    counts = tables.counts_of(values)
    if n_values[0] > MOST_GROUPS:
        group = np.where(n_values[owner] > MOST_GROUPS, _pools(counts, owner, tables.n_table_classes), group)
    n_groups = np.minimum(n_values, MOST_GROUPS)
    by_group = np.zeros((n_groups[0], len(candidates), tables.n_classes), counts.dtype)
    np.add.at(by_group, (group, owner), counts.T)
    partitions = _merge_down(by_group.transpose(2, 0, 1).copy(), n_groups, settings.impurity, TIE * n)

    # Score each partition. These arrays are (b, candidates).
    allowed = _are_allowed(tables, candidates, partitions.sizes)
    if settings.min_samples_leaf > 1:
        rows = np.zeros(partitions.sizes.shape)
        b = np.arange(len(allowed))[:, None]
        np.add.at(rows, (partitions.group_of[b, group, owner], b, owner), tables.rows_by_value()[values])
        allowed &= ((rows >= settings.least_rows_in_branch) | (partitions.sizes == 0)).all(axis=0)
    choice_bits = _log_stirling(n_values.item(0).bit_length())[n_values, : len(allowed)].T
    total_gain = settings.impurity.total(tables.known_counts[:, candidates]) - partitions.remainder
    total_gain -= choice_bits * (n / tables.weight[candidates])
    split_entropy = ENTROPY.total(partitions.sizes)
    with_missing: Array = split_entropy + tables.missing_entropy()[candidates]
    ratio = total_gain / np.maximum(with_missing, TIE)

    best_b = first_best(np.where(allowed, ratio, -np.inf), TIE)  # of tied partitions, the one with fewest groups
    picked = best_b, everyone
    best.remainder[candidates] = np.where(allowed[picked], partitions.remainder[picked], np.inf)
    assert best.choice_bits is not None
    best.choice_bits[candidates] = choice_bits[picked]
    if best.split_entropy is not None:
        best.split_entropy[candidates] = split_entropy[picked]
    best.regroup(tables, values, _numbered_in_order(partitions.group_of[best_b[owner], group, owner], owner))


def _are_allowed(tables: CountTables, candidates: Array, sizes: Array) -> Array:
    """(b, candidates): two groups must be large enough, and none may be an empty pool."""
    least = np.maximum(tables.count_for(tables.settings.min_branch)[candidates], TIE)
    has_two_large = np.add.reduce(sizes >= least) >= 2
    b = np.arange(sizes.shape[1])[:, None]
    return np.logical_and(has_two_large, np.count_nonzero(sizes, axis=0) == b)


def _merge_down(table: Array, n_groups: Array, impurity: Impurity, tolerance: Array) -> Partitions:
    """Merge the groups of (classes, groups, candidates) down to two.

    The candidates with most groups come first, and each of the others joins in when they have come down to its number.
    """
    _, most, n_candidates = table.shape
    impurities = np.zeros((most, most + 1, n_candidates))
    sizes = np.zeros((most, most + 1, n_candidates), table.dtype)
    group_of = np.arange(most)[None, :, None].repeat(most + 1, axis=0).repeat(n_candidates, axis=2)
    within = impurity.total(table)  # (groups, candidates)
    for b in range(most, 1, -1):
        n_active = np.count_nonzero(n_groups >= b)
        groups = table[:, :b, :n_active]
        apart = within[:b, :n_active]
        sizes[:b, b, :n_active] = np.add.reduce(groups)
        impurities[:b, b, :n_active] = apart
        if b == 2:
            break

        # Find the pair whose merger adds least impurity.
        first, second = _pairs(b)
        together = impurity.total(groups.take(first, 1) + groups.take(second, 1))  # (pairs, candidates)
        pair = first_best(apart.take(first, 0) + apart.take(second, 0) - together, tolerance[:n_active])

        # Its second group goes into its first, and the last group moves into the place that is left free.
        active = np.arange(n_active)
        into = first[pair]
        freed = second[pair]
        groups[:, into, active] += groups[:, freed, active]
        apart[into, active] = together[pair, active]
        groups[:, freed, active] = groups[:, -1]
        apart[freed, active] = apart[-1]
        group_of[b - 1, :, :n_active] = _renumbering(b)[pair, group_of[b, :, :n_active]]
    return Partitions(np.add.reduce(impurities), sizes, group_of)


def _numbered_in_order(group: Array, owner: Array) -> Array:
    """(values,): each candidate's groups numbered 0, 1, 2, ... in the order of their first values."""
    key: Array = owner * MOST_GROUPS + group
    first_value = np.full((owner[-1] + 1, MOST_GROUPS), len(key))
    np.minimum.at(first_value.ravel(), key, np.arange(len(key)))
    rank: Array = first_value.argsort().argsort()  # sorting twice gives each one's rank
    return rank.take(key)


def _pools(counts: Array, owner: Array, n_classes: int) -> Array:
    """(values,): at most MOST_GROUPS pools for each candidate, of values with one majority class and a like share."""
    total = np.add.reduce(counts)
    n_steps = MOST_GROUPS if n_classes == 2 else max(1, 2 * MOST_GROUPS // n_classes)
    majority = first_best(counts, TIE * total)
    step = (counts.max(axis=0) / total * n_steps - 1e-6).astype(np.intp)  # the majority's share, on a coarse scale

    # A kind of value is a candidate, a majority and a step. Where there are still too many, neighbours share a pool.
    kinds, kind = np.unique((owner * n_classes + majority) * n_steps + step, return_inverse=True)
    n_kinds = np.unique(kinds // (n_classes * n_steps), return_counts=True)[1]
    pool: Array = places_in_runs(n_kinds) * MOST_GROUPS // np.maximum(n_kinds, MOST_GROUPS).repeat(n_kinds)
    return pool.take(kind)


@cache
def _pairs(b: int) -> tuple[Array, ...]:
    """Of b groups: the first of each pair, and the second."""
    return np.triu_indices(b, k=1)


@cache
def _renumbering(b: int) -> Array:
    """(pairs, groups): each group's new number once that pair of b groups has merged."""
    first, second = (side[:, None] for side in _pairs(b))
    group = np.arange(MOST_GROUPS)
    return np.where(group == second, first, np.where(group == b - 1, second, group))


@cache
def _log_stirling(bits: int) -> Array:
    """log₂ S(n, b) for n below 2^bits, from S(n, b) = b S(n − 1, b) + S(n − 1, b − 1); 0 where there is no way."""
    table = np.full((1 << bits, MOST_GROUPS + 1), -np.inf)
    table[0, 0] = 0
    log_b = np.log2(np.arange(1, MOST_GROUPS + 1))
    for n in range(1, len(table)):
        table[n, 1:] = np.logaddexp2(log_b + table[n - 1, 1:], table[n - 1, :-1])
    return np.maximum(table, 0)
