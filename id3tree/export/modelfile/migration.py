"""Bring the document of an older model file up to the present version. It is checked afterwards, like any other."""

from math import isclose
from typing import Any

from ...information import TIE

Json = dict[str, Any]
_EMPTY_BRANCH = -1  # the branch for categories that no row had is the last


def from_version_1(document: Json) -> Json:
    """Version 1 left each node's class and default branch to be worked out, and its C4.5 had more rules."""
    params = document["params"]
    is_c45 = document["estimator"] == "C45Classifier"
    if is_c45:  # the tree is kept as it is, and these say only how a later `fit` would grow another
        refined = params.pop("refined", None)
        if params.get("min_branch") is None:
            if refined is None:
                refined = params.get("group_values")
            params["min_branch"] = 1 if refined else 2
    for feature in document["features"]:
        if feature["categories"] is None:  # it read numbers in any unit
            feature["notation"] = {"decimal": ".", "thousands": "", "signs": "", "any_unit": True}
    nodes = document["nodes"]
    grown = document.get("grown")
    for tree in filter(None, (nodes, grown)):
        _complete(tree)
    if grown:
        _trace_origins(nodes, grown)
    shares_parts = is_c45 or nodes[0]["rows"] <= 100
    return document | {"version": 2, "smallest_to_share": 0.01 if shares_parts else 1.0, "costs": None}


def from_version_2(document: Json) -> Json:
    """Version 2 left shrunken probabilities to be worked out, by a rule of its own, and had a `confidence` always."""
    params = document["params"]
    if document["estimator"] in ("ID3Classifier", "CARTClassifier") and params.get("pruning") != "pessimistic":
        params["confidence"] = None  # it did nothing, and in version 3 it would ask for pruning
    if document["shrinkage"]:
        _shrink(document["nodes"], document["shrinkage"])
    return document | {"version": 3, "positive": None, "cutoff": None}


def from_version_3(document: Json) -> Json:
    """Version 3 did not record how the rows were weighted or grouped, so its tables of leaves count rows."""
    _name_the_pruning(document["params"], document["estimator"])
    return document | {"version": 4, "sampling": {"correlation": 0.0}}


def _name_the_pruning(params: Json, estimator: str) -> None:
    """In version 3, setting a method's parameter could ask for it. These say only how a later `fit` would prune."""
    usual_confidence = {"C45Classifier": 0.25, "CompactTreeClassifier": 0.02}.get(estimator)
    if not params.get("pruning"):
        if estimator == "CompactTreeClassifier" and params.get("max_leaf_nodes"):
            params["pruning"] = "compact"
        elif params.get("confidence") and not usual_confidence:
            params["pruning"] = "pessimistic"
        elif params.get("significance"):
            params["pruning"] = "chi_squared"
    used_by = {
        "confidence": ("pessimistic", "compact"),
        "significance": ("chi_squared",),
        "validation_fraction": ("reduced_error", "early"),
    }
    for name, methods in used_by.items():
        if params.get("pruning") not in methods:
            params.pop(name, None)


def _shrink(nodes: list[Json], borrowed: float) -> None:
    """Each node borrowed that many rows' worth of its parent's probabilities, unless that would change its class."""
    nodes[0]["probabilities"] = [count / sum(nodes[0]["counts"]) for count in nodes[0]["counts"]]
    for parent in nodes:
        for node in (nodes[child] for child in parent.get("children", ())):
            counts = node["counts"]
            weight = sum(counts)
            shares = [(count + borrowed * p) / (weight + borrowed) for count, p in zip(counts, parent["probabilities"])]
            if weight and _first_heaviest(shares) != node["label"]:
                shares = [count / weight for count in counts]
            node["probabilities"] = shares


def _first_heaviest(weights: list[float]) -> int:
    return next(at for at, weight in enumerate(weights) if weight >= max(weights) - TIE * sum(weights))


def _complete(nodes: list[Json]) -> None:
    """Add the fields that version 1 left to be worked out."""
    weighted = not all(isclose(sum(node["counts"]), node["rows"]) for node in nodes)
    for node in nodes:
        if any(node["counts"]):
            node["label"] = _first_heaviest(node["counts"])
        if weighted:
            node["class_rows"] = None
        if split := node.get("split"):
            children = [nodes[child] for child in node["children"]]
            for child in children:
                child["label"] = node["label"]  # this stands only for an empty leaf
            split["default"] = _first_heaviest([sum(child["counts"]) for child in children])
            split["gain"] = node["gains"][split["column"]]
            if "gap" in split:
                split["margin"] = split.pop("gap")


def _trace_origins(nodes: list[Json], grown: list[Json]) -> None:
    """Follow the pruned and the grown tree down together. Leaves that were merged take the first one's origin."""
    origins = {0: 0}
    for number, node in enumerate(nodes):
        origin = origins[number]
        for _ in grown:  # a bound, so that a damaged file cannot keep this going for ever
            old = grown[origin]
            if old.get("pruning", {}).get("outcome") != "raised":
                break
            origin = old["children"][old["split"]["default"]]  # the child that took its place
        node["origin"] = origin
        old = grown[origin]
        groups = node.get("split", {}).get("groups")
        old_groups = old.get("split", {}).get("groups")
        old_branch_of = {value: branch for branch, group in enumerate(old_groups or ()) for value in group}
        for branch, child in enumerate(node.get("children", ())):
            if not groups:
                old_branch = branch
            elif branch < len(groups):
                old_branch = min(old_branch_of.get(value, _EMPTY_BRANCH) for value in groups[branch])
            else:
                old_branch = _EMPTY_BRANCH
            origins[child] = old["children"][old_branch]
