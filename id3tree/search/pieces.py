"""A level's rows as the search counts them: in blocks, with whole numbers for weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._support.arrays import BLOCK, Array, running_sums, sort_with_order, total
from ..inputs.table import Table
from ..level import Level, piece_weights

# Weights become whole shares of this much for each node. Their sums are then exact, and in any order the same.
_WHOLE = 2.0**51
_MOST_NODES = 1024  # of a block, so that a node's number takes few of a key's bits


@dataclass(slots=True, eq=False)
class Pieces:
    """The pieces of rows in some consecutive nodes of a level."""

    first: int  # the first of those nodes
    n_classes: int  # the most that any of them has
    count: Array  # (nodes,): the sum of the pieces' counts
    weight: Array  # (nodes,)
    rows: Array  # (pieces,)
    node: Array  # (pieces,), counting from the first
    y: Array  # (pieces,): the class
    counts: Array | None  # (pieces,): whole numbers held as floats, or None if each counts 1


def blocks_of(table: Table, level: Level) -> list[Pieces]:
    """The level in runs of whole nodes that hold about a block of pieces each."""
    rows, node, y, n_classes = level.rows, level.node, table.y[level.rows], len(table.classes)
    count = weight = total(level.counts.T)
    if (counts := piece_weights(table, rows, level.fractions)) is not None:
        counts = np.ceil(counts / weight[node] * _WHOLE)
        count = np.bincount(node, counts).astype(np.int64)
    if n_classes > 3:  # entropy does not care which class is which, so each node numbers just those that it has
        number = np.add.accumulate(level.counts > 0, axis=1, dtype=np.intp)
        y, n_classes = number.take(node * n_classes + y) - 1, number.item(number.argmax())
    size = BLOCK if counts is None else BLOCK // 2  # weights take more room
    if len(rows) <= size:
        return [Pieces(0, n_classes, count, weight, rows, node, y, counts)]

    node, order = sort_with_order(node, len(count))
    bounds, blocks = running_sums(np.bincount(node)), []
    block = bounds[1:] // size + np.arange(len(count)) // _MOST_NODES
    for first, last in pairwise([0, *(np.diff(block).nonzero()[0] + 1).tolist(), len(count)]):
        nodes, span = slice(first, last), slice(bounds[first], bounds[last])
        at = order[span]
        own = None if counts is None else counts[at]
        blocks.append(Pieces(first, n_classes, count[nodes], weight[nodes], rows[at], node[span] - first, y[at], own))
    return blocks
