"""Pruning to a size: a number of leaves that is given or cross-validated, or that a price for each leaf leads to."""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from math import frexp, ldexp

from ..training import Training
from ..tree import Node, Pruning, Stop
from .draft import Draft


def best_first(root: Node, protected: Collection[int] = ()) -> Iterator[Node]:
    """The splits in turn: of those within reach, the one that removes most impurity.

    The user's own splits go first, and of tied splits the earliest. Nothing is reached below a node that the caller
    makes a leaf.
    """
    within_reach: list[tuple[bool, float, int, Node]] = []
    reached = [root]
    while True:
        for node in reached:
            if node.split:
                digits, exponent = frexp(node.summary.weight * node.split.gain)
                removed = ldexp(round(digits, 11), exponent)  # rounded, so that round-off breaks no tie
                heappush(within_reach, (node.origin not in protected, -removed, node.origin, node))
        if not within_reach:
            return
        yield (node := heappop(within_reach)[-1])
        reached = list(node.branches)


def keep_best_first(draft: Draft, training: Training) -> None:
    if training.params["max_leaf_nodes"] is None:
        raise ValueError("pruning='best_first' needs max_leaf_nodes")
    _keep_best_first(draft, training.params["max_leaf_nodes"], "best_first")


def _keep_best_first(draft: Draft, max_leaves: int, method: str) -> None:
    """Keep each split whose branches fit. The estimates are the node's total impurity before and after it."""
    n_leaves = 1
    for node in best_first(draft.root, draft.protected):
        assert node.split is not None
        fits = n_leaves + len(node.branches) - 1 <= max_leaves
        impurity = node.weight * draft.grown.impurity(node)
        if not fits and node.origin in draft.protected:
            raise too_few_leaves(max_leaves)
        after = max(impurity - node.weight * node.split.gain, 0)
        draft.note(node, Pruning(method, impurity, after, "kept" if fits else "cut"))
        if fits:
            n_leaves += len(node.branches) - 1
        else:
            node.as_leaf(Stop.PRUNED)


def too_few_leaves(max_leaves: int) -> ValueError:
    return ValueError(f"the chosen splits need more leaves than max_leaf_nodes={max_leaves} allows")


# Cost-complexity pruning (Breiman and others, 1984): minimise training error rate + alpha × leaves.
# For a target of numbers, the error rate is the mean squared error.
