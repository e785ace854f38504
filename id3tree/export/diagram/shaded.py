"""Boxes that are shaded by one figure: a class's rate in a report, or the mean in a regression tree.

A report is for a reader who wants to know where that figure is high, and not how the tree was grown.
"""

from math import log

import numpy as np

from ..._support.language import say
from ..._support.numbers import amount, counted, percent
from ..._support.text import printable, shortened
from ...tree import Node, Split, Stop
from ..phrases import class_names, mean_text
from . import labels
from .boxes import DASHED, Boxes, named_with_target
from .charts import Chart, MeanChart
from .colours import BLACK, MID_GREY, rgb, tint
from .labels import Attributes, block, cell, line, lines
from .samples import Sample
from .scores import figure, side_by_side
from .view import View

_BLUE = "#0B5394"
_THE_REST = "#C9CED6"
_MEANS = "#D55E00"
_PALEST = 0.03  # strengths of the colour, from 0 for white to 1
_AT_OVERALL = 0.3
_KEY_STEPS = 5
_BRIGHTNESS = (0.3, 0.59, 0.11)  # of red, green and blue, to the eye


class MeanBoxes(Boxes):
    """For a regression tree, in any style."""

    def __init__(self, view: View, samples: dict[Node, Sample], style: str) -> None:
        super().__init__(view, samples, style, {})
        self.label = shortened(printable(view.final.target_name), 40)  # what the figure is of
        self.colours = [MID_GREY, BLACK] if self.plain else [_BLUE, _MEANS]
        # The shades run to the highest figure in the picture: from the lowest mean, or from a rate of 0.
        values = [self.value(node) for node in [view.final.root, *map(view.node, view.shown)] if node.rows]
        self.lowest = min(values) if view.final.is_regression else 0.0
        self.extent = max(values) - self.lowest
        # On an even scale, nearly every leaf would be white for a rare class. This power bends the scale, so that the
        # overall figure always has a shade that can be told from both the lowest and the highest.
        overall = (values[0] - self.lowest) / (self.extent or 1)
        self.power = log(_AT_OVERALL) / log(overall) if 0 < overall < _AT_OVERALL else 1.0

    def value(self, node: Node) -> float:
        return node.mean

    def text(self, value: float) -> str:
        text = mean_text(value, self.view.final)
        return f"{float(text):,.15g}" if abs(value) >= 10_000 else text

    def contents(self, node: Node) -> str:
        return say("diagram.mean", amount=self.text(node.mean))

    def shade(self, strength: float) -> str:
        return tint(self.colours[0], _PALEST + (1 - _PALEST) * strength)

    def share(self, node: Node) -> str:
        return self.report("share", share=percent(self.view.share(node)))

    def report(self, key: str, **values: object) -> str:
        """Words about a figure that sample weights change, so that a weighted one says that it is."""
        return say(f"weighted_report.{key}" if self.has_sample_weights else f"report.{key}", **values)

    def end(self, at: int, node: Node) -> Attributes:
        if not node.rows:
            return self.finished(at, [line(say("support.none"))]) | {"style": DASHED}
        fill = self.shade(((self.value(node) - self.lowest) / (self.extent or 1)) ** self.power)
        is_dark = rgb(fill)[0] @ _BRIGHTNESS < 128 and not self.view.is_gone(at)
        ink = "#FFFFFF" if is_dark else BLACK
        headline, *others = self.end_lines(at, node)
        parts = [line(headline, 18, ink, bold=True), *lines(self.label, 22, 11, ink, bold=True)]
        if self.is_report:
            others.append(self.share(node))
        others += [self.folded_leaves([at])] if node.split else self.history(at, node)
        box = self.finished(at, parts + [line(text, colour=ink) for text in others], colour=ink)
        box |= {"fillcolor": fill, "color": self.colours[0]}
        if node.split:
            box["style"] = DASHED
        return box

    def end_lines(self, at: int, node: Node) -> list[str]:
        """The first is the headline. A compact tree does not predict quite the mean, so it shows both."""
        texts = [self.text(node.summary.prediction), counted(node.rows, "row")]
        if texts[0] != self.text(node.mean):
            texts.append(self.contents(node))
        return [*texts, say("diagram.deviation", amount=figure(self.view.tree, self.view.tree.impurity(node) ** 0.5))]

    def chart(self, at: int, node: Node, split: Split, sample: Sample) -> Chart:
        feature = self.view.tree.features[split.column]
        means = [child.mean for child in node.branches]
        return MeanChart(split, feature, sample, self.colours_at(at), means=means, text=self.text)

    def figures(self, node: Node, split: Split) -> list[str]:
        if not self.is_report:
            return [self.contents(node), *super().figures(node, split)]
        return side_by_side(self.contents(node), self.share(node) if node.depth else counted(node.rows, "row"))

    def summary(self) -> list[str]:
        """For a report: its title, unless the user gives one, and then sentences."""
        root = self.view.final.root
        overall = self.report("overall_mean", target=self.label, mean=self.text(root.mean), n=amount(root.rows))
        return [say("report.title_of_means", target=self.label), overall]

    def key(self) -> str:
        """Even steps of shade, each with the figure that it stands for."""
        steps = np.linspace(0, 1, _KEY_STEPS if self.extent else 1).tolist()
        values = [self.lowest + self.extent * step ** (1 / self.power) for step in steps]
        figures = [cell(line(self.text(value), 9)) for value in values]
        scale = labels.table([[block(64, 10, self.shade(step)) for step in steps], figures])
        name = say("diagram.scale_of_means" if self.view.final.is_regression else "report.scale", label=self.label)
        return labels.table([[cell(line(name, 11, BLACK))], [cell(labels.unstretched(scale))]], 1)

    def counting_notes(self) -> list[str]:
        notes = [say("diagram_note.mean_charts", target=self.label)] if self.samples else []
        if self.has_sample_weights:
            notes.append(self.weighted_by("means"))
        elif self.view.final.is_weighted:  # an older model file does not say what its weights were
            notes.append(say("diagram_note.weighted_means"))
        return notes


class RateBoxes(MeanBoxes):
    """For a report on one class. Its rate is a mean too: of 1 for each row that has the class, and 0 for the rest.

    Rates and shares go by any sample weights. Class weights would give rates that the table does not have.
    """

    def __init__(self, view: View, samples: dict[Node, Sample], positive: int, chosen: dict[int, str]) -> None:
        self.positive = positive
        super().__init__(view, samples, "report")
        if not self.knows_class_rows:
            raise ValueError("a report counts rows, and this saved model recorded only weights: fit it again")
        if view.final.target_name != "class":  # a bare Yes does not say what the rate is of
            self.names = named_with_target(view.final)
        rest = chosen.get(1 - positive, _THE_REST) if len(self.names) == 2 else _THE_REST
        self.label = shortened(self.names[positive], 50)
        self.colours = [chosen.get(positive, _BLUE), rest]

    def value(self, node: Node) -> float:
        counts = self.view.counts(node)
        return float(counts[self.positive] / (counts.sum() or 1))

    def text(self, value: float) -> str:
        return percent(value)

    def contents(self, node: Node) -> str:
        return say("report.rate", rate=percent(self.value(node)), label=self.label)

    def flagged(self, node: Node) -> list[Node]:
        """The leaves to act on, at or under a node: those that predict the positive class."""
        return [leaf for leaf in node.leaves() if leaf.rows and leaf.label == self.positive]

    def end(self, at: int, node: Node) -> Attributes:
        box = super().end(at, node)
        flagged = self.flagged(node)
        if self.view.is_gone(at) or not flagged:
            return box
        words = say("report.act_within", leaves=counted(len(flagged), "leaf")) if node.split else say("report.act")
        banner = labels.table([[cell(line(words, 11, "#FFFFFF", bold=True), f'bgcolor="{BLACK}"')]], 2)
        contents = box["label"].removeprefix("<").removesuffix(">")  # those brackets mark a whole label
        return box | {"label": labels.stack([banner, contents]), "color": BLACK, "penwidth": "4"}

    def end_lines(self, at: int, node: Node) -> list[str]:
        count = amount(node.class_rows.item(self.positive))
        tree = self.view.final
        texts = [percent(self.value(node)), say("support.rows", right=count, rows=counted(node.rows, "row"))]
        if self.has_sample_weights:  # the headline is then not that fraction
            texts[1] = say("weighted_report.rows", rows=texts[1])
        if tree.cutoff and (self.value(node) >= tree.cutoff) != (node.label == self.positive):
            texts += self.probability(node)  # weights or shrinkage have put it across the cut-off from the rate
        return texts

    def chart(self, at: int, node: Node, split: Split, sample: Sample) -> Chart:
        """The positive class comes first in every bar, so that its lengths start from one line and can be compared."""
        two_classes = sample._replace(y=(sample.y != self.positive).astype(int))
        return Chart(split, self.view.tree.features[split.column], two_classes, self.colours_at(at), shows_rates=True)

    def summary(self) -> list[str]:
        tree = self.view.final
        root = tree.root
        flagged = self.flagged(root)
        names = {"target": shortened(printable(tree.target_name), 40)}
        names["label"] = shortened(class_names(tree)[self.positive], 40)
        count = root.class_rows.item(self.positive)
        rows = counted(root.rows, "row")
        overall = self.report("overall", rate=percent(self.value(root)), count=amount(count), rows=rows, **names)
        sentences = [say("report.title", **names), overall]
        if flagged:
            share = percent(sum(map(self.view.share, flagged)))
            found = sum(tree.sample_counts(leaf).item(self.positive) for leaf in flagged)
            caught = percent(found / (tree.sample_counts(root).item(self.positive) or 1))
            sentences.append(self.report("flagged", n=len(flagged), share=share, caught=caught, **names))
        elif root.stop is not Stop.CHANCE:  # if it is, no rows are riskier than the rest
            sentences.append(say("report.none_flagged", **names))
        return sentences

    def key(self) -> str:
        rest = self.names[1 - self.positive] if len(self.names) == 2 else say("report.the_rest")
        bars = labels.colour_key([self.label, rest], self.colours) if self.samples else ""
        return labels.table([[cell(super().key()), block(30, 4), cell(bars)]])

    def counting_notes(self) -> list[str]:
        if self.has_sample_weights:
            return [self.weighted_by("rates")]
        return [say("report.unweighted")] if self.view.final.is_weighted else []
