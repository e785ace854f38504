"""Rule post-pruning, as in Mitchell's *Machine Learning*: make a rule of each leaf, and prune each rule by itself.

A set of rows is kept as an integer with one bit for each row, so that `&` gives the rows in both of two sets at once.
"""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from operator import and_, or_
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.numbers import amount, counted
from .._support.text import printable
from ..estimator import TreeClassifier
from ..export.phrases import Condition
from ..export.rules import Rule, listed, merged, rules_of
from ..export.sql import rules_to_sql
from ..information import TIE
from ..inputs.target import class_costs, known_targets
from ..predict import predictor_of
from ..pruning.pessimistic import estimated_errors
from ..tree import Tree

_CONFIDENCE = 0.25  # C4.5's, for a learner that has none of its own


class Estimate(NamedTuple):
    """How a rule does on the rows that judge it. Under class weights or a cut-off, the rows are weighted."""

    covered: float
    right: float
    accuracy: float  # on validation rows, right / covered; on training rows, C4.5's lower confidence limit for that


class Step(NamedTuple):
    """One round of pruning a rule."""

    rule: Rule
    estimate: Estimate
    without: list[Estimate]  # the estimate without each of its conditions
    dropped: int | None  # the position of the condition that goes; None if they all stay


@dataclass(repr=False, eq=False)
class RuleSet(list[Rule]):
    """Rules in order. The first that a row meets gives its class, and a row that meets none gets the default."""

    tree: Tree
    default_label: int  # a position in the tree's classes
    steps: list[list[Step]]  # the rounds for each rule of the tree
    ranked: dict[Rule, Estimate]  # the different rules that those left, best first, whether or not they were kept
    saved: dict[Rule, float]  # the errors that each of them saved, when it was last weighed
    confidence: float | None  # None if validation rows judged the rules

    @property
    def default(self) -> Any:
        return self.tree.classes.item(self.default_label)

    def predict(self, X: Any) -> Array:
        return self.tree.classes.take(self._labels(X))

    def score(self, X: Any, y: Any) -> float:
        """The accuracy on the rows that have a label."""
        labels = self._labels(X)
        actual, is_known = known_targets(y, len(labels), self.tree.classes, "test")
        return float(np.mean((labels == actual)[is_known]))

    def to_text(self) -> str:
        figures = [
            say("rule_list.estimate", right=amount(right), rows=counted(covered, "row"), accuracy=f"{accuracy:.1%}")
            for covered, right, accuracy in map(self.ranked.__getitem__, self)
        ]
        last = say("rule_list.otherwise", target=printable(self.tree.target_name), label=printable(self.default))
        basis = "rule_list.by_training" if self.confidence else "rule_list.by_validation"
        notes = [say("rule_list.in_order"), say(basis)]
        if self.tree.is_weighted or self.tree.cutoff is not None:
            notes.append(say("rule_list.by_cost"))
        return listed(self, figures, notes, last)

    __repr__ = to_text

    def to_sql(self, *, dialect: str | None = None) -> str:
        """One expression that gives the class. `dialect` is as in a model's `to_sql`."""
        return rules_to_sql(self.tree, self, self.default_label, dialect)

    def _labels(self, X: Any) -> Array:
        n_rows, columns = _columns(self.tree, X)
        labels = np.full(n_rows, self.default_label)
        waiting = np.arange(n_rows)
        for rule in self:
            met = np.arange(len(waiting))
            for test in rule.conditions:
                met = met[test.holds(columns[test.column].take(waiting.take(met)))]
            labels[waiting[met]] = rule.leaf.label
            waiting = np.delete(waiting, met)
        return labels


def prune_rules(model: TreeClassifier, X: Any, y: Any, validation: tuple[Any, Any] | None = None) -> RuleSet:
    """The model's tree as fewer and shorter rules. X and y are its training rows; if it is not fitted, a copy is.

    A rule's accuracy is estimated on the `validation` rows, a pair (X, y), or else pessimistically on X and y.
    """
    if validation is not None and not (isinstance(validation, tuple | list) and len(validation) == 2):
        raise ValueError("validation must be a pair: (X, y)")
    tree = (model if "tree_" in vars(model) else model.unfitted_copy().fit(X, y)).tree_
    if tree.is_regression:
        raise ValueError("rules are pruned by their accuracy, which needs classes, but this tree predicts numbers")
    confidence = None if validation else model.confidence or _CONFIDENCE
    judge = _Judge(tree, *(validation or (X, y)), model.class_weight, confidence)
    steps = [_pruned(_standing_alone(rule), judge) for rule in rules_of(tree) if rule.leaf.weight]

    # Pruning makes some rules alike, and leaves some with no condition. The default does the work of those.
    lasts = [(_tidied(rounds[-1].rule), rounds[-1].estimate) for rounds in steps]
    lasts.sort(key=lambda last: (-last[1].accuracy, -last[1].covered))
    different = {str(rule): (rule, estimate) for rule, estimate in lasts if rule.conditions}
    ranked = dict(different.values())
    rules, default, saved = _worth_keeping(list(ranked), judge)
    found = RuleSet(tree, default, steps, ranked, saved, confidence)
    found.extend(rules)
    return found


def _pruned(rule: Rule, judge: "_Judge") -> list[Step]:
    """Drop the condition that the rule is best without, for as long as that does not lower its estimate."""
    steps: list[Step] = []
    label = rule.leaf.label
    passing = list(map(judge.passing, rule.conditions))
    while True:
        # The rows that pass all the conditions before each one, and all those after it.
        before = list(accumulate(passing, and_, initial=judge.every_row))
        after = list(accumulate(reversed(passing), and_, initial=judge.every_row))[-2::-1]
        estimate = judge.estimate(before[-1], label)
        without = [judge.estimate(earlier & later, label) for earlier, later in zip(before, after)]
        best = max(range(len(without)), key=lambda at: without[at].accuracy, default=None)
        if best is None or without[best].accuracy < estimate.accuracy - TIE:
            return [*steps, Step(rule, estimate, without, None)]
        steps.append(Step(rule, estimate, without, best))
        rule = replace(rule, conditions=rule.conditions[:best] + rule.conditions[best + 1 :])
        del passing[best]


def _worth_keeping(rules: list[Rule], judge: "_Judge") -> tuple[list[Rule], int, dict[Rule, float]]:
    """From the last rule up, drop each that saves no error. Return the rest, the default, and what each saved."""
    covers = {rule: reduce(and_, map(judge.passing, rule.conditions)) for rule in rules}
    saved: dict[Rule, float] = {}
    while True:
        taken = list(accumulate(map(covers.__getitem__, rules), or_, initial=0))  # by the rules above each one
        left = judge.every_row & ~taken[-1] or judge.every_row  # if the rules leave no row, all have a say
        default = int(np.argmax([judge.weight(left & of_class) for of_class in judge.of_class]))
        right_below = judge.of_class[default]  # the rows that would be right, if they went on to the rules below
        for at, rule in reversed(list(enumerate(rules))):
            decided = covers[rule] & ~taken[at]
            right_here = judge.of_class[rule.leaf.label]
            saved[rule] = judge.weight(decided & right_here) - judge.weight(decided & right_below)
            if saved[rule] > TIE:
                right_below = covers[rule] & right_here | ~covers[rule] & right_below
        if len(kept := [rule for rule in rules if saved[rule] > TIE]) == len(rules):
            return rules, default, saved
        rules = kept


def _standing_alone(rule: Rule) -> Rule:
    """Away from the tree there is no heaviest branch, so a missing value meets only a condition that mentions it.

    A range becomes two conditions, so that either end can go.
    """
    conditions = []
    for test in rule.conditions:
        if not test.excludes:
            test = replace(test, missing=test.notes_missing, unseen=False)
        conditions += test.ends()
    return replace(rule, conditions=tuple(conditions))


def _tidied(rule: Rule) -> Rule:
    """With its ranges whole again, and its conditions in the order of the columns."""
    none: tuple[Condition, ...] = ()
    return replace(rule, conditions=reduce(merged, sorted(rule.conditions, key=lambda test: test.column), none))


class _Judge:
    """The rows that the rules are judged on."""

    def __init__(self, tree: Tree, X: Any, y: Any, class_weight: Any, confidence: float | None) -> None:
        (n_rows, self.columns) = _columns(tree, X)
        self.confidence = confidence
        labels, is_known = known_targets(y, n_rows, tree.classes, "training" if confidence else "validation")
        self.every_row = _row_set(is_known)
        self.of_class = [_row_set(labels == label) for label in range(len(tree.classes))]
        self.passed: dict[tuple[object, ...], int] = {}
        # Plain accuracy would drop every rule for a rare class that the user has asked the tree to find.
        labels = labels[labels >= 0]
        self.costs = None
        if class_weight is not None or tree.cutoff is not None:
            factors = class_costs(tree.classes, labels, None, class_weight or {})
            if tree.cutoff is not None:
                factors = factors * np.where(np.arange(2) == tree.positive, 1 - tree.cutoff, tree.cutoff)
            self.costs = (factors / factors[labels].mean()).tolist()

    def passing(self, test: Condition) -> int:
        key = test.column, id(test.above), id(test.at_most), test.values, test.excludes, test.missing, test.unseen
        if key not in self.passed:  # the rules share most of their conditions
            self.passed[key] = self.every_row & _row_set(test.holds(self.columns[test.column]))
        return self.passed[key]

    def weight(self, rows: int) -> float:
        if self.costs is None:
            return rows.bit_count()
        return sum(cost * (rows & of_class).bit_count() for cost, of_class in zip(self.costs, self.of_class))

    def estimate(self, rows: int, label: int) -> Estimate:
        covered = self.weight(rows)
        right = self.weight(rows & self.of_class[label])
        errors = estimated_errors(covered, covered - right, self.confidence) if self.confidence else covered - right
        return Estimate(covered, right, 1 - errors / covered if covered else 0.0)


def _columns(tree: Tree, X: Any) -> tuple[int, dict[int, Array]]:
    """The number of rows in a table, and each column that the tree tests, as a condition's `holds` takes it."""
    source, positions, matrix = predictor_of(tree).values(X)
    return source.n_rows, dict(zip(positions, matrix))


def _row_set(is_member: Array) -> int:
    return int.from_bytes(np.packbits(is_member).tobytes(), "big")
