"""One table under one set of settings: the algorithm's own tree, and any tree that the user plans."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from ... import datasets
from ..._support.language import say, spoken
from ..._support.messages import DataNotice
from ..._support.wording import counted, printable
from ...tree import Node, Stop
from .. import decisions
from ..decisions import why_a_leaf
from ..figures import class_titles
from ..listings import row_table, validation_rows
from ..page import Json, PageTree, plain_blocks
from ..page.panel import Fates, Panel
from ..trace import Trace
from . import work
from .plan import AppliedPlan, Plan, Planner, branch_path
from .work import Setup, UserTable, held_out_rows


@contextmanager
def noting() -> Iterator[list[str]]:
    """Collect what the command line would print as notes."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataNotice)
        yield notes
    notes += dict.fromkeys(printable(found.message) for found in caught if found.category is DataNotice)


class Bench:
    def __init__(self, table: UserTable, settings: Setup, earlier: "Bench | None" = None) -> None:
        self.table, self.settings = table, settings
        self._read: tuple[Any, Any, list[int], list[str]]
        if earlier and earlier.table is table:
            self._read = earlier._read
        else:
            with noting() as notes:
                self._read = *table.read(), notes
        X, y, places, notes = self._read
        held = held_out_rows(np.asarray(y), places, settings.held_out)
        self.training, self.test = (X[~held], y[~held]), (X[held], y[held]) if held.any() else None
        self.training_places, self.test_places = np.array(places)[~held], np.array(places)[held]
        with noting() as in_fitting:
            self.own = WorkedTree(self, AppliedPlan())
        self.notes = [*table.notes, *notes, *in_fitting]
        self._planner, self._last = Planner(self.own.trace.training), self.own

    def grown(self, plan: Plan) -> "WorkedTree":
        reading = self._planner.read(plan)
        if reading != self._last.reading:
            same = next((known for known in (self.own, self._last) if known.reading.splits == reading.splits), None)
            self._last = WorkedTree(self, reading, same.trace if same else None)
        return self._last


class WorkedTree:
    """A tree, and what has been worked out about it so far."""

    def __init__(self, bench: Bench, reading: AppliedPlan, trace: Trace | None = None) -> None:
        self.bench, self.reading = bench, reading
        self.trace = trace or Trace(*bench.training, bench.settings.model().set_params(splits=reading.splits or None))
        self.trace.table.source_rows = bench.training_places  # so that the working numbers rows as the page does
        self.tree = self.trace.final
        self.nodes = {node.origin: node for node in self.tree.nodes}
        self._boxes: dict[str, tuple[PageTree, dict[int, Json]]] = {}  # by language
        self._workings: dict[tuple[str, int], Panel] = {}

    @cached_property
    def accuracies(self) -> list[float | None]:
        """On the training rows, and on those held out."""
        return [rows and self.trace.model.score(*rows) for rows in (self.bench.training, self.bench.test)]

    @cached_property
    def fates(self) -> Fates:
        return Fates(self.trace)

    def is_open(self, node: Node) -> bool:
        grown = self.trace.grown
        return grown.nodes[node.origin].stop is Stop.CHOSEN and branch_path(grown, node.origin) in self.reading.open

    def box(self, node: Node) -> Json:
        if spoken() not in self._boxes:
            self._boxes[spoken()] = PageTree(self.tree), {}
        boxes, made = self._boxes[spoken()]
        if node.origin not in made:
            made[node.origin] = boxes.undecided(node) | {"open": True} if self.is_open(node) else boxes.box(node)
        return made[node.origin]

    def working(self, at: int) -> Panel:
        if (spoken(), at) not in self._workings:
            self._workings[spoken(), at] = Panel(self.trace, at)
        return self._workings[spoken(), at]


# What the workbench shows, as JSON for its scripts.

_MOST_WHOLE = 80  # nodes. A larger tree is folded, or a node's own branches would lie screens away from it
_MOST_FOLDED = 15  # nodes from the root down, and as many from the selected node down
_MOST_STEPS = 5  # of pruning, worked out for one node


def picture(grown: WorkedTree, selected: Node) -> Json:
    """The whole tree; or its top, the way to the selected node, and what lies just below that."""
    tree, node = grown.tree, selected
    most = _MOST_WHOLE if len(tree.nodes) <= _MOST_WHOLE else _MOST_FOLDED
    opened = [selected, *_top(tree.root, most), *_top(selected, most)]
    while node is not tree.root:
        opened.append(node := tree.parents[node.number])
    shown = [tree.root, *(child for parent in opened for child in parent.branches)]
    nodes = {node.origin: grown.box(node) for node in shown}
    return PageTree(tree).legend() | {"root": tree.root.origin, "nodes": nodes, "selected": selected.origin}


def _top(root: Node, most: int) -> list[Node]:
    """The splits whose branches are the first so many nodes."""
    opened, nodes = [], [root]
    for node in nodes:
        if node.branches and len(nodes) + len(node.branches) <= most:
            opened.append(node)
            nodes += node.branches
    return opened


def scores(grown: WorkedTree) -> list[str | None]:
    accuracies = [None if share is None else f"{share:.1%}" for share in grown.accuracies]
    return [f"{grown.tree.n_leaves:,}", str(grown.tree.depth), *accuracies]


def panel(grown: WorkedTree, node: Node, trial: int | None) -> Json:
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


def pruning(grown: WorkedTree, node: Node) -> list[Json]:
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
    limits = {"rows": work.MOST_ROWS, "columns": work.MOST_COLUMNS, "cells": work.MOST_CELLS}
    return {
        "summary": say("workbench_node.table", origin=printable(sheet.origin), **sizes),
        "credit": datasets.CREDITS.get(sheet.origin),
        "kinds": [kinds.get(name) for name in sheet.names],
        "held_out": bench.test_places.tolist(),
        "notes": bench.notes,
        "bundled": list(datasets.CREDITS),
        "most_bytes": work.MOST_BYTES,
        "limits": say(
            "workbench_node.limits", megabytes=work.MOST_BYTES // 10**6, **{k: f"{n:,}" for k, n in limits.items()}
        ),
    }
