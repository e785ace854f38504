"""Checks for the tasks that work out a score. The package gives the right figures."""

from collections.abc import Sequence
from itertools import pairwise
from math import log, log2, log10
from typing import Any

import numpy as np

from ... import datasets
from ..._support.arrays import Array
from ...information import ERROR, GINI
from ...inputs.frame import Frame
from ...measures import conditional_entropy, entropy, gain_ratio, information_gain, split_information
from ...measures.ranking import rank_features
from .trying import Case, Function, compare

_SHARES = [([0.5, 0.5],), ([0.9, 0.1],), ([0.5, 0.25, 0.25],), ([1.0],), ([1.0, 0.0],)]
_NATURAL = "That is the figure for natural logarithms. Bits need base 2: `np.log2`."


def check_entropy(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        _NATURAL: lambda shares: entropy(shares) * log(2),
        "That is the figure for logarithms to base 10. Bits need base 2.": lambda shares: entropy(shares) * log10(2),
        "The sign is wrong. Each log p is negative, so the sum needs a minus.": lambda shares: -entropy(shares),
        "Each logarithm must be weighted by its own p.": lambda shares: -sum(log2(p) for p in shares if p),
        "Only the first class is counted. Is `return` inside the loop?": lambda shares: -shares[0] * log2(shares[0]),
    }
    zero = "A class with p = 0 adds nothing, but log 0 has no value. Leave such classes out of the sum."
    hint = "Add up -p log2(p) over the classes whose p is above 0; log 0 has no value."
    compare(answer, entropy, _SHARES, mistakes, hint, {ValueError: zero, ZeroDivisionError: zero})


def check_gini(answer: Function) -> None:
    def gini(shares: list[float]) -> float:
        return float(GINI.of(np.array(shares)))

    mistakes: dict[str, Function] = {
        "That is the chance that two rows agree. The index is 1 minus that.": lambda shares: 1 - gini(shares),
        "Square each p before adding them up, and not the sum.": lambda shares: 0,
        "That is the error rate, 1 - max p. The index uses every class.": lambda s: float(ERROR.of(np.array(s))),
        "That is the entropy. The Gini index has no logarithm.": entropy,
        "2p(1 - p) holds only for two classes.": lambda shares: 2 * shares[0] * (1 - shares[0]),
        "Take the sum of the squares from 1 once, not each square.": lambda shares: gini(shares) + len(shares) - 1,
    }
    compare(answer, gini, _SHARES, mistakes, "Square each p, add the squares up, and take that from 1.")


def _columns(*pairs: tuple[str, str]) -> list[Case]:
    return [(np.array(list(feature)), np.array(list(labels))) for feature, labels in pairs]


def _unequal_groups() -> list[Case]:
    """The groups differ in size and in entropy, so that each mistake gives a figure of its own."""
    return _columns(("aaaabb", "YYYNNN"), ("abbccc", "YYNYNN"), ("aaabbbbb", "XYZXXXYY"), ("aaaa", "YYYN"))


def _group_entropies(feature: Array, labels: Array) -> list[float]:
    return [entropy(labels=labels[feature == value]) for value in np.unique(feature)]


def _unweighted(feature: Array, labels: Array) -> float:
    return float(np.mean(_group_entropies(feature, labels)))


def check_conditional_entropy(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "That is the plain mean of the groups' entropies. Weight each by its share of the rows.": _unweighted,
        "That is the plain sum of the groups' entropies. Weight each by its share of the rows.": lambda f, y: sum(
            _group_entropies(f, y)
        ),
        "The weights must be shares, not counts of rows.": lambda f, y: conditional_entropy(f, y) * len(y),
        "The two are swapped. Group by the feature, and measure the labels.": lambda f, y: conditional_entropy(y, f),
        "That is the entropy of all the labels. Take it within each group.": lambda f, y: entropy(labels=y),
        "That is the gain. This task asks for the entropy that is left.": information_gain,
        _NATURAL: lambda f, y: conditional_entropy(f, y) * log(2),
    }
    hint = "For each value, multiply its share of the rows by the entropy of those rows' labels. Then add up."
    compare(answer, conditional_entropy, _unequal_groups(), mistakes, hint)


def check_information_gain(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "That is the entropy left. The gain is how much less that is than before.": conditional_entropy,
        "The subtraction is the wrong way round: before, minus after.": lambda f, y: -information_gain(f, y),
        "Start from the entropy of the labels, not of the feature.": lambda f, y: (
            split_information(f) - conditional_entropy(f, y)
        ),
        "The labels' entropy is 1 only for two even classes. Work it out.": lambda f, y: 1 - conditional_entropy(f, y),
        "The groups' entropies need weighting by their sizes.": lambda f, y: entropy(labels=y) - _unweighted(f, y),
        _NATURAL: lambda f, y: information_gain(f, y) * log(2),
    }
    compare(answer, information_gain, _unequal_groups(), mistakes, "Take H(labels | feature) from H(labels).")


def check_gain_ratio(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "That is the gain. It still has to be divided.": information_gain,
        "Divide by the entropy of the feature, not of the labels.": lambda f, y: (
            information_gain(f, y) / entropy(labels=y)
        ),
        "Divide by the feature's entropy, not by its number of values.": lambda f, y: (
            information_gain(f, y) / len(set(f))
        ),
        "The fraction is upside down.": lambda f, y: 1 / gain_ratio(f, y),
    }
    zero = "A feature with one value has no entropy to divide by. Its ratio is 0."
    hint = f"Divide the gain by the entropy of the feature's own values. {zero}"
    compare(answer, gain_ratio, _unequal_groups(), mistakes, hint, {ZeroDivisionError: zero})


def check_best_columns(answer: Function) -> None:
    X, y = datasets.load("iris")
    noisy = Frame({"noise": np.random.default_rng(0).random(len(y))} | X.data, len(y))

    def ranked(table: Frame, labels: Array, numeric: str = "mdl") -> list[Any]:
        gains = information_gain(table, labels, numeric=numeric)
        return [table.columns[at] for at in (-gains).argsort(kind="stable")]

    mistakes: dict[str, Function] = {
        "Each number was taken as a category, so the noise scores best. Let `id3tree.information_gain` cut it.": (
            lambda table, labels, k: ranked(table, labels, "distinct")[:k]
        ),
        "Those are the worst columns. Sort with the greatest gain first.": lambda t, y, k: ranked(t, y)[::-1][:k],
        "Those are the right columns, but the best must come first.": lambda t, y, k: ranked(t, y)[:k][::-1],
        "That is every column. Keep only the first k.": lambda table, labels, k: ranked(table, labels),
    }
    cases = {f"iris with a column of noise, and k = {k}": (noisy, y, k) for k in (1, 3)}
    hint = "Return a list of the columns' names, in order of gain."
    compare(answer, lambda table, labels, k: ranked(table, labels)[:k], cases, mistakes, hint)


def _between(values: Sequence[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values)]


def check_thresholds(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "Sort the values first.": lambda values: _between(values.tolist()),
        "No cut lies between two equal values. Drop the repeats first.": lambda values: _between(sorted(values)),
        "Those are the values. A threshold lies halfway between two.": lambda values: sorted(set(values)),
        "Those are values. A threshold lies halfway between two.": lambda values: sorted(set(values))[:-1],
        "Use / and not //, which rounds down.": lambda values: np.floor(_between(sorted(set(values)))),
    }
    cases = [(np.array(values),) for values in ([1.0, 2.0, 4.0], [5.0, 1.0, 2.0], [1.0, 1.0, 2.0, 2.0], [3.0])]
    hint = "Sort the different values, and return a list of the points halfway between neighbours."
    compare(answer, lambda values: _between(sorted(set(values))), cases, mistakes, hint)


def check_best_threshold(answer: Function) -> None:
    def best(values: Array, labels: Array) -> float:
        return rank_features({"x": values}, labels)[0].cuts[0]

    def worst(values: Array, labels: Array) -> float:
        return min(_between(sorted(set(values))), key=lambda cut: information_gain(values <= cut, labels))

    mistakes: dict[str, Function] = {
        "That is the best gain. Return the threshold that has it.": lambda v, y: information_gain(v <= best(v, y), y),
        "That is the worst threshold. Keep the greatest gain, or the least entropy left.": worst,
        "That is the value below the best cut. Return the point halfway to the next.": lambda v, y: v[
            v < best(v, y)
        ].max(),
        "That is always the first threshold. Score the two sides, `values <= cut`, and not the values.": (
            lambda values, _: _between(sorted(set(values)))[0]
        ),
    }
    X, y = datasets.load("iris")
    cases: dict[str, Case] = {"1, 2, 3, 7 labelled N, N, N, Y": (np.array([1.0, 2, 3, 7]), np.array(list("NNNY")))}
    cases |= {f"iris's {name}": (X[name], np.asarray(y)) for name in X.columns}
    compare(answer, best, cases, mistakes, "Score each threshold by the gain of `values <= cut`, and keep the best.")


def check_keep_split(answer: Function) -> None:
    def lead(labels: Array, as_leaf: str, as_subtree: Array) -> int:
        return int(np.sum(labels == as_subtree) - np.sum(labels == as_leaf))

    mistakes: dict[str, Function] = {
        "On a tie the leaf wins, since it is the smaller tree.": lambda *case: lead(*case) >= 0,
        "It is the wrong way round: keep the split if it gets more rows right.": lambda *case: lead(*case) < 0,
        "It is the wrong way round: a split is kept only if it is better.": lambda *case: lead(*case) <= 0,
        "Return True or False, and not the difference.": lead,
    }
    rows = [("YYNN", "Y", "YYNY"), ("YYYN", "Y", "YNNN"), ("YYNN", "N", "YNYN"), ("YYYYN", "Y", "YYYNY")]
    cases = [(np.array(list(labels)), leaf, np.array(list(subtree))) for labels, leaf, subtree in rows]
    hint = "Count the validation rows that each gets right, and compare the two counts."
    compare(answer, lambda *case: lead(*case) > 0, cases, mistakes, hint)
