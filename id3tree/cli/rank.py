"""The command `rank`: each feature's gain, beside what chance would give it."""

from argparse import ArgumentParser, Namespace

from .._support.language import joined
from .._support.text import printable
from .._support.text_tables import text_table
from ..estimator import TreeLearner
from ..export.standings import standings
from ..information import IMPURITIES
from ..learners import CompactTreeRegressor, ID3Classifier
from ..measures.ranking import GAIN_NAMES, NUMERIC, rank_features
from .data import add_training_data, training_data
from .learning import REGRESSION_HELP, predicts_numbers


def add_options(command: ArgumentParser) -> None:
    add_training_data(command)
    command.add_argument("--numeric", choices=NUMERIC, default="threshold", help="how to score numbers and dates")
    how = command.add_mutually_exclusive_group()
    how.add_argument("--criterion", choices=list(IMPURITIES), help="for classes (default: information_gain)")
    how.add_argument("--regression", action="store_true", default=None, help=REGRESSION_HELP)


def run(options: Namespace) -> None:
    data = training_data(options)
    X, y, weights = data
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    model: TreeLearner
    if predicts_numbers(options, y) and not options.criterion:
        model = CompactTreeRegressor(**shared)
    else:
        model = ID3Classifier(options.criterion or "information_gain", **shared)
    ranking = rank_features(
        X, y, model.criterion, options.numeric, sample_weight=weights, group_by=options.group_by, **shared
    )
    tree = model.fit(*data, group_by=options.group_by).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    cells = ranking.cells()
    after_excess = cells[0].index("excess") + 1
    print(text_table([[*row[:after_excess], place, *row[after_excess:]] for row, place in zip(cells, order)]))
    shuffled = "target" if tree.is_regression else "classes"
    by_what = "The order is by excess, or by score where chance is alike."
    print(f"\nChance is the mean with the {shuffled} shuffled. {by_what}")
    for note in ranking.notes:
        print(note)
    if tree.is_regression:
        print("R² is the share of the variance that one split explains. The split order is the compact tree's.")
    elif tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        gain = f"{GAIN_NAMES.get(model.criterion, 'gain')} {winner.gain:.4f}"
        print(f"The tree's root is {names[0]}, with {gain}{tie}.")
