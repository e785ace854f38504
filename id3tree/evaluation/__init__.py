"""How well a model does on rows that it was not trained on."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import progress
from ..estimator import TreeClassifier
from ..growth.scheduler import no_garbage_collection
from ..inputs.columns import MISSING, Coded
from ..inputs.table import Table
from ..inputs.target import class_array, class_positions, to_labels
from ..predict import probabilities
from ..tree import Tree, class_position
from .result import Evaluation, Fold

__all__ = ["Evaluation", "evaluate"]

_CELLS_AT_ONCE = 2_000_000  # of the folds that are grown together; more would take memory and save no time


def evaluate(
    model: TreeClassifier,
    X: Any,
    y: Any,
    folds: int = 10,
    *,
    test: tuple[Any, Any] | None = None,
    seed: int = 0,
    positive: Any = None,
    validation: tuple[Any, Any] | None = None,
) -> Evaluation:
    """Score copies of `model` by stratified cross-validation or, given `test=(X, y)`, on those rows.

    AUC, average precision and the Brier score are for the `positive` class: by default the rarer of two, or every
    class in turn. `validation` is as in `fit`.
    """
    if not isinstance(model, TreeClassifier):
        raise TypeError(
            "evaluate takes a model first, and only one of id3tree's: evaluate(CompactTreeClassifier(), X, y). "
            "For a pipeline, use scikit-learn's cross_validate"
        )
    if test is None:
        table = model.read_table(X, y)
        method, classes = f"{folds}-fold stratified cross-validation", table.classes
        with no_garbage_collection():  # the folds' trees are all gone by the end
            scored, trained_on = list(_cross_validate(model, table, folds, seed, validation)), table.y
    else:
        fitted, trained_on = model.unfitted_copy().fit(X, y, validation=validation), to_labels(y).codes
        leaves, trained_on = fitted.apply(test[0]), trained_on[trained_on != MISSING]
        classes, actual = _with_new_classes(fitted.classes_, to_labels(test[1], len(leaves)))
        if (actual == MISSING).all():
            raise ValueError("no test row has a label")
        method, labelled = "Test set", actual != MISSING
        scored = [_fold(fitted.tree_, leaves[labelled], actual[labelled], trained_on, len(classes))]
    if positive is not None:
        positive = class_position(classes, positive, "positive")
    elif len(classes) == 2:
        positive = int(2 * np.count_nonzero(trained_on) <= len(trained_on))
    return Evaluation(method, classes, scored, positive, weighted=model.class_weight is not None)


def _cross_validate(model: TreeClassifier, table: Table, folds: int, seed: int, validation: Any) -> Iterator[Fold]:
    """The table is read once, so every fold leaves out the identifiers that `fit` does."""
    fold_of = deal(table.y, folds, seed)
    matrix = table.matrix()
    at_once = max(1, _CELLS_AT_ONCE // table.codes.size)
    with progress(f"fold {{}} of {folds}") as report:
        for first in range(0, folds, at_once):
            report(first + 1)
            in_fold = [fold_of == fold for fold in range(first, min(first + at_once, folds))]
            trainings = [model.prepare_rows(table, (~held).nonzero()[0], None, validation) for held in in_fold]
            for held, training, grown in zip(in_fold, trainings, model.grow(trainings)):
                tree = model.prune(grown, training)
                yield _fold(
                    tree,
                    training.leaves_of_others(tree, matrix[held]),
                    table.y[held],
                    table.y[~held],
                    len(table.classes),
                )


def deal(y: Array, folds: int, seed: int = 0) -> Array:
    """Each row's fold. Rows are shuffled, sorted by class and dealt like cards, so that every fold has each class."""
    if not isinstance(folds, Integral) or not 2 <= folds <= len(y):
        raise ValueError(f"folds must be a whole number from 2 to the number of rows ({len(y)}), not {folds!r}")
    order, fold_of = np.random.default_rng(seed).permutation(len(y)), np.empty(len(y), np.intp)
    fold_of[order[y[order].argsort(kind="stable")]] = np.arange(len(y)) % folds
    return fold_of


def _with_new_classes(classes: Array, labels: Coded) -> tuple[Array, Array]:
    """The classes followed by any that only the test rows have, and each test row's position among them."""
    positions = class_positions(Coded(np.arange(len(labels.values)), labels.values), classes)
    classes = class_array(classes.tolist() + [label for label, at in zip(labels.values, positions) if at == MISSING])
    return classes, class_positions(labels, classes)


def _fold(tree: Tree, leaves: Array, actual: Array, trained_on: Array, n_classes: int) -> Fold:
    shares = np.zeros((len(leaves), n_classes))
    shares[:, : len(tree.classes)] = probabilities(tree).take(leaves, 0)
    predicted = np.array([tree.nodes[leaf].label for leaf in leaves.tolist()])
    return Fold(actual, predicted, shares, int(np.bincount(trained_on).argmax()), tree.n_leaves, tree.depth)
