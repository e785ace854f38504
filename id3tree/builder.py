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

from .arrays import Array
from .inputs.table import Table
from .level import Level, root_level
from .messages import progress
from .partition import partition
from .search import Search
from .search.selection import best_features, reasons_not_to_split
from .settings import Settings
from .tree import Stop, Tree


def grow(table: Table, settings: Settings, watch: Callable[[Level], object] | None = None) -> Tree:
    """Grow a tree. `watch` is shown each depth's new nodes with their rows."""
    search = Search(table, settings)
    level = root_level(table)
    tree = Tree(list(level.nodes), table.features, table.classes, settings.criterion, settings.shrinkage)
    with progress("growing: depth {}, {:,} nodes") as report:
        while True:
            report(level.depth, len(tree.nodes))
            if watch:
                watch(level)
            level = level.only(level.make_leaves(base_cases(level, settings)))
            if not level.nodes:
                return tree
            scores = search.score(level)  # every feature, at every node
            best = best_features(scores, settings)
            splitting = level.make_leaves(reasons_not_to_split(scores, best, settings))
            level = partition(tree, level, scores, best, splitting, settings)  # the recursion: on to the children


def base_cases(level: Level, settings: Settings) -> dict[Stop, Array]:
    """The reasons to stop that need no search, each with the nodes where it holds."""
    reasons = {Stop.PURE: np.add.reduce(level.counts > 0, axis=1) == 1}
    if level.depth == settings.max_depth:
        reasons[Stop.MAX_DEPTH] = np.ones(len(level.nodes), bool)
    if settings.min_samples_split > 2 or settings.min_branch:
        too_light = level.counts.sum(axis=1) < 2 * settings.min_branch * (1 - 1e-9)
        reasons[Stop.TOO_FEW_ROWS] = too_light | (level.sizes < settings.min_samples_split)
    return reasons
