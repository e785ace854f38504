"""A limit on leaves, for the textbook learners: keep the splits that best-first growth would make."""

from heapq import heappop, heappush

from ..training import Training
from ..tree import Node, Pruning, Stop
from .draft import Draft


def keep_best_first(draft: Draft, training: Training) -> None:
    """Of the splits within reach, keep the one that removes most impurity, for as long as its branches fit.

    The estimates recorded are the node's total impurity as a leaf, and after its own split.
    """

    def removed(node: Node) -> float:
        return node.weight * node.split.gain if node.split else 0.0

    def reach(node: Node) -> None:
        if node.split:  # the user's splits go first, and of tied splits the earliest
            heappush(
                within_reach,
                (node.origin not in draft.protected, -round(removed(node) / draft.root.weight, 11), node.origin, node),
            )

    within_reach: list[tuple[bool, float, int, Node]] = []
    reach(draft.root)
    n_leaves, max_leaves = 1, training.params["max_leaf_nodes"]
    while within_reach:
        node = heappop(within_reach)[-1]
        fits, impurity = n_leaves + len(node.branches) - 1 <= max_leaves, node.weight * draft.grown.impurity(node)
        if not fits and node.origin in draft.protected:
            raise too_few_leaves(max_leaves)
        draft.note(node, Pruning("best_first", impurity, max(impurity - removed(node), 0), "kept" if fits else "cut"))
        if fits:
            n_leaves += len(node.branches) - 1
            for child in node.branches:
                reach(child)
        else:
            node.as_leaf(Stop.PRUNED)


def too_few_leaves(max_leaves: int) -> ValueError:
    return ValueError(f"the chosen splits need more leaves than max_leaf_nodes={max_leaves} allows")
