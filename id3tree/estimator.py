"""Fitting, which is the same for every learner. It has three steps:

    prepare   read the table, and settle the rows and the settings   gives a `Training`
    grow      call the builder                                       gives the unpruned `Tree`
    prune     cut it back, if the learner is asked to                gives the final `Tree`

Cross-validation, plots and teaching call the same steps one at a time.
"""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar, Self

import numpy as np

from ._support.arrays import Array
from ._support.messages import check_choice, check_range
from .builder import id3
from .growth.rows import Rows, root_rows
from .growth.scheduler import Call, run
from .growth.settings import Settings
from .information import IMPURITIES
from .inputs.frame import to_source
from .inputs.table import Table, check_not_empty, to_table
from .inputs.target import row_weights, target_name, to_classes, to_labels
from .model import Model
from .pruning import METHODS
from .pruning.cost_complexity import PruningPath, pruning_path
from .pruning.draft import Decision, Draft
from .strategies import as_chosen, checked_choices
from .training import Training
from .tree import Node, Stop, Tree, class_position


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(Model):
    """The parameters that every classifier takes. `ID3Classifier` describes them."""

    criterion: str = "information_gain"
    max_depth: int | None = None
    max_leaf_nodes: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    min_weight_fraction_leaf: float = 0.0
    categorical: Any = None
    identifiers: str = "drop"
    class_weight: Any = None
    prefer: Any = None
    splits: Any = None
    pruning: str | None = None
    confidence: float = 0.25
    ccp_alpha: float = 0.0
    validation_fraction: float = 0.25

    missing_is_category: ClassVar[bool] = False  # in a categorical column with no order

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, validation: tuple[Any, Any] | None = None) -> Self:
        """Grow the tree, and prune it if asked to. `validation` is `(X, y)`, for pruning by validation rows."""
        training = self.prepare(X, y, sample_weight, validation)
        (grown,) = self.grow([training])
        self.adopt(self.prune(grown, training))
        return self

    def prepare(self, X: Any, y: Any, sample_weight: Any = None, validation: tuple[Any, Any] | None = None) -> Training:
        """The first step, for all the rows of a table."""
        table = self.read_table(X, y, sample_weight, self.class_weight)
        training = self.prepare_rows(table, np.arange(len(table.y)), table.weights, sample_weight, validation)
        training.target_name = target_name(y)
        return training

    def grow(self, trainings: list[Training]) -> list[Tree]:
        """The second step: an unpruned tree for each training, all on one table.

        Trees with the same settings begin in one batch of rows, so each pass of the search serves them all.
        """
        calls: list[Call[Node]] = []
        for settings, group in groupby(trainings, attrgetter("settings")):
            alike = list(group)
            roots = root_rows(alike[0].table, settings, [(training.rows, training.weights) for training in alike])
            calls += map(self.recursion, roots, alike)
        return list(map(_tree, run(calls), trainings))

    def prune(self, grown: Tree, training: Training, log: list[Decision] | None = None) -> Tree:
        """The third step. Each decision is added to the `log`, if there is one."""
        if not (methods := self.pruning_methods()):
            return grown
        draft = Draft(grown, log)
        for name in methods:
            METHODS[name].prune(draft, training)
        return draft.finish()

    def adopt(self, tree: Tree) -> None:
        """Make a finished tree this model's own."""
        # The values of an identifier are the training rows' names. The tree never reads them, and must not keep them.
        for features in [tree.features, tree.grown.features] if tree.grown else [tree.features]:
            features[:] = [replace(f, categories=()) if f.identifier and f.categories else f for f in features]
        self.tree_, self.classes_, self.n_features_in_ = tree, tree.classes, len(tree.features)
        vars(self).pop("feature_names_in_", None)
        if tree.named and all(isinstance(feature.name, str) for feature in tree.features):
            self.feature_names_in_ = np.array([feature.name for feature in tree.features], object)

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Each `ccp_alpha` at which the unpruned tree shrinks, with the leaves and the training error rate left."""
        unpruned = self.unfitted_copy().set_params(pruning=None, ccp_alpha=0.0, max_leaf_nodes=None)
        (grown,) = unpruned.grow([unpruned.prepare(X, y, sample_weight)])
        return pruning_path(grown.root)

    # The parts of those steps. One learner differs from another by changing some of them.

    def read_table(self, X: Any, y: Any, sample_weight: Any = None, class_weight: Any = None) -> Table:
        self._check_params()
        source = to_source(X)
        check_not_empty(source)
        labels = to_labels(y, source.n_rows)
        classes, weights = to_classes(labels), row_weights(labels, sample_weight, class_weight)
        drop_identifiers = self.identifiers == "drop"
        return to_table(source, labels, classes, weights, self.categorical, drop_identifiers, self.missing_is_category)

    def prepare_rows(
        self, table: Table, rows: Array, weights: Array | None, sample_weight: Any = None, validation: Any = None
    ) -> Training:
        """For some rows of a table, whose `weights` include both the user's `sample_weight` and any class weights."""
        self._check_validation(validation)
        settings = self.settings(int(np.count_nonzero(np.bincount(table.y[rows]))))
        if weights is not None and (settings.choice_penalty or self.pruning == "pessimistic"):
            # These read a weight as a number of rows. Weights that average less than 1 can only be relative.
            weights = weights / min(1.0, weights.mean())
        if self.prefer is not None:
            settings = replace(settings, preferred_class=class_position(table.classes, self.prefer, "prefer"))
        params = {name: getattr(self, name) for name in self.__dataclass_fields__}
        training = Training(table, params, settings, rows, weights, validation=validation)
        if self.needs_validation and validation is None:
            training.hold_out(self.validation_fraction)
        if self.min_weight_fraction_leaf:
            weight = len(training.rows) if training.weights is None else float(training.weights.sum())
            min_branch = max(settings.min_branch, self.min_weight_fraction_leaf * weight)
            training.settings = replace(settings, min_branch=min_branch)
        return training

    def settings(self, n_classes: int) -> Settings:
        """How the builder is to grow the tree."""
        max_depth, at_max_depth = self.max_depth, Stop.MAX_DEPTH
        if self.max_leaf_nodes and len(self.pruning_methods()) == 1 and not self.splits:
            deepest = max(self.max_leaf_nodes - 1, 1)  # no tree with so few leaves goes deeper
            if max_depth is None or deepest < max_depth:
                max_depth, at_max_depth = deepest, Stop.MAX_LEAVES
        return Settings(
            criterion=self.criterion,
            max_depth=max_depth,
            at_max_depth=at_max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            min_gain=self.min_gain,
        )

    def recursion(self, rows: Rows, training: Training) -> Call[Node]:
        """The call that grows the tree from its root's rows."""
        if self.splits is None:
            return id3(rows, training.settings)
        return as_chosen(rows, training.settings, checked_choices(self.splits))

    def pruning_methods(self) -> list[str]:
        """The names of the methods that the parameters ask for, in the order that they are applied."""
        asked = {self.pruning, self.pruning and METHODS[self.pruning].after}
        if self.ccp_alpha:
            asked.add("cost_complexity")
        if self.max_leaf_nodes:
            asked.add("best_first")
        return [name for name in METHODS if name in asked]

    @property
    def needs_validation(self) -> bool:
        """Whether it prunes by rows that the tree was not grown on."""
        return self.pruning is not None and METHODS[self.pruning].needs_validation

    def choices(self) -> dict[str, tuple[str | None, ...]]:
        """The values that each parameter may have, where it is one of a few names."""
        methods = [name for name, method in METHODS.items() if method.is_general]
        return {"criterion": tuple(IMPURITIES), "identifiers": ("drop", "keep"), "pruning": (None, *methods)}

    def _check_validation(self, validation: object) -> None:
        if validation is not None and not self.needs_validation:
            options = [f"pruning={name!r}" for name, method in METHODS.items() if method.needs_validation]
            raise ValueError(f"validation rows are used only with {' or '.join(options)}")
        if validation is not None and not (isinstance(validation, tuple | list) and len(validation) == 2):
            raise ValueError("validation must be a pair: (X, y)")

    def _check_params(self) -> None:
        for name, choices in self.choices().items():
            check_choice(name, getattr(self, name), choices)
        if self.max_depth is not None:
            check_range("max_depth", self.max_depth, 0, whole=True)
        if self.max_leaf_nodes is not None:
            check_range("max_leaf_nodes", self.max_leaf_nodes, 1, whole=True)
        check_range("min_samples_split", self.min_samples_split, 2, whole=True)
        check_range("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        check_range("min_gain", self.min_gain, 0)
        check_range("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        check_range("confidence", self.confidence, 1e-12, 0.5)
        check_range("ccp_alpha", self.ccp_alpha, 0)
        check_range("validation_fraction", self.validation_fraction, 0.01, 0.99)


def _tree(root: Node, training: Training) -> Tree:
    table, settings = training.table, training.settings
    described = table.features, table.classes, settings.criterion, training.target_name, table.named
    return Tree(root, *described, smallest_to_share=settings.smallest_to_share)
