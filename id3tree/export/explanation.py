"""One prediction in the data's own words: the path that led to it, and the evidence at its leaf."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any

from .._support.language import say
from .._support.text import printable
from ..inputs.columns import Coded, plain
from ..inputs.frame import Name
from ..predict import Predictor, path
from ..tree import Node, Split, Stop, ThresholdSplit, Tree
from .changes import (
    WIDEST_LIST,
    Changes,
    fewest_changes,
)
from .conditions import condition
from .phrases import category_text, cut_text, differs_from_mean, mean_text, prediction_text, rates, support, value_text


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
    probability: float | None  # of that prediction; None if it is a number
    conclusion: str
    _find_changes: Callable[[], Changes] = field(compare=False)

    @cached_property
    def changes(self) -> Changes:
        """The fewest changes to the row that give another prediction."""
        return self._find_changes()

    def __str__(self) -> str:
        texts = dict.fromkeys(step.text for step in self.steps)  # two splits on a column may give the same words
        return "\n".join([*texts, self.conclusion])

    def __repr__(self) -> str:
        return f"{self}\n{self.changes}"


def explain_rows(predictor: Predictor, X: Any) -> Iterator[Explanation]:
    tree = predictor.tree
    router = predictor.router
    source, positions, matrix = predictor.values(X)
    cells = {}
    for at, position in positions.items():
        column = source.column(position)
        cells[at] = (column.decoded() if isinstance(column, Coded) else column).tolist()

    @cache  # a branch may have thousands of values, and so is worded once for all the rows
    def branch_text(at: int, branch: int) -> str:
        test = condition(tree, tree.nodes[at], branch)
        if test.feature.categories is None:
            return replace(test, missing=False).short().replace("≤", "<=")
        return test.short(WIDEST_LIST)

    conclusions = cache(lambda at: conclusion(tree, tree.nodes[at]))
    for row, values in enumerate(matrix.T):
        read = dict(zip(router.used, values.tolist()))
        own = {at: plain(column[row]) for at, column in cells.items()}
        nodes = path(tree.root, read.__getitem__)
        steps = []
        for node, child in pairwise(nodes):
            at = node.number
            split = node.split
            branch = child.number - node.branches[0].number
            assert split is not None
            text = _step(tree, split, branch, branch_text(at, branch), own[split.column], read[split.column])
            steps.append(Step(at, split.feature, own[split.column], text))
        leaf = nodes[-1]
        probability = None if tree.is_regression else predictor.probabilities.item(leaf.number, leaf.label)
        changes = partial(fewest_changes, tree, own, read, leaf)
        prediction = predictor.predictions.item(leaf.number)
        yield Explanation(steps, leaf.number, prediction, probability, conclusions(leaf.number), changes)


def conclusion(tree: Tree, leaf: Node) -> str:
    """The last line of an explanation: the leaf's prediction, and the evidence for it."""
    evidence = [leaf.stop.reason if leaf.stop and not leaf.rows else support(leaf)]
    if differs_from_mean(tree, leaf):
        evidence.append(say("support.pulled_mean", mean=mean_text(leaf.mean, tree)))
    if leaf.stop is Stop.CHANCE:
        evidence.append(leaf.stop.reason)
    if tree.cutoff is not None:
        evidence += [*rates(tree, leaf, tree.positive), say("support.cutoff", cutoff=f"{tree.cutoff:.4g}")]
    target = printable(tree.target_name)
    label = prediction_text(tree, leaf)
    return say("explanation.conclusion", target=target, label=label, evidence=say("support.and").join(evidence))


def _step(tree: Tree, split: Split, branch: int, side: str, value: Any, read: float) -> str:
    """`side` words the branch. `value` is the row's cell, and `read` is its number, its category's code, or NaN."""
    feature = tree.features[split.column]
    name = printable(split.feature)
    is_nan = math.isnan(read)
    missing = "explanation.missing_learned" if split.learns_missing else "explanation.missing"
    if split.is_on_missing and is_nan and (value is None or feature.categories is None):
        return say("condition.is_missing", name=name)

    if isinstance(split, ThresholdSplit):
        if is_nan:
            return say(missing, name=name, branch=side)
        if not feature.time and not split.is_on_missing:
            rounded = cut_text(split, feature)
            if int(read > float(rounded)) != branch:  # the rounded threshold would put this value on the other side
                side = side.replace(rounded, value_text(feature, split.threshold))
        return say("explanation.number", name=name, value=value_text(feature, read), side=side)

    category = value if is_nan else split.categories[int(read)]
    has_own_branch = not is_nan and (split.has_empty_branch or int(read) in split.branch_of)
    if has_own_branch:
        return say("condition.is_missing", name=name) if category is None else f"{name} = {category_text(category)}"
    if category is None:
        return say(missing, name=name, branch=side)
    never_seen = "explanation.never_seen_learned" if split.learns_missing else "explanation.never_seen"
    key = never_seen if is_nan else "explanation.not_seen_here"
    return say(key, name=name, value=category_text(category), branch=side)
