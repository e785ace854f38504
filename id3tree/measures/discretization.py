"""Cut a numeric column into intervals."""

from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice
from ..information import entropy_of
from ..inputs.columns import MISSING, Coded, to_column
from ..inputs.features import Feature
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.table import Table, to_table
from ..inputs.target import to_classes, to_labels
from ..level import Level
from ..partition import partition
from ..record import Record
from ..search import Search
from ..search.selection import best_splits
from ..search.thresholds import midpoints
from ..settings import Settings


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
    if len(table.values[column]) < 2:
        return np.empty(0)
    known, settings = table.codes[column] != MISSING, Settings()
    codes = table.codes[column][known]
    table = Table([Feature("")], codes[None], [table.values[column]], table.classes, table.y[known], None)
    search, record, level, paid = Search(table, settings), Record(table, settings), Level.root(table), []
    while len(level.nodes):
        best = best_splits(search.score(level), settings)
        level, best = level.only(best.gain > 0), best.only(best.gain > 0)
        if not len(level.nodes):
            break
        halves = partition(table, level, best, record)
        least, greatest = np.full(len(level.nodes), len(codes), codes.dtype), np.zeros(len(level.nodes), codes.dtype)
        np.minimum.at(least, level.node, codes[level.rows])
        np.maximum.at(greatest, level.node, codes[level.rows])
        pays = best.gain > _price(level.counts, halves.counts, greatest - least)  # ranks leave no gaps
        paid += best.upper[pays].tolist()
        level = halves.only(pays.repeat(2))
    values, upper = table.values[0].astype(float), np.sort(np.array(paid, int))
    return midpoints(values[upper - 1], values[upper])[0]


def _price(wholes: Array, halves: Array, n_cuts: Array) -> Array:
    """(log cuts + log(3^k - 2) - (k H - k1 H1 - k2 H2)) / N, where each k counts the classes present.

    The paper counts N - 1 cuts. Like Weka's InfoGainAttributeEval, this counts only those between distinct values.
    """
    n, k = wholes.sum(axis=1), np.count_nonzero(wholes, axis=1)
    parts = np.count_nonzero(halves, axis=1) * entropy_of(halves.T)
    classes = k * np.log2(3) + np.log2(1 - 2 * (1 / 3) ** np.minimum(k, 100))  # 3^k itself would overflow
    price: Array = (np.log2(n_cuts) + classes - (k * entropy_of(wholes.T) - parts[::2] - parts[1::2])) / n
    return price


def _numbers(feature: Any) -> Array:
    column = to_column(feature) if is_row_or_column(feature) else None
    if column is None or isinstance(column, Coded) or np.isinf(column).any():
        raise ValueError("only one column of finite numbers can be discretised")
    return column.astype(float, copy=False)
