"""How well a model does on rows that it was not trained on: at its own size, or at each size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.wording import counted, listing, notice, progress
from ..estimator import TreeLearner
from ..export.spreadsheet import Record, Records, measured
from ..growth.scheduler import no_garbage_collection
from ..inputs.columns import MISSING
from ..inputs.frame import to_source
from ..inputs.table import Table
from ..inputs.target import class_array, class_positions, known_targets, to_labels
from ..inputs.times import Time
from ..model import Model
from ..predict import probabilities
from ..pruning import METHODS
from ..pruning.by_size import SizeScores, score_sizes, sizes_of
from ..training import N_FOLDS, Validation
from ..tree import Tree, class_position, rarest
from .folds import Folds, in_time_order, make_folds
from .result import Evaluation, Fold

__all__ = ["Evaluation", "evaluate", "size_table"]

_CELLS_AT_ONCE = 2_000_000  # of the folds whose trees are held in memory together
_MEASURES = {"brier": "Brier score", "cost": "cost per row", "squared_error": "mean squared error"}
_DATES = (Time.DATE, Time.DATETIME, Time.INSTANT)


def evaluate(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any = 10,
    *,
    test: tuple[Any, Any] | None = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
    positive: Any = None,
    validation: tuple[Any, Any] | None = None,
) -> Evaluation:
    """Score copies of `model` by cross-validation or, given `test=(X, y)`, on those rows.

    folds: their number, a scikit-learn splitter, or pairs of (train, test) positions.
    group_by: a column's name, or a value for each row. Rows with one value stay in one fold.
    order_by: the same, of dates or numbers. Each fold is tested on rows later than its training rows.
    positive: the class for AUC, average precision and the Brier score. By default the rarer of two, or each in turn.
    validation: as in `fit`.
    """
    check_arguments("evaluate", model, test, group_by, order_by)
    if test is not None:
        return on_rows("Test set", model.unfitted_copy().fit(X, y, validation=validation), *test, positive)
    table = model.read_table(X, y)  # only once, so every fold leaves out the identifiers that `fit` does
    totals = _class_totals(table)
    usual = totals.argmax() if len(totals) else table.y.mean()
    positive, costs = _positive(model, table.classes, totals, positive), _user_costs(model, table.classes, totals)

    def scored(folds: Folds) -> Evaluation:
        with no_garbage_collection():  # the folds' trees are all gone by the end
            grown = list(_grown(model, table, folds, validation))
        return Evaluation(folds.method, table.classes, grown, to_source(X).n_rows, usual, positive, costs)

    made = make_folds(table, X, folds, seed, group_by, order_by)
    result = scored(made)
    dates = {feature.name: at for at, feature in enumerate(table.features) if feature.time in _DATES}
    tested = [dates[name] for fold in result.folds for name in fold.tested if name in dates]
    if made.are_shuffled and tested:
        at = max(tested, key=tested.count)  # the date that the most trees test
        n_folds = min(len(made.pairs), 10, len(table.values[at]) - 1)
        with suppress(ValueError):  # the first period may have too few rows for this learner
            result.later = scored(in_time_order(repr(table.features[at].name), table.codes[at], n_folds))
    return result


def check_arguments(function: str, model: object, test: object, group_by: object, order_by: object) -> None:
    if not isinstance(model, TreeLearner):
        raise TypeError(
            f"{function} takes a model first, and only one of id3tree's: {function}(CompactTreeClassifier(), X, y). "
            "For a pipeline, use scikit-learn's cross_validate"
        )
    if test is not None and not (group_by is None and order_by is None):
        raise ValueError("group_by and order_by make folds, so they do not go with a test set")


def _grown(model: TreeLearner, table: Table, folds: Folds, validation: Any) -> Iterator[Fold]:
    at_once = max(1, _CELLS_AT_ONCE // table.codes.size)
    matrix, source_rows = table.matrix(), np.arange(len(table.y)) if table.source_rows is None else table.source_rows
    with progress(f"fold {{}} of {len(folds.pairs)}") as report:
        for first in range(0, len(folds.pairs), at_once):
            report(first + 1)
            pairs = folds.pairs[first : first + at_once]
            trainings = [model.prepare_rows(table, train, None, validation) for train, _ in pairs]
            for (_, held), training, grown in zip(pairs, trainings, model.grow(trainings)):
                tree = model.prune(grown, training)
                leaves = training.leaves_of_others(tree, matrix[held])
                yield _fold(tree, leaves, source_rows[held], table.y[held], len(table.classes))


def _fold(tree: Tree, leaves: Array, rows: Array, actual: Array, n_classes: int) -> Fold:
    shares = np.zeros((len(leaves), n_classes))
    if n_classes:
        shares[:, : len(tree.classes)] = probabilities(tree).take(leaves, 0)
    predicted = np.array([tree.nodes[leaf].summary.prediction for leaf in leaves.tolist()])
    return Fold(rows, actual, predicted, shares, tree.n_leaves, tree.depth, tree.split_order())


def on_rows(method: str, model: Model, X: Any, y: Any, positive: Any) -> Evaluation:
    tree, leaves = model.tree_, model.apply(X)
    actual, is_known = known_targets(y, len(leaves), tree.classes, "test")
    classes, totals = tree.classes, np.empty(0) if tree.is_regression else tree.root.class_rows
    if len(classes) and (actual[is_known] == MISSING).any():
        classes = _with_new_classes(tree, to_labels(y).values, actual[is_known])
        actual, totals = class_positions(to_labels(y), classes), np.pad(totals, (0, len(classes) - len(totals)))
    rows = np.flatnonzero(is_known)
    fold = _fold(tree, leaves[rows], rows, actual[rows], len(classes))
    usual = tree.root.mean if tree.is_regression else totals.argmax()
    positive = _positive(model, classes, totals, positive)
    return Evaluation(method, classes, [fold], len(leaves), usual, positive, _user_costs(model, classes, totals))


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


def _positive(model: Model, classes: Array, totals: Array, named: Any) -> int | None:
    """`totals` has the training rows of each class."""
    if named is not None and not len(classes):
        raise ValueError("positive names a class, but this model predicts numbers")
    if (named := getattr(model, "positive", None) if named is None else named) is not None:
        return class_position(classes, named, "positive")
    return rarest(totals) if len(classes) == 2 else None


def _class_totals(table: Table) -> Array:
    return np.bincount(table.y, minlength=len(table.classes)) if len(table.classes) else np.empty(0)


def _user_costs(model: Model, classes: Array, totals: Array) -> Array | None:
    """What a mistake on each class costs, in the user's own units. None if the model has no class weights."""
    if (given := getattr(model, "class_weight", None)) is None:
        return None
    if isinstance(given, str):  # "balanced": each class weighs as much in all, and the mean row weighs 1
        return np.asarray(totals.sum() / np.count_nonzero(totals) / np.maximum(totals, 1))
    return np.array([given.get(label, 1.0) for label in classes.tolist()], float)


class SizeTable(Records):
    measure: str  # what the `loss` of each size is: a key of `_MEASURES`


def size_table(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any = N_FOLDS,
    *,
    test: tuple[Any, Any] | None = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
) -> SizeTable:
    """Score each size that the model's unpruned tree passes through as it grows, best split first.

    The arguments are those of `evaluate`. Left as they are, they give the very folds of `pruning="cross_validation"`.
    To fit a size, set `pruning="best_first"` and `max_leaf_nodes`.
    """
    check_arguments("size_table", model, test, group_by, order_by)
    asking = {"keep_ties", *(method.parameter for method in METHODS.values())}  # for pruning, so these are reset
    defaults = {name: getattr(type(model), name) for name in model.get_params() if name in asking}
    model = model.unfitted_copy().set_params(pruning=None, **defaults)
    training = model.prepare(X, y)
    table, method = training.table, f"{N_FOLDS}-fold cross-validation"
    if test is not None:
        method = "Test set"
    elif isinstance(folds, int) and (folds, seed) == (N_FOLDS, 0) and group_by is None and order_by is None:
        training.deal_folds()
    else:
        made = make_folds(table, X, folds, seed, group_by, order_by)
        method = made.method
        training.folds = [replace(model.prepare_rows(table, rows), held_out=(held, None)) for rows, held in made.pairs]
    (grown,) = model.grow([training])
    sizes, tree = sizes_of(grown), model.finish(grown, training)
    seen = [(tree, replace(training, held_out=(np.arange(len(table.y)), None)).validation_on(tree))]
    if test is None:
        unseen = [(grown, fold.validation_on(grown)) for fold, grown in zip(training.folds, training.fold_trees)]
    else:
        unseen = [(tree, replace(training, validation=test).validation_on(tree))]
    costs = _user_costs(model, table.classes, _class_totals(table))
    measure = "squared_error" if tree.is_regression else "brier" if costs is None else "cost"
    score = "r2" if tree.is_regression else "accuracy"

    (loss, right, right_se), (own_loss, own_right, _) = (_scores(sizes, rows, costs) for rows in (unseen, seen))
    columns = {"leaves": sizes, "loss": loss.mean, "loss_se": loss.standard_error, "training_loss": own_loss.mean}
    columns |= {score: right, f"{score}_se": right_se, f"training_{score}": own_right}
    columns["chosen"] = np.arange(len(sizes)) == loss.picked
    result = SizeTable(Record(zip(columns, row)) for row in zip(*(column.tolist() for column in columns.values())))
    result.measure, result.title = measure, f"{method}. The loss is the {_MEASURES[measure]}, and se a standard error"
    result.printed = {name: measured if tree.is_regression and "loss" in name else "{:z.4f}".format for name in columns}
    result.printed |= {"leaves": str, "chosen": lambda is_chosen: "<-" if is_chosen else ""}
    result.most_printed = min(max(int(loss.mean.argmin()) + 5, 10), 100)  # as far as a little past the best
    chosen = sizes.item(loss.picked)
    result.notes = [
        f"The smallest tree within one standard error of the best has {counted(chosen, 'leaf', 'leaves')}.",
        f"To fit it: --pruning best_first --max-leaf-nodes {chosen}",
    ]
    return result


def _scores(sizes: Array, folds: list[tuple[Tree, Validation]], costs: Array | None) -> tuple[SizeScores, Array, Array]:
    """For each size: the loss that it is judged by; then its accuracy or R², with the standard error."""
    counting = [(tree, replace(rows, weights=(rows.weights > 0).astype(float))) for tree, rows in folds]
    errors = loss = score_sizes(sizes, counting, by_brier=False)
    if folds[0][0].is_regression:
        variance = np.concatenate([rows.y[rows.weights > 0] for _, rows in folds]).var() or np.nan
        return loss, 1 - errors.mean / variance, errors.standard_error / variance
    if costs is None:
        loss = score_sizes(sizes, counting, by_brier=True)
    else:  # the weighted share of errors, times the mean weight, is the cost for each row
        costing = [(tree, replace(rows, weights=rows.weights * costs[rows.y])) for tree, rows in counting]
        loss = score_sizes(sizes, costing, by_brier=False)
        loss.by_fold *= loss.fold_weights.sum() / errors.fold_weights.sum()
    return loss, 1 - errors.mean, errors.standard_error
