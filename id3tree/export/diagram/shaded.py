"""Boxes that are shaded by one figure: a class's rate in a report, or the mean in a regression tree.

A report is for a reader who wants to know where that figure is high, and not how the tree was grown.
"""

from functools import cached_property
from math import log

import numpy as np

from ..._support.language import say
from ..._support.numbers import amount, counted, percent
from ..._support.text import printable, shortened
from ...tree import CategorySplit, Node, Split, Stop
from ..phrases import class_names, with_commas
from . import labels
from .boxes import DASHED, Boxes, named_with_target
from .chart_data import MeanChart, mean_chart, rate_chart
from .charts import Painting, paint_means, paint_rates
from .colours import BLACK, BLUE, MEANS, MID_GREY, rgb, tint
from .labels import Attributes, block, cell, line, lines
from .samples import Sample
from .scores import deviation, side_by_side, split_lines
from .view import View

_PALEST = 0.03  # strengths of the colour, from 0 for white to 1
_AT_OVERALL = 0.3
_KEY_STEPS = 5
_BRIGHTNESS = (0.3, 0.59, 0.11)  # of red, green and blue, to the eye


class MeanBoxes(Boxes):
    """For a regression tree, in any style."""

    def __init__(self, view: View, samples: dict[Node, Sample], style: str) -> None:
        super().__init__(view, samples, style, {})
        self.label = shortened(printable(view.final.target_name), 40)  # what the figure is of
        self.colours = [MID_GREY, BLACK] if self.plain else [BLUE, MEANS]
        # The shades run to the highest figure in the picture: from the lowest mean, or from a rate of 0.
        values = [self.value(node) for node in [view.final.root, *map(view.node, view.shown)] if node.rows]
        self.lowest = min(values) if view.final.is_regression else 0.0
        self.extent = max(values) - self.lowest
        # On an even scale, nearly every leaf would be white for a rare class. This power bends the scale, so that the
        # overall figure always has a shade that can be told from both the lowest and the highest.
        overall = (values[0] - self.lowest) / (self.extent or 1)
        self.power = log(_AT_OVERALL) / log(overall) if 0 < overall < _AT_OVERALL else 1.0

    @cached_property
    def mean_charts(self) -> dict[Node, MeanChart]:
        return {
            node: mean_chart(*given, [child.mean for child in node.branches], self.text)
            for node, given in self.charted().items()
        }

    def value(self, node: Node) -> float:
        return node.mean

    def text(self, value: float) -> str:
        return with_commas(value, self.view.final)

    def contents(self, node: Node) -> str:
        return say(self.worded("diagram.mean"), amount=self.text(node.mean))

    def worded(self, key: str) -> str:
        """The key of some words about means, or of their stand-in where only predictions are known."""
        return key if self.view.final.describes_rows else f"only_predictions.{key.partition('.')[2]}"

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
        """The first is the headline. A compact tree's leaf does not predict quite the mean, so it shows both."""
        texts = [self.text(node.mean), counted(node.rows, "row")]
        if self.view.is_shrunk(node):
            texts = [self.text(node.summary.prediction), texts[1], self.contents(node)]
        return [*texts, deviation(self.view.tree, node)] if self.view.tree.knows_impurity else texts

    def chart(self, at: int, node: Node) -> Painting:
        return paint_means(self.mean_charts[node], *self.colours_at(at))

    def figures(self, node: Node, split: Split) -> list[str]:
        if not self.is_report:
            return split_lines(self.view.tree_of(node), node, split, self.contents(node))
        return side_by_side(self.contents(node), self.share(node) if node.depth else counted(node.rows, "row"))

    def summary(self) -> list[str]:
        """For a report: its title, unless the user gives one, and then sentences."""
        root = self.view.final.root
        title = say("report.title_of_means", target=self.label)
        if not self.view.final.describes_rows:
            return [title]
        return [title, self.report("overall_mean", target=self.label, mean=self.text(root.mean), n=amount(root.rows))]

    def key(self) -> str:
        """Even steps of shade, each with the figure that it stands for."""
        steps = np.linspace(0, 1, _KEY_STEPS if self.extent else 1).tolist()
        values = [self.lowest + self.extent * step ** (1 / self.power) for step in steps]
        figures = [cell(line(self.text(value), 9)) for value in values]
        scale = labels.table([[block(64, 10, self.shade(step)) for step in steps], figures])
        key = "diagram.scale_of_means" if self.view.final.is_regression else "report.scale"
        name = say(self.worded(key), label=self.label)
        return labels.table([[cell(line(name, 11, BLACK))], [cell(labels.unstretched(scale))]], 1)

    def chart_key(self) -> list[str]:
        charts = self.mean_charts.values()
        has = {"dots": any(chart.dots for chart in charts), "bars": any(chart.bars for chart in charts)}
        marks = [say(f"diagram_note.{mark}") for mark in has if has[mark]]
        if not marks:
            return []
        return [say(self.worded("diagram_note.mean_charts"), target=self.label, marks=say("joined.comma").join(marks))]

    def counting_notes(self) -> list[str]:
        if not self.view.final.describes_rows:
            return [say("only_predictions.note")]
        if self.has_sample_weights:
            return [self.weighted_by("means")]
        # An older model file does not say what its weights were.
        return [say("diagram_note.weighted_means")] if self.view.final.is_weighted else []


class RateBoxes(MeanBoxes):
    """For a report on one class. Its rate is a mean too: of 1 for each row that has the class, and 0 for the rest.

    Rates and shares go by any sample weights. Class weights would give rates that the table does not have.
    """

    def __init__(self, view: View, samples: dict[Node, Sample], positive: int, chosen: dict[int, str]) -> None:
        self.positive = positive
        super().__init__(view, samples, "report")
        if not view.final.describes_rows:
            raise ValueError(
                "a report gives rates, and a tree with monotonic constraints keeps none: use another style"
            )
        if not (self.knows_class_rows or self.has_sample_weights):
            raise ValueError("a report counts rows, and this saved model recorded only weights: fit it again")
        if view.final.target_name != "class":  # a bare Yes does not say what the rate is of
            self.names = named_with_target(view.final)
        self.label = shortened(self.names[positive], 50)
        self.colours = [chosen.get(positive, BLUE)]
        self.rate_charts = {node: rate_chart(*given, positive) for node, given in self.charted().items()}
        # All the bars share one scale, so that they can be compared from box to box.
        self.longest_bar = max((bar.figures[0] for chart in self.rate_charts.values() for bar in chart.bars), default=0)

    def value(self, node: Node) -> float:
        counts = self.view.counts(node)
        return float(counts[self.positive] / (counts.sum() or 1))

    def text(self, value: float) -> str:
        return percent(value)

    def contents(self, node: Node) -> str:
        return say("report.rate", rate=percent(self.value(node)), label=self.label)

    def end(self, at: int, node: Node) -> Attributes:
        box = super().end(at, node)
        if not self.is_marked(at):
            return box
        banner = labels.table([[cell(line(say("report.act"), 11, "#FFFFFF", bold=True), f'bgcolor="{BLACK}"')]], 2)
        contents = box["label"].removeprefix("<").removesuffix(">")  # those brackets mark a whole label
        return box | {"label": labels.stack([banner, contents]), "color": BLACK, "penwidth": "4"}

    def is_marked(self, at: int) -> bool:
        """Whether a box ends its branch in the picture, and all its rows are to be acted on."""
        view = self.view
        node = view.node(at)
        is_open = node.split and at in view.opened
        return not is_open and not view.is_gone(at) and bool(view.flagged(node)) and not view.is_divided(node)

    def folded_leaves(self, places: list[int]) -> str:
        view = self.view
        text = super().folded_leaves(places)
        n = sum(len(view.flagged(view.node(at))) for at in places if not view.is_gone(at))
        is_said = len(places) == 1 and self.is_marked(places[0])
        return say("report.act_within", folded=text, n=f"{n:,}") if n and not is_said else text

    def end_lines(self, at: int, node: Node) -> list[str]:
        count = amount(node.class_rows.item(self.positive))
        tree = self.view.final
        texts = [percent(self.value(node)), say("report.count", count=count, rows=counted(node.rows, "row"))]
        if not self.knows_class_rows:
            texts[1] = counted(node.rows, "row")
        elif self.has_sample_weights:  # the headline is then not that fraction
            texts[1] = say("weighted_report.rows", rows=texts[1])
        is_decided = self.view.has_action and not node.split
        if is_decided and tree.cutoff and (self.value(node) >= tree.cutoff) != (node.label == self.positive):
            texts += self.probability(node)  # weights or shrinkage have put it across the cut-off from the rate
        return texts

    def chart(self, at: int, node: Node) -> Painting:
        are_ranges = not isinstance(node.split, CategorySplit)
        return paint_rates(self.rate_charts[node], self.colours_at(at)[0], self.longest_bar, are_ranges)

    def summary(self) -> list[str]:
        tree = self.view.final
        root = tree.root
        names = {"target": shortened(printable(tree.target_name), 40)}
        names["label"] = shortened(class_names(tree)[self.positive], 40)
        count = amount(root.class_rows.item(self.positive))
        key = "overall" if self.knows_class_rows else "overall_rate"
        overall = self.report(key, rate=percent(self.value(root)), count=count, n=amount(root.rows), **names)
        return [say("report.title", **names), overall, *self.advice(names)]

    def advice(self, names: dict[str, str]) -> list[str]:
        """What the marked boxes hold; and then what they would with the leaves to act on that cannot be seen."""
        view = self.view
        if not view.has_action or view.final.root.stop is Stop.CHANCE:  # by chance, no rows are riskier than the rest
            return []
        flagged = view.flagged(view.final.root)
        if not flagged:
            return [say("report.none_flagged", **names)]
        marked = [view.node(at) for at in view.shown if self.is_marked(at)]
        seen = {leaf.origin for node in marked for leaf in node.leaves()}
        n_hidden = sum(leaf.origin not in seen for leaf in flagged)
        sentences = []
        if marked:
            sentences.append(say("report.flagged", n=len(marked), holding=self.holding(marked, names)))
        if n_hidden:
            key = "report.more_flagged" if marked else "report.only_hidden"
            sentences.append(say(key, n=f"{n_hidden:,}", holding=self.holding(flagged, names)))
        return sentences

    def holding(self, nodes: list[Node], names: dict[str, str]) -> str:
        """Their share of the training rows, and of those that have the positive class."""
        view = self.view
        found = sum(view.counts(node).item(self.positive) for node in nodes)
        caught = percent(found / (view.counts(view.final.root).item(self.positive) or 1))
        return self.report("holding", share=percent(sum(map(view.share, nodes))), caught=caught, **names)

    def chart_key(self) -> list[str]:
        return [say("report.bars", label=self.label)] if self.rate_charts else []

    def counting_notes(self) -> list[str]:
        if self.has_sample_weights:
            return [self.weighted_by("rates")]
        return [say("report.unweighted")] if self.view.final.is_weighted else []
