"""Find the best split of a node: score every feature, and take the winner.

Everything is worked out from *count tables*. This is Outlook's, at the root of play-tennis:

    Outlook    No  Yes    n     n H
    Overcast    0    4    4    0.000
    Rain        2    3    5    4.855
    Sunny       3    2    5    4.855
    all         5    9   14   13.164        gain = (13.164 − 0.000 − 4.855 − 4.855) / 14 = 0.247

A feature at a node is a *candidate*. This file scores the candidates from their tables, and picks the winner.
`counting`, `blocks` and `sorting` only make the tables quickly, and you can skip them.
"""

from collections.abc import Sequence
from types import coroutine

import numpy as np

from .._support.arrays import Array, first_best
from ..growth.rows import Batch, Rows
from ..growth.scheduler import Request
from ..growth.settings import Branching, Settings
from ..information import ENTROPY, SQUARED_ERROR, TIE, Impurity
from ..tree import Candidates, Split
from .counting.bins import count_tables
from .splits import splits_of
from .subsets import two_subsets
from .tables import BestSplits, CountTables, Scores
from .thresholds import best_thresholds
from .value_groups import merge_values


@coroutine
def best_split(rows: Rows) -> Request[tuple[Candidates, Split | None]]:
    """Every feature's score, and the winner's split; None if no feature offers one."""
    # Read this as a call of the function below on these rows. The scheduler makes that call for many nodes at once.
    return (yield _best_split_of_each_node, rows, None)


def _best_split_of_each_node(batch: Batch, _: object) -> list[tuple[Candidates, Split | None]]:
    scores = score_features(batch)
    merit = merits(scores, batch.settings)
    return list(zip(candidates_of(batch, scores, merit), splits_of(batch, scores, winners(merit, scores.unit))))


def gain_of(impurity: Impurity, counts: Array, remainder: Array, n: Array) -> Array:
    """Gain = I(S) − Σ |Sv|/|S| I(Sv). In totals, that is (n I(S) − `remainder`) / n.

    `remainder` is Σ |Sv| I(Sv), the total left in the branches: n times the textbook's Remainder(A).
    With missing values, `counts` and `remainder` are those of the known rows. Dividing by all n rows then scales the
    gain by the known share, as C4.5 does. CART, which learns where missing values go, counts every row.
    """
    return np.asarray((impurity.total(counts) - remainder) / n)


def score_features(batch: Batch) -> Scores:
    """The gain of each feature's best split, at each node of a batch."""
    settings = batch.settings
    scores = Scores(batch)
    for tables in count_tables(batch):
        best = best_split_of_each_feature(tables)
        counts = tables.node_counts() if settings.learns_missing else tables.known_counts()
        gain = gain_of(settings.impurity, counts, best.remainder, tables.n)
        penalty = None
        if tables.has_missing:  # if the rows that are scored all have one class, the value says nothing about it
            gain[np.add.reduce(counts > 0) < 2] = -np.inf
        if best.choice_bits is not None and settings.choice_penalty:
            penalty = _charge_for_choice(gain, best.choice_bits, tables)
        gain[abs(gain) <= TIE] = 0.0
        scores.record(tables, best, gain, penalty)
    if settings.criterion == SQUARED_ERROR:
        scores.gain *= scores.unit
        scores.penalty = None if scores.penalty is None else scores.penalty * scores.unit
    return scores


def winners(merit: Array, unit: Array | float) -> Array:
    """For (features, nodes): each node's feature of greatest merit. A tie goes to the leftmost column."""
    return first_best(merit, TIE * unit)


def merits(scores: Scores, settings: Settings) -> Array:
    """(features, nodes): what the criterion compares, which is the gain or the gain ratio.

    A split that peels off a few rows has almost no split information, and so a high ratio for little gain. Hence
    Quinlan's rule: only candidates of at least average gain compete on ratio.
    """
    if scores.split_information is None:
        return scores.gain
    ratio = scores.gain / np.maximum(scores.split_information + settings.ratio_offset, TIE)
    return np.where(scores.gain < average_gain(scores.gain) - max(settings.average_gain_slack, TIE), -np.inf, ratio)


def average_gain(gain: Array) -> Array:
    """Over the features that offer a split, which lie along the first axis."""
    return np.asarray(np.add.reduce(np.maximum(gain, 0)) / np.maximum(np.add.reduce(gain >= 0), 1))


def best_split_of_each_feature(tables: CountTables) -> BestSplits:
    numeric = tables.takes_thresholds
    if numeric is True:
        return best_thresholds(tables)
    best = one_branch_each(tables)
    if tables.settings.branching is not Branching.EACH_VALUE:
        regroup = merge_values if tables.settings.branching is Branching.MERGED_VALUES else two_subsets
        n_values = tables.n_values()
        regroup(tables, best, ((n_values > 2) & np.logical_not(numeric)).nonzero()[0], n_values)
    return best if numeric is False else _by_kind(numeric, best_thresholds(tables), best)


def one_branch_each(tables: CountTables) -> BestSplits:
    """A categorical feature's split into a branch for each value."""
    settings = tables.settings
    (counts, impurities) = tables.by_value()
    remainder = np.add.reduceat(impurities, tables.starts)
    if settings.min_branch:
        large_enough = counts >= tables.count_for(settings.min_branch).repeat(tables.sizes)
        too_few = np.add.reduceat(large_enough, tables.starts, dtype=np.intp) < 2
    else:  # the rows with no value come last, so there are two branches if the second element counts something
        too_few = (tables.sizes < 2) | (counts.take(tables.starts + 1, mode="clip") == 0)
    np.putmask(remainder, too_few, np.inf)
    if settings.min_samples_leaf > 1:
        too_small = (counts > 0) & (tables.rows_by_value() < settings.least_rows_in_branch)
        remainder[np.logical_or.reduceat(too_small, tables.starts)] = np.inf
    return BestSplits(remainder, ENTROPY.total(counts, tables.starts) if settings.by_ratio else None)


def _charge_for_choice(gain: Array, bits: Array, tables: CountTables) -> Array:
    """Take a penalty off each gain, and return it. ID3 and CART have none.

    The more thresholds or groupings were tried, the better the best looks by luck alone. So it pays the bits that it
    takes to say which was picked (Quinlan, 1996), and drops out if no gain is left.

    For numbers, listing n errors takes (n / 2) log₂ of their variance, plus a constant. So paying b bits multiplies
    the squared error that is left by 4^(b / n). Here n is less b + 1, because nearly as many categories as rows can
    be sorted to fit any numbers at all.
    """
    bits[gain == -np.inf] = 0  # nothing was allowed, so nothing was picked
    penalty: Array = bits / tables.weight
    if tables.settings.criterion == SQUARED_ERROR:
        left = np.maximum(2 * tables.nodes.variance()[tables.layout.node] - np.maximum(gain, 0), TIE)
        penalty = left * (4 ** np.minimum(bits / np.maximum(tables.weight - bits - 1, TIE), 50) - 1)
    gain -= penalty
    gain[(gain <= TIE) & ((penalty > 0) | tables.takes_thresholds)] = -np.inf
    return penalty


def _by_kind(numeric: Array | bool, thresholds: BestSplits, categories: BestSplits) -> BestSplits:
    """On small tables it is quickest to score every candidate both ways, and then keep the way that applies."""
    best = BestSplits(np.where(numeric, thresholds.remainder, categories.remainder), None, merges=categories.merges)
    if thresholds.split_entropy is not None and categories.split_entropy is not None:
        best.split_entropy = np.where(numeric, thresholds.split_entropy, categories.split_entropy)
    if thresholds.choice_bits is not None:
        of_categories = 0 if categories.choice_bits is None else categories.choice_bits
        best.choice_bits = np.where(numeric, thresholds.choice_bits, of_categories)
    best.missing_side = thresholds.missing_side
    if thresholds.around is not None:
        best.around = thresholds.around[0], thresholds.around[1] * numeric
    return best


def candidates_of(batch: Batch, scores: Scores, merit: Array) -> list[Candidates]:
    kept = scores.gain[None]
    if scores.split_information is not None:
        kept = np.array([scores.gain, scores.split_information, merit])
    by_node = kept.transpose(2, 0, 1)
    return [Candidates(batch.table.names, by_node, at) for at in range(len(by_node))]


@coroutine
def best_few_splits(rows: Rows, n: int) -> Request[list[Split]]:
    """The splits of the best n features, best first."""
    return (yield _best_few_splits, rows, n)


def _best_few_splits(batch: Batch, wanted: Sequence[int]) -> list[list[Split]]:
    scores = score_features(batch)
    nodes = np.arange(len(wanted))
    merit = merits(scores, batch.settings).copy()
    found: list[list[Split]] = [[] for _ in wanted]
    for _ in range(max(wanted)):
        columns = winners(merit, scores.unit)
        competes = (merit[columns, nodes] >= 0).tolist()
        for splits, split, n, is_left in zip(found, splits_of(batch, scores, columns), wanted, competes):
            if split and is_left and len(splits) < n:
                splits.append(split)
        merit[columns, nodes] = -np.inf
    return found
