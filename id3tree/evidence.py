"""How much evidence some rows are: the number of independent rows that would tell as much.

That can be far fewer than there are, for two reasons.

- **Relative weights**, as in a survey, say how many people a row stands for. Only one of them was asked. Such rows are
  worth Kish's *effective number* of rows, (Σ w)² / Σ w². Weights that are *counts* of equal rows are worth their sum.
- **Rows in one group** tend to be alike, so each tells less that is new. With m rows in a group, and a correlation ρ
  between them, their worth is divided by the *design effect*, 1 + ρ (m − 1).

A function that takes the node that each row is at gives a figure for each node.
"""

from dataclasses import dataclass

import numpy as np

from ._support.arrays import Array
from .information import TINY
from .inputs.columns import MISSING
from .inputs.table import Table


def effective_rows(weights: Array | None, are_counts: bool, node: Array, n_nodes: int) -> Array:
    """By the weights alone."""
    total = np.bincount(node, weights, n_nodes).astype(float)
    if weights is None or are_counts:
        return total
    scaled = weights / weights.max()  # so that the squares stay finite
    return np.asarray(np.bincount(node, scaled, n_nodes) ** 2 / (np.bincount(node, scaled**2, n_nodes) + TINY))


def effective_total(weights: Array, are_counts: bool) -> float:
    """The same, for all the rows together."""
    return float(effective_rows(weights, are_counts, np.zeros(len(weights), np.intp), 1).item())


def as_evidence(weights: Array, are_counts: bool) -> Array:
    """For a rule that reads a weight as a number of rows: relative weights, scaled to add up to their worth."""
    if are_counts:
        return weights
    return np.asarray(weights * (effective_total(weights, are_counts) / weights.sum()))


def design_effect(correlation: float, rows_per_group: Array | float) -> Array | float:
    return 1 + correlation * (rows_per_group - 1)


@dataclass
class Sample:
    """Some rows of a table, with their sample weights and their groups."""

    table: Table
    rows: Array

    @property
    def weights(self) -> Array | None:
        return None if self.table.weights is None else self.table.weights[self.rows]

    def independent_rows(self) -> float:
        """What all the rows together are worth."""
        return float(self.effective_total() / design_effect(self.correlation(), self._rows_per_group_in_all()))

    def of_leaves(self, leaf: Array, n_nodes: int) -> Array:
        """(nodes, 2), as `Tree.evidence`: the effective rows and the rows per group, of each leaf and of the root."""
        figures = np.array([self.effective_rows(leaf, n_nodes), self.rows_per_group(leaf, n_nodes)]).T
        figures[0] = self.effective_total(), self._rows_per_group_in_all()
        return figures

    def effective_rows(self, node: Array, n_nodes: int) -> Array:
        return effective_rows(self.weights, self.table.weights_are_counts, node, n_nodes)

    def effective_total(self) -> float:
        weights = self.weights
        return float(len(self.rows)) if weights is None else effective_total(weights, self.table.weights_are_counts)

    def rows_per_group(self, node: Array, n_nodes: int) -> Array:
        """m: how many of a node's rows are in the group of its average row."""
        if self.table.groups is None:
            return np.ones(n_nodes)
        weights, squares = self._weights_and_squares()
        cells, cell = np.unique(self._group() * np.int64(n_nodes) + node, return_inverse=True)
        of_groups = np.bincount((cells % n_nodes).astype(np.intp), np.bincount(cell, weights) ** 2, n_nodes)
        return np.asarray(np.maximum(of_groups / (np.bincount(node, squares, n_nodes) + TINY), 1))

    def correlation(self) -> float:
        """ρ: how alike the targets in a group are, from 0 to 1.

        Add up each group's differences from the overall mean. If the rows were independent, these would largely cancel.
        The design effect is how many times larger their squares are than that would make them.
        """
        if self.table.groups is None:
            return 0.0
        weights, squares = self._weights_and_squares()
        group = self._group()
        of_rows, of_groups = self._squared_differences(weights, group)
        n_groups = int(group.max()) + 1
        rows_per_group = self._rows_per_group_in_all()
        if n_groups == 1 or rows_per_group <= 1 or not squares @ of_rows > 0:
            return 0.0
        effect = of_groups / (squares @ of_rows) * n_groups / (n_groups - 1)  # the mean was fitted to these very groups
        return float(np.clip((effect - 1) / (rows_per_group - 1), 0, 1))

    def _rows_per_group_in_all(self) -> float:
        return float(self.rows_per_group(np.zeros(len(self.rows), np.intp), 1).item())

    def _squared_differences(self, weights: Array, group: Array) -> tuple[Array, float]:
        """Each row's squared difference from the mean; and the sum, over the groups, of (Σ weight × difference)²."""
        y = self.table.y[self.rows]
        n_classes = len(self.table.classes)
        if not n_classes:
            difference = y - np.average(y, weights=weights)
            return difference**2, float(np.sum(np.bincount(group, weights * difference) ** 2))

        # A class counts as 1 for itself and 0 for each other class, and the mean is then each class's share, p.
        p = np.bincount(y, weights, n_classes) / weights.sum()
        _, cell = np.unique(group * np.int64(n_classes) + y, return_inverse=True)
        total = np.bincount(group, weights)
        of_groups = np.sum(np.bincount(cell, weights) ** 2) - 2 * total @ np.bincount(group, weights * p[y])
        return 1 - 2 * p[y] + p @ p, float(of_groups + total @ total * (p @ p))

    def _weights_and_squares(self) -> tuple[Array, Array]:
        """Each row's weight, and what it adds to the variance of a sum of independent rows."""
        weights = self.weights
        if weights is None:
            weights = np.ones(len(self.rows))
        if self.table.weights_are_counts:
            return weights, weights
        weights = weights / weights.max()
        return weights, weights**2

    def _group(self) -> Array:
        assert self.table.groups is not None
        codes = self.table.groups.codes[self.rows]
        alone = -1 - np.arange(len(codes))
        return np.unique(np.where(codes == MISSING, alone, codes), return_inverse=True)[1]
