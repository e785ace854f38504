"""The tree as a Graphviz diagram."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import graphviz
import numpy as np

from ..._support.arrays import Array
from ..._support.messages import check_choice
from ..._support.wording import amount, counted, printable, shortened
from ...growth.replay import rows_at_nodes, rows_like_training
from ...predict.predictor import as_table, predictor_of
from ...tree import Node, Stop, Tree
from ..phrases import class_names, condition, merit_name, standings, support
from . import labels
from .folding import unfold
from .labels import line, stack
from .palette import class_colours, tint
from .rendering import notebook_picture

Attributes = dict[str, str]
_EDGE, _FADED, _MARK = "#B3BAC4", "#A0A0A0", "#111111"


class Diagram(graphviz.Digraph):  # type: ignore[misc]
    """A Digraph that Jupyter can show without a system `dot`."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return notebook_picture(self.source) or {"text/plain": self.source}


def to_graphviz(tree: Tree, X: Any = None, y: Any = None, **options: Any) -> Diagram:
    drawing = Drawing(tree, X, y, **options)
    graph = drawing.blank()
    for name, attributes in drawing.boxes():
        graph.node(name, **attributes)
    for tail, head, attributes in drawing.edges():
        graph.edge(tail, head, **attributes)
    return graph


@dataclass
class Drawing:
    """The boxes and edges of one picture. A node's box is named by its position in the tree."""

    tree: Tree
    X: Any = None
    y: Any = None
    max_depth: int | None = None
    direction: str = "TB"
    font: str = "Arial"
    style: str = "colour"
    highlight: Any = None
    show_pruned: bool = False
    path: set[int] = field(init=False, default_factory=set)

    def __post_init__(self) -> None:
        check_choice("direction", self.direction, ("TB", "LR", "BT", "RL"))
        check_choice("style", self.style, ("colour", "color", "plain"))
        if self.max_depth is not None and not (isinstance(self.max_depth, Integral) and self.max_depth >= 0):
            raise ValueError(f"the depth to draw must be a whole number of at least 0, not {self.max_depth!r}")
        if (self.X is None) != (self.y is None):
            raise ValueError("to show distributions, give both X and y")
        if self.show_pruned and self.highlight is not None:
            raise ValueError("a row's path runs through the pruned tree, so it cannot be shown with what was pruned")
        if self.show_pruned and self.tree.grown:
            self.tree = self.tree.grown
        if self.highlight is not None:
            predictor = predictor_of(self.tree)
            values = predictor.values(as_table(self.highlight))[2][:, 0].tolist()
            self.path = set(predictor.router.path(dict(zip(predictor.router.used, values)).__getitem__))
        self.plain = self.style == "plain"
        self.names, self.colours = class_names(self.tree), class_colours(self.tree, self.plain)
        if not all(isinstance(label, str) for label in self.tree.classes.tolist()):  # a bare 1 or True says little
            self.names = [f"{shortened(printable(self.tree.target), 24)} = {name}" for name in self.names]
        self.faded, self.cut = self._pruned_away() if self.show_pruned else (set(), set())
        self.opened = unfold(self.tree, self.max_depth, self.path, self.faded | self.cut)
        self.leaves = self.tree.leaves_under()
        self.shown = [0, *(self.tree.nodes[at].children[b] for at, branches in self.opened.items() for b in branches)]
        self.data = {} if self.X is None else self._data_at_splits()

    def blank(self) -> Diagram:
        """The graph with its settings and legend, but no nodes."""
        font = re.sub(r'[\\"<>&]', "", printable(self.font))  # Graphviz copies a font's name into SVG unescaped
        graph = Diagram("tree")
        graph.attr(rankdir=self.direction, fontname=font, nodesep="0.22", ranksep="0.3", ordering="out", pad="0.15")
        graph.attr(label=self._legend(), labelloc="b", tooltip=" ")
        graph.attr("node", shape="box", style="rounded,filled", fillcolor="white", color=_EDGE, fontname=font)
        graph.attr("node", margin="0.13,0.05")
        graph.attr("edge", arrowhead="none", color="#777777" if self.plain else _EDGE, fontname=font)
        return graph

    def boxes(self) -> Iterator[tuple[str, Attributes]]:
        for at in self.shown:
            node = self.tree.nodes[at]
            box = self._leaf(at, node) if at in self.cut or not node.split else self._split(at, node)
            if at in self.faded:
                box |= {"style": "rounded,filled,dashed", "fillcolor": "#F7F7F7", "color": _FADED}
            if at in self.path:
                box |= {"color": _MARK, "penwidth": "2.5"}
            yield str(at), box
        for at, hidden in self._hidden_branches().items():
            rows, leaves = sum(self.tree.nodes[c].rows for c in hidden), sum(self.leaves[c] for c in hidden)
            parts = [line(f"{len(hidden):,} more branches", 11, bold=True), line(f"folded: {_size(leaves, rows)}")]
            yield f"{at}more", {"label": stack(parts), "style": "rounded,dashed", "tooltip": " "}

    def edges(self) -> Iterator[tuple[str, str, Attributes]]:
        for at, branches in self.opened.items():
            node, pruned = self.tree.nodes[at], at in self.faded or at in self.cut
            for branch in branches:
                child, text = node.children[branch], condition(self.tree, node, branch).short()
                wrapped = textwrap.wrap(shortened(text, 90), 22, break_on_hyphens=False) or [text]
                colour = _FADED if pruned else "#000000"
                share = self.tree.nodes[child].rows / (self.tree.root.rows or 1)
                edge = {"label": labels.beside_edge([line(part, 11, colour, child in self.path) for part in wrapped])}
                edge |= {
                    "penwidth": f"{1 + 8 * min(share, 1):.2f}",
                    "tooltip": " ",
                    "labeltooltip": labels.tooltip(text),
                }
                if pruned or not self.tree.nodes[child].rows:
                    edge |= {"style": "dashed", "penwidth": "1"}
                yield str(at), str(child), edge | ({"color": _MARK} if child in self.path else {})
        for at in self._hidden_branches():
            yield str(at), f"{at}more", {"style": "dashed", "tooltip": " "}

    def _leaf(self, at: int, node: Node) -> Attributes:
        colour, stop = self.colours[node.label], node.stop or Stop.PRUNED
        parts = [self._title(at, self.names[node.label])]
        if node.rows and not self.plain:
            parts.append(labels.class_bar(node.counts, self._colours(at)))
        parts.append(line(support(node)))
        if stop is Stop.INSEPARABLE:
            parts.append(line("nothing separates them"))
        if node.split:  # pruned: the grey edges below it need their feature's name
            parts.append(line(f"was split on {shortened(printable(node.split.feature), 28)}"))
        box = {
            "label": stack(parts + self._estimates(at, node)),
            "tooltip": self._tooltip(node, f"a leaf: {stop.reason}"),
        }
        if self.plain:
            return box | {"style": "solid", "color": "black", "penwidth": "1.5"}
        dashed = {} if node.rows else {"style": "rounded,filled,dashed"}
        return box | {"fillcolor": tint(colour, 0.2 if node.rows else 0.07), "color": colour} | dashed

    def _split(self, at: int, node: Node) -> Attributes:
        winner, tied, runner_up = standings(node)
        parts = [self._title(at, printable(winner.feature) + " …" * (at not in self.opened))]
        if at not in self.opened:
            parts += [
                labels.class_bar(node.counts, self._colours(at)),
                line(f"mostly {shortened(self.names[node.label], 24)}"),
            ]
            parts += [line(f"folded: {counted(self.leaves[at], 'leaf', 'leaves')},"), line(counted(node.rows, "row"))]
            return {
                "label": stack(parts),
                "style": "rounded,filled,dashed",
                "color": "#777777",
                "tooltip": self._tooltip(node),
            }
        parts += [self._distribution(at, node)]
        parts += [line(f"{counted(node.rows, 'row')} · entropy {node.entropy:.3f} · gain {winner.gain:.3f}")]
        ratio = f"{merit_name(self.tree, winner)} {winner.merit:.3f}" if self.tree.criterion == "gain_ratio" else ""
        rival = ""
        if tied:
            others = f" and {len(tied) - 1} more" if len(tied) > 2 else ""
            names = " and ".join(shortened(printable(c.feature), 28) for c in tied[: 1 if others else 2])
            rival = f"tied with {names}{others} {'at ' * (len(tied) > 1)}{winner.merit:.3f}"
        elif runner_up:
            rival = f"next: {shortened(printable(runner_up.feature), 28)} {runner_up.merit:.3f}"
        elif len(node.candidates) > 1:
            rival = "others below average gain"
        together = [" · ".join(filter(None, (ratio, rival)))]
        parts += [line(text) for text in (together if len(together[0]) <= 44 else (ratio, rival)) if text]
        box = {"label": stack(parts + self._estimates(at, node)), "tooltip": self._tooltip(node)}
        return box | ({"color": "black"} if self.plain else {})

    def _title(self, at: int, text: str) -> str:
        return line(shortened(text, 40), 12, "#777777" if at in self.faded else "#000000", bold=True)

    def _colours(self, at: int) -> list[str]:
        return [tint(colour, 0.3) for colour in self.colours] if at in self.faded else self.colours

    def _distribution(self, at: int, node: Node) -> str:
        assert node.split is not None
        colours, categories = self._colours(at), self.tree.features[node.split.column].categories
        if at not in self.data or not len(self.data[at][0]):
            return labels.class_bar(node.counts, colours, 140)
        values, classes, parts = self.data[at]
        if node.split.threshold is not None:
            return labels.histogram(values, classes, parts, node.split.threshold, colours)
        present, value = np.unique(values.astype(int), return_inverse=True)
        counts = np.bincount(value * len(colours) + classes, parts, len(present) * len(colours))
        names = [printable((categories or ())[code]) for code in present]
        return labels.value_bars(names, counts.reshape(len(present), -1), colours)

    def _estimates(self, at: int, node: Node) -> list[str]:
        pruning = node.pruning
        if not (self.show_pruned and pruning and pruning.outcome != "kept"):
            return []
        if pruning.as_raised is not None:
            return [line(f"raised over: {pruning.as_raised:.2f} against {pruning.as_subtree:.2f} as it was")]
        return (
            [] if at in self.faded else [line(f"pruned: leaf {pruning.as_leaf:.2f}, subtree {pruning.as_subtree:.2f}")]
        )

    def _tooltip(self, node: Node, note: str = "") -> str:
        counts = [f"{self.names[at]}: {amount(node.counts.item(at))}" for at in node.counts.nonzero()[0][:20]]
        return str(graphviz.nohtml(labels.tooltip("; ".join(filter(None, [", ".join(counts), note])))))

    def _legend(self) -> str:
        own = {colour: name for name, colour in zip(self.names, self.colours)}
        for colour in own:
            if (sharing := self.colours.count(colour)) > 1:
                own[colour] = f"{sharing} other classes"
        notes = ["Grey, dashed parts were pruned."] * (not self.faded.isdisjoint(self.shown))
        visible = sum(self.tree.nodes[at].split is None for at in self.shown)
        if visible < self.leaves[0]:
            whole = f"{self.leaves[0]:,} leaves, depth {self.tree.depth}"
            notes.append(f"Dashed boxes fold away {self.leaves[0] - visible:,} of the tree's {whole}.")
        return labels.legend(list(own.values()), list(own), notes)

    def _hidden_branches(self) -> dict[int, set[int]]:
        hidden = {at: set(self.tree.nodes[at].children).difference(self.shown) for at in self.opened}
        return {at: children for at, children in hidden.items() if children}

    def _pruned_away(self) -> tuple[set[int], set[int]]:
        """The nodes that the pruned tree lacks, and the splits that it has as leaves."""
        gone: set[int] = set()
        raised = set()
        for at, node in enumerate(self.tree.nodes):
            outcome = node.pruning.outcome if node.pruning else "kept"
            if at in gone or outcome == "cut":
                gone.update(node.children)
            elif outcome == "raised" and node.split:
                raised.add(at)
                gone.update(set(node.children) - {node.children[node.split.default]})
        return gone | raised, {n.number for n in self.tree.nodes if n.pruning and n.pruning.outcome == "cut"} - gone

    def _data_at_splits(self) -> dict[int, tuple[Array, Array, Array]]:
        """For each open split: the known values of its feature among the rows there, their classes, and their parts."""
        rows, data = rows_like_training(self.tree, self.X, self.y), {}
        found = rows_at_nodes(self.tree.root, rows, {self.tree.nodes[at] for at in self.opened})
        for at in self.opened:
            node = self.tree.nodes[at]
            assert node.split is not None
            batch = found[node].alone()
            values = batch.table.column(node.split.column, batch.row)
            known, parts = np.isfinite(values), np.ones(len(values)) if batch.part is None else batch.part
            data[at] = values[known], batch.table.y[batch.row[known]], parts[known]
        return data


def _size(leaves: int, rows: float) -> str:
    return f"{counted(leaves, 'leaf', 'leaves')}, {counted(rows, 'row')}"
