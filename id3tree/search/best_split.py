"""Find the best split of a node: score every feature, and take the winner.

The builder asks about one node at a time, but the search is written for many, so that NumPy has more to do in each
call. So a score here is an array of shape (features, nodes). To follow it, think of a single node.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from .._support.arrays import Array, first_best
from ..growth.partition import subsets_of
from ..growth.rows import Batch, Rows
from ..growth.scheduler import batched
from ..growth.settings import Settings
from ..information import TIE
from ..tree import Candidates, Split
from .gain import score_features
from .scores import Scores
from .splits import splits_of


@batched  # the builder gives one node's rows, and gets that node's answer
def best_split(nodes: Batch) -> Iterable[tuple[Candidates, Split | None, Sequence[Rows]]]:
    """For each node: every feature's score, the winner's split, and the rows on each branch of that split.

    The split is None if no feature offers one.
    """
    scores = score_features(nodes)
    merit = merits(scores, nodes.settings)
    splits = splits_of(nodes, scores, winners(merit, scores.unit))
    return zip(candidates_of(nodes, scores, merit), splits, _subsets(nodes, splits))


def winners(merit: Array, unit: Array | float) -> Array:
    """Each node's feature of greatest merit. A tie goes to the leftmost column."""
    return first_best(merit, TIE * unit)


def merits(scores: Scores, settings: Settings) -> Array:
    """What the criterion compares, which is the gain or the gain ratio.

    A split that peels off a few rows has almost no split information, and so a high ratio for little gain. Hence
    Quinlan's rule: only candidates of at least average gain compete on ratio.
    """
    if scores.split_information is None:
        return scores.gain
    gain_ratio = scores.gain / np.maximum(scores.split_information + settings.ratio_offset, TIE)
    is_below_average = scores.gain < average_gain(scores.gain) - max(settings.average_gain_slack, TIE)
    merit: Array = np.where(is_below_average, -np.inf, gain_ratio)
    return merit


def average_gain(gain: Array) -> Array:
    """Over the features that offer a split."""
    n_candidates = np.add.reduce(gain >= 0)
    return np.asarray(np.add.reduce(np.maximum(gain, 0)) / np.maximum(n_candidates, 1))


def candidates_of(nodes: Batch, scores: Scores, merit: Array) -> list[Candidates]:
    """The scores as each node keeps them, so that a picture can show what the winner beat."""
    if scores.split_information is None:
        kept = scores.gain[None]
    else:
        kept = np.array([scores.gain, scores.split_information, merit])
    by_node = kept.transpose(2, 0, 1)
    return list(map(Candidates, repeat(nodes.table.names), repeat(by_node), range(len(by_node))))


def _subsets(nodes: Batch, splits: list[Split | None]) -> Sequence[Sequence[Rows]]:
    """The rows on each branch of each node. A node with no split has no branches."""
    made = [split for split in splits if split is not None]
    if len(made) == len(splits):
        return subsets_of(nodes, made)
    dividing = [at for at, split in enumerate(splits) if split]
    found = iter(subsets_of(nodes.of_nodes(dividing), made) if made else ())
    return [next(found) if split else [] for split in splits]


@batched
def best_few_splits(nodes: Batch, n_wanted: Sequence[int]) -> list[list[Split]]:
    """For each node: the splits of its best few features, best first."""
    scores = score_features(nodes)
    merit = merits(scores, nodes.settings).copy()
    every_node = np.arange(nodes.n_nodes)
    found: list[list[Split]] = [[] for _ in n_wanted]
    for _ in range(max(n_wanted)):
        columns = winners(merit, scores.unit)
        competes = (merit[columns, every_node] >= 0).tolist()
        for at, split in enumerate(splits_of(nodes, scores, columns)):
            if split and competes[at] and len(found[at]) < n_wanted[at]:
                found[at].append(split)
        merit[columns, every_node] = -np.inf  # so that the next best wins the next round
    return found
