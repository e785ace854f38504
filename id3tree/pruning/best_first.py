"""Best-first pruning: start from the root, and keep the most useful splits until there are enough leaves."""

from collections.abc import Collection, Iterator, Sequence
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
    within_reach: list[tuple[bool, float, int, Node]] = []  # a heap, which gives the least tuple first
    reached: Sequence[Node] = [root]
    while True:
        for node in reached:
            if node.split:
                removed = _rounded(node.summary.weight * node.split.gain)
                heappush(within_reach, (node.origin not in protected, -removed, node.origin, node))
        if not within_reach:
            return
        _, _, _, node = heappop(within_reach)
        yield node
        reached = node.branches


def _rounded(number: float) -> float:
    """To about 11 digits, so that round-off breaks no tie."""
    fraction, exponent = frexp(number)
    return ldexp(round(fraction * 1e11) / 1e11, exponent)


def prune_best_first(draft: Draft, training: Training) -> None:
    if training.params["max_leaf_nodes"] is None:
        raise ValueError("pruning='best_first' needs max_leaf_nodes")
    keep_best_first(draft, training.params["max_leaf_nodes"], "best_first")


def keep_best_first(draft: Draft, max_leaves: int, method: str) -> None:
    """Keep each split whose branches fit. The estimates are the node's total impurity before and after it."""
    n_leaves = 1
    impurities = draft.grown.impurities(draft.grown.nodes)
    for node in best_first(draft.root, draft.protected):
        assert node.split is not None
        fits = n_leaves + len(node.branches) - 1 <= max_leaves
        before = node.weight * impurities[node.origin]
        after = max(before - node.weight * node.split.gain, 0)
        draft.note(node, Pruning(method, before, after, "kept" if fits else "cut"))
        if fits:
            n_leaves += len(node.branches) - 1
        else:
            node.as_leaf(Stop.PRUNED)
