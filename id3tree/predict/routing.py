"""Send rows to their leaves. Each row has exactly one path: a missing or never-seen value takes the default branch.

A value is read as a number, a category's code, or NaN if it is missing or was never seen.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .._support.arrays import Array, look_up
from ..tree import CategorySplit, Node, Split, Tree

_ROWS_AT_ONCE = 8192
_STEPS_BETWEEN_SWEEPS = 4  # a sweep sets aside the rows that have reached a leaf
_LARGEST_TABLE = 10_000_000
_FEW_ROWS = 300


def path(node: Node, value_of: Callable[[int], float]) -> list[Node]:
    """The nodes that one row passes, given a way to read its columns."""
    nodes = [node]
    while split := node.split:
        nodes.append(node := node.branches[split.branch(value_of(split.column))])
    return nodes


def leaves_of(tree: Tree, matrix: Array) -> Array:
    """The leaf of each row of (rows, features), for a tree that is asked only once."""
    if len(matrix) > _FEW_ROWS:
        return Router(tree).leaves(matrix)
    return np.array([path(tree.root, row.__getitem__)[-1].number for row in matrix.tolist()], np.intp)


class Router:
    """Sends many rows at once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.used = sorted({node.split.column for node in tree.nodes if node.split})

    def path(self, value_of: Callable[[int], float]) -> list[int]:
        return [node.number for node in path(self.tree.root, value_of)]

    @cached_property
    def _splits(self) -> "_SplitArrays":
        return _SplitArrays(self.tree)

    def leaves(self, matrix: Array, columns: list[int] | None = None) -> Array:
        """The leaf of each row of (rows, features), or of (rows, just those `columns`)."""
        leaves = np.zeros(len(matrix), np.intp)
        if not self.used:
            return leaves
        if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
            matrix = matrix.copy()
        splits, flat = self._splits, matrix.ravel("K")
        row_step, column_step = (matrix.shape[1], 1) if matrix.flags.c_contiguous else (1, len(matrix))
        place = (splits.column if columns is None else np.searchsorted(columns, splits.column)) * column_step
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            block = matrix[start : start + _ROWS_AT_ONCE]
            has_missing = bool(np.isnan(block.min()))
            rows = np.arange(start, start + len(block))
            begins, nodes = rows * row_step, np.zeros(len(block), np.intp)
            while len(rows):
                for _ in range(_STEPS_BETWEEN_SWEEPS):
                    at = place.take(nodes, mode="wrap")
                    at += begins
                    nodes = splits.step(nodes, flat.take(at, mode="wrap"), has_missing)
                leaves[rows] = nodes
                moving = (~splits.is_leaf.take(nodes)).nonzero()[0]
                rows, begins, nodes = rows.take(moving), begins.take(moving), nodes.take(moving)
        return leaves


def _as_threshold(split: Split) -> float:
    """A threshold between their codes tells two categories apart, which is quicker. With more, there is none: inf."""
    if isinstance(split, CategorySplit):
        return 0.5 if len(split.categories) == 2 and split.branch_of == {0: 0, 1: 1} else np.inf
    return split.threshold


class _SplitArrays:
    """A tree's splits as one array for each field. A leaf leads to itself."""

    def __init__(self, tree: Tree) -> None:
        n, inner = len(tree.nodes), [(node, node.split) for node in tree.nodes if node.split]
        at = np.array([node.number for node, _ in inner])
        self.is_leaf, self.column, self.first = np.ones(n, bool), np.full(n, inner[0][1].column), np.arange(n)
        self.threshold, default = np.full(n, np.inf), np.zeros(n, np.intp)
        self.is_leaf[at], self.column[at] = False, [split.column for _, split in inner]
        self.first[at], default[at] = (
            [node.branches[0].number for node, _ in inner],
            [split.default for _, split in inner],
        )
        self.threshold[at] = thresholds = [_as_threshold(split) for _, split in inner]
        self.missing_goes_right = (default > 0) & (self.threshold < np.inf)
        by_category = [
            (node.number, split)
            for (node, split), threshold in zip(inner, thresholds)
            if threshold == np.inf and isinstance(split, CategorySplit)
        ]
        self.has_categories = bool(by_category)
        if by_category:
            self._add_categories(by_category, default)

    def _add_categories(self, splits: list[tuple[int, CategorySplit]], default: Array) -> None:
        """Each node gets a range of slots, which name its children.

        The first slot is for a missing category, or for the left of a threshold. The rest are for each category, or
        for the right of a threshold.
        """
        at, widths, self.otherwise = (
            [number for number, _ in splits],
            np.zeros(len(default), np.int64),
            self.first + ~self.is_leaf,
        )
        widths[at], self.otherwise[at] = (
            [len(split.categories) for _, split in splits],
            self.first[at] + [split.otherwise for _, split in splits],
        )
        sizes = np.maximum(widths, 1) + 1
        self.last_code, self.offset = widths - 1.0, sizes.cumsum() - sizes + 1
        owner = np.array(at).repeat([len(split.branch_of) for _, split in splits])
        codes = [code for _, split in splits for code in split.branch_of]
        branches = [branch for _, split in splits for branch in split.branch_of.values()]
        self.slots = np.concatenate([self.offset - 1, self.offset[owner] + codes])
        self.children = np.concatenate([self.first + default * (widths > 0), self.first[owner] + branches])
        self.table: Array | None = None
        if sizes.sum() <= _LARGEST_TABLE:  # holding every slot is quicker than searching among those in use
            self.table = self.otherwise.repeat(sizes.astype(np.intp))
            self.table[self.slots], self.offset = self.children, self.offset.astype(np.intp)

    def step(self, nodes: Array, values: Array, has_missing: bool) -> Array:
        """Move many rows down one depth, given each one's value for its node's feature."""
        right = values > self.threshold.take(nodes, mode="wrap")  # "wrap" skips a bounds check
        if has_missing:
            right |= (values != values) & self.missing_goes_right.take(nodes, mode="wrap")
        if not self.has_categories:
            children: Array = self.first.take(nodes, mode="wrap")
            children += right
            return children
        codes = np.minimum(np.fmax(values, -1), self.last_code.take(nodes))  # -1 if it is not a category
        slots: Array = codes.astype(self.offset.dtype)
        slots += self.offset.take(nodes)
        slots += right
        if self.table is None:
            return look_up(self.slots, self.children, slots, self.otherwise.take(nodes))
        return self.table.take(slots)
