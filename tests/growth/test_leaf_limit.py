"""Under a limit on leaves only part of the tree is grown, and the final tree must not show it."""

import numpy as np
import pytest
from helpers.oracle import random_table, seeds

from id3tree import CARTClassifier, CARTRegressor, ID3Classifier


def best_first_by_the_rule(root, most_leaves):
    """From a full tree: keep taking the reachable split that removes most impurity, if its branches fit."""
    kept, reachable, n_leaves = set(), [root] if root.split else [], 1
    while reachable:
        most = max(node.weight * node.split.gain for node in reachable)
        node = min((n for n in reachable if n.weight * n.split.gain >= most * (1 - 1e-10)), key=lambda n: n.number)
        reachable.remove(node)
        if n_leaves + len(node.branches) - 1 <= most_leaves:
            n_leaves += len(node.branches) - 1
            kept.add(node)
            reachable += [child for child in node.branches if child.split]
    return kept


def shape(node, is_kept):
    if not is_kept(node):
        return round(node.weight, 9)
    return node.split.feature, node.split.threshold, [shape(child, is_kept) for child in node.branches]


@pytest.mark.parametrize("seed", seeds(40, quick=6))
@pytest.mark.parametrize("kind", [ID3Classifier, CARTClassifier, CARTRegressor])
def test_the_final_tree_is_that_of_growing_in_full(kind, seed):
    rng = np.random.default_rng([27, seed])
    X, y = random_table(rng, 150, missing=0.1 * (seed % 2))
    full = kind(identifiers="keep").fit(X, y).tree_
    for most_leaves in 1, 2, 5, 12:
        kept = best_first_by_the_rule(full.root, most_leaves)
        limited = kind(identifiers="keep", max_leaf_nodes=most_leaves).fit(X, y).tree_
        assert shape(limited.root, lambda node: node.split) == shape(full.root, kept.__contains__)


def test_little_is_grown_beyond_what_is_kept():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 5))
    y = X.sum(axis=1) + rng.normal(size=3000) > 0
    assert CARTClassifier(max_leaf_nodes=16).fit(X, y).tree_.grown.n_leaves < 64
