"""Turn a feature's best score into a `Split`: its threshold, or the branch of each category."""

from math import floor, inf, log10

import numpy as np

from .._support.arrays import Array, dictionary, distinct, places_in_runs
from ..growth.rows import Batch
from ..growth.settings import Branching
from ..inputs.columns import MISSING
from ..inputs.features import Feature
from ..inputs.table import Table
from ..inputs.times import time_between
from ..tree import CategorySplit, Split, ThresholdSplit
from .tables import Scores

_DIGITS = 14  # of a threshold: enough for any data, and too few for the noise of binary fractions
_GREATEST_MARGIN = 1e308  # a model file cannot hold infinity


def splits_of(batch: Batch, scores: Scores, columns: Array) -> list[Split | None]:
    """Given a feature for each node: its best split there, or None if it has none."""
    table = batch.table
    at = columns * len(columns) + np.arange(len(columns))
    gains = scores.gain.take(at)
    lower = scores.lower.take(at)
    upper = scores.upper.take(at)
    splits: list[Split | None] = [
        split_between(table, column, gain, low, high) if high and gain >= 0 else None
        for column, gain, low, high in zip(columns.tolist(), gains.tolist(), lower.tolist(), upper.tolist())
    ]
    if not all(splits) and len(nodes := ((gains >= 0) & (upper == 0)).nonzero()[0]):  # those won by categories
        codes, branches, bounds, n_groups = _categories_present(batch, scores, columns, nodes)
        each_value = batch.settings.branching is Branching.EACH_VALUE
        won = zip(nodes.tolist(), columns[nodes].tolist(), gains[nodes].tolist())
        for (node, column, gain), first, last, n in zip(won, bounds, bounds[1:], n_groups):
            feature = table.features[column]
            branch_of = dict(zip(codes[first:last], branches[first:last]))
            categories = feature.categories or ()
            has_empty = each_value and n < len(categories)
            splits[node] = CategorySplit(feature.name, column, gain, categories, branch_of, n + has_empty, has_empty)
    if scores.penalty is not None and scores.choice_bits is not None:
        for split, penalty, bits in zip(splits, scores.penalty.take(at).tolist(), scores.choice_bits.take(at).tolist()):
            if split:
                split.penalty = penalty
                split.choice_bits = bits
    if scores.missing_side is not None:
        for split, side in zip(splits, scores.missing_side.take(at).tolist()):
            if split and side >= 0:
                split.default = side
                split.learns_missing = True
    return splits


def split_between(table: Table, column: int, gain: float, lower: int, upper: int) -> Split:
    """The split halfway between the values with these two codes. A code past the last stands for missing values."""
    feature = table.features[column]
    values = table.values[column]
    is_on_missing = upper >= len(values)
    if feature.categories is not None:  # ordered categories; those that no row has go with their neighbours
        middle = inf if is_on_missing else (lower + upper) / 2
        branch_of = {code: int(code > middle) for code in range(len(feature.categories))}
        return CategorySplit(feature.name, column, gain, feature.categories, branch_of, 2, False)
    if is_on_missing:
        return ThresholdSplit(feature.name, column, gain, inf, 0.0)
    below = values.item(lower)
    above = values.item(upper)
    margin = above - below if above - below < inf else _GREATEST_MARGIN
    return ThresholdSplit(feature.name, column, gain, midpoint(feature, below, above), margin)


def midpoint(feature: Feature, below: float, above: float) -> float:
    """Halfway, always with below <= midpoint < above; and rounded, so that it is 3.35 and not 3.3499999999999996."""
    if feature.time:
        return time_between(below, above)
    middle = below / 2 + above / 2  # halved first, so that the sum cannot overflow
    if 1e-9 < abs(middle) < 1e13:  # beyond this, the power of ten would not be exact
        scale = 10.0 ** (_DIGITS - 1 - floor(log10(abs(middle))))
        if below < (rounded := round(middle * scale) / scale) < above:
            return rounded
    return middle if below <= middle < above else below


def _categories_present(batch: Batch, scores: Scores, columns: Array, nodes: Array) -> tuple[list[int], ...]:
    """For some nodes, end to end: their rows' categories, and each one's branch. Then their bounds and branches."""
    table = batch.table
    width = batch.table.most_branches
    first_key = np.zeros(len(columns), np.int64)  # 0 for the other nodes
    first_key[nodes] = np.arange(1, len(nodes) + 1, dtype=np.int64) * width
    codes = table.codes.take((columns * len(table.y)).take(batch.node) + batch.row)
    keys = first_key.take(batch.node)
    kept = keys > 0
    keys += codes
    keys = distinct(keys[kept & (codes != MISSING) if table.has_missing else kept], (len(nodes) + 1) * width)
    bounds = keys.searchsorted(np.arange(1, len(nodes) + 2, dtype=np.int64) * width)
    sizes = n_branches = bounds[1:] - bounds[:-1]
    branches = places_in_runs(sizes)
    if scores.merges:
        column, node, code, first = np.concatenate(scores.merges, axis=1)
        wins = ((columns[node] == column) & (first_key[node] > 0)).nonzero()[0]
        won_by = first_key[node[wins]]
        firsts = dictionary(won_by + code[wins], won_by + first[wins], len(keys))(keys, keys)
        group = (firsts == keys).cumsum()[keys.searchsorted(firsts)]  # each group is numbered by its first category
        branches = group - group[bounds[:-1]].repeat(sizes)
        n_branches = np.maximum.reduceat(branches, bounds[:-1]) + 1
    return (keys % width).tolist(), branches.tolist(), bounds.tolist(), n_branches.tolist()
