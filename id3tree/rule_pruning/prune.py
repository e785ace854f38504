"""Rule post-pruning, as in Mitchell's *Machine Learning*.

1. Make a rule of each leaf.
2. Prune each rule by itself: drop conditions for as long as its estimated accuracy does not fall.
3. Sort the rules by that accuracy, and drop those that save no errors.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from ..estimator import TreeClassifier
from ..export.conditions import Condition
from ..export.rules import Rule, merged, rules_of
from ..growth.scheduler import no_garbage_collection
from ..information import TIE
from ..inputs.weights import labelled_rows
from .judge import Estimate, Judge
from .rule_set import RuleSet, Step

_CONFIDENCE = 0.25  # C4.5's, for a learner that has none of its own
_WORDS_AT_ONCE = 4 * BLOCK  # found by timing: more would leave the processor's cache


def prune_rules(model: TreeClassifier, X: Any, y: Any, validation: Any = None, *, sample_weight: Any = None) -> RuleSet:
    """The model's tree as fewer and shorter rules. X and y are its training rows; if it is not fitted, a copy is.

    A rule's accuracy is estimated on the `validation` rows, or else pessimistically on X and y.

    validation: `(X, y)`, or `(X, y, sample_weight)`.
    sample_weight: of the training rows, as `fit` was given it.
    """
    judged_by = (X, y, sample_weight) if validation is None else labelled_rows(validation, "validation")
    fitted = model if "tree_" in vars(model) else model.unfitted_copy().fit(X, y, sample_weight)
    tree = fitted.tree_
    if tree.is_regression:
        raise ValueError("rules are pruned by their accuracy, which needs classes, but this tree predicts numbers")
    confidence = (model.params_in_use()["confidence"] or _CONFIDENCE) if validation is None else None
    judge = Judge(tree, judged_by, model.class_weight, confidence)

    with no_garbage_collection():  # the steps are many small objects, all of which are kept
        rules = [_standing_alone(rule) for rule in rules_of(tree) if rule.leaf.weight]
        steps, covered = _prune_each(rules, judge)
        ranked, covers = _best_first([rounds[-1] for rounds in steps], covered)
        kept, default, saved = _worth_keeping(covers, judge)
    class_rows = {rule: judge.class_rows(covers[rule]) for rule in kept}
    rule_set = RuleSet(tree, default, steps, ranked, saved, confidence, class_rows, judge.has_weights, judge.has_costs)
    rule_set.extend(kept)
    return rule_set


def _standing_alone(rule: Rule) -> Rule:
    """Away from the tree there is no heaviest branch, so a missing value meets only a condition that mentions it.

    A range becomes two conditions, so that either end can go.
    """
    conditions = []
    for test in rule.conditions:
        if not test.excludes and (test.unseen or test.missing != test.notes_missing):
            test = replace(test, missing=test.notes_missing, unseen=False)
        conditions += test.ends()
    return rule.with_conditions(tuple(conditions))


@dataclass(slots=True)
class _Pruning:
    """A rule that is being pruned."""

    rule: Rule  # as it now stands
    places: list[int]  # of its conditions, among those of all the rules
    steps: list[Step]

    def step(self, estimate: Estimate, without: list[Estimate]) -> bool:
        """Drop the condition that the rule is best without, unless its estimate would fall. Return whether one went."""
        accuracies = [each.accuracy for each in without]
        if not accuracies or max(accuracies) < estimate.accuracy - TIE:
            self.steps.append(Step(self.rule, estimate, without, None))
            return False
        dropped = accuracies.index(max(accuracies))
        self.steps.append(Step(self.rule, estimate, without, dropped))
        conditions = self.rule.conditions
        self.rule = self.rule.with_conditions(conditions[:dropped] + conditions[dropped + 1 :])
        del self.places[dropped]
        return True


def _prune_each(rules: list[Rule], judge: Judge) -> tuple[list[list[Step]], list[Array]]:
    """The steps that prune each rule, and the row set that it then covers.

    No rule affects another, so those of one length are estimated together, which is quicker. The longest go first,
    and a rule that loses a condition joins those of the next length.
    """
    passing, places = judge.passing(rules)
    prunings = [_Pruning(rule, its_places, []) for rule, its_places in zip(rules, places)]
    of_length = defaultdict(list)
    for pruning in prunings:
        of_length[len(pruning.places)].append(pruning)

    for length in range(max(of_length), -1, -1):
        waiting = of_length[length]
        batch_size = max(1, _WORDS_AT_ONCE // ((length + 1) * len(judge.every_row)))
        for start in range(0, len(waiting), batch_size):
            batch = waiting[start : start + batch_size]
            by_position = np.array([pruning.places for pruning in batch], np.intp).T
            covered = _covered_without_each(passing.take(by_position, axis=0), judge.every_row)
            for pruning, versions in zip(batch, judge.class_weights(covered)):
                label = pruning.rule.leaf.label
                *without, estimate = [judge.estimate(weights, label) for weights in versions]
                if pruning.step(estimate, without):
                    of_length[length - 1].append(pruning)
    covers = [np.bitwise_and.reduce(passing.take(pruning.places, axis=0)) for pruning in prunings]
    return [pruning.steps for pruning in prunings], covers


def _covered_without_each(passing: Array, every_row: Array) -> Array:
    """(rules, conditions + 1, words): the rows that a rule covers without each condition, and lastly with them all.

    Without one condition, a rule covers the rows that pass all the conditions before it and all those after it.
    So one sweep forwards and one backwards find every such set. `passing` is (conditions, rules, words).
    """
    n_conditions, n_rules, n_words = passing.shape
    covered = np.empty((n_conditions + 1, n_rules, n_words), np.uint64)
    covered[0] = every_row
    for at in range(n_conditions):
        np.bitwise_and(covered[at], passing[at], out=covered[at + 1])
    for at in reversed(range(n_conditions - 1)):
        covered[at] &= passing[at + 1]
        passing[at] &= passing[at + 1]  # it now stands for this condition and all those after it
    return covered.swapaxes(0, 1)


def _best_first(last_steps: list[Step], covered: list[Array]) -> tuple[dict[Rule, Estimate], dict[Rule, Array]]:
    """The pruned rules by their accuracy, and then by how much they cover: their estimates, and their row sets.

    Pruning makes some rules alike, and only one of those is kept. It leaves others with no condition, and the default
    does the work of those.
    """
    different = {}
    for step, rows in sorted(zip(last_steps, covered), key=lambda pair: _rank(pair[0].estimate)):
        if step.rule.conditions:
            rule = _tidied(step.rule)
            different[str(rule)] = rule, step.estimate, rows
    estimates = {rule: estimate for rule, estimate, _ in different.values()}
    covers = {rule: rows for rule, _, rows in different.values()}
    return estimates, covers


def _rank(estimate: Estimate) -> tuple[float, float]:
    return -estimate.accuracy, -estimate.covered


def _tidied(rule: Rule) -> Rule:
    """With its ranges whole again, and its conditions in the order of the columns."""
    conditions: tuple[Condition, ...] = ()
    for test in sorted(rule.conditions, key=attrgetter("column")):
        conditions = merged(conditions, test)
    return rule.with_conditions(conditions)


def _worth_keeping(covers: dict[Rule, Array], judge: Judge) -> tuple[list[Rule], int, dict[Rule, float]]:
    """The rules that save errors, the default class, and the errors that each rule saved when it was last weighed.

    Dropping a rule changes what the others save, so they are weighed again until none is dropped.
    """
    saved: dict[Rule, float] = {}
    while True:
        default, saved_now = _errors_saved(covers, judge)
        saved |= saved_now
        kept = {rule: rows for rule, rows in covers.items() if saved[rule] > TIE}
        if len(kept) == len(covers):
            return list(kept), default, saved
        covers = kept


def _errors_saved(covers: dict[Rule, Array], judge: Judge) -> tuple[int, dict[Rule, float]]:
    """For rules in order, each with the rows that it covers: the default class, and the errors that each rule saves.

    Without a rule, the rows that it decides would go on to the rules below. So the rules are weighed from the last up.
    """
    decides = {}  # the rows for which each rule is the first that they meet
    left = judge.every_row
    for rule, rows in covers.items():
        decides[rule] = rows & left
        left = left ^ decides[rule]
    weights = judge.class_weights(left if np.count_nonzero(left) else judge.every_row)  # if none is left, all vote
    default = weights.index(max(weights[: len(judge.of_class)]))

    saved = {}
    right_below = judge.of_class[default]  # the rows that the rules below, or the default, would get right
    for rule in reversed(covers):
        label = rule.leaf.label
        right_with_it = judge.class_weights(decides[rule])[label]
        right_without_it = sum(judge.class_weights(decides[rule] & right_below))
        saved[rule] = right_with_it - right_without_it
        if saved[rule] > TIE:  # it stays, and so is one of the rules below the next
            right_below = (covers[rule] & judge.of_class[label]) | (~covers[rule] & right_below)
    return default, saved
