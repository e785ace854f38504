"""A copy of a grown tree, while it is being pruned."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from math import isclose
from operator import attrgetter

from ..information import TIE
from ..tree import Node, Pruning, Stop, Tree

Estimate = Callable[[Node], float]  # how badly a node would do as a leaf
Raised = tuple[Node, float] | None  # a subtree that was tried in a node's place, and its estimate


@dataclass
class Decision:
    """One step of pruning, with the tree as it then stood. A node's `origin` is its number in the grown tree."""

    subtree: Node
    pruning: Pruning
    raised: Node | None = None  # the heaviest child's subtree with all the node's rows, if that was tried
    protected: bool = False  # kept whatever the estimates, for the sake of a split that the user chose


class Draft:
    def __init__(self, grown: Tree, log: list[Decision] | None = None) -> None:
        """Every decision is added to the `log`, if there is one."""
        self.grown = grown
        self.log = log
        self.protected = grown.protected()
        copies = [
            Node(node.summary, node.depth, node.stop, node.candidates, node.split, origin=node.number)
            for node in grown.nodes
        ]
        self.root = copies[0]
        for node, its_copy in zip(grown.nodes, copies):
            if node.split:
                first = node.branches[0].number
                its_copy.branches = copies[first : first + len(node.branches)]

    def splits(self) -> list[Node]:
        """The splits still in the tree: the deepest first, and from left to right."""
        return sorted([node for node in self.root.subtree() if node.split], key=attrgetter("depth"), reverse=True)

    def cut_back(
        self,
        method: str,
        estimate: Estimate,
        slack: float = 0.0,
        price: Estimate | None = None,
        root: Node | None = None,
        keep_ties: bool = False,
    ) -> float:
        """From the bottom up, keep each subtree only if it beats a leaf. Return the estimate for what is left.

        A subtree's estimate is the sum of its branches', plus any `price` for the split itself.
        """
        found: dict[Node, float] = {}
        for node in sorted((root or self.root).subtree(), key=attrgetter("depth"), reverse=True):
            found[node] = estimate(node)
            if node.split:
                as_subtree = sum([found[child] for child in node.branches]) + (price(node) if price else 0)
                found[node] = self.decide(node, method, found[node], as_subtree, slack, keep_ties=keep_ties)
        return found[root or self.root]

    def decide(
        self,
        node: Node,
        method: str,
        as_leaf: float,
        as_subtree: float,
        slack: float = 0.0,
        raised: Raised = None,
        keep_ties: bool = False,
    ) -> float:
        """Cut a node unless its subtree beats a leaf by more than `slack`. Return the estimate that stands.

        A tie goes to the leaf, unless ties are to be kept.
        """
        is_tie = isclose(as_leaf, as_subtree, rel_tol=TIE)
        worthless = not keep_ties if is_tie else as_leaf <= as_subtree + slack
        cut = worthless and node.origin not in self.protected
        if cut or method != "collapse":  # collapsing only clears the way for another method
            raised_subtree, as_raised = raised or (None, None)
            pruning = Pruning(method, as_leaf, as_subtree, "cut" if cut else "kept", as_raised)
            self.note(node, pruning, raised_subtree, protected=worthless and not cut)
        if cut:
            node.as_leaf(Stop.PRUNED)
        return as_leaf if cut else as_subtree

    def note(self, node: Node, pruning: Pruning, raised: Node | None = None, protected: bool = False) -> None:
        """Keep the estimates with the node, and in the log."""
        self.log_decision(node, pruning, raised, protected)
        node.pruning = self.grown.nodes[node.origin].pruning = pruning

    def log_decision(self, node: Node, pruning: Pruning, raised: Node | None = None, protected: bool = False) -> None:
        if self.log is not None:  # copying a node copies all that is below it
            self.log.append(Decision(copy(node), pruning, copy(raised), protected))

    def finish(self) -> Tree:
        return replace(self.grown, root=self.root, grown=self.grown, probabilities=None, evidence=None, ranges=None)
