"""Put a picture together: its heading, boxes, edges and legend. Nothing here needs Graphviz's programs."""

import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import graphviz

from ..._support.checks import check_choice
from ..._support.language import speaking
from ..._support.text import printable, shortened, width
from ...predict import as_table, predictor_of
from ...tree import Node, Tree
from ..conditions import condition, with_those_above
from . import labels
from .boxes import Boxes
from .colours import BLACK, EDGE, FADED, MARK, MID_GREY, chosen_colours
from .labels import Attributes, block, cell
from .rendering import notebook_picture
from .samples import Sample, samples
from .shaded import MeanBoxes, RateBoxes
from .view import View

_FONT = "Arial"
# Left to itself, Graphviz may take each stretch of Chinese from another font. These come with Linux, macOS and Windows.
_CHINESE_FONTS = "Noto Sans CJK SC,PingFang SC,Microsoft YaHei"
_EDGE_COLUMNS = 22
_EDGE_LINES = 4

Edges = dict[tuple[str, str], Attributes]


class Diagram(graphviz.Digraph):  # type: ignore[misc]
    """A Digraph that Jupyter can show without a system `dot`."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return notebook_picture(self.source) or {"text/plain": self.source}


def to_graphviz(
    tree: Tree,
    X: Any = None,
    y: Any = None,
    *,
    sample_weight: Any = None,
    max_depth: int | None = None,
    direction: str = "TB",
    font: str | None = None,
    style: str = "colour",
    positive: Any = None,
    colours: Mapping[Any, str] | None = None,
    title: str | None = None,
    highlight: Any = None,
    show_pruned: bool = False,
    lang: str | None = None,
) -> Diagram:
    """Each node's box is named by its position in the tree that is drawn."""
    check_choice("direction", direction, ("TB", "LR", "BT", "RL"))
    check_choice("style", style, ("colour", "color", "plain", "report"))
    if max_depth is not None and not (isinstance(max_depth, Integral) and max_depth >= 0):
        raise ValueError(f"the depth to draw must be a whole number of at least 0, not {max_depth!r}")
    if (X is None) != (y is None):
        raise ValueError("to show distributions, give both X and y")
    if X is None and sample_weight is not None:
        raise ValueError("sample_weight is for the rows of the distributions: give X and y with it")
    if show_pruned and highlight is not None:
        raise ValueError("a row's path runs through the pruned tree, so it cannot be shown with what was pruned")
    if positive is not None and style != "report":
        raise ValueError("positive names the class of a report: give style='report' with it")

    path = [] if highlight is None else _path_of(tree, highlight)
    with speaking(lang):
        chosen = chosen_colours(tree, colours)
        is_of_rates = style == "report" and not tree.is_regression
        positive = tree.class_named(positive) if is_of_rates or positive is not None else None
        view = View(tree, max_depth, path, show_pruned, positive)
        rows = {} if X is None else _samples_at_open_splits(view, X, y, sample_weight)
        if positive is not None:
            boxes: Boxes = RateBoxes(view, rows, positive, chosen)
        elif tree.is_regression:
            boxes = MeanBoxes(view, rows, style)
        else:
            boxes = Boxes(view, rows, style, chosen)
        nodes = {str(at): boxes.box(at) for at in view.shown}
        for at in view.opened:
            if hidden := view.hidden(at):
                nodes[f"{at}more"] = boxes.more(hidden)
        edges = _edges(view, style)
        heading = _heading(boxes, title)
        legend = _legend(boxes)

    graph = blank_graph(font_for(font, repr([nodes, edges, heading, legend])), direction)
    # A graph has only one label. The heading takes it, and the legend goes on an unseen frame around the tree.
    graph.attr(label=labels.stack(heading) if heading else "", labelloc="t")
    with graph.subgraph(name="cluster_tree") as frame:
        frame.attr(label=legend, labelloc="b", peripheries="0")
        filled(frame, nodes, edges)
    return graph


def _path_of(tree: Tree, row: Any) -> list[int]:
    """The numbers of the nodes that a row passes, from its leaf up to the root."""
    path = [predictor_of(tree).leaves(as_table(row)).item()]
    while path[-1] != tree.root.number:
        path.append(tree.parents[path[-1]].number)
    return path


def _samples_at_open_splits(view: View, X: Any, y: Any, sample_weight: Any) -> dict[Node, Sample]:
    origins = {view.tree.nodes[at].origin for at in view.opened}
    rows = dict[Node, Sample]()
    for tree in {view.tree, view.final}:  # these differ if what was pruned is shown
        rows |= samples(tree, X, y, sample_weight, origins)
    return {node: rows[node] for node in map(view.node, view.opened) if node in rows}


def _heading(boxes: Boxes, title: str | None) -> list[str]:
    """The lines above the tree. A report has a summary, and a title of its own unless the user gives one."""
    summary: list[str] = []
    if boxes.is_report and isinstance(boxes, MeanBoxes):
        own_title, *summary = boxes.summary()
        title = own_title if title is None else title
    heading: list[str] = []
    if title:
        heading += labels.lines(shortened(printable(title), 300), columns=60, size=18, colour=BLACK, bold=True)
    for sentence in "\n".join(summary).splitlines():
        heading += labels.lines(sentence, columns=100, size=12)
    return heading


def _legend(boxes: Boxes) -> str:
    parts = [labels.line(" ", size=6), labels.unstretched(boxes.key())]
    for note in boxes.notes():
        parts += map(labels.line, labels.wrapped_list(note, columns=110, widest_item=40))
    return labels.stack(parts)


def blank_graph(font: str, direction: str = "TB") -> Diagram:
    graph = Diagram("tree")
    graph.attr(rankdir=direction, fontname=font, nodesep="0.22", ranksep="0.3", ordering="out", pad="0.15", tooltip=" ")
    graph.attr("node", shape="box", style="rounded,filled", fillcolor="white", color=EDGE, fontname=font)
    graph.attr("node", margin="0.13,0.06")
    graph.attr("edge", arrowhead="none", fontname=font)
    return graph


def filled(graph: Diagram, nodes: dict[str, Attributes], edges: Edges) -> Diagram:
    for name, box in nodes.items():
        graph.node(name, **box)
    for (tail, head), edge in edges.items():
        graph.edge(tail, head, **edge)
    return graph


def font_for(font: str | None, text: str) -> str:
    """The user's font; or else the default, with fonts for Chinese behind it if the picture's `text` has any."""
    if font is not None:
        return re.sub(r'[\\"<>&]', "", printable(font))  # Graphviz copies a font's name into SVG unescaped
    beyond_ascii = set(re.findall(r"[^\x00-\x7f]", text))
    return f"{_FONT},{_CHINESE_FONTS}" if any(width(character) > 1 for character in beyond_ascii) else _FONT


def _edges(view: View, style: str) -> Edges:
    """An edge is as wide as its share of the rows, or of their sample weights."""
    edges = Edges()
    colour = MID_GREY if style == "plain" else EDGE
    for at, branches in view.opened.items():
        node = view.tree.nodes[at]
        pruned = view.is_gone(at) or view.is_cut(at)
        ink = FADED if pruned else BLACK
        for branch in branches:
            child = node.children[branch]
            asked = condition(view.tree, node, branch)
            text = _edge_text(view.tree, node, branch, style == "report")
            on_path = child in view.path
            lines = [labels.line(part, 11, ink, on_path) for part in labels.wrapped_list(text, _EDGE_COLUMNS)]
            # Empty cells keep the words off the edge. It may still slant under them, so they are on white.
            rows = [[block(6, 4), cell(words, 'bgcolor="white"'), block(3, 4)] for words in lines]
            share = min(view.share(view.node(child)), 1)
            edge = {
                "label": f"<{labels.table([*rows, [block(6, 3)]], padding=1)}>",
                "color": MARK if on_path else colour,
                "tooltip": " ",
                "labeltooltip": labels.tooltip(asked.short(labels.TOOLTIP_COLUMNS)),
            }
            if pruned or not share:
                edge["style"] = "dashed"
            else:
                edge["penwidth"] = f"{1 + 8 * share:.2f}"
            edges[str(at), str(child)] = edge
        if view.hidden(at):
            edges[str(at), f"{at}more"] = {"style": "dashed", "color": colour, "tooltip": " "}
    return edges


def _edge_text(tree: Tree, node: Node, branch: int, is_report: bool) -> str:
    """A report words whole numbers plainly. So does any picture, for a column of 0 and 1."""
    asked = condition(tree, node, branch)
    span = asked.feature.span
    if asked.whole_numbers() and span and (is_report or span[1] - span[0] == 1):
        return with_those_above(tree, node, branch).plainly()
    return asked.short(_EDGE_COLUMNS * (_EDGE_LINES - 1))
