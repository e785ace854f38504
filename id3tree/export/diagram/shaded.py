"""The report style, for a reader who wants to know where one class is common, and not how the tree was grown."""

from math import log

import numpy as np

from ..._support.language import say
from ..._support.wording import amount, counted, percent, printable, shortened
from ...tree import Node, Split
from . import labels
from .boxes import DASHED, Boxes, named_with_target, side_by_side
from .charts import Chart, Sample
from .labels import BLACK, Attributes, block, cell, line, lines, tint
from .view import View

_POSITIVE, _THE_REST = "#0B5394", "#C9CED6"
_PALEST = 0.03  # strengths of the colour, from 0 for white to 1
_AT_OVERALL_RATE = 0.3
_NEEDS_WHITE_TEXT = 0.68
_KEY_STEPS = 5


class ReportBoxes(Boxes):
    """Rates and shares count rows. Weights would give rates that the table does not have."""

    def __init__(self, view: View, samples: dict[Node, Sample], positive: object) -> None:
        super().__init__(view, samples)
        tree = view.final
        if not self.knows_class_rows:
            raise ValueError("a report counts rows, and this saved model recorded only weights: fit it again")
        self.positive = tree.class_named(positive)
        if tree.target_name != "class":  # a bare Yes does not say what the rate is of
            self.names = named_with_target(tree)
        self.label, self.colours = shortened(self.names[self.positive], 50), [_POSITIVE, _THE_REST]
        self.overall = self.rate(tree.root)
        self.highest = max(self.overall, *(self.rate(view.node(at)) for at in view.shown))
        # On an even scale, nearly every leaf would be white for a rare class. This power bends the scale, so that the
        # overall rate always has a shade that can be told from both none and the highest.
        self.power = 1.0
        if 0 < self.overall < _AT_OVERALL_RATE * self.highest:
            self.power = log(_AT_OVERALL_RATE) / log(self.overall / self.highest)

    def rate(self, node: Node) -> float:
        return float(node.class_rows[self.positive] / (node.class_rows.sum() or 1))

    def shade(self, strength: float) -> str:
        return tint(_POSITIVE, _PALEST + (1 - _PALEST) * strength)

    def share(self, node: Node) -> str:
        return say("report.share", share=percent(node.rows / self.view.final.root.rows))

    def leaf(self, at: int, node: Node) -> Attributes:
        if not node.rows:
            return self.finished(at, [line(say("support.none"))]) | {"style": DASHED}
        strength = (self.rate(node) / (self.highest or 1)) ** self.power
        ink = "#FFFFFF" if strength > _NEEDS_WHITE_TEXT and not self.view.is_gone(at) else BLACK
        of_rows = say("support.rows", right=amount(node.class_rows.item(self.positive)), rows=counted(node.rows, "row"))
        parts = [line(percent(self.rate(node)), 18, ink, bold=True), *lines(self.label, 22, 11, ink, bold=True)]
        parts += [line(of_rows, colour=ink), line(self.share(node), colour=ink)]
        parts += [self.folded_leaves([at], ink)] if node.split else self.former_split(at, ink)
        return self.finished(at, parts, colour=ink) | {"fillcolor": self.shade(strength), "color": _POSITIVE}

    def folded(self, at: int, node: Node, split: Split) -> Attributes:
        return self.leaf(at, node) | {"style": DASHED}

    def split(self, at: int, node: Node, split: Split) -> Attributes:
        parts = [self.title(at, printable(split.feature))]
        if node in self.samples:
            # The positive class comes first in every bar, so that its lengths start from one line and can be compared.
            two_classes = self.samples[node]._replace(y=(self.samples[node].y != self.positive).astype(int))
            parts += Chart(split, self.view.tree.features[split.column], self.colours_at(at), True).parts(two_classes)
        rate = say("report.rate", rate=percent(self.rate(node)), label=self.label)
        parts += map(line, side_by_side(rate, self.share(node) if node.depth else counted(node.rows, "row")))
        return self.finished(at, parts)

    def heading(self, title: str | None) -> list[str]:
        tree = self.view.final
        names = {"target": shortened(printable(tree.target_name), 40)}
        names["label"] = shortened(printable(tree.classes.tolist()[self.positive]), 40)
        count, rows = amount(tree.root.class_rows.item(self.positive)), counted(tree.root.rows, "row")
        overall = say("report.overall", rate=percent(self.overall), count=count, rows=rows, **names)
        return [*super().heading(say("report.title", **names) if title is None else title), *lines(overall, 90, 12)]

    def key(self) -> str:
        """Even steps of shade, each with the rate that it stands for."""
        steps = np.linspace(0, 1, _KEY_STEPS if self.highest else 1).tolist()
        rates = [cell(line(percent(self.highest * step ** (1 / self.power)), 9)) for step in steps]
        scale = labels.unstretched(labels.table([[block(52, 10, self.shade(step)) for step in steps], rates]))
        rows = [[cell(line(say("report.scale", label=self.label), 11, BLACK))], [cell(scale)]]
        if self.samples:
            rest = self.names[1 - self.positive] if len(self.names) == 2 else say("report.the_rest")
            rows[0] += [block(30, 4), cell(line(say("report.bars"), 11, BLACK))]
            rows[1] += [block(30, 4), cell(labels.colour_key([self.label, rest], self.colours), 'valign="top"')]
        return labels.table(rows, 1)

    def scoring_notes(self) -> list[str]:
        return [say("report.unweighted")] if self.view.final.is_weighted else []
