"""C4.5's pruning: charge each leaf the most errors it could plausibly make, and keep only the splits that pay."""

from dataclasses import replace
from itertools import groupby
from math import expm1, inf, log
from operator import attrgetter

from ..growth.partition import partition, rows_at_nodes
from ..growth.rows import Rows
from ..growth.scheduler import each, run
from ..growth.settings import Branching
from ..inputs.columns import MISSING
from ..intervals import normal_quantile, wilson_limit
from ..training import Training
from ..tree import CategorySplit, Node, Pruning, Stop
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
    z = normal_quantile(confidence)
    g = min(max(errors, 1) + 0.5, n)
    wilson = n * wilson_limit(g, n, z)
    return flawless + min(errors, 1) * (wilson - flawless)


def collapse(draft: Draft, training: Training) -> None:
    """C4.5 first cuts each subtree that saves no training errors."""
    draft.cut_back("collapse", attrgetter("errors"), _COLLAPSE_SLACK)


def prune_pessimistic(draft: Draft, training: Training) -> None:
    """From the bottom up, keep the best of: the node as a leaf, its subtree, and its heaviest child's subtree."""

    def estimate(node: Node) -> float:
        return estimated_errors(node.weight, node.errors, confidence)

    confidence = training.params["confidence"]
    rows_at = rows_at_nodes(draft.root, training.root_rows())
    settled: dict[Node, float] = {}  # the estimate for each subtree that has been pruned

    def total(node: Node) -> float:
        found = 0.0
        below = [node]
        for part in below:
            if part in settled or not part.split:
                found += settled[part] if part in settled else estimate(part)
            else:
                below += part.branches
        return found

    for _, same_depth in groupby(draft.splits(), attrgetter("depth")):
        heaviest = {node: node.branches[node.split.default] for node in same_depth if node.split}
        raisable = [node for node, child in heaviest.items() if child.split and node.origin not in draft.protected]
        if_raised = dict(zip(raisable, run([_with_rows(heaviest[node], rows_at[node]) for node in raisable])))
        for node in heaviest:
            as_leaf = estimate(node)
            as_subtree = total(node)
            raised = if_raised.get(node)
            as_raised = total(raised) if raised else inf
            if raised and as_raised + SLACK < as_leaf and as_raised <= as_subtree + SLACK:
                draft.note(node, Pruning("pessimistic", as_leaf, as_subtree, "raised", as_raised), raised)
                _put_in_place(raised, node)
                _admit_new_rows(node, rows_at[node])
                settled[node] = draft.cut_back("pessimistic", estimate, SLACK, root=node)  # again, with its new rows
            else:
                passed_over = (raised, as_raised) if raised else None
                settled[node] = draft.decide(node, "pessimistic", as_leaf, as_subtree, SLACK, passed_over)


def _put_in_place(raised: Node, node: Node) -> None:
    for name in Node.__match_args__:
        setattr(node, name, getattr(raised, name))
    for parent in node.subtree():
        for child in parent.branches:
            child.depth = parent.depth + 1


async def _with_rows(old: Node, rows: Rows) -> Node:
    """A subtree with the same splits that holds these rows instead of its own."""
    stop = Stop.PRUNED if old.stop is Stop.PRUNED else Stop.PURE if rows.are_pure else Stop.RAISED
    node = Node(rows.summary, rows.depth, stop if rows.summary.rows else Stop.EMPTY)
    if node.rows and node.rows == old.rows and node.weight == old.weight:  # no row of a sibling comes here
        return old
    node.candidates = old.candidates
    node.pruning = old.pruning
    node.origin = old.origin
    if old.split and node.rows:
        subsets = await partition(rows, old.split)
        subtrees = [_with_rows(child, subset) for child, subset in zip(old.branches, subsets)]
        node.divide(split := replace(old.split), await each(subtrees))
        if rows.batch.settings.branching is not Branching.EACH_VALUE:
            split.default = old.split.default  # where new categories, and missing values if rows stay whole, just went
    return node


def _admit_new_rows(raised: Node, rows: Rows) -> None:
    """A raised split may now hold rows with a category, or a missing value, that it never saw. Give each its place."""
    if rows.batch.settings.branching is Branching.EACH_VALUE:  # every category has a branch already
        return
    for node, here in rows_at_nodes(raised, rows).items():
        if split := node.split and replace(node.split):
            codes = set(rows.batch.table.codes[split.column].take(here.alone().row).tolist())
            split.learns_missing |= MISSING in codes and rows.batch.settings.learns_missing
            if isinstance(split, CategorySplit):
                split.branch_of = dict.fromkeys(codes - {MISSING}, split.otherwise) | split.branch_of
            node.divide(split, node.branches)
