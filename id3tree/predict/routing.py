"""Send rows to their leaves. Each row has exactly one path: a missing or never-seen value takes the default branch.

A value is read as a number, a category's code, or NaN if it is missing or was never seen.
"""

from collections.abc import Callable

import numpy as np

from .._support.arrays import Array, dictionary
from ..tree import CategorySplit, Node, Split, Tree

_ROWS_AT_ONCE = 8192
_STEPS_BETWEEN_SWEEPS = 4  # a sweep sets aside the rows that have reached a leaf
_FEW_ROWS, _MANY_ROWS = 300, 1_000_000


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
    """Sends many rows at once. It holds a tree's splits as one array for each field, and a leaf leads to itself."""

    def __init__(self, tree: Tree) -> None:
        splits = {node.number: node.split for node in tree.nodes if node.split}
        self.root, self.used = tree.root, sorted({split.column for split in splits.values()})
        n, at = len(tree.nodes), np.array(list(splits), np.intp)
        self.is_split, self.column, self.default = np.zeros(n, bool), np.zeros(n, np.intp), np.zeros(n, np.intp)
        self.first, self.threshold = np.arange(n), np.full(n, np.inf)
        self.is_split[at], self.first[at] = True, [node.branches[0].number for node in tree.nodes if node.split]
        self.column[at] = [split.column for split in splits.values()]
        self.default[at] = [split.default for split in splits.values()]
        self.threshold[at] = list(map(_as_threshold, splits.values()))

        # The branch of a category is looked up, under a key that joins its code to its node.
        by_category = {number: splits[number] for number in np.isnan(self.threshold).nonzero()[0].tolist()}
        self.first_key, self.otherwise = np.zeros(n, np.int64), np.full(n, -1)
        branch_of, n_keys = dict[int, int](), 1
        for number, split in by_category.items():
            assert isinstance(split, CategorySplit)
            self.first_key[number], self.otherwise[number] = n_keys, split.otherwise
            branch_of |= {n_keys + code: branch for code, branch in split.branch_of.items()}
            n_keys += len(split.categories)
        self.look_up = (
            dictionary(np.array(list(branch_of)), np.array(list(branch_of.values())), _MANY_ROWS) if branch_of else None
        )

    def path(self, value_of: Callable[[int], float]) -> list[int]:
        return [node.number for node in path(self.root, value_of)]

    def leaves(self, matrix: Array, columns: list[int] | None = None) -> Array:
        """The leaf of each row of (rows, features), or of (rows, just those `columns`)."""
        leaves = np.zeros(len(matrix), np.intp)
        if not self.used:
            return leaves
        if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
            matrix = matrix.copy()
        row_step, column_step = (matrix.shape[1], 1) if matrix.flags.c_contiguous else (1, len(matrix))
        place = (self.column if columns is None else np.searchsorted(columns, self.column)) * column_step
        flat = matrix.ravel("K")
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            block = matrix[start : start + _ROWS_AT_ONCE]
            has_missing = bool(np.isnan(block.min()))
            rows = np.arange(start, start + len(block))
            begins, nodes = rows * row_step, np.zeros(len(block), np.intp)
            while len(rows):
                for _ in range(_STEPS_BETWEEN_SWEEPS):
                    at = place.take(nodes, mode="wrap")  # "wrap" skips a bounds check
                    at += begins
                    nodes = self._step(nodes, flat.take(at, mode="wrap"), has_missing)
                leaves[rows] = nodes
                moving = self.is_split.take(nodes).nonzero()[0]
                rows, begins, nodes = rows.take(moving), begins.take(moving), nodes.take(moving)
        return leaves

    def _step(self, nodes: Array, values: Array, has_missing: bool) -> Array:
        """Move many rows down one depth, given each one's value for its node's feature."""
        branch = values > self.threshold.take(nodes, mode="wrap")
        if self.look_up:
            otherwise = self.otherwise.take(nodes)
            keys = self.first_key.take(nodes) + np.where((otherwise >= 0) & (values >= 0), values, 0).astype(np.int64)
            branch = self.look_up(keys, np.maximum(otherwise, branch))
        if has_missing:
            branch = np.where(values == values, branch, self.default.take(nodes))
        children: Array = self.first.take(nodes, mode="wrap")
        children += branch
        return children


def _as_threshold(split: Split) -> float:
    """A threshold between their codes tells two categories apart, which is quicker. With more, there is none: NaN."""
    if isinstance(split, CategorySplit):
        return 0.5 if len(split.categories) == 2 and split.branch_of == {0: 0, 1: 1} else np.nan
    return split.threshold
