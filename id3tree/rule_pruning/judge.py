"""The rows that judge the rules: which of them a rule covers, and how accurate it is on those.

Pruning asks this about a great many rules, so a set of rows is kept as a *row set*: one bit for each row, packed into
an array of 64-bit words. Then `a & b` is the rows in both sets, `a | b` those in either, and `~a` those not in `a`.
Each class has words of its own, so that one count of the bits in each word gives the rows of every class.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import BLOCK, Array
from ..evidence import as_evidence
from ..export.conditions import Condition
from ..export.rules import Rule
from ..inputs.columns import MISSING
from ..inputs.target import known_targets
from ..inputs.weights import are_counts, class_costs, cutoff_costs
from ..predict import predictor_of
from ..pruning.pessimistic import estimated_errors
from ..scoring.fitted import weights_of_new_rows
from ..tree import Tree

_BITS_IN_A_WORD = 64
_WORDS_TO_UNPACK = BLOCK // _BITS_IN_A_WORD  # at once
_NO_ROW = -1  # for a spare bit, at the end of a class's last word


class Estimate(NamedTuple):
    """How a rule does on the rows that judge it. Under sample weights or costs, the rows are weighted."""

    covered: float
    right: float
    accuracy: float  # on validation rows, right / covered; on training rows, C4.5's lower confidence limit for that


class Judge:
    """The training rows, with the `confidence` of a pessimistic estimate; or validation rows, with None for that."""

    def __init__(self, tree: Tree, rows: tuple[Any, Any, Any], class_weight: Any, confidence: float | None) -> None:
        X, y, sample_weight = rows
        n_rows, columns = tested_columns(tree, X)
        labels, has_label = known_targets(y, n_rows, tree.classes, "training" if confidence else "validation")
        weights = weights_of_new_rows(sample_weight, labels != MISSING)
        if weights is not None:
            has_label = has_label & (weights > 0)
            labels = np.where(has_label, labels, MISSING)
            weights = as_evidence(weights * has_label, are_counts(weights, tree.sampling.weights_are))
        self._confidence = confidence
        self._costs = _costs(tree, labels, weights, class_weight)
        self._estimates: dict[tuple[float, float], Estimate] = {}

        # Rows of a class that the tree does not know come last. No rule gets them right.
        of_class = [labels == label for label in range(len(tree.classes))]
        row_at_bit, self._first_words = _in_whole_words([*of_class, has_label & (labels == MISSING)])
        self._columns = {at: column.take(row_at_bit) for at, column in columns.items()}
        self.every_row = _row_set(row_at_bit != _NO_ROW)
        self.of_class = [self.every_row & _row_set(is_member.take(row_at_bit)) for is_member in of_class]
        self._weight_at_bit = None if weights is None else weights.take(row_at_bit).reshape(-1, _BITS_IN_A_WORD)
        self.has_weights = weights is not None
        self.has_costs = self._costs is not None

    def passing(self, rules: list[Rule]) -> tuple[Array, list[list[int]]]:
        """(conditions, words): the row set that meets each condition. And for each rule, its conditions' places there.

        The rules share most of their conditions, so each is listed only once.
        """
        different: dict[tuple[object, ...], tuple[int, Condition]] = {}
        places = [
            [different.setdefault(_meaning(test), (len(different), test))[0] for test in rule.conditions]
            for rule in rules
        ]
        row_sets = np.empty((len(different), len(self.every_row)), np.uint64)
        # A column at a time, so that it stays in the processor's cache.
        for place, test in sorted(different.values(), key=lambda entry: entry[1].column):
            row_sets[place] = _row_set(test.holds(self._columns[test.column]))
        row_sets &= self.every_row
        return row_sets, places

    def class_weights(self, row_sets: Array) -> list[Any]:
        """For each row set, a list of the weight of each class in it: its rows' weights, times the class's cost."""
        if self._weight_at_bit is None:
            totals = self.class_rows(row_sets)
        else:
            totals = np.add.reduceat(_word_weights(row_sets, self._weight_at_bit), self._first_words, axis=-1)
        weights: list[Any] = (totals if self._costs is None else totals * self._costs).tolist()
        return weights

    def class_rows(self, row_sets: Array) -> Array:
        """For each row set, the number of rows of each class in it."""
        return np.add.reduceat(np.bitwise_count(row_sets), self._first_words, axis=-1, dtype=np.uint32)

    def estimate(self, class_weights: list[float], label: int) -> Estimate:
        """For a rule that covers these weights, and predicts this class. The same figures come up again and again."""
        figures = sum(class_weights), class_weights[label]
        if figures not in self._estimates:
            self._estimates[figures] = self._estimate(*figures)
        return self._estimates[figures]

    def _estimate(self, covered: float, right: float) -> Estimate:
        if not covered:
            return Estimate(covered, right, 0.0)
        errors = covered - right
        if self._confidence:  # a rule was made to fit the training rows, so they flatter it
            errors = estimated_errors(covered, errors, self._confidence)
        return Estimate(covered, right, 1 - errors / covered)


def tested_columns(tree: Tree, X: Any) -> tuple[int, dict[int, Array]]:
    """The number of rows in a table, and each column that the tree tests, as a condition's `holds` takes it."""
    source, positions, matrix = predictor_of(tree).values(X)
    return source.n_rows, dict(zip(positions, matrix))


def _meaning(test: Condition) -> tuple[object, ...]:
    """A key that is the same for copies of a condition."""
    return test.column, id(test.above), id(test.at_most), test.values, test.excludes, test.missing, test.unseen


def _word_weights(row_sets: Array, weight_at_bit: Array) -> Array:
    """The weight of the rows in each word. Most rules cover few rows, so the words that are empty are skipped."""
    words = row_sets.ravel()
    sums = np.zeros(len(words))
    in_use = words.nonzero()[0]
    for some in np.split(in_use, range(_WORDS_TO_UNPACK, len(in_use), _WORDS_TO_UNPACK)):
        bits = np.unpackbits(words[some].view(np.uint8)).reshape(-1, _BITS_IN_A_WORD)
        sums[some] = (bits * weight_at_bit[some % len(weight_at_bit)]).sum(axis=1)
    return sums.reshape(row_sets.shape)


def _costs(tree: Tree, labels: Array, weights: Array | None, class_weight: Any) -> Array | None:
    """What a row of each class weighs, scaled so that the average row weighs 1. None if they all weigh 1.

    Plain accuracy would drop every rule for a rare class that the user has asked the tree to find.
    """
    if class_weight is None and tree.cutoff is None:
        return None
    is_known = labels != MISSING
    labels = labels[is_known]
    weights = None if weights is None else weights[is_known]
    costs = class_costs(tree.classes, labels, weights, class_weight or {})
    if tree.cutoff is not None and tree.positive is not None:
        costs = costs * cutoff_costs(tree.cutoff, tree.positive)
    costs = costs / np.average(costs[labels], weights=weights)
    return np.append(costs, 0.0)  # a class that the tree does not know has no weight


def _in_whole_words(groups: list[Array]) -> tuple[Array, Array]:
    """Give each group of rows its own words. Return the row that each bit stands for, and each group's first word.

    A group is given as a boolean for each row.
    """
    members = [is_member.nonzero()[0] for is_member in groups]
    n_words = [len(rows) // _BITS_IN_A_WORD + 1 for rows in members]
    *first_words, all_words = accumulate(n_words, initial=0)
    row_at_bit = np.full(all_words * _BITS_IN_A_WORD, _NO_ROW)
    for rows, first_word in zip(members, first_words):
        start = first_word * _BITS_IN_A_WORD
        row_at_bit[start : start + len(rows)] = rows
    return row_at_bit, np.array(first_words)


def _row_set(is_member: Array) -> Array:
    """From a boolean for each bit."""
    return np.packbits(is_member).view(np.uint64)
