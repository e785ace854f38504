"""ID3 (Quinlan, 1986).

    ID3(rows):
        if the rows all have one class, or nothing separates them: return a leaf
        score every feature by its information gain on these rows
        split on the best one
        for each branch: ID3(the rows that take it)

The calls at one depth do not depend on each other, so they are made together, as one `Level`. The tree is the same;
NumPy gets a few large arrays instead of many small ones, and no depth overflows the stack.
"""

from collections.abc import Callable

import numpy as np

from ._support.arrays import Array
from ._support.messages import progress
from .inputs.table import Table
from .level import Level
from .nodes import Stop
from .partition import partition
from .record import Record
from .search import Search
from .search.selection import best_splits, reasons_not_to_split
from .settings import Settings
from .tree import Tree


def grow(table: Table, settings: Settings, watch: Callable[[Level], object] = lambda level: None) -> Tree:
    """Grow a tree. `watch` is shown each depth's new nodes with their rows."""
    search, record, level = Search(table, settings), Record(table, settings), Level.root(table)
    with progress("growing: depth {}, {:,} nodes") as report:
        while len(level.nodes):
            report(level.depth, record.n_nodes)
            watch(level)
            record.add_nodes(level)
            level = level.only(record.make_leaves(level, base_cases(level, settings)))
            if not len(level.nodes):
                break
            scores = search.score(level)  # every feature, at every node
            best = best_splits(scores, settings)
            record.add_scores(level, scores)
            splitting = record.make_leaves(level, reasons_not_to_split(best, settings))
            level = partition(table, level.only(splitting), best.only(splitting), record)  # the recursive step
    return record.tree()


def base_cases(level: Level, settings: Settings) -> dict[Stop, Array]:
    """The reasons to stop that need no search, each with the nodes where it holds."""
    reasons = {Stop.PURE: np.add.reduce(level.counts > 0, axis=1) == 1}
    if level.depth == settings.max_depth:
        reasons[Stop.MAX_DEPTH] = np.ones(len(level.nodes), bool)
    if settings.min_samples_split > 2 or settings.min_branch:
        too_light = np.add.reduce(level.counts, axis=1) < 2 * settings.min_branch * (1 - 1e-9)
        reasons[Stop.TOO_FEW_ROWS] = too_light | (np.bincount(level.node) < settings.min_samples_split)
    return reasons
