"""The box for each node, in the colour and plain styles."""

import graphviz
import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import amount, counted, printable, shortened
from ...information import IMPURITIES
from ...tree import Node, Stop, Tree
from ..phrases import class_names, support
from . import charts, labels, scores
from .charts import Distribution
from .labels import BLACK, FADED, GREY_TEXT, MID_GREY, Attributes, class_colours, line, lines, stack, tint
from .view import View

DASHED = "rounded,filled,dashed"
_MOST_CLASSES_IN_TOOLTIP = 20
_MOST_GAINS_IN_LEGEND = 6


def class_rows(node: Node) -> Array:
    """What bars show. Only a weighted version 1 model, which did not record its rows, has to make do with weights."""
    return node.counts if node.class_rows is None else node.class_rows


def named_with_target(tree: Tree) -> list[str]:
    return [f"{shortened(printable(tree.target_name), 24)} = {name}" for name in class_names(tree)]


class Boxes:
    def __init__(self, view: View, plain: bool = False) -> None:
        self.view, self.plain, tree = view, plain, view.final
        self.spread: dict[Node, Distribution] = {}  # for the splits whose rows are known
        self.names, self.colours = class_names(tree), class_colours(tree, plain)
        if not all(isinstance(label, str) for label in tree.classes.tolist()):  # a bare 1 or True says little
            self.names = named_with_target(tree)

    def box(self, at: int) -> Attributes:
        node = self.view.node(at)
        if node.split is None:
            box = self.leaf(at, node)
        else:
            box = self.split(at, node) if at in self.view.opened else self.folded(at, node)
        return box | ({"style": DASHED, "fillcolor": "#F7F7F7", "color": FADED} if self.view.is_gone(at) else {})

    def more(self, hidden: list[int]) -> Attributes:
        """One box for all the branches of a split that there is no room for."""
        rows, leaves = sum(self.view.node(at).rows for at in hidden), sum(map(self.view.leaves_under, hidden))
        parts = [line(say("diagram.more_branches", n=f"{len(hidden):,}"), 11, bold=True), _folded(leaves)]
        return {"label": stack([*parts, line(counted(rows, "row"))]), "style": "rounded,dashed", "tooltip": " "}

    def leaf(self, at: int, node: Node) -> Attributes:
        colour, stop = self.colours[node.label], node.stop or Stop.PRUNED
        parts = [self.title(at, self.names[node.label])]
        if node.rows and not self.plain:
            parts.append(self.class_bar(at, node))
        parts += map(line, labels.wrapped_list(support(node), 26))
        if stop is Stop.INSEPARABLE:
            parts.append(line(say("diagram.inseparable")))
        if stop is Stop.CHOSEN:
            parts.append(line(say("diagram.chosen_leaf")))
        box = self.finished(at, parts + self.former_split(at) + self.estimates(at, node), stop.reason)
        if self.plain:
            return box | {"style": "solid", "color": "black", "penwidth": "1.5"}
        dashed = {} if node.rows else {"style": DASHED}
        return box | {"fillcolor": tint(colour, 0.2 if node.rows else 0.07), "color": colour} | dashed

    def split(self, at: int, node: Node) -> Attributes:
        assert node.split is not None
        parts = [self.title(at, printable(node.split.feature)), *self.chart(at, node)]
        parts += map(line, self.figures(node))
        box = self.finished(at, parts + self.estimates(at, node), self.every_score(node))
        return box | ({"color": "black"} if self.plain else {})

    def every_score(self, node: Node) -> str:
        return scores.every_gain(self.view.tree, node)

    def figures(self, node: Node) -> list[str]:
        return scores.split_lines(self.tree_of(node), node)

    def folded(self, at: int, node: Node) -> Attributes:
        assert node.split is not None
        parts = [self.title(at, f"{printable(node.split.feature)} …"), self.class_bar(at, node)]
        key = "diagram.mostly" if class_rows(node)[node.label] == class_rows(node).max() else "diagram.mostly_by_weight"
        parts.append(line(say(key, label=shortened(self.names[node.label], 24))))
        parts += [self.folded_leaves(at), line(counted(node.rows, "row"))]
        return self.finished(at, parts) | {"style": DASHED, "color": MID_GREY}

    def folded_leaves(self, at: int) -> str:
        return _folded(self.view.leaves_under(at))

    def title(self, at: int, text: str) -> str:
        return line(shortened(text, 40), 12, MID_GREY if self.view.is_gone(at) else BLACK, bold=True)

    def class_bar(self, at: int, node: Node, width: int = 76) -> str:
        return charts.class_bar(class_rows(node), self.colours_at(at), width)

    def colours_at(self, at: int) -> list[str]:
        return [tint(colour, 0.3) for colour in self.colours] if self.view.is_gone(at) else self.colours

    def chart(self, at: int, node: Node) -> list[str]:
        assert node.split is not None
        if node not in self.spread or not len(self.spread[node].values):
            return [self.class_bar(at, node, 140)]
        return self.spread[node].chart(node.split, self.view.tree.features[node.split.column], self.colours_at(at))

    def former_split(self, at: int, colour: str = GREY_TEXT) -> list[str]:
        """The grey edges below a pruned leaf need their feature's name."""
        split = self.view.tree.nodes[at].split
        if split is None:
            return []
        return [line(say("diagram.was_split", name=shortened(printable(split.feature), 28)), colour=colour)]

    def estimates(self, at: int, node: Node) -> list[str]:
        """Only where the decision shows: on a split that is now a leaf, or one that gave way to its branch."""
        pruning = node.pruning
        if pruning is None or pruning.outcome == "kept":
            return []
        shows = self.view.is_gone(at) if pruning.outcome == "raised" else self.view.is_cut(at)
        return list(map(line, scores.estimate_lines(self.view.tree, pruning))) if shows else []

    def finished(self, at: int, parts: list[str], note: str = "", colour: str = GREY_TEXT) -> Attributes:
        """With the node's number as its last line, and its rows of each class as its tooltip."""
        node, rows = self.view.node(at), class_rows(self.view.node(at))
        counts = [f"{self.names[c]}: {amount(rows.item(c))}" for c in rows.nonzero()[0][:_MOST_CLASSES_IN_TOOLTIP]]
        tooltip = labels.tooltip("; ".join(filter(None, [", ".join(counts), note])))
        return {"label": stack([*parts, line(self.number(node), 9, colour)]), "tooltip": str(graphviz.nohtml(tooltip))}

    def number(self, node: Node) -> str:
        if self.has_leaf_number(node):
            return say("diagram.node_and_leaf", node=node.origin, leaf=node.number)
        return say("diagram.node", node=node.origin)

    def has_leaf_number(self, node: Node) -> bool:
        """Pruning renumbers the leaves that `apply` returns, while `--node` goes by the tree as it was grown."""
        return not node.split and node.number != node.origin and self.tree_of(node) is self.view.final

    def tree_of(self, node: Node) -> Tree:
        final = self.view.final
        return final if node.number < len(final.nodes) and final.nodes[node.number] is node else self.view.tree

    def heading(self, title: str | None) -> list[str]:
        """The lines above the tree."""
        return lines(shortened(printable(title), 300), 60, 18, BLACK, bold=True) if title else []

    def key(self) -> str:
        own = {colour: name for name, colour in zip(self.names, self.colours)}
        for colour in own:
            if (sharing := self.colours.count(colour)) > 1:
                own[colour] = say("diagram.other_classes", n=f"{sharing:,}")
        return labels.colour_key(list(own.values()), list(own))

    def scoring_notes(self) -> list[str]:
        """Every feature's gain at the root, to compare with the order of splits; and why a figure is not the book's."""
        tree, notes = self.view.tree, []
        splits = [split for at in self.view.opened if (split := self.view.node(at).split)]
        if splits and len(tree.root.candidates) > 2:  # the root's own box names two
            notes.append(scores.every_gain(tree, tree.root, _MOST_GAINS_IN_LEGEND))
        if any(split.penalty for split in splits):
            notes.append(say("diagram_note.penalty"))
        if splits and tree.criterion == "gain_ratio" and self.view.final.shrinkage:
            notes.append(say("diagram_note.score"))
        return notes

    def notes(self) -> list[str]:
        """What the figures count, if the tree has weights."""
        tree = self.view.final
        if not tree.root.summary.by_class.knows_class_rows:
            return [say("diagram_note.only_weights")]
        if (tree.grown or tree).is_weighted:
            return [say(f"diagram_weights.{IMPURITIES[tree.criterion].name}")]
        return [say("diagram_note.late_weights")] if tree.is_weighted else []


def _folded(leaves: int) -> str:
    return line(say("diagram.folded", leaves=counted(leaves, "leaf", "leaves")))


# The sentences under a picture.


def all_notes(boxes: Boxes) -> list[str]:
    """A sentence for each thing in this picture that would puzzle a reader."""
    view, notes = boxes.view, boxes.scoring_notes() + boxes.notes()
    nodes = list(map(view.node, view.shown))
    if any(abs(rows - round(rows)) > 1e-6 for node in nodes if node.class_rows is not None for rows in node.class_rows):
        notes.append(say("diagram_note.parts_of_rows"))
    given = [(node, boxes.spread[node].class_rows) for node in nodes if node in boxes.spread]
    if any(node.class_rows is not None and not np.allclose(rows, class_rows(node)) for node, rows in given):
        given_rows, trained = counted(given[0][1].sum(), "row"), counted(view.final.root.rows, "row")
        notes.append(say("diagram_note.other_rows", given=given_rows, trained=trained))
    if any(map(boxes.has_leaf_number, nodes)):
        notes.append(say("diagram_note.leaf_numbers"))
    if any(map(view.is_gone, view.shown)):
        notes.append(say("diagram_note.pruned"))
    if folded := view.tree.n_leaves - sum(view.tree.nodes[at].split is None for at in view.shown):
        leaves, depth = f"{view.tree.n_leaves:,}", f"{view.tree.depth:,}"
        key = "diagram_note.folded" if view.tree is view.final else "diagram_note.folded_unpruned"
        notes.append(say(key, folded=f"{folded:,}", leaves=leaves, depth=depth))
    return notes
