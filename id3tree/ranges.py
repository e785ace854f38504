"""For a target of numbers: the range that holds most of each leaf's rows."""

import numpy as np

from ._support.arrays import Array, positions_in_runs, running_sums, sort_with_order
from .tree import COVERAGES, Tree

# The quantiles at the ends of each range, in the order of `Tree.ranges`.
_QUANTILES = np.array([((1 - coverage) / 2, (1 + coverage) / 2) for coverage in COVERAGES])
LENDER_ROWS = 100  # the least that a node must hold, to lend its rows to the leaves below it


def ranges_of_leaves(tree: Tree, leaf: Array, y: Array, weights: Array, borrowed: float) -> Array:
    """(nodes, coverages, 2), given each training row's leaf, number and weight. It is NaN but for the leaves.

    A leaf's own rows flatter it, since the splits were chosen to make them alike, and a few rows miss the tails. So it
    may add `borrowed` rows' worth of the rows of its parent, or of the nearest node above it that holds enough.
    """
    leaves = [node for node in tree.nodes if not node.split]
    numbers = np.array([node.number for node in leaves])
    lenders = _lenders(tree)[numbers] if borrowed else numbers

    # List the rows of each leaf's lender, end to end. They include the leaf's own.
    rows_in_order, first, last = _rows_of_nodes(tree, leaf)
    n_listed = last[lenders] - first[lenders]
    row = rows_in_order[positions_in_runs(first[lenders], n_listed)]
    owner = np.arange(len(leaves)).repeat(n_listed)
    node_weights = np.array([node.weight for node in tree.nodes])
    share = weights[row] * ((leaf[row] == numbers[owner]) + (borrowed / node_weights[lenders])[owner])
    share /= (node_weights[numbers] + borrowed)[owner]

    # Sort each leaf's list. Its shares add up to 1, so leaf k's quantile q is where their running sum reaches k + q.
    rank = np.empty(len(y), np.int64)
    rank[y.argsort()] = np.arange(len(y))
    _, order = sort_with_order(owner * np.int64(len(y)) + rank[row], len(leaves) * len(y))
    wanted = np.arange(len(leaves))[:, None, None] + _QUANTILES + [-1e-9, 1e-9]  # on a boundary, take the wider range
    ranges = np.full((len(tree.nodes), *_QUANTILES.shape), np.nan)
    so_far: Array = share[order].cumsum()
    ends: Array = order[so_far.searchsorted(wanted)]
    ranges[numbers] = y[row[ends]]
    return ranges


def _lenders(tree: Tree) -> Array:
    """(nodes,): the nearest node above each that holds enough rows, or else the root."""
    lenders = [0] * len(tree.nodes)
    for node in tree.nodes:
        for child in node.branches:
            lenders[child.number] = node.number if node.weight >= LENDER_ROWS else lenders[node.number]
    return np.array(lenders)


def _rows_of_nodes(tree: Tree, leaf: Array) -> tuple[Array, Array, Array]:
    """The rows from the leftmost leaf to the rightmost. A node's are then a slice, from its `first` to its `last`."""
    n_leaves = tree.leaves_under()
    first_leaf = [0] * len(tree.nodes)
    for node in tree.nodes:
        place = first_leaf[node.number]
        for child in node.branches:
            first_leaf[child.number] = place
            place += n_leaves[child.number]
    places = np.array(first_leaf)
    bounds = running_sums(np.bincount(places[leaf], minlength=n_leaves[0]), np.intp)
    _, order = sort_with_order(places[leaf], n_leaves[0])
    return order, bounds[places], bounds[places + n_leaves]
