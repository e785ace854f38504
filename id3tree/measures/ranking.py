"""Features in order of how much each, alone, tells about the class beyond what luck would.

A column's luck is its mean score when the classes are shuffled among the rows. Luck gives more to a column with many
values, to the best of many thresholds, and to any column of a small table. It depends only on how many rows each value
and each class has, and so not on the order of the rows.
"""

from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import BLOCK, Array, places_in_runs
from .._support.checks import check_choice
from .._support.numbers import threshold_text
from .._support.text import printable
from .._support.text_tables import html_table, text_table
from ..growth.rows import root_rows
from ..growth.settings import Settings
from ..information import ENTROPY, IMPURITIES, TIE, Impurity, without_round_off
from ..inputs.columns import MISSING
from ..inputs.features import Feature
from ..inputs.frame import Name
from ..inputs.source import to_source
from ..inputs.table import Table, check_not_empty, to_table
from ..inputs.target import to_classes, to_labels
from ..inputs.times import time_text
from ..search.gain import score_features
from .discretization import in_intervals, supervised_cuts, thresholds_after

NUMERIC = ("threshold", "mdl", "distinct")
GAIN_NAMES = {"information_gain": "gain", "gain_ratio": "gain", "gini": "Gini gain", "error": "error gain"}
# Chance gains that differ by less than the impurity of this many rows count as equal. For two even classes that is
# three bits in the whole table, or odds of 8 to 1: about the least that is taken as evidence of anything.
_SLIGHT_ROWS = 3
# Luck matters less as a table grows, and shuffling costs more. So n rows are shuffled `_SHUFFLES` / √n times, or fewer
# if that would come to more than `_SHUFFLED_CELLS`. Even the fewest err by only a third of what luck itself varies by.
_SHUFFLES = 4000
_FEWEST_SHUFFLES = 10
_MOST_SHUFFLES = 1000
_SHUFFLED_CELLS = 10_000_000
_CELLS_AT_ONCE = 16 * BLOCK
_DEVIATIONS = 12  # a count this many standard deviations from its mean is too unlikely to show in any digit


@dataclass(frozen=True)
class RankedFeature:
    feature: Name
    gain: float  # the fall in the criterion's impurity
    gain_ratio: float | None  # None, like the split information, if that impurity is not entropy
    split_information: float | None
    cuts: tuple[float, ...]  # none for a column that was scored by its distinct values; for times, in seconds
    chance: float  # the mean gain with the classes shuffled; or the mean gain ratio, if that is the criterion
    excess: float  # by how much the feature beats that


class Ranking(list[RankedFeature]):
    """A list, best first, that prints as a table."""

    criterion: str
    cut_texts: dict[Name, str]

    def cells(self) -> list[list[str]]:
        headings = {"gain": GAIN_NAMES[self.criterion]}
        if IMPURITIES[self.criterion] is ENTROPY:
            headings["gain_ratio"] = "gain ratio"
        score = "ratio" if self.criterion == "gain_ratio" else "gain"
        headings |= {"chance": f"chance {score}", "excess": "excess"}
        table = [["feature", *headings.values(), "cuts"]]
        for row in self:
            figures = [f"{getattr(row, name):z.4f}" for name in headings]
            table.append([printable(row.feature), *figures, self.cut_texts[row.feature]])
        return table if any(row.cuts for row in self) else [row[:-1] for row in table]

    def __repr__(self) -> str:
        return text_table(self.cells())

    def _repr_html_(self) -> str:
        return html_table(self.cells())


def rank_features(
    X: Any,
    y: Any,
    criterion: str = "information_gain",
    numeric: str = "threshold",
    *,
    categorical: Any = None,
    identifiers: str = "drop",
) -> Ranking:
    """Rank the columns by how far their score exceeds what they would score by chance.

    Columns with nearly the same score by chance are compared by their scores alone, and tied ones keep their order.

    criterion: "information_gain", "gain_ratio", "gini" or "error".
    numeric: a column of numbers or times is scored by its best cut as the tree does ("threshold"), by its "mdl"
        intervals, or with each "distinct" value as a category.
    """
    check_choice("criterion", criterion, tuple(IMPURITIES))
    check_choice("numeric", numeric, NUMERIC)
    check_choice("identifiers", identifiers, ("drop", "keep"))
    source = to_source(X)
    check_not_empty(source)
    labels = to_labels(y, source.n_rows)
    table = to_table(source, labels, to_classes(labels), None, categorical, identifiers == "drop")
    columns = [at for at, feature in enumerate(table.features) if not feature.identifier]
    scores = _score(table, criterion, numeric)
    chance = _chance(table, columns, criterion, numeric, scores)

    ranking = Ranking()
    in_bits = IMPURITIES[criterion] is ENTROPY
    ranking.criterion = criterion
    ranking.cut_texts = {}
    score = scores.score
    chance_gain = chance * scores.split_information if criterion == "gain_ratio" else chance
    slight = _SLIGHT_ROWS * float(IMPURITIES[criterion].of(np.bincount(table.y))) / len(table.y)
    for at in [columns[place] for place in _order(score[columns], chance[columns], chance_gain[columns], slight)]:
        name = table.features[at].name
        cuts = scores.cuts.get(at, [])
        ratio, split = (scores.ratio.item(at), scores.split_information.item(at)) if in_bits else (None, None)
        excess = score.item(at) - chance.item(at)
        thresholds = thresholds_after(table, at, cuts)
        excess = excess if abs(excess) > TIE else 0.0
        ranking.append(RankedFeature(name, scores.gain.item(at), ratio, split, (*thresholds,), chance.item(at), excess))
        ranking.cut_texts[name] = ", ".join(_cut_text(table, at, *cut) for cut in zip(cuts, thresholds))
    return ranking


class _Scores(NamedTuple):
    """Each array has an element for each column."""

    gain: Array
    split_information: Array
    ratio: Array
    score: Array  # the gain or the ratio, as the criterion says
    cuts: dict[int, list[int]]  # for a column that was cut: the codes after which


def _score(table: Table, criterion: str, numeric: str) -> _Scores:
    """What the search finds at the root of a tree, once the numbers have been made categories if need be."""
    cuts: dict[int, list[int]] = {}
    if numeric != "threshold":  # a number's category is its interval where the column was cut, or else its own value
        codes = table.codes.copy()
        values = list(table.values)
        if numeric == "mdl":
            numbers = table.numeric.nonzero()[0]
            found = supervised_cuts(codes[numbers], table.y)
            codes[numbers] = in_intervals(codes[numbers], found)
            cuts = dict(zip(numbers.tolist(), found))
        for at, after in cuts.items():
            values[at] = range(len(after) + 1)
        features = [Feature(f.name, f.categories or (), f.identifier, f.has_missing) for f in table.features]
        table = replace(table, features=features, codes=codes, values=values)
    settings = Settings(criterion="gain_ratio" if IMPURITIES[criterion] is ENTROPY else criterion)
    scores = score_features(root_rows(table, settings)[0].batch)
    if numeric == "threshold":
        has_cut = (scores.gain[:, 0] >= 0) & table.numeric
        cuts = {at: [scores.upper.item(at) - 1] for at in has_cut.nonzero()[0].tolist()}
    gain = np.maximum(scores.gain[:, 0], 0)
    split = np.zeros(len(gain)) if scores.split_information is None else scores.split_information[:, 0]
    ratio = gain / np.maximum(split, TIE)
    return _Scores(gain, split, ratio, ratio if criterion == "gain_ratio" else gain, cuts)


def _chance(table: Table, columns: list[int], criterion: str, numeric: str, scores: _Scores) -> Array:
    """By formula where there is one, and else by shuffling: cuts move with the classes, and error is not a sum."""
    impurity = IMPURITIES[criterion]
    chance = np.zeros(len(table.features))
    has_formula = (~table.numeric | (numeric == "distinct")) & (impurity.combine is np.add)
    if exact := [at for at in columns if has_formula[at]]:
        chance[exact] = _expected_gains(table, exact, impurity)
        if criterion == "gain_ratio":  # the branches keep their sizes, and so the split information stays the same
            chance /= np.where(scores.split_information > TIE, scores.split_information, np.inf)
    if tried := [at for at in columns if not has_formula[at]]:
        chance[tried] = _shuffled_scores(table, tried, criterion, numeric)
    return chance


def _cut_text(table: Table, column: int, code: int, threshold: float) -> str:
    values = table.values[column]
    time = table.features[column].time
    if time:
        return time_text(threshold, time)
    return threshold_text(threshold, values.item(code + 1) - values.item(code))


def _order(score: Array, chance: Array, chance_gain: Array, slight: float) -> list[int]:
    """By excess, except that two features whose gains by chance differ only slightly are compared by score alone.

    So a correction too small to mean anything does not upset the textbook's order. Ties go to the leftmost column.
    """
    order: list[int] = []
    scores = score.tolist()
    by_chance = chance_gain.tolist()
    for at in (chance - score).argsort(kind="stable").tolist():
        place = len(order)
        while place and abs(by_chance[above := order[place - 1]] - by_chance[at]) <= slight:
            if scores[at] - scores[above] < (TIE if above < at else -TIE):
                break
            place -= 1
        order.insert(place, at)
    return order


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
    y = np.sort(table.y)

    affordable = _SHUFFLED_CELLS // (n_rows * len(tried))
    n_shuffles = max(min(round(_SHUFFLES / sqrt(n_rows)), _MOST_SHUFFLES, affordable), _FEWEST_SHUFFLES)
    random = np.random.RandomState(0)  # unlike NumPy's newer generators, it gives the same in every version
    orders = np.array([random.permutation(n_rows) for _ in range(n_shuffles)])
    means = np.zeros(len(table.features))
    step = max(1, _CELLS_AT_ONCE // orders.size)
    for some in (tried[first : first + step] for first in range(0, len(tried), step)):
        scores = _score(_shuffled_copies(table, some, orders, y), criterion, numeric)
        means[some] = scores.score.reshape(len(some), n_shuffles).mean(axis=1)
    return means[alike]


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
