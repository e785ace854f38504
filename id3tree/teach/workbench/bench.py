"""What the workbench shows: the trees that grow from a student's work, as JSON for the page's scripts."""

from dataclasses import replace
from functools import cache, cached_property
from random import Random
from typing import Any

import numpy as np

from ... import datasets
from ..._support.arrays import Array
from ..._support.language import say, spoken
from ..._support.numbers import counted
from ..._support.text import printable
from ...advice import advice_on_tree
from ...chosen_splits import Path
from ...inputs.files.sheet import Sheet
from ...page.assets import Json
from ...page.page_tree import field_for
from ...tree import Node, Split, Stop, ThresholdSplit, Tree
from .. import at_node
from ..page import Fates, Panel, ScoredTree, listed_rows, plain_blocks
from ..row_lists import validation_rows
from ..trace import Trace
from .notes import noting, worded
from .plan import AppliedPlan, Plan, Planner, Route
from .table import LIMITS, EditedTable, opened
from .work import Work

_MOST_WHOLE = 80  # nodes. A larger tree is folded, or a node's own branches would lie screens away from it
_MOST_FOLDED = 15  # nodes from the root down, and as many from the selected node down
_MOST_STEPS = 5  # of pruning, worked out for one node


class Bench:
    """One table under one setup, in one language. Whatever an `earlier` bench has read already is not read again."""

    sheet: Sheet
    sheet_notes: list[str]

    def __init__(self, work: Work, earlier: "Bench | None") -> None:
        self.setup = work.setup
        self.example = work.source.get("example")
        self.sheet_key = (spoken(), work.source, work.layout)
        self.key = spoken(), replace(work, plan={}, selected=())  # all that it depends on
        if earlier and earlier.sheet_key == self.sheet_key:
            self.sheet = earlier.sheet
            self.sheet_notes = earlier.sheet_notes
        else:
            with noting() as self.sheet_notes:
                self.sheet = opened(work.source, work.layout)
        with noting() as self.notes:
            self.table = table = EditedTable(self.sheet, work.edits, work.options)
            ids = np.array(list(table.rows))
            places = np.array(table.places)
            held = _held_out_rows(np.asarray(table.y), ids[places], work.setup.held_out)
            self.training = (table.X[~held], table.y[~held])
            self.test = (table.X[held], table.y[held])
            self.training_places = places[~held]
            self.held_out_ids = ids[places[held]]
            self.own = self._last = WorkedTree(self, AppliedPlan())  # the algorithm's tree
        self._trees = {repr({}): self.own.tree}
        self._planner = Planner(self.own.trace.training, self._tree_with)

    def _tree_with(self, splits: dict[Path, Any]) -> Tree:
        if repr(splits) not in self._trees:
            self._trees[repr(splits)] = WorkedTree(self, AppliedPlan(splits)).tree
        return self._trees[repr(splits)]

    def tree_for(self, plan: Plan) -> "WorkedTree":
        applied = self._planner.apply(plan)
        if applied != self._last.applied:
            same = next((known for known in (self.own, self._last) if known.applied.splits == applied.splits), None)
            self._last = WorkedTree(self, applied, same.trace if same else None)
        return self._last

    def table_view(self) -> Json:
        table = self.table
        tree = self.own.tree
        kinds = {feature.name: say(f"workbench_column.{feature.kind}") for feature in tree.features}
        sizes = {"rows": counted(len(table.rows), "row"), "classes": counted(len(tree.classes), "class")}
        return {
            "summary": say("workbench_node.table", origin=printable(table.sheet.origin), **sizes),
            "credit": self.example and say(f"example_credit.{self.example}"),
            "names": table.sheet.names,
            "kinds": [kinds.get(name) for name in table.sheet.names],
            "target": table.target,
            "rows": list(table.rows.items()),
            "held_out": self.held_out_ids.tolist(),
            "notes": self.sheet_notes + self.notes,
            "examples": list(datasets.CREDITS),
            "limits": LIMITS,
        }


def _held_out_rows(y: Array, ids: Array, per_cent: int) -> Array:
    """True for that share of each class. Each row draws a fixed random number, so an edit moves few rows in or out."""
    draw = Random(0).random
    lots = np.array([draw() for _ in range(ids[-1] + 1)])[ids]
    held = np.zeros(len(y), bool)
    for label in set(y.tolist()):
        rows = (y == label).nonzero()[0]
        share = (len(rows) * per_cent + 50) // 100  # rounded to the nearest row
        n_held = min(share, len(rows) - 1)  # every class keeps a row to train on
        lowest_first = rows[lots[rows].argsort()]
        held[lowest_first[:n_held]] = True
    return held


class WorkedTree:
    """The tree for one plan, and what has been worked out about it so far."""

    def __init__(self, bench: Bench, applied: AppliedPlan, trace: Trace | None = None) -> None:
        self.bench = bench
        self.applied = applied
        self.trace = trace or Trace(*bench.training, bench.setup.model().set_params(splits=applied.splits or None))
        self.trace.table.source_rows = bench.training_places  # so that the working numbers rows as the page does
        self.tree = self.trace.final
        self.drawn = ScoredTree(self.trace.final)
        self.routes = applied.routes(self.tree)
        self.nodes = {self.routes[node.number]: node for node in self.tree.nodes}
        self.unfit: dict[Node, list[str]] = {}  # for a node, why choices at it or below it are not used
        for route, reason in applied.unfit.items():
            self.unfit.setdefault(self.nearest(route), []).append(reason)
        self.panel_of = cache(lambda node: Panel(self.trace, node.origin))

    def nearest(self, route: Route) -> Node:
        """The last node on a route that is in the tree."""
        starts = (route[:end] for end in range(len(route), 0, -1))
        return next((self.nodes[start] for start in starts if start in self.nodes), self.tree.root)

    def is_open(self, node: Node) -> bool:
        return node.stop is Stop.CHOSEN and self.routes[node.number] in self.applied.open

    @cached_property
    def fates(self) -> Fates:
        return Fates(self.trace)

    @cached_property
    def scores(self) -> list[str | None]:
        """Its leaves, its depth, and its accuracy on the training rows and on those held out."""
        scores: list[str | None] = [f"{self.tree.n_leaves:,}", str(self.tree.depth)]
        for X, y in self.bench.training, self.bench.test:
            if not len(y):
                scores.append(None)
                continue
            share = self.trace.model.score(X, y)
            figures = {"right": f"{round(share * len(y)):,}", "n": f"{len(y):,}", "share": f"{share:.1%}"}
            scores.append(say("workbench_node.accuracy", **figures))
        return scores

    @cached_property
    def notices(self) -> list[str]:
        """What the command line would say of this tree, and of the rows that test it."""
        with noting() as notes:
            if len(self.bench.test[1]):
                self.trace.model.predict(self.bench.test[0])
        notices = [say("workbench_node.held_out", notice=note) for note in notes]
        if advice := advice_on_tree(self.trace.model):
            return [worded(ValueError(advice)), *notices]
        labels = {leaf.label for leaf in self.tree.root.leaves()}
        if self.tree.root.split and not self.applied.open and len(labels) == 1:
            notices.append(say("note.constant", label=self.drawn.classes[labels.pop()]))
        return notices

    def box(self, node: Node) -> Json:
        box = self.drawn.undecided(node) | {"open": True} if self.is_open(node) else self.drawn.box(node)
        return box | {"route": self.routes[node.number]}

    def picture(self, selected: Node) -> Json:
        """The whole tree; or its top, what lies below the selected node, and the way to it and to any unfit choice."""
        tree = self.tree
        most = _MOST_WHOLE if len(tree.nodes) <= _MOST_WHOLE else _MOST_FOLDED
        unfolded = [selected, *_top(tree.root, most), *_top(selected, most)]
        for node in (selected, *self.unfit):
            while node is not tree.root:
                node = tree.parents[node.number]
                unfolded.append(node)
        shown = dict.fromkeys([tree.root, *(child for parent in unfolded for child in parent.branches)])
        nodes = {n.origin: self.box(n) | {"unfit": self.unfit.get(n)} for n in shown}
        return self.drawn.legend() | {"root": tree.root.origin, "nodes": nodes, "selected": selected.origin}

    def panel(self, node: Node, trial: int | None = None) -> Json:
        """With the working of one trial: by default, of the split that was made."""
        trace = self.trace
        panel = self.panel_of(node)
        names = self.drawn.classes
        view = panel.scores()
        was_cut = node.stop in (Stop.PRUNED, Stop.CHANCE) and panel.node.split is not None
        view |= {"contents": at_node.contents(node, names), "pruned": was_cut}
        if self.is_open(node):
            view["why"] = say("workbench_node.open", label=names[node.label])
        elif node.stop:
            view["why"] = self.fates.why_a_leaf(node) if view["pruned"] else at_node.why_a_leaf(trace, node)
        before = at_node.contents(panel.node, names)
        if before != view["contents"] or panel.node.stop is not node.stop:
            view["as_grown"] = before
        view["has_pruning"] = view["pruned"] or panel.node.pruning is not None
        view["chosen"] = trial if trial in range(len(panel.trials)) else view["first"]
        if panel.trials:
            shown = panel.trials[view["chosen"]]
            view["trial"] = panel.trial(shown)
            view["field"] = field_for(shown.feature, shown.column)
            view["is_given"] = shown not in panel.tried
            if view["is_given"] and shown.split and not shown.split.is_on_missing:  # its threshold can be moved again
                best = next(other for other in panel.tried if other.column == shown.column)
                view["trial"]["curve"] = panel.trial(best)["curve"]
                view["threshold"] = _threshold_of(shown.split)
        if panel.node.rows:
            listed = panel.rows()
            view["rows"] = [listed, listed_rows(trace, listed["shown"])]
        return view

    def pruning(self, node: Node) -> list[Json]:
        """The steps that concern a node, with their sums. The last ones decide its fate."""
        return [
            {
                "note": note,
                "name": step.method_name,
                "rule": plain_blocks([*step.introduction(), *validation_rows(self.trace)]),
                "sums": plain_blocks(step.working()),
            }
            for step, note in self.fates.notes(node.origin)[-_MOST_STEPS:]
        ]


def _threshold_of(split: Split) -> float:
    """As a field holds it. For ordered categories, that is the code of the last one on the left."""
    if isinstance(split, ThresholdSplit):
        return split.threshold
    return max(code for code, branch in split.branch_of.items() if branch == 0)


def _top(root: Node, most: int) -> list[Node]:
    """The splits to unfold, from `root` down a level at a time, so that at most `most` nodes show."""
    splits = []
    nodes = [root]
    for node in nodes:
        if node.branches and len(nodes) + len(node.branches) <= most:
            splits.append(node)
            nodes += node.branches
    return splits
