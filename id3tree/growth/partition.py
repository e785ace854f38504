"""Carry out a split: send each row down its branch.

A row with no value goes down the branches in part, in proportion to the known weight on each (Quinlan, 1993). Parts
would multiply at every depth, so there are two limits, which are the same for every table:

- A part smaller than `Settings.smallest_to_share` is not shared again, and takes the heaviest branch.
- A row is shared among the `MOST_SHARES` heaviest branches at most.
"""

from collections.abc import Container, Sequence
from itertools import accumulate, pairwise
from types import coroutine

import numpy as np

from .._support.arrays import Array, first_best_in_runs, look_up, places_in_runs
from ..information import TIE
from ..inputs.columns import MISSING
from ..tree import CategorySplit, Node, Split
from .rows import Batch, Rows, rows_of_nodes
from .scheduler import Request, each, run

MOST_SHARES = 10


@coroutine
def partition(rows: Rows, split: Split) -> Request[list[Rows]]:
    """The rows of each branch. `rows` is left as it was, so another split may be tried on it."""
    # Read this as a call of the function below. The scheduler makes that call for many nodes at once.
    return (yield _partition_all, rows, split)


def _partition_all(batch: Batch, splits: Sequence[Split]) -> list[list[Rows]]:
    """The children of all the nodes are numbered together, node by node, and make the next batch."""
    table, bounds = batch.table, [0, *accumulate([split.n_branches for split in splits])]
    columns, first_child = np.array([split.column for split in splits]), np.array(bounds[:-1])
    codes = table.codes.take((columns * len(table.y)).take(batch.node) + batch.row)
    child = first_child.take(batch.node)
    child += _branches(batch, splits, columns, codes)
    children = Batch(
        table,
        batch.settings,
        batch.depth + 1,
        batch.row,
        child,
        batch.part,
        batch.row_weight,
        batch.counts,
        batch.shared,
    )
    if table.has_missing and len(unknown := (codes == MISSING).nonzero()[0]):
        _share_out(children, unknown, batch.node[unknown], np.array(bounds))
    subsets = rows_of_nodes(children, bounds[-1])
    return [subsets[first:last] for first, last in pairwise(bounds)]


def _branches(batch: Batch, splits: Sequence[Split], columns: Array, codes: Array) -> Array:
    """(rows,): the branch of each row that has a value."""
    thresholds = [split.threshold for split in splits]
    branch: Array | None = None
    if thresholds.count(None) < len(splits):
        numbers, starts = batch.table.numbers
        values = numbers.take(starts[columns].take(batch.node) + codes, mode="clip")
        above: Array = values > np.array(thresholds, float).take(batch.node)  # None becomes NaN, which nothing exceeds
        if None not in thresholds:
            return above
        branch = above

    # Each split by category gets a range of keys, one for MISSING and one for each code. The others get none.
    keys: list[int] = []
    branches: list[int] = []
    first_key, otherwise, width = [0] * len(splits), [0] * len(splits), batch.table.most_branches + 1
    for node, split in enumerate(splits):
        if isinstance(split, CategorySplit):
            first_key[node], otherwise[node] = (first := (node + 1) * width), split.otherwise
            for code in split.branch_of:
                keys.append(first + code)
            branches += split.branch_of.values()
    key = np.array(first_key).take(batch.node)
    found = look_up(np.array(keys), np.array(branches), key + codes, np.array(otherwise).take(batch.node))
    return found if branch is None else np.where(key, found, branch)


def shares(weight: Array, bounds: Array) -> Array:
    """Given the known weight on each branch, the share of a row with no value that goes down it.

    The branches of several splits may lie end to end; `bounds` says where each split's begin, and where the last's end.
    """
    first, n_branches = bounds[:-1], bounds[1:] - bounds[:-1]
    share: Array = weight / np.maximum(np.add.reduceat(weight, first), 1e-300).repeat(n_branches)
    if n_branches.max() > MOST_SHARES:
        heaviest_first = np.lexsort((-share.round(11), first.repeat(n_branches)))
        share[heaviest_first[places_in_runs(n_branches) >= MOST_SHARES]] = 0
        share /= np.maximum(np.add.reduceat(share, first), 1e-300).repeat(n_branches)
    return share


def _share_out(children: Batch, unknown: Array, parent: Array, bounds: Array) -> None:
    """Put the `unknown` rows on their `parent` node's heaviest branch, and add their parts on the other branches."""
    children.part = part = np.ones(len(children.row)) if children.part is None else children.part.copy()
    arriving = part[unknown]
    part[unknown] = 0  # so that only the rows with a value are weighed
    share = shares(np.bincount(children.node, children.weights, bounds[-1]), bounds)
    heaviest = first_best_in_runs(share, bounds[:-1], bounds[1:] - bounds[:-1], TIE)[parent]
    is_shared = (arriving >= children.settings.smallest_to_share - TIE) & (share[heaviest] > 0)
    children.node[unknown], part[unknown] = heaviest, np.where(is_shared, arriving * share[heaviest], arriving)

    # Each row is now on its heaviest branch. Add a copy of it on every other branch that has a share.
    share[heaviest] = 0
    others = share.nonzero()[0]
    first_other = others.searchsorted(bounds)
    n_parts = (first_other[1:] - first_other[:-1])[parent] * is_shared
    child, copied = others[first_other[parent].repeat(n_parts) + places_in_runs(n_parts)], unknown.repeat(n_parts)
    children.row = np.concatenate([children.row, children.row[copied]])
    children.node = np.concatenate([children.node, child])
    children.part = np.concatenate([part, arriving.repeat(n_parts) * share[child]])
    if children.row_weight is not None:
        children.row_weight = np.concatenate([children.row_weight, children.row_weight[copied]])


def rows_at_nodes(root: Node, rows: Rows, opened: Container[Node] | None = None) -> dict[Node, Rows]:
    """Send rows down a finished tree as training did.

    Return the rows at the root, and on the branches of each split that is `opened`: by default, of all.
    """
    found: dict[Node, Rows] = {}
    run([_follow(root, rows, opened, found)])
    return found


async def _follow(node: Node, rows: Rows, opened: Container[Node] | None, found: dict[Node, Rows]) -> None:
    found[node] = rows
    if node.split and (opened is None or node in opened):
        subsets = await partition(rows, node.split)
        await each([_follow(child, subset, opened, found) for child, subset in zip(node.branches, subsets)])
