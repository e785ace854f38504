"""The command `evaluate`: a learner's scores or sizes on unseen rows, or a saved model's leaves."""

from argparse import ArgumentParser, Namespace
from typing import Any

from .._support.notices import notice
from ..advice import advice_on_scores
from ..estimator import TreeLearner
from ..evaluation.cross_validate import evaluate
from ..evaluation.sizes import size_table
from ..export.records import Record, Records
from ..loading import load
from ..scoring.importance import importances_of_fitted
from ..scoring.result import Evaluation
from .console import tell
from .data import Labelled, add_training_data, is_saved_model, labelled_like, training_data
from .learning import LEARNING_OPTIONS, add_learning, learner, option_for, rows_like
from .outputs import add_outputs, check_outputs, probability_names, with_added


def add_options(command: ArgumentParser) -> None:
    command.epilog = "If DATA is a saved model, this prints its leaves and, given --test, how they do on those rows."
    add_training_data(command)
    add_scoring(command)
    command.add_argument("--sizes", action="store_true", default=None, help="score trees of each number of leaves")
    command.add_argument("--importances", action="store_true", help="how far the score falls if a column is shuffled")
    add_outputs(command, ".csv, for each row's prediction, or the table of sizes or of leaves")
    add_learning(command)


def add_scoring(command: ArgumentParser) -> None:
    """Where the unseen rows come from. `report` has these options too."""
    how = command.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    ordering = "test each fold on later rows, by a column of dates or by several: year,month,day"
    command.add_argument("--order-by", action="append", metavar="COLS", help=ordering)
    command.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")


def scoring_options(options: Namespace, data: Labelled) -> dict[str, Any]:
    given = {name: getattr(options, name) for name in ("folds", "seed", "group_by", "order_by")}
    return given | {"sample_weight": data.weights}


def other_rows(options: Namespace, model: TreeLearner, data: Labelled) -> tuple[Labelled | None, Labelled | None]:
    """Those of --validation and of --test. A tree says which columns a test file needs, so `model` is then fitted."""
    validation = rows_like(options.validation, options, model, data)
    if not options.test:
        return validation, None
    model.fit(*data, validation=validation, group_by=options.group_by)
    return validation, labelled_like(options.test, options, model.tree_)


def check_saved(options: Namespace) -> None:
    for name in (*LEARNING_OPTIONS, "group_by", "order_by", "sizes"):
        if vars(options).get(name) is not None and name != "positive":
            raise ValueError(f"a saved model is scored as it was fitted, so {option_for(name)} would have no effect")
    if options.weights is not None and not options.test:
        raise ValueError("a saved model keeps the weights that it was fitted with; --weights is for the rows of --test")


def run(options: Namespace) -> None:
    check_outputs(options, (".csv",))
    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    if is_saved_model(options.data):
        return _evaluate_saved(options)
    data = training_data(options)
    model = learner(options, data)
    shared = scoring_options(options, data)
    if options.sizes:
        if options.validation:
            raise ValueError("--sizes scores each size of the unpruned tree, so it takes --test and not --validation")
        if options.importances:
            raise ValueError("--importances is for trees of one size, so it does not go with --sizes")
        sizes = size_table(model, data.X, data.y, test=rows_like(options.test, options, model, data), **shared)
        return _show(sizes, sizes, options)
    validation, test = other_rows(options, model, data)
    result = evaluate(
        model, data.X, data.y, test=test, validation=validation, importances=options.importances, **shared
    )
    predictions = _predictions(result, test or data) if options.output else Records()
    _show(result, predictions, options)
    if tip := advice_on_scores(model, result):
        notice(tip)


def _evaluate_saved(options: Namespace) -> None:
    check_saved(options)
    model = load(options.data)
    X, y, weights = labelled_like(options.test, options, model.tree_) if options.test else (None, None, None)
    result = None if y is None else model.evaluate(X, y, sample_weight=weights, positive=options.positive)
    if options.importances:
        if result is None:
            raise ValueError("--importances scores a saved model on unseen rows, so it needs --test with their labels")
        result.importances = importances_of_fitted(result, model.tree_, X, options.seed)
    tested_leaves = result.leaf_table if result else None
    leaves = tested_leaves or model.leaf_table(X, sample_weight=weights, positive=options.positive)
    _show(result or leaves, leaves, options)


def _show(result: object, table: Records, options: Namespace) -> None:
    for path in options.output:
        table.save(path)
        tell(f"wrote {path}")
    print(result)


def _predictions(result: Evaluation, scored: Labelled) -> Records:
    """Each row's features, weight and label, and then what a tree that had not seen it predicted."""
    own = [column for column in (scored.weights, scored.y) if column is not None]
    added = ["prediction", *probability_names(result.classes, result.weighs_classes)]
    names = with_added(map(str, scored.X.columns), [*(str(column.name) for column in own), *added])
    columns = [column.tolist() for column in (*own, result.predictions, *result.probabilities.T)]
    features = scored.X if scored.X.columns else [{}] * len(scored.X)  # a single leaf needs no column of a test file
    return Records(Record(zip(names, [*row.values(), *cells])) for row, *cells in zip(features, *columns))
