"""All that a lesson holds: the tree as it grew, each step of pruning, and the working."""

from dataclasses import replace

import numpy as np

from ..._support.language import say
from ..._support.wording import printable
from ...export.phrases import class_names, support
from ...tree import CategorySplit, Node, Stop
from .. import decisions
from ..figures import class_titles
from ..listings import row_table, validation_rows
from ..solution import size
from ..steps.by_validation import validation_scores
from ..timeline import Step
from ..trace import Trace
from . import Json, plain_blocks
from .boxes import Boxes
from .fates import Fates, raised_by
from .form import fields
from .quiz import question
from .working import MOST_POINTS, Working

_MOST_CANDIDATES, _MOST_LEVELS = 2000, 30  # on the whole page, unless more levels are asked for
_MOST_AT_A_NODE = 40
_FULL_CURVES, _FEW_POINTS = 300, 20  # after so many candidates, a gain curve has only so many points


class Story:
    def __init__(self, trace: Trace, levels: int | None) -> None:
        self.trace, self.fates, self.boxes = trace, Fates(trace), Boxes(trace.grown)
        self.names = class_titles(trace.grown)
        budget = _MOST_CANDIDATES // max(1, len(self.names) // 3)
        budget = budget * max(len(trace.columns), _MOST_AT_A_NODE) // _MOST_AT_A_NODE  # it counts every column
        self.worked = trace.first_nodes(levels, budget)
        if levels is None:
            self.worked = min(self.worked, trace.first_nodes(_MOST_LEVELS, budget), key=len)
        self.early = {step.node: step for step in self.fates.steps if step.method == "early"}
        self.never_grown = {at for step in self.early.values() for at in step.removed}
        self.workings = {at: Working(trace, at, _MOST_AT_A_NODE) for at in self.worked if at not in self.never_grown}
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

    def _node(self, node: Node, boxes: Boxes) -> Json:
        told = {"contents": decisions.contents(node, self.names)}
        return boxes.box(node) | told | ({} if node.split else {"why": self.fates.why_a_leaf(node)})

    def _final(self) -> Json:
        """What differs from the grown tree's nodes, and what a typed-in row needs to find its leaf."""
        grown, final, boxes = self.trace.grown, self.trace.final, Boxes(self.trace.final)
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

    def _work(self, working: Working) -> Json:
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
