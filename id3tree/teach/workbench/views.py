"""What the workbench shows, as JSON for its scripts."""

import numpy as np

from ... import datasets
from ..._support.language import say
from ..._support.wording import counted, printable
from ...tree import Node, Stop
from .. import decisions
from ..decisions import why_a_leaf
from ..figures import class_titles
from ..listings import row_table, validation_rows
from ..page import Json, plain_blocks
from ..page.boxes import Boxes
from . import table
from .bench import Bench, Grown

_MOST_WHOLE = 80  # nodes. A larger tree is folded, or a node's own branches would lie screens away from it
_MOST_FOLDED = 15  # nodes from the root down, and as many from the selected node down
_MOST_STEPS = 5  # of pruning, worked out for one node


def picture(grown: Grown, selected: Node) -> Json:
    """The whole tree; or its top, the way to the selected node, and what lies just below that."""
    tree, node = grown.tree, selected
    most = _MOST_WHOLE if len(tree.nodes) <= _MOST_WHOLE else _MOST_FOLDED
    opened = [selected, *_top(tree.root, most), *_top(selected, most)]
    while node is not tree.root:
        opened.append(node := tree.parents[node.number])
    shown = [tree.root, *(child for parent in opened for child in parent.branches)]
    nodes = {node.origin: grown.box(node) for node in shown}
    return Boxes(tree).legend() | {"root": tree.root.origin, "nodes": nodes, "selected": selected.origin}


def _top(root: Node, most: int) -> list[Node]:
    """The splits whose branches are the first so many nodes."""
    opened, nodes = [], [root]
    for node in nodes:
        if node.branches and len(nodes) + len(node.branches) <= most:
            opened.append(node)
            nodes += node.branches
    return opened


def scores(grown: Grown) -> list[str | None]:
    accuracies = [None if share is None else f"{share:.1%}" for share in grown.accuracies]
    return [f"{grown.tree.n_leaves:,}", str(grown.tree.depth), *accuracies]


def panel(grown: Grown, node: Node, trial: int | None) -> Json:
    trace, working, names = grown.trace, grown.working(node.origin), class_titles(grown.tree)
    view: Json = working.scores() | {"contents": decisions.contents(node, names), "pruned": node.stop is Stop.PRUNED}
    if grown.is_open(node):
        view["why"] = say("workbench_node.open", label=names[node.label])
    elif node.stop:
        view["why"] = grown.fates.why_a_leaf(node) if view["pruned"] else why_a_leaf(trace, node)
    if (before := decisions.contents(working.node, names)) != view["contents"] or working.node.stop is not node.stop:
        view["as_grown"] = before
    view["has_pruning"] = view["pruned"] or working.node.pruning is not None
    view["chosen"] = chosen = view["first"] if trial is None else trial
    if chosen is not None:
        view["trial"] = working.trial(shown := working.trials[chosen])
        view["feature"] = {"column": shown.column, "name": printable(shown.feature.name)}
        view["is_given"] = shown not in working.tried
    if working.node.rows:
        listed = working.rows()
        heading, *lines = row_table(trace, np.array(listed["shown"])).cells
        view["rows"] = [listed, {"heading": heading, "lines": dict(zip(listed["shown"], lines))}]
    return view


def pruning(grown: Grown, node: Node) -> list[Json]:
    """The steps that concern a node, with their sums. The last ones decide its fate."""
    steps = grown.fates.steps_about(node.origin)[-_MOST_STEPS:]
    return [
        {
            "note": grown.fates.note(node.origin, step),
            "name": step.method_name,
            "rule": plain_blocks([*step.introduction(), *validation_rows(grown.trace)]),
            "sums": plain_blocks(step.blocks[:-1]),
        }
        for step in steps
    ]


def about_table(bench: Bench) -> Json:
    sheet, tree = bench.table.sheet, bench.own.tree
    kinds = {feature.name: say(f"workbench_column.{feature.kind}") for feature in tree.features}
    sizes = {"rows": counted(len(sheet.lines), "row"), "classes": counted(len(tree.classes), "class")}
    limits = {"rows": table.MOST_ROWS, "columns": table.MOST_COLUMNS, "cells": table.MOST_CELLS}
    return {
        "summary": say("workbench_node.table", origin=printable(sheet.origin), **sizes),
        "credit": datasets.CREDITS.get(sheet.origin),
        "kinds": [kinds.get(name) for name in sheet.names],
        "held_out": bench.test_places.tolist(),
        "notes": bench.notes,
        "bundled": list(datasets.CREDITS),
        "most_bytes": table.MOST_BYTES,
        "limits": say(
            "workbench_node.limits", megabytes=table.MOST_BYTES // 10**6, **{k: f"{n:,}" for k, n in limits.items()}
        ),
    }
