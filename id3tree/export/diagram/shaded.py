"""The report style, for a reader who wants to know where one class is common, and not how the tree was grown."""

from dataclasses import replace
from math import log

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import amount, counted, percent, printable, shortened
from ...tree import Node
from . import labels
from .boxes import DASHED, Boxes, class_rows, named_with_target
from .labels import BLACK, Attributes, block, cell, line, lines, tint
from .scores import side_by_side
from .view import View

_POSITIVE, _THE_REST = "#0B5394", "#C9CED6"
_PALEST = 0.03  # strengths of the colour, from 0 for white to 1
_AT_OVERALL_RATE = 0.3
_NEEDS_WHITE_TEXT = 0.68
_KEY_STEPS = 5


class ReportBoxes(Boxes):
    """Rates and shares count rows. Weights would give rates that the table does not have."""

    def __init__(self, view: View, positive: object) -> None:
        super().__init__(view)
        tree = view.final
        if not tree.root.summary.by_class.knows_class_rows:
            raise ValueError("a report counts rows, and this saved model recorded only weights: fit it again")
        self.positive = tree.class_named(positive)
        if tree.target_name != "class":  # a bare Yes does not say what the rate is of
            self.names = named_with_target(tree)
        self.label = shortened(self.names[self.positive], 50)
        self.colours = [_POSITIVE, _THE_REST]
        self.overall = self.rate(class_rows(tree.root))
        self.highest = max(self.overall, *(self.rate(class_rows(view.node(at))) for at in view.shown))
        # On an even scale, nearly every leaf would be white for a rare class. This power bends the scale, so that the
        # overall rate always has a shade that can be told from both none and the highest.
        self.power = 1.0
        if 0 < self.overall < _AT_OVERALL_RATE * self.highest:
            self.power = log(_AT_OVERALL_RATE) / log(self.overall / self.highest)

    def rate(self, rows: Array) -> float:
        return float(rows[self.positive] / (rows.sum() or 1))

    def strength(self, rate: float) -> float:
        return float((rate / (self.highest or 1)) ** self.power)

    def shade(self, rate: float) -> str:
        return tint(_POSITIVE, _PALEST + (1 - _PALEST) * self.strength(rate))

    def leaf(self, at: int, node: Node) -> Attributes:
        if not node.rows:
            return self.finished(at, [line(say("support.none"))]) | {"style": DASHED}
        rows = class_rows(node)
        rate, is_gone = self.rate(rows), self.view.is_gone(at)
        ink = "#FFFFFF" if self.strength(rate) > _NEEDS_WHITE_TEXT and not is_gone else BLACK
        of_rows = say("support.rows", right=amount(rows.item(self.positive)), rows=counted(node.rows, "row"))
        parts = [line(percent(rate), 18, ink, bold=True), *lines(self.label, 22, 11, ink, bold=True)]
        parts += [line(of_rows, colour=ink), line(self._share(node), colour=ink)]
        if node.split:
            parts.append(line(say("report.folded", n=f"{self.view.leaves_under(at):,}"), colour=ink))
        else:
            parts += self.former_split(at, ink)
        return self.finished(at, parts, colour=ink) | {"fillcolor": self.shade(rate), "color": _POSITIVE}

    def folded(self, at: int, node: Node) -> Attributes:
        return self.leaf(at, node) | {"style": DASHED}

    def figures(self, node: Node) -> list[str]:
        rate = say("report.rate", rate=percent(self.rate(class_rows(node))), label=self.label)
        return side_by_side(rate, self._share(node) if node.depth else counted(node.rows, "row"))

    def _share(self, node: Node) -> str:
        return say("report.share", share=percent(node.rows / self.view.final.root.rows))

    def chart(self, at: int, node: Node) -> list[str]:
        """The positive class comes first in every bar, so that its lengths start from one line and can be compared."""
        assert node.split is not None
        if node not in self.spread or not len(self.spread[node].values):
            return []
        feature = self.view.tree.features[node.split.column]
        two_classes = replace(self.spread[node], classes=(self.spread[node].classes != self.positive).astype(int))
        return two_classes.chart(node.split, feature, self.colours_at(at), lambda rows: percent(rows[0] / rows.sum()))

    def estimates(self, at: int, node: Node) -> list[str]:
        return []

    def heading(self, title: str | None) -> list[str]:
        tree = self.view.final
        names = {"target": shortened(printable(tree.target_name), 40)}
        names["label"] = shortened(printable(tree.classes.tolist()[self.positive]), 40)
        count, rows = amount(class_rows(tree.root).item(self.positive)), counted(tree.root.rows, "row")
        overall = say("report.overall", rate=percent(self.overall), count=count, rows=rows, **names)
        return [*super().heading(say("report.title", **names) if title is None else title), *lines(overall, 90, 12)]

    def key(self) -> str:
        """Even steps of shade, each with the rate that it stands for."""
        steps = np.linspace(0, 1, _KEY_STEPS if self.highest else 1)
        rates = (self.highest * steps ** (1 / self.power)).tolist()
        scale = labels.table(
            [[block(52, 10, self.shade(rate)) for rate in rates], [cell(line(percent(rate), 9)) for rate in rates]]
        )
        parts = [
            line(say("report.scale", label=self.label), 11, BLACK),
            labels.unstretched(scale),
        ]
        if self.spread:
            others = [name for at, name in enumerate(self.names) if at != self.positive]
            rest = others[0] if len(others) == 1 else say("report.the_rest")
            bars = [line(say("report.bars"), 11, BLACK), labels.colour_key([self.label, rest], self.colours)]
            return labels.table([[cell(a), block(30, 4), cell(b, 'valign="top"')] for a, b in zip(parts, bars)], 1)
        return labels.table([[cell(part)] for part in parts], 1)

    def scoring_notes(self) -> list[str]:
        return []

    def every_score(self, node: Node) -> str:
        return ""

    def notes(self) -> list[str]:
        return [say("report.unweighted")] if self.view.final.is_weighted else []
