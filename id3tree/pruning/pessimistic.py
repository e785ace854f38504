"""C4.5's pruning: charge each leaf the most errors it could plausibly make, and keep only the splits that pay."""

from dataclasses import replace
from functools import cache
from itertools import groupby
from math import expm1, log, sqrt
from operator import attrgetter

from ..growth.partition import partition
from ..growth.replay import rows_at_nodes
from ..growth.rows import Rows
from ..growth.scheduler import each, run
from ..tree import Node, Pruning, Stop
from .draft import Draft

SLACK = 0.1  # the simpler tree wins unless the other is better by this many errors
_COLLAPSE_SLACK = 0.001


def estimated_errors(n: float, errors: float, confidence: float) -> float:
    """The upper confidence limit on the errors of a leaf of weight n with this many training errors.

    With no errors it is exact: n (1 − CF^(1/n)). From one error up it is Wilson's limit for errors + 1/2.
    Fractions of an error, which missing values leave, lie on the line between the two.
    """
    if not n:
        return 0.0
    flawless = -n * expm1(log(confidence) / n)
    if not errors:
        return flawless
    z, g = normal_quantile(confidence), min(max(errors, 1) + 0.5, n)
    wilson = n * ((g + z * z / 2 + z * sqrt(g * (1 - g / n) + z * z / 4)) / (n + z * z))
    return flawless + min(errors, 1) * (wilson - flawless)


@cache
def normal_quantile(confidence: float) -> float:
    """The z that a standard normal variable exceeds with this probability."""
    from statistics import NormalDist  # slow to import, and only pruning needs it

    return -NormalDist().inv_cdf(confidence)


def prune_pessimistic(draft: Draft, confidence: float, rows: Rows) -> None:
    """From the bottom up, keep the best of: the node as a leaf, its subtree, and its heaviest child's subtree."""

    def estimate(node: Node) -> float:
        return estimated_errors(node.weight, node.errors, confidence)

    draft.cut_back("collapse", attrgetter("errors"), _COLLAPSE_SLACK)  # first, whatever saves no training errors
    rows_at = rows_at_nodes(draft.root, rows)
    standing: dict[Node, float] = {}  # the estimate for each subtree that has been pruned

    def total(node: Node) -> float:
        found, below = 0.0, [node]
        for part in below:
            if part in standing or not part.split:
                found += standing[part] if part in standing else estimate(part)
            else:
                below += part.branches
        return found

    for _, same_depth in groupby(draft.splits(), attrgetter("depth")):
        heirs = {node: node.branches[node.split.default] for node in same_depth if node.split}
        offers = [node for node, heir in heirs.items() if heir.split and node.origin not in draft.protected]
        raised = dict(zip(offers, run([_with_rows(heirs[node], rows_at[node]) for node in offers])))
        for node in heirs:
            as_leaf, as_subtree, heir = estimate(node), total(node), raised.get(node)
            offer = (heir, total(heir)) if heir else None
            if offer and offer[1] + SLACK < as_leaf and offer[1] <= as_subtree + SLACK:
                draft.note(node, Pruning("pessimistic", as_leaf, as_subtree, "raised", offer[1]), offer[0])
                _put_in_place(offer[0], node)
                standing[node] = draft.cut_back("pessimistic", estimate, SLACK, root=node)  # again, with its new rows
            else:
                standing[node] = draft.decide(node, "pessimistic", as_leaf, as_subtree, SLACK, offer)


def _put_in_place(heir: Node, node: Node) -> None:
    for name in Node.__match_args__:
        setattr(node, name, getattr(heir, name))
    for parent in node.subtree():
        for child in parent.branches:
            child.depth = parent.depth + 1


async def _with_rows(old: Node, rows: Rows, parent_label: int = 0) -> Node:
    """A subtree with the same splits that holds these rows instead of its own."""
    if rows.size and rows.size == old.rows and rows.weight == old.weight:  # no row of a sibling comes here
        return old
    label, stop = (rows.majority, Stop.PRUNED) if rows.size else (parent_label, Stop.EMPTY)
    node = Node(
        rows.counts,
        rows.class_rows,
        rows.weight,
        rows.size,
        label,
        rows.depth,
        stop,
        old.candidates,
        None,
        old.pruning,
        0,
        old.origin,
    )
    if old.split and rows.size:
        subtrees = [
            _with_rows(child, subset, label) for child, subset in zip(old.branches, await partition(rows, old.split))
        ]
        node.divide(replace(old.split), await each(subtrees))
    return node
