"""The commands that give scores: `evaluate` for a tree, and `rank` for the features."""

from argparse import ArgumentParser, Namespace

from .._support.wording import joined, printable, text_table
from ..classifiers import ID3Classifier
from ..information import IMPURITIES
from .data import add_training_data, labelled_like, training_data
from .learning import add_learning, classifier, validation_rows


def add_evaluate(command: ArgumentParser) -> None:
    add_training_data(command)
    add_learning(command)
    how = command.add_mutually_exclusive_group()
    how.add_argument("--folds", type=int, default=10, metavar="N", help="of cross-validation (default: 10)")
    how.add_argument("--test", metavar="FILE", help="score on this file instead")
    command.add_argument("--seed", type=int, default=0, metavar="N", help="shuffles the folds (default: 0)")
    command.add_argument("--positive", metavar="CLASS", help="for AUC and the like (default: the rarer of two classes)")


def run_evaluate(options: Namespace) -> None:
    from ..evaluation import evaluate

    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    X, y = training_data(options)
    model, validation = classifier(options, X, y), validation_rows(options, X, y)
    test = None
    if options.test:  # the tree says which columns the file needs, and of which types
        test = labelled_like(options.test, options, model.fit(X, y, validation=validation).tree_, y)
    given = {"seed": options.seed, "positive": options.positive, "validation": validation}
    print(evaluate(model, X, y, options.folds, test=test, **given))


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
