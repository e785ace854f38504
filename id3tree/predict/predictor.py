"""From a user's rows to leaves, classes and probabilities."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from .._support.arrays import Array, run_starts
from ..information import TIE
from ..inputs.columns import plain
from ..inputs.frame import Source, to_source
from ..inputs.matching import check_numbers, find_columns, read_feature, reader
from ..tree import Tree
from .routing import Router

_FEW_ROWS = 16  # up to here, walking each row down is quicker than setting up arrays


class Predictor:
    """What is derived from a tree, once, to predict with it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.router = Router(tree)
        self.labels: Array = np.array([node.label for node in tree.nodes])
        self.predictions: Array = tree.classes[self.labels]
        self.readers = {at: reader(tree.features[at]) for at in self.router.used}
        used = [tree.features[at] for at in self.router.used]
        self.all_numeric = all(feature.categories is None and not feature.time for feature in used)

    @cached_property
    def probabilities(self) -> Array:
        return probabilities(self.tree)

    def leaves(self, X: Any, who: str = "the tree") -> Array:
        source, used = to_source(X), self.router.used
        positions = self._positions(X, source, who)
        if source.n_rows <= _FEW_ROWS and source.rows:
            leaves = self._walk(source.rows(), dict(zip(used, positions)))
            if leaves is not None:
                return leaves
        if source.matrix is not None and self.all_numeric and positions is used:
            return self.router.leaves(source.matrix)
        return self.router.leaves(self._read(source, positions).T, used)

    def values(self, X: Any) -> tuple[Source, dict[int, int], Array]:
        """X, where each used feature is in it, and (used features, rows) as the router reads them."""
        source, used = to_source(X), self.router.used
        positions = self._positions(X, source, "the tree")
        return source, dict(zip(used, positions)), self._read(source, positions)

    def _positions(self, X: Any, source: Source, who: str) -> list[int]:
        """Where each feature that the tree tests is."""
        features, used = self.tree.features, self.router.used
        positions = find_columns(X, source, features, self.tree.named, used, who)
        for at, position in zip(used, positions) if source.notations else ():
            check_numbers(features[at], source, position)
        return positions

    def _walk(self, rows: Sequence[Any], place: dict[int, int]) -> Array | None:
        """Each row's leaf. None if a row meets a value that training never saw, which `_read` counts and reports."""
        readers, unseen = self.readers, False

        def read(row: Any, at: int) -> float:
            nonlocal unseen
            value = readers[at](cell := row[place[at]])
            unseen = unseen or (value != value and plain(cell) is not None)
            return value

        leaves = [self.router.path(partial(read, row))[-1] for row in rows]
        return None if unseen else np.array(leaves, np.intp)

    def _read(self, source: Source, positions: list[int]) -> Array:
        matrix = np.empty((len(positions), source.n_rows))
        for values, at, position in zip(matrix, self.router.used, positions):
            values[:] = read_feature(self.tree.features[at], source, position, self.readers[at])
        return matrix


def predictor_of(tree: Tree) -> Predictor:
    """Made on first use, and kept with whatever else is derived from the tree."""
    if "predictor" not in vars(tree):
        vars(tree)["predictor"] = Predictor(tree)
    predictor: Predictor = vars(tree)["predictor"]
    return predictor


def as_table(row: Any) -> Any:
    """One row, given as a mapping, a sequence, a Series or a one-row table, as a table."""
    if len(getattr(row, "shape", ())) == 2:
        if row.shape[0] != 1:
            raise ValueError(f"expected one row, not {row.shape[0]}")
        return row
    if isinstance(row, list) and row and isinstance(row[0], list | tuple | Mapping):
        if len(row) != 1:
            raise ValueError(f"expected one row, not {len(row)}")
        return row
    if hasattr(row, "keys") and not isinstance(row, Mapping):
        return [dict(row)]
    return [row]


def probabilities(tree: Tree) -> Array:
    """(nodes, classes): each class's share of the node's weight. An empty leaf has its parent's.

    With shrinkage s, a node borrows s rows' worth from its parent:  p = (counts + s × the parent's p) / (weight + s).
    """
    counts = np.array([node.counts for node in tree.nodes])
    weights = np.add.reduce(counts, axis=1, keepdims=True)
    shares: Array = counts / np.where(weights > 0, weights, 1)
    if not tree.shrinkage and weights.all():
        return shares
    parents = np.array([parent.number for parent in tree.parents])
    if tree.shrinkage:
        labels, depths = np.array([(node.label, node.depth) for node in tree.nodes]).T
        for at in np.split(np.arange(len(counts)), run_starts(depths)[1:])[1:]:
            shrunk = (counts[at] + tree.shrinkage * shares[parents[at]]) / (weights[at] + tree.shrinkage)
            # Borrowing tempers a node's confidence; it may not overturn its class.
            same_class = (shrunk >= shrunk.max(axis=1, keepdims=True) - TIE).argmax(axis=1) == labels[at]
            shares[at[same_class]] = shrunk[same_class]
    empty = weights[:, 0] == 0
    shares[empty] = shares[parents[empty]]
    return shares
