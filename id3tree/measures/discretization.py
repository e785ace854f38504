"""Cut a numeric column into intervals."""

from math import log2
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice
from ..growth.partition import partition
from ..growth.rows import Rows, root_rows
from ..growth.rules import Rules
from ..growth.scheduler import each, run
from ..information import ENTROPY
from ..inputs.columns import MISSING, Coded, to_column
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.table import Table, to_table
from ..inputs.target import to_classes, to_labels
from ..search import best_split


def discretize(feature: Any, target: Any = None, method: str = "mdl", bins: int = 5) -> Array:
    """The number of each value's interval, from 0; NaN where it is missing. `cut_points` gives the intervals."""
    numbers = _numbers(feature)
    intervals = cut_points(numbers, target, method, bins).searchsorted(numbers)  # a value on a cut goes below it
    missing = np.isnan(numbers)
    return np.where(missing, np.nan, intervals) if missing.any() else intervals


def cut_points(feature: Any, target: Any = None, method: str = "mdl", bins: int = 5) -> Array:
    """The cuts, in order: as many as the target justifies ("mdl"), or `bins` of equal "width" or size ("quantile")."""
    check_choice("method", method, ("mdl", "width", "quantile"))
    numbers = _numbers(feature)
    if method == "mdl":
        if target is None:
            raise ValueError("method 'mdl' needs a target; 'width' and 'quantile' do not")
        labels = to_labels(target, len(numbers))
        return mdl_cuts(to_table(to_source(numbers[:, None]), labels, to_classes(labels)), 0)
    if not isinstance(bins, Integral) or not 1 <= bins <= 1_000_000:
        raise ValueError(f"bins must be a whole number from 1 to a million, not {bins!r}")
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return known
    shares = np.arange(1, bins) / bins
    points = known if method == "quantile" else np.array([known.min(), known.max()])
    cuts = np.quantile(points / 2, shares) * 2  # halved, so that no difference overflows
    return np.unique(cuts[cuts < known.max()])


def mdl_cuts(table: Table, column: int) -> Array:
    """Fayyad and Irani's method: grow a tree on the one column, for as long as each cut pays for its description."""
    known, values = table.codes[column] != MISSING, table.values[column]
    if len(values) < 2:
        return np.empty(0)
    table = Table(
        [table.features[column]], table.codes[column][known][None], [values], table.classes, table.y[known], None
    )

    async def cuts(rows: Rows, first: int, last: int) -> list[float]:
        """The rows hold the values with the codes from `first` up to, but not including, `last`."""
        split = None if rows.have_one_class else (await best_split(rows))[1]
        if split is None or split.threshold is None or not split.gain:
            return []
        left, right = await partition(rows, split)
        if split.gain <= _price(rows, left, right, last - first - 1):
            return []
        middle = int(values.searchsorted(np.float64(split.threshold), "right"))
        below, above = await each([cuts(left, first, middle), cuts(right, middle, last)])
        return [*below, split.threshold, *above]

    return np.array(run([cuts(root_rows(table, Rules())[0], 0, len(values))])[0])


def _price(whole: Rows, left: Rows, right: Rows, n_cuts: int) -> float:
    """(log cuts + log(3^k - 2) - (k H - k1 H1 - k2 H2)) / N, where each k counts the classes present.

    The paper counts N - 1 cuts. Like Weka's InfoGainAttributeEval, this counts only those between distinct values.
    """
    counts = np.array([whole.counts, left.counts, right.counts]).T
    k = np.count_nonzero(counts, axis=0)
    k_h = k * ENTROPY.of(counts)
    return float(log2(n_cuts) + log2(3 ** k.item(0) - 2) - (k_h[0] - k_h[1] - k_h[2])) / whole.size


def _numbers(feature: Any) -> Array:
    column = to_column(feature) if is_row_or_column(feature) else None
    if column is None or isinstance(column, Coded) or np.isinf(column).any():
        raise ValueError("only one column of finite numbers can be discretised")
    return column.astype(float, copy=False)
