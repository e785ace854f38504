"""Fitting, which is the same for every classifier: read the table, grow the tree, prune it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ._support.arrays import Array
from ._support.messages import check_choice, check_range
from .builder import id3
from .growth.rows import Rows, root_rows
from .growth.rules import Rules
from .growth.scheduler import Call, run
from .information import IMPURITIES
from .inputs.columns import MISSING
from .inputs.frame import to_source
from .inputs.table import Table, check_not_empty, to_table
from .inputs.target import class_positions, row_weights, target_name, to_classes, to_labels
from .model import Model
from .predict.predictor import Predictor
from .predict.routing import leaves_of
from .pruning.best_first import keep_best_first
from .pruning.cost_complexity import PruningPath, prune_cost_complexity, pruning_path
from .pruning.draft import Decision, Draft
from .pruning.pessimistic import prune_pessimistic
from .pruning.validation import Validation, hold_out, prune_early, prune_reduced_error
from .tree import Node, Stop, Tree, class_position

BY_VALIDATION = {"reduced_error": prune_reduced_error, "early": prune_early}


@dataclass(eq=False)
class Training:
    """What one tree is learned from."""

    table: Table
    rules: Rules
    rows: Array  # positions in the table
    weights: Array | None
    target: str = "class"
    validation: tuple[Any, Any] | None = None  # the user's own validation rows, as (X, y)
    held_out: tuple[Array, Array | None] | None = None  # or else rows of the table, and their weights
    costs: Array | None = None  # class weights that are left until the tree has been grown and pruned

    def root_rows(self) -> Rows:
        return root_rows(self.table, self.rules, [(self.rows, self.weights)])[0]

    def validation_on(self, grown: Tree) -> Validation:
        if self.held_out:
            rows, weights = self.held_out
            matrix = np.array([self.table.column(at, rows) for at in range(len(grown.features))]).T
            return Validation(
                leaves_of(grown, matrix), self.table.y[rows], np.ones(len(rows)) if weights is None else weights
            )
        assert self.validation is not None
        leaves = Predictor(grown).leaves(self.validation[0])
        labels = to_labels(self.validation[1], len(leaves))
        classes = class_positions(labels, grown.classes)
        if (classes == MISSING).all():  # every subtree would then tie with a leaf, and be cut
            raise ValueError("no validation row has a label that the training rows have")
        return Validation(leaves, classes, (labels.codes != MISSING).astype(float))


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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, validation: tuple[Any, Any] | None = None) -> Self:
        """Grow the tree, and prune it if asked to. `validation` is `(X, y)`, for pruning by validation rows."""
        training = self._training(X, y, sample_weight, validation)
        (root,) = run([self._grow(training.root_rows(), training)])
        self._adopt(self._finish(root, training))
        return self

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Each `ccp_alpha` at which the unpruned tree shrinks, with the leaves and the training error rate left."""
        tree = (
            self._unfitted_copy()
            .set_params(pruning=None, ccp_alpha=0.0, max_leaf_nodes=None)
            .fit(X, y, sample_weight)
            .tree_
        )
        return pruning_path((tree.grown or tree).root)

    def _grow(self, rows: Rows, training: Training) -> Call[Node]:
        if self.splits is None:
            return id3(rows, training.rules)
        from .strategies.chosen import as_chosen, checked_choices

        return as_chosen(rows, training.rules, checked_choices(self.splits))

    def _rules(self, n_classes: int) -> Rules:
        """How this classifier grows a tree. The other classifiers change some of these."""
        max_depth, at_max_depth = self.max_depth, Stop.MAX_DEPTH
        if self.max_leaf_nodes and self.pruning in (None, "compact") and not (self.ccp_alpha or self.splits):
            deepest = max(self.max_leaf_nodes - 1, 1)  # no tree with so few leaves goes deeper
            if max_depth is None or deepest < max_depth:
                max_depth, at_max_depth = deepest, Stop.MAX_LEAVES
        return Rules(
            criterion=self.criterion,
            max_depth=max_depth,
            at_max_depth=at_max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            min_gain=self.min_gain,
        )

    def _finish(self, root: Node, training: Training, log: list[Decision] | None = None) -> Tree:
        """The tree for a grown root, pruned. Each decision of pruning is added to the `log`, if there is one."""
        table, rules = training.table, training.rules
        tree = Tree(
            root,
            table.features,
            table.classes,
            rules.criterion,
            training.target,
            table.named,
            smallest_to_share=rules.smallest_to_share,
        )
        if not (self.pruning or self.ccp_alpha or self.max_leaf_nodes):
            return tree
        draft = Draft(tree, log)
        if self.pruning == "pessimistic":
            prune_pessimistic(draft, self.confidence, training.root_rows())
        if self.pruning in BY_VALIDATION:
            BY_VALIDATION[self.pruning](draft, training.validation_on(tree))
        if self.pruning == "cost_complexity" or self.ccp_alpha:
            prune_cost_complexity(draft, self.ccp_alpha)
        self._prune_last(draft, training)
        return draft.finish()

    def _prune_last(self, draft: Draft, training: Training) -> None:
        if self.max_leaf_nodes:
            keep_best_first(draft, self.max_leaf_nodes)

    def _training(self, X: Any, y: Any, sample_weight: Any, validation: tuple[Any, Any] | None = None) -> Training:
        self._check_validation(validation)
        table = self._table(X, y, sample_weight, self.class_weight)
        training = self._training_on(table, np.arange(len(table.y)), table.weights, sample_weight, validation)
        training.target = target_name(y)
        return training

    def _table(self, X: Any, y: Any, sample_weight: Any, class_weight: Any, missing_as_category: bool = False) -> Table:
        self._check_params()
        source = to_source(X)
        check_not_empty(source)
        labels = to_labels(y, source.n_rows)
        classes, weights = to_classes(labels), row_weights(labels, sample_weight, class_weight)
        return to_table(
            source, labels, classes, weights, self.categorical, self.identifiers == "drop", missing_as_category
        )

    def _training_on(
        self, table: Table, rows: Array, weights: Array | None, sample_weight: Any = None, validation: Any = None
    ) -> Training:
        """For some rows of a table, whose `weights` include both the user's `sample_weight` and any class weights."""
        rules = self._rules(int(np.count_nonzero(np.bincount(table.y[rows]))))
        if weights is not None and (rules.choice_penalty or self.pruning == "pessimistic"):
            # These rules read a weight as a number of rows. Weights that average less than 1 can only be relative.
            weights = weights / min(1.0, weights.mean())
        training = Training(table, rules, rows, weights, validation=validation)
        if self.pruning in BY_VALIDATION and validation is None:
            held = hold_out(table, rows, weights, self.validation_fraction)
            training.held_out = rows[held], None if weights is None else weights[held]
            training.rows, training.weights = rows[~held], None if weights is None else weights[~held]
        if self.min_weight_fraction_leaf:
            weight = len(training.rows) if training.weights is None else float(training.weights.sum())
            training.rules = replace(rules, min_branch=max(rules.min_branch, self.min_weight_fraction_leaf * weight))
        if self.prefer is not None:
            training.rules = replace(
                training.rules, preferred_class=class_position(table.classes, self.prefer, "prefer")
            )
        return training

    def _choices(self) -> dict[str, tuple[str | None, ...]]:
        methods = (None, "pessimistic", *BY_VALIDATION, "cost_complexity")
        return {"criterion": tuple(IMPURITIES), "identifiers": ("drop", "keep"), "pruning": methods}

    def _check_validation(self, validation: object) -> None:
        if validation is not None and self.pruning not in BY_VALIDATION:
            raise ValueError("validation rows are used only with pruning='reduced_error' or pruning='early'")
        if validation is not None and not (isinstance(validation, tuple | list) and len(validation) == 2):
            raise ValueError("validation must be a pair: (X, y)")

    def _check_params(self) -> None:
        for name, choices in self._choices().items():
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
