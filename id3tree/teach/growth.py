"""Watch a tree grow, so that the search can be asked again about any one node, with nothing left out."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.wording import printable, threshold_text
from ..estimator import ID3Classifier, TreeClassifier
from ..information import TIE
from ..inputs.features import Feature
from ..inputs.target import target_name
from ..level import Level
from ..nodes import Candidate
from ..search import Scores, Search
from ..search.bands import Band
from ..search.counting import count
from ..search.pieces import Pieces, blocks_of
from ..search.thresholds import midpoints, too_small


@dataclass(eq=False)
class Cuts:
    """Every threshold that was tried on one feature at one node, in order."""

    thresholds: Array
    gaps: Array
    gains: Array  # before any penalty
    left: Array  # (cuts, classes)
    best: int

    def text(self, at: int) -> str:
        return threshold_text(self.thresholds.item(at), self.gaps.item(at))


@dataclass(eq=False)
class Trial:
    """One feature's best split of one node."""

    feature: Feature
    branches: list[str]
    counts: Array  # (branches, classes), of the rows that have a value
    penalty: float
    candidate: Candidate | None  # None if the penalty left no gain
    cuts: Cuts | None = None


def fresh_copy(model: TreeClassifier | None) -> TreeClassifier:
    """An unfitted model with the same settings, so that the caller's is left as it is."""
    if model is not None and not isinstance(model, TreeClassifier):
        raise TypeError(f"model must be an ID3Classifier or a C45Classifier, not {type(model).__name__}")
    return ID3Classifier() if model is None else model._unfitted_copy()


def check_levels(levels: int | None) -> None:
    if levels is not None and not (isinstance(levels, Integral) and levels >= 1):
        raise ValueError(f"levels must be a whole number of at least 1, not {levels!r}")


class Growth:
    """Nodes are numbered as in `grown`, the tree before any pruning."""

    def __init__(self, X: Any, y: Any, model: TreeClassifier | None, sample_weight: Any = None) -> None:
        self.model = fresh_copy(model)
        self.table, self.settings, held = self.model._prepare(X, y, sample_weight)
        self.levels = self.model._learn(self.table, self.settings, target_name(y), held, None, watch=True)
        self.final = self.model.tree_
        self.grown = self.final.grown or self.final
        self.search = Search(self.table, self.settings)
        self.bands = {column: Band(self.table, [column]) for column in self.search.usable}

    def first_nodes(self, levels: int | None, budget: int) -> range:
        """The nodes of the first levels: by default, of as many as hold about `budget` candidates."""
        check_levels(levels)
        ends = [depth.stop for depth in self.grown.depths]
        if levels is None:
            spent = (self.grown.scored >= 0).cumsum() * len(self.bands)
            levels = max(1, sum(spent[end - 1] <= budget for end in ends))
        return range(ends[:levels][-1])

    def level_of(self, at: int) -> Level:
        """One node, as a level of its own."""
        level = self.levels[self.grown.nodes[at].depth]
        return level.only(level.nodes == at)

    def rows_at(self, at: int) -> tuple[Array, Array]:
        """A node's rows in order, and how much of each it holds."""
        level = self.level_of(at)
        order = level.rows.argsort()
        return level.rows[order], np.ones(len(order)) if level.fractions is None else level.fractions[order]

    def row_numbers(self, rows: Array) -> list[int]:
        """Counting from 1 in the user's table."""
        numbers: list[int] = ((rows if self.table.source_rows is None else self.table.source_rows[rows]) + 1).tolist()
        return numbers

    def trials(self, at: int) -> tuple[list[Trial], dict[str, list[Feature]]]:
        """The features that could split a node, and the others by the reason that they could not."""
        node, level = self.grown.nodes[at], self.level_of(at)
        scores, (pieces,) = self.search.score(level), blocks_of(self.table, level)
        candidates = {candidate.column: candidate for candidate in node.candidates}
        classes = np.arange(pieces.n_classes)  # what the search's class numbers stand for
        classes[pieces.y] = self.table.y[pieces.rows]
        trials: list[Trial] = []
        excused: dict[str, list[Feature]] = {}
        for column in self.bands:
            trial = self._trial(column, pieces, classes, scores, candidates.get(column))
            if isinstance(trial, Trial):
                trials.append(trial)
            else:
                excused.setdefault(trial, []).append(self.table.features[column])
        return trials, excused

    def _trial(
        self, column: int, pieces: Pieces, classes: Array, scores: Scores, candidate: Candidate | None
    ) -> Trial | str:
        feature, values = self.table.features[column], self.table.values[column]
        (tables,) = count(self.bands[column], pieces, self.settings, every_cut=True)
        lines = tables.each_line()[0].nonzero()[0]
        codes, counts = tables.lines.values(lines, lines * 0), np.zeros((len(lines), len(self.table.classes)))
        counts[:, classes] = tables.whole(lines).T * (tables.weight[0] / tables.count[0])
        penalty = scores.penalty.item(column) if self.settings.c45 else 0.0
        if len(lines) < 2:
            return "only one value here" if len(lines) else "no value here"
        if np.count_nonzero(counts.sum(axis=0)) == 1:
            return "the rows with a value all have one class"
        no_room = "no split leaves enough rows in two branches"

        if feature.categories is not None:
            if candidate is None and penalty <= TIE:
                return no_room
            leaders = {
                code: first for merges in scores.merges for c, _, code, first in merges.T.tolist() if c == column
            }
            groups: dict[int, list[int]] = {}
            for line, code in enumerate(codes.tolist()):
                groups.setdefault(leaders.get(code, code), []).append(line)
            names = [", ".join(printable(values[code]) for code in codes[group]) for group in groups.values()]
            return Trial(feature, names, np.array([counts[g].sum(axis=0) for g in groups.values()]), penalty, candidate)

        gain, sides = tables.cuts()
        tried = ((sides[1] > 0) & ~too_small(tables, sides, self.settings, len(self.table.classes))).nonzero()[0]
        if not len(tried):
            return no_room
        thresholds, gaps = midpoints(values[codes[tried]].astype(float), values[codes[tried + 1]].astype(float))
        best = int(codes[tried + 1].searchsorted(scores.upper.item(column)))
        gains = np.maximum(gain[tried] - gain[-1], 0) / tables.count[0]
        cuts = Cuts(thresholds, gaps, gains, counts.cumsum(axis=0)[tried], best)
        sides = np.array([cuts.left[best], counts[tried[best] + 1 :].sum(axis=0)])
        return Trial(feature, [f"≤ {cuts.text(best)}", f"> {cuts.text(best)}"], sides, penalty, candidate, cuts)
