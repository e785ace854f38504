"""Measure accuracy on rows that the tree has not seen."""

from argparse import ArgumentParser, Namespace

from .. import evaluation
from ..inputs.csvfile import column_named, labels_of, without_unlabelled
from .learning import add_learning, classifier
from .tables import add_training_data, new_rows, open_for_tree, training_data


def add_arguments(command: ArgumentParser) -> None:
    add_training_data(command)
    add_learning(command)
    how = command.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    command.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")


def run(options: Namespace) -> None:
    X, y = training_data(options)
    model, test = classifier(options), None
    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    if options.test:
        tree = classifier(options).fit(X, y).tree_  # says which columns the test file needs, and of which types
        sheet = open_for_tree(options.test, options, tree)
        target = column_named(sheet.names, tree.target) or (None if sheet.has_header else sheet.names[-1])
        if target is None:
            raise ValueError(f"{sheet.origin} lacks the target column {tree.target!r}")
        sheet = without_unlabelled(sheet, target)
        labels = labels_of(
            sheet, target, options.decimal, y.dtype.kind == "U", options.keep_case, tree.classes.tolist()
        )
        test = new_rows(sheet, tree, options.decimal), labels
    print(evaluation.evaluate(model, X, y, options.folds, test=test, seed=options.seed))
