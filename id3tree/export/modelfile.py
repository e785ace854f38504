"""Model files: versioned JSON, described in docs/exports.md. Every field is checked on the way in."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from .._support.arrays import Array
from ..inputs.features import Feature
from ..inputs.frame import checked_names
from ..inputs.target import class_array
from ..nodes import Candidates, Node, Pruning, Stop, ThresholdSplit
from ..tree import STOPS, Tree

VERSION = 1
_SCALAR = (str, int, float, bool)
_NUMBER = (int, float)


def to_json(tree: Tree, estimator: str, params: dict[str, Any]) -> str:
    for label in tree.classes.tolist():
        if not isinstance(label, _SCALAR):  # JSON would take a tuple, and give back something else
            raise ValueError(f"the class {label!r} cannot be saved: classes must be text, numbers or booleans")
    if isinstance(params["class_weight"], Mapping):  # JSON would turn the keys into text
        params = params | {"class_weight": list(params["class_weight"].items())}
    head = {"format": "id3tree", "version": VERSION, "estimator": estimator, "params": params}
    head |= {name: getattr(tree, name) for name in ("target", "named", "criterion", "shrinkage", "classes")}
    lists = {"features": map(asdict, tree.features), "nodes": map(_node_fields, tree.nodes)}
    if tree.grown:
        lists["grown"] = map(_node_fields, tree.grown.nodes)
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode
    parts = [f'"{name}": {encode(value)}' for name, value in head.items()]
    parts += [f'"{name}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]" for name, items in lists.items()]
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return list(value)
    raise ValueError(f"{value!r} cannot be saved: settings must be text, numbers or booleans")


def _node_fields(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {"counts": node.counts.tolist(), "rows": node.rows}
    if split := node.split:
        fields["split"] = {"column": split.column}
        if isinstance(split, ThresholdSplit):
            fields["split"] |= {"threshold": split.threshold, "gap": split.gap}
        else:
            fields["split"]["groups"] = split.groups
        fields["children"] = list(node.children)
    else:
        fields["stop"] = node.stop
    if isinstance(node.candidates, Candidates):
        gains, *ratio = node.candidates.scores[:, :, node.candidates.at].tolist()
        fields["gains"] = [gain if gain >= 0 else None for gain in gains]
        if ratio:
            fields["split_information"], merits = ratio
            fields["merits"] = [merit if merit >= 0 else None for merit in merits]
    if pruning := node.pruning:
        fields["pruning"] = {name: getattr(pruning, name) for name in Pruning.__slots__}
    return fields


def read_model(path: str | PathLike[str], known: dict[str, list[str]]) -> tuple[Tree, str, dict[str, Any]]:
    """The tree, the estimator's name and its parameters. `known` lists each estimator's parameters."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{fspath(path)} is damaged or not a model file: it is not valid JSON ({error})") from None
    if not isinstance(document, dict) or document.get("format") != "id3tree":
        raise ValueError(f"{fspath(path)} is not an id3tree model file")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"{fspath(path)} has format version {version}, newer than {VERSION}: upgrade id3tree to open it"
        )
    try:
        _require(_field(document, "version", int) == VERSION, "its version is unknown")
        estimator, params = _field(document, "estimator", str), _field(document, "params", dict)
        _require(estimator in known and set(params) <= set(known[estimator]), "its estimator or a parameter is unknown")
        json.dumps(params, allow_nan=False)  # refuses what could not be saved again; `fit` checks the rest
        if isinstance(params.get("class_weight"), list):
            params["class_weight"] = dict(params["class_weight"])
        return _tree(document), estimator, params
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{fspath(path)} is damaged: {error}") from None


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _field(fields: Any, name: str, *types: type) -> Any:
    if type(fields) is not dict or type(value := fields.get(name)) not in types:
        raise ValueError(f"{name!r} is absent or has the wrong type")
    if type(value) is float and not math.isfinite(value):
        raise ValueError(f"{name!r} is not finite")
    return value


def _amount(fields: Any, name: str, below: float = math.inf, types: tuple[type, ...] = _NUMBER) -> Any:
    if not 0 <= float(value := _field(fields, name, *types)) < below:
        raise ValueError(f"{name!r} is out of range")
    return value


def _distinct(fields: Any, name: str, *types: type) -> list[Any]:
    values: list[Any] = _field(fields, name, list)
    sound = all(type(value) in types and (type(value) is not float or math.isfinite(value)) for value in values)
    _require(sound and len(set(values)) == len(values), f"{name!r} must hold distinct text, numbers or booleans")
    return values


def _tree(document: dict[str, Any]) -> Tree:
    features = []
    for fields in _field(document, "features", list):
        feature = Feature(_field(fields, "name", str, int), None, *(_field(fields, f, bool) for f in _FLAGS))
        if fields.get("categories") is not None:
            feature.categories = tuple(_distinct(fields, "categories", *_SCALAR, type(None)))
        features.append(feature)
    checked_names([feature.name for feature in features])
    classes, criterion = class_array(_distinct(document, "classes", *_SCALAR)), _field(document, "criterion", str)
    _require(
        features and criterion in ("information_gain", "gain_ratio"), "it has no features, or an unknown criterion"
    )

    def tree(name: str, grown: Tree | None) -> Tree:
        tree = _nodes(_field(document, name, list), features, classes, criterion)
        tree.criterion, tree.shrinkage, tree.grown = criterion, _amount(document, "shrinkage"), grown
        tree.target, tree.named = _field(document, "target", str), _field(document, "named", bool)
        return tree

    return tree("nodes", tree("grown", None) if "grown" in document else None)


_FLAGS = ("identifier", "has_missing")


def _numbers(rows: list[Any], name: str, width: int, *types: type) -> Any:
    """(rows, width) from a list in each row; NaN for null."""
    lists = [_field(fields, name, list) for fields in rows]
    _require(all(len(values) == width for values in lists), f"{name!r} has the wrong length")
    flat = [value for values in lists for value in values]
    _require(set(map(type, flat)) <= {*_NUMBER, *types}, f"{name!r} must hold numbers")
    numbers = np.array(flat, float).reshape(len(rows), width)
    _require(
        np.count_nonzero((numbers >= 0) & (numbers < 1e300)) + flat.count(None) == len(flat),
        f"{name!r} is out of range",
    )
    return numbers


def _nodes(nodes: list[Any], features: list[Feature], classes: Array, criterion: str) -> Tree:
    counts, n = _numbers(nodes, "counts", len(classes)), len(nodes)
    _require(n and counts[0].any(), "its root is absent or empty")
    searched = [fields for fields in nodes if "gains" in fields]
    names = ["gains", "split_information", "merits"] if criterion == "gain_ratio" else ["gains"]
    nulls = {"gains": [type(None)], "merits": [type(None)]}
    scores = np.array([_numbers(searched, name, len(features), *nulls.get(name, ())).T for name in names])
    scores[np.isnan(scores)] = -np.inf
    was_searched = np.array(["gains" in fields for fields in nodes])
    scored = np.where(was_searched, was_searched.cumsum() - 1, -1)

    (fan_out, stop, column), threshold, gap = np.zeros((3, n), np.intp), np.full(n, np.inf), np.zeros(n)
    categories: list[tuple[int, int]] = []
    claimed = 1
    for at, fields in enumerate(nodes):
        _require(at < claimed, "a node has no parent")
        if "split" not in fields:
            _require("children" not in fields, "a leaf has children")
            stop[at] = STOPS.index(Stop(_field(fields, "stop", str)))
            continue
        split, children = fields["split"], _field(fields, "children", list)
        # Children must be the next unclaimed nodes, which rules out cycles and shared nodes.
        _require(
            children == list(range(claimed, claimed + len(children))), "its nodes form a cycle or are out of order"
        )
        fan_out[at], column[at] = len(children), _amount(split, "column", len(features), (int,))
        if (feature := features[column[at]]).categories is None:
            _require(len(children) == 2, "a numeric split must have two children")
            threshold[at], gap[at] = _field(split, "threshold", *_NUMBER), _amount(split, "gap")
        else:
            categories += [(claimed + branch, code) for branch, code in _branches(split, feature, len(children))]
        claimed += len(children)
    _require(claimed == n, "a child is absent")

    rows, pairs = np.array([_amount(fields, "rows") for fields in nodes], float), np.array(categories, np.intp)
    tree = Tree(
        features, classes, counts, rows, fan_out, stop, column, threshold, gap, scored, scores, pairs.reshape(-1, 2).T
    )
    tree.pruning = {at: _pruning(fields["pruning"]) for at, fields in enumerate(nodes) if "pruning" in fields}
    splits = fan_out.nonzero()[0]
    _require(
        was_searched[splits].all() and (scores[:, column[splits], scored[splits]] >= 0).all(), "a split has no score"
    )
    below = np.add.reduceat(counts[1:], tree.first_child[splits] - 1) if len(splits) else counts[splits]
    adds_up = np.allclose(below, counts[splits], 1e-6, 0) and tree.weights[splits].all()
    _require(adds_up, "a node's counts are not the sum of its children's")
    by_category = tree.default[splits[np.isinf(threshold[splits])]]
    _require(np.isin(by_category, tree.categories[0]).all(), "a branch with no category has the most rows")
    return tree


def _branches(split: Any, feature: Feature, n_children: int) -> list[tuple[int, int]]:
    """Each branch with each of its categories' codes."""
    groups, code_of = _field(split, "groups", list), feature.code_of
    _require(all(type(group) is list and group for group in groups), "a group of categories is empty")
    values = [value for group in groups for value in group]
    known = all(value in code_of for value in values)
    _require(known and len(set(values)) == len(values), "a split names an unknown or repeated category")
    has_rest = len(values) < len(code_of)
    _require(2 <= len(groups) <= n_children <= len(groups) + has_rest, "a split's groups and children do not match")
    return [(branch, code_of[value]) for branch, group in enumerate(groups) for value in group]


def _pruning(fields: Any) -> Pruning:
    outcome = _field(fields, "outcome", str)
    _require(outcome in ("kept", "cut", "raised"), "a pruning outcome is unknown")
    as_leaf, as_subtree = (_field(fields, name, *_NUMBER) for name in ("as_leaf", "as_subtree"))
    as_raised = _field(fields, "as_raised", *_NUMBER) if outcome == "raised" else None
    return Pruning(_field(fields, "method", str), as_leaf, as_subtree, outcome, as_raised)
