"""Find the best split of a node: score every feature, and take the winner.

Everything is worked out from *count tables*. This is Outlook's, at the root of play-tennis:

    Outlook    No  Yes    n     n H
    Overcast    0    4    4    0.000
    Rain        2    3    5    4.855
    Sunny       3    2    5    4.855
    all         5    9   14   13.164        gain = (13.164 − 0.000 − 4.855 − 4.855) / 14 = 0.247

A feature at a node is a *candidate*. `gains` scores the candidates from their tables, and this file picks the winner.
The folder `counting` only makes the tables quickly, and you can skip it.
"""

from collections.abc import Sequence
from itertools import repeat
from types import coroutine

import numpy as np

from .._support.arrays import Array, first_best
from ..growth.rows import Batch, Rows
from ..growth.scheduler import Request
from ..growth.settings import Settings
from ..information import TIE
from ..tree import Candidates, Split
from .gains import score_features
from .splits import splits_of
from .tables import Scores


@coroutine
def best_split(rows: Rows) -> Request[tuple[Candidates, Split | None]]:
    """Every feature's score, and the winner's split; None if no feature offers one."""
    # Read this as a call of the function below on these rows. The scheduler makes that call for many nodes at once.
    return (yield _best_split_of_each_node, rows, None)


def _best_split_of_each_node(batch: Batch, _: object) -> list[tuple[Candidates, Split | None]]:
    scores = score_features(batch)
    merit = merits(scores, batch.settings)
    return list(zip(candidates_of(batch, scores, merit), splits_of(batch, scores, winners(merit))))


def winners(merit: Array) -> Array:
    """For (features, nodes): each node's feature of greatest merit. A tie goes to the leftmost column."""
    return first_best(merit, TIE)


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


def candidates_of(batch: Batch, scores: Scores, merit: Array) -> list[Candidates]:
    kept = (
        scores.gain[None]
        if scores.split_information is None
        else np.array([scores.gain, scores.split_information, merit])
    )
    return list(
        map(Candidates, repeat(batch.table.features), repeat(kept.transpose(2, 0, 1)), range(len(batch.counts)))
    )


@coroutine
def best_few_splits(rows: Rows, n: int) -> Request[list[Split]]:
    """The splits of the best n features, best first."""
    return (yield _best_few_splits, rows, n)


def _best_few_splits(batch: Batch, wanted: Sequence[int]) -> list[list[Split]]:
    scores, nodes = score_features(batch), np.arange(len(wanted))
    merit = merits(scores, batch.settings).copy()
    found: list[list[Split]] = [[] for _ in wanted]
    for _ in range(max(wanted)):
        columns = winners(merit)
        competes = (merit[columns, nodes] >= 0).tolist()
        for splits, split, n, is_left in zip(found, splits_of(batch, scores, columns), wanted, competes):
            if split and is_left and len(splits) < n:
                splits.append(split)
        merit[columns, nodes] = -np.inf
    return found
