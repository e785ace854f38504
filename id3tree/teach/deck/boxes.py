"""Boxes for slides: with class counts, and without what the caption says, so that the tree can be drawn larger."""

from ..._support.language import say
from ..._support.wording import amount, counted, shortened
from ...export.diagram import labels, scores
from ...export.diagram.boxes import Boxes, class_rows
from ...export.diagram.labels import GREY_TEXT, MID_GREY, Attributes
from ...export.diagram.view import View
from ...tree import Node
from ..figures import class_titles

_HEADLINE = 1.3  # how much larger than in a diagram are the words that the back row must read: titles and conditions
_MOST_CLASSES = 4


class SlideBoxes(Boxes):
    def __init__(self, view: View, plain: bool, has_charts: bool) -> None:
        super().__init__(view, plain)
        self.has_charts = has_charts

    def chart(self, at: int, node: Node) -> list[str]:
        return super().chart(at, node) if self.has_charts else [self.class_bar(at, node, 100)]

    def title(self, at: int, text: str) -> str:
        return labels.magnified(super().title(at, text), _HEADLINE)

    def figures(self, node: Node) -> list[str]:
        tree = self.tree_of(node)
        lines = scores.side_by_side(scores.impurity(tree, node), scores.gain(tree, node))
        lines += scores.side_by_side(scores.ratio(tree, node), scores.how_picked(node))
        return self.counts(node) + lines + scores.raising(tree, node)

    def counts(self, node: Node) -> list[str]:
        """Rows of the commonest classes."""
        rows, names = class_rows(node), class_titles(self.view.tree)
        present = [at for at in (-rows).argsort(kind="stable").tolist() if rows[at]]
        shown = sorted(present if len(present) <= _MOST_CLASSES else present[: _MOST_CLASSES - 1])
        counts = [say("working.class_count", label=shortened(names[at], 20), count=amount(rows[at])) for at in shown]
        if len(shown) < len(present):
            counts.append(say("diagram.other_classes", n=len(present) - len(shown)))
        return labels.wrapped_list(say("working.comma").join(counts), 44 if self.has_charts else 30)

    def waiting(self, at: int) -> Attributes:
        """A node that is yet to be split."""
        node = self.view.node(at)
        figures = map(labels.line, [*self.counts(node), scores.impurity(self.view.tree, node)])
        box = self.finished(at, [self.title(at, "?"), self.class_bar(at, node, 100), *figures])
        return box | {"style": "rounded,dashed", "color": MID_GREY}

    def number(self, node: Node) -> str:
        number = say("diagram.node", node=node.origin)
        return f"{number} · {counted(node.rows, 'row')}" if node.split and node.origin in self.view.opened else number

    def former_split(self, at: int, colour: str = GREY_TEXT) -> list[str]:
        return []

    def estimates(self, at: int, node: Node) -> list[str]:
        return []


def enlarged(edge: Attributes) -> Attributes:
    return edge | {"label": labels.magnified(edge["label"], _HEADLINE)} if "label" in edge else edge
