"""Cut a numeric column into intervals."""

from collections.abc import Sequence
from math import log2
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from .._support.checks import check_choice
from ..growth.rows import Rows, partition, root_rows
from ..growth.scheduler import each, run
from ..growth.settings import Settings
from ..information import ENTROPY
from ..inputs.columns import MISSING, Coded, Times
from ..inputs.conversion import stored_times, to_column
from ..inputs.features import Feature
from ..inputs.source import is_row_or_column, to_source
from ..inputs.table import Table, to_table
from ..inputs.target import to_classes, to_labels
from ..inputs.times import Time, to_time
from ..inputs.timetext import TimeReader
from ..search.best_split import best_split
from ..search.splits import midpoint

_CELLS_AT_ONCE = 4 * BLOCK  # of the columns that are cut together; more would take memory and save no time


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
        return np.array(thresholds_after(table, 0, supervised_cuts([table.codes[0]], table.y)[0]))
    if not isinstance(bins, Integral) or not 1 <= bins <= 1_000_000:
        raise ValueError(f"bins must be a whole number from 1 to a million, not {bins!r}")
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return known
    shares = np.arange(1, bins) / bins
    points = known if method == "quantile" else np.array([known.min(), known.max()])
    cuts = np.quantile(points / 2, shares) * 2  # halved, so that no difference overflows
    return np.unique(cuts[cuts < known.max()])


def supervised_cuts(columns: Sequence[Array], y: Array, only_one: bool = False) -> list[list[int]]:
    """For columns of codes in the order of their numbers: the codes after which to cut each, by MDL or just once."""
    step = max(1, _CELLS_AT_ONCE // len(y))
    return [cuts for at in range(0, len(columns), step) for cuts in _cut_together(columns[at : at + step], y, only_one)]


def in_intervals(codes: Array, cuts: list[int]) -> Array:
    """The interval of each code, or MISSING."""
    return np.array([MISSING, *cuts]).searchsorted(codes) - 1


def thresholds_after(table: Table, column: int, cuts: list[int]) -> list[float]:
    """The numbers halfway from the values with these codes to the next."""
    values = table.values[column]
    return [midpoint(table.features[column], values.item(code), values.item(code + 1)) for code in cuts]


def _cut_together(columns: Sequence[Array], y: Array, only_one: bool) -> list[list[int]]:
    """Stand the columns end to end as one feature, each as the rows of its own root, so that one search serves all."""
    known = [(column != MISSING).nonzero()[0] for column in columns]
    present = [np.bincount(column[rows]).nonzero()[0] for column, rows in zip(columns, known)]
    cuttable = [at for at, values in enumerate(present) if len(values) > 1]
    if not cuttable:
        return [[] for _ in columns]
    codes = np.concatenate(columns).clip(0).astype(np.int32)[None]  # rows with no value are in no root
    values = np.arange(codes.max() + 1.0)
    classes = np.arange(y.max() + 1)
    table = Table([Feature("codes")], codes, [values], classes, np.tile(y.astype(np.intp), len(columns)), None)
    roots = root_rows(table, Settings(), [(known[at] + at * len(y), None) for at in cuttable])
    found = dict(zip(cuttable, run([_cuts(rows, present[at], only_one) for rows, at in zip(roots, cuttable)])))
    return [found.get(at, []) for at in range(len(columns))]


async def _cuts(rows: Rows, values: Array, only_one: bool) -> list[int]:
    """Fayyad and Irani's method: grow a tree on the one column, for as long as each cut pays for its description."""
    split = None if rows.are_pure else (await best_split(rows))[1]
    if split is None or split.threshold is None or not split.gain:
        return []
    if only_one:
        return [int(split.threshold)]
    left, right = await partition(rows, split)
    if split.gain <= _price(rows, left, right, len(values) - 1):
        return []
    middle = values.searchsorted(split.threshold)
    below, above = await each([_cuts(left, values[:middle], False), _cuts(right, values[middle:], False)])
    return [*below, int(split.threshold), *above]


def _price(whole: Rows, left: Rows, right: Rows, n_cuts: int) -> float:
    """(log cuts + log(3^k - 2) - (k H - k1 H1 - k2 H2)) / N, where each k counts the classes present.

    The paper counts N - 1 cuts. Like Weka's InfoGainAttributeEval, this counts only those between distinct values.
    """
    counts = np.array([rows.summary.by_class.counts for rows in (whole, left, right)]).T
    k = np.count_nonzero(counts, axis=0)
    k_h = k * ENTROPY.of(counts)
    return float(log2(n_cuts) + log2(3 ** k.item(0) - 2) - (k_h[0] - k_h[1] - k_h[2])) / whole.summary.rows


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
