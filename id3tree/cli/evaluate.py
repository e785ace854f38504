"""Measure accuracy on rows that the tree has not seen."""

from argparse import ArgumentParser, Namespace

from .learning import add_learning, classifier, validation_rows
from .tables import add_training_data, labelled_like, training_data


def add_arguments(command: ArgumentParser) -> None:
    add_training_data(command)
    add_learning(command)
    how = command.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    command.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")
    command.add_argument("--positive", metavar="CLASS", help="for AUC and the like (default: the rarer of two classes)")


def run(options: Namespace) -> None:
    from ..evaluation import evaluate

    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    X, y = training_data(options)
    model, validation = classifier(options, X, y), validation_rows(options, X, y)
    test = None
    if options.test:  # the tree says which columns the file needs, and of which types
        test = labelled_like(options.test, options, model.fit(X, y, validation=validation).tree_, y)
    print(
        evaluate(
            model, X, y, options.folds, test=test, seed=options.seed, positive=options.positive, validation=validation
        )
    )
