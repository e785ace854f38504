"""The checks for the tasks that work out a score, or choose by one."""

from collections.abc import Sequence
from itertools import pairwise
from math import log, log2, log10
from typing import Any

import numpy as np

from ... import datasets
from ..._support.arrays import Array
from ...information import ERROR, GINI
from ...inputs.frame import Frame
from ...measures.columns import conditional_entropy, entropy, gain_ratio, information_gain, split_information
from ...measures.ranking import rank_features
from .comparing import Case, Function, compare

_SHARES = [([0.5, 0.5],), ([0.9, 0.1],), ([0.5, 0.25, 0.25],), ([1.0],), ([1.0, 0.0],)]


def check_entropy(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "natural_log": lambda shares: entropy(shares) * log(2),
        "log_10": lambda shares: entropy(shares) * log10(2),
        "sign": lambda shares: -entropy(shares),
        "unweighted": lambda shares: -sum(log2(p) for p in shares if p),
        "first_class": lambda shares: -shares[0] * log2(shares[0]),
    }
    compare(answer, entropy, _SHARES, mistakes)


def check_gini(answer: Function) -> None:
    def gini(shares: list[float]) -> float:
        return float(GINI.of(np.array(shares)))

    mistakes: dict[str, Function] = {
        "squares_only": lambda shares: 1 - gini(shares),
        "square_of_sum": lambda shares: 0,
        "error_rate": lambda shares: float(ERROR.of(np.array(shares))),
        "entropy": entropy,
        "two_classes": lambda shares: 2 * shares[0] * (1 - shares[0]),
        "each_square": lambda shares: gini(shares) + len(shares) - 1,
    }
    compare(answer, gini, _SHARES, mistakes)


# The groups differ in size and in entropy, so that each mistake gives a figure of its own.
_PAIRS = [("aaaabb", "YYYNNN"), ("abbccc", "YYNYNN"), ("aaabbbbb", "XYZXXXYY"), ("aaaa", "YYYN")]
_UNEQUAL_GROUPS = [(np.array(list(feature)), np.array(list(labels))) for feature, labels in _PAIRS]


def _group_entropies(feature: Array, labels: Array) -> list[float]:
    return [entropy(labels=labels[feature == value]) for value in np.unique(feature)]


def _unweighted(feature: Array, labels: Array) -> float:
    return float(np.mean(_group_entropies(feature, labels)))


def check_conditional_entropy(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "unweighted": _unweighted,
        "plain_sum": lambda feature, labels: sum(_group_entropies(feature, labels)),
        "counts": lambda feature, labels: conditional_entropy(feature, labels) * len(labels),
        "swapped": lambda feature, labels: conditional_entropy(labels, feature),
        "all_labels": lambda feature, labels: entropy(labels=labels),
        "gain": information_gain,
        "natural_log": lambda feature, labels: conditional_entropy(feature, labels) * log(2),
    }
    compare(answer, conditional_entropy, _UNEQUAL_GROUPS, mistakes)


_GAIN_MISTAKES: dict[str, Function] = {
    "entropy_left": conditional_entropy,
    "sign": lambda feature, labels: -information_gain(feature, labels),
    "feature_entropy": lambda feature, labels: split_information(feature) - conditional_entropy(feature, labels),
    "from_one": lambda feature, labels: 1 - conditional_entropy(feature, labels),
    "unweighted": lambda feature, labels: entropy(labels=labels) - _unweighted(feature, labels),
    "natural_log": lambda feature, labels: information_gain(feature, labels) * log(2),
}


def check_information_gain(answer: Function) -> None:
    compare(answer, information_gain, _UNEQUAL_GROUPS, _GAIN_MISTAKES)


def check_gain(answer: Function) -> None:
    """The same gain, of one feature of some rows that are dicts."""

    def of_rows(score: Function) -> Function:
        return lambda rows, labels, feature: score(np.array([row[feature] for row in rows]), np.array(labels))

    cases = {}
    for values, labels in _PAIRS:
        rows = [{"other": "z", "x": value} for value in values]
        cases[f"rows where x is {', '.join(values)}, labelled {', '.join(labels)},"] = (rows, list(labels), "x")
    mistakes = {name: of_rows(mistake) for name, mistake in _GAIN_MISTAKES.items()}
    compare(answer, of_rows(information_gain), cases, mistakes)


def check_gain_ratio(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "not_divided": information_gain,
        "label_entropy": lambda feature, labels: information_gain(feature, labels) / entropy(labels=labels),
        "number_of_values": lambda feature, labels: information_gain(feature, labels) / len(set(feature)),
        "upside_down": lambda feature, labels: 1 / gain_ratio(feature, labels),
    }
    compare(answer, gain_ratio, _UNEQUAL_GROUPS, mistakes)


def check_best_columns(answer: Function) -> None:
    X, y = datasets.load("iris")
    noisy = Frame({"noise": np.random.default_rng(0).random(len(y))} | X.data, len(y))

    def ranked(table: Frame, labels: Array, numeric: str = "mdl") -> list[Any]:
        gains = information_gain(table, labels, numeric=numeric)
        return [table.columns[at] for at in (-gains).argsort(kind="stable")]

    mistakes: dict[str, Function] = {
        "as_categories": lambda table, labels, k: ranked(table, labels, "distinct")[:k],
        "worst": lambda table, labels, k: ranked(table, labels)[::-1][:k],
        "reversed": lambda table, labels, k: ranked(table, labels)[:k][::-1],
        "every_column": lambda table, labels, k: ranked(table, labels),
    }
    cases = {f"iris with a column of noise, and k = {k}": (noisy, y, k) for k in (1, 3)}
    compare(answer, lambda table, labels, k: ranked(table, labels)[:k], cases, mistakes)


def _between(values: Sequence[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values)]


def check_thresholds(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "unsorted": lambda values: _between(values.tolist()),
        "repeats": lambda values: _between(sorted(values)),
        "values": lambda values: sorted(set(values)),
        "lower_values": lambda values: sorted(set(values))[:-1],
        "rounded_down": lambda values: np.floor(_between(sorted(set(values)))),
    }
    cases = [(np.array(values),) for values in ([1.0, 2.0, 4.0], [5.0, 1.0, 2.0], [1.0, 1.0, 2.0, 2.0], [3.0])]
    compare(answer, lambda values: _between(sorted(set(values))), cases, mistakes)


def check_best_threshold(answer: Function) -> None:
    def best(values: Array, labels: Array) -> float:
        return rank_features({"x": values}, labels)[0].cuts[0]

    def worst(values: Array, labels: Array) -> float:
        return min(_between(sorted(set(values))), key=lambda cut: information_gain(values <= cut, labels))

    mistakes: dict[str, Function] = {
        "gain": lambda values, labels: information_gain(values <= best(values, labels), labels),
        "worst": worst,
        "not_midpoint": lambda values, labels: values[values < best(values, labels)].max(),
        "first": lambda values, _: _between(sorted(set(values)))[0],
    }
    X, y = datasets.load("iris")
    cases: dict[str, Case] = {"1, 2, 3, 7 labelled N, N, N, Y": (np.array([1.0, 2, 3, 7]), np.array(list("NNNY")))}
    cases |= {f"iris's {name}": (X[name], np.asarray(y)) for name in X.columns}
    compare(answer, best, cases, mistakes)


def check_keep_split(answer: Function) -> None:
    def lead(labels: Array, as_leaf: str, as_subtree: Array) -> int:
        return int(np.sum(labels == as_subtree) - np.sum(labels == as_leaf))

    mistakes: dict[str, Function] = {
        "tie": lambda *case: lead(*case) >= 0,
        "reversed": lambda *case: lead(*case) < 0,
        "reversed_with_tie": lambda *case: lead(*case) <= 0,
        "difference": lead,
    }
    rows = [("YYNN", "Y", "YYNY"), ("YYYN", "Y", "YNNN"), ("YYNN", "N", "YNYN"), ("YYYYN", "Y", "YYYNY")]
    cases = [(np.array(list(labels)), leaf, np.array(list(subtree))) for labels, leaf, subtree in rows]
    compare(answer, lambda *case: lead(*case) > 0, cases, mistakes)
