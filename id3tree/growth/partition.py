"""Send a node's training rows down the branches of a split."""

from collections.abc import Container, Sequence
from itertools import accumulate, pairwise

import numpy as np

from ..inputs.columns import MISSING
from ..split_arrays import SplitArrays
from ..tree import Node, Split
from .missing import share_out
from .rows import Batch, Rows, rows_of_nodes
from .scheduler import batched, each, run


def subsets_of(batch: Batch, splits: Sequence[Split]) -> Sequence[Sequence[Rows]]:
    """Given a split for each node: the rows on each of its branches. The batch itself is left as it was.

    For a single node, the subset on branch v is `rows[branch == v]`.
    """
    table = batch.table
    arrays = SplitArrays(splits, len(batch.row))
    column = arrays.column[batch.node]
    codes = table.codes_at(column, batch.row)
    branch = arrays.branches(batch.node, table.values_at(column, codes), table.has_missing)

    # The children of all the nodes are numbered together, node by node, and make the next batch.
    if arrays.categories:
        first_child = np.array([0, *accumulate([split.n_branches for split in splits])])
    else:  # every split is a threshold, and so has two branches
        first_child = np.arange(0, 2 * len(splits) + 1, 2)
    children = batch.deeper(first_child[batch.node] + branch)

    if table.has_missing and not batch.settings.learns_missing:
        unknown = (codes == MISSING).nonzero()[0]
        if len(unknown):
            share_out(children, unknown, batch.node[unknown], first_child)
    subsets = rows_of_nodes(children, first_child.item(-1))
    if arrays.categories:
        return [subsets[first:last] for first, last in pairwise(first_child.tolist())]
    return list(zip(subsets[::2], subsets[1::2]))


partition = batched(subsets_of)  # `await partition(rows, split)` does the same for one node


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
