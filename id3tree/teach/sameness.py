"""Teaching material is of the model that it was given, or there is none."""

import numpy as np

from ..estimator import TreeClassifier
from ..training import Training
from ..tree import CategorySplit, Node, Tree


def check_same_tree(model: TreeClassifier, again: Tree, training: Training) -> None:
    """Refuse unless the tree that was grown `again` is the fitted model's own, both as grown and as pruned."""
    own = model.tree_
    if not (_same(own, again) and (own.grown is None or _same(own.grown, again.grown or again))):
        raise ValueError(
            f"the working would be of another tree than this fitted model's: {_remedy(model, again, training)}; "
            "or pass an unfitted model, which gives only its settings"
        )


def _remedy(model: TreeClassifier, again: Tree, training: Training) -> str:
    own, again = model.tree_.grown or model.tree_, again.grown or again
    if _same(own, again, pruning=False):
        if training.validation is not None:
            return "pass as validation= the rows that it was pruned by"
        return "its pruning has changed since it was fitted, so fit it again"
    if model.needs_validation:
        if training.held_out and own.root.rows == len(training.table.y):
            return "pass validation=(X, y), as it was given to fit"
        if training.validation is not None and own.root.rows < len(training.table.y):
            return "pass the table that it was fitted on, and no validation= if fit was given none"
    if own.root.rows == again.root.rows and own.is_weighted != again.is_weighted:
        return "pass sample_weight= as it was given to fit" if own.is_weighted else "leave out sample_weight="
    weights = ", with the same sample_weight=" * own.is_weighted
    return f"pass the training table that it was fitted on{weights}, and fit it again if its settings have changed"


def _same(one: Tree, other: Tree, pruning: bool = True) -> bool:
    if len(one.nodes) != len(other.nodes) or one.classes.tolist() != other.classes.tolist():
        return False
    by_name = one.named and other.named
    if any(_shape(a, by_name) != _shape(b, by_name) for a, b in zip(one.nodes, other.nodes)):
        return False
    pairs = [(a.pruning, b.pruning) for a, b in zip(one.nodes, other.nodes) if pruning and a.pruning and b.pruning]
    estimates = np.array([[(a.as_leaf, a.as_subtree), (b.as_leaf, b.as_subtree)] for a, b in pairs]).reshape(-1, 2, 2)
    counts = [np.array([node.counts for node in tree.nodes]) for tree in (one, other)]
    return bool(np.allclose(counts[0], counts[1], 1e-9, 0) and np.allclose(estimates[:, 0], estimates[:, 1]))


def _shape(node: Node, by_name: bool) -> object:
    if (split := node.split) is None:
        return node.label
    test = split.groups if isinstance(split, CategorySplit) else split.threshold
    return split.feature if by_name else split.column, test, len(node.branches)
