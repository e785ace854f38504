"""A tree to the text of a model file."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import date, time, timedelta
from math import inf
from typing import Any

import numpy as np

from ...inputs.features import Feature
from ...inputs.numerals import BARE
from ...targets import ClassCounts
from ...tree import Candidates, Node, Pruning, Split, ThresholdSplit, Tree

VERSION = 4
SCALARS = (str, int, float, bool)
_OF_THE_TREE = ("named", "criterion", "shrinkage", "smallest_to_share", "costs", "classes", "positive", "cutoff")


def to_json(tree: Tree, estimator: str, params: dict[str, Any]) -> str:
    for label in tree.classes.tolist():
        if not isinstance(label, SCALARS):  # JSON would take a tuple, and give back something else
            raise ValueError(f"the class {label!r} cannot be saved: classes must be text, numbers or booleans")
    tree = tree.with_features(_features_to_save(tree))
    head = {"format": "id3tree", "version": VERSION, "estimator": estimator, "params": _params(params)}
    head["target"] = tree.target_name
    head |= {name: getattr(tree, name) for name in _OF_THE_TREE}
    if tree.learns_missing:  # the file says so by sharing no row
        head["smallest_to_share"] = None
    if tree.chosen_alpha is not None:
        head["chosen_alpha"] = tree.chosen_alpha
    if tree.target_unit:
        head["target_unit"] = tree.target_unit
    if tree.is_imported:
        head |= {"is_imported": True, "only_predictions": not tree.describes_rows}
    head["sampling"] = asdict(tree.sampling)
    features = (_feature(feature, tree.missing_shares.get(at)) for at, feature in enumerate(tree.features))
    lists = {"features": features, "nodes": (_node(node, tree) for node in tree.nodes)}
    if grown := tree.grown:
        lists["grown"] = (_node(node, grown) for node in grown.nodes)
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode
    parts = [f'"{name}": {encode(value)}' for name, value in head.items()]
    parts += [f'"{name}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]" for name, items in lists.items()]
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def _params(params: dict[str, Any]) -> dict[str, Any]:
    """A dict is written as a list of pairs, since JSON would turn its keys into text."""
    params = {name: list(value.items()) if isinstance(value, Mapping) else value for name, value in params.items()}
    if isinstance(params["splits"], list):
        params["splits"] = [(place, _choice(choice)) for place, choice in params["splits"]]
    return params


def _choice(choice: Any) -> Any:
    """A split that the user chose. One on missing values has an infinite threshold, and JSON has no infinity."""
    if isinstance(choice, tuple | list) and inf in choice:
        return choice[0], None
    return choice


def _plain(value: Any) -> Any:
    """What to write for a value that JSON does not know."""
    if isinstance(value, date | time | timedelta | np.datetime64):  # a chosen threshold, which may be given as text
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return sorted(value, key=str)
    raise ValueError(f"{value!r} cannot be saved: settings must be text, numbers or booleans")


def _features_to_save(tree: Tree) -> list[Feature]:
    """Nobody who reads the final tree would guess that its file held values of other columns, and they may be private.

    So if only pruned splits test a column, its categories are saved as "value 1", "value 2" and so on.
    """
    features = list(tree.features)
    tested = tree.tested_columns()
    for at, feature in enumerate(features):
        if at not in tested:
            categories = feature.categories
            if categories:
                categories = tuple(None if value is None else f"value {n}" for n, value in enumerate(categories, 1))
            features[at] = replace(feature, categories=categories, spellings=(), span=None)
    return features


def _feature(feature: Feature, missing_share: float | None) -> dict[str, Any]:
    fields = asdict(feature)
    if feature.notation == BARE:
        del fields["notation"]
    if missing_share is not None:
        fields["missing_share"] = missing_share
    return fields


def _node(node: Node, tree: Tree) -> dict[str, Any]:
    fields = asdict(node.summary) if tree.is_regression else _class_counts(node.summary.by_class)
    if tree.probabilities is not None:
        fields["probabilities"] = tree.probabilities[node.number].tolist()
    if tree.evidence is not None and not (node.split and node.depth):
        fields["evidence"] = tree.evidence[node.number].tolist()
    if tree.ranges is not None and not node.split:
        fields["ranges"] = tree.ranges[node.number].tolist()
    if tree.grown:
        fields["origin"] = node.origin
    if node.split:
        fields |= {"split": _split(node.split, tree.features[node.split.column]), "children": node.children}
    else:
        fields["stop"] = node.stop
    if isinstance(node.candidates, Candidates):
        gains, *ratio = node.candidates.scores.tolist()
        fields["gains"] = [gain if gain >= 0 else None for gain in gains]
        if ratio:
            fields["split_information"], merits = ratio
            fields["merits"] = [merit if merit >= 0 else None for merit in merits]
    if pruning := node.pruning:
        fields["pruning"] = {name: getattr(pruning, name) for name in Pruning.__match_args__}
    return fields


def _class_counts(summary: ClassCounts) -> dict[str, Any]:
    fields: dict[str, Any] = {"counts": summary.counts.tolist(), "rows": summary.rows, "label": summary.label}
    class_rows = summary.class_rows.tolist() if summary.knows_class_rows else None
    return fields if class_rows == fields["counts"] else fields | {"class_rows": class_rows}


def _split(split: Split, feature: Feature) -> dict[str, Any]:
    fields: dict[str, Any] = {"column": split.column, "gain": split.gain, "default": split.default}
    for name in ("chosen", "penalty", "learns_missing"):  # most splits have none of these
        if value := getattr(split, name):
            fields[name] = value
    if isinstance(split, ThresholdSplit):
        if split.printed is not None:
            fields["printed"] = split.printed
        return fields | {"threshold": None if split.is_on_missing else split.threshold, "margin": split.margin}
    return fields | {"groups": replace(split, categories=feature.categories or ()).groups}
