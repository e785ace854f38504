"""Answers the workbench's page. A request is JSON that names an action, and the answer is JSON of what to show.

An action that changes the work returns the new work. That is adopted only once its tree has grown, so an error
leaves everything as it was.
"""

import json
from array import array
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..._support.language import say, speaking
from ..._support.wording import printable
from ...export.explanation import explain_rows
from ...inputs.features import Feature
from ...inputs.files import Conventions, frame_for
from ...inputs.files.sheet import Sheet
from ...predict import predictor_of
from ...tree import Node, Tree
from ..lesson import lesson_of
from ..page import Json, fields
from ..solution import introduction, solution_of
from . import bench as views
from .bench import Bench, WorkedTree, noting
from .plan import Kind, Move, Route, with_move
from .work import Roles, UserTable, Work, bundled_sheet, given_sheet

_FIRST_TABLE = "play-tennis"
_MOST_UNDONE = 100


class Engine:
    def __init__(self) -> None:
        self.work = Work(_bundled(_FIRST_TABLE))
        self.bench = Bench(self.work.table, self.work.settings)
        self.history: list[Work] = []
        self.shows_own = False  # the algorithm's tree, in place of the user's
        self.revision = 0  # of the tree on show. A click on an earlier one may name a node that has gone
        self._sent: UserTable | None = None

    def answer(self, text: str) -> str:
        request = json.loads(text)
        action: Callable[..., Json] = getattr(self, f"on_{request.pop('action')}")
        try:
            with speaking(request.pop("lang", None)), noting():
                is_stale = request.pop("revision", self.revision) != self.revision
                return json.dumps({} if is_stale else action(**request))
        except (ValueError, RuntimeError) as error:
            return json.dumps({"error": printable(error)})
        except MemoryError:
            return json.dumps({"error": "there is not enough memory for this table"})

    def on_show(self, own: bool | None = None) -> Json:
        if own is not None:
            self.shows_own, self.revision = own, self.revision + 1
        return self._view()

    def on_restore(self, table: Json, works: list[Json]) -> Json:
        kept = UserTable.restored(table)
        *history, work = [Work.restored(kept, saved) for saved in works]
        return self._adopt(work, history)

    def on_afresh(self) -> Json:
        return self._adopt(Work(_bundled(_FIRST_TABLE)), [])

    def on_undo(self) -> Json:
        return self._adopt(self.history[-1], self.history[:-1]) if self.history else {}

    def on_bundled(self, name: str) -> Json:
        return self._new_table(_bundled(name))

    def on_open(self, options: Json, text: str = "", name: str = "", base64: str | None = None) -> Json:
        """If the cells can be read but not learned from, the answer has their columns, to choose among."""
        with noting() as notes:
            sheet = given_sheet(text if base64 is None else b64decode(base64), name, options)
        try:
            roles = Roles.named(sheet, options.get("target"), options.get("categorical", []), options.get("ignore", []))
            conventions = Conventions(options.get("decimal"), options.get("date_order"))
            return self._new_table(UserTable(sheet, conventions, roles, notes))
        except ValueError as error:
            return {"error": printable(error), "columns": sheet.names}

    def on_roles(self, target: str, categorical: list[str], ignore: list[str]) -> Json:
        table = self.work.table
        return self._change(table=replace(table, roles=Roles.named(table.sheet, target, categorical, ignore)))

    def on_edit(self, row: int, column: int, text: str) -> Json:
        return self._change(table=self.work.table.with_cell(row, column, text))

    def on_add_row(self) -> Json:
        return self._change(table=self.work.table.with_new_row())

    def on_remove_row(self, row: int) -> Json:
        return self._change(table=self.work.table.without_row(row))

    def on_set(self, name: str, text: str) -> Json:
        return self._change(settings=self.work.settings.changed(name, text))

    def on_select(self, node: int) -> Json:
        self.work = replace(self.work, selected=self._route(node))
        return self._view()

    def on_trial(self, node: int, trial: int) -> Json:
        return {"panel": views.panel(self._shown, self._shown.nodes[node], trial)}

    def on_pruning(self, node: int) -> Json:
        return {"pruning": views.pruning(self._shown, self._shown.nodes[node])}

    def on_split(self, node: int, column: int, threshold: str | None = None) -> Json:
        feature, route, value = self._shown.tree.features[column], self._route(node), threshold
        if threshold is not None and feature.categories is None:
            if (value := typed_value(feature, threshold, self.work.table.conventions)) is None:
                raise ValueError(f"cannot split on {feature.name!r}: the threshold is missing")
            value = str(value) if feature.time else value
        plan = with_move(self.work.plan, route, Move(Kind.SPLIT, str(feature.name), value))
        if why := self.bench.grown(plan).reading.refused.get(route):
            raise ValueError(why)
        return self._change(plan=plan, selected=route)

    def on_mark(self, node: int, kind: str) -> Json:
        """Make a node a leaf, open it again, or hand it to the algorithm."""
        route = self._route(node)
        return self._change(plan=with_move(self.work.plan, route, Move(Kind(kind))), selected=route)

    def on_by_hand(self) -> Json:
        return self._change(plan={(): Move(Kind.OPEN)}, selected=())

    def on_finish(self) -> Json:
        waiting = self._yours.reading.open.values()
        return self._change(plan=self.work.plan | dict.fromkeys(waiting, Move(Kind.ALGORITHM)))

    def on_try(self, typed: dict[str, str]) -> Json:
        grown = self._shown
        row = tried_row(grown.tree, typed, self.work.table.conventions)
        return {
            "row": row,
            "picture": views.picture(grown, grown.nodes[row["path"][-1]] if row["path"] else grown.tree.root),
        }

    def on_download(self, name: str) -> Json:
        return {"file": {"name": name, "text": FILES[name](self._shown)}}

    @property
    def _yours(self) -> WorkedTree:
        return self.bench.grown(self.work.plan)

    @property
    def _shown(self) -> WorkedTree:
        return self.bench.own if self.shows_own else self._yours

    def _route(self, node: int) -> Route:
        return self._shown.reading.route_to(self._shown.trace.grown, node)

    def _selected(self) -> Node:
        """The last node on the selected route that is in the tree."""
        grown = self._shown
        along = grown.reading.nodes_along(grown.trace.grown, self.work.selected)
        return next((grown.nodes[n.number] for n in reversed(along) if n.number in grown.nodes), grown.tree.root)

    def _new_table(self, table: UserTable) -> Json:
        """It starts with all its rows, so that its first tree is the one that the book or the command line gives."""
        return self._change(table=table, settings=replace(self.work.settings, held_out=0), plan={}, selected=())

    def _change(self, **changes: Any) -> Json:
        work = replace(self.work, **changes)
        return self._adopt(work, self.history if work == self.work else [*self.history, self.work][-_MOST_UNDONE:])

    def _adopt(self, work: Work, history: list[Work]) -> Json:
        bench = self.bench
        if work.table is not bench.table or work.settings != bench.settings:
            bench = Bench(work.table, work.settings, bench)
        bench.grown(work.plan)
        self.work, self.history, self.bench = work, history, bench
        self.shows_own, self.revision = False, self.revision + 1
        return self._view()

    def _view(self) -> Json:
        work, yours, shown, selected = self.work, self._yours, self._shown, self._selected()
        applied = set(yours.reading.routes.values()) - yours.reading.refused.keys()
        waiting = [r for r, move in work.plan.items() if move.kind in (Kind.SPLIT, Kind.LEAF) and r not in applied]
        with_this_table = takewhile(lambda earlier: earlier.table is work.table, reversed(self.history))
        view = {
            "revision": self.revision,
            "picture": views.picture(shown, selected),
            "panel": views.panel(shown, selected, None),
            "scores": {"yours": views.scores(yours), "own": views.scores(self.bench.own)},
            "shows_own": self.shows_own,
            "can_undo": bool(self.history),
            "can_finish": any(map(yours.is_open, yours.tree.nodes)),
            "set_aside": say("workbench_node.set_aside", n=len(waiting)) if waiting else None,
            "fields": fields(shown.tree),
            "settings": work.settings.form(),
            "introduction": introduction(shown.trace),
            "about": views.about_table(self.bench),
            "works": [one.saved() for one in reversed([work, *with_this_table])],
        }
        if self._sent is not work.table:
            view["table"], self._sent = work.table.saved(), work.table
        return view


def _bundled(name: str) -> UserTable:
    sheet = bundled_sheet(name)
    return UserTable(sheet, Conventions(), Roles(sheet.names[-1]))


# Values that the user types into the page, read as `id3tree predict` reads a cell.


class _Field(Sheet):
    def place(self, row: int) -> str:
        return self.origin


def typed_value(feature: Feature, text: str, conventions: Conventions) -> Any:
    """A number or a time; None for a gap."""
    name = str(feature.name)
    field = _Field("the field", [name], True, ",", [text.replace("\0", "")], array("q", [1]))
    return frame_for(field, {name: feature}, conventions)[0][feature.name]


def tried_row(tree: Tree, typed: dict[str, str], conventions: Conventions) -> Json:
    """The path of a row. `typed` has the text of each field by its column, and for a category that is its code."""
    predictor = predictor_of(tree)
    row: dict[Any, Any] = {feature.name: None for feature in tree.features}
    for column in predictor.router.used:
        feature, text = tree.features[column], typed.get(str(column), "")
        try:
            if text and feature.categories is not None:
                row[feature.name] = feature.categories[int(text)]
            elif text:
                row[feature.name] = typed_value(feature, text, conventions)
                predictor.readers[column](row[feature.name])  # refuses a time of another kind
        except ValueError as error:
            return {"error": str(error), "column": column, "path": []}
    explanation = next(explain_rows(predictor, [row]))
    path = [tree.nodes[at].origin for at in (*(step.node for step in explanation.steps), explanation.leaf)]
    return {"conclusion": explanation.conclusion, "steps": [step.text for step in explanation.steps], "path": path}


# The files that the workbench hands out.


def _model(grown: WorkedTree) -> str:
    with TemporaryDirectory() as folder:
        grown.trace.model.save(path := Path(folder, "model.json"))
        return path.read_text("utf-8")


# By file name. The picture is DOT, which the worker draws with Graphviz.
FILES: dict[str, Callable[[WorkedTree], str]] = {
    "tree.svg": lambda grown: str(grown.trace.model.to_graphviz(*grown.bench.training).source),
    "solution.md": lambda grown: solution_of(grown.trace).written_as("md"),
    "solution.tex": lambda grown: solution_of(grown.trace).written_as("tex"),
    "solution.txt": lambda grown: solution_of(grown.trace).written_as("txt"),
    "rules.txt": lambda grown: grown.trace.model.to_rules() + "\n",
    "model.json": _model,
    "lesson.html": lambda grown: lesson_of(grown.trace),
}
