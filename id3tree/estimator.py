"""Fitting, which is the same for every learner. It has three steps:

    prepare   read the table, and settle the rows and the settings   gives a `Training`
    grow      call the builder                                       gives the unpruned `Tree`
    prune     cut it back, if the learner is asked to                gives the final `Tree`

Cross-validation, plots and teaching call the same steps one at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from operator import attrgetter
from typing import Any, ClassVar, Self

import numpy as np

from ._support.arrays import Array
from ._support.checks import check_range
from ._support.notices import listing, notice
from .builder import id3
from .chosen_splits import Choices, as_chosen, checked_choices, make_room
from .evidence import Sample
from .frequencies import holds_frequencies
from .gaps import missing_shares
from .growth.rows import Rows, root_rows
from .growth.scheduler import Call, no_garbage_collection, run
from .growth.settings import Branching, Settings
from .information import TIE
from .inputs.columns import Coded
from .inputs.source import to_source
from .inputs.table import Table, check_not_empty, to_table
from .inputs.target import Labels, target_name, to_classes, to_labels
from .inputs.weights import class_costs, labelled_rows, sample_weights, weights_name
from .leaf_limit import Leaders, within_limit
from .parameters import Parameters
from .predict import probabilities
from .pruning.choose_alpha import TestedTree, cut_at, score_alphas, tested_tree
from .pruning.cost_complexity import PruningPath, pruning_path
from .pruning.draft import Decision, Draft
from .pruning_methods import METHODS
from .training import Training, hands
from .tree import Node, Sampling, Stop, Tree, class_position, rarest

_CELLS_AT_ONCE = 2_000_000  # of the trees that are grown together; more would take memory and save no time


@dataclass(kw_only=True, repr=False, eq=False)
class TreeLearner(Parameters):
    """A classifier or a regressor."""

    learns_missing: ClassVar[bool] = False  # whether a split learns where missing values go, so that rows stay whole

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, validation: Any = None, group_by: Any = None) -> Self:
        """Grow the tree, and prune it if asked to.

        validation: `(X, y)`, for pruning by validation rows; or `(X, y, sample_weight)`.
        group_by: a column's name, or a value for each row, that says which rows belong together.
        """
        training = self.prepare(X, y, sample_weight, validation, group_by)
        with no_garbage_collection():
            (grown,) = self.grow([training])
            self.adopt(self.prune(grown, training), training)
            del training  # free the folds' trees now, so that the garbage collector need not scan them
        return self

    def prepare(
        self, X: Any, y: Any, sample_weight: Any = None, validation: Any = None, group_by: Any = None
    ) -> Training:
        """The first step, for all the rows of a table."""
        table = self.read_table(X, y, sample_weight, group_by)
        training = self.prepare_rows(table, np.arange(len(table.y)), validation)
        training.target_name = target_name(y, "class" if len(table.classes) else "value")
        self._notice_frequencies(training)
        if isinstance(y, Labels) and not len(table.classes):
            training.target_unit = y.unit
        if table.weights is not None:
            training.sampling = replace(training.sampling, weights_name=weights_name(sample_weight))
        return training

    def grow(self, trainings: Iterable[Training]) -> Iterator[Tree]:
        """The second step: an unpruned tree for each training, all on one table. It also grows their own `folds`.

        Several trees are grown at once. The later ones wait until they are asked for, to save memory.
        """
        queue = ((one, training) for training in trainings for one in (*training.folds, training))
        for first in queue:
            at_once = max(1, _CELLS_AT_ONCE // first[0].table.codes.size)
            together, owners = zip(first, *islice(queue, at_once - 1))
            for training, owner, tree in zip(together, owners, self._grow_together(together)):
                if training is owner:
                    yield tree
                else:
                    owner.fold_trees[training] = self.finish(tree, training)

    def _grow_together(self, trainings: Sequence[Training]) -> list[Tree]:
        """Trees with the same settings begin in one batch of rows, so each pass of the search serves them all."""
        calls: list[Call[Node]] = []
        for settings, group in groupby(trainings, attrgetter("settings")):
            alike = list(group)
            samples = [(training.rows, training.weights) for training in alike]
            calls += map(self.recursion, root_rows(alike[0].table, settings, samples), alike)
        return list(map(_tree, run(calls), trainings))

    def prune(self, grown: Tree, training: Training, log: list[Decision] | None = None) -> Tree:
        """The third step. Each decision is added to the `log`, if there is one."""
        return self.finish(self._cut_back(grown, training, log), training)

    def adopt(self, tree: Tree, training: Training | None = None) -> None:
        """Make a finished tree this model's own. Given its training, it keeps what it needs to know of the rows."""
        if training is not None:
            self.describe_leaves(tree, training)
            self.alpha_scores_ = training.alpha_scores
            tree.chosen_alpha = training.alpha if training.alpha_scores else None
            tree.target_unit = training.target_unit
            tree.missing_shares = missing_shares(training.table, tree)
            tested = tree.tested_columns() | (tree.grown.tested_columns() if tree.grown else set())
            tree = tree.with_features([training.table.described(at, at in tested) for at in range(len(tree.features))])
        self.tree_ = tree
        self.n_features_in_ = len(tree.features)
        if not tree.is_regression:
            self.classes_ = tree.classes
        vars(self).pop("feature_names_in_", None)
        if tree.named and all(isinstance(feature.name, str) for feature in tree.features):
            self.feature_names_in_ = np.array([feature.name for feature in tree.features], object)

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Each `ccp_alpha` at which this learner's tree shrinks, with the leaves and the training error left."""
        training = self.prepare(X, y, sample_weight)
        (grown,) = self.grow([training])
        return pruning_path(_before_alpha(grown, training).root, grown.protected())

    def _notice_frequencies(self, training: Training) -> None:
        table = training.table
        holds_rows_out = training.folds or training.held_out or self.ccp_alpha == "cross_validation"
        took_as_relative = not table.weights_are_counts and getattr(self, "weights_are", "") is None
        if not ((holds_rows_out or took_as_relative) and holds_frequencies(table)):
            return
        if took_as_relative:
            notice("this looks like a table of frequencies: if its weights count cases, set weights_are to 'counts'")
        if holds_rows_out:
            notice(
                "this pruning holds out whole rows, and so cuts too much from a table of frequencies: "
                "give each case a row of its own, or prune in another way"
            )

    def _cut_back(self, grown: Tree, training: Training, log: list[Decision] | None = None) -> Tree:
        if training.params["ccp_alpha"] == "cross_validation" and not training.alpha_scores:
            path = pruning_path(_before_alpha(grown, training).root, grown.protected())
            training.alpha_scores = score_alphas(path, list(self._tested_trees(training)))
        return _pruned(grown, training, training.methods, log) if training.methods else grown

    def _tested_trees(self, training: Training) -> Iterator[TestedTree]:
        """For each fold, all that `fit` does up to cost-complexity pruning; and the errors on that fold's rows."""
        table = training.table
        rows = training.rows if training.held_out is None else np.union1d(training.rows, training.held_out[0])
        hand = hands(table, rows)
        folds = [self.prepare_rows(table, rows[hand != at], training.validation) for at in range(hand.max() + 1)]
        for fold in folds:
            fold.choices = replace(training.choices, is_strict=False)
        for at, (grown, fold) in enumerate(zip(self.grow(folds), folds)):
            tree = _before_alpha(grown, fold)
            alphas = cut_at(tree, grown.protected())  # before `finish`, which may change what a node gets wrong
            yield tested_tree(self.finish(tree, fold), alphas, fold, rows[hand == at], training)

    # The parts of those steps. One learner differs from another by changing some of them.

    def read_table(self, X: Any, y: Any, sample_weight: Any = None, group_by: Any = None) -> Table:
        self.check_params()
        source = to_source(X)
        check_not_empty(source)
        labels, classes = self.read_target(y, source.n_rows)
        weights = sample_weights(sample_weight, source.n_rows)
        return to_table(
            source,
            labels,
            classes,
            weights,
            self.categorical,
            drop_identifiers=self.identifiers == "drop",
            missing_as_category=self.learns_missing,
            group_by=group_by,
            weights_are=getattr(self, "weights_are", None),
        )

    def read_target(self, y: Any, n_rows: int) -> tuple[Coded | Array, Array]:
        """The labels and the classes. A regressor gives the numbers instead, and no classes."""
        labels = to_labels(y, n_rows)
        return labels, to_classes(labels)

    def prepare_rows(self, table: Table, rows: Array, validation: Any = None) -> Training:
        """For some rows of a table, such as a fold's."""
        if validation is not None:
            if not self.needs_validation:
                ways = " or ".join(f"pruning={name!r}" for name, method in METHODS.items() if method.needs_validation)
                raise ValueError(f"validation rows are used only with {ways}")
            labelled_rows(validation, "validation")  # to check its form before any work
        weights = Sample(table, rows).weights
        training = Training(table, self.params_in_use(), self.settings(), rows, weights, validation=validation)
        training.methods = self.pruning_methods()
        training.choices = Choices(checked_choices(self.splits), is_strict=len(rows) == len(table.y))
        self.weigh(training)
        training.is_fold = len(training.rows) < len(table.y)
        self.scale_weights(training)
        if self.needs_validation and validation is None:
            training.hold_out(self.validation_fraction)
        if self.min_weight_fraction_leaf:
            weight = len(training.rows) if training.weights is None else float(training.weights.sum())
            min_branch = max(training.settings.min_branch, self.min_weight_fraction_leaf * weight)
            training.settings = replace(training.settings, min_branch=min_branch)
        if any(METHODS[name].needs_folds for name in training.methods):
            training.deal_folds()
        return training

    def weigh(self, training: Training) -> None:
        """Note how a new training's rows are weighed and grouped. A classifier adds what depends on the classes."""
        table = training.table
        weights_are = None
        if table.weights is not None:
            weights_are = "counts" if table.weights_are_counts else "relative"
        group_name = None if table.groups is None else table.groups.name
        correlation = Sample(table, training.rows).correlation()
        training.sampling = Sampling(weights_are, group_name=group_name, correlation=correlation)

    def scale_weights(self, training: Training) -> None:
        """C4.5's rules and the χ² test read a weight as a number of rows. Those that average less than 1 cannot be."""
        counts_rows = training.settings.choice_penalty or any(METHODS[name].counts_rows for name in training.methods)
        if training.weights is not None and counts_rows:
            training.weights = training.weights / min(1.0, training.weights.mean())

    def settings(self) -> Settings:
        """How the builder is to grow the tree."""
        max_depth = self.max_depth
        at_max_depth = Stop.MAX_DEPTH
        if self.max_leaf_nodes and self.pruning_methods()[0] in ("best_first", "budget") and not self.splits:
            deepest = max(self.max_leaf_nodes - 1, 1)  # no tree with so few leaves goes deeper
            if max_depth is None or deepest < max_depth:
                max_depth = deepest
                at_max_depth = Stop.MAX_LEAVES
        return Settings(
            criterion=self.criterion,
            max_depth=max_depth,
            at_max_depth=at_max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            min_gain=self.min_gain,
            learns_missing=self.learns_missing,
        )

    def recursion(self, rows: Rows, training: Training) -> Call[Node]:
        """The call that grows the tree from its root's rows."""
        if training.choices.splits:
            return self._with_choices(rows, training)
        if self.max_leaf_nodes and training.methods[:1] == ["best_first"]:
            return within_limit(rows, training.settings, Leaders(self.max_leaf_nodes))
        return id3(rows, training.settings)

    def _with_choices(self, rows: Rows, training: Training) -> Call[Node]:
        """A path names a node of the tree that the user saw, which is the pruned tree of all the choices above it."""
        earlier, last = training.choices.divided()
        if not training.methods or () in last.splits:
            return as_chosen(rows, training.settings, training.choices)
        before = training.with_choices(earlier)
        (grown,) = self.grow([before])
        return as_chosen(rows, training.settings, last, seen=self._cut_back(grown, before).root)

    def finish(self, tree: Tree, training: Training) -> Tree:
        """Settle what each node predicts, where that is not simply its majority class or its mean."""
        return tree

    def describe_leaves(self, tree: Tree, training: Training) -> None:
        """Keep what the table of leaves needs, and the nodes do not hold. Only a fitted model's tree needs this."""
        if tree.sampling.weights_are or tree.sampling.group_name is not None:
            tree.evidence = Sample(training.table, training.rows).of_leaves(training.leaves_in(tree), len(tree.nodes))

    @property
    def ccp_alpha_(self) -> float:
        """The alpha that the tree was pruned with, even if it was cross-validation that picked it."""
        return float(self.ccp_alpha) if self.tree_.chosen_alpha is None else self.tree_.chosen_alpha


@dataclass(kw_only=True, repr=False, eq=False)
class TreeClassifier(TreeLearner):
    """What a target of classes adds: their weights, their probabilities, and the cut-off between two of them."""

    class_weight: Any = None
    prefer: Any = None
    cutoff: float | None = None
    positive: Any = None
    confidence: float | None = None
    significance: float | None = None

    def predict_proba(self, X: Any) -> Array:
        """(rows, classes): the probability of each class, in the order of `classes_`."""
        return self._predictor.probabilities.take(self.apply(X), axis=0)

    def weigh(self, training: Training) -> None:
        super().weigh(training)
        table = training.table
        if self.prefer is not None:
            preferred = class_position(table.classes, self.prefer, "prefer")
            training.settings = replace(training.settings, preferred_class=preferred)
        if self.cutoff is not None and len(table.classes) != 2:
            raise ValueError(f"a cutoff needs two classes, but the classes are {listing(table.classes.tolist())}")
        if self.positive is not None:
            training.positive = class_position(table.classes, self.positive, "positive")
        elif self.cutoff is not None:
            training.positive = rarest(np.bincount(table.y, minlength=2))
        if self.class_weight is not None:
            y = table.y[training.rows]
            self.apply_costs(training, class_costs(table.classes, y, training.weights, self.class_weight))

    def apply_costs(self, training: Training, costs: Array) -> None:
        """A row weighs its own weight times its class's. One that then weighs nothing is left out."""
        weights = costs[training.table.y[training.rows]] * (1 if training.weights is None else training.weights)
        training.rows = training.rows[weights > 0]
        training.weights = sample_weights(weights[weights > 0])
        training.sampling = replace(training.sampling, class_weights=np.where(costs > 0, costs, 1))

    def finish(self, tree: Tree, training: Training) -> Tree:
        tree.positive = training.positive
        tree.cutoff = self.cutoff
        if tree.cutoff is not None and tree.positive is not None:
            is_flagged = probabilities(tree)[:, tree.positive] >= tree.cutoff - TIE
            relabel(tree, np.where(is_flagged, tree.positive, 1 - tree.positive))
        return tree

    def check_params(self) -> None:
        for name, greatest in ("cutoff", 1), ("confidence", 0.5), ("significance", 1):
            if getattr(self, name) is not None:
                check_range(name, getattr(self, name), 1e-12, greatest)
        super().check_params()


def relabel(tree: Tree, labels: Array) -> None:
    for node, label in zip(tree.nodes, labels.tolist()):
        if label != node.label:
            node.summary = replace(node.summary.by_class, label=label)


def _tree(root: Node, training: Training) -> Tree:
    table = training.table
    settings = training.settings
    if training.is_fold and settings.branching is Branching.EACH_VALUE:
        training.forget_other_rows(root)
    tree = Tree(
        root,
        table.features,
        table.classes,
        settings.criterion,
        training.target_name,
        table.named,
        learns_missing=settings.learns_missing,
        smallest_to_share=settings.smallest_to_share,
        sampling=training.sampling,
    )
    if training.choices.splits and training.params["max_leaf_nodes"]:
        make_room(tree, training.params["max_leaf_nodes"], training.choices.is_strict)
    return tree


def _before_alpha(grown: Tree, training: Training) -> Tree:
    return _pruned(grown, training, [name for name in training.methods if name != "cost_complexity"])


def _pruned(grown: Tree, training: Training, methods: list[str], log: list[Decision] | None = None) -> Tree:
    draft = Draft(grown, log)
    for name in methods:
        METHODS[name].prune(draft, training)
    return draft.finish()
