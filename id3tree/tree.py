"""A tree and its parts. Growing, pruning and loading all make these dataclasses, and everything else reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from math import isclose
from typing import Any, ClassVar

import numpy as np

from ._support.arrays import Array
from ._support.language import say
from ._support.notices import listing
from .information import IMPURITIES, SQUARED_ERROR, TIE, entropy
from .inputs.features import Feature, Value
from .inputs.frame import Name
from .targets import Mean, Summary


class Stop(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    EMPTY = "empty"
    INSEPARABLE = "inseparable"  # no feature offers a split: the textbook's "no attributes left"
    MAX_DEPTH = "max_depth"
    MAX_LEAVES = "max_leaves"
    TOO_FEW_ROWS = "too_few_rows"
    NO_CANDIDATE = "no_candidate"  # stands for INSEPARABLE and NO_GAIN where branches have a least size, as in C4.5
    NO_GAIN = "no_gain"  # the settings need gain, and no split has any
    LOW_GAIN = "low_gain"
    PRUNED = "pruned"
    RAISED = "raised"  # it was a leaf already when pruning sent it more rows
    CHOSEN = "chosen"
    CHANCE = "chance"  # only at the root: no tree showed more than chance would
    IMPORTED = "imported"  # another program grew the tree, and does not say why

    @property
    def reason(self) -> str:
        return say(f"stop.{self}")


@dataclass(slots=True)
class ThresholdSplit:
    """Numbers up to `threshold` take branch 0, and greater ones branch 1."""

    feature: Name
    column: int
    gain: float  # on the rows that it was chosen for; pruning may send it more
    threshold: float
    margin: float  # between the training values on either side: how far the threshold may be rounded in print
    default: int = 0  # the branch that a missing value takes: the heaviest, unless the split `learns_missing`
    chosen: bool = False  # by the user, and not by the search
    penalty: float = 0.0  # already taken off the gain
    choice_bits: float = 0.0  # what the penalty is for: log₂ of the number of splits that this was picked from
    learns_missing: bool = False  # whether the search picked the `default`, for training rows that had no value
    settled: bool = False  # it stood before the user made a choice elsewhere, which must not change it
    printed: float | None = None  # in an imported tree, whose margins are unknown: the threshold as people read it
    n_branches: ClassVar[int] = 2

    @property
    def is_on_missing(self) -> bool:
        """Whether it asks only if there is a value. Every number then takes branch 0, and a missing one branch 1."""
        return self.threshold == np.inf

    def branch(self, value: float) -> int:
        return self.default if value != value else int(value > self.threshold)  # NaN alone differs from itself


@dataclass(slots=True)
class CategorySplit:
    """Each category takes the branch that `branch_of` gives for its code, that is, its position in `categories`."""

    feature: Name
    column: int
    gain: float
    categories: tuple[Value, ...] = field(repr=False)
    branch_of: dict[int, int]
    n_branches: int
    has_empty_branch: bool  # whether the last branch is for the categories that no row here had
    default: int = 0  # a never-seen value takes it too
    chosen: bool = False
    penalty: float = 0.0
    choice_bits: float = 0.0
    learns_missing: bool = False  # only ordered categories need this; among others, missing is one more category
    settled: bool = False
    _groups: list[tuple[Value, ...]] | None = field(default=None, init=False, repr=False, compare=False)
    threshold: ClassVar[None] = None

    @property
    def groups(self) -> list[tuple[Value, ...]]:
        """The categories of each branch but the empty one."""
        if self._groups is None:
            groups: list[list[Value]] = [[] for _ in range(self.n_branches - self.has_empty_branch)]
            for code, branch in sorted(self.branch_of.items()):
                groups[branch].append(self.categories[code])
            self._groups = list(map(tuple, groups))
        return self._groups

    @property
    def is_on_missing(self) -> bool:
        return self.learns_missing and not self.groups[1]

    @property
    def otherwise(self) -> int:
        """The branch of a category that the table had, but no row here."""
        return self.n_branches - 1 if self.has_empty_branch else self.default

    def branch(self, code: float) -> int:
        return self.default if code != code else self.branch_of.get(int(code), self.otherwise)


Split = ThresholdSplit | CategorySplit


@dataclass(frozen=True, slots=True)
class Candidate:
    """How one feature's best split of a node scored."""

    feature: Name
    column: int
    gain: float  # the fall in the criterion's impurity, less any penalty
    split_information: float | None  # None unless the criterion is the gain ratio
    merit: float | None  # what the criterion compared; None if below-average gain put it out of the running

    @property
    def gain_ratio(self) -> float | None:
        if not self.split_information:
            return self.split_information
        return self.gain / self.split_information


@dataclass(slots=True, eq=False, repr=False)
class Candidates:
    """The candidates at one node, in column order. Each is made from the search's scores when someone looks."""

    names: list[Name]  # of the features
    all_scores: Array  # (nodes, 1 or 3, features): gain, then any split information and merit; -inf for none
    at: int  # this node's place among those

    @property
    def scores(self) -> Array:
        return np.asarray(self.all_scores[self.at])

    def merit(self, column: int) -> float:
        """What the criterion compared: the gain, or the gain ratio."""
        return float(self.all_scores[self.at, -1, column])

    def __iter__(self) -> Iterator[Candidate]:
        for column, (gain, *others) in enumerate(self.scores.T.tolist()):
            split_information, merit = others or (None, gain)
            if gain >= 0:
                yield Candidate(self.names[column], column, gain, split_information, merit if merit >= 0 else None)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.scores[0] >= 0))

    def __getitem__(self, at: int) -> Candidate:
        return list(self)[at]

    def __repr__(self) -> str:
        return repr(list(self))


@dataclass(slots=True)
class Pruning:
    """The estimates that decided a node's fate. Lower is better."""

    method: str
    as_leaf: float
    as_subtree: float
    outcome: str  # "kept", "cut" to a leaf, or "raised": its heaviest child took its place
    as_raised: float | None = None


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """A leaf has a reason to `stop`. Any other node has a `split`, and a subtree on each of its `branches`."""

    summary: Summary  # of its training rows
    depth: int
    stop: Stop | None = None
    candidates: Candidates | tuple[()] = ()  # () if the node was not searched
    split: Split | None = None
    pruning: Pruning | None = None
    number: int = 0  # its position in the tree's `nodes`
    origin: int = 0  # its number in the tree as it was grown, before any pruning
    branches: Sequence["Node"] = ()

    def divide(self, split: Split, branches: Sequence["Node"]) -> "Node":
        """Give the node a split and its subtrees. Of equally heavy branches, the first counts as the heaviest."""
        self.stop = None
        self.split = split
        self.branches = branches
        to_beat = 0.0
        for at, branch in enumerate(branches):
            weight = branch.summary.weight
            if weight > to_beat and not split.learns_missing:
                split.default = at
                to_beat = weight + TIE * self.summary.weight
            elif not weight:
                branch.summary.by_class.label = self.label  # an empty leaf has nothing else to go by
        return self

    def as_leaf(self, stop: Stop) -> "Node":
        self.stop = stop
        self.split = None
        self.branches = ()
        return self

    @property
    def children(self) -> list[int]:
        """The numbers of the `branches`."""
        return [branch.number for branch in self.branches]

    @property
    def weight(self) -> float:
        return self.summary.weight

    @property
    def rows(self) -> float:
        return self.summary.rows

    @property
    def errors(self) -> float:
        """The training weight that it gets wrong as a leaf."""
        return self.summary.loss

    @property
    def counts(self) -> Array:
        return self.summary.by_class.counts

    @property
    def class_rows(self) -> Array:
        return self.summary.by_class.class_rows

    @property
    def label(self) -> int:
        return self.summary.by_class.label

    @property
    def entropy(self) -> float:
        return float(entropy(self.counts))

    @property
    def mean(self) -> float:
        return self.summary.by_number.mean

    @property
    def squared_error(self) -> float:
        return self.summary.by_number.squared_error

    @property
    def reason(self) -> str:
        """Why it is a leaf, in words."""
        assert self.stop is not None
        has_one_number = self.stop is Stop.PURE and isinstance(self.summary, Mean)
        return say("stop.one_number") if has_one_number else self.stop.reason

    def subtree(self) -> list["Node"]:
        """This node and all below it, breadth-first."""
        nodes = [self]
        for node in nodes:
            nodes += node.branches
        return nodes

    def leaves(self) -> list["Node"]:
        return [node for node in self.subtree() if not node.split]

    def __repr__(self) -> str:
        kind = f"split={self.split}, children={self.children}" if self.split else f"stop={str(self.stop)!r}"
        return f"Node(number={self.number}, summary={self.summary}, {kind})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle and copy get a flat list, since they would overflow the stack on a deep tree."""
        names = [field.name for field in fields(self) if field.name != "branches"]
        flat = [([getattr(node, name) for name in names], len(node.branches)) for node in self.subtree()]
        return _linked, (flat,)


def _linked(flat: list[tuple[list[Any], int]]) -> Node:
    """The root of a tree, given each node's fields and its number of branches, breadth-first."""
    nodes = [Node(*values) for values, _ in flat]
    first_child = 1
    for node, (_, n_branches) in zip(nodes, flat):
        node.branches = nodes[first_child : first_child + n_branches] or ()
        first_child += n_branches
    return nodes[0]


def class_position(classes: Array, label: object, option: str) -> int:
    """Where a class that the user named is. On the command line it can only be named by its text."""
    known = classes.tolist()
    alike = [str(label).casefold() == str(other).casefold() for other in known]
    for found in ([label == other for other in known], alike):
        if found.count(True) == 1:
            return found.index(True)
    raise ValueError(f"{option} is {label!r}, but the classes are {listing(known)}")


def rarest(class_rows: Array) -> int:
    """The class that is usually the one of interest. Of equally rare classes it is the last, such as "yes" or 1."""
    return len(class_rows) - 1 - int(class_rows[::-1].argmin())


@dataclass(frozen=True, eq=False)
class Sampling:
    """How the training rows differ from independent rows of equal weight. `evidence.py` has the terms."""

    weights_are: str | None = None  # "counts" or "relative"; None if there were no sample weights
    weights_name: str | None = None  # their column, if it is known
    class_weights: Array | None = None  # (classes,): what the sample weights were multiplied by, before growing
    group_name: Name | None = None
    correlation: float = 0.0  # of the targets within a group


COVERAGES = (0.5, 0.8, 0.9)  # of the ranges that a regression tree keeps


@dataclass(eq=False, repr=False)
class Tree:
    """A root, and what is needed to read it."""

    root: Node
    features: list[Feature]
    classes: Array  # empty if the target is numbers
    criterion: str = "information_gain"
    target_name: str = "class"
    named: bool = False  # whether the training columns had names of their own
    shrinkage: float = 0.0  # how strongly a compact tree pulls each node's prediction towards its parent's
    learns_missing: bool = False  # this and the next are as in the settings that it was grown by
    smallest_to_share: float = 1.0
    costs: Array | None = None  # (classes,): class weights that were applied to the counts only after growing
    grown: "Tree | None" = None  # for a pruned tree, the tree before pruning
    probabilities: Array | None = None  # (nodes, classes), if they are not simply each class's share of the weight
    positive: int | None = None  # the class of interest, if the user named one or set a cut-off
    cutoff: float | None = None  # a node predicts the positive class if its probability is at least this
    sampling: Sampling = field(default_factory=Sampling)
    evidence: Array | None = None  # (nodes, 2), with weights or groups: the effective rows, and the rows per group
    ranges: Array | None = None  # (nodes, coverages, 2), for numbers: the range that holds so much of each leaf
    missing_shares: dict[int, float] = field(default_factory=dict)  # of the training rows, in tested columns with gaps
    chosen_alpha: float | None = None  # of cost-complexity pruning, if cross-validation picked it
    target_unit: str = ""  # such as $ or %, if a file wrote the target's numbers with one
    is_imported: bool = False  # another program grew it, so fitting again would give another tree
    nodes: list[Node] = field(init=False)  # breadth-first

    def __post_init__(self) -> None:
        self.nodes = self.root.subtree()
        for number, node in enumerate(self.nodes):
            node.number = number
            if self.grown is None:
                node.origin = number

    def __repr__(self) -> str:
        return f"<Tree of {len(self.nodes):,} nodes, {self.n_leaves:,} leaves, depth {self.depth}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, tuple(getattr(self, given.name) for given in fields(self) if given.init)

    @property
    def is_regression(self) -> bool:
        return not len(self.classes)

    @property
    def describes_rows(self) -> bool:
        """Whether the nodes know their rows' classes or mean. Some imported trees know only what they predict."""
        return self.root.summary.describes_rows

    @property
    def knows_impurity(self) -> bool:
        """For numbers that is the variance, which an imported tree keeps only if it was grown by squared error."""
        return self.describes_rows and (not self.is_regression or self.criterion == SQUARED_ERROR)

    @property
    def depth(self) -> int:
        return self.nodes[-1].depth

    @property
    def n_leaves(self) -> int:
        return len([node for node in self.nodes if not node.branches])

    @property
    def is_whole(self) -> bool:
        """For a grown tree: False if what pruning was sure to cut was never grown, so that its size means nothing."""
        return not any(node.stop in (Stop.MAX_LEAVES, Stop.PRUNED) for node in self.nodes)

    @cached_property
    def is_weighted(self) -> bool:
        """Whether some rows weigh more than others."""
        weight_of_a_row = self.root.weight / self.root.rows
        if self.is_regression:
            return not all(isclose(node.weight, node.rows * weight_of_a_row) for node in self.nodes)
        if self.root.class_rows is self.root.counts:
            return False
        counts = np.array([node.counts for node in self.nodes])
        class_rows = np.array([node.class_rows for node in self.nodes])
        return not np.allclose(counts, class_rows * weight_of_a_row, 1e-9, 0)

    def sample_counts(self, node: Node) -> Array:
        """Each class's rows or, with sample weights, its weight. Class weights are costs, so they are left out."""
        if self.sampling.weights_are is None:
            return node.class_rows
        class_weights = self.sampling.class_weights if self.costs is None else self.costs
        return node.counts if class_weights is None else node.counts / class_weights

    def sample_size(self, node: Node) -> float:
        """The same for all its rows together. Only the ratios of these mean anything."""
        if self.sampling.weights_are is None:
            return node.rows
        return node.weight if self.is_regression else float(self.sample_counts(node).sum())

    @cached_property
    def parents(self) -> list[Node]:
        """The parent of each node. The root counts as its own."""
        return [self.root, *(node for node in self.nodes for _ in node.branches)]

    @cached_property
    def parent_numbers(self) -> Array:
        """(nodes,): the same, as positions in `nodes`."""
        n_branches = [len(node.branches) for node in self.nodes]
        return np.append(0, np.arange(len(self.nodes)).repeat(n_branches))

    def with_features(self, features: list[Feature]) -> "Tree":
        """The same nodes, and those of any grown tree, under another description of the columns."""
        twin = object.__new__(Tree)
        vars(twin).update(vars(self), features=features, grown=self.grown and self.grown.with_features(features))
        vars(twin).pop("predictor", None)
        return twin

    def protected(self) -> set[int]:
        """The splits that the user chose or saw, and those above them. Pruning leaves these alone."""
        numbers: set[int] = set()
        for node in [node for node in self.nodes if node.split and (node.split.chosen or node.split.settled)]:
            while node.number not in numbers:
                numbers.add(node.number)
                node = self.parents[node.number]
        return numbers

    def tested_columns(self) -> set[int]:
        return {node.split.column for node in self.nodes if node.split}

    def children(self, node: Node) -> list[Node]:
        return list(node.branches)

    def class_named(self, label: object, option: str = "positive") -> int:
        """A class's position. None stands for the tree's `positive` class, or else for the rarer of two."""
        if self.is_regression:
            raise ValueError(f"{option} names a class, but this tree predicts numbers")
        if label is None and self.positive is not None:
            return self.positive
        if label is not None:
            return class_position(self.classes, label, option)
        if len(self.classes) > 2:
            raise ValueError(f"name one of the classes as {option}: {listing(self.classes.tolist())}")
        return rarest(self.root.class_rows)

    def positive_class(self, label: object = None) -> int | None:
        """As `class_named`, but None if no class stands out: for numbers, or for many classes with none named."""
        has_one = label is not None or self.positive is not None or len(self.classes) == 2
        return self.class_named(label) if has_one else None

    def impurity(self, node: Node) -> float:
        """What the criterion saw at a node: its entropy, Gini index, error, or mean squared error."""
        return self.impurities([node])[0]

    def impurities(self, nodes: list[Node]) -> list[float]:
        if self.is_regression or not nodes:
            return [node.summary.by_number.variance for node in nodes]
        counts = np.array([node.counts for node in nodes])
        if self.costs is not None:
            counts /= self.costs
        return list(IMPURITIES[self.criterion].of(counts.T).tolist())

    def walk(self, max_depth: int | None = None) -> Iterator[tuple[Node, Node | None, int]]:
        """Depth-first: each node, its parent, and which of the parent's branches leads to it."""
        stack: list[tuple[Node, Node | None, int]] = [(self.root, None, 0)]
        while stack:
            node, parent, branch = stack.pop()
            yield node, parent, branch
            if node.depth != max_depth:
                stack += reversed([(node.branches[at], node, at) for at in self.branch_order(node)])

    def branch_order(self, node: Node) -> list[int]:
        """The order to list a node's branches in. Among ordered categories, the empty one stands where it belongs."""
        split = node.split
        if isinstance(split, CategorySplit) and split.has_empty_branch and self.features[split.column].ordered:
            return list(dict.fromkeys([*map(split.branch, range(len(split.categories))), split.otherwise]))
        return list(range(len(node.branches)))

    def leaves_under(self) -> list[int]:
        """For each node, the leaves of its subtree."""
        leaves = [1] * len(self.nodes)
        for node in reversed(self.nodes):
            leaves[node.number] = sum([leaves[child.number] for child in node.branches]) or 1
        return leaves

    def importances(self) -> Array:
        """(features,): each feature's share of all the gain, a split counting by the weight that it was scored on."""
        gains = np.zeros(len(self.features))
        grown = (self.grown or self).nodes
        for node in self.nodes:
            if node.split:
                gains[node.split.column] += grown[node.origin].weight * node.split.gain
        return gains / (float(gains.sum()) or 1.0)

    def split_order(self) -> list[Name]:
        return list(dict.fromkeys(node.split.feature for node in self.nodes if node.split))
