"""The tree itself: splits, nodes, and ways to walk them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import ClassVar

import numpy as np

from .arrays import Array, first_best
from .information import TIE, entropy_of
from .inputs.frame import Name
from .inputs.table import Feature, Value


class Stop(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    EMPTY = "empty"
    INSEPARABLE = "inseparable"
    MAX_DEPTH = "max_depth"
    TOO_FEW_ROWS = "too_few_rows"
    NO_CANDIDATE = "no_candidate"
    LOW_GAIN = "low_gain"
    PRUNED = "pruned"

    @property
    def reason(self) -> str:
        return {
            Stop.PURE: "all its rows have one class",
            Stop.EMPTY: "no training row comes here, so it predicts as its parent does",
            Stop.INSEPARABLE: "no feature separates its rows",
            Stop.MAX_DEPTH: "it is at the depth limit",
            Stop.TOO_FEW_ROWS: "it has too few rows to split",
            Stop.NO_CANDIDATE: "no split has both enough gain and large enough branches",
            Stop.LOW_GAIN: "the best gain is below the minimum",
            Stop.PRUNED: "its subtree was pruned",
        }[self]


@dataclass(slots=True)
class ThresholdSplit:
    """Numbers up to `threshold` take branch 0, and greater ones branch 1."""

    feature: Name
    column: int
    gain: float
    default: int  # the heaviest branch, which missing values take
    threshold: float
    gap: float  # between the training values on either side: how far the threshold may be rounded in print


@dataclass(slots=True)
class CategorySplit:
    """The values in `groups[i]` take branch i. A child beyond these is the empty leaf of all other categories."""

    feature: Name
    column: int
    gain: float
    default: int  # the heaviest branch, which missing and never-seen values take
    groups: list[tuple[Value, ...]]
    threshold: ClassVar[None] = None


Split = ThresholdSplit | CategorySplit


@dataclass(frozen=True, slots=True)
class Candidate:
    """One feature's best split of a node."""

    feature: Name
    column: int
    gain: float
    split_information: float
    merit: float | None  # what the criterion compared; None if below-average gain put it out of the running

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_information if self.split_information else 0.0


@dataclass(slots=True, eq=False, repr=False)
class Candidates:
    """The candidates at one node, in column order. Scores stay in their depth's array until someone looks."""

    features: list[Feature]
    scores: Array  # (3, features, nodes): gain, split information and merit; -inf where there is none
    at: int

    def __iter__(self) -> Iterator[Candidate]:
        for column, (gain, split_information, merit) in enumerate(self.scores[:, :, self.at].T.tolist()):
            if gain >= 0:
                yield Candidate(self.features[column].name, column, gain, split_information, merit if merit >= 0 else None)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.scores[0, :, self.at] >= 0))

    def __getitem__(self, at: int) -> Candidate:
        return list(self)[at]

    def __repr__(self) -> str:
        return repr(list(self))


@dataclass(slots=True)
class Pruning:
    """The estimates of error that decided a node's fate."""

    method: str
    as_leaf: float
    as_subtree: float
    outcome: str  # "kept", "cut" to a leaf, or "raised": its heaviest child's subtree took its place
    as_raised: float | None = None


@dataclass(slots=True, eq=False)
class Node:
    counts: Array  # (classes,): the weight of each class
    rows: float  # a row that came here in part, for want of a value, counts in part
    label: int  # the class predicted, as a position in the tree's classes
    depth: int
    stop: Stop | None = None
    split: Split | None = None
    children: Sequence[int] = ()  # positions in the tree's nodes
    candidates: Candidates | tuple[()] = ()
    pruning: Pruning | None = None

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def entropy(self) -> float:
        return float(entropy_of(self.counts))


@dataclass(eq=False, repr=False)
class Tree:
    """Nodes in one flat list, breadth-first, so that no depth is too great to copy, print or save."""

    nodes: list[Node]
    features: list[Feature]
    classes: Array
    criterion: str = "information_gain"
    shrinkage: float = 0.0  # how many rows' worth of its parent's probabilities each node borrows
    grown: "Tree | None" = None  # for a pruned tree, the tree before pruning
    target: str = "class"
    named: bool = False  # whether the training columns had names of their own

    def __repr__(self) -> str:
        return f"<Tree of {len(self.nodes):,} nodes, {self.n_leaves:,} leaves, depth {self.depth}>"

    @property
    def root(self) -> Node:
        return self.nodes[0]

    @property
    def depth(self) -> int:
        return self.nodes[-1].depth

    @property
    def n_leaves(self) -> int:
        return sum(node.split is None for node in self.nodes)

    def children(self, node: Node) -> list[Node]:
        return [self.nodes[child] for child in node.children]

    def walk(self, max_depth: int | None = None) -> Iterator[tuple[int, Node | None, int]]:
        """Depth-first: each node's position, its parent, and which of the parent's branches leads to it."""
        stack: list[tuple[int, Node | None, int]] = [(0, None, 0)]
        while stack:
            visit = stack.pop()
            yield visit
            node = self.nodes[visit[0]]
            if node.children and node.depth != max_depth:
                stack += reversed([(child, node, branch) for branch, child in enumerate(node.children)])

    def parents(self) -> Array:
        """(nodes,): each node's parent, and 0 for the root. Breadth-first, children come in their parents' order."""
        fan_out = [len(node.children) for node in self.nodes]
        return np.concatenate([[0], np.arange(len(fan_out)).repeat(fan_out)])

    def depths(self) -> list[slice]:
        """The nodes of each depth."""
        starts = np.searchsorted([node.depth for node in self.nodes], np.arange(self.depth + 2)).tolist()
        return [slice(start, end) for start, end in pairwise(starts)]

    def counts(self) -> Array:
        """(nodes, classes)."""
        return np.array([node.counts for node in self.nodes], float)

    def leaves_under(self) -> list[int]:
        leaves = [1] * len(self.nodes)
        for at in reversed(range(len(leaves))):
            if children := self.nodes[at].children:
                leaves[at] = sum(leaves[child] for child in children)
        return leaves

    def probabilities(self) -> Array:
        """(nodes, classes): p = (counts + shrinkage × the parent's p) / (weight + shrinkage), from the root down."""
        counts, parents = self.counts(), self.parents()
        weights = counts.sum(axis=1, keepdims=True)
        empty = weights[:, 0] == 0
        shares: Array = counts / np.where(weights > 0, weights, 1)
        if self.shrinkage:
            labels = np.array([node.label for node in self.nodes])
            for at in self.depths()[1:]:
                shrunk = (counts[at] + self.shrinkage * shares[parents[at]]) / (weights[at] + self.shrinkage)
                # Borrowing tempers a node's confidence; it may not overturn its class.
                shares[at] = np.where((majority(shrunk) == labels[at])[:, None], shrunk, shares[at])
        shares[empty] = shares[parents[empty]]
        return shares

    def importances(self) -> Array:
        """(features,): each feature's share of all the gain, a split counting by the weight of its node."""
        bits = np.zeros(len(self.features))
        for node, weight in zip(self.nodes, self.counts().sum(axis=1).tolist()):
            if node.split:
                bits[node.split.column] += weight * node.split.gain
        return bits / (float(bits.sum()) or 1.0)

    def split_order(self) -> list[Name]:
        return list(dict.fromkeys(node.split.feature for node in self.nodes if node.split))


def majority(counts: Array) -> Array:
    """The heaviest class in each row of (nodes, classes). Of tied classes, the first."""
    if counts.dtype.kind == "i":
        heaviest: Array = counts.argmax(axis=1)
        return heaviest
    return first_best(counts.T, TIE * counts.sum(axis=1))
