"""The lesson page: one HTML file that holds its data, its words, its styles and its scripts."""

import json
from dataclasses import replace
from html import escape
from os import PathLike
from string import Template
from typing import Any
from zlib import crc32

import numpy as np

from .._support.language import say, speaking, spoken
from .._support.messages import check_range, notice
from .._support.wording import printable
from ..estimator import TreeClassifier
from ..export.files import write_file
from ..export.phrases import class_names, support
from ..information import TIE
from ..search.trials import Trial
from ..tree import CategorySplit, Node, Stop
from . import decisions
from .document import paragraph
from .figures import bits, class_titles
from .listings import row_table, validation_rows
from .page import FOLDER, SHARED_SCRIPTS, SHARED_STYLES, Json, PageTree, fields, plain_blocks, words
from .page.panel import MOST_POINTS, Fates, Panel, raised_by, rank, score_of
from .solution import introduction, size
from .steps import Step
from .steps.by_validation import validation_scores
from .trace import Trace

QUESTIONS = 10  # in a quiz, unless another number is asked for
_SCRIPTS = ("times.js", "reading.js", "routing.js", "timeline.js", "quiz.js", "panel.js", "lesson.js")


class Lesson(str):
    """The page's HTML. It shows in Jupyter too."""

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, self)

    def _repr_html_(self) -> str:
        style = "width:100%;height:760px;border:0"
        return f'<iframe title="id3tree" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


def lesson(
    X: Any,
    y: Any,
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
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
        return lesson_of(Trace(X, y, model, sample_weight, validation, lists_rows=rows), levels, quiz or False)


def lesson_of(trace: Trace, levels: int | None = None, quiz: bool | int = False) -> Lesson:
    """The same, for one who has the growth already."""
    story = LessonContents(trace, levels)
    data = story.data(QUESTIONS if isinstance(quiz, bool) else quiz)
    if quiz and not data["questions"]:
        notice("no node of this tree has both a right and a wrong split to pick, so the page has no quiz")
    data |= {"quiz": bool(quiz and data["questions"]), "words": words("lesson_page", "lesson_quiz", "lesson_row")}
    data["words"] |= {key: text for key, text in words("explanation").items() if key.startswith("explanation.")}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_read("lesson.html")).substitute(
        lang=spoken(),
        title=escape(say("solution.title", target=printable(trace.grown.target_name))),
        introduction=escape(introduction(trace)),
        notes=escape(_notes(story)),
        no_script=escape(say("page.no_script")),
        style=_read(*SHARED_STYLES),
        script=_read(*SHARED_SCRIPTS, *_SCRIPTS),
        data=text,
        checksum=crc32(text.encode(errors="replace")),
    )
    return Lesson(page)


def _notes(story: "LessonContents") -> str:
    trace, grown = story.trace, story.trace.grown
    notes = [
        say("lesson_notes.rows", n=f"{len(story.embedded):,}") if trace.lists_rows else say("lesson_notes.no_rows")
    ]
    if trace.lists_rows and trace.validation:
        notes.append(say("lesson_notes.validation"))
    if len(story.worked) < len(grown.nodes):
        notes.append(say("lesson_notes.levels", shown=grown.nodes[story.worked[-1]].depth + 1, n=grown.depth + 1))
    return paragraph(*notes)


def _read(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)


# All that a lesson holds: the tree as it grew, each step of pruning, and the working.

_MOST_CANDIDATES, _MOST_LEVELS = 2000, 30  # on the whole page, unless more levels are asked for
_MOST_AT_A_NODE = 40
_FULL_CURVES, _FEW_POINTS = 300, 20  # after so many candidates, a gain curve has only so many points


class LessonContents:
    def __init__(self, trace: Trace, levels: int | None) -> None:
        self.trace, self.fates, self.boxes = trace, Fates(trace), PageTree(trace.grown)
        self.names = class_titles(trace.grown)
        budget = _MOST_CANDIDATES // max(1, len(self.names) // 3)
        budget = budget * max(len(trace.columns), _MOST_AT_A_NODE) // _MOST_AT_A_NODE  # it counts every column
        self.worked = trace.first_nodes(levels, budget)
        if levels is None:
            self.worked = min(self.worked, trace.first_nodes(_MOST_LEVELS, budget), key=len)
        self.early = {step.node: step for step in self.fates.steps if step.method == "early"}
        self.never_grown = {at for step in self.early.values() for at in step.removed}
        self.workings = {at: Panel(trace, at, _MOST_AT_A_NODE) for at in self.worked if at not in self.never_grown}
        self.lists = {at: w.rows() for at, w in self.workings.items() if trace.lists_rows and w.node.rows}
        self.embedded = sorted({row for listed in self.lists.values() for row in listed["shown"]})

    def data(self, most_questions: int) -> Json:
        trace, steps = self.trace, self.fates.steps
        questions = (question(working) for working in self.workings.values() if working.node.split)
        methods = {step.method: step for step in reversed(steps)}
        return self.boxes.legend() | {
            "grown": {node.number: self._node(node, self.boxes) for node in trace.grown.nodes},
            "final": self._final(),
            "timeline": self._timeline(),
            "work": {at: self._work(working) for at, working in self.workings.items()},
            "decisions": list(map(self._decision, steps)),
            "rules": {method: plain_blocks(step.introduction()) for method, step in methods.items()},
            "validation": plain_blocks(validation_rows(trace)),
            "fates": {node.number: notes for node in trace.grown.nodes if (notes := self._fate(node.number))},
            "questions": list(filter(None, questions))[:most_questions],
            "fields": fields(trace.final),
            "rows": self._rows() if self.lists else None,
        }

    def _node(self, node: Node, boxes: PageTree) -> Json:
        told = {"contents": decisions.contents(node, self.names)}
        return boxes.box(node) | told | ({} if node.split else {"why": self.fates.why_a_leaf(node)})

    def _final(self) -> Json:
        """What differs from the grown tree's nodes, and what a typed-in row needs to find its leaf."""
        grown, final, boxes = self.trace.grown, self.trace.final, PageTree(self.trace.final)
        nodes, labels = {}, class_names(final)
        for node in final.nodes:
            nodes[node.origin] = view = {} if final is grown else self._node(node, boxes)
            if (split := node.split) is None:
                evidence = support(node) if node.rows or not node.stop else node.stop.reason
                target, label = printable(final.target_name), labels[node.label]
                view["conclusion"] = say("explanation.conclusion", target=target, label=label, evidence=evidence)
                continue
            view["route"] = {"column": split.column, "threshold": split.threshold, "heaviest": split.default}
            if isinstance(split, CategorySplit):
                view["route"] |= {"branches": split.branch_of, "empty": split.has_empty_branch}
        key = "solution.pruned" if len(final.nodes) < len(grown.nodes) else "solution.whole"
        outcome = [say(key, before=size(grown), after=size(final)), validation_scores(self.trace)]
        return {
            "root": final.root.origin,
            "nodes": nodes,
            "outcome": plain_blocks(outcome),
            "pruned": final is not grown,
        }

    def _timeline(self) -> list[Json]:
        """What each press of Next does. Pre-pruning is told as the tree grows, and other pruning afterwards."""
        timeline: list[Json] = [{"kind": "start"}]
        splits = [n for n in self.trace.grown.nodes if n.split and n.number not in self.never_grown]
        for node in splits:
            if node.number in self.worked or self.early:
                timeline.append({"kind": "split", "node": node.number, "level": node.depth + 1})
            if step := self.early.get(node.number):
                timeline.append({"kind": "decision", "at": step.number - 1})
        if splits and splits[-1].number not in self.worked and not self.early:
            timeline.append({"kind": "rest"})
        timeline += [{"kind": "decision", "at": step.number - 1} for step in self.fates.steps if step.method != "early"]
        return timeline + [{"kind": "end"}] * (self.trace.final is not self.trace.grown)

    def _work(self, working: Panel) -> Json:
        so_far = (working.at + 1) * min(len(self.trace.columns), _MOST_AT_A_NODE)
        points = MOST_POINTS if so_far <= _FULL_CURVES else _FEW_POINTS
        trials = [working.trial(trial, points) for trial in working.trials]
        return working.scores() | {"trials": trials, "rows": self.lists.get(working.at)}

    def _decision(self, step: Step) -> Json:
        changed = raised_by(step)
        if step.outcome == "cut":
            changed = [replace(step.decision.subtree, split=None, branches=(), stop=Stop.PRUNED)]
        return {
            "node": step.node,
            "method": step.method,
            "name": step.method_name,
            "title": step.title,
            "outcome": step.outcome,
            "summary": step.summary,
            "sums": plain_blocks(step.blocks[:-1] if step.node in self.worked else [say("page_node.beyond")]),
            "removed": step.removed,
            "changed": {node.origin: self._node(node, self.boxes) for node in changed},
            "heir": changed[0].origin if step.outcome == "raised" else None,
            "undone": step.undone_by.number - 1 if step.undone_by else None,
        }

    def _fate(self, at: int) -> list[tuple[int, str]]:
        return [(step.number - 1, self.fates.note(at, step)) for step in self.fates.steps_about(at)]

    def _rows(self) -> Json:
        heading, *lines = row_table(self.trace, np.array(self.embedded)).cells
        return {"heading": heading, "lines": dict(zip(self.embedded, lines))}


# The lesson's questions: which split of a node is best?

MOST_OPTIONS = 6


def question(working: Panel) -> Json | None:
    """None if no answer could be wrong."""
    ranked = sorted(working.tried, key=lambda trial: rank(trial.candidate))[:MOST_OPTIONS]
    options = [trial for trial in working.tried if trial in ranked]
    if not ranked or not _competes(ranked[0]) or all(_is_right(working, trial, ranked[0]) for trial in options):
        return None
    return {
        "node": working.at,
        "where": decisions.path_to(working.trace.grown, working.at),
        "asks": say("quiz_marking.question", measure=decisions.compared(working.trace)),
        "options": [
            {
                "trial": working.trials.index(trial),
                "right": _is_right(working, trial, ranked[0]),
                "says": _marking(working, trial, ranked[0]),
            }
            for trial in options
        ],
    }


def _competes(trial: Trial) -> bool:
    return trial.candidate is not None and trial.candidate.merit is not None


def _is_right(working: Panel, pick: Trial, best: Trial) -> bool:
    return _competes(pick) and score_of(working.trace, pick) >= score_of(working.trace, best) - TIE


def _marking(working: Panel, pick: Trial, best: Trial) -> str:
    score, top = score_of(working.trace, pick), score_of(working.trace, best)
    if _is_right(working, pick, best):
        key = "quiz_marking.right" if pick is best else "quiz_marking.tied"
    else:
        key = "quiz_marking.wrong" if _competes(pick) else "quiz_marking.out"
    names = {"name": decisions.split_name(pick), "best": decisions.split_name(best)}
    figures = {"score": bits(score), "top": bits(top), "gap": bits(top - score)}
    return say(key, measure=decisions.compared(working.trace), **names, **figures)
