"""The four classifiers. Each is the same `fit` and the same builder, with its own `Settings` and defaults."""

from dataclasses import KW_ONLY, dataclass, replace
from os import PathLike
from typing import Any, ClassVar

import numpy as np

from ._support.arrays import Array
from ._support.messages import check_range
from .estimator import TreeClassifier
from .growth.rows import Rows
from .growth.scheduler import Call
from .growth.settings import Branching, Settings
from .inputs.table import Table
from .inputs.target import to_weights
from .pruning.compact import Prices, minority_share, with_costs
from .pruning.draft import Decision
from .strategies import look_ahead
from .training import Training
from .tree import Node, Tree


@dataclass(repr=False, eq=False)
class ID3Classifier(TreeClassifier):
    """The textbook's tree: unpruned, with a branch for each category. Those with no rows at a node share one branch.

    criterion: "information_gain"; "gain_ratio", for the best ratio among candidates of at least average gain; "gini";
        or "error", for misclassification error.
    max_depth, max_leaf_nodes: limits on the tree's size.
    min_samples_split, min_samples_leaf: the rows that a node needs to split, and that each leaf must hold.
    min_gain: what a split must gain, in the criterion's units.
    min_weight_fraction_leaf: the share of all the weight that two branches of a split must each hold.
    categorical: names or positions of numeric columns to treat as categories, or "all".
    identifiers: "drop" leaves out columns that only name rows; "keep" uses them.
    class_weight: "balanced", or a dict of class to weight.
    prefer: the class that wins a tie. By default it is the first of the tied classes.
    splits: splits chosen by hand, as a dict. A key is a path of branch numbers from the root, such as () or (0, 1).
        A value is a feature, (feature, threshold), or None for a leaf.
    pruning: None; "pessimistic" (by `confidence`; lower prunes more); "reduced_error" or "early" (by `fit`'s validation
        rows, or else a `validation_fraction` held out); or "cost_complexity" (by `ccp_alpha`, which also asks for it).
    """

    criterion: str = "information_gain"


@dataclass(repr=False, eq=False)
class C45Classifier(TreeClassifier):
    """Quinlan's C4.5 with his defaults, as Weka's J48: the gain ratio, and pessimistic pruning.

    confidence: of pessimistic pruning; lower prunes more.
    group_values: let categories share a branch.
    min_branch: the weight that two branches of a split must each hold.
    The other parameters are those of `ID3Classifier`.
    """

    confidence: float = 0.25
    _: KW_ONLY
    group_values: bool = False
    min_branch: float = 2
    criterion: str = "gain_ratio"
    pruning: str | None = "pessimistic"

    def settings(self, n_classes: int) -> Settings:
        check_range("min_branch", self.min_branch, 1e-9)
        return replace(
            super().settings(n_classes),
            branching=Branching.MERGED_VALUES if self.group_values else Branching.EACH_VALUE,
            needs_gain=True,
            min_branch=self.min_branch,
            side_share=0.1 / n_classes,
            side_cap=25,
            choice_penalty=1,
            average_gain_slack=0.001,
            smallest_to_share=0.01,  # C4.5 stops early enough to follow small parts of rows
        )

    def choices(self) -> dict[str, tuple[str | None, ...]]:
        return super().choices() | {"criterion": _IN_BITS}


@dataclass(repr=False, eq=False)
class CARTClassifier(TreeClassifier):
    """Breiman's tree: the Gini index, and two branches at every split. Categories go into the best two subsets.

    It is unpruned unless `ccp_alpha` or `pruning` is set. The parameters are those of `ID3Classifier`.
    """

    criterion: str = "gini"

    def settings(self, n_classes: int) -> Settings:
        return replace(super().settings(n_classes), branching=Branching.TWO_SUBSETS)


@dataclass(kw_only=True, repr=False, eq=False)
class CompactTreeClassifier(TreeClassifier):
    """For real data: a small, accurate tree with sound probabilities, rare classes included, and no tuning.

    max_leaf_nodes: the best tree of at most this size that it can find, trying the splits of greatest
        information gain near the root, whatever the `criterion`.
    class_weight: changes the classes and probabilities of the leaves, and not the splits.
    pruning: "compact", which prices the tree in errors and bits; or any method of `ID3Classifier`.
    The other parameters are those of `ID3Classifier`.
    """

    criterion: str = "gain_ratio"
    pruning: str | None = "compact"
    confidence: float = 0.02

    missing_is_category: ClassVar[bool] = True

    def settings(self, n_classes: int) -> Settings:
        settings = replace(
            super().settings(n_classes), branching=Branching.TWO_SUBSETS, needs_gain=True, choice_penalty=1
        )
        if self.max_leaf_nodes and self.splits is None:  # a lopsided split spends a leaf on few rows, so go by gain
            return replace(settings, criterion="information_gain")
        return replace(settings, ratio_offset=RATIO_OFFSET)

    def choices(self) -> dict[str, tuple[str | None, ...]]:
        choices = super().choices()
        return choices | {"criterion": _IN_BITS, "pruning": ("compact", *choices["pruning"])}

    def prepare_rows(
        self, table: Table, rows: Array, weights: Array | None, sample_weight: Any = None, validation: Any = None
    ) -> Training:
        """Weighting a class adds no evidence about it. So the tree is grown without class weights, which come last."""
        if self.class_weight is None or weights is None:
            return super().prepare_rows(table, rows, weights, sample_weight, validation)
        evidence = None
        if sample_weight is not None:
            given = to_weights(sample_weight, np.size(sample_weight) if np.ndim(sample_weight) else rows.max() + 1)
            evidence = given[rows if table.source_rows is None or not np.ndim(sample_weight) else table.source_rows]
        training = super().prepare_rows(table, rows, evidence, None, validation)
        with_classes, without = (np.bincount(table.y[rows], w, len(table.classes)) for w in (weights, evidence))
        training.costs = np.where(
            without > 0, with_classes / with_classes.sum() / np.maximum(without / without.sum(), 1e-300), 1
        )
        return training

    def recursion(self, rows: Rows, training: Training) -> Call[Node]:
        if self.max_leaf_nodes is None or self.splits is not None:
            return super().recursion(rows, training)
        return look_ahead(rows, training.settings, Prices.for_training(rows.summary, training), self.max_leaf_nodes)

    def pruning_methods(self) -> list[str]:
        methods = super().pruning_methods()
        if self.max_leaf_nodes:  # the budget goes by the same prices as compact pruning, and takes its place
            return [name for name in methods if name not in ("compact", "best_first")] + ["budget"]
        return methods

    def prune(self, grown: Tree, training: Training, log: list[Decision] | None = None) -> Tree:
        tree = super().prune(grown, training, log)
        if training.costs is not None:
            tree = with_costs(tree, training.costs, training.settings.preferred_class)
        tree.shrinkage = BORROWED_ROWS / minority_share(grown.root.summary)
        return tree


_IN_BITS = ("information_gain", "gain_ratio")  # a penalty in bits can only be taken off a gain in bits

# The gain ratio favours lopsided splits, which tell little about most rows. The compact tree tempers it with this.
RATIO_OFFSET = 0.5
# Each node borrows probabilities from its parent: as many rows as would hold this many outside the largest class.
BORROWED_ROWS = 2

CLASSIFIERS: dict[str, type[TreeClassifier]] = {
    "id3": ID3Classifier,
    "c45": C45Classifier,
    "cart": CARTClassifier,
    "compact": CompactTreeClassifier,
}


def load(path: str | PathLike[str]) -> TreeClassifier:
    """Open a model written by `save`. The file is only data: loading it runs no code."""
    from .export.modelfile.reading import read_model

    kinds = {kind.__name__: kind for kind in CLASSIFIERS.values()}
    tree, kind, params = read_model(path, {name: list(kind._defaults()) for name, kind in kinds.items()})
    model = kinds[kind](**params)
    model.adopt(tree)
    return model
