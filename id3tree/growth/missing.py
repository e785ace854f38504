"""Quinlan's rule for a training row with no value, which ID3 and C4.5 follow (Quinlan, 1993).

The row goes down all the branches in part, in proportion to the weight of the rows with a value on each. Parts would
multiply at every depth, so there are two limits, which are the same for every table:

- A part smaller than `Settings.smallest_to_share` is not shared again, and takes the heaviest branch.
- A row is shared among the `MOST_SHARES` heaviest branches at most.

CART and the compact tree do not come here. Their rows stay whole, and take the branch that the split has learned.
"""

import numpy as np

from .._support.arrays import Array, first_best_in_runs, places_in_runs, positions_in_runs
from ..information import TIE, TINY
from .rows import Batch

MOST_SHARES = 10


def shares(weight: Array, bounds: Array) -> Array:
    """Given the known weight on each branch, the share of a row with no value that goes down it.

    The branches of several splits may lie end to end; `bounds` says where each split's begin, and where the last's end.
    """
    first = bounds[:-1]
    n_branches = bounds[1:] - first
    share: Array = weight / np.maximum(np.add.reduceat(weight, first), TINY).repeat(n_branches)
    if n_branches.max() > MOST_SHARES:
        heaviest_first = np.lexsort((-share.round(11), first.repeat(n_branches)))
        share[heaviest_first[places_in_runs(n_branches) >= MOST_SHARES]] = 0
        share /= np.maximum(np.add.reduceat(share, first), TINY).repeat(n_branches)
    return share


def share_out(children: Batch, unknown: Array, parent: Array, bounds: Array) -> None:
    """Share the `unknown` rows of a new batch among the children of each one's `parent`. `bounds` is as above."""
    part = np.ones(len(children.row)) if children.part is None else children.part.copy()
    children.part = part
    arriving = part[unknown]
    part[unknown] = 0  # so that only the rows with a value are weighed
    share = shares(np.bincount(children.node, children.weights, bounds[-1]), bounds)

    # First put each row on its heaviest branch.
    heaviest = first_best_in_runs(share, bounds[:-1], bounds[1:] - bounds[:-1], TIE)[parent]
    is_shared = (arriving >= children.settings.smallest_to_share - TIE) & (share[heaviest] > 0)
    children.node[unknown] = heaviest
    part[unknown] = np.where(is_shared, arriving * share[heaviest], arriving)

    # Then add a copy of it on every other branch that has a share.
    share[heaviest] = 0
    others = share.nonzero()[0]
    first_other = others.searchsorted(bounds)
    n_copies = (first_other[1:] - first_other[:-1])[parent] * is_shared
    child = others[positions_in_runs(first_other[parent], n_copies)]
    copied = unknown.repeat(n_copies)
    children.row = np.concatenate([children.row, children.row[copied]])
    children.node = np.concatenate([children.node, child])
    children.part = np.concatenate([part, arriving.repeat(n_copies) * share[child]])
    if children.row_weight is not None:
        children.row_weight = np.concatenate([children.row_weight, children.row_weight[copied]])
