"""Permutation importance: how much worse a tree does on unseen rows when one column's values are shuffled.

A shuffled column keeps its values, but says nothing of its rows any more. So what the tree loses is what it had from
that column. Unlike a share of the training gain, this gives no credit for learning noise.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.text import printable, shortened
from ..export.records import Record, Records
from ..inputs.features import Feature
from ..predict import Router, predictor_of
from ..tree import Tree
from .estimates import CHANCE
from .fitted import answers
from .formulas import squared_errors
from .scores import Scores

N_SHUFFLES = 5
_MOST_PRINTED = 15


class Shuffles:
    """The tested rows of all the folds, and for each the rows that it takes a value from.

    Values move between folds, since a fold may hold only one row, or only one group.
    """

    def __init__(self, features: list[Feature], matrix: Array, y: Array, weights: Array | None, seed: int) -> None:
        """`matrix` is (rows, features), as the router reads them."""
        self.matrix = matrix
        self.y = y
        n_rows = len(y)
        weights = np.ones(n_rows) if weights is None else weights

        # Line the rows up by what they hold, so that the order of the table's rows and columns does not matter.
        columns = sorted((str(feature.name), at) for at, feature in enumerate(features) if not feature.identifier)
        line = np.lexsort([weights, *(matrix[:, at] for _, at in columns), y])
        ends = weights[line].cumsum() / weights.sum()  # a row takes up as much of the line as it weighs

        # Each row starts at a random point, and moves on by an equal step for each shuffle.
        rng = np.random.default_rng(seed)
        start = np.empty(n_rows)
        start[line] = (rng.permutation(n_rows) + rng.random()) / n_rows
        points = (start + np.arange(N_SHUFFLES)[:, None] / N_SHUFFLES) % 1
        self.donors = line[ends[:-1].searchsorted(points)]  # (shuffles, rows)

    def extra_errors(
        self, tree: Tree, rows: Array, leaves: Array, read: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """(rows, features): how much each row's squared error rises, on average, when that column is shuffled.

        `leaves` are those rows' own. `read` turns rows of the matrix into what this tree sees of them.
        """
        router = Router(tree)
        of_nodes = answers(tree)
        own = read(self.matrix[rows])
        row, first = _first_tests(tree, router, leaves)
        column = router.splits.column[first]
        y = self.y[rows][row]
        before = squared_errors(of_nodes, y, leaves[row])
        extra = np.zeros(own.shape)
        for donors in self.donors[:, rows]:
            values = read(self.matrix[donors])[row, column]
            after = squared_errors(of_nodes, y, _leaves_with(router, own, row, first, values))
            extra[row, column] += (after - before) / N_SHUFFLES
        return extra


def _first_tests(tree: Tree, router: Router, leaves: Array) -> tuple[Array, Array]:
    """Pairs of a row and a node: where its path first tests each column. No other column can change its leaf."""
    first = np.full((len(leaves), len(tree.features)), -1)
    rows = np.flatnonzero(leaves)
    nodes = leaves[rows]
    while len(rows):  # every row climbs to the root, so the highest test is written last
        nodes = tree.parent_numbers[nodes]
        first[rows, router.splits.column[nodes]] = nodes
        rows = rows[nodes > 0]
        nodes = nodes[nodes > 0]
    return np.nonzero(first >= 0)[0], first[first >= 0]


def _leaves_with(router: Router, matrix: Array, rows: Array, starts: Array, values: Array) -> Array:
    """Send each row on from a node, with another value in the column that is tested there."""
    replaced = router.splits.column[starts]
    nodes = starts.copy()
    moving = np.arange(len(rows))
    while len(moving):
        at = nodes[moving]
        column = router.splits.column[at]
        cells = np.where(column == replaced[moving], values[moving], matrix[rows[moving], column])
        nodes[moving] = router.first_child[at] + router.splits.branches(at, cells, True)
        moving = moving[router.is_split[nodes[moving]]]
    return nodes


def importances_of_fitted(scores: Scores, tree: Tree, X: Any, seed: int) -> Records:
    """`scores` are this tree's, on the rows of X."""
    (fold,) = scores.folds
    predictor = predictor_of(tree)
    _, _, values = predictor.values(X)
    matrix = np.zeros((len(fold.rows), len(tree.features)))
    matrix[:, predictor.router.used] = values.T[fold.rows]
    shuffles = Shuffles(tree.features, matrix, fold.actual, fold.weights, seed)
    fold.extra_errors = shuffles.extra_errors(tree, np.arange(len(matrix)), predictor.router.leaves(matrix))
    return importance_table(scores, tree.features)


def importance_table(scores: Scores, features: list[Feature]) -> Records:
    """From each fold's `extra_errors`."""
    falls = scores.as_skill(scores.joined("extra_errors").T)
    columns = [(feature.name, of_rows) for feature, of_rows in zip(features, falls) if not feature.identifier]
    chance = CHANCE / max(len(columns), 1)  # since every column has a try
    roots = scores.roots
    rows = [
        Record(
            feature=name,
            fall=scores.luck.mean(of_rows),
            se=scores.luck.standard_error(of_rows),
            beyond_chance=scores.shows_pattern and scores.luck.is_beyond_chance(of_rows, chance),
            root=roots.get(name, 0),
        )
        for name, of_rows in columns
    ]
    table = Records(sorted(rows, key=lambda row: -row.fall))
    score = "Brier skill score" if len(scores.classes) else "R²"
    level = "" if np.isnan(scores.skill) else f" of {scores.skill:z.3f}"
    table.title = f"How far the {score}{level} falls when a column is shuffled"
    table.most_printed = max([_MOST_PRINTED, *(at + 1 for at, row in enumerate(table) if row.beyond_chance)])
    table.printed = {
        "feature": _name_text,
        "fall": "{:z.3f}".format,
        "se": "{:.3f}".format,
        "beyond_chance": {True: "yes", False: "no"}.__getitem__,
        "root": str,
    }
    return table


def _name_text(name: object) -> str:
    return shortened(printable(name), 40)
