"""Pruning by validation rows, which the tree was not grown on."""

from ..training import Training
from .draft import Draft


def prune_reduced_error(draft: Draft, training: Training) -> None:
    """Post-pruning (Quinlan, 1987): from the bottom up, keep a subtree only if it makes fewer errors than a leaf."""
    errors = training.validation_on(draft.grown).errors(draft.grown)
    draft.cut_back("reduced_error", lambda node: errors[node.origin], keep_ties=training.params["keep_ties"])


def prune_early(draft: Draft, training: Training) -> None:
    """Pre-pruning: from the top down, split only if the branches, as leaves, make fewer errors than the node.

    A split does not depend on what is grown below it. So stopping on the way down and cutting there afterwards give
    the same tree, and this way what was passed up can be shown.
    """
    errors = training.validation_on(draft.grown).errors(draft.grown)
    nodes = [draft.root]
    for node in nodes:
        if node.split:
            after = sum([errors[child.origin] for child in node.branches])
            draft.decide(node, "early", errors[node.origin], after, keep_ties=training.params["keep_ties"])
            nodes += node.branches
