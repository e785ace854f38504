"""Categorical features whose values may share a branch.

Start with one group for each value, and keep merging the two groups whose merger loses least gain. Of the partitions
met on the way, keep the one with the best (gain - log S(n, b) / W) / split information. S(n, b) is the number of ways
to put n values in b groups, so the penalty is the cost of saying which way was picked.
"""

from functools import cache

import numpy as np

from ..arrays import BLOCK, Array, first_best, first_best_in_runs, places_in_runs, run_sizes, run_starts
from ..information import TIE, total_entropy
from ..settings import Settings
from .categories import branches, least_branch, score_categories
from .counting import Tally
from .scores import Scores

# Merging takes time in the cube of the number of groups, so values beyond this many are pooled first.
MOST_GROUPS = 16


def score_groups(tally: Tally, scores: Scores, settings: Settings) -> None:
    score_categories(tally, scores, settings)  # the partition to beat
    if not len(tally.weights):
        return
    value_starts, first_values = branches(tally)
    n_values = run_sizes(first_values, len(value_starts))
    if n_values.max() < 3:
        return
    n_cells = run_sizes(value_starts, len(tally.keys))
    group = places_in_runs(n_values)  # (values,): the group that each starts in
    n_groups = n_values
    if n_values.max() > MOST_GROUPS:
        group = np.where((n_values > MOST_GROUPS).repeat(n_values), _pools(tally, value_starts, n_cells, n_values), group)
        n_groups = np.maximum.reduceat(group, first_values) + 1

    codes, classes, least = tally.values(tally.keys[value_starts]), tally.classes(), least_branch(tally, scores, settings)
    order = ((n_values > 2) & (n_groups > 1)).nonzero()[0]
    order = order[(-n_groups[order]).argsort(kind="stable")]
    while len(order):
        width = int(n_groups[order[0]])
        batch, order = np.split(order, [max(1, 16 * BLOCK // (width * width * tally.n_classes))])
        slot = np.arange(len(batch)).repeat(n_values[batch])
        values = first_values[batch].repeat(n_values[batch]) + places_in_runs(n_values[batch])
        cells = tally.starts[batch].repeat(tally.sizes[batch]) + places_in_runs(tally.sizes[batch])
        shape = tally.n_classes, width, len(batch)
        places = classes[cells] * (width * len(batch)) + (group[values] * len(batch) + slot).repeat(n_cells[values])
        table = np.bincount(places, tally.weights[cells], np.prod(shape)).reshape(shape).astype(tally.weights.dtype)
        at = tally.candidates[batch]
        final = _best_partitions(table, n_groups[batch], n_values[batch], least[batch], at, scores)

        # A group is named by its first code; only the other values need to be told where they went.
        key = slot * width + final[group[values], slot]
        leader = np.empty(len(batch) * width, codes.dtype)
        leader[key[::-1]] = codes[values[::-1]]
        moved = leader[key] != codes[values]
        scores.merges.append((at[slot[moved]], codes[values[moved]], leader[key[moved]]))


def _best_partitions(table: Array, n_groups: Array, n_values: Array, least: Array, at: Array, scores: Scores) -> Array:
    """Score the best partition of each table in (classes, groups, candidates). Return where each group went.

    The candidates come with most groups first, and each joins in when the others have come down to its size.
    """
    _, width, n = table.shape
    everyone = np.arange(n)
    place = np.zeros((width + 1, width, n), np.int8)  # for each number of groups: where each first group is now,
    sizes = np.zeros((width, width + 1, n), table.dtype)  # the weight of each group,
    within = np.full((width + 1, n), np.inf)  # and the total entropy left within the groups
    now = np.arange(width, dtype=np.int8)[:, None].repeat(n, axis=1)
    whole = np.add.reduce(table, axis=1)
    known = np.add.reduce(whole)
    entropy = total_entropy(table)  # (groups, candidates)
    for b, active in zip(range(width, 1, -1), (-n_groups).searchsorted(np.arange(-width, -1), "right").tolist()):
        groups, bits, who = table[:, :b, :active], entropy[:b, :active], everyone[:active]
        place[b], sizes[:b, b, :active], within[b, :active] = now, np.add.reduce(groups), np.add.reduce(bits)
        if b == 2:
            break
        first, second = _pairs(b)
        merged = total_entropy(groups.take(first, 1) + groups.take(second, 1))  # (pairs, candidates)
        pair = first_best(bits.take(first, 0) + bits.take(second, 0) - merged, TIE * known[:active])
        into, gone = first[pair], second[pair]
        groups[:, into, who] += groups[:, gone, who]
        groups[:, gone, who] = groups[:, -1]  # the last group fills the hole
        bits[into, who] = merged[pair, who]
        bits[gone, who] = bits[-1]
        moving = now[:, :active]
        moving[:] = np.where(moving == gone, into, np.where(moving == b - 1, gone, moving))

    gain, split_information = total_entropy(whole) - within, total_entropy(sizes)
    penalty = _log_stirling(int(n_values.max()).bit_length())[n_values, : width + 1].T
    left = gain - penalty / (1 if scores.scale is None else scores.scale[at % len(scores.weight)])
    total = scores.weight[at % len(scores.weight)] if scores.scale is None else 1.0
    unknown = total_entropy(np.array([known, np.abs(total - known)]))
    allowed = np.add.reduce((sizes >= least) & (sizes > 0)) >= 2
    ratio = np.divide(left, split_information + unknown + 1e-300, out=np.full(left.shape, -np.inf), where=allowed)
    b = first_best(ratio, TIE)  # of tied partitions, the one with fewest groups
    scores.gain.put(at, gain[b, everyone])
    scores.split_information.put(at, split_information[b, everyone])
    scores.penalty.put(at, np.maximum(penalty[b, everyone], 0))
    chosen: Array = place[b, :, everyone].T
    return chosen


def _pools(tally: Tally, value_starts: Array, n_cells: Array, n_values: Array) -> Array:
    """(values,): at most MOST_GROUPS pools for each candidate, of values with one majority class and a like share."""
    share = tally.weights / np.add.reduceat(tally.weights, value_starts).repeat(n_cells)
    top = first_best_in_runs(share, value_starts, n_cells, TIE)
    steps = MOST_GROUPS if tally.n_classes == 2 else max(1, 2 * MOST_GROUPS // tally.n_classes)
    likeness = tally.classes()[top] * steps + (share[top] * steps - 1e-6).astype(np.intp)
    owner = np.arange(len(n_values)).repeat(n_values)
    kinds, kind = np.unique(owner * (tally.n_classes * steps) + likeness, return_inverse=True)
    n_kinds = run_sizes(run_starts(kinds // (tally.n_classes * steps)), len(kinds))
    pool = places_in_runs(n_kinds) * MOST_GROUPS // np.maximum(n_kinds, MOST_GROUPS).repeat(n_kinds)
    pools: Array = pool[kind]
    return pools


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
