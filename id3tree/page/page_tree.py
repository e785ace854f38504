"""A tree as the pages draw it: each node's box, and what is needed to try a row on it."""

from collections.abc import Mapping
from typing import Any

from .._support.arrays import Array
from .._support.language import say
from .._support.text import printable, shortened
from ..export.conditions import Condition, branch_condition
from ..export.diagram.colours import chosen_colours, class_colours
from ..export.phrases import class_titles, prediction_text, with_commas
from ..inputs.features import Feature
from ..inputs.times import MINUTE, Time
from ..tree import CategorySplit, Node, Tree
from .assets import Json

_COLOUR_OF_MEANS = "#0072B2"
_WIDEST_LABEL = 48  # columns
_CONTEXT = 8  # characters shown before the place where two labels part


class PageTree:
    """What all pages have in common. `WholeTree`, and the lesson's `ScoredTree`, each add figures to the boxes."""

    def __init__(self, tree: Tree, colours: Mapping[Any, str] | None = None) -> None:
        self.tree = tree
        chosen = chosen_colours(tree, colours)
        self.colours = [_COLOUR_OF_MEANS] if tree.is_regression else class_colours(tree, chosen=chosen)
        self.classes = told_apart(class_titles(tree))
        self.features = told_apart([printable(feature.name) for feature in tree.features])
        predictions = [node.summary.prediction for node in tree.nodes]
        self.least = min(predictions)
        self.greatest = max(predictions)

    def number(self, node: Node) -> int:
        """What the page calls a node."""
        return node.number

    def counts(self, node: Node) -> Array:
        """What its bar of classes shows."""
        return node.counts

    def conditions(self, node: Node) -> list[Condition]:
        """What its edges ask."""
        assert node.split is not None
        feature = self.tree.features[node.split.column]
        return [branch_condition(feature, node.split, branch) for branch in range(len(node.branches))]

    def edge(self, test: Condition, most: int | None = None) -> str:
        return test.short(most)

    def legend(self) -> Json:
        """For numbers there is one colour, and a node's bar shows how great its prediction is."""
        if not self.tree.is_regression:
            return {"classes": self.classes, "colours": self.colours}
        ends = {"least": with_commas(self.least, self.tree), "greatest": with_commas(self.greatest, self.tree)}
        return {"classes": [say("page_mean.legend", **ends)], "colours": self.colours}

    def prediction(self, node: Node) -> str:
        return prediction_text(self.tree, node) if self.tree.is_regression else self.classes[node.label]

    def leaf_box(self, node: Node) -> Json:
        label = 0 if self.tree.is_regression else node.label
        return self.shares(node) | {"title": self.prediction(node), "label": label}

    def split_box(self, node: Node, tests: list[Condition]) -> Json:
        """`tests` are its `conditions`."""
        edges = [self.edge(test, _WIDEST_LABEL) for test in tests]
        if len(set(edges)) < len(edges):
            edges = told_apart([self.edge(test) for test in tests])
        children = list(map(self.number, node.branches))
        return self.shares(node) | {"title": self.features[tests[0].column], "children": children, "edges": edges}

    def shares(self, node: Node) -> Json:
        """Its `share` of all the rows, and the part of its `bar` that each colour takes."""
        if self.tree.is_regression:
            parts = [(node.summary.prediction - self.least) / (self.greatest - self.least or 1)]
        else:
            counts = self.counts(node).tolist()
            total = sum(counts) or 1
            parts = [count / total for count in counts]
        bar = [(colour, round(part, 4)) for colour, part in enumerate(parts) if part > 0]
        return {"bar": bar, "share": round(node.weight / self.tree.root.weight, 3)}

    def routing(self, node: Node) -> Json:
        """What "Try a row" needs to send a row on from a node."""
        split = node.split
        if split is None:
            return {}
        routing: Json = {"column": split.column, "default": split.default, "learns_missing": split.learns_missing}
        if isinstance(split, CategorySplit):
            return routing | {"branch_of": split.branch_of, "has_empty_branch": split.has_empty_branch}
        return routing | {"threshold": None if split.is_on_missing else split.threshold}

    def fields(self) -> list[Json]:
        """The input fields of "Try a row": one for each feature that the tree tests."""
        splits = [node.split for node in self.tree.nodes if node.split]
        precise = {split.column for split in splits if split.threshold and split.threshold % MINUTE > 0}
        columns = sorted(self.tree.tested_columns())
        return [field_for(self.tree.features[at], at) | {"has_seconds": at in precise} for at in columns]


def field_for(feature: Feature, column: int) -> Json:
    """A category is picked from a list. A number or a time is typed into the browser's own field for it."""
    field: Json = {"column": column, "name": with_unit(feature.name, feature.notation.unit), "time": feature.time}
    if feature.time in (Time.INSTANT, Time.DURATION):
        field["name"] = say(f"page_unit.{feature.time}", name=field["name"])
    if feature.categories is not None:
        field["values"] = [printable(value) for value in feature.categories if value is not None]
        field["missing"] = feature.code_of.get(None)
    return field


def with_unit(name: object, unit: str) -> str:
    return say("page.with_unit", name=printable(name), unit=unit) if unit else printable(name)


def _shared_length(texts: list[str]) -> int:
    """How many characters all the texts begin with."""
    for at, letters in enumerate(zip(*texts)):
        if len(set(letters)) > 1:
            return at
    return min(map(len, texts))


def told_apart(texts: list[str]) -> list[str]:
    """Short labels. Those that would then read alike show the place where they differ instead."""
    labels = [shortened(text, _WIDEST_LABEL) for text in texts]
    alike: dict[str, list[int]] = {}
    for at, label in enumerate(labels):
        alike.setdefault(label, []).append(at)
    for group in alike.values():
        if len({texts[at] for at in group}) > 1:
            start = _shared_length([texts[at] for at in group]) - _CONTEXT
            if start <= 0:  # they part so early that there is nothing to skip
                for at in group:
                    labels[at] = texts[at]
                continue
            rests = told_apart([texts[at][start:] for at in group])
            for at, rest in zip(group, rests):
                labels[at] = f"…{rest.removeprefix('…')}"
    return labels if len(set(labels)) == len(set(texts)) else texts
