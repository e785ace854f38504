"""The compact tree of least price among all that have at most a given number of leaves."""

from math import inf

from ..information import TIE
from ..pruning.draft import Draft
from ..training import Training
from ..tree import Node, Pruning, Stop
from .prices import Prices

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
    as_leaf = prices.leaves(nodes)
    offers = dict[Node, Offers]()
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
    prices = Prices.for_training(draft.root.summary, training)
    max_leaves = training.params["max_leaf_nodes"]
    offers = offers_of(draft.root, prices, max_leaves, draft.protected)
    as_leaf = prices.leaves(draft.root.subtree())
    allowed = [(draft.root, len(offers[draft.root]))]
    for node, n_leaves in allowed:
        if node.split:
            price, shares = offers[node][n_leaves - 1]
            as_subtree = price if shares else offers[node][-1][0]
            draft.note(node, Pruning("budget", as_leaf[node], as_subtree, "kept" if shares else "cut"))
            allowed += zip(node.branches, shares)
            if not shares:
                node.as_leaf(Stop.PRUNED)
