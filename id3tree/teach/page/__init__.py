"""What the lesson page and the workbench share. Python works out and words everything, and the scripts lay it out."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

from ..._support.arrays import Array
from ..._support.language import catalogue, say, spoken
from ..._support.wording import counted, printable, shortened
from ...export.diagram.labels import class_colours
from ...export.phrases import branch_condition, cut_text, support
from ...information import IMPURITIES
from ...inputs.numerals import UNITS
from ...inputs.timetext import LAYOUTS, order_in
from ...tree import Node, ThresholdSplit, Tree
from ..document import Block
from ..figures import class_titles

Json = dict[str, Any]

FOLDER = Path(__file__).parent
SHARED_SCRIPTS = ("dom.js", "blocks.js", "layout.js", "tree.js", "viewport.js", "curve.js", "working.js", "form.js")
SHARED_STYLES = ("page.css", "tree.css", "working.css")


def words(*sections: str) -> dict[str, str]:
    """The sentences that the scripts themselves put on the page, with their blanks still open."""
    known = catalogue(spoken())
    return {f"{section}.{name}": text for section in ("page", *sections) for name, text in known[section].items()}


def plain_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [block if isinstance(block, str) else block._asdict() for block in blocks if block]


# A tree as the pages draw it. A node is known by its number in the grown tree, which pruning does not change.

_WIDEST_LABEL = 48  # columns
_WIDEST_TEST = 120
_CONTEXT = 8  # characters shown before the place where two labels part


class PageTree:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.impurity = tree, IMPURITIES[tree.criterion].name
        self.classes = told_apart(class_titles(tree))
        self.features = told_apart([printable(feature.name) for feature in tree.features])

    def legend(self) -> Json:
        return {"classes": self.classes, "colours": class_colours(self.tree)}

    def box(self, node: Node) -> Json:
        if node.split is None:
            return self._shares(node) | {"title": self.classes[node.label], "label": node.label, "rows": support(node)}
        feature = self.tree.features[node.split.column]
        tests = [branch_condition(feature, node.split, branch) for branch in range(len(node.branches))]
        edges = [test.short(_WIDEST_LABEL) for test in tests]
        if len(set(edges)) < len(edges):
            edges = told_apart([test.short() for test in tests])
        name = self.features[node.split.column]
        return self.undecided(node) | {
            "title": name,
            "gain": say(f"page_gain.{self.impurity}", value=f"{node.split.gain:.3f}"),
            "children": [child.origin for child in node.branches],
            "edges": edges,
            "tests": [test.text(_WIDEST_TEST) if feature.categories else f"{name} {test.short()}" for test in tests],
        }

    def undecided(self, node: Node) -> Json:
        """What is known of a node before it is split or made a leaf."""
        impurity = impurity_text(self.impurity, self.tree.impurity(node))
        return self._shares(node) | {"rows": counted(node.rows, "row"), "impurity": impurity}

    def _shares(self, node: Node) -> Json:
        return {"bar": bar(node.counts), "share": round(node.weight / self.tree.root.weight, 3)}


def impurity_text(impurity: str, value: float) -> str:
    return say(f"page_impurity.{impurity}", value=f"{value:.3f}")


def bar(counts: Array) -> list[tuple[int, float]]:
    """Each class that is present, and its share."""
    amounts = counts.tolist()
    total = sum(amounts)
    return [(label, round(amount / total, 4)) for label, amount in enumerate(amounts) if amount > 0]


def told_apart(texts: list[str]) -> list[str]:
    """Short labels. Those that would then read alike show the place where they differ instead."""
    labels = [shortened(text, _WIDEST_LABEL) for text in texts]
    alike: dict[str, list[int]] = {}
    for at, label in enumerate(labels):
        alike.setdefault(label, []).append(at)
    for group in alike.values():
        if len({texts[at] for at in group}) > 1:
            shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*(texts[at] for at in group)))
            start = max(len(list(shared)) - _CONTEXT, 0)
            rests = [texts[at][start:] for at in group]
            for at, rest in zip(group, told_apart(rests) if start else rests):
                labels[at] = f"…{rest.removeprefix('…')}" if start else rest
    return labels if len(set(labels)) == len(set(texts)) else texts


# The fields of "Try a row".


def fields(tree: Tree) -> list[Json]:
    """One for each feature that the tree tests. A category is chosen by its code, and anything else is typed."""
    splits = {node.split.column: node.split for node in reversed(tree.nodes) if node.split}
    found = []
    for column, split in sorted(splits.items()):
        feature = tree.features[column]
        field: Json = {"column": column, "name": printable(feature.name)}
        if isinstance(split, ThresholdSplit):
            field |= {"time": feature.time, "example": cut_text(split, feature)}
            field["units"] = [unit for unit in UNITS if feature.notation.takes(unit)]
            if feature.time:  # the ways to write a date, and the training table's order for each separator
                order = {mark: order_in(feature.time_format, f"1{mark}") for mark in "-/."}
                field |= {"layouts": LAYOUTS, "order": order}
        else:
            field["values"] = [printable(value) for value in split.categories if value is not None]
            field["gap"] = feature.code_of.get(None)
        found.append(field)
    return found
