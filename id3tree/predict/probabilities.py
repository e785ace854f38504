"""The probability that each node gives each class."""

import numpy as np

from .._support.arrays import Array, run_starts
from ..information import TIE
from ..tree import Tree


def probabilities(tree: Tree) -> Array:
    """(nodes, classes): each class's share of the node's weight. An empty leaf has its parent's.

    With shrinkage s, a node borrows s rows' worth from its parent:  p = (counts + s × the parent's p) / (weight + s).
    """
    counts = np.array([node.counts for node in tree.nodes])
    weights = np.add.reduce(counts, axis=1, keepdims=True)
    shares: Array = counts / np.where(weights > 0, weights, 1)
    if not tree.shrinkage and weights.all():
        return shares
    parents = np.array([parent.number for parent in tree.parents])
    if tree.shrinkage:
        labels, depths = np.array([(node.label, node.depth) for node in tree.nodes]).T
        for at in np.split(np.arange(len(counts)), run_starts(depths)[1:])[1:]:
            shrunk = (counts[at] + tree.shrinkage * shares[parents[at]]) / (weights[at] + tree.shrinkage)
            # Borrowing tempers a node's confidence; it may not overturn its class.
            same_class = (shrunk >= shrunk.max(axis=1, keepdims=True) - TIE).argmax(axis=1) == labels[at]
            shares[at[same_class]] = shrunk[same_class]
    empty = weights[:, 0] == 0
    shares[empty] = shares[parents[empty]]
    return shares
