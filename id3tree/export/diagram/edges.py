"""The edge for each branch, with its condition."""

from collections.abc import Callable

import graphviz

from ...tree import Node, Tree
from ..phrases import Condition, condition
from . import labels
from .labels import BLACK, Attributes
from .palette import EDGE, FADED, MARK, MID_GREY
from .view import View

_EDGE_COLUMNS, _EDGE_LINES = 22, 4

Edges = dict[tuple[str, str], Attributes]


def all_edges(view: View, plain: bool, ask: Callable[[Tree, Node, int], Condition] = condition) -> Edges:
    """`ask` gives a branch's condition. An edge is as wide as its share of the rows."""
    edges, colour = Edges(), MID_GREY if plain else EDGE
    for at, branches in view.opened.items():
        node, pruned = view.tree.nodes[at], view.is_gone(at) or view.is_cut(at)
        ink = FADED if pruned else BLACK
        for branch in branches:
            child, asked = node.children[branch], ask(view.tree, node, branch)
            text, on_path = asked.short(_EDGE_COLUMNS * (_EDGE_LINES - 1)), child in view.path
            lines = [labels.line(part, 11, ink, on_path) for part in labels.wrapped_list(text, _EDGE_COLUMNS)]
            share = min(view.node(child).rows / (view.tree.root.rows or 1), 1)
            edges[str(at), str(child)] = {
                "label": labels.beside_edge(lines),
                "color": MARK if on_path else colour,
                "tooltip": " ",
                "labeltooltip": str(graphviz.nohtml(labels.tooltip(asked.short(labels.TOOLTIP_COLUMNS)))),
            } | ({"style": "dashed"} if pruned or not share else {"penwidth": f"{1 + 8 * share:.2f}"})
    for at in view.hidden_branches():
        edges[str(at), f"{at}more"] = {"style": "dashed", "color": colour, "tooltip": " "}
    return edges
