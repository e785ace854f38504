"""A tree from a model file. Every field is checked on the way in."""

import json
import math
from collections.abc import Iterator
from itertools import count
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ...information import IMPURITIES
from ...inputs.features import Feature
from ...inputs.frame import checked_names
from ...inputs.numerals import SIGNS, Notation
from ...inputs.target import class_array
from ...inputs.times import Time
from ...targets import ClassCounts, ClassWeights
from ...tree import Candidates, CategorySplit, Node, Pruning, Split, Stop, ThresholdSplit, Tree
from . import SCALARS, VERSION
from .migration import from_version_1

_NUMBER = (int, float)
_NONE = type(None)
_MOST_GAIN = 64  # bits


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
        if _field(document, "version", int) == 1:
            document = from_version_1(document)
        _require(document["version"] == VERSION, "its version is unknown")
        estimator, params = _field(document, "estimator", str), _field(document, "params", dict)
        _require(estimator in known and set(params) <= set(known[estimator]), "its estimator or a parameter is unknown")
        json.dumps(params, allow_nan=False)  # refuses what could not be saved again; `fit` checks the rest
        if isinstance(params.get("class_weight"), list):
            params["class_weight"] = dict(params["class_weight"])
        if isinstance(params.get("splits"), list):
            params["splits"] = {tuple(at): tuple(on) if isinstance(on, list) else on for at, on in params["splits"]}
        return _tree(document), estimator, params
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{fspath(path)} is damaged: {error}") from None
    except (LookupError, AttributeError, StopIteration):
        raise ValueError(f"{fspath(path)} is damaged: a part of it is absent or has the wrong type") from None


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _field(fields: Any, name: str, *types: type) -> Any:
    if type(fields) is not dict or type(value := fields.get(name)) not in types:
        raise ValueError(f"{name!r} is absent or has the wrong type")
    if isinstance(value, _NUMBER) and float in types and not math.isfinite(value):
        raise ValueError(f"{name!r} is not finite")
    return value


def _amount(fields: Any, name: str, below: float = 1e300, types: tuple[type, ...] = _NUMBER) -> Any:
    if not 0 <= float(value := _field(fields, name, *types)) < below:
        raise ValueError(f"{name!r} is out of range")
    return value


def _distinct(fields: Any, name: str, *types: type) -> list[Any]:
    values: list[Any] = _field(fields, name, list)
    sound = all(type(value) in types and (type(value) is not float or math.isfinite(value)) for value in values)
    _require(sound and len(set(values)) == len(values), f"{name!r} must hold distinct text, numbers or booleans")
    return values


def _numbers(rows: list[Any], name: str, width: int, *types: type) -> Any:
    """(rows, width) from a list in each row; NaN for null."""
    lists = [_field(fields, name, list) for fields in rows]
    _require(all(len(values) == width for values in lists), f"{name!r} has the wrong length")
    flat = [value for values in lists for value in values]
    _require(set(map(type, flat)) <= {*_NUMBER, *types}, f"{name!r} must hold numbers")
    numbers = np.array(flat, float).reshape(len(rows), width)
    n_in_range = np.count_nonzero((numbers >= 0) & (numbers < 1e300))
    _require(n_in_range + flat.count(None) == len(flat), f"{name!r} is out of range")
    return numbers


def _tree(document: dict[str, Any]) -> Tree:
    features = [_feature(fields) for fields in _field(document, "features", list)]
    checked_names([feature.name for feature in features])
    classes, criterion = class_array(_distinct(document, "classes", *SCALARS)), _field(document, "criterion", str)
    _require(features and criterion in IMPURITIES, "it has no features, or an unknown criterion")
    target, named = _field(document, "target", str), _field(document, "named", bool)
    amounts = _amount(document, "shrinkage"), _amount(document, "smallest_to_share")
    costs = None if document.get("costs") is None else _numbers([document], "costs", len(classes))[0]
    _require(costs is None or costs.all(), "'costs' is out of range")

    def tree(name: str, grown: Tree | None) -> Tree:
        root = _root(_field(document, name, list), features, len(classes), criterion == "gain_ratio", grown)
        return Tree(root, features, classes, criterion, target, named, *amounts, costs if grown else None, grown)

    return tree("nodes", tree("grown", None) if "grown" in document else None)


def _feature(fields: Any) -> Feature:
    feature = Feature(
        _field(fields, "name", str, int), None, _field(fields, "identifier", bool), _field(fields, "has_missing", bool)
    )
    if fields.get("categories") is not None:
        feature.categories = tuple(_distinct(fields, "categories", *SCALARS, _NONE))
        feature.ordered = bool(_field(fields, "ordered", bool, _NONE))
    elif (time := _field(fields, "time", str, _NONE)) is not None:
        feature.time, feature.time_format = Time(time), _field(fields, "time_format", str, _NONE)
    elif "notation" in fields:
        feature.notation = _notation(fields["notation"])
    feature.spellings = tuple((text, value) for text, value in _field(fields, "spellings", list, _NONE) or ())
    known = all(type(text) is str and (value is None or value in feature.code_of) for text, value in feature.spellings)
    _require(known, "a spelling names an unknown category")
    return feature


def _notation(fields: Any) -> Notation:
    decimal, thousands, signs = (_field(fields, name, str) for name in ("decimal", "thousands", "signs"))
    are_marks = decimal in (".", ",") and thousands in ("", ".", ",") and decimal != thousands
    _require(are_marks and set(signs) <= set(SIGNS), "a notation is unknown")
    return Notation(decimal, thousands, signs, tuple(_distinct(fields, "gaps", str)), _field(fields, "any_unit", bool))


def _root(listed: list[Any], features: list[Feature], n_classes: int, by_ratio: bool, grown: Tree | None) -> Node:
    counts = _numbers(listed, "counts", n_classes)
    _require(len(listed) and counts[0].any(), "its root is absent or empty")
    class_rows = iter(
        _numbers([fields for fields in listed if fields.get("class_rows") is not None], "class_rows", n_classes)
    )
    weights = counts.sum(axis=1).tolist()
    nodes = [Node(_class_counts(*given, class_rows), 0) for given in zip(listed, counts, weights)]
    searched = [fields for fields in listed if "gains" in fields]
    kinds = {"gains": [_NONE], "split_information": [], "merits": [_NONE]} if by_ratio else {"gains": [_NONE]}
    all_scores = np.array([_numbers(searched, name, len(features), *nulls) for name, nulls in kinds.items()])
    scores, places = np.where(np.isnan(all_scores), -np.inf, all_scores).swapaxes(0, 1), count()

    claimed = 1
    for at, (node, fields) in enumerate(zip(nodes, listed)):
        _require(at < claimed, "a node has no parent")
        node.origin = _amount(fields, "origin", len(grown.nodes), (int,)) if grown else at
        node.candidates = Candidates(features, scores, next(places)) if "gains" in fields else ()
        node.pruning = _pruning(fields["pruning"]) if "pruning" in fields else None
        if "split" not in fields:
            _require("children" not in fields, "a leaf has children")
            node.stop = Stop(_field(fields, "stop", str))
            continue
        # Children must be the next unclaimed nodes, which rules out cycles and shared nodes.
        children = _field(fields, "children", list)
        are_next = children == list(range(claimed, claimed + len(children)))
        _require(are_next, "its nodes form a cycle or are out of order")
        node.split = _split(fields["split"], features, len(children))
        node.branches = nodes[claimed : claimed + len(children)]
        scored = isinstance(node.candidates, Candidates) and node.candidates.scores[:, node.split.column].min() >= 0
        _require(scored or node.split.chosen, "a split has no score")
        for child in node.branches:
            child.depth = node.depth + 1
        claimed += len(children)
    _require(claimed == len(nodes), "a child is absent")

    splits = [at for at, node in enumerate(nodes) if node.split]
    below = np.add.reduceat(counts[1:], [listed[at]["children"][0] - 1 for at in splits]) if splits else counts[:0]
    adds_up = np.allclose(below, counts[splits], 1e-6, 0) and counts[splits].any(axis=1).all()
    _require(adds_up, "a node's counts are not the sum of its children's")
    return nodes[0]


def _class_counts(fields: Any, counts: Array, weight: float, class_rows: Iterator[Array]) -> ClassCounts:
    """`class_rows` holds those of each node that lists any, in turn."""
    rows, label = float(_amount(fields, "rows")), _amount(fields, "label", len(counts), (int,))
    if "class_rows" not in fields:
        summary = ClassCounts(weight, rows, counts, counts, label)
    elif fields["class_rows"] is None:
        summary = ClassWeights(weight, rows, counts, counts / (weight or 1) * rows, label)
    else:
        summary = ClassCounts(weight, rows, counts, next(class_rows), label)
    agree = math.isclose(summary.class_rows.sum(), rows) and bool(rows) == bool(weight)
    _require(agree, "its rows and counts disagree")
    return summary


def _split(fields: Any, features: list[Feature], n_children: int) -> Split:
    feature = features[column := _amount(fields, "column", len(features), (int,))]
    _require(not feature.identifier, "a split is on a column that was left out")
    named = feature.name, column, _amount(fields, "gain", _MOST_GAIN)
    split: Split
    if feature.categories is None:
        _require(n_children == 2, "a numeric split must have two children")
        split = ThresholdSplit(
            *named, float(_field(fields, "threshold", *_NUMBER)), _amount(fields, "margin", math.inf)
        )
    else:
        groups, code_of = _field(fields, "groups", list), feature.code_of
        _require(all(type(group) is list and group for group in groups), "a group of categories is empty")
        branch_of = {code_of.get(value, -1): branch for branch, group in enumerate(groups) for value in group}
        are_known = -1 not in branch_of and len(branch_of) == sum(map(len, groups))
        _require(are_known, "a split names an unknown or repeated category")
        most_children = len(groups) + (len(branch_of) < len(code_of))
        _require(2 <= len(groups) <= n_children <= most_children, "a split's groups and children do not match")
        split = CategorySplit(*named, feature.categories, branch_of, n_children, n_children > len(groups))
    split.default = _amount(fields, "default", n_children, (int,))
    split.chosen = bool(_field(fields, "chosen", bool, _NONE))
    split.penalty = _amount(fields, "penalty") if "penalty" in fields else 0.0
    return split


def _pruning(fields: Any) -> Pruning:
    outcome = _field(fields, "outcome", str)
    _require(outcome in ("kept", "cut", "raised"), "a pruning outcome is unknown")
    as_leaf, as_subtree = (_field(fields, name, *_NUMBER) for name in ("as_leaf", "as_subtree"))
    as_raised = _field(fields, "as_raised", *_NUMBER, *(() if outcome == "raised" else (_NONE,)))
    return Pruning(_field(fields, "method", str), as_leaf, as_subtree, outcome, as_raised)
