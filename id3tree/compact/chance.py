"""The compact trees' last check: does the tree as a whole show more than chance would?

Pruning judges each subtree against a leaf, and is tuned to predict well. So it lets through a split that is barely
worth its price. Deep in a real pattern that does no harm. But if such splits are all there is, the tree would present
noise as a finding. So the whole tree must pay its way: the bits that its splits save must exceed those that describe
them.
"""

from math import log, log2

from ..pruning.draft import Draft
from ..training import Training
from ..tree import Node, Pruning, Stop
from .prices import Prices, n_probabilities
from .worth import Worths

# For each probability that a split adds. Luck alone saves 0.72 bits for each on average, whatever the number of rows.
PROBABILITY_BITS = 2
# A root that is a leaf for one of these reasons was searched, and had nothing to offer.
_FOUND_NOTHING = Stop.PRUNED, Stop.NO_GAIN, Stop.NO_CANDIDATE


def cut_if_chance(draft: Draft, training: Training) -> None:
    """The estimates are in bits, counted from the root as a leaf. Lower is better."""
    root = draft.root
    if root.split and root.origin not in draft.protected:
        evidence = evidence_of(root, bits_of_splits(root, training))
        if evidence > 0:
            draft.log_decision(root, Pruning("chance", 0.0, -evidence, "kept"))
        else:
            draft.note(root, Pruning("chance", 0.0, -evidence, "cut"))
            root.as_leaf(Stop.CHANCE)
    elif root.stop in _FOUND_NOTHING and training.params["max_leaf_nodes"] != 1:
        root.stop = Stop.CHANCE


def evidence_of(root: Node, bits: dict[Node, tuple[float, float]]) -> float:
    """The most that any top part of the tree saves, beyond what it takes to describe."""
    best: dict[Node, float] = {}
    for node in reversed(bits):
        saved, described = bits[node]
        best[node] = saved - described + sum([max(best.get(child, 0), 0) for child in node.branches])
    return best[root]


def bits_of_splits(root: Node, training: Training) -> dict[Node, tuple[float, float]]:
    """For each split, breadth-first: the bits that it saves in listing the targets, and those that describe it."""
    splits = [node for node in root.subtree() if node.split]
    if not len(training.table.classes):
        worths = Worths.for_training(training)
        return {node: (_saved_on_numbers(node, worths), worths.description(node) / log(2)) for node in splits}
    prices = Prices.for_training(root.summary, training)
    return {node: (_saved_on_classes(node), _description(node, prices)) for node in splits}


def _saved_on_classes(node: Node) -> float:
    """The gain of the split, times the node's rows. The split's own `gain` has had its penalty taken off."""
    assert node.split is not None
    return (node.split.gain + node.split.penalty) * node.weight


def _description(node: Node, prices: Prices) -> float:
    feature_bits, choice_bits, _ = prices.split_bits(node)
    return feature_bits + choice_bits + PROBABILITY_BITS * n_probabilities(node)


def _saved_on_numbers(node: Node, worths: Worths) -> float:
    """Student's ½ d log₂(1 + t² / d), where d is the rows less 2.

    With many rows, that is the split's `fit`, in bits. With few it is less, since the noise is then only a guess.
    """
    freedom = max(node.weight - 2, 1)
    t_squared = max(2 * worths.fit(node), 0)
    return freedom / 2 * log2(1 + t_squared / freedom)
