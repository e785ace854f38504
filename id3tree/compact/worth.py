"""The compact regression tree's pruning: keep the splits that are worth what it takes to describe them."""

from dataclasses import dataclass
from math import log

import numpy as np

from ..pruning.draft import Draft
from ..training import Training
from ..tree import Node
from .prices import n_features

# For numbers: the share of its description that a split pays, and the share of the root's variance in its noise.
PRICE_SHARE = 0.75
ROOT_SHARE = 0.05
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
        least, greatest = np.quantile(y, [TRIMMED, 1 - TRIMMED], method="nearest")
        y = np.clip(y - least, -2 * (greatest - least), 3 * (greatest - least)) if greatest > least else y - least
        variance = np.average(np.square(y - np.average(y, weights=training.weights)), weights=training.weights)
        return cls(float(variance), n_features(training))

    def noise(self, node: Node) -> float:
        """The variance that the split leaves. Few rows may leave none by luck, so some of the root's is mixed in."""
        left = sum([child.summary.loss for child in node.branches])
        return (1 - ROOT_SHARE) * left / max(node.weight - 2, 1) + ROOT_SHARE * self.root_variance

    def fit(self, node: Node) -> float:
        """The fall in squared error, over twice the noise: how much likelier the split makes the rows."""
        fall = node.summary.loss - sum([child.summary.loss for child in node.branches])
        return fall / (2 * max(self.noise(node), 1e-300))

    def price(self, node: Node) -> float:
        """To name its feature, its threshold or subsets, and one more mean."""
        assert node.split is not None
        return PRICE_SHARE * (log(self.n_features) + node.split.choice_bits * log(2) + log(max(node.weight, 1)) / 2)


def prune_by_worth(draft: Draft, training: Training) -> None:
    """Keep a subtree if its splits' worths add up to more than 0. A leaf's estimate is 0; lower is better."""
    worths = Worths.for_training(training)
    draft.cut_back("worth", lambda node: 0.0, price=lambda node: worths.price(node) - worths.fit(node))
