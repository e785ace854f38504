"""Cross-validation: train on all the folds but one, test on that one, and do so for each in turn."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import tee
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import notice
from .._support.progress import progress
from ..estimator import TreeLearner
from ..evidence import Sample
from ..folds import N_FOLDS
from ..growth.scheduler import no_garbage_collection
from ..inputs.source import to_source
from ..inputs.table import Table
from ..inputs.times import Time
from ..inputs.weights import labelled_rows
from ..model import Model
from ..scoring.fitted import fold_of, on_rows, positive_class, user_class_weights, user_costs
from ..scoring.importance import Shuffles, importance_table, importances_of_fitted
from ..scoring.result import Evaluation
from ..scoring.scores import Fold
from .overlap import shared_groups
from .schemes import Scheme, check_seed, in_time_order, make_folds, to_deal

_DATES = (Time.DATE, Time.DATETIME, Time.INSTANT)


def evaluate(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any = N_FOLDS,
    *,
    sample_weight: Any = None,
    test: Any = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
    positive: Any = None,
    validation: Any = None,
    importances: bool = False,
) -> Evaluation:
    """Score copies of `model` by cross-validation or, given `test=(X, y)`, on those rows.

    folds: their number, a scikit-learn splitter, or pairs of (train, test) positions.
    sample_weight: for training and for the scores. Test rows bring their own, as `test=(X, y, sample_weight)`.
    group_by: a column's name, or a value for each row. Rows with one value stay in one fold.
    order_by: the same, of dates or numbers; or several names. Each fold is tested on rows later than its training rows.
    positive: the class for AUC, average precision and the Brier score. By default the rarer of two, or each in turn.
    validation: as in `fit`.
    importances: whether to measure how far the score falls when each column is shuffled.
    """
    check_arguments("evaluate", model, test, order_by)
    if test is not None:
        labelled_rows(test, "test")  # to check its form before any work
        fitted = model.unfitted_copy().fit(X, y, sample_weight, validation=validation, group_by=group_by)
        for warning in shared_groups(fitted.tree_, X, group_by, test[0]):
            notice(warning)
        return evaluate_fitted(fitted, test, positive, importances, seed=seed)

    # The table is read once, so that every fold leaves out the columns that `fit` does.
    table = model.read_table(X, y, sample_weight, group_by)
    if model.splits:  # a fold skips a choice that it cannot make, so check them on all the rows
        list(model.grow([model.prepare_rows(table, np.arange(len(table.y)), validation)]))
    totals = class_totals(table)
    class_rows = np.bincount(table.y, minlength=len(totals)) if len(totals) else totals
    own_positive = positive_class(table.classes, class_rows, getattr(model, "positive", None))
    positive_at = own_positive if positive is None else positive_class(table.classes, class_rows, positive)
    costs = user_costs(model, table.classes, totals, own_positive)
    n_rows = len(table.y)
    table = to_deal(model, table, folds, order_by)
    has_cases = len(table.y) > n_rows

    def scored(scheme: Scheme, shuffles: Shuffles | None = None) -> Evaluation:
        with no_garbage_collection():  # the folds' trees are all gone by the end
            tested = list(_tested(model, table, scheme, validation, shuffles))
        result = Evaluation(scheme.method, table.classes, tested, to_source(X).n_rows, positive_at, costs)
        result.follows_time = scheme.follows_time
        result.class_weights = user_class_weights(model, table.classes, totals)
        result.weights_are_counts = table.weights_are_counts
        result.groups = None if table.groups is None else table.groups.codes[scheme.tested]
        if has_cases:  # those of one row do not share their luck
            result.groups = scheme.tested
            result.method += " of the cases that the rows count"
        return result

    scheme = make_folds(table, X, folds, seed, order_by)
    result = scored(scheme, _shuffles(table, scheme.tested, seed) if importances else None)
    if importances:
        result.importances = importance_table(result, table.features)
    if scheme.is_shuffled and (at := _date_tested_most(table, result)) is not None:
        n_folds = min(len(scheme.pairs), N_FOLDS, len(table.values[at]) - 1)
        with suppress(ValueError):  # the first period may have too few rows for this learner
            result.later = scored(in_time_order(table, repr(table.features[at].name), table.codes[at], n_folds, seed))
    return result


def evaluate_fitted(
    model: Model, test: Any, positive: Any = None, importances: bool = False, *, seed: int = 0
) -> Evaluation:
    """Score a model as it was fitted, on `test=(X, y)` or `(X, y, sample_weight)`. The rest is as in `evaluate`."""
    X, y, weights = labelled_rows(test, "test")
    result = on_rows("Test set", model, model.tree_, model.apply(X), y, weights, positive)
    if importances:
        check_seed(seed)
        result.importances = importances_of_fitted(result, model.tree_, X, seed)
    return result


def check_arguments(function: str, model: object, test: object, order_by: object, refits: bool = True) -> None:
    if not isinstance(model, TreeLearner):
        advice = "For a pipeline, use scikit-learn's cross_validate"
        if hasattr(model, "tree_") and not refits:
            advice = "For a tree from scikit-learn, pass from_sklearn(tree)"
        raise TypeError(
            f"{function} takes a model first, and only one of id3tree's: {function}(CompactTreeClassifier(), X, y). "
            + advice
        )
    if refits and "tree_" in vars(model) and model.tree_.is_imported:
        raise ValueError(
            f"{function} fits the model again, which would not give the tree that came from scikit-learn. "
            "To score that tree on new rows, use model.evaluate(X, y)"
        )
    if test is not None and order_by is not None:
        raise ValueError("order_by makes folds, so it does not go with a test set")


def class_totals(table: Table) -> Array:
    """The sample weight of each class. It is empty for a target of numbers."""
    return np.bincount(table.y, table.weights, len(table.classes)) if len(table.classes) else np.empty(0)


def _date_tested_most(table: Table, result: Evaluation) -> int | None:
    dates = {feature.name: at for at, feature in enumerate(table.features) if feature.time in _DATES}
    tested = [dates[name] for fold in result.folds for name in fold.tested if name in dates]
    return max(tested, key=tested.count, default=None)


def _shuffles(table: Table, rows: Array, seed: int) -> Shuffles:
    return Shuffles(table.features, table.matrix(rows), table.y[rows], Sample(table, rows).weights, seed)


def _tested(
    model: TreeLearner, table: Table, scheme: Scheme, validation: Any, shuffles: Shuffles | None
) -> Iterator[Fold]:
    # In time order, the baseline may know only earlier rows. Other folds share one, or else holding out a row would
    # count against its own class.
    usual = _usual(Sample(table, np.arange(len(table.y))))
    to_grow, trainings = tee(model.prepare_rows(table, train, validation) for train, _ in scheme.pairs)
    n_tested = 0
    with progress(f"fold {{}} of {len(scheme.pairs)}") as report:
        for number, (grown, training) in enumerate(zip(model.grow(to_grow), trainings)):
            report(number + 1)
            trained_on, held = scheme.pairs[number]
            tree = model.prune(grown, training)
            leaves = training.leaves_of_others(tree, held)
            fold = fold_of(
                tree,
                leaves,
                rows=table.rows_in_source[held],
                actual=table.y[held],
                weights=Sample(table, held).weights,
                usual=_usual(Sample(table, trained_on)) if scheme.follows_time else usual,
                n_classes=len(table.classes),
            )
            if shuffles:
                among_tested = n_tested + np.arange(len(held))
                fold.extra_errors = shuffles.extra_errors(tree, among_tested, leaves, training.without_unseen)
            n_tested += len(held)
            yield fold


def _usual(sample: Sample) -> float:
    """The guess that needs no tree: the position of the commonest class, or the mean."""
    y = sample.table.y[sample.rows]
    if len(sample.table.classes):
        return int(np.bincount(y, sample.weights).argmax())
    return float(np.average(y, weights=sample.weights))
