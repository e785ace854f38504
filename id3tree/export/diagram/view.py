"""Which nodes a picture shows, and what has become of each."""

from collections.abc import Collection
from dataclasses import replace
from heapq import heappop, heappush

from ...tree import Node, Stop, Tree


class View:
    """The picture has the shape of `tree`, and a node's place is its number there.

    With `show_pruned`, that is the tree as it was grown. `standing` then holds each node that pruning left, as pruning
    left it: perhaps a leaf, or with more rows, or with class weights applied.
    """

    def __init__(self, final: Tree, max_depth: int | None, path: Collection[int] = (), show_pruned: bool = False):
        self.final, self.path = final, path
        self.tree = final.grown if show_pruned and final.grown else final
        self.standing = dict(enumerate(final.nodes)) if self.tree is final else standing_in_grown(final)
        self.removed: dict[int, Node] = {}  # for slides: nodes as they were when pruning took them
        lost = {at for at in range(len(self.tree.nodes)) if self.is_gone(at) or self.is_cut(at)}
        self.opened = unfold(self.tree, max_depth, path, lost)
        self.shown = [0, *(self.tree.nodes[at].children[b] for at, branches in self.opened.items() for b in branches)]

    def node(self, at: int) -> Node:
        return self.standing.get(at) or self.removed.get(at) or self.tree.nodes[at]

    def is_gone(self, at: int) -> bool:
        return at not in self.standing

    def is_cut(self, at: int) -> bool:
        """Whether it was a split, and is now a leaf."""
        return self.node(at).split is None and self.tree.nodes[at].split is not None

    def leaves_under(self, at: int) -> int:
        """Those that stand; or, in a part that has gone, those that it had."""
        below = self.tree.nodes[at].subtree()
        standing = sum(node.number in self.standing and not self.standing[node.number].split for node in below)
        return standing or sum(not node.split for node in below)

    def hidden_branches(self) -> dict[int, list[int]]:
        """For each open split with too many branches to show: the children left out."""
        shown = set(self.shown)
        hidden = {at: [child for child in self.tree.nodes[at].children if child not in shown] for at in self.opened}
        return {at: children for at, children in hidden.items() if children}


def standing_in_grown(final: Tree) -> dict[int, Node]:
    """The nodes of a pruned tree, by their numbers in the tree as it was grown."""
    standing = {node.origin: node for node in final.nodes}
    for node in final.nodes:
        grown = (final.grown or final).nodes[node.origin]
        if node.split and len(node.branches) < len(grown.branches):  # a version 1 model, which merged like leaves
            for child in grown.branches:
                was_raised = child.pruning and child.pruning.outcome == "raised"
                if not was_raised and not (child.number in standing and standing[child.number].split):
                    standing[child.number] = as_leaf(child)
    return standing


def as_leaf(node: Node) -> Node:
    """A copy, without the subtree."""
    return replace(node, stop=node.stop or Stop.PRUNED, split=None, branches=())


# Which part of a big tree to show.

_MOST_ENDS = 18  # leaves and folded subtrees
_MOST_LEVELS = 8
_MOST_BRANCHES = 12


def unfold(
    tree: Tree, max_depth: int | None, path: Collection[int] = (), cut: Collection[int] = ()
) -> dict[int, list[int]]:
    """For each split that is shown open, in breadth-first order: the branches of it that are shown.

    Without a `max_depth`, splits open heaviest first until the picture is full. Those on `path` always open.
    Those that pruning `cut` wait for all that it kept, and then open a level at a time.
    """
    opened, ends, waiting = {}, 1, [(0, 0.0, 0)]
    while waiting:
        turn, _, at = heappop(waiting)
        node = tree.nodes[at]
        branches = tree.branch_order(node)
        if len(branches) > (most := _MOST_BRANCHES if max_depth is None else 10 * _MOST_BRANCHES):
            heaviest = sorted(branches, key=lambda b: (node.branches[b].number not in path, -node.branches[b].rows))
            shown = set(heaviest[: most - 1])
            branches = [branch for branch in branches if branch in shown]
        if max_depth is None:
            fits = node.depth < _MOST_LEVELS and ends + len(branches) - 1 <= _MOST_ENDS
        else:
            fits = node.depth < max_depth
        if branches and (fits or at in path):
            opened[at], ends = branches, ends + len(branches) - 1
            for child in (node.branches[branch].number for branch in branches):
                heappush(waiting, (turn + (child in cut), -tree.nodes[child].rows, child))
    return dict(sorted(opened.items()))
