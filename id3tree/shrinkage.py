"""What the compact trees' nodes predict. A few rows say little, so each node leans on its parent."""

from dataclasses import replace

import numpy as np

from ._support.arrays import Array, changes
from .predict import probabilities
from .pruning.compact import minority_share
from .pruning.draft import Draft
from .targets import ClassCounts
from .tree import Tree

# A node borrows enough rows from its parent to hold this many of the rarer classes.
BORROWED_ROWS = 2
# For numbers: a split of this many rows is believed by half.
DOUBTED_ROWS = 15


def shrink_probabilities(tree: Tree) -> None:
    """A node borrows s rows' worth of its parent's probabilities:  p = (counts + s × the parent's p) / (weight + s).

    s = 2 / r, where r is the share of the table outside its largest class: a rare class needs many rows to show its
    rate. But rows that are far from the parent's probabilities are evidence that the parent is a poor guide. So
    s = 2 / d if that is less, where d is the share of the node's rows that would have to change class to match them.
    """
    rarity, counts = minority_share(tree.root.summary), np.array([node.counts for node in tree.nodes])
    weights, parents = counts.sum(axis=1, keepdims=True), np.array([parent.number for parent in tree.parents])
    shares = counts / np.where(weights > 0, weights, 1)
    depths = np.array([node.depth for node in tree.nodes])
    for at in np.split(np.arange(len(counts)), changes(depths).nonzero()[0][1:])[1:]:
        above = shares[parents[at]]
        distance = np.abs(shares[at] - above).sum(axis=1, keepdims=True) / 2
        borrowed = BORROWED_ROWS / np.maximum(rarity, distance)
        shares[at] = (counts[at] + borrowed * above) / (weights[at] + borrowed)
    tree.probabilities, tree.shrinkage = shares, BORROWED_ROWS / rarity


def with_costs(tree: Tree, costs: Array) -> Tree:
    """The same splits, with each class's counts and probabilities multiplied by its cost."""
    weighted, shares = tree if tree.grown else Draft(tree).finish(), probabilities(tree) * costs
    counts = np.array([node.counts for node in tree.nodes]) * costs
    for node, by_class, weight in zip(weighted.nodes, counts, counts.sum(axis=1).tolist()):
        node.summary = ClassCounts(weight, node.rows, by_class, node.class_rows, node.label)
    weighted.costs, weighted.probabilities = costs, shares / shares.sum(axis=1, keepdims=True)
    weighted.shrinkage = tree.shrinkage
    return weighted


def shrink_means(tree: Tree) -> None:
    """Hierarchical shrinkage (Agarwal and others, 2022). Start at the root's mean. Each step down adds
    (the child's mean − the parent's) × n / (n + 15), where n is the parent's weight.
    """
    tree.shrinkage = DOUBTED_ROWS
    for parent in tree.nodes:
        believed = parent.weight / (parent.weight + DOUBTED_ROWS)
        for child in parent.branches:
            predicted = parent.summary.prediction + (child.mean - parent.mean) * believed
            child.summary = replace(child.summary.by_number, predicted=predicted)
