"""What one tree is learned from: some rows of a table, the learner's settings, and any rows kept for validation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._support.arrays import Array
from .growth.rows import Rows, root_rows
from .growth.settings import Settings
from .inputs.columns import MISSING
from .inputs.table import Table
from .inputs.target import class_positions, to_labels
from .predict import Predictor, leaves_of
from .tree import Tree

_SCRAMBLER = 0x9E3779B97F4A7C15  # 2⁶⁴ over the golden ratio: multiplying by it mixes a number's bits well


@dataclass
class Validation:
    """Rows that a tree was not grown on. Each array has an element for each row."""

    leaves: Array  # where it ends in the grown tree
    y: Array  # its class; -1 for one that training never saw
    weights: Array  # 0 for a row with no label

    def errors(self, grown: Tree) -> list[float]:
        """For each node, its loss as a leaf on the rows that reach it."""
        predictions = np.array([node.summary.prediction for node in grown.nodes])
        parents, errors = np.array([parent.number for parent in grown.parents]), np.zeros(len(predictions))
        rows, nodes = np.arange(len(self.y)), self.leaves
        while len(rows):  # every row climbs from its leaf to the root
            np.add.at(errors, nodes, self.weights[rows] * grown.target.losses(predictions[nodes], self.y[rows]))
            rows, nodes = rows[nodes > 0], parents[nodes[nodes > 0]]
        return errors.tolist()


@dataclass(eq=False)
class Training:
    table: Table
    params: dict[str, Any]  # the learner's, for the ways of pruning
    settings: Settings
    rows: Array  # positions in the table
    weights: Array | None
    target_name: str = "class"
    validation: tuple[Any, Any] | None = None  # the user's own validation rows, as (X, y)
    held_out: tuple[Array, Array | None] | None = None  # or else rows of the table, and their weights
    costs: Array | None = None  # class weights that are left until the tree has been grown and pruned

    def root_rows(self) -> Rows:
        return root_rows(self.table, self.settings, [(self.rows, self.weights)])[0]

    def hold_out(self, fraction: float) -> None:
        """Move about that fraction of each class from the training rows to the validation rows."""
        rows, weights = self.rows, self.weights
        held = rows_to_hold_out(self.table, rows, weights, fraction)
        self.held_out = rows[held], None if weights is None else weights[held]
        self.rows, self.weights = rows[~held], None if weights is None else weights[~held]

    def validation_on(self, grown: Tree) -> Validation:
        if self.held_out:
            rows, weights = self.held_out
            leaves = leaves_of(grown, self.table.matrix(rows))
            return Validation(leaves, self.table.y[rows], np.ones(len(rows)) if weights is None else weights)
        assert self.validation is not None
        leaves = Predictor(grown).leaves(self.validation[0])
        labels = to_labels(self.validation[1], len(leaves))
        classes = class_positions(labels, grown.classes)
        if (classes == MISSING).all():  # every subtree would then tie with a leaf, and be cut
            raise ValueError("no validation row has a label that the training rows have")
        return Validation(leaves, classes, (labels.codes != MISSING).astype(float))


def rows_to_hold_out(table: Table, rows: Array, weights: Array | None, fraction: float) -> Array:
    """True for about that fraction of each class. Chosen by the rows' contents, so that their order does not matter."""
    scramble, y = np.zeros(len(rows), np.uint64), table.y[rows]
    for feature, codes in zip(table.features, table.codes):
        if not feature.identifier:
            # The codes in use become 0, 1, 2, ..., and a missing value stays -1. So a fold holds out the same rows
            # as it would if it were a table of its own.
            codes = codes[rows]
            codes = np.append(np.cumsum(np.bincount(codes + 1)[1:] > 0) - 1, -1)[codes]
            scramble = (scramble ^ (scramble >> 29) ^ codes.astype(np.uint32)) * np.uint64(_SCRAMBLER)
    order = np.lexsort((scramble, y) if weights is None else (weights, scramble, y))
    held = np.empty(len(order), bool)
    held[order] = np.diff((np.arange(len(order) + 1) * fraction).astype(int)) > 0
    if not held.any():
        raise ValueError(f"{len(held)} sample(s) are too few to hold some out for pruning")
    return held
