"""Why a tree came out as one leaf, or as hundreds, and what to try."""

from .._support.wording import printable
from ..estimator import TreeClassifier
from ..tree import Node, Stop, Tree

_TOO_MANY_LEAVES = 100
_COMPACT = "--algorithm compact, which keeps splits that change probabilities"
_BY_VALIDATION = "more validation rows, or " + _COMPACT

# For each way of becoming a leaf: the reason, if `Stop.reason` does not say enough, and what to try.
_ONE_LEAF = {
    "collapse": ("no split saves a training error, as happens where a class is rare", _COMPACT),
    "pessimistic": (
        "no split saves enough errors to survive pessimistic pruning",
        "a higher --confidence, or " + _COMPACT,
    ),
    "reduced_error": ("no subtree beats one leaf on the validation rows", _BY_VALIDATION),
    "early": (
        "the first split does not raise accuracy on the validation rows",
        "--pruning reduced_error, which looks further",
    ),
    "cost_complexity": ("no subtree saves more errors than its leaves cost", "a lower --ccp-alpha"),
    "compact": (
        "no split tells enough about the class to pay for itself",
        "more rows, or --algorithm id3 to see every split",
    ),
    "budget": ("no split within the budget tells enough about the class to pay for itself", "more rows or leaves"),
    "best_first": (
        "the best split has more branches than the limit on leaves",
        "a higher --max-leaf-nodes, or --algorithm cart",
    ),
    Stop.PURE: ("", "another --target"),
    Stop.INSEPARABLE: ("", "other features, or --identifiers keep"),
    Stop.TOO_FEW_ROWS: ("", "more rows, or lower limits on a node's size"),
    Stop.NO_CANDIDATE: ("", "more rows, or --algorithm id3 to see every split"),
    Stop.NO_GAIN: ("", "more rows, or --algorithm id3 to see every split"),
    Stop.LOW_GAIN: ("", "a lower --min-gain"),
}


def advice(model: TreeClassifier) -> str | None:
    tree = model.tree_
    if not tree.root.split and model.max_leaf_nodes != 1:
        return _for_one_leaf(tree, tree.root)
    if tree.n_leaves >= _TOO_MANY_LEAVES and not tree.grown:
        return (
            f"the tree has {tree.n_leaves:,} leaves because it is unpruned: it splits until its training rows are "
            "right, and so learns their noise too. Try --algorithm compact, or --max-leaf-nodes 16"
        )
    return None


def _for_one_leaf(tree: Tree, root: Node) -> str | None:
    assert root.stop is not None
    cause = root.pruning.method if root.pruning else root.stop
    if cause not in _ONE_LEAF:  # the user asked for it
        return None
    reason, remedy = _ONE_LEAF[cause]
    label = printable(tree.classes.tolist()[root.label])
    return f"the tree is one leaf, which always predicts {label}, because {reason or root.stop.reason}. Try {remedy}"
