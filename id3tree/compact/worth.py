"""The compact regression tree's pruning: keep the splits that are worth what it takes to describe them."""

from dataclasses import dataclass
from math import log

import numpy as np

from ..pruning.draft import Draft
from ..training import Training
from ..tree import Node
from .prices import n_features

PRICE_SHARE = 0.75  # of its description, that a split pays
ROOT_SHARE = 0.05  # of a split's noise, that is the root's variance
TRIMMED = 0.05  # the share of the rows at each end that have no say in what counts as a wild value


@dataclass(frozen=True)
class Worths:
    """For numbers: what a split's fall in squared error is worth, less what it takes to describe. Both are in nats."""

    root_variance: float
    n_features: int

    @classmethod
    def for_training(cls, training: Training) -> "Worths":
        """One wild value must not make all the other splits look like noise, so the variance leaves it out."""
        y = training.table.y[training.rows]
        least, greatest = np.sort(y)[[round(share * (len(y) - 1)) for share in (TRIMMED, 1 - TRIMMED)]]
        y = y - least
        if greatest > least:  # move in any value that is more than twice this range beyond it
            y = np.clip(y, -2 * (greatest - least), 3 * (greatest - least))
        variance = np.average(np.square(y - np.average(y, weights=training.weights)), weights=training.weights)
        return cls(float(variance), n_features(training))

    def noise(self, node: Node) -> float:
        """The variance that the split leaves. Few rows may leave none by luck, so some of the root's is mixed in."""
        return (1 - ROOT_SHARE) * max(pooled_variance(node), welch_variance(node)) + ROOT_SHARE * self.root_variance

    def fit(self, node: Node) -> float:
        """The fall in squared error, over twice the noise: how much likelier the split makes the rows."""
        fall = node.summary.loss - sum([child.summary.loss for child in node.branches])
        return fall / (2 * max(self.noise(node), 1e-300))

    def description(self, node: Node) -> float:
        """What it takes to name its feature, its threshold or subsets, and one more mean."""
        assert node.split is not None
        return log(self.n_features) + node.split.choice_bits * log(2) + log(max(node.weight, 1)) / 2

    def price(self, node: Node) -> float:
        return PRICE_SHARE * self.description(node)


def pooled_variance(node: Node) -> float:
    """The variance within the two branches, if they both have the same."""
    left, right = node.branches
    return (left.summary.loss + right.summary.loss) / max(node.summary.weight - 2, 1)


def welch_variance(node: Node) -> float:
    """The same if each has its own: (v₁ n₂ + v₂ n₁) / n.

    The difference of two means is mostly as uncertain as the smaller branch's mean. If a few large values are what set
    that branch apart, its variance is large, and the pooled variance would hide that.
    """
    left, right = (child.summary for child in node.branches)
    left_variance = left.loss / max(left.weight - 1, 1)
    right_variance = right.loss / max(right.weight - 1, 1)
    return (left_variance * right.weight + right_variance * left.weight) / node.summary.weight


def prune_by_worth(draft: Draft, training: Training) -> None:
    """Keep a subtree if its splits' worths add up to more than 0. A leaf's estimate is 0; lower is better."""
    worths = Worths.for_training(training)
    draft.cut_back("worth", lambda node: 0.0, price=lambda node: worths.price(node) - worths.fit(node))
