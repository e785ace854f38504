"""A tree's parts, as people read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

import numpy as np

from ._support.arrays import Array
from .information import entropy_of
from .inputs.features import Feature, Value
from .inputs.frame import Name


class Stop(StrEnum):
    """Why a node is a leaf."""

    PURE = "pure"
    EMPTY = "empty"
    INSEPARABLE = "inseparable"
    MAX_DEPTH = "max_depth"
    TOO_FEW_ROWS = "too_few_rows"
    NO_CANDIDATE = "no_candidate"
    LOW_GAIN = "low_gain"
    PRUNED = "pruned"

    @property
    def reason(self) -> str:
        return {
            Stop.PURE: "all its rows have one class",
            Stop.EMPTY: "no training row comes here, so it predicts as its parent does",
            Stop.INSEPARABLE: "no feature separates its rows",
            Stop.MAX_DEPTH: "it is at the depth limit",
            Stop.TOO_FEW_ROWS: "it has too few rows to split",
            Stop.NO_CANDIDATE: "no split has both enough gain and large enough branches",
            Stop.LOW_GAIN: "the best gain is below the minimum",
            Stop.PRUNED: "its subtree was pruned",
        }[self]


@dataclass(slots=True)
class ThresholdSplit:
    """Numbers up to `threshold` take branch 0, and greater ones branch 1."""

    feature: Name
    column: int
    gain: float
    default: int  # the heaviest branch, which missing values take
    threshold: float
    gap: float  # between the training values on either side: how far the threshold may be rounded in print


@dataclass(slots=True)
class CategorySplit:
    """The values in `groups[i]` take branch i. A child beyond these is the empty leaf of all other categories."""

    feature: Name
    column: int
    gain: float
    default: int  # the heaviest branch, which missing and never-seen values take
    groups: list[tuple[Value, ...]]
    threshold: ClassVar[None] = None


Split = ThresholdSplit | CategorySplit


@dataclass(frozen=True, slots=True)
class Candidate:
    """One feature's best split of a node."""

    feature: Name
    column: int
    gain: float
    split_information: float | None  # None where the criterion is the gain alone
    merit: float | None  # what the criterion compared; None if below-average gain put it out of the running

    @property
    def gain_ratio(self) -> float | None:
        return self.split_information and self.gain / self.split_information


@dataclass(slots=True, eq=False, repr=False)
class Candidates:
    """The candidates at one node, in column order. Scores stay in the tree's array until someone looks."""

    features: list[Feature]
    scores: Array  # (1 or 3, features, nodes): gain, then any split information and merit; -inf where there is none
    at: int

    def __iter__(self) -> Iterator[Candidate]:
        for column, (gain, *others) in enumerate(self.scores[:, :, self.at].T.tolist()):
            split_information, merit = others or (None, gain)
            if gain >= 0:
                name = self.features[column].name
                yield Candidate(name, column, gain, split_information, merit if merit >= 0 else None)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.scores[0, :, self.at] >= 0))

    def __getitem__(self, at: int) -> Candidate:
        return list(self)[at]

    def __repr__(self) -> str:
        return repr(list(self))


@dataclass(slots=True)
class Pruning:
    """The estimates of error that decided a node's fate."""

    method: str
    as_leaf: float
    as_subtree: float
    outcome: str  # "kept", "cut" to a leaf, or "raised": its heaviest child's subtree took its place
    as_raised: float | None = None


@dataclass(slots=True, eq=False)
class Node:
    counts: Array  # (classes,): the weight of each class
    rows: float  # a row that came here in part, for want of a value, counts in part
    label: int  # the class predicted, as a position in the tree's classes
    depth: int
    stop: Stop | None = None
    split: Split | None = None
    children: Sequence[int] = ()  # positions in the tree's nodes
    candidates: Candidates | tuple[()] = ()
    pruning: Pruning | None = None

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def entropy(self) -> float:
        return float(entropy_of(self.counts))
