"""The compact trees' pruning. For classes, it prices a tree partly in errors and partly in bits.

Errors alone miss every split that changes a probability without changing a class, which is all of them where a class is
rare. Bits count those: a leaf pays the bits to list its rows' classes, and a split the bits to describe it.
"""

from dataclasses import dataclass
from math import log2

import numpy as np

from ..information import ENTROPY, TIE
from ..pruning.draft import Draft
from ..pruning.pessimistic import SLACK, estimated_errors
from ..targets import Summary
from ..training import Training
from ..tree import Node

# What a bit is worth, in errors, times the share of the rows outside the largest class. Where few rows are outside
# it there are few errors to save, and bits count for more.
BIT_WORTH = 0.33
# Each probability that a split adds takes this share of log₂ n bits.
PARAMETER_BITS = 0.25


def minority_share(root: Summary) -> float:
    """The share of the table's weight that is outside its largest class."""
    return max((root.weight - float(root.by_class.counts.max())) / root.weight, TIE)


@dataclass(frozen=True)
class Prices:
    """All in errors."""

    confidence: float
    per_bit: float
    n_features: int

    @classmethod
    def for_training(cls, root: Summary, training: Training) -> "Prices":
        return cls(training.params["confidence"], BIT_WORTH / minority_share(root), n_features(training))

    def leaves(self, nodes: list[Node]) -> dict[Node, float]:
        """Each node's price as a leaf: its pessimistic errors, and the bits that its rows' classes take."""
        summaries = [node.summary.by_class for node in nodes]
        bits = np.maximum(ENTROPY.total(np.array([summary.counts for summary in summaries]).T), 0).tolist()
        return {
            node: estimated_errors(summary.weight, summary.loss, self.confidence) + self.per_bit * class_bits
            for node, summary, class_bits in zip(nodes, summaries, bits)
        }

    def split_bits(self, node: Node) -> tuple[float, float, float]:
        """The bits to name the split's feature, its threshold or subsets, and its branches' probabilities."""
        assert node.split is not None
        summary = node.summary.by_class
        choice_bits = node.split.penalty * summary.weight
        return log2(self.n_features), choice_bits, n_probabilities(node) * PARAMETER_BITS * log2(max(summary.weight, 1))

    def split(self, node: Node) -> float:
        return SLACK + self.per_bit * sum(self.split_bits(node))


def n_probabilities(node: Node) -> int:
    """That a split adds: each further branch states one for each of the node's classes but one."""
    counts: list[float] = node.summary.by_class.counts.tolist()
    return (len(node.branches) - 1) * (len(counts) - counts.count(0) - 1)


def prune_compact(draft: Draft, training: Training) -> None:
    prices = Prices.for_training(draft.root.summary, training)
    as_leaf = prices.leaves(draft.root.subtree())
    draft.cut_back("compact", lambda node: as_leaf[node], price=prices.split)


def n_features(training: Training) -> int:
    """The number of features that a split was chosen from."""
    return max(len(training.table.varying_columns(training.rows)), 1)
