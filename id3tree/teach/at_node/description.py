"""A node in words: the way to it, the rows that it holds and, for a leaf, why it predicts what it does."""

from math import isclose

import numpy as np

from ..._support.language import say
from ...export.conditions import branch_condition
from ...export.phrases import class_titles, mean_text, prediction_text
from ...information import TIE
from ...predict import predictor_of
from ...tree import Node, Stop, Tree
from ..document import paragraph
from ..figures import LONGEST_NAME, bits, class_counts, precise
from ..trace import Trace

_MOST_CONDITIONS = 5


def path_to(tree: Tree, at: int) -> str:
    """The last few conditions that lead to a node, as training applied them."""
    conditions: list[str] = []
    while at and len(conditions) < _MOST_CONDITIONS:
        parent = tree.parents[at]
        branch = at - parent.branches[0].number  # a split's branches are numbered one after another
        conditions.append(branch_text(tree, parent, branch))
        at = parent.number
    if at:
        conditions.append("…")
    return say("working.comma").join(reversed(conditions)) or say("at_node.all_rows")


def branch_text(tree: Tree, node: Node, branch: int) -> str:
    assert node.split is not None
    return branch_condition(tree.features[node.split.column], node.split, branch).text(LONGEST_NAME)


def contents(node: Node, names: list[str]) -> str:
    """A node's rows of each class; and their weights, if those are other figures. For numbers, only how many."""
    if not node.rows:
        return say("at_node.no_rows")
    if not names:
        weight = "" if isclose(node.weight, node.rows) else say("at_node.weight_alone", weight=precise(node.weight))
        return paragraph(say("at_node.rows_alone", n=precise(node.rows)), weight)
    rows = say("at_node.rows", n=precise(node.rows), counts=class_counts(names, node.class_rows))
    if node.counts is node.class_rows or np.allclose(node.counts, node.class_rows, rtol=1e-9, atol=0):
        return rows
    return paragraph(rows, say("at_node.weight", weight=precise(node.weight), counts=class_counts(names, node.counts)))


def why_a_leaf(trace: Trace, node: Node, reason: str = "") -> str:
    """Why it stops, and why it predicts what it does."""
    return paragraph(say("at_leaf.because", reason=reason or node.reason), _why_it_predicts(trace, node))


def _why_it_predicts(trace: Trace, node: Node) -> str:
    """A node predicts from its own rows. A leaf of the final tree may also use a cut-off, or lean on its parent."""
    tree = trace.final
    leaf = trace.final_leaves.get(node.origin)
    if trace.is_regression:
        mean = mean_text(node.mean, tree)
        predicted = prediction_text(tree, leaf or node)
        return say("at_leaf.shrunk" if leaf and mean != predicted else "at_leaf.mean", mean=mean, predicted=predicted)
    names = class_titles(tree)
    tied = (node.counts >= node.counts.max() - TIE * node.weight).nonzero()[0]
    if leaf and tree.cutoff is not None and tree.positive is not None:
        p = bits(predictor_of(tree).probabilities[leaf.number, tree.positive])
        key = "at_leaf.reaches_cutoff" if leaf.label == tree.positive else "at_leaf.below_cutoff"
        return say(key, positive=names[tree.positive], p=p, cutoff=f"{tree.cutoff:.4g}", label=names[leaf.label])
    if leaf and tree.shrinkage and tied.tolist() != [leaf.label]:
        return say("at_leaf.most_probable", label=names[leaf.label])
    preferred = trace.training.params["prefer"] is not None and node.label == trace.settings.preferred_class
    if node.stop in (Stop.PURE, Stop.EMPTY):
        key = "at_leaf.predicts"
    elif len(tied) == 1:
        key = "at_leaf.majority"
    else:
        key = "at_leaf.preferred" if preferred or node.label != tied[0] else "at_leaf.first_tied"
    return say(key, label=names[node.label])
