"""What the lesson page and the workbench share: their words, a tree as they draw it, and the panel beside it.

Python works out and words everything, and the scripts in this folder lay it out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.language import catalogue, say, spoken
from ..._support.numbers import counted
from ..._support.text import printable, shortened
from ...export.diagram.labels import class_colours
from ...export.explanation import conclusion
from ...export.phrases import branch_condition, mean_text, prediction_text, support, value_text
from ...information import IMPURITIES, TIE
from ...inputs.features import Feature
from ...inputs.times import MINUTE, Time
from ...search.trials import Thresholds, Trial
from ...tree import CategorySplit, Node, Stop, Tree
from .. import at_node
from ..document import Block
from ..figures import any_size, class_titles, feature_list, part_of_row, precise, without_dust
from ..steps.step import Step
from ..timeline import Timeline
from ..trace import Trace
from ..row_lists import row_table

Json = dict[str, Any]

FOLDER = Path(__file__).parent
SHARED_SCRIPTS = ("dom.js", "blocks.js", "layout.js", "tree.js", "viewport.js", "curve.js", "working.js", "form.js")
SHARED_STYLES = ("page.css", "tree.css", "working.css")

_COLOUR_OF_MEANS = "#0072B2"
_WIDEST_LABEL = 48  # columns
_WIDEST_TEST = 120
_CONTEXT = 8  # characters shown before the place where two labels part


def words(*sections: str) -> dict[str, str]:
    """The sentences that the scripts themselves put on the page, with their blanks still open."""
    known = catalogue(spoken())
    return {f"{section}.{name}": text for section in ("page", *sections) for name, text in known[section].items()}


def plain_blocks(blocks: Iterable[Block]) -> list[Any]:
    return [block if isinstance(block, str) else block._asdict() for block in blocks if block]


class PageTree:
    """A tree as the pages draw it. A node is known by its number in the grown tree, which pruning does not change."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.classes = told_apart(class_titles(tree))
        self.features = told_apart([printable(feature.name) for feature in tree.features])
        predictions = [node.summary.prediction for node in tree.nodes]
        self.impurity = tree.criterion if tree.is_regression else IMPURITIES[tree.criterion].name
        self.least = min(predictions)
        self.greatest = max(predictions)

    def legend(self) -> Json:
        """For numbers there is one colour, and a node's bar shows how great its prediction is."""
        if not self.tree.is_regression:
            return {"classes": self.classes, "colours": class_colours(self.tree)}
        ends = {"least": mean_text(self.least, self.tree), "greatest": mean_text(self.greatest, self.tree)}
        return {"classes": [say("page_mean.legend", **ends)], "colours": [_COLOUR_OF_MEANS]}

    def box(self, node: Node) -> Json:
        if node.split is None:
            label = 0 if self.tree.is_regression else node.label
            title = prediction_text(self.tree, node) if self.tree.is_regression else self.classes[label]
            return self._shares(node) | {"title": title, "label": label, "rows": support(node)}
        feature = self.tree.features[node.split.column]
        name = self.features[node.split.column]
        tests = [branch_condition(feature, node.split, branch) for branch in range(len(node.branches))]
        edges = [test.short(_WIDEST_LABEL) for test in tests]
        if len(set(edges)) < len(edges):
            edges = told_apart([test.short() for test in tests])
        gain = any_size(node.split.gain) if self.tree.is_regression else f"{node.split.gain:.3f}"
        is_worded = feature.categories or node.split.is_on_missing
        return self.undecided(node) | {
            "title": name,
            "gain": score_text(self.impurity, "gain", gain),
            "children": [child.origin for child in node.branches],
            "edges": edges,
            "tests": [test.text(_WIDEST_TEST) if is_worded else f"{name} {edge}" for test, edge in zip(tests, edges)],
        }

    def undecided(self, node: Node) -> Json:
        """What is known of a node before it is split or made a leaf."""
        if self.tree.is_regression:
            figure = say("page_mean.mean", mean=mean_text(node.summary.by_number.mean, self.tree))
        else:
            figure = score_text(self.impurity, "name", f"{self.tree.impurity(node):.3f}")
        return self._shares(node) | {"rows": counted(node.rows, "row"), "figure": figure}

    def _shares(self, node: Node) -> Json:
        """Its `share` of all the rows, and the part of its `bar` that each colour takes."""
        if self.tree.is_regression:
            parts = [(node.summary.prediction - self.least) / (self.greatest - self.least or 1)]
        else:
            parts = [count / (node.weight or 1) for count in node.counts.tolist()]
        bar = [(colour, round(part, 4)) for colour, part in enumerate(parts) if part > 0]
        return {"bar": bar, "share": round(node.weight / self.tree.root.weight, 3)}

    def routing(self, node: Node) -> Json:
        """What "Try a row" needs to send a row on from a node, or what it says at a leaf."""
        if (split := node.split) is None:
            return {"conclusion": conclusion(self.tree, node)}
        routing: Json = {"column": split.column, "default": split.default, "learns_missing": split.learns_missing}
        if isinstance(split, CategorySplit):
            return routing | {"branch_of": split.branch_of, "has_empty_branch": split.has_empty_branch}
        return routing | {"threshold": None if split.is_on_missing else split.threshold}

    def fields(self) -> list[Json]:
        """Those of "Try a row": one for each feature that the tree tests."""
        splits = [node.split for node in self.tree.nodes if node.split]
        precise = {split.column for split in splits if split.threshold and split.threshold % MINUTE > 0}
        columns = sorted(self.tree.tested_columns())
        return [field_for(self.tree.features[at], at) | {"has_seconds": at in precise} for at in columns]


def field_for(feature: Feature, column: int) -> Json:
    """A category is picked from a list. A number or a time is typed into the browser's own field for it."""
    field: Json = {"column": column, "name": printable(feature.name), "time": feature.time}
    if feature.time in (Time.INSTANT, Time.DURATION):
        field["name"] = say(f"page_unit.{feature.time}", name=field["name"])
    if feature.categories is not None:
        field["values"] = [printable(value) for value in feature.categories if value is not None]
        field["missing"] = feature.code_of.get(None)
    return field


def score_text(impurity: str, term: str, value: str) -> str:
    """An impurity's "name" or "gain", and a value. One that has no abbreviation is worded as in a worked solution."""
    if impurity not in catalogue(spoken())["page_gain"]:
        return f"{say(f'impurity_{impurity}.{term}')} {value}"
    return say(f"page_gain.{impurity}" if term == "gain" else f"page_impurity.{impurity}", value=value)


def told_apart(texts: list[str]) -> list[str]:
    """Short labels. Those that would then read alike show the place where they differ instead."""
    labels = [shortened(text, _WIDEST_LABEL) for text in texts]
    alike: dict[str, list[int]] = {}
    for at, label in enumerate(labels):
        alike.setdefault(label, []).append(at)
    for group in alike.values():
        if len({texts[at] for at in group}) > 1:
            shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*(texts[at] for at in group)))
            start = max(len(list(shared)) - _CONTEXT, 0)
            rests = [texts[at][start:] for at in group]
            for at, rest in zip(group, told_apart(rests) if start else rests):
                labels[at] = f"…{rest.removeprefix('…')}" if start else rest
    return labels if len(set(labels)) == len(set(texts)) else texts


MOST_POINTS = 100  # of a gain curve
MOST_ROWS = 50  # listed at one node


class Panel:
    """One node's working. `trials` has each feature's best split, or the `most` best; then any that the user gave."""

    def __init__(self, trace: Trace, at: int, most: int | None = None) -> None:
        self.trace = trace
        self.at = at
        self.node = trace.grown.nodes[at]
        self.tried, self.skipped = trace.trials(at, most)
        self.made = trace.trial_made(at, self.tried) if self.node.split else None
        self.trials = [*self.tried, self.made] if self.made and self.made not in self.tried else self.tried

    def scores(self) -> Json:
        trace = self.trace
        made = self.made
        heading, *lines = at_node.scoreboard(trace, self.at, self.trials).cells
        if len(self.trials) > len(self.tried):
            lines[-1][0] = say("page_node.given", name=lines[-1][0])
        scores = [max(at_node.score(trace, trial), 0) for trial in self.trials]
        notes = at_node.choice(trace, self.at, self.tried) if made else []
        if unscored := [trial.feature.name for trial in self.trials if trial.candidate is None]:
            notes.append(say("page_node.no_score", names=feature_list(unscored, "or")))
        if len(self.node.candidates) > len(self.tried):
            notes.append(say("page_node.best_only", shown=len(self.tried), n=f"{len(self.node.candidates):,}"))
        return {
            "impurity": plain_blocks(at_node.node_impurity(trace, self.at)),
            "heading": heading,
            "lines": lines,
            "lengths": [round(score / (max(scores) or 1), 3) for score in scores],
            "first": self.trials.index(made or trace.best_first(self.at, self.tried)[0]) if lines else None,
            "notes": plain_blocks([*notes, *at_node.not_candidates(self.skipped)]),
        }

    def trial(self, trial: Trial, most_points: int = MOST_POINTS) -> Json:
        return {
            "name": at_node.split_name(trial),
            "table": at_node.count_table(self.trace, self.at, trial).cells,
            "penalty": say("page_node.penalty", penalty=self.trace.figure(trial.penalty)) if trial.penalty else None,
            "sums": plain_blocks(at_node.scoring(self.trace, self.at, trial)),
            "curve": self._curve(trial, trial.thresholds, most_points) if trial.thresholds and most_points else None,
        }

    def _curve(self, trial: Trial, cuts: Thresholds, most_points: int) -> Json | None:
        """The split on missing itself comes last among the thresholds, and has no place on the curve."""
        has_on_missing = cuts.split(-1).is_on_missing
        if not (n := len(cuts.gains) - has_on_missing):
            return None
        best = cuts.best if cuts.best < n else int(cuts.gains[:n].argmax())
        shown = sorted({best, *np.linspace(0, n - 1, min(n, most_points)).round().astype(int).tolist()})
        key = "page_node.drag_some" if len(shown) < n else "page_node.drag"
        notes = [say(key, tried=counted(n, "threshold"), shown=len(shown))]
        if trial.penalty:
            notes.append(say("page_node.before_penalty"))
        if self.trace.is_weighted:
            notes.append(say("page_node.weighted_sides"))
        return {
            "points": self._points(trial, cuts, shown),
            "best": shown.index(best),
            "has_on_missing": has_on_missing,
            "measure": self.trace.term("gain"),
            "impurity": score_text(self.trace.impurity_name, "name", "{value}"),
            "notes": notes,
        }

    def _points(self, trial: Trial, cuts: Thresholds, shown: list[int]) -> list[Json]:
        """The gain at some of the thresholds, and what each leaves on either side. `x` is as a field holds it."""
        feature = trial.feature
        points = []
        sides = self._means(cuts, shown) if self.trace.is_regression else self._counts(trial, cuts, shown)
        for at, *pair in zip(shown, *sides):
            text = at_node.threshold_at(cuts, at)
            if feature.categories or feature.time:
                split = cuts.split(at)
                x = feature.code_of[split.groups[0][-1]] if isinstance(split, CategorySplit) else split.threshold
            else:
                x = float(text)
            gain = self.trace.figure(cuts.gains.item(at))
            missing = cuts.missing_side.item(at)
            points.append({"x": x, "text": text, "gain": gain, "sides": pair, "missing": missing})
        return points

    def _counts(self, trial: Trial, cuts: Thresholds, shown: list[int]) -> Iterator[Iterable[object]]:
        """For each side, at each threshold: its class counts and its impurity. The page words them, for speed."""
        decimals = max(6 - int(np.log10(self.node.weight)), 0)
        for side in cuts.left[shown], at_node.branch_counts(trial).sum(axis=0) - cuts.left[shown]:
            counts = side.round(decimals).clip(0)
            yield zip(counts.tolist(), self.trace.settings.impurity.of(counts.T).round(3).tolist())

    def _means(self, cuts: Thresholds, shown: list[int]) -> Iterator[Iterable[object]]:
        """The same for numbers: its size and mean, and its squared error. They follow from Σw, Σwd and Σwd²."""
        table = cuts.table
        batch = self.trace.rows(self.at).alone()
        mean = self.node.summary.by_number.mean
        d = table.y[batch.row] - mean
        w = 1.0 if batch.weights is None else batch.weights
        place = table.codes[cuts.column][batch.row].astype(int) + 1  # so that missing values come first
        sums = np.column_stack([np.bincount(place, w * d**power) for power in range(3)])
        left = sums[1:].cumsum(axis=0)[cuts.lower[shown]] + np.outer(cuts.missing_side[shown] == 0, sums[0])
        for side in left, sums.sum(axis=0) - left:
            n, total, squares = side.T
            means = [mean_text(value, self.trace.grown) for value in (mean + total / n).tolist()]
            errors = [any_size(without_dust(error, self.node.errors)) for error in squares - total**2 / n]
            yield zip((say("page_mean.side", n=precise(size), mean=text) for size, text in zip(n, means)), errors)

    def point_at(self, column: int, threshold: float) -> Json | None:
        """The point for a threshold that was typed. None if it leaves too few rows on one side."""
        trial = next((trial for trial in self.tried if trial.column == column), None)
        if trial is None or (cuts := trial.thresholds) is None:
            return None
        if categories := trial.feature.categories:
            values = np.arange(len(categories))
            text = printable(categories[int(threshold)])
        else:
            values = cuts.table.values[column]
            text = value_text(trial.feature, threshold)
        is_between = (values[cuts.lower] <= threshold) & (threshold < values.take(cuts.upper, mode="clip"))
        found = is_between.nonzero()[0].tolist()
        return self._points(trial, cuts, found)[0] | {"x": threshold, "text": text} if found else None

    def rows(self) -> Json:
        """The first few of its rows, as positions in the table, and how much of each it holds."""
        found, held = self.trace.rows_at(self.at)
        key = "page_node.first_rows" if len(found) > MOST_ROWS else "page_node.rows"
        parts = list(map(part_of_row, held[:MOST_ROWS].tolist())) if held[:MOST_ROWS].min() < 1 - TIE else None
        title = say(key, shown=MOST_ROWS, n=f"{len(found):,}")
        return {"title": title, "shown": found[:MOST_ROWS].tolist(), "parts": parts}


def listed_rows(trace: Trace, rows: list[int]) -> Json:
    """The cells of some rows, by their positions in the table."""
    heading, *lines = row_table(trace, np.array(rows)).cells
    return {"heading": heading, "lines": dict(zip(rows, lines))}


class Fates(Timeline):
    """The timeline, looked up by node."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.trace = trace
        self._about: dict[int, list[Step]] = defaultdict(list)  # those that decide a node, or give it other rows
        for step in self.steps:
            for at in (step.node, *(node.origin for node in step.raised)):
                self._about[at].append(step)

    def notes(self, at: int) -> list[tuple[Step, str]]:
        """Each step that concerns a node, and what it means for the node. The last may be the one that removes it."""
        steps = self._about[at]
        end = self.ended_by.get(at)
        notes = [(step, say("page_node.in_step", number=step.number, summary=step.summary)) for step in steps]
        if end and self.fate(at) and not any(end in (step, step.undone_by) for step in steps):
            notes.append((end, self.fate(at)))
        return notes

    def why_a_leaf(self, node: Node) -> str:
        """For a leaf of the tree at any stage of pruning."""
        reason = ""
        end = self.ended_by.get(node.origin)
        if node.stop is Stop.PRUNED and end:
            reason = say("page_node.stopped" if end.is_while_growing else "page_node.cut", number=end.number)
        return at_node.why_a_leaf(self.trace, node, reason)
