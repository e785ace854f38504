"""Turn a feature's best score into a `Split`: its threshold, or the branch of each category."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf, nan

import numpy as np

from .._support.arrays import Array, places_in_runs
from ..growth.rows import Batch
from ..growth.settings import Branching
from ..inputs.table import Table
from ..inputs.times import time_between
from ..tree import CategorySplit, Split, ThresholdSplit
from .counting.blocks import columns_of
from .scores import NOT_LEARNED, Categories, Scores

_DIGITS = 14  # of a threshold: enough for any data, and too few for the noise of binary fractions
# Between each power of ten and the next: what to multiply a number by, so that its last digit is in the units.
# Beyond both ends that factor would not be exact, so it is NaN.
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-9, _DIGITS)])
_SCALES = np.array([nan, *(float(10 ** (_DIGITS - 1 - power)) for power in range(-9, _DIGITS - 1)), nan])
_GREATEST_MARGIN = 1e308  # a model file cannot hold infinity

# A value, the point halfway to the next value, and that value. The point is inf if only missing values come next.
Cut = Sequence[float]


def splits_of(batch: Batch, scores: Scores, columns: Array) -> list[Split | None]:
    """Given a feature for each node: its best split there, or None if it has none."""
    table = batch.table
    at = columns * len(columns) + np.arange(len(columns))  # each one's place in the flattened scores
    gains = scores.gain.take(at).tolist()
    takes_thresholds = columns_of(batch).takes_thresholds

    splits: list[Split | None] = [None] * len(columns)
    if any(takes_thresholds.values()):
        cuts = cuts_between(table, columns, scores.lower.take(at), scores.upper.take(at))
        splits = [
            split_at(table, column, gain, cut) if gain >= 0 and takes_thresholds[column] else None
            for column, gain, cut in zip(columns.tolist(), gains, zip(*cuts.tolist()))
        ]
    if not all(splits):
        wanted = np.array([split is None and gain >= 0 for split, gain in zip(splits, gains)])
        for categories in scores.categories:
            for node, column, branch_of in _branches_of_categories(categories, columns, wanted):
                splits[node] = _category_split(batch, column, gains[node], branch_of)

    if scores.penalty is not None and scores.choice_bits is not None:
        for split, penalty, bits in zip(splits, scores.penalty.take(at).tolist(), scores.choice_bits.take(at).tolist()):
            if split:
                split.penalty = penalty
                split.choice_bits = bits
    if scores.missing_side is not None:
        for split, side in zip(splits, scores.missing_side.take(at).tolist()):
            if split:
                learn_missing_side(split, side)
    return splits


def learn_missing_side(split: Split, side: int) -> None:
    if side != NOT_LEARNED:
        split.default = side
        split.learns_missing = True


def cuts_between(table: Table, columns: Array | int, lower: Array, upper: Array) -> Array:
    """(3, cuts): the `Cut` between the values with each two codes.

    A code past its column's last stands for missing values. A node that has no threshold may give any codes, and gets
    a cut that means nothing.
    """
    below = table.values_at(columns, lower).astype(float, copy=False)
    above = table.values_at(columns, upper).astype(float, copy=False)
    middle = midpoints(below, above)
    if table.has_missing:
        n_values = np.array([len(values) for values in table.values])
        middle[upper >= n_values[columns]] = inf
    return np.array([below, middle, above])


def midpoints(below: Array, above: Array) -> Array:
    """Halfway, always with below <= midpoint < above; and rounded, so that it is 3.35 and not 3.3499999999999996."""
    middle: Array = 0.5 * below + 0.5 * above  # halved first, so that the sum cannot overflow
    scale = _SCALES[_POWERS_OF_TEN.searchsorted(abs(middle), "right")]
    rounded = np.rint(middle * scale) / scale
    np.putmask(middle, middle == above, below)  # there is no float between the two
    np.putmask(middle, (below < rounded) & (rounded < above), rounded)
    return middle


def split_at(table: Table, column: int, gain: float, cut: Cut) -> Split:
    feature = table.features[column]
    below, middle, above = cut
    if feature.categories is not None:  # ordered categories; those that no row has go with their neighbours
        branch_of = {code: int(code > middle) for code in range(len(feature.categories))}
        return CategorySplit(feature.name, column, gain, feature.categories, branch_of, 2, False)
    if middle == inf:
        return ThresholdSplit(feature.name, column, gain, inf, 0.0)
    threshold = time_between(below, above) if feature.time else middle
    margin = above - below
    return ThresholdSplit(feature.name, column, gain, threshold, margin if margin < inf else _GREATEST_MARGIN)


def _branches_of_categories(
    tables: Categories, columns: Array, wanted: Array
) -> Iterator[tuple[int, int, dict[int, int]]]:
    """For each of these tables that has won a `wanted` node: the node, the column, and the branch of each code."""
    winners = ((columns[tables.node] == tables.column) & wanted[tables.node]).nonzero()[0]
    if not len(winners):
        return

    # List the winners' values, end to end.
    n_values = tables.n_values[winners]
    winner_of_value = winners.repeat(n_values)
    places = places_in_runs(n_values)
    values = tables.layout.bounds[winner_of_value] + places
    codes = tables.layout.codes(values, winner_of_value).tolist()
    branches = (places if tables.branch_of_value is None else tables.branch_of_value[values]).tolist()

    first = 0
    ends = accumulate(n_values.tolist())
    for node, column, end in zip(tables.node[winners].tolist(), tables.column[winners].tolist(), ends):
        yield node, column, dict(zip(codes[first:end], branches[first:end]))
        first = end


def _category_split(batch: Batch, column: int, gain: float, branch_of: dict[int, int]) -> CategorySplit:
    """In ID3 and C4.5, the categories that no row here has get one more branch, which is empty."""
    feature = batch.table.features[column]
    categories = feature.categories or ()
    has_empty = batch.settings.branching is Branching.EACH_VALUE and len(branch_of) < len(categories)
    n_branches = max(branch_of.values()) + 1 + has_empty
    return CategorySplit(feature.name, column, gain, categories, branch_of, n_branches, has_empty)
