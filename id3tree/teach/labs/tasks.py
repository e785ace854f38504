"""The checks for the tasks in the notebooks. A check prints what is wrong, and never stops a notebook.

The task "gini" is checked by `check_gini`, and so on. Most try a student's function on some cases, beside the package's
right answers, and look for a known mistake that fits. What is said of each mistake is in advice.toml.
"""

import math
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from itertools import pairwise
from math import log, log2, log10
from pathlib import Path
from typing import Any

import numpy as np

from ... import datasets
from ..._support.arrays import Array
from ..._support.checks import check_choice
from ..._support.text import shortened
from ...estimator import TreeClassifier
from ...export.phrases import condition
from ...information import ERROR, GINI
from ...inputs.columns import is_number, plain
from ...inputs.frame import Frame
from ...learners import CARTClassifier, ID3Classifier
from ...measures.columns import conditional_entropy, entropy, gain_ratio, information_gain, split_information
from ...measures.ranking import rank_features
from ...tree import CategorySplit, Node, Tree

__all__ = ["check"]

Function = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call

_LONGEST_VALUE = 160
_TOLERANCE = 6e-4  # so that rounding to three decimals passes
_ADVICE = tomllib.loads(Path(__file__).with_name("advice.toml").read_text("utf-8"))


def check(task: str, answer: Any, *given: Any) -> None:
    """Print whether the answer to a task is right and, if it is not, the likely mistake.

    Some tasks are also `given` the tables that the answer was worked out from.
    """
    check_choice("task", task, tuple(name.removeprefix("check_") for name in _CHECKS))
    try:
        _CHECKS[f"check_{task}"](answer, *given)
    except NotDone:
        print(f"○ {task}: not done yet. Replace each ... with your own code, and run the cell again.")
    except Wrong as fault:
        text, *mistakes = fault.args
        print(f"✗ {task}: {text}", *(_ADVICE[task][name] for name in mistakes if name in _ADVICE[task]), sep="\n  ")
    else:
        print(f"✓ {task}: right.")


class NotDone(Exception):
    """The task still has its placeholder."""


class Wrong(Exception):
    """Its arguments are what is wrong with an answer, and perhaps the name of some advice in advice.toml."""


def compare(
    answer: Any, right: Function, cases: Mapping[str, Case] | list[Case], mistakes: dict[str, Function]
) -> None:
    """Raise `Wrong` at the first case on which the answer is not right.

    cases: simplest first. Those too long to print in full are given under a description.
    mistakes: for each known mistake, a function that makes it.
    """
    if answer is ... or answer is None:
        raise NotDone
    if not callable(answer):
        raise Wrong("give the check the function itself, with no brackets after its name.")
    if not isinstance(cases, Mapping):
        cases = {" and ".join(map(shown, case)): case for case in cases}
    for description, case in cases.items():
        if (result := _tried(answer, case)) is ...:
            raise NotDone
        if isinstance(result, Exception):
            if "ellipsis" in str(result).lower():
                raise Wrong("some ... is still in it, or in an earlier task that it uses.")
            error = type(result).__name__
            raise Wrong(f"on {description} it raised {error}: {result}", error)
        if result is None:
            raise Wrong(f"on {description} it gave None. Is a `return` missing?")
        if not is_same(result, expected := right(*case)):
            text = f"on {description} it gave {shown(result)}, but should give {shown(expected)}."
            raise Wrong(text, _likely(mistakes, cases, answer) or "hint")


def _likely(mistakes: Mapping[str, Function], cases: Mapping[str, Case], answer: Function) -> str | None:
    """The first mistake that explains every result. Crashes and NaNs are passed over, as they may be a second one."""
    results = [(case, _tried(answer, case)) for case in cases.values()]
    clear = [(case, r) for case, r in results if not isinstance(r, Exception) and r == r]
    fitting = (name for name, mistake in mistakes.items() if all(is_same(r, _tried(mistake, c)) for c, r in clear))
    return next(fitting, None) if clear else None


def _tried(function: Function, case: Case) -> Any:
    """What a call returns, or else the error that it raises."""
    try:
        with np.errstate(all="ignore"):
            return _as_python(function(*deepcopy(case)))
    except Exception as error:
        return error


def _as_python(value: Any) -> Any:
    """NumPy's values as Python's, which print plainly and compare as a whole."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {plain(key): _as_python(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_python, value))
    return tuple(map(_as_python, value)) if isinstance(value, tuple) else value


def is_same(one: Any, other: Any) -> bool:
    if is_number(one) and is_number(other):
        return math.isclose(one, other, abs_tol=_TOLERANCE)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    return type(one) is type(other) and bool(one == other)


def shown(value: Any) -> str:
    value = _as_python(value)
    return f"{value + 0:.4g}" if isinstance(value, float) else shortened(repr(value), _LONGEST_VALUE)


# The tasks that work out a score.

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
        "error_rate": lambda s: float(ERROR.of(np.array(s))),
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
        "plain_sum": lambda f, y: sum(_group_entropies(f, y)),
        "counts": lambda f, y: conditional_entropy(f, y) * len(y),
        "swapped": lambda f, y: conditional_entropy(y, f),
        "all_labels": lambda f, y: entropy(labels=y),
        "gain": information_gain,
        "natural_log": lambda f, y: conditional_entropy(f, y) * log(2),
    }
    compare(answer, conditional_entropy, _UNEQUAL_GROUPS, mistakes)


def check_information_gain(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "entropy_left": conditional_entropy,
        "sign": lambda f, y: -information_gain(f, y),
        "feature_entropy": lambda f, y: split_information(f) - conditional_entropy(f, y),
        "from_one": lambda f, y: 1 - conditional_entropy(f, y),
        "unweighted": lambda f, y: entropy(labels=y) - _unweighted(f, y),
        "natural_log": lambda f, y: information_gain(f, y) * log(2),
    }
    compare(answer, information_gain, _UNEQUAL_GROUPS, mistakes)


def check_gain_ratio(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "not_divided": information_gain,
        "label_entropy": lambda f, y: information_gain(f, y) / entropy(labels=y),
        "number_of_values": lambda f, y: information_gain(f, y) / len(set(f)),
        "upside_down": lambda f, y: 1 / gain_ratio(f, y),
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
        "worst": lambda t, y, k: ranked(t, y)[::-1][:k],
        "reversed": lambda t, y, k: ranked(t, y)[:k][::-1],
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
        "gain": lambda v, y: information_gain(v <= best(v, y), y),
        "worst": worst,
        "not_midpoint": lambda v, y: v[v < best(v, y)].max(),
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


# The parts of a student's own ID3. Their tree is a label, or a pair: (feature, {value: tree}).

Row = dict[str, str]

_RANDOM_TABLES = 20


def _table(cells: str, labels: str) -> Case:
    """Each word of the cells is a row, and its letters are the values of the features a, b and c."""
    return [dict(zip("abc", word)) for word in cells.split()], list(labels)


def _bundled(name: str) -> Case:
    X, y = datasets.load(name)
    return list(X), y.tolist()


def _package_tree(rows: list[Row], labels: list[str], **options: Any) -> Any:
    tree = ID3Classifier(identifiers="keep", **options).fit(rows, labels).tree_
    return _nested(tree, tree.root)


def _nested(tree: Tree, node: Node) -> Any:
    if not isinstance(node.split, CategorySplit):
        return tree.classes.tolist()[node.label]
    branches = zip(node.split.groups, node.branches)  # an empty branch has no group, and so is left out
    return node.split.feature, {value: _nested(tree, child) for (value,), child in branches}


def check_majority(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "first_seen": lambda labels: Counter(labels).most_common(1)[0][0],
        "count": lambda labels: max(Counter(labels).values()),
        "alphabet": max,
        "rarest": lambda labels: min(sorted(labels), key=labels.count),
    }
    cases = [(labels.split(),) for labels in ("No Yes Yes", "Yes No No", "b c c a", "Yes No", "No Yes")]
    compare(answer, lambda labels: _package_tree([{"a": "x"}] * len(labels), labels), cases, mistakes)


def check_best_feature(answer: Function) -> None:
    def gains(rows: list[Row], labels: list[str], measure: Function = information_gain) -> dict[str, float]:
        return dict(zip(rows[0], measure(rows, labels).round(10).tolist()))

    def best(scores: dict[str, float], features: list[str]) -> str:
        return max(features, key=scores.__getitem__)

    mistakes: dict[str, Function] = {
        "last_tied": lambda r, y, f: best(gains(r, y), f[::-1]),
        "any_feature": lambda r, y, f: best(gains(r, y), list(r[0])),
        "worst": lambda r, y, f: min(f, key=gains(r, y).__getitem__),
        "gain": lambda r, y, f: gains(r, y)[best(gains(r, y), f)],
        "gain_ratio": lambda r, y, f: best(gains(r, y, gain_ratio), f),
    }
    tennis = _bundled("play-tennis")
    cases = {
        "play-tennis": (*tennis, list(tennis[0][0])),
        "play-tennis without Outlook": (*tennis, list(tennis[0][0])[1:]),
        "a table where a and b tie": (*_table("xx yy", "NY"), ["a", "b"]),
        "a table where a and b both gain nothing": (*_table("xx xy yx yy", "NYYN"), ["a", "b"]),
        "a table where b has a value for each row": (*_table("xp xq xr ys yt xu", "NNNYYY"), ["a", "b"]),
    }
    compare(answer, lambda rows, labels, features: best(gains(rows, labels), features), cases, mistakes)


def check_id3(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "one_split": lambda rows, labels: _package_tree(rows, labels, max_depth=1),
        "needs_gain": lambda rows, labels: _package_tree(rows, labels, min_gain=1e-09),
    }
    cases = {
        "two rows that a tells apart": _table("x y", "NY"),
        "rows that differ, but all have one label": _table("x y", "YY"),
        "equal rows with the labels N, Y and Y": _table("x x x", "NYY"),
        "play-tennis": _bundled("play-tennis"),
        "XOR": _table("xx xy yx yy", "NYYN"),
        "contact-lenses": _bundled("contact-lenses"),
    }
    random = np.random.default_rng(0)
    for number in range(1, _RANDOM_TABLES + 1):
        cells = " ".join(map("".join, random.choice(list("xyz"), (12, 3))))
        cases[f"random table {number}, which has ties"] = _table(cells, "".join(random.choice(list("NY"), 12)))
    compare(answer, _package_tree, cases, mistakes)


def check_predict(answer: Function) -> None:
    X, y = datasets.load("play-tennis")
    model = ID3Classifier().fit(X, y)
    tree = _package_tree(*_bundled("play-tennis"))

    def right(_: Any, row: Row, default: str) -> Any:
        return default if "Foggy" in row.values() else model.predict([row]).item()

    mistakes: dict[str, Function] = {"subtree": lambda tree, row, default: tree[1].get(row[tree[0]], default)}
    rows = [X[2], X[0], X[3], X[0] | {"Outlook": "Foggy"}, X[0] | {"Humidity": "Foggy"}]
    cases = {f"the play-tennis tree and {row}": (tree, row, "Maybe") for row in rows}
    compare(answer, right, cases, mistakes)


# The tasks whose answer is a fitted classifier.

Labelled = tuple[Any, Any]  # (X, y)


def _fitted_tree(answer: Any) -> Tree:
    if answer is ... or answer is None:
        raise NotDone
    if isinstance(answer, type):
        raise Wrong(f"that is the class. Make a model from it, and fit that: `{answer.__name__}().fit(X, y)`.")
    if not isinstance(answer, TreeClassifier):
        raise Wrong(f"the answer should be a fitted classifier, and not a {type(answer).__name__}.")
    if not hasattr(answer, "tree_"):
        raise Wrong("the model has no tree yet. Call its `fit`.")
    return answer.tree_


def check_chosen_root(answer: Any) -> None:
    tree = _fitted_tree(answer)
    if answer.splits is None or not (split := tree.root.split):
        raise Wrong("no split was chosen. Pass `splits=`; the root's key is the empty path, `()`.")
    if split.feature != "sepal width (cm)":
        raise Wrong(f"the root asks about {split.feature}, and not sepal width (cm). Its key is the empty path, `()`.")
    if split.threshold != 3:
        raise Wrong(f"the root asks {condition(tree, tree.root, 0)}. To choose the cut too, give (feature, threshold).")
    if answer.max_depth is not None or answer.max_leaf_nodes is not None or len(answer.splits) > 1:
        raise Wrong("the root is right. Leave the rest to grow as usual, with no limit and no other choice.")


def check_cart(answer: Any, X: Any, y: Any) -> None:
    tree = _fitted_tree(answer)
    if not isinstance(answer, CARTClassifier):
        if tree.criterion == "gini":
            raise Wrong('`criterion="gini"` changes only the score. Splitting in two takes `CARTClassifier`.')
        raise Wrong(f"that is {type(answer).__name__}. Breiman's tree is `CARTClassifier`.")
    if tree.criterion != "gini":
        raise Wrong("leave `criterion` as it is: CART's is the Gini index.")
    if tree.depth != 1:
        raise Wrong(f"the tree has depth {tree.depth}. Ask for one split alone, with `max_depth`.")
    if answer.to_text() != CARTClassifier(max_depth=1).fit(X, y).to_text():
        raise Wrong("that is not the best split of this table. Fit it on these rows, with no other option.")


def check_xor(answer: Any) -> None:
    tree = _fitted_tree(answer)
    first = tree.root.split.feature if tree.root.split else None
    if answer.splits is None or first not in ("a", "b"):
        raise Wrong("the root must be chosen, since neither a nor b gains anything alone. Pass `splits=`.")
    other = "b" if first == "a" else "a"
    for number, branch in enumerate(tree.root.branches):
        if not branch.split or branch.split.feature != other:
            raise Wrong(f"branch {number} should ask about {other}. Its path is ({number},). Is the depth limited?")
    if tree.n_leaves != 4:
        raise Wrong(f"the splits are right, but there are {tree.n_leaves} leaves. Was it fitted on the XOR labels?")


def check_pruned(answer: Any, train: Labelled, validation: Labelled, test: Labelled) -> None:
    tree = _fitted_tree(answer)

    def was_pruned_by(rows: Labelled | None) -> bool:
        """Other rows may well leave the same tree, but they will not have made the same number of errors."""
        model = ID3Classifier(pruning="reduced_error").fit(*train, validation=rows)
        return model.to_text() == answer.to_text() and model.tree_.root.pruning == tree.root.pruning

    if answer.pruning == "early":
        raise Wrong('"early" is pre-pruning, which stops on the way down. Post-pruning is "reduced_error".')
    if answer.pruning != "reduced_error":
        raise Wrong('the tree was not pruned by validation rows. Pass `pruning="reduced_error"`.')
    if was_pruned_by(validation):
        return
    if was_pruned_by(train):
        raise Wrong("it was pruned by its own training rows, on which every split looks good. Use `validation`.")
    if was_pruned_by(test):
        raise Wrong("it was pruned by the test rows, so they can no longer judge it fairly. Use `validation`.")
    if was_pruned_by(None):
        raise Wrong("`fit` was given no validation rows, so it held out some training rows. Pass `validation=`.")
    raise Wrong("that is another tree. Fit an `ID3Classifier` on `train`, with `validation=validation`.")


_CHECKS = {name: one for name, one in globals().items() if name.startswith("check_") and one is not check_choice}
