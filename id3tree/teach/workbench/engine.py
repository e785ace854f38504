"""Answers the workbench's page. A request is JSON that names an action, and the answer is JSON of what to show.

Changed work is adopted only once its tree has grown, so an error leaves everything as it was.
A request names a node by its route, so a click that was made just before the tree changed still finds its node.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..._support.language import say, speaking, spoken
from ...growth.settings import Branching
from ...inputs.times import time_text
from ...page.assets import Json
from ..lesson import lesson_of
from ..overview import introduction
from ..solution import solution_of
from .bench import Bench, WorkedTree
from .notes import key_of, noting, worded
from .plan import ON_MISSING, Kind, Move, Plan, Route, cut_of, moved_below
from .rereading import fitting_options, is_read_again, new_copy, read_again
from .table import opened, sheet_names
from .work import Setup, Work


class Engine:
    """Its first request must be to restore some work, which may be empty."""

    work: Work
    bench: Bench | None = None
    shown: WorkedTree  # the student's tree; or the algorithm's, if it `shows_own`
    shows_own = False

    def answer(self, text: str) -> str:
        request = json.loads(text)
        action: Callable[..., Json] = getattr(self, f"on_{request.pop('action')}")
        if "route" in request:
            request["route"] = tuple(request["route"])
        with speaking(request.pop("lang", None)), noting():
            try:
                return json.dumps(action(**request))
            except (ValueError, RuntimeError) as error:
                return json.dumps({"error": worded(error), "key": key_of(error)})
            except MemoryError:
                return json.dumps({"error": say("workbench_error.memory")})

    # Requests that only look.

    def on_show(self, own: bool | None = None) -> Json:
        return self._adopt(self.work, self.shows_own if own is None else own)

    def on_select(self, route: Route) -> Json:
        return self._adopt(replace(self.work, selected=route), self.shows_own)

    def on_trial(self, route: Route, trial: int) -> Json:
        return {"panel": self.shown.panel(self.shown.nearest(route), trial)}

    def on_threshold(self, route: Route, column: int, threshold: float) -> Json:
        return {"point": self.shown.panel_of(self.shown.nearest(route)).point_at(column, threshold)}

    def on_sheets(self, source: Json) -> Json:
        return {"sheets": sheet_names(source)}

    def on_pruning(self, route: Route) -> Json:
        return {"pruning": self.shown.pruning(self.shown.nearest(route))}

    def on_whole_tree(self) -> Json:
        """All that the page needs to send a typed-in row to its leaf."""
        shown = self.shown
        nodes = {node.origin: shown.box(node) | shown.drawn.routing(node) for node in shown.tree.nodes}
        return {"root": shown.tree.root.origin, "nodes": nodes, "fields": shown.drawn.fields()}

    def on_download(self, name: str) -> Json:
        return {"file": {"name": name, "text": FILES[name](self.shown)}}

    # Requests that change the work. The answer has the new work, for the page to store.

    def on_restore(self, work: Json) -> Json:
        restored = Work.restored(work)
        return self._adopt(restored) | {"work": restored.saved()}

    def on_open(self, source: Json, layout: Json, options: Json) -> Json:
        """If the cells can be read but not learned from, the answer has their columns, to choose among."""
        is_again = is_read_again(self.work, source)
        if is_again and source != self.work.source:  # it was opened again, with no word on how to read it
            layout = self.work.layout | layout
            options = self.work.options | options
        sheet = opened(source, layout)
        if is_again:
            work = read_again(self.work, self.shown.bench.sheet, sheet, layout, options)
        else:
            setup = Setup().with_algorithm(self.work.setup.algorithm)
            work = Work(new_copy(source), layout, fitting_options(options, sheet.names), setup=setup)
        said = _what_was_kept(self.work, work) if is_again else None
        try:
            return self._change(**vars(work)) | {"said": said}
        except ValueError as error:
            return {"error": worded(error), "columns": sheet.names}

    def on_options(self, options: Json) -> Json:
        return self._change(options=options)

    def on_edit(self, **edit: Any) -> Json:
        return self._change(edits=[*self.work.edits, edit])

    def on_set(self, name: str, value: Any) -> Json:
        setup = replace(self.work.setup, **{name: value})
        if name == "algorithm":
            setup = setup.with_algorithm(value)
        elif name == "pruning":
            setup = setup.with_pruning(value)
        return self._change(setup=setup)

    def on_split(self, route: Route, column: int, threshold: Any = None) -> Json:
        """The threshold is as a field gives it: a number, a time's seconds, or the code of an ordered category.

        It may also be "missing". Without one, a two-way split keeps the groups that are on show.
        """
        feature = self.shown.tree.features[column]
        panel = self.shown.panel_of(self.shown.nearest(route))
        cut: Any = None
        if threshold == "missing":
            cut = ON_MISSING
        elif threshold is not None and feature.categories:
            cut = feature.categories[int(threshold)]
        elif threshold is not None:
            cut = time_text(threshold, feature.time) if feature.time else threshold
        elif panel.trace.settings.branching is not Branching.EACH_VALUE:
            cut = next((cut_of(t.split, feature) for t in panel.tried if t.column == column and t.split), None)
        move = Move(Kind.SPLIT, str(feature.name), cut)
        return self._move(route, move, self._kept_below(route, move))

    def on_mark(self, route: Route, kind: str) -> Json:
        """Make a node a leaf, open it again, or hand it to the algorithm."""
        return self._move(route, Move(Kind(kind)), {})

    def on_finish(self) -> Json:
        waiting = self.shown.bench.tree_for(self.work.plan).applied.open
        return self._change(plan=self.work.plan | dict.fromkeys(waiting, Move(Kind.ALGORITHM)))

    def _kept_below(self, route: Route, move: Move) -> Plan:
        """Moving a threshold keeps all that is below it. So does making one's own split again."""
        node = self.shown.nodes.get(route)
        split = node and node.split
        if not (node and split and str(split.feature) == move.feature):
            return {}
        if split.is_on_missing != (move.cut == ON_MISSING) or not (split.chosen or move.has_threshold):
            return {}
        branches = [self.shown.routes[child.number] for child in node.branches]
        plan = self.work.plan
        if route not in plan or plan[route].kind is not Kind.SPLIT:  # the algorithm grew them, and will again
            plan = dict.fromkeys(branches, Move(Kind.ALGORITHM)) | plan
        return moved_below(plan, branches, split, move)

    def _move(self, route: Route, move: Move, below: Plan) -> Json:
        """It replaces all that was decided at the node and below."""
        bench = self.shown.bench
        elsewhere = {other: kept for other, kept in self.work.plan.items() if other[: len(route)] != route}
        plan = elsewhere | {route: move} | below
        before = bench.tree_for(self.work.plan).applied
        after = bench.tree_for(plan).applied
        why = after.refused.get(route)
        if move.kind is Kind.SPLIT and not why:  # nor may it take the room of a split that is in use elsewhere
            ousted = (after.crowded_out - before.crowded_out) & elsewhere.keys()
            why = after.refused[ousted.pop()] if ousted else None
        if why:
            return {"error": say("workbench_node.cannot", name=move.feature, reason=why)}
        return self._change(plan=plan, selected=route)

    def _change(self, **changes: Any) -> Json:
        work = replace(self.work, **changes)
        return self._adopt(work) | {"work": work.saved()}

    def _adopt(self, work: Work, shows_own: bool = False) -> Json:
        """Make this the work, and return its view. The table is large, so it is sent only when it may have changed."""
        bench = self.bench
        view = {}
        if bench is None or bench.key != (spoken(), replace(work, plan={}, selected=())):
            bench = Bench(work, bench)
            view = {"table": bench.table_view(), "settings": work.setup.form()}
        yours = bench.tree_for(work.plan)
        self.work = work
        self.bench = bench
        self.shows_own = shows_own
        self.shown = shown = bench.own if shows_own else yours
        selected = shown.nearest(work.selected)
        return view | {
            "picture": shown.picture(selected),
            "panel": shown.panel(selected),
            "scores": {"yours": yours.scores, "own": bench.own.scores},
            "shows_own": shows_own,
            "can_finish": any(map(yours.is_open, yours.tree.nodes)),
            "notices": shown.notices,
            "introduction": introduction(shown.trace),
        }


def _what_was_kept(before: Work, after: Work) -> str | None:
    """Of a table that was read again."""
    if after.source != before.source:
        return say("workbench_table.left_behind") if before.edits or before.plan else None
    return say("workbench_table.kept", kept=len(after.edits), n=len(before.edits)) if before.edits else None


def _model_file(shown: WorkedTree) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        shown.trace.model.save(path)
        return path.read_text("utf-8")


# The downloads, by file name. The picture is DOT, which the worker draws with Graphviz.
FILES: dict[str, Callable[[WorkedTree], str]] = {
    "table.csv": lambda shown: shown.bench.table.as_csv(),
    "tree.svg": lambda shown: shown.trace.model.to_graphviz(*shown.bench.training, max_depth=shown.tree.depth).source,
    "solution.md": lambda shown: solution_of(shown.trace).written_as("md"),
    "solution.tex": lambda shown: solution_of(shown.trace).written_as("tex"),
    "solution.txt": lambda shown: solution_of(shown.trace).written_as("txt"),
    "rules.txt": lambda shown: shown.trace.model.to_rules() + "\n",
    "model.json": _model_file,
    "lesson.html": lambda shown: lesson_of(shown.trace),
}
