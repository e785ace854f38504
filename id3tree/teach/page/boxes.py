"""A tree as the pages draw it. A node is known by its number in the grown tree, which pruning does not change."""

from itertools import takewhile

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import counted, printable, shortened
from ...export.diagram.labels import class_colours
from ...export.phrases import branch_condition, support
from ...information import IMPURITIES
from ...tree import Node, Tree
from ..figures import class_titles
from . import Json

_WIDEST_LABEL = 48  # columns
_WIDEST_TEST = 120
_CONTEXT = 8  # characters shown before the place where two labels part


class Boxes:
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
