"""The command `evaluate`: a learner's scores or sizes on unseen rows, or a saved model's leaves."""

from argparse import ArgumentParser, Namespace

from .._support.notices import notice
from ..evaluation.cross_validate import evaluate
from ..evaluation.sizes import size_table
from ..export.records import Record, Records
from ..inputs.frame import Frame
from ..inputs.target import Labels
from ..loading import load
from ..scoring.result import Evaluation
from .advice import advice_on_scores
from .console import tell
from .data import add_training_data, labelled_like, training_data
from .learning import LEARNING_OPTIONS, add_learning, learner, option_for, rows_like
from .outputs import add_outputs, check_outputs, probability_names, with_added


def add_options(command: ArgumentParser) -> None:
    command.epilog = "If DATA is a saved model, this prints its leaves and, given --test, how they do on those rows."
    add_training_data(command)
    how = command.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    command.add_argument("--group-by", metavar="COL", help="keep the rows of each patient, say, in one fold")
    command.add_argument("--order-by", metavar="COL", help="test each fold on later rows, by this column of dates")
    command.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")
    command.add_argument("--sizes", action="store_true", default=None, help="score trees of each number of leaves")
    add_outputs(command, ".csv, for each row's prediction, or the table of sizes or of leaves")
    add_learning(command)


def run(options: Namespace) -> None:
    check_outputs(options, (".csv",))
    if options.data.lower().endswith(".json"):
        return _evaluate_saved(options)
    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    X, y = training_data(options)
    model = learner(options, X, y)
    folds = {name: getattr(options, name) for name in ("folds", "seed", "group_by", "order_by")}
    if options.sizes:
        sizes = size_table(model, X, y, test=rows_like(options.test, options, model, X, y), **folds)
        return _show(sizes, sizes, options)
    validation = rows_like(options.validation, options, model, X, y)
    test = None
    if options.test:  # the tree says which columns the file needs, and of which types
        test = labelled_like(options.test, options, model.fit(X, y, validation=validation).tree_)
    result = evaluate(model, X, y, test=test, validation=validation, **folds)
    scored_rows = test or (X, y)
    predictions = _predictions(result, *scored_rows) if options.output else Records()
    _show(result, predictions, options)
    if tip := advice_on_scores(model, result):
        notice(tip)


def _evaluate_saved(options: Namespace) -> None:
    for name in (*LEARNING_OPTIONS, "group_by", "order_by", "sizes"):
        if getattr(options, name) is not None and name != "positive":
            raise ValueError(f"a saved model is scored as it was fitted, so {option_for(name)} would have no effect")
    model = load(options.data)
    X, y = labelled_like(options.test, options, model.tree_) if options.test else (None, None)
    result = None if y is None else model.evaluate(X, y, positive=options.positive)
    tested_leaves = result.leaf_table if result else None
    leaves = tested_leaves or model.leaf_table(X, positive=options.positive)
    _show(result or leaves, leaves, options)


def _show(result: object, table: Records, options: Namespace) -> None:
    for path in options.output:
        table.save(path)
        tell(f"wrote {path}")
    print(result)


def _predictions(result: Evaluation, X: Frame, y: Labels) -> Records:
    added = ["prediction", *probability_names(result.classes, result.costs is not None)]
    names = with_added([*map(str, X.columns), str(y.name)], added)
    rows = zip(X, y.tolist(), result.predictions.tolist(), result.probabilities.tolist())
    return Records(Record(zip(names, [*row.values(), label, guess, *shares])) for row, label, guess, shares in rows)
