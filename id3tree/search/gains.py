"""Score each feature from its count table:  gain = impurity before the split − impurity left in its branches."""

from dataclasses import dataclass, field

import numpy as np

from .._support.arrays import Array, first_best_in_runs
from ..growth.rows import Batch
from ..growth.rules import ROUND_OFF, Branching
from ..information import ENTROPY, TIE, Impurity
from .counting import count_tables
from .groups import merge_values
from .subsets import two_subsets
from .tables import BestSplits, CountTables


@dataclass(slots=True, eq=False)
class Scores:
    """Each feature's best split of each node. The arrays are (features, nodes)."""

    gain: Array  # per row; -inf where the feature offers no split
    split_information: Array | None  # None unless the criterion is the gain ratio
    penalty: Array | None  # what has been taken off the gain; None if the rules have no penalty
    lower: Array  # the codes of the values on either side of a threshold
    upper: Array  # 0 where there is no threshold
    merges: list[Array] = field(default_factory=list)  # each (4, n): feature, node, category, first on its branch


def score_features(batch: Batch) -> Scores:
    rules, shape = batch.rules, (len(batch.table.features), len(batch.counts))
    split_information = np.zeros(shape) if rules.by_ratio else None
    penalty = np.zeros(shape) if rules.choice_penalty else None
    scores = Scores(np.empty(shape), split_information, penalty, np.zeros(shape, np.intp), np.zeros(shape, np.intp))
    scores.gain.fill(-np.inf)
    for tables in count_tables(batch):
        best, known = best_split_of_each_feature(tables), tables.known_counts()
        at = tables.column * shape[1] + tables.node  # each candidate's place in the flattened scores
        gain = gain_of(rules.impurity, known, best.remainder, tables.n)
        if tables.has_missing:  # if the rows with a value all have one class, the value says nothing about the class
            np.putmask(gain, np.add.reduce(known > 0) < 2, -np.inf)
        if scores.penalty is not None and best.choice_bits is not None:
            scores.penalty.ravel()[at] = _charge_for_choice(gain, best.choice_bits, tables)
        np.putmask(gain, np.abs(gain) <= TIE, 0.0)
        scores.gain.ravel()[at] = gain
        if scores.split_information is not None and best.split_entropy is not None:
            scores.split_information.ravel()[at] = (best.split_entropy + tables.missing_entropy()) / tables.n
        if best.around is not None:
            scores.lower.ravel()[at], scores.upper.ravel()[at] = best.around
        if best.merges is not None:
            scores.merges.append(
                np.array([tables.column[best.merges[0]], tables.node[best.merges[0]], *best.merges[1:]])
            )
    return scores


def gain_of(impurity: Impurity, counts: Array, remainder: Array, n: Array) -> Array:
    """Gain = I(S) − Σ |Sv|/|S| I(Sv). In totals, that is (n I(S) − `remainder`) / n.

    `remainder` is Σ |Sv| I(Sv), the total left in the branches: n times the textbook's Remainder(A).
    With missing values, `counts` and `remainder` are those of the known rows. Dividing by all n rows then scales the
    gain by the known share, as C4.5 does.
    """
    gain: Array = (impurity.total(counts) - remainder) / n
    return gain


def best_split_of_each_feature(tables: CountTables) -> BestSplits:
    numeric = tables.takes_thresholds
    if numeric is True:
        return best_thresholds(tables)
    best = one_branch_each(tables)
    if tables.rules.branching is not Branching.EACH_VALUE:
        regroup = merge_values if tables.rules.branching is Branching.MERGED_VALUES else two_subsets
        n_values = tables.n_values()
        regroup(tables, best, ((n_values > 2) & np.logical_not(numeric)).nonzero()[0], n_values)
    return best if numeric is False else _by_kind(numeric, best_thresholds(tables), best)


def one_branch_each(tables: CountTables) -> BestSplits:
    """A categorical feature's split into a branch for each value."""
    rules, (counts, impurities) = tables.rules, tables.by_value()
    remainder = np.add.reduceat(impurities, tables.starts)
    if rules.min_branch:
        large_enough = counts >= tables.count_for(rules.min_branch).repeat(tables.sizes)
        too_few = np.add.reduceat(large_enough, tables.starts, dtype=np.intp) < 2
    else:  # the rows with no value come last, so there are two branches if the second element counts something
        too_few = (tables.sizes < 2) | (counts.take(tables.starts + 1, mode="clip") == 0)
    np.putmask(remainder, too_few, np.inf)
    if rules.min_samples_leaf > 1:
        too_small = (counts > 0) & (tables.rows_by_value() < rules.least_rows_in_branch)
        remainder[np.logical_or.reduceat(too_small, tables.starts)] = np.inf
    return BestSplits(remainder, ENTROPY.total(counts, tables.starts) if rules.by_ratio else None)


def best_thresholds(tables: CountTables) -> BestSplits:
    """A numeric feature's best split in two. A tie goes to the lowest threshold."""
    sides, remainder = every_threshold(tables)
    best = first_best_in_runs(-remainder, tables.starts, tables.sizes, TIE * tables.n)
    splits = BestSplits(remainder[best], ENTROPY.total(sides.take(best, axis=1)) if tables.rules.by_ratio else None)
    splits.around = tables.codes_around(best)
    if tables.rules.choice_penalty:
        n_tried = np.add.reduceat(remainder < np.inf, tables.starts, dtype=np.intp) + tables.unlisted
        splits.choice_bits = np.log2(np.maximum(n_tried, 1))
    return splits


def every_threshold(tables: CountTables) -> tuple[Array, Array]:
    """As `tables.by_threshold`, but the impurity left is inf where a side is too small."""
    rules, (sides, remainder) = tables.rules, tables.by_threshold()
    if rules.min_branch:
        least = tables.count_for(rules.min_branch)
        if rules.side_share:
            by_share = sides[0][tables.ends - 1] * (rules.side_share * (1 - ROUND_OFF))
            least = np.maximum(least, np.minimum(by_share, tables.count_for(rules.side_cap)))
        too_small = np.minimum(sides[0], sides[1]) < least.repeat(tables.sizes)
    else:
        too_small = sides[1] == 0
    if rules.min_samples_leaf > 1:
        too_small |= tables.rows_by_threshold().min(axis=0) < rules.least_rows_in_branch
    np.putmask(remainder, too_small, np.inf)
    return sides, remainder


def _charge_for_choice(gain: Array, bits: Array, tables: CountTables) -> Array:
    """Take a penalty off each gain, and return it. ID3 and CART have none.

    The more thresholds or groupings were tried, the better the best looks by luck alone. So it pays the bits that it
    takes to say which was picked (Quinlan, 1996), and drops out if no gain is left.
    """
    penalty: Array = tables.rules.choice_penalty * bits / tables.weight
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
    if thresholds.around is not None:
        best.around = thresholds.around[0], thresholds.around[1] * numeric
    return best
