"""The commands that give scores: `evaluate` for a tree, and `rank` for the features."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .._support.messages import notice
from .._support.wording import joined, printable, text_table
from ..classifiers import ID3Classifier, load
from ..estimator import TreeLearner
from ..export.spreadsheet import Record, Records
from ..information import IMPURITIES
from ..inputs.files import columns_named
from ..inputs.frame import Frame
from ..inputs.target import Labels
from . import tell
from .data import add_training_data, labelled_like, labelled_rows, new_rows, open_for_tree, target_column, training_data
from .fit import TOO_MANY_LEAVES, is_compact, probability_names, to_shrink, with_added
from .learning import LEARNING_OPTIONS, add_learning, learner, option_for, rows_like
from .outputs import add_outputs, check_outputs

if TYPE_CHECKING:
    from ..evaluation import Evaluation


def add_evaluate(command: ArgumentParser) -> None:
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


def run_evaluate(options: Namespace) -> None:
    from ..evaluation import evaluate
    from ..evaluation.sizes import size_table

    check_outputs(options, (".csv",))
    if options.data.lower().endswith(".json"):
        return _evaluate_saved(options)
    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    X, y = training_data(options)
    model = learner(options, X, y)
    folds = {name: getattr(options, name) for name in ("folds", "seed", "group_by", "order_by")}
    if options.sizes:
        _refuse(options, ["validation"], "--sizes scores the unpruned tree")
        sizes = size_table(model, X, y, test=rows_like(options.test, options, model, X, y), **folds)
        return _show(sizes, sizes, options)
    validation, test = rows_like(options.validation, options, model, X, y), None
    if options.test:  # the tree says which columns the file needs, and of which types
        test = labelled_like(options.test, options, model.fit(X, y, validation=validation).tree_)
    result = evaluate(model, X, y, test=test, validation=validation, **folds)
    _show(result, _predictions(*(test or (X, y)), result) if options.output else Records(), options)
    if tip := _advice(model, result):
        notice(tip)


def _evaluate_saved(options: Namespace) -> None:
    to_refuse = [name for name in (*LEARNING_OPTIONS, "group_by", "order_by", "sizes") if name != "positive"]
    _refuse(options, to_refuse, "a saved model is scored as it was fitted")
    model, X = load(options.data), None
    if options.test:
        sheet = open_for_tree(options.test, options, tree := model.tree_)
        target = columns_named(sheet, [options.target], "--target").pop() if options.target else None
        if target := target or target_column(sheet, tree):
            result = model.evaluate(*labelled_rows(sheet, target, tree, options), positive=options.positive)
            return _show(result, result.leaf_table or Records(), options)
        notice(f"{sheet.origin} has no labels in a column {tree.target_name!r}, so only the shares are compared")
        X = new_rows(sheet, tree, options)
    leaves = model.leaf_table(X, positive=options.positive)
    _show(leaves, leaves, options)


def _refuse(options: Namespace, names: list[str], reason: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            raise ValueError(f"{reason}, so {option_for(name)} would have no effect")


def _show(result: object, table: Records, options: Namespace) -> None:
    for path in options.output:
        table.save(path)
        tell(f"wrote {path}")
    print(result)


def _predictions(X: Frame, y: Labels, result: "Evaluation") -> Records:
    added = ["prediction", *probability_names(result.classes, result.costs is not None)]
    names = with_added([*map(str, X.columns), str(y.name)], added)
    rows = zip(X, y.tolist(), result.predictions.tolist(), result.probabilities.tolist())
    return Records(Record(zip(names, [*row.values(), label, guess, *shares])) for row, label, guess, shares in rows)


def _advice(model: TreeLearner, result: "Evaluation") -> str | None:
    if result.leaves >= TOO_MANY_LEAVES and not model.pruning_methods():
        return f"these trees are large and unpruned, so they may have learned noise. {to_shrink(model)}"
    if len(result.classes) != 2 or result.confusion[:, result.positive_at].any():
        return None
    remedy = "a lower --cutoff" if result.roots else "other features" if is_compact(model) else "--algorithm compact"
    return f"no row was predicted {result.positive}. Try {remedy}"


def add_rank(command: ArgumentParser) -> None:
    from ..measures.ranking import NUMERIC

    add_training_data(command)
    command.add_argument("--numeric", choices=NUMERIC, default="threshold", help="how to score numbers and dates")
    command.add_argument("--criterion", choices=list(IMPURITIES), default="information_gain")


def run_rank(options: Namespace) -> None:
    from ..export.standings import standings
    from ..measures.ranking import GAIN_NAMES, rank_features

    X, y = training_data(options)
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    ranking = rank_features(X, y, options.criterion, options.numeric, **shared)
    tree = ID3Classifier(options.criterion, **shared).fit(X, y).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    cells = ranking.cells()
    at = cells[0].index("excess") + 1
    print(text_table([[*row[:at], place, *row[at:]] for row, place in zip(cells, order)]))
    print("\nChance is the mean with the classes shuffled. The order is by excess, or by score where chance is alike.")
    if tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        print(f"The tree's root is {names[0]}, with {GAIN_NAMES[options.criterion]} {winner.gain:.4f}{tie}.")
