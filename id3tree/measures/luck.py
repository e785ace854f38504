"""What a column would score by luck alone.

A column's luck is its mean score when the classes are shuffled among the rows. Luck gives more to a column with many
values, to the best of many thresholds, and to any column of a small table. It depends only on how many rows each value
and each class has, and so not on the order of the rows. It gives more, too, where the rows are worth fewer than they
seem, because of their weights or their groups: see `evidence.py`.
"""

from dataclasses import replace
from math import sqrt

import numpy as np

from .._support.arrays import BLOCK, Array, places_in_runs
from ..evidence import Sample, design_effect
from ..information import IMPURITIES, SQUARED_ERROR, TIE, Impurity, without_round_off
from ..inputs.columns import MISSING
from ..inputs.table import Table
from .root_scores import RootScores, root_scores

# Luck matters less as a table grows, and shuffling costs more. So n rows are shuffled `_SHUFFLES` / √n times, or fewer
# if that would come to more than `_SHUFFLED_CELLS`. Even the fewest err by only a third of what luck itself varies by.
_SHUFFLES = 4000
_FEWEST_SHUFFLES = 10
_MOST_SHUFFLES = 1000
_SHUFFLED_CELLS = 10_000_000
_CELLS_AT_ONCE = 16 * BLOCK
_MOST_REPEATED = 100_000  # rows that counts are written out as; beyond that, luck is too small to show
_DEVIATIONS = 12  # a count this many standard deviations from its mean is too unlikely to show in any digit


def by_chance(table: Table, columns: list[int], criterion: str, numeric: str, scores: RootScores) -> Array:
    """(features,): the mean score that luck would give each of the `columns`."""
    return np.asarray(_chance(table, columns, criterion, numeric, scores) * _group_effects(table, columns))


def _chance(table: Table, columns: list[int], criterion: str, numeric: str, scores: RootScores) -> Array:
    """By formula where there is one, and else by shuffling: cuts move with the classes, and error is not a sum."""
    if table.weights is not None and table.weights_are_counts:
        repeated = _repeated(table, table.weights)
        share = len(repeated.y) / table.weights.sum()  # luck falls in proportion as the rows grow
        return np.asarray(_chance(repeated, columns, criterion, numeric, scores) * share)

    chance = np.zeros(len(table.features))
    is_sum = criterion != SQUARED_ERROR and IMPURITIES[criterion].combine is np.add
    has_formula = (~table.numeric | (numeric == "distinct")) & (is_sum and table.weights is None)
    if exact := [at for at in columns if has_formula[at]]:
        chance[exact] = _expected_gains(table, exact, IMPURITIES[criterion])
        if criterion == "gain_ratio":  # the branches keep their sizes, and so the split information stays the same
            chance /= np.where(scores.split_information > TIE, scores.split_information, np.inf)
    if tried := [at for at in columns if not has_formula[at]]:
        chance[tried] = _shuffled_scores(table, tried, criterion, numeric)
    return chance


def _repeated(table: Table, counts: Array) -> Table:
    """Each row as many times as its count says. If that is too many, every so-manyth of those rows."""
    total = counts.sum()
    n_rows = int(min(total, max(_MOST_REPEATED, len(counts))))
    rows = counts.cumsum().searchsorted((np.arange(n_rows) + 0.5) * (total / n_rows))
    return replace(table, codes=table.codes.take(rows, 1), y=table.y[rows], weights=None, groups=None)


def _group_effects(table: Table, columns: list[int]) -> Array:
    """How many times greater each column's luck is than among independent rows.

    Groups matter only as far as both the column and the target are alike within them. So the correlation in the design
    effect is the product of those two.
    """
    effects = np.ones(len(table.features))
    sample = Sample(table, np.arange(len(table.y)))
    if not (of_target := sample.correlation()):
        return effects
    rows_per_group = sample.rows_per_group(np.zeros(len(table.y), np.intp), 1).item()
    for at in columns:
        codes = table.codes[at].astype(np.intp) - MISSING
        as_target = replace(table, y=codes, classes=np.arange(0 if table.numeric[at] else codes.max() + 1))
        effects[at] = design_effect(of_target * Sample(as_target, sample.rows).correlation(), rows_per_group)
    return effects


def _expected_gains(table: Table, columns: list[int], impurity: Impurity) -> Array:
    """Exactly, for columns with one branch for each value, and an impurity that is a sum over the classes.

    A gain is (the total impurity of the rows with a value − that of each branch) / n. After a shuffle each of those is
    a random draw of rows, so each total can be replaced by its mean for a draw of that size.
    """
    branches = [_counts_in_order(table, at) for at in columns]
    known = np.array([sizes.sum() for sizes in branches])
    sizes, place = np.unique(np.concatenate([known, *branches]), return_inverse=True)
    totals = _expected_totals(sizes, np.bincount(table.y), impurity)[place]
    owner = np.arange(len(columns)).repeat(list(map(len, branches)))
    remainder = np.bincount(owner, totals[len(columns) :], len(columns))
    return without_round_off((totals[: len(columns)] - remainder) / len(table.y))


def _shuffled_scores(table: Table, columns: list[int], criterion: str, numeric: str) -> Array:
    """The columns' mean scores over many shuffles. The shuffles are the same on every call."""
    # Columns whose values have the same counts have the same luck, so the first of them stands for all.
    first_alike: dict[tuple[bool, bytes], int] = {}
    alike = [first_alike.setdefault((table.numeric[at], _counts_in_order(table, at).tobytes()), at) for at in columns]
    tried = list(first_alike.values())
    n_rows = len(table.y)
    if table.weights is None:
        table = replace(table, y=np.sort(table.y))
    else:  # a weight stays with its target, so a heavy row sways each shuffle as it sways the real gain
        in_order = np.lexsort([table.weights, table.y])
        table = replace(table, y=table.y[in_order], weights=table.weights[in_order])

    affordable = _SHUFFLED_CELLS // (n_rows * len(tried))
    n_shuffles = max(min(round(_SHUFFLES / sqrt(n_rows)), _MOST_SHUFFLES, affordable), _FEWEST_SHUFFLES)
    random = np.random.RandomState(0)  # unlike NumPy's newer generators, it gives the same in every version
    orders = np.array([random.permutation(n_rows) for _ in range(n_shuffles)])
    means = np.zeros(len(table.features))
    step = max(1, _CELLS_AT_ONCE // orders.size)
    for some in (tried[first : first + step] for first in range(0, len(tried), step)):
        scores = root_scores(_shuffled_copies(table, some, orders), criterion, numeric)
        means[some] = scores.score.reshape(len(some), n_shuffles).mean(axis=1)
    return means[alike]


def _shuffled_copies(table: Table, columns: list[int], orders: Array) -> Table:
    """A table with each column in each order. A column is first sorted, so that its own order cannot matter."""
    n_rows = len(table.y)
    codes = np.full((len(columns), n_rows), MISSING, np.int32)
    for column, at in zip(codes, columns):
        counts = _counts_in_order(table, at)
        column[: counts.sum()] = np.arange(len(counts)).repeat(counts)
    features, values = ([each[at] for at in columns for _ in orders] for each in (table.features, table.values))
    return replace(table, features=features, values=values, codes=codes.take(orders, 1).reshape(-1, n_rows))


def _counts_in_order(table: Table, column: int) -> Array:
    """Numbers keep their order. Categories have none, so they go by size, and their names cannot matter."""
    counts = np.bincount(table.codes[column] - MISSING)[1:]
    return counts[counts > 0] if table.numeric[column] else np.sort(counts[counts > 0])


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
        starts = n_counts.cumsum() - n_counts
        count = least.repeat(n_counts) + places_in_runs(n_counts)
        others = sizes.repeat(n_counts) - count
        # Each count's probability goes as 1 / the product of the factorials of: drawn or left, of the class or not.
        log_odds = -log_factorial[np.array([count, in_class - count, others, n_rows - in_class - others])].sum(axis=0)
        odds = np.exp(np.maximum(log_odds - np.maximum.reduceat(log_odds, starts).repeat(n_counts), -700))
        terms += n_classes * np.add.reduceat(odds * impurity.term(count), starts) / np.add.reduceat(odds, starts)
    return impurity.from_terms(sizes, terms)
