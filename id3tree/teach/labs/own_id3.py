"""The checks for the parts of a student's own ID3. Their tree is a label, or a pair: (feature, {value: tree})."""

from collections import Counter
from typing import Any

import numpy as np

from ... import datasets
from ...learners import ID3Classifier
from ...measures.columns import gain_ratio, information_gain
from ...tree import CategorySplit, Node, Tree
from .comparing import Case, Function, compare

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
        "last_tied": lambda rows, labels, features: best(gains(rows, labels), features[::-1]),
        "any_feature": lambda rows, labels, features: best(gains(rows, labels), list(rows[0])),
        "worst": lambda rows, labels, features: min(features, key=gains(rows, labels).__getitem__),
        "gain": lambda rows, labels, features: gains(rows, labels)[best(gains(rows, labels), features)],
        "gain_ratio": lambda rows, labels, features: best(gains(rows, labels, gain_ratio), features),
    }
    tennis_rows, tennis_labels = _bundled("play-tennis")
    features = list(tennis_rows[0])
    cases = {
        "play-tennis": (tennis_rows, tennis_labels, features),
        "play-tennis without Outlook": (tennis_rows, tennis_labels, [name for name in features if name != "Outlook"]),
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

    def stops_at_subtree(tree: Any, row: Row, default: str) -> Any:
        feature, branches = tree
        return branches.get(row[feature], default)

    mistakes: dict[str, Function] = {"subtree": stops_at_subtree}
    rows = [X[2], X[0], X[3], X[0] | {"Outlook": "Foggy"}, X[0] | {"Humidity": "Foggy"}]
    cases = {f"the play-tennis tree and {row}": (tree, row, "Maybe") for row in rows}
    compare(answer, right, cases, mistakes)
