"""What to try next, when a tree or its scores look wrong."""

from ..estimator import TreeLearner
from ..export.phrases import prediction_text
from ..scoring.result import Evaluation
from ..tree import Stop

TOO_MANY_LEAVES = 100


def advice_on_tree(model: TreeLearner) -> str | None:
    """Why a tree came out as one leaf or as hundreds, and what to try."""
    tree = model.tree_
    root = tree.root
    if root.stop is Stop.CHANCE:  # the tree's own text says so. Less pruning would only show the noise
        more = "rows" if tree.sampling.group_name is None else f"values of {tree.sampling.group_name!r}"
        return f"no column predicts {tree.target_name!r} better than chance would. Try other columns, or more {more}"
    if root.stop and model.max_leaf_nodes != 1 and root.stop not in (Stop.MAX_DEPTH, Stop.CHOSEN):
        why = root.stop.reason
        remedy = "more rows, other columns, or lower limits"
        if root.pruning:
            method = root.pruning.method
            why = "no split saves a training error" if method == "collapse" else "pruning cut every split"
            remedy = "--pruning none, to see them" if is_compact(model) else "--algorithm compact"
        return f"the tree is one leaf, which always predicts {prediction_text(tree, root)}, because {why}. Try {remedy}"
    if tree.n_leaves < TOO_MANY_LEAVES or tree.grown:
        return None
    widest = max(tree.nodes, key=lambda node: len(node.branches))
    why = "it is unpruned, so it may have learned the noise in its training rows"
    if widest.split and 2 * len(widest.branches) > tree.n_leaves:
        why = f"{widest.split.feature!r} has a branch for each of its many values"
    return f"the tree has {tree.n_leaves:,} leaves because {why}. {to_shrink(model)}"


def is_compact(model: TreeLearner) -> bool:
    return "compact" in model.choices()["pruning"]


def to_shrink(model: TreeLearner) -> str:
    return f"Try {'--pruning' if is_compact(model) else '--algorithm'} compact, or --pruning cross_validation"


def advice_on_scores(model: TreeLearner, result: Evaluation) -> str | None:
    """What to try if the trees are huge, or never predict the class of interest."""
    if result.leaves >= TOO_MANY_LEAVES and not model.pruning_methods():
        return f"these trees are large and unpruned, so they may have learned noise. {to_shrink(model)}"
    if len(result.classes) != 2 or result.confusion[:, result.positive_at].any():
        return None
    if result.roots:
        remedy = "a lower --cutoff"
    elif is_compact(model):
        remedy = "other features"
    else:
        remedy = "--algorithm compact"
    return f"no row was predicted {result.positive}. Try {remedy}"
