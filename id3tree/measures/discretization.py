"""Cut a numeric column into intervals."""

from math import log2
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array, changes
from .._support.checks import check_choice
from ..growth.partition import partition
from ..growth.rows import Batch, Rows, roots_of
from ..growth.scheduler import batched, each, run
from ..growth.settings import Settings
from ..information import entropy
from ..inputs.columns import MISSING, Coded, Times
from ..inputs.conversion import stored_times, to_column
from ..inputs.features import Feature
from ..inputs.source import is_row_or_column, to_source
from ..inputs.table import Table, to_table
from ..inputs.target import to_classes, to_labels
from ..inputs.times import Time, to_time
from ..inputs.timetext import TimeReader
from ..search.gain import score_features
from ..search.splits import cuts_between, split_at
from ..tree import ThresholdSplit

_CELLS_AT_ONCE = BLOCK  # of the columns that are cut together; more would only have to be split up again


def discretize(feature: Any, target: Any = None, method: str = "mdl", bins: int = 5) -> Array:
    """The number of each value's interval, from 0; NaN where it is missing. `cut_points` gives the intervals."""
    numbers, time = _numbers(feature)
    intervals = _cut_points(numbers, time, target, method, bins).searchsorted(numbers)  # on a cut is below it
    missing = np.isnan(numbers)
    return np.where(missing, np.nan, intervals) if missing.any() else intervals


def cut_points(feature: Any, target: Any = None, method: str = "mdl", bins: int = 5) -> Array:
    """The cuts, in order: as many as the target justifies ("mdl"), or `bins` of equal "width" or size ("quantile").

    Dates and times are cut at Python's own dates and times.
    """
    numbers, time = _numbers(feature)
    cuts = _cut_points(numbers, time, target, method, bins)
    return np.array([to_time(seconds, time) for seconds in cuts.tolist()], object) if time else cuts


def _cut_points(numbers: Array, time: Time | None, target: Any, method: str, bins: int) -> Array:
    check_choice("method", method, ("mdl", "width", "quantile"))
    if method == "mdl":
        if target is None:
            raise ValueError("method 'mdl' needs a target; 'width' and 'quantile' do not")
        labels = to_labels(target, len(numbers))
        table = to_table(to_source(numbers[:, None]), labels, to_classes(labels))
        table.features[0].time = time
        return np.array(thresholds_after(table, 0, supervised_cuts(table.codes, table.y)[0]))
    if not isinstance(bins, Integral) or not 1 <= bins <= 1_000_000:
        raise ValueError(f"bins must be a whole number from 1 to a million, not {bins!r}")
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return known
    shares = np.arange(1, bins) / bins
    points = known if method == "quantile" else np.array([known.min(), known.max()])
    cuts = np.quantile(points / 2, shares) * 2  # halved, so that no difference overflows
    return np.unique(cuts[cuts < known.max()])


def supervised_cuts(codes: Array, y: Array, only_one: bool = False, weights: Array | None = None) -> list[list[int]]:
    """For (columns, rows) of codes in the order of their numbers: the codes after which to cut each column.

    The cuts are those that MDL allows, or else only the best one. MDL reads a weight as a number of rows.
    """
    at_once = max(1, _CELLS_AT_ONCE // len(y))
    found = []
    for first in range(0, len(codes), at_once):
        found += _cut_together(codes[first : first + at_once], y, only_one, weights)
    return found


def in_intervals(codes: Array, cuts: list[list[int]]) -> Array:
    """For (columns, rows), and each column's cuts: the interval of each code, or MISSING."""
    intervals = np.minimum(codes, 0)  # right for a column with no cuts
    for at, after in enumerate(cuts):
        if after:
            intervals[at] += np.searchsorted(after, codes[at])
    return np.asarray(intervals)


def thresholds_after(table: Table, column: int, cuts: list[int]) -> list[float]:
    """The numbers halfway from the values with these codes to the next."""
    if not cuts:
        return []
    lower = np.array(cuts)
    between = cuts_between(table, column, lower, lower + 1)
    splits = [split_at(table, column, 0.0, cut) for cut in between.T.tolist()]
    return [split.threshold for split in splits if split.threshold is not None]


def _cut_together(codes: Array, y: Array, only_one: bool, weights: Array | None) -> list[list[int]]:
    """Stand the columns end to end as one feature, each as the rows of its own root, so that one search serves all."""
    column, row = (codes != MISSING).nonzero()
    n_values = int(codes.max()) + 1
    if n_values < 2:
        return [[] for _ in codes]
    as_one = codes[column, row].astype(np.int32)[None]
    classes = np.arange(y.max() + 1)
    weights = None if weights is None else weights[row]
    table = Table([Feature("codes")], as_one, [np.arange(float(n_values))], classes, y[row].astype(np.intp), weights)
    return run([_cuts(rows, only_one) for rows in roots_of(table, Settings(), column, len(codes))])


async def _cuts(rows: Rows, only_one: bool) -> list[int]:
    """Fayyad and Irani's method: grow a tree on the one column, for as long as each cut pays for its description."""
    if rows.are_pure or not rows.summary.rows:
        return []
    cut, gain, price = await _best_cut(rows)
    if gain <= 0 or (gain <= price and not only_one):
        return []
    if only_one:
        return [cut]
    left, right = await partition(rows, ThresholdSplit("codes", 0, gain, cut, 0.0))
    below, above = await each([_cuts(left, only_one), _cuts(right, only_one)])
    return [*below, cut, *above]


@batched
def _best_cut(nodes: Batch) -> list[tuple[int, float, float]]:
    """For each node: the code to cut after, the gain of that cut, and its price."""
    scores = score_features(nodes)
    cut = (scores.lower[0] + scores.upper[0]) // 2
    codes = nodes.table.codes[0].take(nodes.row)

    on_left = codes <= cut.take(nodes.node)
    cells = nodes.table.y.take(nodes.row) * nodes.n_nodes + nodes.node
    weight_on_left = on_left if nodes.weights is None else on_left * nodes.weights
    left = np.bincount(cells, weight_on_left, nodes.counts.size).reshape(nodes.counts.shape)
    n_codes = len(nodes.table.values[0])
    offsets = np.arange(nodes.n_nodes) * np.int64(n_codes)
    offsets = offsets.astype(np.int32 if nodes.n_nodes * n_codes < 2**31 else np.int64)  # which sorts twice as fast
    present = np.sort(offsets.take(nodes.node) + codes)  # each node's codes in order, node after node
    first_of_node = present.searchsorted(offsets)
    n_values = np.add.reduceat(changes(present), first_of_node, dtype=np.intp)
    price = _price(nodes.counts, left, nodes.counts - left, np.maximum(n_values - 1, 1))
    return list(zip(cut.tolist(), scores.gain[0].tolist(), price.tolist()))


def _price(whole: Array, left: Array, right: Array, n_cuts: Array) -> Array:
    """(log cuts + log(3^k − 2) − (k H − k₁ H₁ − k₂ H₂)) / N, where each k counts the classes present.

    The paper counts N − 1 cuts. Like Weka's InfoGainAttributeEval, this counts only those between distinct values.
    """
    k, k1, k2 = (np.count_nonzero(counts, axis=0) for counts in (whole, left, right))
    class_bits = k * log2(3) + np.log2(1 - 2 * 3.0**-k)  # log(3^k − 2), written so that it cannot overflow
    saved = k * entropy(whole) - k1 * entropy(left) - k2 * entropy(right)
    price: Array = (np.log2(n_cuts) + class_bits - saved) / whole.sum(axis=0)
    return price


def _numbers(feature: Any) -> tuple[Array, Time | None]:
    """A column as floats; and what they count the seconds of, if it holds dates or times."""
    if is_row_or_column(feature):
        column = stored_times(feature) or to_column(feature)
        found = TimeReader("feature").if_times(column) if isinstance(column, Coded) else column
        if isinstance(found, Times):
            return found.seconds, found.simplest().kind
        if found is not None and not np.isinf(found).any():
            return found.astype(float, copy=False), None
    raise ValueError("only one column of finite numbers, dates or times can be discretised")
