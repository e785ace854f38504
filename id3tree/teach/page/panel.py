"""The panel beside the tree, which shows the working at one node."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..._support.language import say
from ..._support.numbers import counted
from ..._support.text import printable
from ...export.phrases import mean_text, value_text
from ...information import TIE
from ...page.assets import Json
from ...search.trials import Thresholds, Trial
from ...tree import CategorySplit
from .. import at_node
from ..figures import any_size, feature_list, part_of_row, precise, without_dust
from ..row_lists import row_table
from ..trace import Trace
from .assets import plain_blocks
from .scored_tree import (
    score_text,
)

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
        longest = max(scores, default=0) or 1  # the bars are drawn to scale, unless every score is 0
        first = None  # the trial whose working is open at first
        if lines:
            first = self.trials.index(made or trace.best_first(self.at, self.tried)[0])
        return {
            "impurity": plain_blocks(at_node.node_impurity(trace, self.at)),
            "heading": heading,
            "lines": lines,
            "lengths": [round(score / longest, 3) for score in scores],
            "first": first,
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
        n = len(cuts.gains) - 1 if has_on_missing else len(cuts.gains)
        if n == 0:
            return None
        best = cuts.best if cuts.best < n else int(cuts.gains[:n].argmax())
        evenly_spaced = np.linspace(0, n - 1, min(n, most_points)).round().astype(int)
        shown = sorted({best, *evenly_spaced.tolist()})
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
        decimals = max(6 - int(np.log10(self.node.weight)), 0)  # seven significant digits, which hide round-off
        left = cuts.left[shown]
        right = at_node.branch_counts(trial).sum(axis=0) - left
        for side in left, right:
            counts = side.round(decimals).clip(0)
            yield zip(counts.tolist(), self.trace.settings.impurity.of(counts.T).round(3).tolist())

    def _means(self, cuts: Thresholds, shown: list[int]) -> Iterator[Iterable[object]]:
        """The same for numbers: each side's size and mean, and its squared error.

        They follow from Σw, Σwd and Σwd², where w is a row's weight and d its distance from the node's mean.
        """
        table = cuts.table
        batch = self.trace.rows(self.at).alone()
        mean = self.node.summary.by_number.mean
        d = table.y[batch.row] - mean
        w = 1.0 if batch.weights is None else batch.weights
        place = table.codes[cuts.column][batch.row].astype(int) + 1  # so that missing values come first
        sums = np.column_stack([np.bincount(place, w * d**power) for power in range(3)])
        of_missing = sums[0]
        up_to_each_value = sums[1:].cumsum(axis=0)
        missing_go_left = cuts.missing_side[shown] == 0
        left = up_to_each_value[cuts.lower[shown]] + np.outer(missing_go_left, of_missing)
        right = sums.sum(axis=0) - left
        for side in left, right:
            n, total, squares = side.T
            means = [mean_text(value, self.trace.grown) for value in (mean + total / n).tolist()]
            errors = [any_size(without_dust(error, self.node.errors)) for error in squares - total**2 / n]
            yield zip((say("page_mean.side", n=precise(size), mean=text) for size, text in zip(n, means)), errors)

    def point_at(self, column: int, threshold: float) -> Json | None:
        """The point for a threshold that was typed. None if it leaves too few rows on one side."""
        trial = next((trial for trial in self.tried if trial.column == column), None)
        if trial is None or trial.thresholds is None:
            return None
        cuts = trial.thresholds
        if categories := trial.feature.categories:
            values = np.arange(len(categories))
            text = printable(categories[int(threshold)])
        else:
            values = cuts.table.values[column]
            text = value_text(trial.feature, threshold)
        is_between = (values[cuts.lower] <= threshold) & (threshold < values.take(cuts.upper, mode="clip"))
        found = is_between.nonzero()[0].tolist()
        if not found:
            return None
        return self._points(trial, cuts, found)[0] | {"x": threshold, "text": text}

    def rows(self) -> Json:
        """The first few of its rows, as positions in the table, and how much of each it holds."""
        found, held = self.trace.rows_at(self.at)
        key = "page_node.first_rows" if len(found) > MOST_ROWS else "page_node.rows"
        held = held[:MOST_ROWS]
        are_whole = held.min() >= 1 - TIE
        parts = None if are_whole else [part_of_row(part) for part in held.tolist()]
        title = say(key, shown=MOST_ROWS, n=f"{len(found):,}")
        return {"title": title, "shown": found[:MOST_ROWS].tolist(), "parts": parts}


def listed_rows(trace: Trace, rows: list[int]) -> Json:
    """The cells of some rows, by their positions in the table."""
    heading, *lines = row_table(trace, np.array(rows)).cells
    return {"heading": heading, "lines": dict(zip(rows, lines))}
