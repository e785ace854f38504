"""A tree that scikit-learn fitted, as a model of ours. Only its attributes are read, so scikit-learn is not imported.

The original keeps less than our trees do. What it lacks is marked as unknown, so that no output makes it up.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ._support.arrays import Array
from .information import SQUARED_ERROR
from .inputs.features import Feature
from .inputs.frame import Name, checked_names
from .inputs.target import class_array
from .learners import CARTClassifier, CARTRegressor
from .targets import ClassCounts, ClassProbabilities, ClassWeights, Mean, Prediction, Summary
from .tree import Node, Sampling, Stop, ThresholdSplit, Tree

# Each of scikit-learn's criteria, and our name for the impurity that its nodes keep.
_CRITERIA = {
    "gini": "gini",
    "entropy": "information_gain",
    "log_loss": "information_gain",
    "squared_error": SQUARED_ERROR,
    "friedman_mse": SQUARED_ERROR,
    "absolute_error": "absolute_error",
    "poisson": "poisson",
}
_NO_CHILD = -1
_BELOW_ALL = -1e39  # less than any 32-bit float


def from_sklearn(
    fitted_tree: Any, feature_names: Iterable[Name] | None = None, *, target_name: str | None = None
) -> CARTClassifier | CARTRegressor:
    """A model that predicts exactly as a fitted scikit-learn tree does, to draw, explain and export.

    fitted_tree: a decision tree or extra tree for one target, or one tree of an ensemble.
    feature_names: by default those that it was fitted with, or else x0, x1 and so on. A forest's trees have none, so
        pass the forest's `feature_names_in_`.
    target_name: what it predicts, which scikit-learn does not keep. By default it is "class" or "value".
    """
    _check_is_one_tree(fitted_tree)
    _check_can_be_read(fitted_tree)
    arrays = fitted_tree.tree_
    if feature_names is None:
        feature_names = getattr(fitted_tree, "feature_names_in_", None)
    features = _features(feature_names, arrays.n_features)

    model: CARTClassifier | CARTRegressor
    criterion = _CRITERIA[fitted_tree.criterion]
    sampling = Sampling(None if _rows_weigh_1(arrays) else "relative")
    if hasattr(fitted_tree, "classes_"):
        model = CARTClassifier(criterion=criterion)
        classes = class_array(fitted_tree.classes_.tolist())
        summaries, sampling = _of_classes(fitted_tree, sampling)
        if sampling.class_weights is not None:
            model.class_weight = dict(zip(classes.tolist(), sampling.class_weights.tolist()))
    else:
        model = CARTRegressor()
        classes = np.empty(0)
        summaries = _of_numbers(fitted_tree)

    tree = Tree(
        _root(arrays, summaries, features),
        features,
        classes,
        criterion,
        target_name=str(target_name or ("class" if len(classes) else "value")),
        named=feature_names is not None,
        learns_missing=True,
        sampling=sampling,
        is_imported=True,
    )
    model.adopt(tree)
    return model


def _check_is_one_tree(given: Any) -> None:
    kind = type(given).__name__
    if hasattr(given, "steps"):
        raise TypeError(
            f"a {kind} is more than a tree: pass its last step, as from_sklearn(pipeline[-1], "
            "pipeline[:-1].get_feature_names_out()), and give the model rows that the earlier steps have transformed"
        )
    if hasattr(given, "best_estimator_"):
        raise TypeError(f"a {kind} is a search, not a tree: pass its best_estimator_")
    if hasattr(given, "estimators_"):
        first = "estimators_[0, 0]" if getattr(given.estimators_, "ndim", 1) == 2 else "estimators_[0]"
        raise TypeError(f"a {kind} holds many models: pass one tree of it, such as its {first}")
    if not hasattr(given, "splitter"):
        raise TypeError(
            "from_sklearn takes scikit-learn's DecisionTreeClassifier or DecisionTreeRegressor, "
            f"or one tree from the estimators_ of a fitted forest, not {kind}"
        )
    if not hasattr(given, "tree_"):
        raise ValueError(f"this {kind} is not fitted yet: call its fit first")


def _check_can_be_read(original: Any) -> None:
    if original.n_outputs_ > 1:
        raise ValueError(f"this tree predicts {original.n_outputs_} targets: fit a tree for each, and pass one of them")
    if original.criterion not in _CRITERIA:
        raise ValueError(f"the criterion {original.criterion!r} is unknown: use one of {', '.join(_CRITERIA)}")
    if getattr(original, "is_categorical_", None) is not None:
        raise ValueError("categorical_features cannot be read: encode those columns as numbers, and fit the tree again")
    arrays = original.tree_
    has_negative_share = hasattr(original, "classes_") and (arrays.value < 0).any()
    if has_negative_share or not (arrays.weighted_n_node_samples > 0).all():
        raise ValueError("this tree has a node with no weight, or a negative one: fit it with weights of 0 or more")


def _features(names: Iterable[Name] | None, n_features: int) -> list[Feature]:
    if isinstance(names, str):
        raise TypeError(f"feature_names must be a list of names, not the text {names!r}")
    given = [f"x{at}" for at in range(n_features)] if names is None else checked_names(list(names))
    if len(given) != n_features:
        raise ValueError(f"feature_names has {len(given)} names, but the tree was fitted on {n_features} features")
    return [Feature(name) for name in given]


# The splits


def _root(arrays: Any, summaries: list[Summary], features: list[Feature]) -> Node:
    """scikit-learn has an array for each field of the nodes. A parent always comes before its children."""
    nodes = [Node(summary, 0, Stop.IMPORTED) for summary in summaries]
    total_impurity = np.nan_to_num(arrays.impurity, posinf=0) * arrays.weighted_n_node_samples
    for at in np.flatnonzero(arrays.children_left != _NO_CHILD):
        node = nodes[at]
        children = [arrays.children_left[at], arrays.children_right[at]]
        gain = max(float(total_impurity[at] - total_impurity[children].sum()), 0.0) / node.weight
        left, right = (nodes[child] for child in children)
        left.depth = right.depth = node.depth + 1

        column = int(arrays.feature[at])
        threshold = float(arrays.threshold[at])
        if np.isnan(threshold):  # scikit-learn 1.6 makes a few of these among missing values. No number goes left
            threshold = _BELOW_ALL
        split = ThresholdSplit(features[column].name, column, gain, _boundary(threshold), margin=0.0)
        split.printed = None if split.is_on_missing else _shortest(threshold)
        split.default = 0 if arrays.missing_go_to_left[at] else 1
        split.learns_missing = True
        node.divide(split, [left, right])

        # Where training met no missing value, one follows most rows. So any other way shows that there were some.
        if split.is_on_missing or split.default != int(left.rows <= right.rows):
            features[column].has_missing = True
    return nodes[0]


def _boundary(threshold: float) -> float:
    """The greatest number that goes left. scikit-learn rounds a value to 32 bits before comparing it, and we do not."""
    if threshold in (np.inf, _BELOW_ALL):
        return threshold
    last_left = np.float32(threshold)
    if float(last_left) > threshold:
        last_left = np.nextafter(last_left, np.float32(-np.inf))
    first_right = np.nextafter(last_left, np.float32(np.inf))
    halfway = (float(last_left) + float(first_right)) / 2
    return halfway if np.float32(halfway) == last_left else float(np.nextafter(halfway, -np.inf))


def _shortest(threshold: float) -> float:
    """2.45 for the 2.449999988079071 that lies halfway between 1.9 and 3.0, once those are rounded to 32 bits."""
    if threshold % 0.5 == 0:  # halfway between whole numbers, which were not rounded
        return threshold
    round_off = float(np.spacing(np.float32(abs(threshold))))
    shorter = (float(f"{threshold:.{digits}g}") for digits in range(1, 18))
    return next(number for number in shorter if abs(number - threshold) <= round_off)


# What the nodes know of their training rows


def _rows_weigh_1(arrays: Any) -> bool:
    """A forest's rows do not: each weighs the number of times that it was drawn."""
    return bool((arrays.weighted_n_node_samples == arrays.n_node_samples).all())


def _describes_rows(original: Any) -> bool:
    """Whether each node's value is its rows' mean, or their share of each class.

    A median is not, nor is a value that a monotonic constraint may have clipped. Boosting writes other values into the
    leaves, which then no longer average to their parent's.
    """
    is_constrained = original.monotonic_cst is not None and np.any(original.monotonic_cst)
    if is_constrained or original.criterion == "absolute_error":
        return False
    arrays = original.tree_
    totals = arrays.value[:, 0] * arrays.weighted_n_node_samples[:, None]
    is_split = arrays.children_left != _NO_CHILD
    of_children = totals[arrays.children_left[is_split]] + totals[arrays.children_right[is_split]]
    return np.allclose(of_children, totals[is_split], rtol=0, atol=1e-9 * np.abs(totals).max())


def _of_numbers(original: Any) -> list[Summary]:
    arrays = original.tree_
    weight = arrays.weighted_n_node_samples
    rows = arrays.n_node_samples.astype(float)
    value = arrays.value[:, 0, 0]
    # scikit-learn takes a variance as a difference of squares. For a target far from 0, only round-off is left.
    is_squared = _CRITERIA[original.criterion] == SQUARED_ERROR
    is_lost = is_squared and arrays.impurity[0] < 1e-12 * value[0] ** 2
    kind = Mean if _describes_rows(original) and not is_lost else Prediction
    squared_error = np.zeros(len(value))
    if kind is Mean and is_squared:
        is_round_off = (rows == 1) | (arrays.impurity <= 1e-14 * value**2)
        squared_error = np.where(is_round_off, 0, arrays.impurity * weight)
    return list(map(kind, weight.tolist(), rows.tolist(), value.tolist(), squared_error.tolist(), value.tolist()))


def _of_classes(original: Any, sampling: Sampling) -> tuple[list[Summary], Sampling]:
    arrays = original.tree_
    shares = arrays.value[:, 0]
    rows = arrays.n_node_samples.astype(float)
    counts = shares * arrays.weighted_n_node_samples[:, None]

    kind: type[ClassCounts] = ClassWeights
    class_rows = shares * rows[:, None]
    if not _describes_rows(original):
        kind = ClassProbabilities
    elif (found := _class_rows(counts, rows, original.class_weight is not None)) is not None:
        kind = ClassCounts
        class_rows, class_weights = found
        counts = class_rows * class_weights
        sampling = Sampling(class_weights=None if original.class_weight is None else class_weights)
    else:
        sampling = Sampling("relative")
    labels = shares.argmax(axis=1)  # as the original breaks ties, round-off included
    return list(map(kind, counts.sum(axis=1).tolist(), rows.tolist(), counts, class_rows, labels.tolist())), sampling


def _class_rows(counts: Array, rows: Array, weighs_classes: bool) -> tuple[Array, Array] | None:
    """(nodes, classes) in rows, and each class's weight. None if the rows had weights of their own, which are lost.

    A node's rows are the sum, over the classes, of count / class weight. So each node gives an equation in the weights.
    """
    rows_per_weight = np.ones(counts.shape[1])
    if weighs_classes:
        is_present = counts[0] > 0
        rows_per_weight[is_present], _, rank, _ = np.linalg.lstsq(counts[:, is_present], rows)
        if rank < is_present.sum() or rows_per_weight.min() <= 0:
            return None
    class_rows = np.rint(counts * rows_per_weight)
    are_whole = np.allclose(class_rows, counts * rows_per_weight, rtol=0, atol=1e-6)
    if not (are_whole and (class_rows.sum(axis=1) == rows).all()):
        return None
    return class_rows, np.array([float(f"{weight:.13g}") for weight in 1 / rows_per_weight])  # less their round-off
