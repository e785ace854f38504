"""Show each feature's gain beside its place in the tree's split order."""

from argparse import ArgumentParser, Namespace

from .._support.wording import joined, printable, text_table
from ..classifiers import ID3Classifier
from ..export.phrases import standings
from ..measures.ranking import rank_features
from .tables import add_training_data, training_data


def add_arguments(command: ArgumentParser) -> None:
    add_training_data(command)
    command.add_argument(
        "--numeric", choices=["threshold", "mdl", "distinct"], default="threshold", help="how to score numbers"
    )
    command.add_argument("--criterion", choices=["information_gain", "gain_ratio"], default="information_gain")


def run(options: Namespace) -> None:
    X, y = training_data(options)
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    ranking = rank_features(X, y, options.criterion, options.numeric, **shared)
    tree = ID3Classifier(options.criterion, **shared).fit(X, y).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    print(text_table([[*row[:3], place, *row[3:]] for row, place in zip(ranking.cells(), order)]))
    if tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        print(f"\nThe tree's root is {names[0]}, with gain {winner.gain:.4f}{tie}.")
