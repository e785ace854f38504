"""The command `rank`: each feature's gain, beside what chance would give it."""

from argparse import ArgumentParser, Namespace

from .._support.language import joined
from .._support.text import printable
from .._support.text_tables import text_table
from ..export.standings import standings
from ..information import IMPURITIES
from ..learners import ID3Classifier
from ..measures.ranking import GAIN_NAMES, NUMERIC, rank_features
from .data import add_training_data, training_data


def add_options(command: ArgumentParser) -> None:

    add_training_data(command)
    command.add_argument("--numeric", choices=NUMERIC, default="threshold", help="how to score numbers and dates")
    command.add_argument("--criterion", choices=list(IMPURITIES), default="information_gain")


def run(options: Namespace) -> None:

    X, y, weights = training_data(options)
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    ranking = rank_features(X, y, options.criterion, options.numeric, **shared)
    tree = ID3Classifier(options.criterion, **shared).fit(X, y, weights, group_by=options.group_by).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    cells = ranking.cells()
    after_excess = cells[0].index("excess") + 1
    print(text_table([[*row[:after_excess], place, *row[after_excess:]] for row, place in zip(cells, order)]))
    print("\nChance is the mean with the classes shuffled. The order is by excess, or by score where chance is alike.")
    if tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        gain = f"{GAIN_NAMES.get(options.criterion, 'gain')} {winner.gain:.4f}"
        print(f"The tree's root is {names[0]}, with {gain}{tie}.")
