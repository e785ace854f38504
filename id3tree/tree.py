"""A tree: its nodes in one flat sequence, breadth-first, so that no depth is too great to copy, print or save."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ._support.arrays import Array, first_best, first_best_in_runs
from .information import TIE
from .inputs.features import Feature, Value
from .inputs.frame import Name
from .nodes import Candidates, CategorySplit, Node, Pruning, Stop, ThresholdSplit

STOPS = list(Stop)


@dataclass(eq=False, repr=False)
class Tree:
    """Read a tree through `root` and `nodes`. Growing, pruning and predicting use the arrays behind them."""

    features: list[Feature]
    classes: Array
    counts: Array  # (nodes, classes)
    rows: Array  # (nodes,), as are the next six
    fan_out: Array  # the number of children
    stop: Array  # for a leaf, its reason's position in STOPS
    column: Array  # for a split, its feature
    threshold: Array  # for a numeric split; infinite elsewhere
    gap: Array
    scored: Array  # the node's position in `scores`, or -1 if it was never searched
    scores: Array  # (1 or 3, features, searched nodes): see `Candidates`
    categories: Array  # (2, n): a child of a category split, and the code of a category that leads to it
    pruning: dict[int, Pruning] = field(default_factory=dict)
    grown: "Tree | None" = None  # for a pruned tree, the tree before pruning
    criterion: str = "information_gain"
    shrinkage: float = 0.0  # how many rows' worth of its parent's probabilities each node borrows
    target: str = "class"
    named: bool = False  # whether the training columns had names of their own

    def __repr__(self) -> str:
        return f"<Tree of {len(self.rows):,} nodes, {self.n_leaves:,} leaves, depth {self.depth}>"

    def __getstate__(self) -> dict[str, Any]:
        return {given.name: getattr(self, given.name) for given in fields(self)}  # without what can be derived

    @cached_property
    def nodes(self) -> list[Node]:
        depths = np.arange(len(self.depths)).repeat([at.stop - at.start for at in self.depths])
        nodes = list(map(Node, self.counts, self.rows.tolist(), self.labels.tolist(), depths.tolist()))
        groups: dict[int, list[Value]] = {}
        columns, parents = self.column.tolist(), self.parents.tolist()
        for child, code in self.categories[:, self.categories[1].argsort(kind="stable")].T.tolist():
            groups.setdefault(child, []).append((self.features[columns[parents[child]]].categories or ())[code])
        arrays = self.fan_out, self.first_child, self.default, self.stop, self.scored, self.threshold, self.gap
        for node, column, *rest in zip(nodes, columns, *(array.tolist() for array in arrays)):
            fan_out, first, default, stop, scored, threshold, gap = rest
            if scored >= 0:
                node.candidates = Candidates(self.features, self.scores, scored)
            if not fan_out:
                node.stop = STOPS[stop]
                continue
            node.children = range(first, first + fan_out)
            common = self.features[column].name, column, self.scores.item(0, column, scored), default - first
            if self.features[column].categories is None:
                node.split = ThresholdSplit(*common, threshold, gap)
            else:
                node.split = CategorySplit(*common, [tuple(groups[c]) for c in node.children if c in groups])
        for at, pruning in self.pruning.items():
            nodes[at].pruning = pruning
        return nodes

    @property
    def root(self) -> Node:
        return self.nodes[0]

    @property
    def depth(self) -> int:
        return len(self.depths) - 1

    @property
    def n_leaves(self) -> int:
        return len(self.fan_out) - int(np.count_nonzero(self.fan_out))

    @cached_property
    def first_child(self) -> Array:
        """Breadth-first, children come in their parents' order: after the root and all earlier nodes' children."""
        first: Array = self.fan_out.cumsum() - self.fan_out + 1
        return first

    @cached_property
    def parents(self) -> Array:
        """The root counts as its own parent."""
        return np.concatenate([[0], np.arange(len(self.fan_out)).repeat(self.fan_out)])

    @cached_property
    def depths(self) -> list[slice]:
        """The nodes of each depth."""
        starts = [0]
        while starts[-1] < len(self.fan_out):
            starts.append(self.first_child.item(starts[-1]))
        return [slice(start, end) for start, end in pairwise(starts)]

    @cached_property
    def weights(self) -> Array:
        weights: Array = self.counts.sum(axis=1)
        return weights

    @cached_property
    def labels(self) -> Array:
        """The class that each node predicts. An empty leaf predicts as its parent does."""
        labels = majority(self.counts)
        return np.where(self.weights > 0, labels, labels[self.parents])

    @cached_property
    def default(self) -> Array:
        """Each split's heaviest child, which missing and never-seen values go to; for a leaf, itself."""
        default, splits = np.arange(len(self.fan_out)), self.fan_out.nonzero()[0]
        if len(splits):
            starts, tolerance = self.first_child[splits] - 1, TIE * self.weights[splits]
            default[splits] = first_best_in_runs(self.weights[1:], starts, self.fan_out[splits], tolerance) + 1
        return default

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

    def summed_up(self, values: Array) -> Array:
        """Given a value for each node, the sum for each node and all below it."""
        sums = values.copy()
        for depth in reversed(self.depths[1:]):
            np.add.at(sums, self.parents[depth], sums[depth].copy())
        return sums

    def leaves_under(self) -> list[int]:
        leaves: list[int] = self.summed_up((self.fan_out == 0).astype(int)).tolist()
        return leaves

    def probabilities(self) -> Array:
        """(nodes, classes): p = (counts + shrinkage × the parent's p) / (weight + shrinkage), from the root down."""
        weights, empty = self.weights[:, None], self.weights == 0
        shares: Array = self.counts / np.where(weights > 0, weights, 1)
        for at in self.depths[1:] if self.shrinkage else ():
            shrunk = (self.counts[at] + self.shrinkage * shares[self.parents[at]]) / (weights[at] + self.shrinkage)
            # Borrowing tempers a node's confidence; it may not overturn its class.
            shares[at] = np.where((majority(shrunk) == self.labels[at])[:, None], shrunk, shares[at])
        shares[empty] = shares[self.parents[empty]]
        return shares

    def importances(self) -> Array:
        """(features,): each feature's share of all the gain, a split counting by the weight of its node."""
        splits = self.fan_out.nonzero()[0]
        gains = self.scores[0, self.column[splits], self.scored[splits]]
        bits = np.bincount(self.column[splits], self.weights[splits] * gains, len(self.features))
        return bits / (float(bits.sum()) or 1.0)

    def split_order(self) -> list[Name]:
        return [self.features[column].name for column in dict.fromkeys(self.column[self.fan_out > 0].tolist())]


def majority(counts: Array) -> Array:
    """The heaviest class in each row of (nodes, classes). Of tied classes, the first."""
    return first_best(counts.T, TIE * counts.sum(axis=1))
