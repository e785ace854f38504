"""What the panel beside the tree says of one node: its candidates, and the working of each."""

from collections import defaultdict

import numpy as np

from ..._support.language import say
from ..._support.wording import counted
from ...information import TIE
from ...search.trials import Thresholds, Trial, trials
from ...tree import Candidate, CategorySplit, Node, Stop
from .. import arithmetic, decisions
from ..figures import bits, class_counts, class_titles, feature_list, part_of_row
from ..steps import Step
from ..timeline import pruning_steps
from ..trace import Trace
from . import Json, bar, impurity_text, plain_blocks

MOST_POINTS = 100  # of a gain curve
MOST_ROWS = 50  # listed at one node


class Panel:
    """`trials` has each feature's best split, or only the `most` best; and last, a split that the user gave."""

    def __init__(self, trace: Trace, at: int, most: int | None = None) -> None:
        self.trace, self.at, self.node = trace, at, trace.grown.nodes[at]
        self.n_left_out = 0 if most is None else max(len(self.node.candidates) - most, 0)
        if most is not None and len(trace.columns) > most:
            self.tried, self.skipped = self._best_trials(most), []
        else:
            self.tried, skipped = trace.trials(at)
            self.skipped = decisions.not_candidates(skipped)
        self.made = trace.trial_made(at, self.tried) if self.node.split else None
        self.trials = [*self.tried, self.made] if self.made and self.made not in self.tried else self.tried

    def _best_trials(self, most: int) -> list[Trial]:
        """The search has scored them all, so only these few need working out."""
        columns = {candidate.column for candidate in sorted(self.node.candidates, key=rank)[:most]}
        columns |= {self.node.split.column} if self.node.split else set()
        return trials(self.trace.rows(self.at), columns) if columns else []

    def scores(self) -> Json:
        trace, made = self.trace, self.made
        heading, *lines = decisions.scoreboard(trace, self.trials).cells
        if len(self.trials) > len(self.tried):
            lines[-1][0] = say("page_node.given", name=lines[-1][0])
        scores = [max(score_of(trace, trial), 0) for trial in self.trials]
        notes = decisions.choice(trace, self.at, self.tried) if made else []
        if unscored := [trial.feature.name for trial in self.trials if trial.candidate is None]:
            notes.append(say("page_node.no_score", names=feature_list(unscored, "or")))
        if self.n_left_out:
            notes.append(say("page_node.best_only", shown=len(self.tried), n=f"{len(self.node.candidates):,}"))
        return {
            "impurity": plain_blocks(arithmetic.node_impurity(trace, self.at)),
            "heading": heading,
            "lines": lines,
            "lengths": [round(score / (max(scores) or 1), 3) for score in scores],
            "first": self.trials.index(made or min(self.trials, key=lambda t: rank(t.candidate))) if lines else None,
            "notes": plain_blocks([*notes, *self.skipped]),
        }

    def trial(self, trial: Trial, most_points: int = MOST_POINTS) -> Json:
        return {
            "name": decisions.split_name(trial),
            "table": arithmetic.count_table(self.trace, trial).cells,
            "sums": plain_blocks(arithmetic.scoring(self.trace, self.at, trial)),
            "curve": self._curve(trial, trial.thresholds, most_points) if trial.thresholds else None,
        }

    def _curve(self, trial: Trial, cuts: Thresholds, most_points: int) -> Json:
        """The gain at each threshold, and what it leaves on either side."""
        n, names, impurity = len(cuts.gains), class_titles(self.trace.grown), self.trace.settings.impurity
        shown = sorted({cuts.best, *np.linspace(0, n - 1, min(n, most_points)).round().astype(int).tolist()})
        left = cuts.left[shown]
        right = arithmetic.branch_counts(trial).sum(axis=0) - left
        right[right < TIE * self.node.weight] = 0
        sides = [
            [
                [bar(counts), class_counts(names, counts), impurity_text(impurity.name, mixed)]
                for counts, mixed in zip(side, impurity.of(side.T).tolist())
            ]
            for side in (left, right)
        ]
        points = []
        for at, *pair in zip(shown, *sides):
            split, text = cuts.split(at), arithmetic.threshold_at(cuts, at)
            place, value = (
                (at, str(split.groups[0][-1])) if isinstance(split, CategorySplit) else (split.threshold, text)
            )
            points.append({"x": place, "text": text, "gain": bits(cuts.gains.item(at)), "sides": pair})
            if value != text:
                points[-1]["value"] = value
        tried = counted(n, "threshold")
        notes = [say("page_node.drag_some" if len(shown) < n else "page_node.drag", tried=tried, shown=len(shown))]
        notes += [say("page_node.before_penalty")] * bool(trial.penalty)
        notes += [say("page_node.weighted_sides")] * self.trace.is_weighted
        measure = say(f"gain_name.{impurity.name}")
        return {"points": points, "best": shown.index(cuts.best), "measure": measure, "notes": notes}

    def rows(self) -> Json:
        """The first few of its rows, as positions in the table, and how much of each it holds."""
        found, held = self.trace.rows_at(self.at)
        key = "page_node.first_rows" if len(found) > MOST_ROWS else "page_node.rows"
        parts = list(map(part_of_row, held[:MOST_ROWS].tolist())) if held[:MOST_ROWS].min() < 1 - TIE else None
        title = say(key, shown=MOST_ROWS, n=f"{len(found):,}")
        return {"title": title, "shown": found[:MOST_ROWS].tolist(), "parts": parts}


def rank(candidate: Candidate | None) -> tuple[float, ...]:
    """For sorting, the best first. Those that are out of the running come last."""
    if candidate is None:
        return (2,)
    return (1, -candidate.gain) if candidate.merit is None else (0, -round(candidate.merit / TIE))


def score_of(trace: Trace, trial: Trial) -> float:
    return trace.score(trial.candidate.gain, trial.candidate.split_information) if trial.candidate else 0.0


# What pruning did to each node.


class Fates:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps = trace, pruning_steps(trace)
        self._about: dict[int, list[Step]] = defaultdict(list)  # those that decide a node, or give it other rows
        self._removed_by: dict[int, Step] = {}
        for step in self.steps:
            self._removed_by |= dict.fromkeys(step.removed, step)
            for at in (step.node, *(node.origin for node in raised_by(step))):
                self._about[at].append(step)

    def steps_about(self, at: int) -> list[Step]:
        """In order, ending with the one that removes the node if none of the others has named it."""
        steps, end = self._about.get(at, []), self._removed_by.get(at)
        is_told = any(end is step or step.undone_by is end or step.outcome == "cut" for step in steps)
        return [*steps, end] if end and not is_told and self.trace.grown.nodes[at].split else steps

    def note(self, at: int, step: Step) -> str:
        """What one of those steps means for the node."""
        if step.node == at or at not in step.removed:
            return say("page_node.in_step", number=step.number, summary=step.summary)
        key = "solution.never_grown" if step.method == "early" else "solution.removed"
        return say(key, number=step.number, node=step.node)

    def why_a_leaf(self, node: Node) -> str:
        """For a leaf of the tree at any stage of pruning."""
        reason = ""
        if node.stop is Stop.PRUNED:
            cuts = [
                step for step in self.steps_about(node.origin) if step.outcome == "cut" and step.node == node.origin
            ]
            reason = say("page_node.was_a_leaf")
            if cuts:
                key = "page_node.stopped" if cuts[0].method == "early" else "page_node.cut"
                reason = say(key, number=cuts[0].number)
        return decisions.why_a_leaf(self.trace, node, reason)


def raised_by(step: Step) -> list[Node]:
    """The nodes that the step moves up, with the rows that they then hold."""
    return step.decision.raised.subtree() if step.outcome == "raised" and step.decision.raised else []
