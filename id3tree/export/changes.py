"""The fewest changes to a row that would alter its prediction."""

import math
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import reduce
from heapq import heappop, heappush
from operator import and_
from typing import Any

from .._support.language import say
from .._support.text import printable, shortened
from ..predict import predictor_of
from ..tree import CategorySplit, Node, Split, ThresholdSplit, Tree
from .conditions import Condition, condition
from .phrases import category_text, prediction_text, support, value_list, value_text

_EMPTYING = 1e9  # the distance of deleting a value: that is poor advice, so any other change is preferred
_SINGLE_DIGITS = 9  # enough to tell any two 32-bit floats apart
WIDEST_LIST = 200  # columns, for the values of a branch


class Changes(list[Condition]):
    """What each column that must alter would have to meet. It is empty if every leaf gives the same answer."""

    leaf: int | None = None  # where the changed row would end
    prediction: Any = None
    text = ""

    def __repr__(self) -> str:
        return self.text or say("changes.none")


def fewest_changes(tree: Tree, cells: dict[int, Any], read: dict[int, float], leaf: Node) -> Changes:
    """`cells` has the row's value for each tested column, and `read` has that as a number, a code or NaN.

    The search visits the nodes best first: by the fewest changes, then the smallest, then the most training rows.
    A child is never better than its parent, so the first leaf with another answer is the best.
    """
    # An entry has the three figures to sort by, the node's number, and how far each changed column must move.
    queue: list[tuple[int, float, float, int, dict[int, float]]] = [(0, 0.0, 0.0, 0, {})]
    while queue:
        *_, number, distances = heappop(queue)
        node = tree.nodes[number]
        if split := node.split:
            value = read[split.column]
            for branch, child in enumerate(node.branches):
                moved = distances
                if branch != split.branch(value):
                    distance = max(_distance(tree, split, branch, value), distances.get(split.column, 0))
                    moved = distances | {split.column: distance}
                heappush(queue, (len(moved), sum(moved.values()), -child.rows, child.number, moved))
        elif node.summary.prediction != leaf.summary.prediction:
            tests = [_on_the_way(tree, node, column) for column in sorted(distances)]
            if all(map(_can_be_met, tests)):
                return _worded(tree, node, tests, cells, read)
    return Changes()


def _can_be_met(test: Condition) -> bool:
    """By a value that training saw, or by a missing one if it saw those."""
    return test.feature.categories is None or bool(test.categories()) or test.notes_missing


def _distance(tree: Tree, split: Split, branch: int, value: float) -> float:
    """As a share of the column's range in training. Another category, or filling in a value, counts as 1."""
    groups = split.groups if isinstance(split, CategorySplit) else []
    is_missing_category = branch < len(groups) and groups[branch] == (None,)
    if is_missing_category or (split.is_on_missing and branch == 1):
        return _EMPTYING
    if isinstance(split, CategorySplit) or math.isnan(value):
        return 1.0
    least, greatest = tree.features[split.column].span or (0, 0)
    return abs(value - split.threshold) / (greatest - least or 1)


def _on_the_way(tree: Tree, node: Node, column: int) -> Condition:
    """All that the path to a node asks of one column."""
    tests = []
    while node.depth:
        child = node
        node = tree.parents[child.number]
        if node.split and node.split.column == column:
            tests.append(condition(tree, node, node.branches.index(child), in_full=True))
    return reduce(and_, reversed(tests))


def _worded(tree: Tree, leaf: Node, tests: list[Condition], cells: dict[int, Any], read: dict[int, float]) -> Changes:
    changes = Changes(tests)
    texts = []
    for test in changes:
        test.above = _exact(test.above, branch=1)
        test.at_most = _exact(test.at_most, branch=0)
        texts.append(_change_text(test, cells[test.column], read[test.column]))
    changes.leaf = leaf.number
    changes.prediction = predictor_of(tree).predictions.item(leaf.number)
    outcome = {"target": printable(tree.target_name), "label": prediction_text(tree, leaf), "evidence": support(leaf)}
    changes.text = say("changes.all", changes=say("changes.and").join(texts), **outcome)
    return changes


def _change_text(test: Condition, cell: Any, number: float) -> str:
    """One column's change, as the words after "If". `cell` is the row's value, and `number` is that as it was read."""
    feature = test.feature
    name = f"{feature.name} ({feature.notation.unit})" if feature.notation.unit else feature.name
    name = shortened(printable(name), WIDEST_LIST)
    if feature.categories is None:
        now = None if math.isnan(number) else value_text(feature, number)
    else:
        now = None if cell is None else category_text(cell)
    if now is None and test.is_any_value:
        return say("changes.filled_in", name=name)
    return say("changes.change", name=name, wanted=_wanted_text(test), value=now or say("condition.missing"))


def _wanted_text(test: Condition) -> str:
    """What a value must be to pass, such as "<= 77.5" or "sunny"."""
    if test.is_only_missing:
        return say("condition.missing")
    if test.feature.categories is None:
        ends = [replace(end, missing=False) for end in test.ends()]
        limits = [end.short().replace("≤", "<=") for end in ends if not end.is_any_value]
        return say("changes.between", lower=limits[0], upper=limits[1]) if len(limits) == 2 else limits[0]
    values = test.value_texts()
    listed = value_list(values, WIDEST_LIST)
    if not values and not test.excludes:
        return say("changes.new_value")
    if test.excludes and test.unseen:
        return say("changes.not_among", values="{" + listed + "}")
    if len(values) == 1:
        return say("changes.equal", value=listed)
    return say("changes.among", values="{" + listed + "}")


def _exact(split: ThresholdSplit | None, branch: int) -> ThresholdSplit | None:
    """With a threshold that is not rounded in print, since the user will try a value just beside it."""
    if split is None:
        return None
    if split.printed is None:
        return replace(split, margin=min(split.margin, abs(split.threshold) * 1e-12))
    if split.branch(split.printed) == branch:
        return split
    # An imported threshold has many digits. Rounded towards the branch, any value beyond it still takes that branch.
    towards_branch = Context(_SINGLE_DIGITS, ROUND_CEILING if branch else ROUND_FLOOR)
    return replace(split, printed=float(towards_branch.create_decimal(split.threshold)))
