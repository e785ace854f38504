"""What the compact trees' nodes predict. A few rows say little, so each node leans on its parent."""

import numpy as np

from .._support.arrays import Array, changes
from ..predict import probabilities
from ..pruning.draft import Draft
from ..targets import ClassCounts, Mean
from ..tree import Node, Tree
from .prices import minority_share
from .worth import Worths

# A node borrows enough rows from its parent to hold this many of the rarer classes.
BORROWED_ROWS = 2
LEAD_ROWS = 20  # see `borrowed_rows`
# For numbers: a split whose t² is this is believed by half.
DOUBTED_T_SQUARED = 4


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


def shrink_means(tree: Tree, worths: Worths, leaf: Array, y: Array) -> None:
    """Start at the root's mean. Each step down adds (the child's mean − the parent's) × `belief`.

    The result is then kept within the range of the child's own rows. `leaf` and `y` are those of the training rows.
    """
    tree.shrinkage = DOUBTED_T_SQUARED
    least, greatest = _extremes(tree, leaf, y)
    for parent in tree.nodes:
        if not parent.split:
            continue
        above = parent.summary.by_number
        believed = belief(worths, parent)
        for child in parent.branches:
            own = child.summary.by_number
            predicted = above.predicted + (own.mean - above.mean) * believed
            predicted = min(max(predicted, least[child.number]), greatest[child.number])
            child.summary = Mean(own.weight, own.rows, own.mean, own.squared_error, predicted)


def belief(worths: Worths, node: Node) -> float:
    """t² / (t² + 4), where t is the difference of the branches' means over its standard error.

    So a clear split is believed almost in full, and a doubtful one much less.
    """
    t_squared = 2 * worths.fit(node)
    return t_squared / (t_squared + DOUBTED_T_SQUARED) if t_squared > 0 else 0.0


def _extremes(tree: Tree, leaf: Array, y: Array) -> tuple[list[float], list[float]]:
    """The least and the greatest number at each node."""
    at_leaves = np.full((2, len(tree.nodes)), [[np.inf], [-np.inf]])
    np.minimum.at(at_leaves[0], leaf, y)
    np.maximum.at(at_leaves[1], leaf, y)
    least, greatest = at_leaves.tolist()
    for number, parent in reversed(list(enumerate(tree.parent_numbers.tolist()))):
        least[parent] = min(least[parent], least[number])
        greatest[parent] = max(greatest[parent], greatest[number])
    return least, greatest
