"""Turn a feature's best score into a `Split`: its threshold, or the branch of each category."""

from math import floor, log10

import numpy as np

from .._support.arrays import Array, distinct, look_up
from ..growth.rows import Batch
from ..growth.rules import Branching
from ..inputs.columns import MISSING
from ..inputs.features import Feature
from ..inputs.table import Table
from ..inputs.times import time_between
from ..tree import CategorySplit, Split, ThresholdSplit
from .gains import Scores

_DIGITS = 14  # of a threshold: enough for any data, and too few for the noise of binary fractions
_EXACT_POWERS_OF_TEN = 22


def splits_of(batch: Batch, scores: Scores, columns: Array) -> list[Split | None]:
    """Given a feature for each node: its best split there, or None if it has none."""
    table, at = batch.table, columns * len(columns) + np.arange(len(columns))
    found = [array.take(at).tolist() for array in (scores.gain, scores.lower, scores.upper)]
    splits: list[Split | None] = []
    categorical = []
    for column, gain, lower, upper in zip(columns.tolist(), *found):
        if gain >= 0 and not upper:
            categorical.append((len(splits), column, gain))
        splits.append(split_between(table, column, gain, lower, upper) if gain >= 0 and upper else None)
    if categorical:
        codes, branches, bounds = _categories_present(batch, scores, columns, [node for node, _, _ in categorical])
        for (node, column, gain), first, last in zip(categorical, bounds, bounds[1:]):
            feature, branch_of = table.features[column], dict(zip(codes[first:last], branches[first:last]))
            categories, n_branches = feature.categories or (), max(branch_of.values()) + 1
            has_empty = batch.rules.branching is Branching.EACH_VALUE and n_branches < len(categories)
            splits[node] = CategorySplit(
                feature.name, column, gain, categories, branch_of, n_branches + has_empty, has_empty
            )
    if scores.penalty is not None:
        for split, penalty in zip(splits, scores.penalty.take(at).tolist()):
            if split:
                split.penalty = penalty
    return splits


def split_between(table: Table, column: int, gain: float, lower: int, upper: int) -> Split:
    """The split halfway between the values with these two codes."""
    feature = table.features[column]
    if feature.categories is not None:  # ordered categories; those that no row has go with their neighbours
        branch_of = {code: int(2 * code > lower + upper) for code in range(len(feature.categories))}
        return CategorySplit(feature.name, column, gain, feature.categories, branch_of, 2, False)
    below, above = table.values[column].item(lower), table.values[column].item(upper)
    return ThresholdSplit(feature.name, column, gain, midpoint(feature, below, above), min(above - below, 1e308))


def midpoint(feature: Feature, below: float, above: float) -> float:
    """Halfway, always with below <= midpoint < above; and rounded, so that it is 3.35 and not 3.3499999999999996."""
    if feature.time:
        return time_between(below, above)
    middle = below / 2 + above / 2  # halved first, so that the sum cannot overflow
    decimals = _DIGITS - 1 - floor(log10(abs(middle) + 1e-300))
    if decimals <= _EXACT_POWERS_OF_TEN:
        scale = 10.0**decimals if decimals > 0 else 1.0
        if below < (rounded := round(middle * scale) / scale) < above:
            return rounded
    return middle if below <= middle < above else below


def _categories_present(
    batch: Batch, scores: Scores, columns: Array, nodes: list[int]
) -> tuple[list[int], list[int], list[int]]:
    """The categories that some nodes' rows have, end to end; the branch of each; and where each node's begin."""
    table, width = batch.table, batch.table.most_branches
    first_key = np.full(len(columns), -1, np.int64)
    first_key[nodes] = np.arange(len(nodes), dtype=np.int64) * width
    codes, first = table.codes.take((columns * len(table.y)).take(batch.node) + batch.row), first_key.take(batch.node)
    keys = distinct((first + codes)[(first >= 0) & (codes != MISSING)], len(nodes) * width)
    owner, codes = np.divmod(keys, width)
    leaders = keys  # the first category on the same branch
    if scores.merges:
        column, node, code, leader = np.concatenate(scores.merges, axis=1)
        wins = ((columns[node] == column) & (first_key[node] >= 0)).nonzero()[0]
        leaders = look_up(first_key[node[wins]] + code[wins], first_key[node[wins]] + leader[wins], keys, keys)
    bounds = owner.searchsorted(np.arange(len(nodes) + 1))
    child = (leaders == keys).cumsum()[keys.searchsorted(leaders)] if scores.merges else np.arange(len(keys))
    return codes.tolist(), (child - child[bounds[:-1]][owner]).tolist(), bounds.tolist()
