"""What the compact trees' nodes predict. A few rows say little, so each node leans on its parent."""

from dataclasses import replace

import numpy as np

from .._support.arrays import Array, changes
from ..predict import probabilities
from ..pruning.draft import Draft
from ..targets import ClassCounts
from ..tree import Tree
from .prices import minority_share

# A node borrows enough rows from its parent to hold this many of the rarer classes.
BORROWED_ROWS = 2
LEAD_ROWS = 20  # see `borrowed_rows`
# For numbers: a split of this many rows is believed by half.
DOUBTED_ROWS = 15


def shrink_probabilities(tree: Tree) -> None:
    """A node borrows s rows' worth of its parent's probabilities:  p = (counts + s × the parent's p) / (weight + s)."""
    counts = np.array([node.counts for node in tree.nodes])
    weights = counts.sum(axis=1, keepdims=True)
    parents = tree.parent_numbers
    shares = counts / np.maximum(weights, 1e-300)
    depths = np.array([node.depth for node in tree.nodes])
    tree.shrinkage = BORROWED_ROWS / minority_share(tree.root.summary)
    for at in np.split(np.arange(len(counts)), changes(depths).nonzero()[0][1:])[1:]:
        borrowed = borrowed_rows(counts[at], shares[parents[at]], tree.shrinkage)[:, None]
        shares[at] = (counts[at] + borrowed * shares[parents[at]]) / (weights[at] + borrowed)
    tree.probabilities = shares


def borrowed_rows(counts: Array, above: Array, usually: float) -> Array:
    """s, given some nodes' counts and their parents' probabilities, which are both (nodes, classes).

    It is `usually` 2 / r, where r is the share of the table outside its largest class: a rare class needs many rows to
    show its rate. Two things lower it. Rows that are far from the parent's probabilities show that the parent is a poor
    guide, so s is at most 2 / d, where d is the share of the rows that would have to change class to match them. And
    borrowing never overturns the majority: its lead in probability stays at least its lead in rows / (weight + 20).
    """
    weights = np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    distance = np.abs(counts / weights - above).sum(axis=1) / 2
    lead = counts.max(axis=1, keepdims=True) - counts
    least_lead = lead / (weights + LEAD_ROWS)
    shortfall = least_lead - (np.take_along_axis(above, counts.argmax(axis=1)[:, None], axis=1) - above)  # the parent's
    most = np.divide(least_lead * LEAD_ROWS, shortfall, out=np.full(lead.shape, np.inf), where=lead * shortfall > 0)
    return np.asarray(np.minimum(BORROWED_ROWS / np.maximum(distance, BORROWED_ROWS / usually), most.min(axis=1)))


def with_costs(tree: Tree, costs: Array) -> Tree:
    """The same splits, with each class's counts and probabilities multiplied by its cost."""
    weighted = tree if tree.grown else Draft(tree).finish()
    shares = probabilities(tree) * costs
    counts = np.array([node.counts for node in tree.nodes]) * costs
    for node, by_class, weight in zip(weighted.nodes, counts, counts.sum(axis=1).tolist()):
        node.summary = ClassCounts(weight, node.rows, by_class, node.class_rows, node.label)
    weighted.costs = costs
    weighted.probabilities = shares / shares.sum(axis=1, keepdims=True)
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
