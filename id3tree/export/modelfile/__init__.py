"""Model files: versioned JSON with one node on each line, described in docs/model-file.md. This file writes them."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from ...inputs.features import Feature
from ...inputs.numerals import BARE
from ...tree import Candidates, Node, Pruning, Split, ThresholdSplit, Tree

VERSION = 2
SCALARS = (str, int, float, bool)


_OF_THE_TREE = ("named", "criterion", "shrinkage", "smallest_to_share", "costs", "classes")
_OF_A_FEATURE = (
    "name",
    "categories",
    "identifier",
    "has_missing",
    "ordered",
    "time",
    "time_format",
    "spellings",
    "notation",
)


def to_json(tree: Tree, estimator: str, params: dict[str, Any]) -> str:
    for label in tree.classes.tolist():
        if not isinstance(label, SCALARS):  # JSON would take a tuple, and give back something else
            raise ValueError(f"the class {label!r} cannot be saved: classes must be text, numbers or booleans")
    # A dict is written as a list of pairs, since JSON would turn its keys into text.
    params = {name: list(value.items()) if isinstance(value, Mapping) else value for name, value in params.items()}
    head = {"format": "id3tree", "version": VERSION, "estimator": estimator, "params": params}
    head["target"] = tree.target_name
    head |= {name: getattr(tree, name) for name in _OF_THE_TREE}
    lists = {"features": map(_feature, tree.features), "nodes": (_node(node, tree) for node in tree.nodes)}
    if grown := tree.grown:
        lists["grown"] = (_node(node, grown) for node in grown.nodes)
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode
    parts = [f'"{name}": {encode(value)}' for name, value in head.items()]
    parts += [f'"{name}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]" for name, items in lists.items()]
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def _plain(value: Any) -> Any:
    if isinstance(value, date | time | timedelta | np.datetime64):  # a chosen threshold, which may be given as text
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return list(value)
    raise ValueError(f"{value!r} cannot be saved: settings must be text, numbers or booleans")


def _feature(feature: Feature) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(feature).items() if name in _OF_A_FEATURE}
    if feature.notation == BARE:
        del fields["notation"]
    return fields


def _node(node: Node, tree: Tree) -> dict[str, Any]:
    fields: dict[str, Any] = {"counts": node.counts.tolist(), "rows": node.rows, "label": node.label}
    if node.class_rows is not node.counts:
        class_rows = node.class_rows.tolist() if node.summary.by_class.knows_class_rows else None
        fields |= {} if class_rows == fields["counts"] else {"class_rows": class_rows}
    if tree.grown:
        fields["origin"] = node.origin
    fields |= {"split": _split(node.split), "children": node.children} if node.split else {"stop": node.stop}
    if isinstance(node.candidates, Candidates):
        gains, *ratio = node.candidates.scores.tolist()
        fields["gains"] = [gain if gain >= 0 else None for gain in gains]
        if ratio:
            fields["split_information"], merits = ratio
            fields["merits"] = [merit if merit >= 0 else None for merit in merits]
    if pruning := node.pruning:
        fields["pruning"] = {name: getattr(pruning, name) for name in Pruning.__match_args__}
    return fields


def _split(split: Split) -> dict[str, Any]:
    fields: dict[str, Any] = {"column": split.column, "gain": split.gain, "default": split.default}
    fields |= {name: value for name in ("chosen", "penalty") if (value := getattr(split, name))}
    if isinstance(split, ThresholdSplit):
        return fields | {"threshold": split.threshold, "margin": split.margin}
    return fields | {"groups": split.groups}
