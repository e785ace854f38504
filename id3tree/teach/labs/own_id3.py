"""The checks for the parts of a student's own ID3. Their tree is a label, or a pair: (feature, {value: tree})."""

from collections import Counter
from inspect import Parameter, isfunction, signature
from typing import Any

import numpy as np

from ... import datasets
from ...learners import ID3Classifier
from ...measures.columns import gain_ratio
from ...tree import CategorySplit, Node, Tree
from .comparing import AnyOf, Case, Function, Wrong, check_function, compare, result_of
from .id3_rules import Fault, Place, Row, commonest, faults, scores_of, winners

_RANDOM_TABLES = 20


def _table(cells: str, labels: str) -> Case:
    """Each word of the cells is a row, and its letters are the values of the features a, b and c."""
    return [dict(zip("abc", word)) for word in cells.split()], list(labels)


def _bundled(name: str) -> Case:
    X, y = datasets.load(name)
    return list(X), y.tolist()


def check_majority(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "count": lambda labels: max(Counter(labels).values()),
        "alphabet": max,
        "first": lambda labels: labels[0],
        "rarest": lambda labels: min(labels, key=labels.count),
    }
    cases = [(labels.split(),) for labels in ("No Yes Yes", "Yes No No", "a c c b c a", "No")]
    compare(answer, commonest, cases, mistakes)
    compare(answer, commonest, [(["Yes", "No"],)], {})


def check_best_feature(answer: Function) -> None:
    def best(rows: list[Row], labels: list[str], features: list[str]) -> AnyOf:
        return winners(scores_of(rows, labels, features))

    def worst(rows: list[Row], labels: list[str], features: list[str]) -> AnyOf:
        return winners({name: -gain for name, gain in scores_of(rows, labels, features).items()})

    mistakes: dict[str, Function] = {
        "any_feature": lambda rows, labels, features: best(rows, labels, list(rows[0])),
        "worst": worst,
        "gain": lambda *case: max(scores_of(*case).values()),
        "gain_ratio": lambda rows, labels, features: winners(scores_of(rows, labels, features, gain_ratio)),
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
    compare(answer, best, cases, mistakes)


def check_id3(answer: Function) -> None:
    check_function(answer)
    found: list[tuple[str, Fault]] = []
    for description, (rows, labels) in _tables().items():
        try:
            tree = result_of(answer, _arguments(answer, rows, labels), description)
        except Wrong:
            if found:  # an earlier table is simpler, and the crash may come of the same mistake
                break
            raise
        # Only a tree's first fault counts, since later ones may follow from it.
        if fault := next(faults(tree, Place(rows, labels)), None):
            found.append((description, fault))
    if found:
        description, first = found[0]
        # A mistake is named only if it would explain the fault on every table.
        likely = [name for name in first.mistakes if all(name in fault.mistakes for _, fault in found)]
        raise Wrong(f"on {description}, {first.text}", likely[0] if likely else first.rule)


def _tables() -> dict[str, Case]:
    tables = {
        "two rows that a tells apart": _table("x y", "NY"),
        "two rows that differ, both labelled Y": _table("x y", "YY"),
        "three equal rows labelled N, Y and Y": _table("x x x", "NYY"),
        "three equal rows labelled N, N and Y": _table("x x x", "NNY"),
        "play-tennis": _bundled("play-tennis"),
        "XOR": _table("xx xy yx yy", "NYYN"),
        "contact-lenses": _bundled("contact-lenses"),
        "restaurant": _bundled("restaurant"),
        "watermelon-2.0": _bundled("watermelon-2.0"),
    }
    random = np.random.default_rng(0)
    for _ in range(_RANDOM_TABLES):
        cells = " ".join(map("".join, random.choice(list("xyz"), (12, 3))))
        labels = "".join(random.choice(list("NY"), 12))
        tables[f"rows whose a, b and c are {cells}, labelled {labels}"] = _table(cells, labels)
    return tables


def _arguments(answer: Function, rows: list[Row], labels: list[str]) -> Case:
    """Most books pass on the features that are left. Some also need all the values of each, for the empty branches."""
    parameters = signature(answer).parameters.values() if isfunction(answer) else []
    required = [each.name for each in parameters if each.default is Parameter.empty]
    if required[3:] not in ([], ["values"]):
        raise Wrong("it may take `rows`, `labels`, `features` and `values`. Give any other parameter a default.")
    values = {name: sorted({row[name] for row in rows}) for name in rows[0]}
    return rows, labels, *(values if name == "values" else list(rows[0]) for name in required[2:])


def _nested(tree: Tree, node: Node) -> Any:
    if not isinstance(node.split, CategorySplit):
        return tree.classes.tolist()[node.label]
    branches = zip(node.split.groups, node.branches)  # an empty branch has no group, and so is left out
    return node.split.feature, {value: _nested(tree, child) for (value,), child in branches}


def check_predict(answer: Function) -> None:
    X, y = datasets.load("play-tennis")
    model = ID3Classifier().fit(X, y)
    tree = _nested(model.tree_, model.tree_.root)

    def right(_: Any, row: Row, default: str) -> Any:
        return default if "Foggy" in row.values() else model.predict([row]).item()

    def stops_at_subtree(tree: Any, row: Row, default: str) -> Any:
        feature, branches = tree
        return branches.get(row[feature], default)

    mistakes: dict[str, Function] = {"subtree": stops_at_subtree}
    rows = [X[2], X[0], X[3], X[0] | {"Outlook": "Foggy"}, X[0] | {"Humidity": "Foggy"}]
    cases = {f"the play-tennis tree and {row}": (tree, row, "Maybe") for row in rows}
    compare(answer, right, cases, mistakes)
