"""The box for each node, and the legend that explains the boxes."""

from functools import cached_property
from math import isclose

from ..._support.language import say
from ..._support.numbers import amount, counted
from ..._support.text import printable, shortened
from ...inputs.features import Feature
from ...predict import predictor_of
from ...tree import Node, Split, Stop, Tree
from ..phrases import class_names, cutoff_notes, support
from . import labels
from .chart_data import ClassChart, class_chart
from .chart_labels import chart_parts
from .charts import Painting, needs_strips, paint_classes, paint_shares
from .colours import BLACK, FADED, GREY_TEXT, MARK, MID_GREY, class_colours, key_names, tint
from .labels import Attributes, line, stack
from .samples import Sample
from .scores import (
    estimate_lines,
    every_score,
    has_tempered_score,
    rows_before_raising,
    short_name,
    split_lines,
    weights_title,
)
from .view import View

DASHED = "rounded,filled,dashed"
_MOST_CLASSES_IN_TOOLTIP = 20
_MOST_SCORES_IN_LEGEND = 6


def named_with_target(tree: Tree) -> list[str]:
    return [f"{shortened(printable(tree.target_name), 24)} = {name}" for name in class_names(tree)]


class Boxes:
    def __init__(self, view: View, samples: dict[Node, Sample], style: str, chosen: dict[int, str]) -> None:
        """There is a sample for each split whose rows are known. The user has `chosen` the colours of some classes."""
        self.view = view
        self.samples = samples
        tree = view.final
        self.plain = style == "plain"
        self.is_report = style == "report"
        self.has_sample_weights = tree.sampling.weights_are is not None
        self.names = class_names(tree)
        self.colours = [] if tree.is_regression else class_colours(tree, self.plain, chosen)
        self.knows_class_rows = not tree.is_regression and tree.root.summary.by_class.knows_class_rows
        if not all(isinstance(label, str) for label in tree.classes.tolist()):  # a bare 1 or True says little
            self.names = named_with_target(tree)

    @cached_property
    def class_charts(self) -> dict[Node, ClassChart]:
        return {node: class_chart(*given, len(self.colours)) for node, given in self.charted().items()}

    def charted(self) -> dict[Node, tuple[Split, Feature, Sample]]:
        """What each chart is made from."""
        features = self.view.tree.features
        return {
            node: (node.split, features[node.split.column], sample)
            for node, sample in self.samples.items()
            if node.split
        }

    def box(self, at: int) -> Attributes:
        node = self.view.node(at)
        box = self.split(at, node, node.split) if node.split and at in self.view.opened else self.end(at, node)
        if self.view.is_gone(at):
            box |= {"style": DASHED, "fillcolor": "#F7F7F7", "color": FADED}
        if at in self.view.path:
            box |= {"color": MARK, "penwidth": "2.5"}
        return box

    def more(self, hidden: list[int]) -> Attributes:
        """One box for all the branches of a split that there is no room for."""
        heading = line(say("diagram.more_branches", n=f"{len(hidden):,}"), 11, bold=True)
        texts = self.folded_leaves(hidden), counted(sum(self.view.node(at).rows for at in hidden), "row")
        return {"label": stack([heading, *map(line, texts)]), "style": "rounded,dashed", "tooltip": " "}

    def end(self, at: int, node: Node) -> Attributes:
        """A leaf, or a subtree that is folded away."""
        bar = labels.painted(paint_shares(self.view.counts(node), self.colours_at(at)))
        if node.split:
            mostly = say("diagram.mostly", label=shortened(self.names[self.view.counts(node).argmax()], 24))
            parts = [self.title(at, f"{printable(node.split.feature)} …"), bar]
            parts += map(line, [mostly, self.folded_leaves([at]), counted(node.rows, "row")])
            return self.finished(at, parts) | {"style": DASHED, "color": MID_GREY}
        colour = self.colours[node.label]
        stop = node.stop or Stop.PRUNED
        parts = [self.title(at, self.names[node.label])]
        if node.rows and not self.plain:
            parts.append(bar)
        texts = labels.wrapped_list(support(node), 26) + self.probability(node)
        if stop in (Stop.INSEPARABLE, Stop.CHOSEN):
            texts.append(say("diagram.chosen_leaf" if stop is Stop.CHOSEN else "diagram.inseparable"))
        box = self.finished(at, [*parts, *map(line, texts + self.history(at, node))], stop.reason)
        if self.plain:
            return box | {"style": "solid", "color": "black", "penwidth": "1.5"}
        if not node.rows:
            return box | {"fillcolor": tint(colour, 0.07), "color": colour, "style": DASHED}
        return box | {"fillcolor": tint(colour, 0.2), "color": colour}

    def split(self, at: int, node: Node, split: Split) -> Attributes:
        parts = [self.title(at, printable(split.feature))]
        if sample := self.samples.get(node):
            parts += chart_parts(self.chart(at, node))
            given = sample.parts.sum()
            if not isclose(given, node.rows, rel_tol=1e-5):  # they are not the training rows
                parts.append(line(say("diagram.chart_of", rows=counted(given, "row")), 9))
        elif not self.is_report and not self.view.final.is_regression:
            parts.append(labels.painted(paint_shares(self.view.counts(node), self.colours_at(at), 140)))
        parts += map(line, self.figures(node, split) + self.history(at, node))
        box = self.finished(at, parts, "" if self.is_report else every_score(self.view.tree_of(node), node, at))
        if self.plain:
            box["color"] = "black"
        return box

    def chart(self, at: int, node: Node) -> Painting:
        return paint_classes(self.class_charts[node], self.colours_at(at))

    def figures(self, node: Node, split: Split) -> list[str]:
        return split_lines(self.view.tree_of(node), node, split)

    def probability(self, node: Node) -> list[str]:
        """Where there is a cut-off: which side of it a leaf is on."""
        tree = self.view.final
        if tree.cutoff is None or tree.positive is None or self.view.tree_of(node) is not tree:
            return []
        p = predictor_of(tree).probabilities[node.number, tree.positive]
        label = shortened(class_names(tree)[tree.positive], 16)
        sign = "≥" if node.label == tree.positive else "<"
        return [f"P({label}) = {p:.3g} {sign} {tree.cutoff:.3g}"]

    def folded_leaves(self, places: list[int]) -> str:
        return say("diagram.folded", leaves=counted(sum(map(self.view.leaves_under, places)), "leaf"))

    def title(self, at: int, text: str) -> str:
        return line(shortened(text, 40), 12, MID_GREY if self.view.is_gone(at) else BLACK, bold=True)

    def colours_at(self, at: int) -> list[str]:
        return [tint(colour, 0.3) for colour in self.colours] if self.view.is_gone(at) else self.colours

    def history(self, at: int, node: Node) -> list[str]:
        """For a split that is now a leaf, or gave way to its branch: what decided that.

        The grey edges below such a leaf need their feature's name.
        """
        was_cut = self.view.is_cut(at)
        pruning = node.pruning
        texts = []
        if was_cut and (split := self.view.tree.nodes[at].split):
            texts.append(say("diagram.was_split", name=short_name(split.feature)))
        if pruning and not self.is_report and not rows_before_raising(self.view.tree, node):
            was_raised_over = self.view.is_gone(at) and pruning.outcome == "raised"
            if was_raised_over or (was_cut and pruning.outcome == "cut"):
                texts += estimate_lines(self.view.tree, pruning)
        return texts

    def contents(self, node: Node) -> str:
        if not self.knows_class_rows:
            return support(node)
        present = node.class_rows.nonzero()[0][:_MOST_CLASSES_IN_TOOLTIP]
        return ", ".join(f"{self.names[label]}: {amount(node.class_rows.item(label))}" for label in present)

    def finished(self, at: int, parts: list[str], note: str = "", colour: str = GREY_TEXT) -> Attributes:
        """With one number as its last line. A report numbers only leaves, as the table of leaves does."""
        node = self.view.node(at)
        if not self.is_report:
            parts = [*parts, line(say("diagram.node", node=at), 9, colour)]
        elif not node.split and self.view.tree_of(node) is self.view.final:
            parts = [*parts, line(say("report.leaf", leaf=node.number), 9, colour)]
        tooltip = "; ".join(filter(None, [self.contents(node), note]))
        return {"label": stack(parts), "tooltip": labels.tooltip(tooltip)}

    def key(self) -> str:
        names = key_names(self.names, self.colours)
        return labels.colour_key(list(names.values()), list(names))

    def counting_notes(self) -> list[str]:
        """What decides a leaf's class, if it is not simply the commonest."""
        tree = self.view.final
        if not tree.describes_rows:
            return [say("diagram_note.only_probabilities")]
        if not self.knows_class_rows:
            return [say("diagram_note.only_weights")]
        if not self.has_sample_weights:
            key = "diagram_note.weights" if tree.costs is None else "diagram_note.late_weights"
            return [say(key)] if tree.is_weighted else []
        notes = [self.weighted_by("bars")]
        if tree.costs is not None:
            notes.append(say("diagram_note.late_class_weights"))
        elif tree.sampling.class_weights is not None:
            notes.append(say("diagram_note.class_weights"))
        return notes

    def weighted_by(self, figures: str) -> str:
        return say(f"diagram_weighted.{figures}", weights=weights_title(self.view.final.sampling.weights_name))

    def chart_notes(self) -> list[str]:
        """Charts are of the rows that were given, which may not be weighted as the training rows were."""
        are_weighted = any((sample.weights != sample.parts).any() for sample in self.samples.values())
        if not self.samples or are_weighted == self.has_sample_weights:
            return []
        return [say("diagram_note.weighted_charts" if are_weighted else "diagram_note.unweighted_charts")]

    def score_notes(self) -> list[str]:
        """About the scores in the splits."""
        view = self.view
        tree = view.tree
        nodes = [node for node in map(view.node, view.opened) if node.split]
        if self.is_report or not nodes:
            return []
        notes = []
        if 2 < len(tree.root.candidates) <= _MOST_SCORES_IN_LEGEND:  # the root's own box names two
            notes.append(every_score(tree, tree.root, tree.root.number))
        if not tree.is_regression and any(node.split and node.split.penalty for node in nodes):
            notes.append(say("diagram_note.penalty"))
        if any(has_tempered_score(tree, node) for node in nodes):
            notes.append(say("diagram_note.score"))
        return notes

    def prediction_notes(self) -> list[str]:
        """Why a leaf does not simply predict its rows' commonest class or mean, or why there is only one."""
        view = self.view
        notes = cutoff_notes(view.final)
        if view.final.root.stop is Stop.CHANCE:
            notes.append(say("note.chance"))
        if any(view.is_shrunk(view.node(at)) for at in view.shown):
            notes.append(say("diagram_note.shrunk_means"))
        return notes

    def chart_key(self) -> list[str]:
        """How to read the charts, if the key of colours is not enough."""
        has_strips = any(any(needs_strips(chart)) for chart in self.class_charts.values())
        return [say("diagram_note.strips")] if has_strips else []

    def notes(self) -> list[str]:
        """A sentence for each thing in this picture that would puzzle a reader."""
        view = self.view
        tree = self.view.tree
        nodes = list(map(view.node, view.shown))
        notes = self.chart_key() + self.score_notes() + self.prediction_notes()
        notes += self.counting_notes() + self.chart_notes()
        if self.knows_class_rows and any((node.class_rows.round(6) % 1).any() for node in nodes):
            notes.append(say("diagram_note.parts_of_rows"))
        if any(map(view.is_gone, view.shown)):
            notes.append(say("diagram_note.pruned"))
        leaves_shown = sum(tree.nodes[at].split is None for at in view.shown)
        if folded := tree.n_leaves - leaves_shown:
            key = "diagram_note.folded" if view.tree is view.final else "diagram_note.folded_unpruned"
            if not (view.tree is view.final or view.tree.is_whole):
                key = "diagram_note.folded_grown"
            notes.append(say(key, folded=f"{folded:,}", leaves=f"{view.tree.n_leaves:,}", depth=f"{view.tree.depth:,}"))
        return list(filter(None, notes))
