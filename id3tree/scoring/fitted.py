"""A fitted tree's answers on labelled rows."""

from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing, notice
from ..evidence import design_effect, effective_total
from ..inputs.columns import MISSING
from ..inputs.target import class_array, class_positions, known_targets, to_labels
from ..inputs.weights import are_counts, cutoff_costs, sample_weights
from ..predict import probabilities
from ..tree import Node, Stop, Tree, class_position, rarest
from .result import Evaluation
from .scores import Fold


def fold_of(
    tree: Tree, leaves: Array, rows: Array, actual: Array, weights: Array | None, usual: float, n_classes: int
) -> Fold:
    """Given the leaf of each tested row. The other arguments are as in `Fold`."""
    is_needed = np.bincount(leaves, minlength=1) > 0
    is_needed[0] = True  # the root
    nodes = is_needed.nonzero()[0]
    place = nodes.searchsorted(leaves)
    predicted = np.array([tree.nodes[node].summary.prediction for node in nodes.tolist()])
    shares = np.zeros((len(nodes), n_classes))
    if n_classes:
        shares[:, : len(tree.classes)] = probabilities(tree, nodes)
    mean_answer = shares[0].copy() if n_classes else np.array([tree.root.mean])
    if tree.costs is not None or tree.sampling.class_weights is not None:
        mean_answer[: len(tree.classes)] = _mean_probabilities(tree)
    found_nothing = tree.root.stop is Stop.CHANCE
    shape = tree.n_leaves, tree.depth, tree.split_order(), found_nothing
    return Fold(rows, actual, weights, predicted[place], shares[place], usual, mean_answer, *shape)


def answers(tree: Tree) -> Array:
    """Each node's number, or (nodes, classes) of probabilities."""
    return np.array([node.summary.prediction for node in tree.nodes]) if tree.is_regression else probabilities(tree)


def _mean_probabilities(tree: Tree) -> Array:
    """Over the training rows. Without class weights, these are the root's."""
    leaves = tree.root.leaves()
    sizes = np.array([tree.sample_size(leaf) for leaf in leaves])
    return np.asarray(sizes @ probabilities(tree, np.array([leaf.number for leaf in leaves])) / sizes.sum())


def on_rows(
    method: str, learner: object, tree: Tree, leaves: Array, y: Any, sample_weight: Any, positive: Any
) -> Evaluation:
    """Given a learner's tree, and the leaf of each row."""
    actual, is_known = known_targets(y, len(leaves), tree.classes, "test")
    weights = weights_of_new_rows(sample_weight, is_known)
    classes = tree.classes
    totals: Array = np.empty(0)
    class_rows: Array = np.empty(0)
    if not tree.is_regression:
        if (actual[is_known] == MISSING).any():
            classes = _with_new_classes(tree, to_labels(y).values, actual[is_known])
            actual = class_positions(to_labels(y), classes)
        n_new = len(classes) - len(tree.classes)
        totals = np.pad(tree.sample_counts(tree.root), (0, n_new))
        class_rows = np.pad(tree.root.class_rows, (0, n_new))

    rows = np.flatnonzero(is_known if weights is None else is_known & (weights > 0))
    weights = None if weights is None else weights[rows]
    if len(classes) and tree.is_imported and tree.sampling.weights_are:
        # Its weights may hold class weights, which hide the commonest class. So these rows' own classes stand in.
        totals = np.bincount(actual[rows], weights, len(classes))
        class_rows = np.bincount(actual[rows], minlength=len(classes))
    usual = tree.root.mean if tree.is_regression else int(totals.argmax())
    if tree.is_regression and not tree.describes_rows:  # the training mean is unknown, so these rows' own stands in
        usual = float(np.average(actual[rows], weights=weights))
    fold = fold_of(tree, leaves[rows], rows, actual[rows], weights, usual, len(classes))
    positive_at = positive_class(classes, class_rows, positive)
    if positive is None and tree.positive is not None:
        positive_at = tree.positive
    costs = user_costs(learner, classes, totals, tree.positive)
    result = Evaluation(method, classes, [fold], len(leaves), positive_at, costs)
    result.class_weights = user_class_weights(learner, classes, totals)
    result.weights_are_counts = are_counts(weights, tree.sampling.weights_are)
    result.design_effect = group_effect(tree, tree.root)
    result.independent_rows = worth_of_new_rows(tree, tree.root, weights, len(rows))
    return result


def weights_of_new_rows(sample_weight: Any, is_known: Array) -> Array | None:
    weights = sample_weights(sample_weight, len(is_known))
    if weights is not None and not weights[is_known].any():
        raise ValueError("every row that has a label has a weight of zero")
    return weights


def worth_of_new_rows(tree: Tree, node: Node, weights: Array | None, n_rows: float) -> float:
    """The independent rows that some new rows at a node are worth.

    Their weights are read as the training rows' were, and they are taken to come in such groups as those did.
    """
    worth = n_rows
    if weights is not None and len(weights):
        worth = effective_total(weights, are_counts(weights, tree.sampling.weights_are))
    return worth / group_effect(tree, node)


def group_effect(tree: Tree, node: Node) -> float:
    """The design effect at a leaf or at the root."""
    if tree.evidence is None:
        return 1.0
    return float(design_effect(tree.sampling.correlation, tree.evidence.item(node.number, 1)))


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


def user_costs(learner: object, classes: Array, totals: Array, positive: int | None) -> Array | None:
    """What a mistake on each class costs, in the user's own units. None if there are no class weights and no cut-off.

    `totals` has the training weight of each class. Class weights are the user's own costs, and a cut-off does not
    change them. Without them, it implies costs, whose unit is a false alarm.
    """
    class_weights = user_class_weights(learner, classes, totals)
    cutoff = getattr(learner, "cutoff", None)
    if class_weights is not None or cutoff is None:
        return class_weights
    costs = np.ones(len(classes))
    if positive is not None:
        costs[:2] = cutoff_costs(cutoff, positive)
    return costs


def user_class_weights(learner: object, classes: Array, totals: Array) -> Array | None:
    """The costs that are in the tree's probabilities. A cut-off's are not."""
    class_weight = getattr(learner, "class_weight", None)
    if class_weight is None:
        return None
    if isinstance(class_weight, str):  # "balanced": each class weighs as much in all, and the mean row weighs 1
        of_each_class = totals.sum() / np.count_nonzero(totals)
        return np.asarray(of_each_class / np.where(totals > 0, totals, totals[totals > 0].min()))
    return np.array([class_weight.get(label, 1.0) for label in classes.tolist()], float)
