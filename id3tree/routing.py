"""Send rows to their leaves. Each row has exactly one path: a missing or never-seen value takes the default branch."""

from collections.abc import Callable

import numpy as np

from .arrays import Array, look_up
from .tree import CategorySplit, Tree

_ROWS_AT_ONCE = 8192
_STEPS_BETWEEN_SWEEPS = 4
_LARGEST_TABLE = 10_000_000


class Router:
    """A tree's splits as flat arrays. It reads a number as itself, a category as its code, and a gap as NaN."""

    def __init__(self, tree: Tree) -> None:
        columns, thresholds, firsts, defaults, others, offsets = [], [], [], [], [], []
        self.branches: dict[int, int] = {}  # a node's offset + a category's code -> the child
        size = 0
        for at, node in enumerate(tree.nodes):
            split, children = node.split, node.children
            first = children[0] if split else at  # a leaf leads to itself
            default = first + split.default if split else at
            offset, other = -1, default
            if isinstance(split, CategorySplit):
                code_of = tree.features[split.column].code_of
                offset, size = size, size + len(code_of)
                for child, group in zip(children, split.groups):
                    for value in group:
                        self.branches[offset + code_of[value]] = child
                if len(children) > len(split.groups):
                    other = children[-1]
            columns.append(split.column if split else tree.root.split.column if tree.root.split else 0)
            thresholds.append(np.inf if split is None or split.threshold is None else split.threshold)
            firsts.append(first)
            defaults.append(default)
            others.append(other)
            offsets.append(offset)
        self.lists = columns, thresholds, firsts, defaults, others, offsets
        self.column, self.threshold, self.first, self.default, self.other, self.offset = map(np.array, self.lists)
        self.is_leaf = self.first == np.arange(len(firsts))
        self.used: list[int] = sorted(set(columns)) if tree.root.split else []

        self.keys = np.fromiter(self.branches, np.intp, len(self.branches))
        self.children = np.fromiter(self.branches.values(), np.intp, len(self.branches))
        self.table = None
        if 0 < size <= _LARGEST_TABLE:  # a slot for every category at every split is quicker than a search
            categorical = self.offset >= 0
            self.table = self.other[categorical].repeat(np.diff(self.offset[categorical], append=size))
            self.table[self.keys] = self.children
        else:
            order = self.keys.argsort()
            self.keys, self.children = self.keys[order], self.children[order]

    def path(self, value_of: Callable[[int], float]) -> list[int]:
        """The nodes that one row passes, given a way to read its columns."""
        columns, thresholds, firsts, defaults, others, offsets = self.lists
        at, path = 0, [0]
        while firsts[at] != at:
            value = value_of(columns[at])
            if value != value:
                at = defaults[at]
            elif offsets[at] < 0:
                at = firsts[at] + (value > thresholds[at])
            else:
                at = self.branches.get(offsets[at] + int(value), others[at])
            path.append(at)
        return path

    def step(self, nodes: Array, values: Array, gaps: bool = True) -> Array:
        """Move many rows down one depth, given each one's value for its node's feature."""
        children: Array = self.first.take(nodes)
        children += values > self.threshold.take(nodes)
        missing = values != values if gaps else None
        if self.branches:
            offset = self.offset.take(nodes)
            categorical = offset >= 0 if missing is None else (offset >= 0) > missing
            keys = offset + np.where(categorical, values, 0).astype(np.intp)
            if self.table is None:
                found = look_up(self.keys, self.children, keys, self.other.take(nodes))
            else:
                found = self.table.take(keys)
            children = np.where(categorical, found, children)
        return children if missing is None else np.where(missing, self.default.take(nodes), children)

    def leaves(self, matrix: Array, columns: list[int] | None = None) -> Array:
        """The leaf of each row of (rows, features), or of (rows, just those `columns`)."""
        leaves = np.zeros(len(matrix), np.intp)
        if not self.used:
            return leaves
        if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
            matrix = matrix.copy()
        flat = matrix.ravel("K")
        row_step, column_step = (matrix.shape[1], 1) if matrix.flags.c_contiguous else (1, len(matrix))
        place = (self.column if columns is None else np.searchsorted(columns, self.column)) * column_step
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            block = matrix[start : start + _ROWS_AT_ONCE]
            gaps = bool(np.isnan(block.min()))
            rows = np.arange(start, start + len(block))
            begins, nodes = rows * row_step, np.zeros(len(block), np.intp)
            while len(rows):
                for _ in range(_STEPS_BETWEEN_SWEEPS):
                    at = place.take(nodes)
                    at += begins
                    nodes = self.step(nodes, flat.take(at), gaps)
                leaves[rows] = nodes
                moving = (~self.is_leaf.take(nodes)).nonzero()[0]
                rows, begins, nodes = rows.take(moving), begins.take(moving), nodes.take(moving)
        return leaves
