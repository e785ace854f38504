"""What a column would score by luck alone: its mean score when the classes are shuffled among the rows.

Luck gives more to a column with many values, to the best of many thresholds, and to any column of a small table. It
depends only on how many rows each value and each class has, and so not on the order of the rows.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import sqrt

import numpy as np

from .._support.arrays import BLOCK, Array, places_in_runs
from ..information import Impurity, without_round_off
from ..inputs.columns import MISSING
from ..inputs.table import Table

# Luck matters less as a table grows, and shuffling costs more. So n rows are shuffled `_SHUFFLES` / √n times, or fewer
# if that would come to more than `_SHUFFLED_CELLS`. Even the fewest err by only a third of what luck itself varies by.
_SHUFFLES, _FEWEST_SHUFFLES, _MOST_SHUFFLES = 4000, 10, 1000
_SHUFFLED_CELLS = 10_000_000
_CELLS_AT_ONCE = 16 * BLOCK
_DEVIATIONS = 12  # a count this many standard deviations from its mean is too unlikely to show in any digit


def expected_gains(table: Table, columns: list[int], impurity: Impurity) -> Array:
    """Exactly, for columns with one branch for each value, and an impurity that is a sum over the classes.

    A gain is (the total impurity of the rows with a value − that of each branch) / n. After a shuffle each of those is
    a random draw of rows, so each total can be replaced by its mean for a draw of that size.
    """
    branches = [_value_counts(table.codes[at]) for at in columns]
    known = np.array([sizes.sum() for sizes in branches])
    sizes, place = np.unique(np.concatenate([known, *branches]), return_inverse=True)
    totals = _expected_totals(sizes, np.bincount(table.y), impurity)[place]
    owner = np.arange(len(columns)).repeat(list(map(len, branches)))
    remainder = np.bincount(owner, totals[len(columns) :], len(columns))
    return without_round_off((totals[: len(columns)] - remainder) / len(table.y))


def shuffled_scores(table: Table, columns: list[int], score: Callable[[Table], Array]) -> Array:
    """For any way of scoring a table's columns, by trying it. The shuffles are the same on every call."""
    # Columns whose values have the same counts have the same luck, so the first of them stands for all.
    first_alike: dict[tuple[bool, bytes], int] = {}
    alike = [first_alike.setdefault((table.numeric[at], _counts_in_order(table, at).tobytes()), at) for at in columns]
    tried, n_rows, y = list(first_alike.values()), len(table.y), np.sort(table.y)

    affordable = _SHUFFLED_CELLS // (n_rows * len(tried))
    n_shuffles = max(min(round(_SHUFFLES / sqrt(n_rows)), _MOST_SHUFFLES, affordable), _FEWEST_SHUFFLES)
    sums = np.zeros(len(table.features))
    for orders in _shuffles(n_rows, n_shuffles):
        step = max(1, _CELLS_AT_ONCE // orders.size)
        for some in (tried[first : first + step] for first in range(0, len(tried), step)):
            shuffled = _shuffled_copies(table, some, orders, y)
            sums[some] += score(shuffled).reshape(len(some), len(orders)).sum(axis=1)
    chance: Array = sums[alike] / n_shuffles
    return chance


def _shuffles(n_rows: int, n_shuffles: int) -> Iterator[Array]:
    """Random orders of the rows, as many at a time as are worth holding in memory."""
    random = np.random.RandomState(0)  # unlike NumPy's newer generators, it gives the same in every version
    step = max(1, _CELLS_AT_ONCE // n_rows)
    for first in range(0, n_shuffles, step):
        yield np.array([random.permutation(n_rows) for _ in range(min(step, n_shuffles - first))])


def _shuffled_copies(table: Table, columns: list[int], orders: Array, y: Array) -> Table:
    """A table with each column in each order. A column is first sorted, so that its own order cannot matter."""
    codes = np.full((len(columns), len(y)), MISSING, np.int32)
    for column, at in zip(codes, columns):
        counts = _counts_in_order(table, at)
        column[: counts.sum()] = np.arange(len(counts)).repeat(counts)
    features, values = ([each[at] for at in columns for _ in orders] for each in (table.features, table.values))
    return replace(table, features=features, values=values, codes=codes.take(orders, 1).reshape(-1, len(y)), y=y)


def _counts_in_order(table: Table, column: int) -> Array:
    """Numbers keep their order. Categories have none, so they go by size, and their names cannot matter."""
    counts = _value_counts(table.codes[column])
    return counts if table.numeric[column] else np.sort(counts)


def _value_counts(codes: Array) -> Array:
    counts = np.bincount(codes - MISSING)[1:]
    return counts[counts > 0]


def _expected_totals(sizes: Array, class_counts: Array, impurity: Impurity) -> Array:
    """The mean total impurity of so many rows, drawn at random without replacement."""
    n_rows = int(class_counts.sum())
    log_factorial = np.concatenate([[0], np.log(np.arange(1, n_rows + 1)).cumsum()])
    terms = np.zeros(len(sizes))
    for in_class, n_classes in zip(*np.unique(class_counts, return_counts=True)):
        # A draw's count of one class is hypergeometric. List the counts that each size of draw may have.
        mean = sizes * (in_class / n_rows)
        reach = _DEVIATIONS * (np.sqrt(mean) + 1)
        least = np.maximum(np.maximum(sizes + in_class - n_rows, 0), mean - reach).astype(np.intp)
        n_counts = np.minimum(np.minimum(sizes, in_class), mean + reach).astype(np.intp) - least + 1
        starts, count = n_counts.cumsum() - n_counts, least.repeat(n_counts) + places_in_runs(n_counts)
        others = sizes.repeat(n_counts) - count
        # Each count's probability goes as 1 / the product of the factorials of: drawn or left, of the class or not.
        log_odds = -log_factorial[np.array([count, in_class - count, others, n_rows - in_class - others])].sum(axis=0)
        odds = np.exp(np.maximum(log_odds - np.maximum.reduceat(log_odds, starts).repeat(n_counts), -700))
        terms += n_classes * np.add.reduceat(odds * impurity.term(count), starts) / np.add.reduceat(odds, starts)
    return impurity.from_terms(sizes, terms)
