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
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array, add_up, first_best, first_best_in_runs
from ..growth.rows import Batch, Rows
from ..growth.scheduler import Request
from ..growth.settings import ROUND_OFF, Branching, Settings
from ..information import ENTROPY, SQUARED_ERROR, TIE, Impurity
from ..tree import Candidates, Split
from .counting import count_tables
from .groups import merge_values, two_subsets
from .splits import splits_of
from .tables import BestSplits, CountTables, Scores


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
    gain: Array = (impurity.total(counts) - remainder) / n
    return gain


def score_features(batch: Batch) -> Scores:
    """The gain of each feature's best split, at each node of a batch."""
    settings, scores = batch.settings, Scores(batch)
    for tables in count_tables(batch):
        best = best_split_of_each_feature(tables)
        counts = tables.node_counts() if settings.learns_missing else tables.known_counts()
        gain, penalty = gain_of(settings.impurity, counts, best.remainder, tables.n), None
        if tables.has_missing:  # if the rows that are scored all have one class, the value says nothing about it
            gain[np.add.reduce(counts > 0) < 2] = -np.inf
        if best.choice_bits is not None and settings.choice_penalty:
            penalty = _charge_for_choice(gain, best.choice_bits, tables)
        gain[np.abs(gain) <= TIE] = 0.0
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
    average: Array = np.add.reduce(np.maximum(gain, 0)) / np.maximum(np.add.reduce(gain >= 0), 1)
    return average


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
    settings, (counts, impurities) = tables.settings, tables.by_value()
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


def best_thresholds(tables: CountTables) -> BestSplits:
    """A numeric feature's best split in two. A tie goes to the lowest threshold."""
    sides, remainder, n_allowed, missing_side = every_threshold(tables)
    best = first_best_in_runs(-remainder, tables.starts, tables.sizes, TIE * tables.n)
    splits = BestSplits(remainder[best], ENTROPY.total(sides.take(best, axis=1)) if tables.settings.by_ratio else None)
    splits.around = tables.codes_around(best)
    splits.missing_side = None if missing_side is None else missing_side[best]
    if n_allowed is not None:
        splits.choice_bits = np.log2(np.maximum(n_allowed, 1))
    return splits


class EveryThreshold(NamedTuple):
    """For a threshold after each value of the count tables."""

    sides: Array  # (2, values): the count on each side
    remainder: Array  # (values,): the total impurity left; inf where a side is too small
    n_allowed: Array | None  # (candidates,): the splits to choose from, if there is a penalty for choosing
    missing_side: Array | None = None  # (values,): the branch learned for the rows with no value; -1 if there are none


def every_threshold(tables: CountTables) -> EveryThreshold:
    sides, impurities = tables.by_threshold()
    rows = tables.rows_by_threshold() if tables.settings.min_samples_leaf > 1 else None
    if tables.has_missing and tables.settings.learns_missing:
        return _with_missing_on_each_side(tables, sides, impurities, rows)
    remainder = _remainder(tables, sides, impurities, rows)
    return EveryThreshold(sides, remainder, _count_allowed(tables, remainder))


def _with_missing_on_each_side(
    tables: CountTables, sides: Array, impurities: Array, rows: Array | None
) -> EveryThreshold:
    """Try each threshold with the rows that have no value on its right, and then on its left. Keep the better.

    After the greatest value, the right side holds those rows alone. That is the split on missing itself.
    """
    missing = tables.node_counts() - tables.known_counts()
    more, more_impurities = tables.by_threshold(missing)
    more_rows = None if rows is None else rows + tables.missing_rows().repeat(tables.sizes)

    def with_missing_on(side: int) -> tuple[Array, Array]:
        def pair(without: Array, including: Array) -> Array:
            return np.array([without[0], including[1]] if side else [including[0], without[1]])

        in_rows = None if rows is None or more_rows is None else pair(rows, more_rows)
        return (both := pair(sides, more)), _remainder(tables, both, pair(impurities, more_impurities), in_rows)

    (if_left, left), (if_right, right) = with_missing_on(0), with_missing_on(1)
    right[tables.ends - 1] = np.inf  # a table's last element is its missing values, or else its greatest value
    any_missing = missing.any(axis=0)
    n_allowed = _count_allowed(tables, right)
    if n_allowed is not None:
        n_allowed += any_missing * _count_allowed(tables, left)
    goes_left = left < right - (TIE * tables.n).repeat(tables.sizes)
    missing_side = np.where(any_missing.repeat(tables.sizes), ~goes_left, -1)
    return EveryThreshold(
        np.where(goes_left, if_left, if_right), np.where(goes_left, left, right), n_allowed, missing_side
    )


def _remainder(tables: CountTables, sides: Array, impurities: Array, rows: Array | None) -> Array:
    """The impurity left on both sides of each threshold, or inf where a side is too small."""
    settings, remainder = tables.settings, add_up(impurities)
    if settings.min_branch:
        least = tables.count_for(settings.min_branch)
        if settings.side_share:
            by_share = sides[0][tables.ends - 1] * (settings.side_share * (1 - ROUND_OFF))
            least = np.maximum(least, np.minimum(by_share, tables.count_for(settings.side_cap)))
        too_small = np.minimum(sides[0], sides[1]) < least.repeat(tables.sizes)
    else:
        too_small = sides[1] == 0
    if rows is not None:
        too_small |= np.minimum(rows[0], rows[1]) < settings.least_rows_in_branch
    np.putmask(remainder, too_small, np.inf)
    return remainder


def _count_allowed(tables: CountTables, remainder: Array) -> Array | None:
    if not tables.settings.choice_penalty:
        return None
    n_allowed: Array = np.add.reduceat(remainder < np.inf, tables.starts, dtype=np.intp) + tables.unlisted
    return n_allowed


def _charge_for_choice(gain: Array, bits: Array, tables: CountTables) -> Array:
    """Take a penalty off each gain, and return it. ID3 and CART have none.

    The more thresholds or groupings were tried, the better the best looks by luck alone. So it pays the bits that it
    takes to say which was picked (Quinlan, 1996), and drops out if no gain is left.

    For numbers, listing n errors takes (n / 2) log₂ of their variance, plus a constant. So paying b bits multiplies
    the squared error that is left by 4^(b / n). Here n is less b + 1, because nearly as many categories as rows can
    be sorted to fit any numbers at all.
    """
    bits = tables.settings.choice_penalty * bits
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
        best.choice_bits = np.where(
            numeric, thresholds.choice_bits, 0 if categories.choice_bits is None else categories.choice_bits
        )
    best.missing_side = thresholds.missing_side
    if thresholds.around is not None:
        best.around = thresholds.around[0], thresholds.around[1] * numeric
    return best


def candidates_of(batch: Batch, scores: Scores, merit: Array) -> list[Candidates]:
    kept = [scores.gain] if scores.split_information is None else [scores.gain, scores.split_information, merit]
    by_node = np.array(kept).transpose(2, 0, 1)
    return [Candidates(batch.table.names, by_node, at) for at in range(len(by_node))]


@coroutine
def best_few_splits(rows: Rows, n: int) -> Request[list[Split]]:
    """The splits of the best n features, best first."""
    return (yield _best_few_splits, rows, n)


def _best_few_splits(batch: Batch, wanted: Sequence[int]) -> list[list[Split]]:
    scores, nodes = score_features(batch), np.arange(len(wanted))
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
