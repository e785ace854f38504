"""The result of pruning: an ordered list of rules that predicts, prints itself, and remembers how it was found."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.numbers import amount, counted
from .._support.text import printable
from ..export.rules import Rule, listed
from ..export.sql import rules_to_sql
from ..inputs.target import known_targets
from ..scoring.fitted import weights_of_new_rows
from ..tree import Tree
from .judge import Estimate, tested_columns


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
    class_rows: dict[Rule, Array]  # for each rule that was kept: the rows of each class that it covers, unweighted
    has_weights: bool  # whether the rows that judged the rules had sample weights
    has_costs: bool  # and whether their classes did

    @property
    def default(self) -> Any:
        return self.tree.classes.item(self.default_label)

    def predict(self, X: Any) -> Array:
        return self.tree.classes.take(self._labels(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the rows that have a label."""
        labels = self._labels(X)
        actual, is_known = known_targets(y, len(labels), self.tree.classes, "test")
        weights = weights_of_new_rows(sample_weight, is_known)
        return float(np.average(labels == actual, weights=is_known * (1.0 if weights is None else weights)))

    def to_text(self) -> str:
        figures = [self._figures(rule) for rule in self]
        last = say("rule_list.otherwise", target=printable(self.tree.target_name), label=printable(self.default))
        basis = "rule_list.by_training" if self.confidence else "rule_list.by_validation"
        notes = [say("rule_list.in_order"), say(basis)]
        if self.has_weights:
            notes.append(say("rule_list.by_weight"))
        if self.has_costs:
            notes.append(say("rule_list.by_cost"))
        return listed(self, figures, notes, last)

    __repr__ = to_text

    def to_sql(self, *, dialect: str | None = None) -> str:
        """One expression that gives the class. `dialect` is as in a model's `to_sql`."""
        return rules_to_sql(self.tree, self, self.default_label, dialect)

    def _figures(self, rule: Rule) -> str:
        rows = self.class_rows[rule].tolist()
        key = "rule_list.weighted_estimate" if self.has_weights or self.has_costs else "rule_list.estimate"
        accuracy = f"{self.ranked[rule].accuracy:.1%}"
        return say(key, right=amount(rows[rule.leaf.label]), rows=counted(sum(rows), "row"), accuracy=accuracy)

    def _labels(self, X: Any) -> Array:
        """Each row's class, as a position in the tree's classes."""
        n_rows, columns = tested_columns(self.tree, X)
        labels = np.full(n_rows, self.default_label)
        waiting = np.arange(n_rows)  # the rows that have met no rule yet
        for rule in self:
            met = np.arange(len(waiting))  # positions in `waiting`
            for test in rule.conditions:
                values = columns[test.column].take(waiting.take(met))
                met = met[test.holds(values)]
            labels[waiting[met]] = rule.leaf.label
            waiting = np.delete(waiting, met)
        return labels
