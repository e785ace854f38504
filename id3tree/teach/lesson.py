"""The lesson page: one HTML file that holds its data, its words, its styles and its scripts."""

from dataclasses import replace
from html import escape
from string import Template
from typing import Any

from .._support.checks import check_range
from .._support.language import say, speaking
from .._support.notices import notice
from .._support.text import printable
from ..estimator import TreeLearner
from ..export.phrases import class_titles, cutoff_notes
from ..growth.scheduler import no_garbage_collection
from ..page.assets import Json, Page, in_one_file, words
from ..page.markup import Markup
from ..tree import Node, Stop
from . import at_node
from .document import paragraph
from .overview import introduction, leaning, outcome
from .page import FOLDER, MOST_POINTS, WITH_WORKING, Fates, Panel, ScoredTree, listed_rows, plain_blocks, question_at
from .row_lists import validation_rows
from .steps.step import Step
from .trace import Trace

QUESTIONS = 10  # in a quiz, unless another number is asked for
# The limits on the whole page, unless more levels are asked for.
_MOST_CANDIDATES = 2000
_MOST_LEVELS = 30
_MOST_AT_A_NODE = 40  # candidates
_FULL_CURVES = 120  # the first so many candidates get a full gain curve
_FEW_POINTS = 16  # and the curves of the rest have only so many points
_SCRIPTS = ("timeline.js", "quiz.js", "panel.js", "lesson.js")


class Lesson(Page):
    """The lesson page's HTML."""


def lesson(
    X: Any,
    y: Any,
    model: TreeLearner | None = None,
    *,
    sample_weight: Any = None,
    group_by: Any = None,
    validation: Any = None,
    levels: int | None = None,
    rows: bool = True,
    quiz: bool | int | None = False,
    lang: str | None = None,
) -> Lesson:
    """One HTML page that works offline, with the working of the first `levels`: by default, all that fit.

    It embeds training and validation rows unless `rows=False`. With `quiz=True` it opens as a quiz of at most ten
    questions, and with a number, of at most so many. The other arguments are as in `worked_solution`.
    """
    if not isinstance(quiz, bool | None):
        check_range("quiz", quiz, 1, whole=True)
    with speaking(lang):
        trace = Trace(X, y, model, sample_weight, validation, group_by=group_by, lists_rows=rows)
        return lesson_of(trace, levels, quiz or False)


@no_garbage_collection()
def lesson_of(trace: Trace, levels: int | None = None, quiz: bool | int = False) -> Lesson:
    """The same, from a trace of the fit."""
    contents = _Contents(trace, levels)
    data = contents.data(QUESTIONS if isinstance(quiz, bool) else quiz)
    if quiz and not data["questions"]:
        notice("no node of this tree has both a right and a wrong split to pick, so the page has no quiz")
    data |= {"quiz": bool(quiz and data["questions"]), "words": words("lesson_page", "lesson_quiz")}
    title = say("solution.title", target=printable(trace.grown.target_name))
    body = Template((FOLDER / "lesson.html").read_text("utf-8")).substitute(
        title=escape(title), introduction=escape(introduction(trace)), notes=escape(contents.notes())
    )
    return Lesson(in_one_file(title, Markup(body), data, [*WITH_WORKING, *(FOLDER / name for name in _SCRIPTS)]))


class _Contents:
    """All that a lesson holds: the tree as it grew, each step of pruning, and the working of the first levels."""

    def __init__(self, trace: Trace, levels: int | None) -> None:
        self.trace = trace
        self.fates = Fates(trace)
        self.drawn = ScoredTree(trace.grown)
        self.names = class_titles(trace.grown)
        budget = _MOST_CANDIDATES // max(1, len(self.names) // 3)  # each class lengthens a candidate's working
        # `first_nodes` charges for every column, but a node shows only its best, so a wide table gets a larger budget.
        budget = budget * max(len(trace.columns), _MOST_AT_A_NODE) // _MOST_AT_A_NODE
        self.worked = trace.first_nodes(levels, budget)
        if levels is None:
            self.worked = min(self.worked, trace.first_nodes(_MOST_LEVELS, budget), key=len)
        self.panels = {at: Panel(trace, at, _MOST_AT_A_NODE) for at in self.worked if at not in self.fates.never_grown}
        self.lists = {at: panel.rows() for at, panel in self.panels.items() if trace.lists_rows and panel.node.rows}
        # A curve's thresholds lie between the rows' values, so they would give away a column that is not tested.
        self.private = set() if trace.lists_rows else set(trace.columns) - trace.final.tested_columns()
        self.embedded = sorted({row for listed in self.lists.values() for row in listed["shown"]})

    def notes(self) -> str:
        trace = self.trace
        grown = trace.grown
        notes = [say("lesson_notes.rows" if trace.lists_rows else "lesson_notes.no_rows", n=f"{len(self.embedded):,}")]
        if trace.lists_rows and trace.validation:
            notes.append(say("lesson_notes.validation"))
        if len(self.worked) < len(grown.nodes):
            notes.append(say("lesson_notes.levels", shown=grown.nodes[self.worked[-1]].depth + 1, n=grown.depth + 1))
        return paragraph(*notes)

    def data(self, most_questions: int) -> Json:
        trace = self.trace
        fates = self.fates
        questions = (question_at(panel) for panel in self.panels.values() if panel.node.split)
        methods = [event.step for event in fates.events if event.kind == "method" and event.step]
        notes = {}  # for each node that pruning concerns: each step's position, and what it means for the node
        if fates.steps:
            for at in fates.nodes:
                if told := fates.notes(at):
                    notes[at] = [(step.number - 1, note) for step, note in told]
        return self.drawn.legend() | {
            "grown": {node.number: self._node(node, self.drawn) for node in trace.grown.nodes},
            "final": self._final(),
            "timeline": self._presses(),
            "work": {at: self._work(panel) for at, panel in self.panels.items()},
            "decisions": list(map(self._decision, fates.steps)),
            "rules": {step.method: plain_blocks(step.introduction()) for step in methods},
            "validation": plain_blocks(validation_rows(trace)),
            "fates": notes,
            "questions": list(filter(None, questions))[:most_questions],
            "rows": listed_rows(trace, self.embedded) if self.lists else None,
        }

    def _node(self, node: Node, drawn: ScoredTree) -> Json:
        view = drawn.box(node) | {"contents": at_node.contents(node, self.names)}
        return view if node.split else view | {"why": self.fates.why_a_leaf(node)}

    def _final(self) -> Json:
        """The final tree. If that is the grown tree, its nodes have only what "Try a row" needs."""
        grown = self.trace.grown
        final = self.trace.final
        drawn = ScoredTree(final)
        nodes = {}
        for node in final.nodes:
            nodes[node.origin] = drawn.routing(node)
            if final is not grown:
                nodes[node.origin] |= self._node(node, drawn)
        told = plain_blocks([*outcome(self.trace), *cutoff_notes(final), *leaning(self.trace)])
        return {"root": final.root.origin, "nodes": nodes, "outcome": told, "fields": drawn.fields()}

    def _presses(self) -> list[Json]:
        """What each press of Next shows: the timeline's splits and steps. Splits with no working all come at once."""
        presses: list[Json] = [{"kind": "start"}]
        is_pre_pruned = any(step.is_while_growing for step in self.fates.steps)
        for kind, at, step in self.fates.events:
            node = self.trace.grown.nodes[at]
            if kind == "step" and step:
                presses.append({"kind": "decision", "at": step.number - 1})
            elif kind == "node" and node.split and (at in self.worked or is_pre_pruned):
                presses.append({"kind": "split", "node": at, "level": node.depth + 1})
            elif kind == "node" and node.split and presses[-1]["kind"] != "rest":
                presses.append({"kind": "rest"})
        return presses if self.trace.final is self.trace.grown else [*presses, {"kind": "end"}]

    def _work(self, panel: Panel) -> Json:
        so_far = (panel.at + 1) * min(len(self.trace.columns), _MOST_AT_A_NODE)
        points = MOST_POINTS if so_far <= _FULL_CURVES else _FEW_POINTS
        trials = [panel.trial(trial, 0 if trial.column in self.private else points) for trial in panel.trials]
        return panel.scores() | {"trials": trials, "rows": self.lists.get(panel.at)}

    def _decision(self, step: Step) -> Json:
        changed = step.raised
        if step.outcome == "cut":
            changed = [replace(step.decision.subtree, split=None, branches=(), stop=Stop.PRUNED)]
        return {
            "node": step.node,
            "method": step.method,
            "name": step.method_name,
            "title": step.title,
            "outcome": step.outcome,
            "summary": step.summary,
            "sums": plain_blocks(step.working() if step.node in self.worked else [say("page_node.beyond")]),
            "removed": step.removed,
            "changed": {node.origin: self._node(node, self.drawn) for node in changed},
            "heir": changed[0].origin if step.outcome == "raised" else None,
            "undone": step.undone_by.number - 1 if step.undone_by else None,
        }
