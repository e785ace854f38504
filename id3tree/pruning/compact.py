"""The compact trees' pruning. For classes, it prices a tree partly in errors and partly in bits.

Errors alone miss every split that changes a probability without changing a class, which is all of them where a class is
rare. Bits count those: a leaf pays the bits to list its rows' classes, and a split the bits to describe it.
"""

from dataclasses import dataclass
from math import inf, log, log2

import numpy as np

from ..information import ENTROPY, TIE
from ..targets import Summary
from ..training import Training
from ..tree import Node, Pruning, Stop
from .by_size import too_few_leaves
from .draft import Draft
from .pessimistic import SLACK, estimated_errors

# What a bit is worth, in errors, times the share of the rows outside the largest class. Where few rows are outside
# it there are few errors to save, and bits count for more.
BIT_WORTH = 0.33
# A further branch must state a probability for each class but one. Each takes this share of log₂ n bits.
PARAMETER_BITS = 0.25

# For numbers: the share of its description that a split pays, and the share of the root's variance in its noise.
PRICE_SHARE, ROOT_SHARE = 0.75, 0.05
TRIMMED = 0.05  # the share of the rows at each end that have no say in what counts as a wild value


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
        return cls(training.params["confidence"], BIT_WORTH / minority_share(root), _n_features(training))

    def leaves(self, nodes: list[Node]) -> dict[Node, float]:
        """Each node's price as a leaf: its pessimistic errors, and the bits that its rows' classes take."""
        bits = np.maximum(ENTROPY.total(np.array([node.counts for node in nodes]).T), 0).tolist()
        return {
            node: estimated_errors(node.weight, node.errors, self.confidence) + self.per_bit * n_h
            for node, n_h in zip(nodes, bits)
        }

    def split_bits(self, node: Node) -> tuple[float, float, float]:
        """The bits to name the split's feature, its threshold or subsets, and its branches' probabilities."""
        assert node.split is not None
        parameters = (len(node.branches) - 1) * (np.count_nonzero(node.counts) - 1)
        choice_bits = node.split.penalty * node.weight
        return log2(self.n_features), choice_bits, parameters * PARAMETER_BITS * log2(max(node.weight, 1))

    def split(self, node: Node) -> float:
        return SLACK + self.per_bit * sum(self.split_bits(node))


def prune_compact(draft: Draft, training: Training) -> None:
    prices = Prices.for_training(draft.root.summary, training)
    draft.cut_back("compact", prices.leaves(draft.root.subtree()).__getitem__, 0.0, prices.split)


# For 1, 2, 3, ... leaves at most: the least price of a subtree, and how many of those leaves each branch gets.
Offers = list[tuple[float, tuple[int, ...]]]


def share_leaves(as_leaf: float, split_price: float, branches: list[list[float]], max_leaves: int) -> Offers:
    """A split's offers, given each branch's least price for 1, 2, 3, ... leaves. Every way to share them is tried."""
    by_size: Offers = [(split_price, ())]  # for exactly 0, 1, 2, ... leaves, in the branches so far
    for prices in branches:
        wider: Offers = [(inf, ())] * min(len(by_size) + len(prices), max_leaves + 1)
        for size, (so_far, shares) in enumerate(by_size):
            for more, price in enumerate(prices[: max_leaves - size] if so_far < inf else (), 1):
                if so_far + price < wider[size + more][0] - TIE:
                    wider[size + more] = so_far + price, (*shares, more)
        by_size = wider
    offers: Offers = [(as_leaf, ())]
    for offer in by_size[2:]:
        offers.append(offer if offer[0] < offers[-1][0] - TIE else offers[-1])
    while len(offers) > 1 and offers[-1] is offers[-2]:
        offers.pop()
    return offers


def offers_of(root: Node, prices: Prices, max_leaves: int, protected: set[int] | None = None) -> dict[Node, Offers]:
    nodes = root.subtree()
    as_leaf, offers = prices.leaves(nodes), dict[Node, Offers]()
    for node in reversed(nodes):
        offers[node] = [(inf if protected and node.origin in protected else as_leaf[node], ())]
        if node.split:
            branches = [[price for price, _ in offers[child]] for child in node.branches]
            offers[node] = share_leaves(offers[node][0][0], prices.split(node), branches, max_leaves)
    return offers


def prune_to_budget(draft: Draft, training: Training) -> None:
    """Keep the subtree of least price among all that have at most `max_leaf_nodes`.

    The estimates recorded are the node's price as a leaf, and its subtree's with the leaves that it got. For a node
    that is cut, it is the best that its subtree could do with the whole budget.
    """
    prices, max_leaves = Prices.for_training(draft.root.summary, training), training.params["max_leaf_nodes"]
    offers, as_leaf = offers_of(draft.root, prices, max_leaves, draft.protected), prices.leaves(draft.root.subtree())
    if offers[draft.root][-1][0] == inf:
        raise too_few_leaves(max_leaves)
    allowed = [(draft.root, len(offers[draft.root]))]
    for node, n_leaves in allowed:
        if node.split:
            price, shares = offers[node][n_leaves - 1]
            as_subtree = price if shares else offers[node][-1][0]
            draft.note(node, Pruning("budget", as_leaf[node], as_subtree, "kept" if shares else "cut"))
            allowed += zip(node.branches, shares)
            if not shares:
                node.as_leaf(Stop.PRUNED)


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
        return cls(float(variance), _n_features(training))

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


def _n_features(training: Training) -> int:
    return max(sum(not feature.identifier for feature in training.table.features), 1)
