"""The target is the column that a tree learns to predict. It sums up the rows at each node, in a `Summary`.

A target is classes or numbers. The builder and most ways of pruning need not know which: they ask what a node would
predict as a leaf, and how much it would then get wrong.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ._support.arrays import Array, add_up, first_best
from .information import TIE

_EXACT_DIGITS = 14  # a float keeps this many decimal digits, with one to spare


@dataclass(slots=True, eq=False)
class Summary(ABC):
    """The training rows at a node, summed up."""

    weight: float
    rows: float  # a row with a missing value may have come here in part, and then counts in part
    describes_rows: ClassVar[bool] = True  # False if only the prediction is known, and not the rows' own targets

    @property
    @abstractmethod
    def prediction(self) -> float:
        """What a leaf with these rows predicts."""

    @property
    @abstractmethod
    def loss(self) -> float:
        """How wrong that prediction is, added up over the rows."""

    @property
    def tie(self) -> float:
        """Gains at this node that are this close are equal but for round-off."""
        return TIE

    @property
    def by_class(self) -> "ClassCounts":
        """This same summary, for code that works only with classes."""
        raise AttributeError("this tree predicts numbers, so it has no classes")

    @property
    def by_number(self) -> "Mean":
        """This same summary, for code that works only with numbers."""
        raise AttributeError("this tree predicts classes, so it has no mean")


@dataclass(slots=True, eq=False)
class ClassCounts(Summary):
    counts: Array  # (classes,): the weight of each class
    class_rows: Array  # (classes,): the rows of each class
    label: int  # the class predicted, as a position in the tree's classes
    knows_class_rows: ClassVar[bool] = True

    @property
    def prediction(self) -> int:
        return self.label

    @property
    def loss(self) -> float:
        """The weight of the rows that have another class."""
        return max(self.weight - float(self.counts.item(self.label)), 0.0)

    @property
    def by_class(self) -> Self:
        return self


@dataclass(slots=True, eq=False)
class ClassWeights(ClassCounts):
    """From a file or an imported tree that has only each class's weight. `class_rows` share out the rows by that."""

    knows_class_rows: ClassVar[bool] = False


@dataclass(slots=True, eq=False)
class ClassProbabilities(ClassWeights):
    """From an imported tree with constrained probabilities. Its `counts` only share out the weight by those."""

    describes_rows: ClassVar[bool] = False


@dataclass(slots=True, eq=False)
class Mean(Summary):
    mean: float
    squared_error: float  # Σ weight × (y − mean)²
    predicted: float  # the mean, unless the tree shrinks it towards its parent's

    @property
    def prediction(self) -> float:
        return self.predicted

    @property
    def loss(self) -> float:
        return self.squared_error

    @property
    def variance(self) -> float:
        return self.squared_error / (self.weight or 1)

    @property
    def tie(self) -> float:
        return TIE * self.variance

    @property
    def by_number(self) -> Self:
        return self


@dataclass(slots=True, eq=False)
class Prediction(Mean):
    """From an imported tree that predicts something else, such as a median. Its `mean` only repeats that."""

    describes_rows: ClassVar[bool] = False


# For many nodes: their summaries; whether each has rows, all with the same target; and for the search, their
# (classes, nodes) counts, in which numbers count as one class.
Summaries = tuple[list[Summary], list[bool], Array]


@dataclass
class Classes:
    """A target of classes, each given as its position among them."""

    n_classes: int

    def summarise(
        self, y: Array, node: Array, n_nodes: int, weights: Array | None, parts: Array | None, preferred: int
    ) -> Summaries:
        """The arrays have an element for each row: its target, its node, its weight, and how much of it is here.

        `weights` is None if each row weighs 1, and `parts` is None if each is whole.
        """
        cell = y * n_nodes
        cell += node
        counts, weight = self._by_class(cell, weights, n_nodes)
        ties_are_exact = weights is None and not preferred  # whole counts have no round-off to allow for
        labels = counts.argmax(axis=0) if ties_are_exact else majority(counts.T, weight, preferred)
        are_pure = add_up(np.sign(counts)) == 1

        counts_of_each = class_rows = list(counts.T)
        weight_of_each = rows = weight.tolist()
        if weights is not parts:  # the rows have weights of their own, so count them again without
            unweighted, n_rows = self._by_class(cell, parts, n_nodes)
            class_rows = list(unweighted.T)
            rows = n_rows.tolist()
        each: list[Summary] = list(map(ClassCounts, weight_of_each, rows, counts_of_each, class_rows, labels.tolist()))
        return each, are_pure.tolist(), counts

    def _by_class(self, cell: Array, amounts: Array | None, n_nodes: int) -> tuple[Array, Array]:
        """(classes, nodes), and the total of each node."""
        sums = np.bincount(cell, amounts, self.n_classes * n_nodes).reshape(-1, n_nodes).astype(float, copy=False)
        return sums, add_up(sums)


class Numbers:
    """A target of numbers. Each is measured from its node's least, so that a huge offset costs no precision."""

    def __init__(self, y: Array) -> None:
        """0.1 is inexact in binary, and 1,000,000,000.1 far more so. As whole steps they are exact, so ties hold."""
        steps_per_unit = 10.0 ** (_EXACT_DIGITS - len(f"{np.abs(y).max():.0f}"))
        steps = y * steps_per_unit
        are_whole = (np.abs(steps - np.rint(steps)) <= 5e-16 * np.abs(steps)).all()  # as prices in cents are
        self.steps_per_unit = steps_per_unit if are_whole else None

    def summarise(
        self, y: Array, node: Array, n_nodes: int, weights: Array | None, parts: Array | None, preferred: int
    ) -> Summaries:
        weight = np.bincount(node, weights, n_nodes).astype(float)
        least, above, spread = self._above_least(y, node, n_nodes)
        each_weight = 1.0 if weights is None else weights
        mean_above = np.bincount(node, each_weight * above, n_nodes) / np.where(weight > 0, weight, 1)
        squared_error = np.bincount(node, each_weight * np.square(above - mean_above.take(node)), n_nodes)
        means = np.where(weight > 0, least + mean_above, 0).tolist()
        weight_of_each = weight.tolist()
        rows = weight_of_each if weights is parts else np.bincount(node, parts, n_nodes).astype(float).tolist()
        each: list[Summary] = list(map(Mean, weight_of_each, rows, means, squared_error.tolist(), means))
        return each, ((spread == 0) & (weight > 0)).tolist(), weight[None]

    def as_two_classes(self, y: Array, node: Array, n_nodes: int) -> tuple[Array, Array]:
        """How the search for classes serves for numbers too.

        Scale a node's numbers to u in [0, 1], and count each row as u of a high class and 1 − u of a low one. Any
        split's Gini gain is then exactly twice its fall in the variance of u. Return each row's u, and for each node
        the factor that turns a Gini gain back into a fall in the variance of y.
        """
        _, above, spread = self._above_least(y, node, n_nodes)
        spread = np.maximum(spread, 1e-150)
        return above / spread.take(node), np.square(spread) / 2

    def _above_least(self, y: Array, node: Array, n_nodes: int) -> tuple[Array, Array, Array]:
        """Each node's least number, how far each row is above that, and how far each node's greatest is."""
        least = np.full(n_nodes, np.inf)
        spread = np.zeros(n_nodes)
        np.minimum.at(least, node, y)
        above = y - least.take(node)
        if self.steps_per_unit:
            above = np.rint(above * self.steps_per_unit) / self.steps_per_unit
        np.maximum.at(spread, node, above)
        return least, above, spread


def majority(counts: Array, weight: Array, preferred: int = 0) -> Array:
    """For (nodes, classes), the heaviest class of each node. Ties go to the preferred class, or to the first sorted."""
    labels = first_best(counts.T, TIE * weight)
    if preferred:
        labels[counts[:, preferred] >= counts.max(axis=1) - TIE * weight] = preferred
    return labels
