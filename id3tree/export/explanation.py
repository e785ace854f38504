"""One prediction in the data's own words: the path that led to it, and the fewest changes that would alter it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial, reduce
from heapq import heappop, heappush
from itertools import pairwise
from operator import and_
from typing import Any

from .._support.language import say
from .._support.text import printable, shortened
from ..inputs.columns import Coded, plain
from ..inputs.frame import Name
from ..predict import Predictor, path, predictor_of
from ..tree import CategorySplit, Node, Split, ThresholdSplit, Tree
from .conditions import Condition, condition
from .phrases import category_text, cut_text, prediction_text, rates, support, value_list, value_text

_EMPTYING = 1e9  # the distance of deleting a value: that is poor advice, so any other change is preferred
_WIDEST_LIST = 200  # columns, for the values of a branch


@dataclass(frozen=True)
class Step:
    node: int
    feature: Name
    value: Any
    text: str


class Changes(list[Condition]):
    """What each column that must alter would have to meet. It is empty if every leaf gives the same answer."""

    leaf: int | None = None  # where the changed row would end
    prediction: Any = None
    text = ""

    def __repr__(self) -> str:
        return self.text or say("changes.none")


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
        return "\n".join([*(step.text for step in self.steps), self.conclusion])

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
        return test.short(_WIDEST_LIST)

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
    evidence = [support(leaf) if leaf.rows or not leaf.stop else leaf.stop.reason]
    if tree.cutoff is not None:
        evidence += [*rates(tree, leaf, tree.positive), say("support.cutoff", cutoff=f"{tree.cutoff:.4g}")]
    target = printable(tree.target_name)
    label = prediction_text(tree, leaf)
    return say("explanation.conclusion", target=target, label=label, evidence=say("support.and").join(evidence))


def _step(tree: Tree, split: Split, branch: int, side: str, value: Any, read: float) -> str:
    """`side` words the branch. `value` is the row's cell, and `read` is its number, its category's code, or NaN."""
    feature = tree.features[split.column]
    name = printable(split.feature)
    missing = "explanation.missing_learned" if split.learns_missing else "explanation.missing"
    if split.is_on_missing and math.isnan(read) and (value is None or feature.categories is None):
        return say("condition.is_missing", name=name)
    if isinstance(split, ThresholdSplit):
        if math.isnan(read):
            return say(missing, name=name, branch=side)
        if not feature.time and not split.is_on_missing and (read > float(cut := cut_text(split, feature))) != branch:
            side = side.replace(cut, value_text(feature, split.threshold))  # rounded, it would not be true
        return say("explanation.number", name=name, value=value_text(feature, read), side=side)
    known = value if math.isnan(read) else split.categories[int(read)]
    if not math.isnan(read) and (split.has_empty_branch or int(read) in split.branch_of):
        return say("condition.is_missing", name=name) if known is None else f"{name} = {category_text(known)}"
    if known is None:
        return say(missing, name=name, branch=side)
    never_seen = "explanation.never_seen_learned" if split.learns_missing else "explanation.never_seen"
    key = never_seen if math.isnan(read) else "explanation.not_seen_here"
    return say(key, name=name, value=category_text(known), branch=side)


def fewest_changes(tree: Tree, cells: dict[int, Any], read: dict[int, float], leaf: Node) -> Changes:
    """`cells` has the row's value for each tested column, and `read` has that as a number, a code or NaN.

    The search visits the nodes best first: by the fewest changes, then the smallest, then the most training rows.
    A child is never better than its parent, so the first leaf with another answer is the best.
    """
    queue: list[tuple[int, float, float, int, dict[int, float]]] = [(0, 0.0, 0.0, 0, {})]
    while queue:
        *_, number, distances = heappop(queue)  # how far each changed column must move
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
            if all(test.feature.categories is None or test.categories() for test in tests):  # else no row can get there
                return _worded(tree, node, tests, cells, read)
    return Changes()


def _distance(tree: Tree, split: Split, branch: int, value: float) -> float:
    """As a share of the column's range in training. Another category, or filling in a value, counts as 1."""
    groups = split.groups if isinstance(split, CategorySplit) else []
    if (split.is_on_missing and branch) or groups[branch : branch + 1] == [(None,)]:  # only for missing values
        return _EMPTYING
    if isinstance(split, CategorySplit) or math.isnan(value):
        return 1.0
    least, greatest = tree.features[split.column].span or (0, 0)
    return abs(value - split.threshold) / (greatest - least or 1)


def _on_the_way(tree: Tree, node: Node, column: int) -> Condition:
    """All that the path to a node asks of one column."""
    tests = []
    while node.depth:
        node, child = tree.parents[node.number], node
        if node.split and node.split.column == column:
            tests.append(condition(tree, node, node.branches.index(child), in_full=True))
    return reduce(and_, reversed(tests))


def _worded(tree: Tree, leaf: Node, tests: list[Condition], cells: dict[int, Any], read: dict[int, float]) -> Changes:
    changes = Changes(tests)
    texts = []
    for test in changes:
        test.above = _exact(test.above)
        test.at_most = _exact(test.at_most)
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
    name = shortened(printable(name), _WIDEST_LIST)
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
    listed = value_list(values, _WIDEST_LIST)
    if not values and not test.excludes:
        return say("changes.new_value")
    if test.excludes and test.unseen:
        return say("changes.not_among", values="{" + listed + "}")
    if len(values) == 1:
        return say("changes.equal", value=listed)
    return say("changes.among", values="{" + listed + "}")


def _exact(split: ThresholdSplit | None) -> ThresholdSplit | None:
    """With a threshold that is not rounded in print, since the user will try a value just beside it."""
    return split and replace(split, margin=min(split.margin, abs(split.threshold) * 1e-12))
