"""The work of counting, cut into blocks of columns and of nodes that fit the processor's cache."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..._support.arrays import BLOCK, Array, add_up, running_sums, sort_with_order
from ...growth.rows import Batch
from ...growth.settings import Branching, Settings
from ...inputs.columns import MISSING
from ...inputs.table import Table

_FEW_VALUES = 256


def usable_columns(table: Table, settings: Settings) -> list[int]:
    """Those that may offer a split. One value is enough, if a split may ask whether it is missing."""
    kept = [(at, feature) for at, feature in enumerate(table.features) if not feature.identifier]
    return [at for at, feature in kept if len(table.values[at]) + (settings.learns_missing and feature.lacks_codes) > 1]


def takes_thresholds(batch: Batch, column: int) -> bool:
    """Numbers and times do. So do ordered categories, for a learner that lets categories share a branch."""
    feature = batch.table.features[column]
    return feature.categories is None or (feature.ordered and batch.settings.branching is not Branching.EACH_VALUE)


class ColumnBlock:
    """Columns that are counted together. In each, a missing value comes after all the others."""

    def __init__(self, table: Table, columns: list[int], kinds: list[bool]) -> None:
        """`kinds` says whether each column takes thresholds."""
        self.table = table
        self.columns = np.array(columns)
        self.takes_thresholds: Array | bool = kinds[0] if len(set(kinds)) == 1 else np.array(kinds)
        self.has_missing = table.has_missing and any(table.features[at].lacks_codes for at in columns)
        widths = [len(table.values[at]) + self.has_missing for at in columns]
        self.offsets = running_sums(np.array(widths), np.intp)
        self.n_values = sum(widths)
        self.class_bits = (max(len(table.classes) - 1, 0) + self.has_missing).bit_length()
        self.value_bits = (max(widths) - 1).bit_length()

    @cached_property
    def bins(self) -> Array:
        """(rows, columns): each value's place among all the values of all the columns."""
        codes = self.table.codes.take(self.columns, 0).T
        offsets = self.offsets.astype(np.int32)
        bins: Array = np.add(codes, offsets[:-1], order="C")
        if self.has_missing:
            bins += (codes == MISSING) * (offsets[1:] - offsets[:-1])
        return bins

    @cached_property
    def keys(self) -> Array:
        """(columns, rows): each value, with room for a class in the bits below it. A missing one has all bits set."""
        bits = self.value_bits + self.class_bits
        keys: Array = self.table.codes.take(self.columns, 0).astype(np.int32 if bits < 32 else np.int64, copy=False)
        keys <<= self.class_bits
        if self.has_missing:
            np.putmask(keys, keys < 0, (1 << bits) - 1)
        return keys


def column_blocks(batch: Batch) -> list[ColumnBlock]:
    """Numbers apart from categories, and few values apart from many, where there is enough work to repay it."""
    table = batch.table
    columns = usable_columns(batch.table, batch.settings)
    n_cells = max(len(table.y), len(batch.row)) * len(columns)
    if n_cells > BLOCK // 4:
        _keep_freed_memory()
    kinds = {at: takes_thresholds(batch, at) for at in columns}
    # Two categories split just as a threshold between them does, unless the settings treat thresholds apart.
    # So a table of numbers and yes-or-no columns is scored in one way, and not two.
    plain_thresholds = not (batch.settings.side_share or batch.settings.choice_penalty)
    if plain_thresholds and all(kinds[at] or len(table.values[at]) == 2 for at in columns):
        kinds = dict.fromkeys(columns, True)
    by_kind = n_cells > BLOCK or sum(len(table.values[at]) for at in columns) > BLOCK // 16
    alike: dict[tuple[bool, bool], list[int]] = {}
    for at in columns:
        many_values = n_cells > BLOCK and len(table.values[at]) > _FEW_VALUES
        alike.setdefault((by_kind and kinds[at], many_values), []).append(at)
    blocks = []
    for (_, many_values), like in alike.items():
        most = len(like) if many_values else max(1, 32 * BLOCK // len(table.y))  # bounds the memory that bins take
        for first in range(0, len(like), most):
            block = like[first : first + most]
            blocks.append(ColumnBlock(table, block, [kinds[at] for at in block]))
    return blocks


def _keep_freed_memory() -> None:
    """Linux's allocator returns freed memory to the system, unless it has seen a larger array freed.

    Fetching that memory back for every block doubles the time of a fit. This array is never written to, so it is free.
    """
    np.empty(16_000_000, np.uint8)


# Each node's weights are scaled to whole numbers that add up to this. Their sums are then exact, in any order of rows.
_SCALED_WEIGHT = 2.0**51
_MOST_NODES = 1024  # of a block, so that a node's number takes few of a key's bits


@dataclass(eq=False)
class NodeBlock:
    """The rows of some consecutive nodes of a batch."""

    settings: Settings
    first: int  # the first of those nodes
    n_classes: int  # the most that any of them has
    n: Array  # (nodes,): the sum of the rows' counts
    weight: Array  # (nodes,)
    row: Array  # (rows,)
    node: Array  # (rows,), counting from the first
    y: Array  # (rows,): the class
    counts: Array | None  # (rows,): whole numbers held as floats, or None if each counts 1
    second: Array | None  # (rows,): for a target of numbers, how much of its count goes to the second class
    part: Array | None  # (rows,): how much of each row is here, if some are parts and the settings count rows

    @cached_property
    def class_counts(self) -> Array:
        """(classes, nodes)."""
        if self.second is not None:
            second = np.bincount(self.node, self.second)
            return np.array([self.n - second, second])
        cells = np.bincount(self.y * len(self.n) + self.node, self.counts, self.n_classes * len(self.n))
        return cells.reshape(self.n_classes, -1)

    def variance(self) -> Array:
        """(nodes,): for a target of numbers, the variance of the rows' shares of the second class."""
        assert self.second is not None and self.counts is not None
        deviation = self.second / self.counts - (self.class_counts[1] / self.n)[self.node]
        return np.asarray(np.bincount(self.node, self.counts * np.square(deviation)) / self.n)


def node_blocks(batch: Batch) -> list[NodeBlock]:
    settings = batch.settings
    row = batch.row
    node = batch.node
    n_classes = len(batch.table.classes)
    n = weight = add_up(batch.counts.T)
    u = batch.as_two_classes()[0]
    counts = batch.weights
    second = None
    part = batch.part if settings.min_samples_leaf > 1 else None
    if counts is not None or u is not None:
        counts = np.ceil((1.0 if counts is None else counts) / weight.take(node) * _SCALED_WEIGHT)
        n = np.bincount(node, counts)
    if u is None:
        y = batch.table.y.take(row)
    else:
        y = np.zeros(len(row), np.intp)
        n_classes = 2
        second = np.rint(u * counts)
    if n_classes > 3:  # impurity does not care which class is which, so each node numbers just those that it has
        number = np.add.accumulate(batch.counts.T > 0, dtype=np.intp)
        y = number.take(y * len(n) + node) - 1
        n_classes = int(number[-1].max())
    most_rows = BLOCK if counts is None else BLOCK // 2  # weights take more room
    if len(row) <= most_rows:
        return [NodeBlock(settings, 0, n_classes, n, weight, row, node, y, counts, second, part)]

    bounds = running_sums(np.bincount(node), np.intp)
    blocks = []
    block_of_node = bounds[1:] // most_rows + np.arange(len(n)) // _MOST_NODES
    # Within a block the rows keep the table's order, in which memory is read fastest.
    order = sort_with_order(block_of_node.take(node), block_of_node.item(-1) + 1)[1]
    for first, last in pairwise([0, *(np.diff(block_of_node).nonzero()[0] + 1).tolist(), len(n)]):
        at = order[bounds[first] : bounds[last]]
        totals = (n[first:last], weight[first:last])
        amounts = (None if array is None else array[at] for array in (counts, second, part))
        blocks.append(NodeBlock(settings, first, n_classes, *totals, row[at], node[at] - first, y[at], *amounts))
    return blocks
