"""The rows of a batch as the counting wants them, in blocks of nodes that fit the processor's cache."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..._support.arrays import BLOCK, Array, add_up, running_sums, sort_with_order
from ...growth.rows import Batch
from ...growth.settings import Settings
from ...targets import Numbers

# Each node's weights are scaled to whole numbers that add up to this. Their sums are then exact, in any order of rows.
_SCALED_WEIGHT = 2.0**51
_MOST_NODES = 1024  # of a block, so that a node's number takes few of a key's bits


@dataclass(eq=False)
class NodeBlock:
    """The rows of some consecutive nodes of a batch.

    A target of numbers is counted as two classes, low and high, as `Numbers.as_two_classes` explains.
    """

    settings: Settings
    first: int  # the first of those nodes
    n_classes: int  # the most that any of them has
    n: Array  # (nodes,): the sum of the rows' counts
    weight: Array  # (nodes,)
    row: Array  # (rows,)
    node: Array  # (rows,), counting from the first
    y: Array  # (rows,): the class; for numbers, 0
    counts: Array | None  # (rows,): what each counts, as a whole number held as a float; None if each counts 1
    part: Array | None  # (rows,): how much of each row is here, if some are parts and the settings count rows
    low_and_high: Array | None = None  # (2, rows): for numbers, each row's count, shared between the two classes
    unit: Array | None = None  # (nodes,): for numbers, the fall in variance that a Gini gain of 1 stands for

    @cached_property
    def class_counts(self) -> Array:
        """(classes, nodes)."""
        if self.low_and_high is not None:
            return np.array([np.bincount(self.node, counts) for counts in self.low_and_high])
        cells = np.bincount(self.y * len(self.n) + self.node, self.counts, self.n_classes * len(self.n))
        return cells.reshape(self.n_classes, -1)

    def variance(self) -> Array:
        """(nodes,): for numbers, the variance of the rows' shares of the high class."""
        assert self.low_and_high is not None and self.counts is not None
        deviation = self.low_and_high[1] / self.counts - (self.class_counts[1] / self.n)[self.node]
        return np.divide(np.bincount(self.node, self.counts * np.square(deviation)), self.n)

    def of_nodes(self, nodes: slice, rows: Array) -> "NodeBlock":
        """Some of the nodes, given the positions of their rows."""
        block = replace(self, first=nodes.start, node=self.node[rows] - nodes.start)
        for names, which in (("n", "weight", "unit"), nodes), (("row", "y", "counts", "part", "low_and_high"), rows):
            for name in names:
                if (array := getattr(self, name)) is not None:
                    setattr(block, name, array[..., which])
        return block


def node_blocks(batch: Batch) -> list[NodeBlock]:
    whole = _whole_batch(batch)
    most_rows = BLOCK if whole.counts is None else BLOCK // 2  # weights take more room
    if len(batch.row) <= most_rows:
        return [whole]

    bounds = running_sums(np.bincount(batch.node), np.intp)
    block_of_node = bounds[1:] // most_rows + np.arange(batch.n_nodes) // _MOST_NODES
    first_nodes = [0, *(np.diff(block_of_node).nonzero()[0] + 1).tolist(), batch.n_nodes]
    # Within a block the rows keep the table's order, in which memory is read fastest.
    _, order = sort_with_order(block_of_node.take(batch.node), block_of_node.item(-1) + 1)
    return [
        whole.of_nodes(slice(first, last), order[bounds[first] : bounds[last]]) for first, last in pairwise(first_nodes)
    ]


def _whole_batch(batch: Batch) -> NodeBlock:
    target = batch.table.target
    node = batch.node
    y = batch.table.y.take(batch.row)
    part = batch.part if batch.settings.min_samples_leaf > 1 else None
    n = weight = add_up(batch.counts)
    counts = batch.weights
    if counts is not None or isinstance(target, Numbers):
        counts = np.ceil((1.0 if counts is None else counts) / weight.take(node) * _SCALED_WEIGHT)
        n = np.bincount(node, counts)

    if isinstance(target, Numbers):
        share_of_high, unit = target.as_two_classes(y, node, batch.n_nodes)
        high = np.rint(share_of_high * counts)
        no_class = np.zeros(len(y), np.intp)
        low_and_high = np.array([counts - high, high])
        return NodeBlock(batch.settings, 0, 2, n, weight, batch.row, node, no_class, counts, part, low_and_high, unit)

    n_classes = target.n_classes
    if n_classes > 3:  # impurity does not care which class is which, so each node numbers just those that it has
        number = np.add.accumulate(batch.counts > 0, dtype=np.intp)
        y = number.take(y * batch.n_nodes + node) - 1
        n_classes = int(number[-1].max())
    return NodeBlock(batch.settings, 0, n_classes, n, weight, batch.row, node, y, counts, part)
