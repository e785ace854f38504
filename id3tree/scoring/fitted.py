"""A fitted tree's answers on labelled rows."""

from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing, notice
from ..inputs.columns import MISSING
from ..inputs.target import class_array, class_positions, known_targets, to_labels
from ..predict import probabilities
from ..tree import Tree, class_position, rarest
from .result import Evaluation, Fold


def fold_of(tree: Tree, leaves: Array, rows: Array, actual: Array, n_classes: int) -> Fold:
    shares = np.zeros((len(leaves), n_classes))
    if n_classes:
        shares[:, : len(tree.classes)] = probabilities(tree).take(leaves, 0)
    predicted = np.array([tree.nodes[leaf].summary.prediction for leaf in leaves.tolist()])
    return Fold(rows, actual, predicted, shares, tree.n_leaves, tree.depth, tree.split_order())


def on_rows(method: str, tree: Tree, leaves: Array, y: Any, positive: Any, class_weight: Any) -> Evaluation:
    """`leaves` has the leaf of each row. `class_weight` is the learner's."""
    actual, is_known = known_targets(y, len(leaves), tree.classes, "test")
    classes = tree.classes
    totals = np.empty(0) if tree.is_regression else tree.root.class_rows
    if len(classes) and (actual[is_known] == MISSING).any():
        classes = _with_new_classes(tree, to_labels(y).values, actual[is_known])
        actual = class_positions(to_labels(y), classes)
        totals = np.pad(totals, (0, len(classes) - len(totals)))
    rows = np.flatnonzero(is_known)
    fold = fold_of(tree, leaves[rows], rows, actual[rows], len(classes))
    usual = tree.root.mean if tree.is_regression else totals.argmax()
    if positive is None and tree.positive is not None:
        positive = tree.classes.item(tree.positive)
    positive = positive_class(classes, totals, positive)
    return Evaluation(method, classes, [fold], len(leaves), usual, positive, user_costs(class_weight, classes, totals))


def _with_new_classes(tree: Tree, labels: list[Any], actual: Array) -> Array:
    """The tree's classes, then the labels that only the test rows have.

    If a class that should be there is not, then a new label is most likely that class under another name.
    """
    known = tree.classes.tolist()
    new = [label for label, at in zip(labels, class_positions(to_labels(labels), tree.classes)) if at == MISSING]
    expected = tree.root.class_rows / tree.root.rows * len(actual)
    if absent := [label for at, label in enumerate(known) if expected[at] >= 5 and at not in actual]:
        raise ValueError(f"the test rows have {listing(new)} but no {listing(absent)}: write each class as in training")
    notice(f"test rows of a class that training never saw count as wrong: {listing(new)}")
    return class_array(known + new)


def positive_class(classes: Array, totals: Array, named: Any) -> int | None:
    """`totals` has the training rows of each class."""
    if named is not None and not len(classes):
        raise ValueError("positive names a class, but this model predicts numbers")
    if named is not None:
        return class_position(classes, named, "positive")
    return rarest(totals) if len(classes) == 2 else None


def user_costs(class_weight: Any, classes: Array, totals: Array) -> Array | None:
    """What a mistake on each class costs, in the user's own units. None if the model has no class weights."""
    if class_weight is None:
        return None
    if isinstance(class_weight, str):  # "balanced": each class weighs as much in all, and the mean row weighs 1
        return np.asarray(totals.sum() / np.count_nonzero(totals) / np.maximum(totals, 1))
    return np.array([class_weight.get(label, 1.0) for label in classes.tolist()], float)
