"""The command `rank`: each feature's gain, beside what chance would give it."""

from argparse import ArgumentParser, Namespace

from .._support.language import joined, languages, speaking
from .._support.text import printable
from .._support.text_tables import text_table
from ..export.diagram.rendering import FORMATS, render
from ..export.standings import merit_name, standings
from ..information import IMPURITIES
from ..learners import CLASSIFIERS, name_of
from ..measures.ranking import GAIN_NAMES, NUMERIC, rank_features
from ..tree import Stop, Tree
from .console import tell
from .data import add_training_data, training_data
from .learning import LEARNING_OPTIONS, REGRESSION_HELP, learner
from .outputs import add_outputs, check_outputs


def add_options(command: ArgumentParser) -> None:
    add_training_data(command)
    command.set_defaults(**dict.fromkeys(LEARNING_OPTIONS))
    whose = "whose split order to show (default: id3, or compact for a target of numbers)"
    command.add_argument("--algorithm", choices=list(CLASSIFIERS), help=whose)
    command.add_argument("--numeric", choices=NUMERIC, default="threshold", help="how to score numbers and dates")
    add_outputs(command, f"{' '.join(FORMATS)}, to draw the ranking beside the gains at each split")
    command.add_argument("--lang", choices=languages(), help="the language of the picture (default: en)")
    how = command.add_mutually_exclusive_group()
    how.add_argument("--criterion", choices=list(IMPURITIES), help="for classes (default: the algorithm's own)")
    how.add_argument("--regression", action="store_true", default=None, help=REGRESSION_HELP)


def run(options: Namespace) -> None:
    check_outputs(options, FORMATS)
    data = training_data(options)
    X, y, weights = data
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    model = learner(options, data)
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
        print("R² is the share of the variance that one split explains.")
    print(_about_the_root(tree, name_of(model)))
    for path in options.output:
        from ..measures.comparison import comparison

        with speaking(options.lang):
            render(comparison(ranking, tree, name_of(model)).source, path)
        tell(f"wrote {path}")


def _about_the_root(tree: Tree, algorithm: str) -> str:
    whose = f"The split order is that of --algorithm {algorithm}."
    if not tree.root.split:
        why = "it found no pattern beyond chance" if tree.root.stop is Stop.CHANCE else "it makes no split"
        return f"{whose} Its tree is one leaf: {why}."
    winner, tied, _ = standings(tree.root)
    names = [printable(candidate.feature) for candidate in (winner, *tied)]
    score = ""
    if not tree.is_regression and winner.merit is not None:
        name = merit_name(tree, winner) if tree.criterion == "gain_ratio" else GAIN_NAMES[tree.criterion]
        score = f", with {name} {winner.merit:.4f}"
    tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
    return f"{whose} Its root is {names[0]}{score}{tie}."
