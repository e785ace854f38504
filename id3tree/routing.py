"""Send rows to their leaves. Each row has exactly one path: a missing or never-seen value takes the default branch."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Array, look_up
from .tree import Tree

_ROWS_AT_ONCE = 8192
_STEPS_BETWEEN_SWEEPS = 4
_LARGEST_TABLE = 10_000_000


class Router:
    """A tree's splits as flat arrays. It reads a number as itself, a category as its code, and a gap as NaN."""

    def __init__(self, tree: Tree) -> None:
        self.is_leaf = tree.fan_out == 0
        self.used: list[int] = np.bincount(tree.column[~self.is_leaf]).nonzero()[0].tolist()
        self.column = np.where(self.is_leaf, tree.column[0], tree.column)
        self.threshold, self.default = tree.threshold, tree.default
        self.first = np.where(self.is_leaf, self.default, tree.first_child)  # a leaf leads to itself

        # A category's key is its code plus its node's offset. One with no branch goes to the node's `other` child.
        widths = np.array([len(feature.categories or ()) for feature in tree.features])[self.column] * ~self.is_leaf
        self.offset = np.where(widths > 0, widths.cumsum() - widths, -1)
        children, codes = tree.categories
        last, has_categories = (
            self.first + np.maximum(tree.fan_out - 1, 0),
            np.bincount(children, minlength=len(widths)),
        )
        self.other = np.where(has_categories[last], self.default, last)
        keys = self.offset[tree.parents[children]] + codes
        order = keys.argsort()
        self.keys, self.children, self.table = keys[order], children[order], None
        if 0 < widths.sum() <= _LARGEST_TABLE:  # a slot for every category at every split is quicker than a search
            self.table = self.other.repeat(widths)
            self.table[keys] = children

    @cached_property
    def _lists(self) -> tuple[Any, ...]:
        arrays = self.column, self.threshold, self.first, self.default, self.other, self.offset
        return *(array.tolist() for array in arrays), dict(zip(self.keys.tolist(), self.children.tolist()))

    def path(self, value_of: Callable[[int], float]) -> list[int]:
        """The nodes that one row passes, given a way to read its columns."""
        columns, thresholds, firsts, defaults, others, offsets, branches = self._lists
        at, path = 0, [0]
        while firsts[at] != at:
            value = value_of(columns[at])
            if value != value:
                at = defaults[at]
            elif offsets[at] < 0:
                at = firsts[at] + (value > thresholds[at])
            else:
                at = branches.get(offsets[at] + int(value), others[at])
            path.append(at)
        return path

    def step(self, nodes: Array, values: Array, gaps: bool = True) -> Array:
        """Move many rows down one depth, given each one's value for its node's feature."""
        children: Array = self.first.take(nodes)
        children += values > self.threshold.take(nodes)
        missing = values != values if gaps else None
        if len(self.keys):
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
