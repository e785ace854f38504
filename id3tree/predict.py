"""From a user's rows to leaves, predictions and probabilities.

Each row has exactly one path: a missing or never-seen value takes the default branch.
A value is read as a number, a category's code, or NaN if it is missing or was never seen.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from ._support.arrays import Array
from ._support.notices import notice
from .gaps import gap_notices
from .inputs.columns import plain
from .inputs.matching import check_numbers, find_columns, read_categories, read_feature, reader
from .inputs.source import Source, to_source
from .split_arrays import SplitArrays
from .tree import Node, ThresholdSplit, Tree

_ROWS_AT_ONCE = 8192
_STEPS_BETWEEN_SWEEPS = 6  # a sweep sets aside the rows that have reached a leaf
# Walking each row down is quicker than making a router for this many, and than using one for this many.
_FEW_ROWS = 300
_FEW_NEW_ROWS = 16
_STAY = ThresholdSplit("", 0, 0.0, np.inf, 0.0)  # stands in for a leaf's split: every value takes branch 0


def path(node: Node, value_of: Callable[[int], float]) -> list[Node]:
    """The nodes that one row passes, given a way to read its columns."""
    nodes = [node]
    while split := node.split:
        node = node.branches[split.branch(value_of(split.column))]
        nodes.append(node)
    return nodes


def leaves_of(tree: Tree, matrix: Array) -> Array:
    """The leaf of each row of (rows, features), for a tree that is asked only once."""
    if len(matrix) > _FEW_ROWS:
        return Router(tree).leaves(matrix)
    return np.array([path(tree.root, row.__getitem__)[-1].number for row in matrix.tolist()], np.intp)


class Router:
    """Sends many rows down a tree at once, a depth at a time. A row that has reached its leaf stays there."""

    def __init__(self, tree: Tree) -> None:
        self.depth = tree.depth
        self.used = sorted(tree.tested_columns())
        self.splits = SplitArrays([node.split or _STAY for node in tree.nodes], 100 * _ROWS_AT_ONCE)
        self.first_child = np.array([(node.branches or [node])[0].number for node in tree.nodes])
        self.is_split = self.first_child != np.arange(len(tree.nodes))

    def leaves(self, matrix: Array, columns: list[int] | None = None, n_nan: list[Array] | None = None) -> Array:
        """The leaf of each row of (rows, features), or of (rows, just those `columns`).

        For each block of rows that has NaN, the number in each column is added to `n_nan`, if that is given. Counting
        them here saves a pass over a table that has none.
        """
        leaves = np.zeros(len(matrix), np.intp)
        if not self.used:
            return leaves
        if not (matrix.flags.c_contiguous or matrix.flags.f_contiguous):
            matrix = matrix.copy()
        row_step, column_step = (matrix.shape[1], 1) if matrix.flags.c_contiguous else (1, len(matrix))
        column = self.splits.column if columns is None else np.searchsorted(columns, self.splits.column)
        column_offset = column * column_step  # for each node: where its feature is in a row of the flattened matrix
        flat = matrix.ravel("K")
        for start in range(0, len(matrix), _ROWS_AT_ONCE):
            block = matrix[start : start + _ROWS_AT_ONCE]
            has_missing = bool(np.isnan(block.min()))
            if has_missing and n_nan is not None:
                is_nan = np.isnan(block).astype(np.float32)
                n_nan.append(np.ones(len(block), np.float32) @ is_nan)  # far quicker than a sum
            rows = np.arange(start, start + len(block))
            nodes = np.zeros(len(block), np.intp)
            while len(rows):
                row_offset = rows * row_step
                for _ in range(min(_STEPS_BETWEEN_SWEEPS, self.depth)):
                    cells = column_offset.take(nodes, mode="wrap")  # "wrap" skips a bounds check
                    cells += row_offset
                    branch = self.splits.branches(nodes, flat.take(cells, mode="wrap"), has_missing)
                    nodes = self.first_child.take(nodes, mode="wrap")
                    nodes += branch
                leaves[rows] = nodes
                moving = self.is_split.take(nodes).nonzero()[0]
                rows = rows.take(moving)
                nodes = nodes.take(moving)
        return leaves


class Predictor:
    """What is derived from a tree, once, to predict with it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.router = Router(tree)
        answers: list[Any] = [node.summary.prediction for node in tree.nodes]
        self.answers = np.array(answers)  # numbers, or the positions of classes
        self.predictions: Array = self.answers if tree.is_regression else tree.classes[self.answers]
        self.readers = {at: reader(tree.features[at]) for at in self.router.used}
        self.missing_codes = {at: tree.features[at].code_of.get(None) for at in self.router.used}
        used = [tree.features[at] for at in self.router.used]
        self.all_numeric = all(feature.categories is None and not feature.time for feature in used)

    @cached_property
    def probabilities(self) -> Array:
        return probabilities(self.tree)

    def leaves(self, X: Any, who: str = "the tree") -> Array:
        source = to_source(X)
        used = self.router.used
        positions = self._positions(X, source, who)
        if source.n_rows <= _FEW_NEW_ROWS and source.rows:
            leaves = self._walk(source.rows(), dict(zip(used, positions)))
            if leaves is not None:
                return leaves
        n_nan: list[Array] = []
        if source.matrix is not None and self.all_numeric and positions is used:
            leaves = self.router.leaves(source.matrix, n_nan=n_nan)
            n_missing = _totals(range(source.n_columns), n_nan)
        else:
            matrix, of_categories = self._read(source, positions)
            leaves = self.router.leaves(matrix.T, used, n_nan)
            n_missing = _totals(used, n_nan) | of_categories
        self._report_gaps(n_missing, source.n_rows)
        return leaves

    def values(self, X: Any, notices: list[str] | None = None) -> tuple[Source, dict[int, int], Array]:
        """X, where each used feature is in it, and (used features, rows) as the router reads them.

        Any notices of gaps are also added to `notices`, if that is given.
        """
        source = to_source(X)
        used = self.router.used
        positions = self._positions(X, source, "the tree")
        matrix, of_categories = self._read(source, positions)
        n_missing = {at: int(np.count_nonzero(np.isnan(values))) for at, values in zip(used, matrix)} | of_categories
        reported = self._report_gaps(n_missing, source.n_rows)
        if notices is not None:
            notices += reported
        return source, dict(zip(used, positions)), matrix

    def _positions(self, X: Any, source: Source, who: str) -> list[int]:
        """Where each feature that the tree tests is."""
        features = self.tree.features
        used = self.router.used
        positions = find_columns(X, source, features, self.tree.named, used, who)
        for at, position in zip(used, positions) if source.notations else ():
            check_numbers(features[at], source, position)
        return positions

    def _walk(self, rows: Sequence[Any], place: dict[int, int]) -> Array | None:
        """Each row's leaf. None if a row meets a value that training never saw, which `_read` counts and reports."""
        readers = self.readers
        missing_codes = self.missing_codes
        unseen = False
        gaps_met = []  # the column of each

        def read(row: Any, at: int) -> float:
            nonlocal unseen
            cell = row[place[at]]
            value = readers[at](cell)
            if value != value or value == missing_codes[at]:
                gaps_met.append(at)
                unseen |= plain(cell) is not None  # read as missing, though the cell is not empty
            return value

        leaves = [path(self.tree.root, partial(read, row))[-1].number for row in rows]
        if unseen:
            return None
        if len(gaps_met) > 1 and len(rows) > 1:
            with_gaps = {at for at in gaps_met if gaps_met.count(at) > 1}
            n_missing = {at: [plain(row[place[at]]) for row in rows].count(None) for at in with_gaps}
            self._report_gaps(n_missing, len(rows))
        return np.array(leaves, np.intp)

    def _read(self, source: Source, positions: list[int]) -> tuple[Array, dict[int, int]]:
        """(used features, rows), and the number of missing values in each column of categories."""
        matrix = np.empty((len(positions), source.n_rows))
        n_missing = {}
        for values, at, position in zip(matrix, self.router.used, positions):
            feature = self.tree.features[at]
            if feature.categories is None:
                values[:] = read_feature(feature, source, position, self.readers[at])
            else:
                values[:], n_missing[at] = read_categories(feature, source, position, self.readers[at])
        return matrix, n_missing

    def _report_gaps(self, n_missing: dict[int, int], n_rows: int) -> list[str]:
        messages = gap_notices(self.tree, self.router.used, n_missing, n_rows) if n_missing else []
        for message in messages:
            notice(message)
        return messages


def _totals(columns: Sequence[int], of_blocks: list[Array]) -> dict[int, int]:
    """Each column's count, given one for each block of rows."""
    return dict(zip(columns, np.sum(of_blocks, axis=0, dtype=np.int64).tolist())) if of_blocks else {}


def predictor_of(tree: Tree) -> Predictor:
    """Made on first use, and kept with whatever else is derived from the tree."""
    if "predictor" not in vars(tree):
        vars(tree)["predictor"] = Predictor(tree)
    predictor: Predictor = vars(tree)["predictor"]
    return predictor


def as_table(row: Any) -> Any:
    """One row, given as a mapping, a sequence, a Series or a one-row table, as a table."""
    is_nested = isinstance(row, list) and row and isinstance(row[0], list | tuple | Mapping)
    if not (is_nested or len(getattr(row, "shape", ())) == 2):
        return [dict(row) if hasattr(row, "keys") else row]
    if (n_rows := len(row) if is_nested else row.shape[0]) != 1:
        raise ValueError(f"expected one row, not {n_rows}")
    return row


def probabilities(tree: Tree, numbers: Array | None = None) -> Array:
    """(nodes, classes), for all the nodes or for those with these numbers.

    They are the tree's own, or else each class's share of the node's weight. An empty leaf has its parent's.
    """
    if tree.probabilities is not None:
        return tree.probabilities if numbers is None else tree.probabilities[numbers]
    nodes = tree.nodes if numbers is None else [tree.nodes[number] for number in numbers.tolist()]
    summaries: list[Any] = [(node if node.summary.weight else tree.parents[node.number]).summary for node in nodes]
    counts = np.concatenate([summary.counts for summary in summaries]).reshape(len(nodes), -1)
    shares: Array = counts / np.add.reduce(counts, axis=1, keepdims=True)
    return shares
