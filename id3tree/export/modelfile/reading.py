"""A tree from a model file. Every field is checked on the way in."""

import json
import math
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.notices import listing
from ...information import IMPURITIES, SQUARED_ERROR, TIE
from ...inputs.features import Feature
from ...inputs.frame import checked_names
from ...inputs.numerals import SIGNS, Notation
from ...inputs.target import class_array
from ...inputs.times import Time
from ...targets import ClassCounts, ClassProbabilities, ClassWeights, Mean, Prediction, Summary
from ...tree import COVERAGES, Candidates, CategorySplit, Node, Pruning, Sampling, Split, Stop, ThresholdSplit, Tree
from .migration import from_version_1, from_version_2, from_version_3
from .writing import SCALARS, VERSION

_NUMBER = (int, float)
_NONE = type(None)
_HUGE = 1e300  # amounts must be less than this, so that their sums stay finite


def read_model(path: str | PathLike[str], known: dict[str, list[str]]) -> tuple[Tree, str, dict[str, Any]]:
    """The tree, the estimator's name and its parameters. `known` lists each estimator's parameters."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or not a model file: it is not valid JSON ({error})") from None
    if not isinstance(document, dict) or document.get("format") != "id3tree":
        raise ValueError(f"{path} is not an id3tree model file")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(f"{path} has format version {version}, newer than {VERSION}: upgrade id3tree to open it")
    try:
        document = _up_to_date(document)
        estimator = _field(document, "estimator", str)
        params = _params(document, estimator, known)
        return _tree(document), estimator, params
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    except (LookupError, AttributeError, StopIteration):
        raise ValueError(f"{path} is damaged: a part of it is absent or has the wrong type") from None


def _up_to_date(document: dict[str, Any]) -> dict[str, Any]:
    if _field(document, "version", int) == 1:
        document = from_version_1(document)
    if document["version"] == 2:
        document = from_version_2(document)
    if document["version"] == 3:
        document = from_version_3(document)
    _require(document["version"] == VERSION, "its version is unknown")
    return document


def _params(document: dict[str, Any], estimator: str, known: dict[str, list[str]]) -> dict[str, Any]:
    """Those that are dicts were saved as lists of pairs."""
    params: dict[str, Any] = _field(document, "params", dict)
    unknown = set(params) - set(known[estimator]) if estimator in known else [estimator]
    _require(not unknown, f"its estimator or a parameter is unknown: {listing(unknown)}")
    json.dumps(params, allow_nan=False)  # refuses what could not be saved again; `fit` checks the rest
    if isinstance(params.get("class_weight"), list):
        params["class_weight"] = dict(params["class_weight"])
    if isinstance(params.get("splits"), list):
        params["splits"] = {tuple(at): _choice(*on) if isinstance(on, list) else on for at, on in params["splits"]}
    return params


def _choice(feature: Any, how: Any) -> tuple[Any, Any]:
    """A split that the user chose."""
    if isinstance(how, list):  # the categories on the left
        return feature, frozenset(how)
    if how is None:  # the split on whether there is a value
        return feature, math.inf
    return feature, how  # a threshold


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _field(fields: Any, name: str, *types: type) -> Any:
    """A field that must have one of these types. An absent one counts as None."""
    if type(fields) is not dict or type(fields.get(name)) not in types:
        raise ValueError(f"{name!r} is absent or has the wrong type")
    value = fields.get(name)
    if isinstance(value, _NUMBER) and float in types and not math.isfinite(value):
        raise ValueError(f"{name!r} is not finite")
    return value


def _amount(fields: Any, name: str, below: float = _HUGE, types: tuple[type, ...] = _NUMBER) -> Any:
    value = _field(fields, name, *types)
    if not 0 <= float(value) < below:
        raise ValueError(f"{name!r} is out of range")
    return value


def _optional(fields: Any, name: str, below: float = _HUGE, types: tuple[type, ...] = _NUMBER) -> Any:
    return None if fields.get(name) is None else _amount(fields, name, below, types)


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
    n_in_range = np.count_nonzero((numbers >= 0) & (numbers < _HUGE))
    _require(n_in_range + flat.count(None) == len(flat), f"{name!r} is out of range")
    return numbers


def _flag(fields: Any, name: str) -> bool:
    return bool(_field(fields, name, bool, _NONE))


def _tree(document: dict[str, Any]) -> Tree:
    features = [_feature(fields) for fields in _field(document, "features", list)]
    checked_names([feature.name for feature in features])
    classes = class_array(_distinct(document, "classes", *SCALARS))
    criterion = _field(document, "criterion", str)
    is_imported = _flag(document, "is_imported")
    for_numbers = (SQUARED_ERROR, "absolute_error", "poisson") if is_imported else (SQUARED_ERROR,)
    is_known = criterion in (IMPURITIES if len(classes) else for_numbers)
    _require(features and is_known, "it has no features, or an unknown criterion")
    target = _field(document, "target", str)
    named = _field(document, "named", bool)
    shrinkage = _amount(document, "shrinkage")
    smallest_to_share = _optional(document, "smallest_to_share")
    learns_missing = smallest_to_share is None  # the file says so by sharing no row
    for_missing = learns_missing, 1.0 if learns_missing else smallest_to_share
    sampling = _sampling(_field(document, "sampling", dict), len(classes))

    def tree(name: str, grown: Tree | None) -> Tree:
        root = _root(document, _field(document, name, list), features, grown)
        return Tree(
            root, features, classes, criterion, target, named, shrinkage, *for_missing, grown=grown, sampling=sampling
        )

    final = tree("nodes", tree("grown", None) if "grown" in document else None)
    final.is_imported = is_imported
    final.chosen_alpha = _optional(document, "chosen_alpha", _HUGE)
    final.target_unit = _field(document, "target_unit", str) if "target_unit" in document else ""
    final.positive = _optional(document, "positive", len(classes), (int,))
    final.cutoff = _optional(document, "cutoff", 2)
    _require(final.cutoff is None or (final.positive is not None and len(classes) == 2), "its cut-off has no class")
    if document["costs"] is not None:
        final.costs = _numbers([document], "costs", len(classes))[0]
        _require(len(classes) and final.costs.all(), "'costs' is out of range")
    if "probabilities" in document["nodes"][0]:
        final.probabilities = _numbers(document["nodes"], "probabilities", len(classes))
        _require(np.allclose(final.probabilities.sum(axis=1), 1), "a node's probabilities do not add up to 1")
    _add_figures_of_leaves(final, document["nodes"])
    for at, fields in enumerate(document["features"]):
        if (share := _optional(fields, "missing_share", 1)) is not None:
            final.missing_shares[at] = share
    return final


def _sampling(fields: Any, n_classes: int) -> Sampling:
    weights_are = _field(fields, "weights_are", str, _NONE)
    _require(weights_are in (None, "counts", "relative"), "'weights_are' is unknown")
    class_weights = None
    if fields.get("class_weights") is not None:
        class_weights = _numbers([fields], "class_weights", n_classes)[0]
        _require(n_classes and class_weights.all(), "'class_weights' is out of range")
    weights_name = _field(fields, "weights_name", str, _NONE)
    group_name = _field(fields, "group_name", str, int, _NONE)
    return Sampling(weights_are, weights_name, class_weights, group_name, _amount(fields, "correlation", 1 + TIE))


def _add_figures_of_leaves(tree: Tree, listed: list[Any]) -> None:
    leaves = [node.number for node in tree.nodes if not node.split]
    if "evidence" in listed[0]:
        tree.evidence = np.tile([0.0, 1.0], (len(listed), 1))
        tree.evidence[[0, *leaves]] = _numbers([listed[at] for at in [0, *leaves]], "evidence", 2)
        _require(tree.evidence[0, 0] > 0 and (tree.evidence[:, 1] >= 1).all(), "'evidence' is out of range")
    if "ranges" in listed[leaves[0]]:
        ranges = np.array([_field(listed[at], "ranges", list) for at in leaves])
        is_sound = ranges.shape[1:] == (len(COVERAGES), 2) and ranges.dtype.kind in "if" and np.isfinite(ranges).all()
        _require(tree.is_regression and is_sound and (np.diff(ranges) >= 0).all(), "'ranges' must be pairs of numbers")
        tree.ranges = np.full((len(listed), *ranges.shape[1:]), np.nan)
        tree.ranges[leaves] = ranges


def _feature(fields: Any) -> Feature:
    feature = Feature(_field(fields, "name", str, int))
    for name in ("identifier", "has_missing", "names_groups", "whole"):
        setattr(feature, name, _flag(fields, name))
    if fields.get("categories") is not None:
        feature.categories = tuple(_distinct(fields, "categories", *SCALARS, _NONE))
        feature.ordered = _flag(fields, "ordered")
    elif (time := _field(fields, "time", str, _NONE)) is not None:
        feature.time = Time(time)
        feature.time_format = _field(fields, "time_format", str, _NONE)
    elif "notation" in fields:
        feature.notation = _notation(fields["notation"])
    if (span := _field(fields, "span", list, _NONE)) is not None:
        feature.span = _field({"span": span[0]}, "span", *_NUMBER), _field({"span": span[1]}, "span", *_NUMBER)
    feature.spellings = tuple((text, value) for text, value in _field(fields, "spellings", list, _NONE) or ())
    known = all(type(text) is str and (value is None or value in feature.code_of) for text, value in feature.spellings)
    _require(known, "a spelling names an unknown category")
    return feature


def _notation(fields: Any) -> Notation:
    decimal, thousands, signs = (_field(fields, name, str) for name in ("decimal", "thousands", "signs"))
    are_marks = decimal in (".", ",") and thousands in ("", ".", ",") and decimal != thousands
    _require(are_marks and set(signs) <= set(SIGNS), "a notation is unknown")
    return Notation(decimal, thousands, signs, any_unit=_field(fields, "any_unit", bool))


def _root(document: dict[str, Any], listed: list[Any], features: list[Feature], grown: Tree | None) -> Node:
    """From the list of a tree's nodes, which is breadth-first."""
    n_classes = len(document["classes"])
    by_ratio = document["criterion"] == "gain_ratio"
    only_predictions = _flag(document, "only_predictions")
    if n_classes:
        summaries = _class_counts(listed, n_classes, ClassProbabilities if only_predictions else ClassWeights)
    else:
        summaries = [_mean(fields, Prediction if only_predictions else Mean) for fields in listed]
    _require(len(listed) and summaries[0].weight, "its root is absent or empty")
    _require(all(bool(summary.rows) == bool(summary.weight) for summary in summaries), "its rows and counts disagree")
    nodes = [Node(summary, 0) for summary in summaries]
    names = [feature.name for feature in features]
    scores = _scores([fields for fields in listed if "gains" in fields], len(features), by_ratio)
    places = count()  # in `scores`

    claimed = 1  # how many nodes have their place in the tree: so far, the root
    for at, (node, fields) in enumerate(zip(nodes, listed)):
        _require(at < claimed, "a node has no parent")
        node.origin = _amount(fields, "origin", len(grown.nodes), (int,)) if grown else at
        node.candidates = Candidates(names, scores, next(places)) if "gains" in fields else ()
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
        _require(scored or node.split.chosen or document.get("is_imported"), "a split has no score")
        for child in node.branches:
            child.depth = node.depth + 1
        claimed += len(children)
    _require(claimed == len(nodes), "a child is absent")

    counts = np.array([node.counts if n_classes and not only_predictions else [node.weight] for node in nodes])
    _check_sums(listed, counts)
    return nodes[0]


def _scores(searched: list[Any], n_features: int, by_ratio: bool) -> Any:
    """(nodes, 1 or 3, features), as `Candidates` holds them."""
    kinds = [_numbers(searched, "gains", n_features, _NONE)]
    if by_ratio:
        kinds.append(_numbers(searched, "split_information", n_features))
        kinds.append(_numbers(searched, "merits", n_features, _NONE))
    scores = np.array(kinds)
    return np.where(np.isnan(scores), -np.inf, scores).swapaxes(0, 1)


def _check_sums(listed: list[Any], counts: Any) -> None:
    """`counts` is (nodes, classes). The children of each split lie side by side in it, up to those of the next."""
    splits = [at for at, fields in enumerate(listed) if "split" in fields]
    if splits:
        first_children = [listed[at]["children"][0] for at in splits]
        of_children = np.add.reduceat(counts, first_children)
        adds_up = np.allclose(of_children, counts[splits], rtol=1e-6, atol=0) and counts[splits].any(axis=1).all()
        _require(adds_up, "a node's counts are not the sum of its children's")


def _class_counts(listed: list[Any], n_classes: int, without_rows: type[ClassWeights]) -> list[Summary]:
    counts = _numbers(listed, "counts", n_classes)
    summaries = list[Summary]()
    with_rows = [fields for fields in listed if fields.get("class_rows") is not None]
    class_rows = iter(_numbers(with_rows, "class_rows", n_classes))
    for fields, own, weight in zip(listed, counts, counts.sum(axis=1).tolist()):
        rows = float(_amount(fields, "rows"))
        label = _amount(fields, "label", n_classes, (int,))
        if "class_rows" not in fields:
            summary = ClassCounts(weight, rows, own, own, label)
        elif fields["class_rows"] is None:
            summary = without_rows(weight, rows, own, own / (weight or 1) * rows, label)
        else:
            summary = ClassCounts(weight, rows, own, next(class_rows), label)
        _require(math.isclose(summary.class_rows.sum(), rows), "its rows and counts disagree")
        summaries.append(summary)
    return summaries


def _mean(fields: Any, kind: type[Mean]) -> Summary:
    weight, rows, squared_error = (float(_amount(fields, name)) for name in ("weight", "rows", "squared_error"))
    mean, predicted = (float(_field(fields, name, *_NUMBER)) for name in ("mean", "predicted"))
    return kind(weight, rows, mean, squared_error, predicted)


def _split(fields: Any, features: list[Feature], n_children: int) -> Split:
    column = _amount(fields, "column", len(features), (int,))
    feature = features[column]
    _require(not feature.identifier, "a split is on a column that was left out")
    named = (feature.name, column, _amount(fields, "gain"))
    learns_missing = _flag(fields, "learns_missing")
    split: Split
    if feature.categories is None:
        _require(n_children == 2, "a numeric split must have two children")
        is_on_missing = learns_missing and fields["threshold"] is None
        threshold = math.inf if is_on_missing else float(_field(fields, "threshold", *_NUMBER))
        split = ThresholdSplit(*named, threshold, _amount(fields, "margin", math.inf))
        split.printed = _field(fields, "printed", *_NUMBER, _NONE)
    else:
        groups = _field(fields, "groups", list)
        code_of = feature.code_of
        is_on_missing = learns_missing and groups[1:] == [[]]
        listed = groups[:1] if is_on_missing else groups
        _require(all(type(group) is list and group for group in listed), "a group of categories is empty")
        branch_of = {code_of.get(value, -1): branch for branch, group in enumerate(groups) for value in group}
        are_known = -1 not in branch_of and len(branch_of) == sum(map(len, groups))
        _require(are_known, "a split names an unknown or repeated category")
        may_have_empty_branch = len(branch_of) < len(code_of)
        most_children = len(groups) + 1 if may_have_empty_branch else len(groups)
        _require(2 <= len(groups) <= n_children <= most_children, "a split's groups and children do not match")
        split = CategorySplit(*named, feature.categories, branch_of, n_children, n_children > len(groups))
    split.default = _amount(fields, "default", n_children, (int,))
    split.learns_missing = learns_missing
    _require(split.default == 1 or not is_on_missing, "a split on missing sends no row to its second branch")
    split.chosen = _flag(fields, "chosen")
    split.penalty = _optional(fields, "penalty") or 0.0
    return split


def _pruning(fields: Any) -> Pruning:
    outcome = _field(fields, "outcome", str)
    _require(outcome in ("kept", "cut", "raised"), "a pruning outcome is unknown")
    as_leaf, as_subtree = (_field(fields, name, *_NUMBER) for name in ("as_leaf", "as_subtree"))
    types = _NUMBER if outcome == "raised" else (*_NUMBER, _NONE)
    as_raised = _field(fields, "as_raised", *types)
    return Pruning(_field(fields, "method", str), as_leaf, as_subtree, outcome, as_raised)
