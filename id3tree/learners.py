"""The four classifiers and the two regressors. Each is the same `fit` and builder, with its own `Settings`."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ._support.arrays import Array
from ._support.checks import check_range
from .compact.look_ahead import look_ahead
from .compact.prices import Prices
from .compact.shrinkage import shrink_means, shrink_probabilities, with_costs
from .compact.worth import Worths
from .estimator import TreeClassifier, TreeLearner, relabel
from .evidence import Sample
from .growth.rows import Rows
from .growth.scheduler import Call
from .growth.settings import Branching, Settings
from .information import SQUARED_ERROR
from .inputs.target import to_numbers
from .predict import probabilities
from .pruning_methods import METHODS
from .ranges import ranges_of_leaves
from .targets import majority
from .training import Training
from .tree import Node, Stop, Tree


@dataclass(repr=False, eq=False)
class ID3Classifier(TreeClassifier):
    """The textbook's tree: unpruned, with a branch for each category. Those with no rows at a node share one branch.

    criterion: "information_gain"; "gain_ratio", for the best ratio among candidates of at least average gain; "gini";
        or "error", for misclassification error.
    max_depth, max_leaf_nodes, ccp_alpha: limits on the tree's size. `ccp_alpha` is the price of a leaf, or
        "cross_validation" to have it picked.
    min_samples_split, min_samples_leaf: the rows that a node needs to split, and that each leaf must hold.
    min_gain: what a split must score: its gain, or under the gain ratio its ratio.
    min_weight_fraction_leaf: the share of all the weight that two branches of a split must each hold.
    categorical: names or positions of numeric columns to treat as categories, or "all".
    identifiers: "drop" leaves out columns that only name rows; "keep" uses them.
    class_weight: "balanced", or a dict of class to weight.
    prefer: the class that wins a tie. By default it is the first of the tied classes.
    cutoff, positive: for two classes, predict `positive` wherever its probability is at least `cutoff`. By default
        `positive` is the rarer class.
    splits: splits chosen by hand, as a dict. A key is a path of branch numbers from the root, such as () or (0, 1).
        A value is a feature, (feature, threshold), (feature, set of the categories on the left), or None for a leaf.
    pruning: None; "cross_validation"; "pessimistic"; "chi_squared"; "cost_complexity"; or "reduced_error" or "early",
        which go by `fit`'s validation rows, or else hold out a `validation_fraction`.
    confidence, significance: how hard pessimistic and chi-squared pruning cut. Each needs its `pruning`.
    keep_ties: keep a subtree that only ties with a leaf on the validation rows.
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

    def settings(self) -> Settings:
        check_range("min_branch", self.min_branch, 1e-9)
        return replace(
            super().settings(),
            branching=Branching.MERGED_VALUES if self.group_values else Branching.EACH_VALUE,
            needs_gain=True,
            min_branch=self.min_branch,
            side_cap=25,
            choice_penalty=True,
            average_gain_slack=0.001,
            smallest_to_share=0.01,  # C4.5 stops early enough to follow small parts of rows
        )

    def weigh(self, training: Training) -> None:
        super().weigh(training)
        n_classes = np.count_nonzero(np.bincount(training.table.y[training.rows]))
        training.settings = replace(training.settings, side_share=0.1 / int(n_classes))

    def allowed_values(self) -> dict[str, tuple[str | None, ...]]:
        return super().allowed_values() | {"criterion": _IN_BITS}


@dataclass(repr=False, eq=False)
class CARTClassifier(TreeClassifier):
    """Breiman's tree: the Gini index, and two branches at every split. Categories go into the best two subsets.

    It is unpruned unless `ccp_alpha` or `pruning` is set. The parameters are those of `ID3Classifier`.
    """

    criterion: str = "gini"

    learns_missing: ClassVar[bool] = True

    def settings(self) -> Settings:
        return replace(super().settings(), branching=Branching.TWO_SUBSETS)


@dataclass(kw_only=True, repr=False, eq=False)
class _CountsEvidence(TreeLearner):
    """What the compact trees share. Their rules read a node's weight as a number of independent rows."""

    weights_are: str | None = None

    def scale_weights(self, training: Training) -> None:
        """So scale the weights, until they add up to the number of such rows that the training rows are worth."""
        if training.table.weights_are_counts and not training.sampling.correlation:
            return
        weights = np.ones(len(training.rows)) if training.weights is None else training.weights
        worth = Sample(training.table, training.rows).independent_rows()
        training.weights = weights * (worth / weights.sum())

    def allowed_values(self) -> dict[str, tuple[str | None, ...]]:
        choices = super().allowed_values()
        return choices | {"pruning": ("compact", *choices["pruning"]), "weights_are": (None, "counts", "relative")}


@dataclass(kw_only=True, repr=False, eq=False)
class CompactTreeClassifier(_CountsEvidence, TreeClassifier):
    """For real data: a small, accurate tree with sound probabilities, rare classes included, and no tuning.

    max_leaf_nodes: with compact pruning, the best tree of at most this size that it can find. It tries the splits
        of greatest information gain near the root, whatever the `criterion`.
    class_weight: changes the classes and probabilities of the leaves, and not the splits.
    pruning: "compact", which prices the tree in errors and bits; or any method of `ID3Classifier`.
    weights_are: "counts" of equal rows, or "relative", as in a survey. By default, whole numbers that include a 1 are
        counts, and any other sample weights are relative.
    The other parameters are those of `ID3Classifier`.
    """

    criterion: str = "gain_ratio"
    pruning: str | None = "compact"

    learns_missing: ClassVar[bool] = True

    @property
    def looks_ahead(self) -> bool:
        return "budget" in self.pruning_methods()

    def settings(self) -> Settings:
        settings = replace(super().settings(), branching=Branching.TWO_SUBSETS, needs_gain=True, choice_penalty=True)
        if self.looks_ahead:  # a lopsided split spends a leaf on few rows, so go by gain
            return replace(settings, criterion="information_gain")
        return replace(settings, ratio_offset=RATIO_OFFSET)

    def allowed_values(self) -> dict[str, tuple[str | None, ...]]:
        return super().allowed_values() | {"criterion": _IN_BITS}

    def apply_costs(self, training: Training, costs: Array) -> None:
        """Weighting a class adds no evidence about it. So the tree is grown without class weights, which come last."""
        super().apply_costs(training, (costs > 0).astype(float))
        training.costs = np.where(costs > 0, costs, 1)

    def recursion(self, rows: Rows, training: Training) -> Call[Node]:
        if training.choices.splits or not (self.looks_ahead and self.max_leaf_nodes):
            return super().recursion(rows, training)
        return look_ahead(rows, training.settings, Prices.for_training(rows.summary, training), self.max_leaf_nodes)

    def own_methods(self, asked: set[str | None]) -> set[str | None]:
        if asked >= {"compact", "best_first"}:  # the budget does both at once, by compact pruning's own prices
            return asked - {"compact", "best_first"} | {"budget"}
        return asked

    def finish(self, tree: Tree, training: Training) -> Tree:
        shrink_probabilities(tree)
        preferred = training.settings.preferred_class
        if training.costs is not None:
            tree = with_costs(tree, training.costs)
            if self.prefer is None:  # a cut-off flags a row that is exactly on it, so the costs must too
                preferred = int(training.costs.argmax())
        relabel(tree, majority(probabilities(tree), np.ones(len(tree.nodes)), preferred))
        return super().finish(tree, training)


@dataclass(kw_only=True, repr=False, eq=False)
class CARTRegressor(TreeLearner):
    """Breiman's regression tree: each split lowers the squared error most, and each leaf predicts its rows' mean.

    It is unpruned unless `ccp_alpha` or `pruning` is set. The parameters are those of `ID3Classifier` that do not
    concern classes. `min_gain` and `ccp_alpha` are mean squared errors.
    """

    criterion: str = SQUARED_ERROR

    learns_missing: ClassVar[bool] = True
    borrowed_rows: ClassVar[int] = 0  # for the range of each leaf, from the node above it

    def read_target(self, y: Any, n_rows: int) -> tuple[Array, Array]:
        return to_numbers(y, n_rows), np.empty(0)

    def settings(self) -> Settings:
        return replace(super().settings(), branching=Branching.TWO_SUBSETS)

    def allowed_values(self) -> dict[str, tuple[str | None, ...]]:
        choices = super().allowed_values()
        methods = tuple(name for name in choices["pruning"] if name is None or not METHODS[name].needs_classes)
        return choices | {"criterion": (SQUARED_ERROR,), "pruning": methods}

    def describe_leaves(self, tree: Tree, training: Training) -> None:
        super().describe_leaves(tree, training)
        stops = {node.stop for node in tree.nodes}
        if self.borrowed_rows or stops - {None, Stop.PURE}:  # a pure leaf's range is just its value
            y = training.table.y[training.rows]
            weights = np.ones(len(y)) if training.weights is None else training.weights
            tree.ranges = ranges_of_leaves(tree, training.leaves_in(tree), y, weights, self.borrowed_rows)


@dataclass(kw_only=True, repr=False, eq=False)
class CompactTreeRegressor(_CountsEvidence, CARTRegressor):
    """For real data: a small, accurate regression tree with no tuning.

    pruning: "compact", which keeps the splits that are worth what it takes to describe them; or any method of
        `CARTRegressor`, whose other parameters it shares.
    weights_are: as in `CompactTreeClassifier`.
    """

    criterion: str = SQUARED_ERROR
    pruning: str | None = "compact"

    borrowed_rows: ClassVar[int] = 10

    def settings(self) -> Settings:
        return replace(super().settings(), needs_gain=True, choice_penalty=True, min_branch=3)

    def own_methods(self, asked: set[str | None]) -> set[str | None]:
        return {"worth" if name == "compact" else name for name in asked}

    def finish(self, tree: Tree, training: Training) -> Tree:
        shrink_means(tree, Worths.for_training(training), training.leaves_in(tree), training.table.y[training.rows])
        return tree


_IN_BITS = ("information_gain", "gain_ratio")  # a penalty in bits can only be taken off a gain in bits

# The gain ratio favours lopsided splits, which tell little about most rows. The compact tree tempers it with this.
RATIO_OFFSET = 0.5

CLASSIFIERS: dict[str, type[TreeClassifier]] = {
    "id3": ID3Classifier,
    "c45": C45Classifier,
    "cart": CARTClassifier,
    "compact": CompactTreeClassifier,
}
REGRESSORS: dict[str, type[TreeLearner]] = {"cart": CARTRegressor, "compact": CompactTreeRegressor}


def name_of(model: TreeLearner) -> str:
    """As `--algorithm` takes it."""
    kinds = reversed([*CLASSIFIERS.items(), *REGRESSORS.items()])  # the compact regressor is a kind of CART's
    return next((name for name, kind in kinds if isinstance(model, kind)), "id3")
