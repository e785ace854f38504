"""Pruning to the number of leaves that does best in cross-validation."""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..predict import probabilities
from ..training import Training, Validation
from ..tree import Tree
from .best_first import best_first, keep_best_first
from .draft import Draft


@dataclass
class SizeScores:
    """How trees of each size did on rows that they were not grown on. Lower is better."""

    leaves: Array  # (sizes,), from the smallest
    by_fold: Array  # (folds, sizes): the mean loss of each fold's rows
    fold_weights: Array  # (folds,)

    @property
    def mean(self) -> Array:
        return np.asarray(self.fold_weights @ self.by_fold / self.fold_weights.sum())

    @property
    def standard_error(self) -> Array:
        """Of the mean, from how much the folds differ; 0 if there is only one."""
        variance = self.fold_weights @ np.square(self.by_fold - self.mean) / self.fold_weights.sum()
        return np.asarray(np.sqrt(variance / max(len(self.by_fold) - 1, 1)))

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
    """Sizes are judged by cost where there are class weights, and otherwise by the Brier score or squared error."""
    folds = [(tree, fold.validation_on(tree)) for fold, tree in training.fold_trees.items()]
    if training.costs is not None:
        for _, validation in folds:
            validation.weights = validation.weights * training.costs[validation.y]
    by_brier = not grown.is_regression and training.params["class_weight"] is None
    return score_sizes(sizes_of(grown), folds, by_brier)


def sizes_of(grown: Tree) -> Array:
    """The number of leaves after each split of best-first growth, beginning with the least that the user allows."""
    protected = grown.protected()
    added = [len(node.branches) - 1 for node in best_first(grown.root, protected)]
    return np.cumsum([1, *added])[len(protected) :]


def score_sizes(leaves: Array, folds: list[tuple[Tree, Validation]], by_brier: bool) -> SizeScores:
    """Cut each fold's unpruned tree back to at most each number of leaves, and score it on that fold's own rows.

    The loss is the Brier score if that is asked for, and otherwise the target's own: errors, or squared errors.
    """
    by_fold = []
    weights = np.array([validation.weights.sum() for _, validation in folds])
    for tree, validation in folds:
        as_leaf = _brier_scores(tree, validation) if by_brier else np.array(validation.errors(tree))
        parents = tree.parent_numbers[1:]
        change = np.bincount(parents, as_leaf[1:], len(as_leaf)) - as_leaf  # in the loss, if a node is split
        added = np.bincount(parents, minlength=len(as_leaf)) - 1  # leaves

        grown = tree.grown or tree  # class weights that came after growing do not change the order
        order = [node.number for node in best_first(grown.root, grown.protected())]
        losses = np.append(as_leaf[0], change[order]).cumsum()
        sizes = np.append(1, added[order]).cumsum()
        by_fold.append(losses[sizes.searchsorted(leaves, "right") - 1])
    return SizeScores(leaves, np.maximum(by_fold, 0) / weights[:, None], weights)


def _brier_scores(tree: Tree, validation: Validation) -> Array:
    """Σ (p − truth)² over the classes is Σ p² − 2 p(true class) + 1. It is halved for two classes."""
    shares = probabilities(tree)
    of_true_class = np.concatenate([shares, np.zeros((len(shares), 1))], axis=1)  # 0 for a class that is new, as -1
    losses = np.square(shares).sum(axis=1, keepdims=True) - 2 * of_true_class + 1
    return validation.totals(tree, lambda nodes, y: losses[nodes, y]) / (2 if len(tree.classes) == 2 else 1)
