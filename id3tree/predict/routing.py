"""Send rows to their leaves. Each row has exactly one path: a missing or never-seen value takes the default branch."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Array, look_up
from ..tree import Tree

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

        # Each node has a run of slots, which name its children. The first is for a gap, or for the left of a cut.
        # The rest are for the right of a cut, or for each category. One with no branch leads to the `other` child.
        widths = np.array([len(feature.categories or ()) for feature in tree.features])[self.column] * ~self.is_leaf
        numeric, sizes = widths == 0, np.maximum(widths, 1) + 1
        self.gap_goes_right = numeric & (self.default > self.first)
        self.last_code, self.offset = widths - 1.0, sizes.cumsum() - sizes + 1
        children, codes = tree.categories
        self.has_categories, last = len(codes) > 0, self.first + np.maximum(tree.fan_out - 1, 0)
        self.other = np.where(np.bincount(children, minlength=len(widths))[last], self.default, last)
        self.slots = np.concatenate([self.offset - 1, self.offset[tree.parents[children]] + codes])
        self.children = np.concatenate([np.where(numeric, self.first, self.default), children])
        self.table = None
        if sizes.sum() <= _LARGEST_TABLE:  # holding every slot is quicker than searching among those in use
            self.table = self.other.repeat(sizes)
            self.table[self.slots] = self.children
        else:
            order = self.slots.argsort()
            self.slots, self.children = self.slots[order], self.children[order]

    @cached_property
    def _lists(self) -> tuple[Any, ...]:
        arrays = self.column, self.threshold, self.first, self.default, self.other, self.offset, self.last_code < 0
        return *(array.tolist() for array in arrays), dict(zip(self.slots.tolist(), self.children.tolist()))

    def path(self, value_of: Callable[[int], float]) -> list[int]:
        """The nodes that one row passes, given a way to read its columns."""
        columns, thresholds, firsts, defaults, others, offsets, numeric, branches = self._lists
        at, path = 0, [0]
        while firsts[at] != at:
            value = value_of(columns[at])
            if value != value:
                at = defaults[at]
            elif numeric[at]:
                at = firsts[at] + (value > thresholds[at])
            else:
                at = branches.get(offsets[at] + int(value), others[at])
            path.append(at)
        return path

    def step(self, nodes: Array, values: Array, gaps: bool = True) -> Array:
        """Move many rows down one depth, given each one's value for its node's feature."""
        right = values > self.threshold.take(nodes, mode="wrap")  # "wrap" skips a bounds check
        if gaps:
            right |= (values != values) & self.gap_goes_right.take(nodes, mode="wrap")
        if not self.has_categories:
            children: Array = self.first.take(nodes, mode="wrap")
            children += right
            return children
        slots = np.minimum(np.fmax(values, -1), self.last_code.take(nodes)).astype(np.intp)  # -1 if not a category
        slots += self.offset.take(nodes)
        slots += right
        if self.table is None:
            return look_up(self.slots, self.children, slots, self.other.take(nodes))
        return self.table.take(slots)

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
                    at = place.take(nodes, mode="wrap")
                    at += begins
                    nodes = self.step(nodes, flat.take(at, mode="wrap"), gaps)
                leaves[rows] = nodes
                moving = (~self.is_leaf.take(nodes)).nonzero()[0]
                rows, begins, nodes = rows.take(moving), begins.take(moving), nodes.take(moving)
        return leaves
