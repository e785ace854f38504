"""A tree as the pages draw it: each node's box, and what is needed to try a row on it."""

from ..._support.language import catalogue, say, spoken
from ..._support.numbers import counted
from ..._support.text import printable, shortened
from ...export.conditions import branch_condition
from ...export.diagram.colours import class_colours
from ...export.explanation import conclusion
from ...export.phrases import mean_text, prediction_text, support
from ...information import IMPURITIES
from ...inputs.features import Feature
from ...inputs.times import MINUTE, Time
from ...tree import CategorySplit, Node, Tree
from ..figures import any_size, class_titles
from .assets import Json

_COLOUR_OF_MEANS = "#0072B2"
_WIDEST_LABEL = 48  # columns
_WIDEST_TEST = 120  # columns
_CONTEXT = 8  # characters shown before the place where two labels part


class PageTree:
    """A tree as the pages draw it. A node is known by its number in the grown tree, which pruning does not change."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.classes = told_apart(class_titles(tree))
        self.features = told_apart([printable(feature.name) for feature in tree.features])
        predictions = [node.summary.prediction for node in tree.nodes]
        self.impurity = tree.criterion if tree.is_regression else IMPURITIES[tree.criterion].name
        self.least = min(predictions)
        self.greatest = max(predictions)

    def legend(self) -> Json:
        """For numbers there is one colour, and a node's bar shows how great its prediction is."""
        if not self.tree.is_regression:
            return {"classes": self.classes, "colours": class_colours(self.tree)}
        ends = {"least": mean_text(self.least, self.tree), "greatest": mean_text(self.greatest, self.tree)}
        return {"classes": [say("page_mean.legend", **ends)], "colours": [_COLOUR_OF_MEANS]}

    def box(self, node: Node) -> Json:
        if node.split is None:
            label = 0 if self.tree.is_regression else node.label
            title = prediction_text(self.tree, node) if self.tree.is_regression else self.classes[label]
            return self._shares(node) | {"title": title, "label": label, "rows": support(node)}
        feature = self.tree.features[node.split.column]
        name = self.features[node.split.column]
        tests = [branch_condition(feature, node.split, branch) for branch in range(len(node.branches))]
        edges = [test.short(_WIDEST_LABEL) for test in tests]
        if len(set(edges)) < len(edges):
            edges = told_apart([test.short() for test in tests])
        gain = any_size(node.split.gain) if self.tree.is_regression else f"{node.split.gain:.3f}"
        is_worded = feature.categories or node.split.is_on_missing
        return self.undecided(node) | {
            "title": name,
            "gain": score_text(self.impurity, "gain", gain),
            "children": [child.origin for child in node.branches],
            "edges": edges,
            "tests": [test.text(_WIDEST_TEST) if is_worded else f"{name} {edge}" for test, edge in zip(tests, edges)],
        }

    def undecided(self, node: Node) -> Json:
        """What is known of a node before it is split or made a leaf."""
        if self.tree.is_regression:
            figure = say("page_mean.mean", mean=mean_text(node.summary.by_number.mean, self.tree))
        else:
            figure = score_text(self.impurity, "name", f"{self.tree.impurity(node):.3f}")
        return self._shares(node) | {"rows": counted(node.rows, "row"), "figure": figure}

    def _shares(self, node: Node) -> Json:
        """Its `share` of all the rows, and the part of its `bar` that each colour takes."""
        if self.tree.is_regression:
            parts = [(node.summary.prediction - self.least) / (self.greatest - self.least or 1)]
        else:
            parts = [count / (node.weight or 1) for count in node.counts.tolist()]
        bar = [(colour, round(part, 4)) for colour, part in enumerate(parts) if part > 0]
        return {"bar": bar, "share": round(node.weight / self.tree.root.weight, 3)}

    def routing(self, node: Node) -> Json:
        """What "Try a row" needs to send a row on from a node, or what it says at a leaf."""
        split = node.split
        if split is None:
            return {"conclusion": conclusion(self.tree, node)}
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
    field: Json = {"column": column, "name": printable(feature.name), "time": feature.time}
    if feature.time in (Time.INSTANT, Time.DURATION):
        field["name"] = say(f"page_unit.{feature.time}", name=field["name"])
    if feature.categories is not None:
        field["values"] = [printable(value) for value in feature.categories if value is not None]
        field["missing"] = feature.code_of.get(None)
    return field


def score_text(impurity: str, term: str, value: str) -> str:
    """An impurity's "name" or "gain", and a value. One that has no abbreviation is worded as in a worked solution."""
    if impurity not in catalogue(spoken())["page_gain"]:
        return f"{say(f'impurity_{impurity}.{term}')} {value}"
    return say(f"page_gain.{impurity}" if term == "gain" else f"page_impurity.{impurity}", value=value)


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
