"""The target is the column that a tree learns to predict. It sums up the rows at each node, in a `Summary`.

The builder and most ways of pruning know a target only through these two classes. They ask what a node would predict
as a leaf, and how much it would then get wrong.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ._support.arrays import Array, add_up, first_best
from .information import TIE


@dataclass(slots=True, eq=False)
class Summary(ABC):
    """The training rows at a node, summed up."""

    weight: float
    rows: float  # a row with a missing value may have come here in part, and then counts in part

    @property
    @abstractmethod
    def prediction(self) -> float:
        """What a leaf with these rows predicts."""

    @property
    @abstractmethod
    def loss(self) -> float:
        """How wrong that prediction is, added up over the rows."""

    @abstractmethod
    def predicting_as(self, parent: Self) -> Self:
        """The same rows, with the parent's prediction. An empty leaf has nothing else to go by."""

    @property
    def by_class(self) -> "ClassCounts":
        """This same summary, for code that works only with classes."""
        raise AttributeError("this tree predicts numbers, so it has no classes")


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

    def predicting_as(self, parent: Self) -> Self:
        return replace(self, label=parent.label)

    @property
    def by_class(self) -> Self:
        return self


@dataclass(slots=True, eq=False)
class ClassWeights(ClassCounts):
    """From a model file that gives each class's weight alone. Its `class_rows` only share out the rows by weight."""

    knows_class_rows: ClassVar[bool] = False


class Summaries(NamedTuple):
    """The summaries of many nodes, made in one pass."""

    each: list[Summary]
    are_pure: list[bool]  # whether all of a node's rows have the same target
    counts: Array  # (nodes, classes), for the search


class Target(ABC):
    @abstractmethod
    def summarise(
        self, y: Array, node: Array, n_nodes: int, weights: Array | None, parts: Array | None, preferred: int
    ) -> Summaries:
        """The arrays have an element for each row: its target, its node, its weight, and how much of it is here.

        `weights` is None if each row weighs 1, and `parts` is None if each is whole.
        """

    @abstractmethod
    def losses(self, predicted: Array, y: Array) -> Array:
        """How wrong each prediction is."""


@dataclass
class Classes(Target):
    """A target of classes, each given as its position among them."""

    n_classes: int

    def summarise(
        self, y: Array, node: Array, n_nodes: int, weights: Array | None, parts: Array | None, preferred: int
    ) -> Summaries:
        cell = y * n_nodes
        cell += node
        counts, weight = self._by_class(cell, weights, n_nodes)
        each_counts, each_weight = list(counts), weight.tolist()
        class_rows, rows = each_counts, each_weight
        if weights is not parts:
            unweighted, size = self._by_class(cell, parts, n_nodes)
            class_rows, rows = list(unweighted), size.tolist()
        labels = majority(counts, weight, preferred).tolist()
        each: list[Summary] = list(map(ClassCounts, each_weight, rows, each_counts, class_rows, labels))
        return Summaries(each, (np.add.reduce(counts.T > 0) == 1).tolist(), counts)

    def losses(self, predicted: Array, y: Array) -> Array:
        return predicted != y

    def _by_class(self, cell: Array, amounts: Array | None, n_nodes: int) -> tuple[Array, Array]:
        """(nodes, classes), and the total of each node."""
        sums = np.bincount(cell, amounts, self.n_classes * n_nodes).reshape(-1, n_nodes).astype(float, copy=False)
        return sums.T, add_up(sums)


def majority(counts: Array, weight: Array, preferred: int = 0) -> Array:
    """For (nodes, classes), the heaviest class of each node. Ties go to the preferred class, or to the first sorted."""
    labels = first_best(counts.T, TIE * weight)
    if preferred:
        labels[counts[:, preferred] >= counts.max(axis=1) - TIE * weight] = preferred
    return labels


def target_for(classes: Array) -> Target:
    return Classes(len(classes))
