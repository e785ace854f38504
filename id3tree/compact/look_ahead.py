"""Under a budget of leaves, the split of greatest gain may not lead to the best tree. So try several near the root."""

from copy import copy
from dataclasses import replace

from ..builder import id3, reason_not_to_split, step
from ..growth.partition import partition
from ..growth.rows import Rows
from ..growth.scheduler import each
from ..growth.settings import Settings
from ..information import TIE
from ..search.best_split import best_few_splits
from ..tree import Candidates, Node, Split
from .budget import offers_of, share_leaves
from .prices import Prices

SPLITS_TRIED = (4, 2)  # at the root, and on each of its branches

# For 1, 2, 3, ... leaves at most: the least price, and the unpruned tree that can be cut back to that price.
Trees = list[tuple[float, Node]]


async def look_ahead(rows: Rows, settings: Settings, prices: Prices, max_leaves: int) -> Node:
    """The unpruned tree that can be cut back to the least price with at most so many leaves."""
    _, root = (await _best_trees(rows, settings, prices, max_leaves))[-1]
    return copy(root)  # the trees that were tried share nodes


async def _best_trees(rows: Rows, settings: Settings, prices: Prices, max_leaves: int) -> Trees:
    if rows.depth == len(SPLITS_TRIED):
        node = await id3(rows, settings)
        return [(price, node) for price, _ in offers_of(node, prices, max_leaves)[node]]

    node, split, _ = await step(rows, settings)
    splits = []
    if split and isinstance(node.candidates, Candidates):
        found = await best_few_splits(rows, SPLITS_TRIED[rows.depth])
        splits = [split for split in found if not reason_not_to_split(split, node.candidates, settings)]
    as_leaf = prices.leaves([node])[node]

    async def trees_with(split: Split) -> Trees:
        subsets = await partition(rows, split)
        below = await each([_best_trees(subset, settings, prices, max(max_leaves - 1, 1)) for subset in subsets])

        def tree(shares: tuple[int, ...]) -> Node:
            branches = [trees[share - 1][1] for trees, share in zip(below, shares or [1] * len(below))]
            return replace(node).divide(split, branches)

        branch_prices = [[price for price, _ in trees] for trees in below]
        offers = share_leaves(as_leaf, prices.split(tree(())), branch_prices, max_leaves)
        return [(price, tree(shares)) for price, shares in offers]

    if not splits:
        return [(as_leaf, node)]
    return _best_of_each_size(await each([trees_with(split) for split in splits]))


def _best_of_each_size(tried: list[Trees]) -> Trees:
    best: Trees = []
    for size in range(max(map(len, tried))):
        rivals = [trees[min(size, len(trees) - 1)] for trees in tried]
        least = min(price for price, _ in rivals)
        best.append(next(rival for rival in rivals if rival[0] <= least + TIE))  # of tied trees, the greedy one
    return best
