"""What to try next, when a tree or its scores look wrong."""

from ._support.language import say
from ._support.notices import Message, keyed
from .estimator import TreeLearner
from .export.phrases import prediction_text
from .scoring.result import Evaluation
from .tree import Stop

TOO_MANY_LEAVES = 100


def advice_on_tree(model: TreeLearner) -> Message | None:
    """Why a tree came out as one leaf or as hundreds, and what to try."""
    tree = model.tree_
    root = tree.root
    if root.stop is Stop.CHANCE:  # the tree's own text says so. Less pruning would only show the noise
        more = "rows" if tree.sampling.group_name is None else f"values of {tree.sampling.group_name!r}"
        return _advice("chance", f"Try other columns, or more {more}", target=tree.target_name)
    if root.stop and model.max_leaf_nodes != 1 and root.stop not in (Stop.MAX_DEPTH, Stop.CHOSEN):
        label = prediction_text(tree, root)
        if not root.pruning:
            return _advice("stopped", "Try more rows, other columns, or lower limits", label=label, why=root.reason)
        why = say("advice.no_saving" if root.pruning.method == "collapse" else "advice.pruned")
        remedy = "Try --pruning none, to see them" if is_compact(model) else "Try --algorithm compact"
        return _advice("all_cut", remedy, label=label, why=why)
    if tree.n_leaves < TOO_MANY_LEAVES or tree.grown:
        return None
    widest = max(tree.nodes, key=lambda node: len(node.branches))
    if widest.split and 2 * len(widest.branches) > tree.n_leaves:
        return _advice("many_values", to_shrink(model), n=tree.n_leaves, name=widest.split.feature)
    return _advice("unpruned", to_shrink(model), n=tree.n_leaves)


def _advice(cause: str, remedy: str, **values: object) -> Message:
    """The remedy is for the command line. The workbench finds its own by the key."""
    key = f"advice.{cause}"
    return keyed(key, f"{say(key, **values)}. {remedy}", **values)


def is_compact(model: TreeLearner) -> bool:
    return "compact" in model.allowed_values()["pruning"]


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
