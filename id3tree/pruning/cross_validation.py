"""Pruning to the number of leaves that does best in cross-validation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .._support.arrays import Array
from ..fold_scores import FoldScores
from ..information import TIE
from ..inputs.weights import cutoff_costs
from ..predict import probabilities
from ..training import Training, Validation
from ..tree import Tree
from .best_first import best_first, keep_best_first
from .draft import Draft

Folds = list[tuple[Tree, Validation]]  # each fold's unpruned tree, and the rows that it did not see


class SizeScores(FoldScores):
    """From the smallest size."""

    @property
    def picked(self) -> int:
        """The position of the smallest tree within one standard error of the best (Breiman and others, 1984)."""
        mean = self.mean
        best = mean.argmin()
        return int((mean <= (mean[best] + self.standard_error[best]) * (1 + TIE)).argmax())


def prune_cross_validation(draft: Draft, training: Training) -> None:
    scores = cross_validated_sizes(draft.grown, training)
    keep_best_first(draft, scores.leaves.item(scores.picked), "cross_validation")


def cross_validated_sizes(grown: Tree, training: Training) -> SizeScores:
    return judge_sizes(sizes_of(grown), folds_of(training), training)


def folds_of(training: Training) -> Folds:
    return [(tree, fold.validation_on(tree)) for fold, tree in training.fold_trees.items()]


def judge_sizes(leaves: Array, folds: Folds, training: Training) -> SizeScores:
    """By the squared error or, for classes, by the Brier score. Where mistakes have costs, they weight the rows.

    The cost itself would be a poor judge. It does not change until a leaf changes its class, and on noise every size
    costs about the same, so the least would be luck.
    """
    if not len(training.table.classes):
        return score_sizes(leaves, folds, errors)
    costs, odds = costs_of_mistakes(training)
    return score_sizes(leaves, with_costs(folds, costs), partial(brier_scores, odds=odds))


def costs_of_mistakes(training: Training) -> tuple[Array, Array | None]:
    """For each class; and the part of that which comes from a cut-off, if there is one."""
    class_weights = training.sampling.class_weights if training.costs is None else training.costs
    costs = np.ones(len(training.table.classes)) if class_weights is None else class_weights
    if training.params["cutoff"] is None or training.positive is None:
        return costs, None
    odds = cutoff_costs(training.params["cutoff"], training.positive)
    return costs * odds, odds


def with_costs(folds: Folds, costs: Array) -> Folds:
    """Each row weighs its class's cost as well. One of a class that training never saw costs 1."""
    return [(tree, replace(rows, weights=rows.weights * np.append(costs, 1)[rows.y])) for tree, rows in folds]


def sizes_of(grown: Tree) -> Array:
    """The number of leaves after each split of best-first growth, beginning with the least that the user allows."""
    protected = grown.protected()
    added = [len(node.branches) - 1 for node in best_first(grown.root, protected)]
    return np.cumsum([1, *added])[len(protected) :]


def score_sizes(leaves: Array, folds: Folds, loss: Callable[[Tree, Validation], Array]) -> SizeScores:
    """Cut each fold's unpruned tree back to at most each number of leaves, and score it on that fold's own rows.

    `loss` gives each node's total loss as a leaf, on the rows that reach it.
    """
    by_fold = []
    weights = np.array([validation.weights.sum() for _, validation in folds])
    for tree, validation in folds:
        as_leaf = loss(tree, validation)
        parents = tree.parent_numbers[1:]
        change = np.bincount(parents, as_leaf[1:], len(as_leaf)) - as_leaf  # in the loss, if a node is split
        added = np.bincount(parents, minlength=len(as_leaf)) - 1  # leaves

        grown = tree.grown or tree  # class weights that came after growing do not change the order
        order = [node.number for node in best_first(grown.root, grown.protected())]
        losses = np.append(as_leaf[0], change[order]).cumsum()
        sizes = np.append(1, added[order]).cumsum()
        by_fold.append(losses[sizes.searchsorted(leaves, "right") - 1])
    return SizeScores(leaves, np.maximum(by_fold, 0) / weights[:, None], weights)


def errors(tree: Tree, validation: Validation) -> Array:
    """For classes, the rows that are wrong. For numbers, the squared errors."""
    return np.array(validation.errors(tree))


def brier_scores(tree: Tree, validation: Validation, odds: Array | None = None) -> Array:
    """Σ (p − truth)² over the classes is Σ p² − 2 p(true class) + 1. It is halved for two classes.

    Class weights are in the tree's probabilities already. The `odds` of a cut-off are not, and are put in here.
    """
    shares = probabilities(tree)
    if odds is not None:
        shares = shares * odds / (shares @ odds)[:, None]
    of_true_class = np.concatenate([shares, np.zeros((len(shares), 1))], axis=1)  # 0 for a class that is new, as -1
    losses = np.square(shares).sum(axis=1, keepdims=True) - 2 * of_true_class + 1
    return validation.totals(tree, lambda nodes, y: losses[nodes, y]) / (2 if len(tree.classes) == 2 else 1)
