"""Categorical features whose values may share a branch.

Start with one group for each value, and keep merging the two groups whose merger loses least gain. Of the partitions
met on the way, keep the one with the best (gain - log S(n, b) / W) / split information. S(n, b) is the number of ways
to put n values in b groups, so the penalty is the cost of saying which way was picked.
"""

from functools import cache

import numpy as np

from .._support.arrays import BLOCK, Array, first_best, places_in_runs, run_sizes, run_starts
from ..information import TIE, total_entropy
from ..settings import Settings
from .scores import Totals
from .tables import CountTables

# Merging takes time in the cube of the number of groups, so values beyond this many are pooled first.
MOST_GROUPS = 16


def score_groups(tables: CountTables, totals: Totals, categorical: Array, settings: Settings, n_classes: int) -> None:
    """Improve on `totals`, which has one branch for each value, for the `categorical` candidates."""
    todo = (categorical & (tables.sizes > 2)).nonzero()[0]
    if not len(todo):
        return
    todo = todo[(-tables.sizes[todo]).argsort(kind="stable")]
    least, merges = tables.least(settings.min_branch), []
    totals.choices = np.zeros(len(tables.starts))
    while len(todo):
        n = max(1, 4 * BLOCK // (min(tables.sizes.item(todo[0]), MOST_GROUPS) ** 2 * tables.n_classes))
        batch, todo = todo[:n], todo[n:]
        n_values = tables.sizes[batch]
        owner, group = np.arange(len(batch)).repeat(n_values), places_in_runs(n_values)  # (values,)
        lines = tables.starts[batch][owner] + group
        counts, n_groups = tables.whole(lines), np.minimum(n_values, MOST_GROUPS)
        table = np.zeros((tables.n_classes, n_groups[0], len(batch)), np.int64)
        if n_values[0] > MOST_GROUPS:
            group = np.where(n_values[owner] > MOST_GROUPS, _pools(counts, owner, n_classes), group)
            np.add.at(table, (slice(None), group, owner), counts)
        else:
            table[:, group, owner] = counts

        within, sizes, places = _merge_down(table, n_groups, TIE * tables.count[batch])
        gain, split_information = tables.known()[1][batch] - within, total_entropy(sizes)
        choices = _log_stirling(n_values.item(0).bit_length())[n_values, : len(gain)].T
        left = gain - choices * (tables.count[batch] / tables.weight[batch])
        allowed = np.add.reduce(sizes >= least[batch]) >= 2
        if n_values[0] > MOST_GROUPS:  # a partition that counts empty pools as groups would pay the wrong penalty
            allowed &= np.count_nonzero(sizes, axis=0) == np.arange(len(gain))[:, None]
        b = first_best(np.where(allowed, left / np.maximum(split_information, TIE), -np.inf), TIE)  # fewest, if tied
        chosen = b, np.arange(len(batch))
        totals.gain[batch] = np.where(allowed[chosen], gain[chosen], -np.inf)
        totals.choices[batch] = choices[chosen]
        if totals.split_information is not None:
            totals.split_information[batch] = split_information[chosen]

        # A group is named by its first category; only the others need to be told where they went.
        codes, key = tables.lines.values(lines, batch[owner]), owner * MOST_GROUPS + places[b[owner], group, owner]
        leader = np.empty(len(batch) * MOST_GROUPS, np.intp)
        leader[key[::-1]] = codes[::-1]
        merges.append(np.array([batch[owner], codes, leader[key]]).compress(leader[key] != codes, axis=1))
    totals.merges = np.concatenate(merges, axis=1)


def _merge_down(table: Array, n_groups: Array, tolerance: Array) -> tuple[Array, Array, Array]:
    """Merge the groups of (classes, groups, candidates) down to two. For each number of groups b, return:

    within[b, candidate], the entropy left within the groups; sizes[group, b, candidate]; and
    places[b, first group, candidate], where each of the first groups has gone.
    Candidates come with most groups first, and each joins in when the others have come down to its size.
    """
    _, width, n = table.shape
    entropies, sizes = np.zeros((width, width + 1, n)), np.zeros((width, width + 1, n), np.int64)
    places = np.arange(width)[None, :, None].repeat(width + 1, axis=0).repeat(n, axis=2)
    everyone, entropy = np.arange(n), total_entropy(table)
    for b, active in zip(range(width, 1, -1), (-n_groups).searchsorted(np.arange(-width, -1), "right").tolist()):
        groups, bits, who = table[:, :b, :active], entropy[:b, :active], everyone[:active]
        sizes[:b, b, :active], entropies[:b, b, :active] = np.add.reduce(groups), bits
        if b == 2:
            break
        first, second = _pairs(b)
        merged = total_entropy(groups.take(first, 1) + groups.take(second, 1))  # (pairs, candidates)
        pair = first_best(bits.take(first, 0) + bits.take(second, 0) - merged, tolerance[:active])
        into, gone = first[pair], second[pair]
        groups[:, into, who] += groups[:, gone, who]
        bits[into, who] = merged[pair, who]
        groups[:, gone, who], bits[gone, who] = groups[:, -1], bits[-1]  # the last group fills the hole
        places[b - 1, :, :active] = _renumbering(b)[pair, places[b, :, :active]]
    return np.add.reduce(entropies), sizes, places


def _pools(counts: Array, owner: Array, n_classes: int) -> Array:
    """(values,): at most MOST_GROUPS pools for each candidate, of values with one majority class and a like share."""
    total = np.add.reduce(counts)
    steps = MOST_GROUPS if n_classes == 2 else max(1, 2 * MOST_GROUPS // n_classes)
    likeness = first_best(counts, TIE * total) * steps + (counts.max(axis=0) / total * steps - 1e-6).astype(np.intp)
    kinds, kind = np.unique(owner * (n_classes * steps) + likeness, return_inverse=True)
    n_kinds = run_sizes(run_starts(kinds // (n_classes * steps)), len(kinds))
    pools: Array = (places_in_runs(n_kinds) * MOST_GROUPS // np.maximum(n_kinds, MOST_GROUPS).repeat(n_kinds))[kind]
    return pools


@cache
def _renumbering(b: int) -> Array:
    """(pairs, groups): each group's new number once that pair of b groups has merged."""
    first, second = (side[:, None] for side in _pairs(b))
    group = np.arange(MOST_GROUPS)
    return np.where(group == second, first, np.where(group == b - 1, second, group))


@cache
def _pairs(n: int) -> tuple[Array, Array]:
    first, second = np.triu_indices(n, 1)
    return first, second


@cache
def _log_stirling(bits: int) -> Array:
    """log2 S(n, b) for n below 2^bits, from S(n, b) = b S(n - 1, b) + S(n - 1, b - 1); 0 where there is no way."""
    table = np.full((1 << bits, MOST_GROUPS + 1), -np.inf)
    table[0, 0] = 0
    log_b = np.log2(np.arange(1, MOST_GROUPS + 1))
    for n in range(1, len(table)):
        table[n, 1:] = np.logaddexp2(log_b + table[n - 1, 1:], table[n - 1, :-1])
    return np.maximum(table, 0)
