"""Which nodes a picture shows, and what has become of each. A big tree is folded."""

from dataclasses import replace
from heapq import heappop, heappush

from ..._support.arrays import Array
from ...tree import Node, Tree
from ..phrases import differs_from_mean

_MOST_ENDS = 18  # leaves and folded subtrees
_MOST_LEVELS = 8
_MOST_BRANCHES = 12


class View:
    """The picture has the shape of `tree`, and a node's place is its number there.

    With `show_pruned`, that is the tree as it was grown. `standing` then holds each node that pruning left, as pruning
    left it: perhaps a leaf, or with more rows, or with class weights applied.
    """

    def __init__(self, final: Tree, max_depth: int | None, path: list[int], show_pruned: bool, positive: int | None):
        self.final = final
        self.path = path
        self.positive = positive  # the class of a report
        self.has_action = positive is not None and _is_a_decision(final, positive)
        self.tree = final.grown if show_pruned and final.grown else final
        self.standing = dict(enumerate(final.nodes)) if self.tree is final else self._standing_in_grown()
        self.opened = self._unfold(max_depth)
        self.shown = [self.tree.root.number]
        for at, branches in self.opened.items():
            children = self.tree.nodes[at].children
            self.shown += [children[branch] for branch in branches]

    def node(self, at: int) -> Node:
        return self.standing.get(at) or self.tree.nodes[at]

    def tree_of(self, node: Node) -> Tree:
        """The final tree, or the grown one for a node that pruning removed."""
        final = self.final
        return final if node.number < len(final.nodes) and final.nodes[node.number] is node else self.tree

    def counts(self, node: Node) -> Array:
        """A node's rows of each class or, if the tree was fitted with sample weights, their weight."""
        return self.tree_of(node).sample_counts(node)

    def share(self, node: Node) -> float:
        """Its share of all the rows, or of all the sample weight."""
        tree = self.tree_of(node)
        return tree.sample_size(node) / tree.sample_size(tree.root)

    def is_gone(self, at: int) -> bool:
        return at not in self.standing

    def is_cut(self, at: int) -> bool:
        """Whether it was a split, and is now a leaf."""
        return self.node(at).split is None and self.tree.nodes[at].split is not None

    def is_shrunk(self, node: Node) -> bool:
        """Whether it is a leaf that predicts another number than its mean."""
        return not node.split and differs_from_mean(self.final, node)

    def flagged(self, node: Node) -> list[Node]:
        """The leaves to act on, at or under a node: those that predict the report's class."""
        return [leaf for leaf in node.leaves() if leaf.rows and leaf.label == self.positive] if self.has_action else []

    def is_divided(self, node: Node) -> bool:
        """Whether some of its rows are to be acted on, and some not."""
        flagged = self.flagged(node)
        return bool(flagged) and len(flagged) < sum(leaf.rows > 0 for leaf in node.leaves())

    def leaves_under(self, at: int) -> int:
        """Those that stand; or, in a part that has gone, those that it had."""
        below = self.tree.nodes[at].subtree()
        standing = sum(node.number in self.standing and not self.standing[node.number].split for node in below)
        return standing or sum(not node.split for node in below)

    def hidden(self, at: int) -> list[int]:
        """The children that are left out of an open split with too many branches."""
        return [child for branch, child in enumerate(self.tree.nodes[at].children) if branch not in self.opened[at]]

    def _standing_in_grown(self) -> dict[int, Node]:
        standing = {node.origin: node for node in self.final.nodes}
        for node in self.final.nodes:
            grown = self.tree.nodes[node.origin].branches
            if 0 < len(node.branches) < len(grown):  # leaves of one class were merged; each is drawn on its own branch
                for child in grown:
                    was_raised = child.pruning and child.pruning.outcome == "raised"
                    if not was_raised and not (child.number in standing and standing[child.number].split):
                        standing[child.number] = replace(child, split=None, branches=())
        return standing

    def _unfold(self, max_depth: int | None) -> dict[int, list[int]]:
        """For each split that is shown open, in breadth-first order: the branches of it that are shown.

        Without a `max_depth`, splits open in turn until the picture is full. Those on the path always open. Those
        that pruning removed wait for all that it kept, and then open a level at a time. A report first opens those
        that divide the rows to act on from the rest.
        """
        opened = {}
        ends = 1  # boxes with nothing drawn below them
        waiting = [(0, False, 0.0, 0)]  # a heap of (levels into a pruned part, is undivided, minus the size, place)
        most = _MOST_BRANCHES if max_depth is None else 10 * _MOST_BRANCHES
        while waiting:
            levels_pruned, _, _, at = heappop(waiting)
            node = self.tree.nodes[at]
            branches = self.tree.branch_order(node)
            children = node.branches
            sizes = list(map(self._size, children))
            if len(branches) > most:  # the largest are shown, and one more box stands for the rest
                largest = sorted(branches, key=lambda b: (children[b].number not in self.path, -sizes[b]))
                branches = sorted(largest[: most - 1], key=branches.index)
            if max_depth is None:
                fits = node.depth < _MOST_LEVELS and ends + len(branches) - 1 <= _MOST_ENDS
            else:
                fits = node.depth < max_depth
            if branches and (fits or at in self.path):
                opened[at] = branches
                ends += len(branches) - 1
                for branch in branches:
                    child = children[branch].number
                    is_removed = self.is_gone(child) or self.is_cut(child)
                    is_undivided = not self.is_divided(self.node(child))
                    # For numbers, the most error is what there is the most to say about.
                    size = children[branch].summary.loss if self.tree.is_regression else sizes[branch]
                    heappush(waiting, (levels_pruned + int(is_removed), is_undivided, -size, child))
        return dict(sorted(opened.items()))

    def _size(self, node: Node) -> float:
        """A report goes by the rows of its class, so that a small group at high risk is not folded away."""
        return node.rows if self.positive is None else float(node.class_rows[self.positive])


def _is_a_decision(tree: Tree, positive: int) -> bool:
    """Whether the user said when this class is worth acting on. Being a leaf's commonest class is no such reason."""
    if tree.cutoff is not None:
        return positive == tree.class_named(None)
    return tree.costs is not None or tree.sampling.class_weights is not None
