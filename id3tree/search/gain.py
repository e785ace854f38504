"""The gain of each feature at a node.

Everything is worked out from *count tables*. This is Outlook's, at the root of play-tennis:

    Outlook    No  Yes    n     n H
    Overcast    0    4    4    0.000
    Rain        2    3    5    4.855
    Sunny       3    2    5    4.855
    all         5    9   14   13.164        gain = (13.164 − 0.000 − 4.855 − 4.855) / 14 = 0.247

n H is the *total* entropy of n rows. The *remainder* of a split is the total that is left in its branches, here 9.710.
A feature at a node is a *candidate*. `count_tables` makes the tables of many candidates, and you need not know how.
`tables.counts` has the columns No and Yes as its rows, so its shape is (classes, lines).
"""

import numpy as np

from .._support.arrays import Array
from ..growth.rows import Batch
from ..growth.settings import Branching
from ..information import TIE, Impurity
from .categories import one_branch_each
from .counting.count import count_tables
from .counting.tables import CountTables
from .penalty import charge_for_choice
from .scores import BestSplits, Scores
from .subsets import two_subsets
from .thresholds import best_thresholds
from .value_groups import merge_values


def gain_of(impurity: Impurity, counts: Array, remainder: Array, n: Array) -> Array:
    """Gain = I(S) − Σ |Sv|/|S| I(Sv), where S is the node's n rows and Sv those on each branch.

    In totals, that is (n I(S) − Σ |Sv| I(Sv)) / n. `counts` has the count of each class in S, and the sum is the
    `remainder`.
    """
    gain: Array = (impurity.total(counts) - remainder) / n
    return gain


def score_features(nodes: Batch) -> Scores:
    """The gain of each feature's best split, at each node. It is −inf for a feature that offers no split."""
    settings = nodes.settings
    scores = Scores(nodes)
    for tables in count_tables(nodes):
        best = best_split_of_each_feature(tables)
        counts = scored_counts(tables)
        gain = gain_of(settings.impurity, counts, best.remainder, tables.n)
        if tables.has_missing:  # if the rows that are scored all have one class, the value says nothing about it
            gain[(counts > 0).sum(axis=0) < 2] = -np.inf
        if settings.choice_penalty:
            charge_for_choice(gain, best, tables)
        gain[abs(gain) <= TIE] = 0.0
        scores.record(tables, best, gain)
    return scores


def best_split_of_each_feature(tables: CountTables) -> BestSplits:
    """Numbers are cut at a threshold. ID3 gives each category a branch, and the others may let categories share one."""
    if tables.are_all_thresholds:
        return best_thresholds(tables)
    branching = tables.settings.branching
    if branching is Branching.TWO_SUBSETS:
        best = best_thresholds(tables)  # this is right for two categories too, as they can be split in only one way
        two_subsets(tables, best)
        return best
    best = one_branch_each(tables)
    if branching is Branching.MERGED_VALUES:
        merge_values(tables, best)
    if tables.has_thresholds:
        best.take_thresholds(best_thresholds(tables), tables.takes_thresholds)
    return best


def scored_counts(tables: CountTables) -> Array:
    """(classes, candidates): the rows that a split is scored on.

    ID3 and C4.5 leave out the rows with no value. The gain is still divided by all n rows, which scales it by the share
    that have a value, as Quinlan does. CART learns which branch the others take, and so scores every row.
    """
    return tables.node_counts() if tables.settings.learns_missing else tables.known_counts
