"""The path of one prediction, in the data's own words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from .._support.language import say
from .._support.wording import printable
from ..inputs.columns import Coded, plain
from ..inputs.frame import Name
from ..predict import Predictor
from ..tree import Node, Split, ThresholdSplit, Tree
from .phrases import branch_condition, category_text, condition, cut_text, support, value_text

_WIDEST_LIST = 200  # columns, for the values of a branch


@dataclass(frozen=True)
class Step:
    node: int
    feature: Name
    value: Any
    text: str


@dataclass(frozen=True, repr=False)
class Explanation:
    steps: list[Step]
    leaf: int
    prediction: Any
    probability: float
    conclusion: str

    def __repr__(self) -> str:
        return "\n".join([*(step.text for step in self.steps), self.conclusion])


def explain_rows(predictor: Predictor, X: Any) -> Iterator[Explanation]:
    tree, router = predictor.tree, predictor.router
    source, positions, matrix = predictor.values(X)
    cells = {}
    for at, position in positions.items():
        column = source.column(position)
        cells[at] = (column.decoded() if isinstance(column, Coded) else column).tolist()
    classes = tree.classes.tolist()

    @cache  # a branch may have thousands of values, and so is worded once for all the rows
    def branch_text(at: int, branch: int) -> str:
        return condition(tree, tree.nodes[at], branch).short(_WIDEST_LIST)

    for row, values in enumerate(matrix.T):
        read = dict(zip(router.used, values.tolist()))
        path, steps = router.path(read.__getitem__), []
        for at, child in pairwise(path):
            node = tree.nodes[at]
            assert node.split is not None
            value = plain(cells[node.split.column][row])
            branch = child - node.branches[0].number
            text = _step(tree, node.split, branch, branch_text(at, branch), value, read[node.split.column])
            steps.append(Step(at, node.split.feature, value, text))
        leaf = tree.nodes[path[-1]]
        probability = predictor.probabilities.item(leaf.number, leaf.label)
        yield Explanation(steps, leaf.number, classes[leaf.label], probability, conclusion(tree, leaf))


def conclusion(tree: Tree, leaf: Node) -> str:
    """The last line of an explanation: the leaf's prediction, and the evidence for it."""
    evidence = support(leaf) if leaf.rows or not leaf.stop else leaf.stop.reason
    target, label = printable(tree.target_name), printable(tree.classes.item(leaf.label))
    return say("explanation.conclusion", target=target, label=label, evidence=evidence)


def _step(tree: Tree, split: Split, branch: int, side: str, value: Any, read: float) -> str:
    """`side` words the branch. `value` is the row's cell, and `read` is its number, its category's code, or NaN."""
    feature, name = tree.features[split.column], printable(split.feature)
    if isinstance(split, ThresholdSplit):
        side = branch_condition(feature, split, branch).short().replace("≤", "<=")
        if math.isnan(read):
            return say("explanation.missing", name=name, branch=side)
        if not feature.time and (read > float(cut := cut_text(split, feature))) != branch:
            side = side.replace(cut, value_text(feature, split.threshold))  # the row is between it and its rounding
        return say("explanation.number", name=name, value=value_text(feature, read), side=side)
    known = value if math.isnan(read) else split.categories[int(read)]
    if not math.isnan(read) and (split.has_empty_branch or int(read) in split.branch_of):
        return say("condition.is_missing", name=name) if known is None else f"{name} = {category_text(known)}"
    if known is None:
        return say("explanation.missing", name=name, branch=side)
    if math.isnan(read):
        return say("explanation.never_seen", name=name, value=category_text(known), branch=side)
    return say("explanation.not_seen_here", name=name, value=category_text(known), branch=side)
