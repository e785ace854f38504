"""A batch's rows as they are counted: in blocks of nodes, with whole numbers for weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..._support.arrays import BLOCK, Array, add_up, running_sums, sort_with_order
from ...growth.rows import Batch
from ...growth.rules import Rules

# Each node's weights are scaled to whole numbers that add up to this. Their sums are then exact, in any order of rows.
_SCALED_WEIGHT = 2.0**51
_MOST_NODES = 1024  # of a block, so that a node's number takes few of a key's bits


@dataclass(slots=True, eq=False)
class NodeBlock:
    """The rows of some consecutive nodes of a batch."""

    rules: Rules
    first: int  # the first of those nodes
    n_classes: int  # the most that any of them has
    n: Array  # (nodes,): the sum of the rows' counts
    weight: Array  # (nodes,)
    row: Array  # (rows,)
    node: Array  # (rows,), counting from the first
    y: Array  # (rows,): the class
    counts: Array | None  # (rows,): whole numbers held as floats, or None if each counts 1
    part: Array | None  # (rows,): how much of each row is here, if the rules need rows counted apart from weights


def node_blocks(batch: Batch) -> list[NodeBlock]:
    rules, row, node, n_classes = batch.rules, batch.row, batch.node, len(batch.table.classes)
    n = weight = add_up(batch.counts.T)
    y, part = batch.table.y.take(row), None
    if (counts := batch.weights) is not None:
        counts = np.ceil(counts / weight.take(node) * _SCALED_WEIGHT)
        n = np.bincount(node, counts)
    if rules.min_samples_leaf > 1:
        part = np.ones(len(row)) if batch.part is None else batch.part
    if n_classes > 3:  # impurity does not care which class is which, so each node numbers just those that it has
        number = np.add.accumulate(batch.counts.T > 0, dtype=np.intp)
        y, n_classes = number.take(y * len(n) + node) - 1, int(number[-1].max())
    most_rows = BLOCK if counts is None else BLOCK // 2  # weights take more room
    if len(row) <= most_rows:
        return [NodeBlock(rules, 0, n_classes, n, weight, row, node, y, counts, part)]

    bounds, blocks = running_sums(np.bincount(node), np.intp), []
    block_of_node = bounds[1:] // most_rows + np.arange(len(n)) // _MOST_NODES
    # Within a block the rows keep the table's order, in which memory is read fastest.
    order = sort_with_order(block_of_node.take(node), block_of_node.item(-1) + 1)[1]
    for first, last in pairwise([0, *(np.diff(block_of_node).nonzero()[0] + 1).tolist(), len(n)]):
        nodes, span = slice(first, last), slice(bounds[first], bounds[last])
        at = order[span]
        amounts = (None if array is None else array[at] for array in (counts, part))
        blocks.append(
            NodeBlock(rules, first, n_classes, n[nodes], weight[nodes], row[at], node[at] - first, y[at], *amounts)
        )
    return blocks
