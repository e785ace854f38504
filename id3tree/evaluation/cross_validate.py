"""Cross-validation: train on all the folds but one, test on that one, and do so for each in turn."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import tee
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.progress import progress
from ..estimator import TreeLearner
from ..folds import Folds, in_time_order, make_folds
from ..growth.scheduler import no_garbage_collection
from ..inputs.source import to_source
from ..inputs.table import Table
from ..inputs.times import Time
from ..scoring.fitted import fold_of, on_rows, positive_class, user_costs
from ..scoring.result import Evaluation, Fold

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
        fitted = model.unfitted_copy().fit(X, y, validation=validation)
        class_weight = getattr(model, "class_weight", None)
        return on_rows("Test set", fitted.tree_, fitted.apply(test[0]), test[1], positive, class_weight)
    table = model.read_table(X, y)  # only once, so every fold leaves out the identifiers that `fit` does
    totals = class_totals(table)
    usual = totals.argmax() if len(totals) else table.y.mean()
    positive = positive_class(table.classes, totals, getattr(model, "positive", None) if positive is None else positive)
    costs = user_costs(getattr(model, "class_weight", None), table.classes, totals)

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
    source_rows = np.arange(len(table.y)) if table.source_rows is None else table.source_rows
    to_grow, trainings = tee(model.prepare_rows(table, train, None, validation) for train, _ in folds.pairs)
    with progress(f"fold {{}} of {len(folds.pairs)}") as report:
        for number, (grown, training) in enumerate(zip(model.grow(to_grow), trainings)):
            report(number + 1)
            _, held = folds.pairs[number]
            tree = model.prune(grown, training)
            leaves = training.leaves_of_others(tree, held)
            yield fold_of(tree, leaves, source_rows[held], table.y[held], len(table.classes))


def class_totals(table: Table) -> Array:
    return np.bincount(table.y, minlength=len(table.classes)) if len(table.classes) else np.empty(0)
