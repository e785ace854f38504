"""What one tree is learned from: some rows of a table, the learner's settings, and the rows that are kept from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ._support.arrays import Array
from ._support.notices import keyed
from .chosen_splits import Choices
from .evidence import Sample
from .fold_scores import AlphaScores
from .folds import deal, places_in_deck
from .growth.rows import Rows, root_rows
from .growth.settings import Settings
from .inputs.columns import Coded
from .inputs.table import Table
from .inputs.target import known_targets
from .inputs.weights import labelled_rows, sample_weights
from .predict import Predictor, Router, leaves_of
from .tree import CategorySplit, Node, Sampling, Tree

_ROWS_AT_ONCE = 65_536


@dataclass
class Validation:
    """Rows that a tree was not grown on. Each array has an element for each row."""

    leaves: Array  # where it ends in the grown tree
    y: Array  # its number, or its class; -1 for a class that training never saw
    weights: Array  # 0 for a row with no label

    def errors(self, grown: Tree) -> list[float]:
        """For each node, its loss as a leaf on the rows that reach it."""
        predictions = np.array([node.summary.prediction for node in grown.nodes])
        loss: Any = np.square if grown.is_regression else np.bool_  # for classes, any difference is one error
        errors: list[float] = self.totals(grown, lambda nodes, y: loss(predictions[nodes] - y)).tolist()
        return errors

    def totals(self, grown: Tree, loss: Callable[[Array, Array], Array]) -> Array:
        """For each node, the weighted sum of a `loss(nodes, y)` over the rows that reach it."""
        parents = grown.parent_numbers
        totals = np.zeros(len(grown.nodes))
        nodes = self.leaves
        y = self.y
        weights = self.weights
        while len(nodes):  # every row climbs from its leaf to the root
            np.add.at(totals, nodes, weights * loss(nodes, y))
            climbing = nodes.nonzero()[0]
            nodes = parents[nodes[climbing]]
            y = y[climbing]
            weights = weights[climbing]
        return totals


@dataclass(eq=False)
class Training:
    table: Table
    params: dict[str, Any]  # the learner's, for the ways of pruning
    settings: Settings
    rows: Array  # positions in the table
    weights: Array | None
    target_name: str = "class"
    target_unit: str = ""
    methods: list[str] = field(default_factory=list)  # of pruning, in order
    choices: Choices = field(default_factory=Choices)
    validation: Sequence[Any] | None = None  # the user's own validation rows, as (X, y), perhaps with weights
    held_out: tuple[Array, Array | None] | None = None  # or else rows of the table, and their weights
    costs: Array | None = None  # class weights that are left until the tree has been grown and pruned
    positive: int | None = None  # as in `Tree`
    sampling: Sampling = field(default_factory=Sampling)
    alpha_scores: AlphaScores | None = None  # once cross-validation has picked `ccp_alpha`
    is_fold: bool = False  # if so, the tree must know nothing of the table's other rows
    folds: list["Training"] = field(default_factory=list)  # for pruning by cross-validation
    fold_trees: dict["Training", Tree] = field(default_factory=dict)  # their unpruned trees, once they are grown

    @property
    def alpha(self) -> float:
        """Of cost-complexity pruning: the one that cross-validation picked, or else the user's."""
        return self.alpha_scores.alpha if self.alpha_scores else float(self.params["ccp_alpha"])

    def root_rows(self) -> Rows:
        return root_rows(self.table, self.settings, [(self.rows, self.weights)])[0]

    def hold_out(self, fraction: float) -> None:
        """Move about that fraction of each class, but never the whole of one, to the validation rows."""
        place = places_in_deck(self.table, self.rows)
        y = self.table.y[self.rows]
        held = np.floor((place + 1) * fraction) > np.floor(place * fraction)
        for label in np.setdiff1d(y[held], y[~held]) if len(self.table.classes) else ():
            held[place == place[y == label].min()] = False
        if not held.any():
            raise _too_few(len(held))
        self.held_out = self._some(held)
        self.rows, self.weights = self._some(~held)

    def deal_folds(self) -> None:
        """Each fold holds out one hand of the rows, and is trained on the others."""
        hand = hands(self.table, self.rows)
        for number in range(hand.max() + 1):
            self.add_fold(hand != number, hand == number)

    def add_fold(self, trained_on: Array, held: Array) -> None:
        """Both have a boolean for each of the `rows`. Those that are held out get only their sample weights."""
        rows, weights = self._some(trained_on)
        held_out = self.rows[held], Sample(self.table, self.rows[held]).weights
        fold = replace(self, rows=rows, weights=weights, held_out=held_out, folds=[], fold_trees={})
        fold.methods = []  # its tree is only scored at each size
        fold.choices = replace(self.choices, is_strict=False)
        self.folds.append(fold)

    def with_choices(self, choices: Choices) -> "Training":
        """The same rows and folds, for a tree with other splits chosen by hand."""
        folds = [fold.with_choices(replace(choices, is_strict=False)) for fold in self.folds]
        return replace(self, choices=choices, folds=folds, fold_trees={})

    def validation_on(self, grown: Tree) -> Validation:
        if self.held_out:
            rows, weights = self.held_out
            leaves = leaves_of(grown, self.table.matrix(rows))
            return Validation(leaves, self.table.y[rows], np.ones(len(rows)) if weights is None else weights)
        X, labels, sample_weight = labelled_rows(self.validation, "validation")
        leaves = Predictor(grown).leaves(X)
        y, is_known = known_targets(labels, len(leaves), grown.classes, "validation")
        weights = sample_weights(sample_weight, len(leaves))
        return Validation(leaves, y, is_known * (1.0 if weights is None else weights))

    def leaves_in(self, tree: Tree) -> Array:
        """The leaf of each training row. A row with a missing value takes the default branch."""
        router = Router(tree)
        lots = np.split(self.rows, range(_ROWS_AT_ONCE, len(self.rows), _ROWS_AT_ONCE))
        return np.concatenate([router.leaves(self.table.matrix(rows, router.used), router.used) for rows in lots])

    @cached_property
    def unseen_categories(self) -> dict[int, Array]:
        """For each column with categories that only the table's other rows have: True for each of those."""
        table = self.table
        rows = self.rows if self.held_out is None else np.concatenate([self.rows, self.held_out[0]])
        found = {}
        for column, feature in enumerate(table.features):
            if feature.categories and not (feature.ordered or feature.identifier):
                unseen = Coded(table.codes[column].take(rows), list(feature.categories)).counts() == 0
                if unseen.any():
                    found[column] = unseen
        return found

    def forget_other_rows(self, root: Node) -> None:
        """Take away each empty branch that is there only for categories which these rows never had."""
        for column, unseen in self.unseen_categories.items():
            n_seen = np.count_nonzero(~unseen)
            for node in root.subtree():
                split = node.split
                if not (isinstance(split, CategorySplit) and split.column == column and split.has_empty_branch):
                    continue
                if len(split.branch_of) == n_seen:
                    without = replace(split, n_branches=split.n_branches - 1, has_empty_branch=False)
                    node.divide(without, node.branches[:-1])

    def leaves_of_others(self, tree: Tree, rows: Array) -> Array:
        """The leaves of some other rows of the table."""
        return leaves_of(tree, self.without_unseen(self.table.matrix(rows)))

    def without_unseen(self, matrix: Array) -> Array:
        """Make missing, in place, each category that only other rows have, as it would be after `fit` on this fold."""
        for column, unseen in self.unseen_categories.items():
            matrix[np.isin(matrix[:, column], unseen.nonzero()[0]), column] = np.nan
        return matrix

    def _some(self, which: Array) -> tuple[Array, Array | None]:
        return self.rows[which], None if self.weights is None else self.weights[which]


def hands(table: Table, rows: Array) -> Array:
    """Each row's fold, for pruning."""
    hand = deal(table, rows)
    if not hand.any():
        raise _too_few(len(hand))
    return hand


def _too_few(n_rows: int) -> ValueError:
    return ValueError(keyed("too_few_to_hold_out", f"{n_rows} sample(s) are too few to hold some out for pruning"))
