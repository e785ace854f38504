"""Grow a tree again, keeping what `fit` throws away: the rows at each node, and each step of pruning."""

from dataclasses import dataclass
from itertools import accumulate
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.wording import printable
from ..classifiers import ID3Classifier
from ..estimator import TreeClassifier
from ..export.phrases import cut_text
from ..growth.replay import rows_at_nodes
from ..growth.scheduler import run
from ..inputs.features import Feature
from ..pruning.draft import Decision
from ..search.counting import usable_columns
from ..search.trials import Excuse, Thresholds, trials
from ..tree import Candidate, ThresholdSplit

_EXCUSES = {
    Excuse.NO_VALUE: "no value here",
    Excuse.ONE_VALUE: "only one value here",
    Excuse.ONE_CLASS: "the rows with a value all have one class",
    Excuse.TOO_SMALL: "no split leaves enough rows in two branches",
}


@dataclass(eq=False)
class Trial:
    """One feature's best split of one node."""

    feature: Feature
    branches: list[str]
    counts: Array  # (branches, classes), of the rows that have a value
    penalty: float
    candidate: Candidate | None  # None if the penalty left no gain
    cuts: Thresholds | None = None


def threshold_at(cuts: Thresholds, at: int) -> str:
    split = cuts.split(at)
    return cut_text(split) if isinstance(split, ThresholdSplit) else printable(split.groups[0][-1])


def fresh_copy(model: TreeClassifier | None) -> TreeClassifier:
    """An unfitted model with the same settings, so that the caller's is left as it is."""
    if model is not None and not isinstance(model, TreeClassifier):
        raise TypeError(f"model must be one of id3tree's classifiers, not {type(model).__name__}")
    return ID3Classifier() if model is None else model._unfitted_copy()


def check_levels(levels: int | None) -> None:
    if levels is not None and not (isinstance(levels, Integral) and levels >= 1):
        raise ValueError(f"levels must be a whole number of at least 1, not {levels!r}")


class Growth:
    """Nodes are numbered as in `grown`, the tree before any pruning."""

    def __init__(self, X: Any, y: Any, model: TreeClassifier | None, sample_weight: Any = None) -> None:
        self.model = fresh_copy(model)
        self.training = training = self.model._training(X, y, sample_weight)
        self.table, self.rules, self.decisions = training.table, training.rules, list[Decision]()
        (root,) = run([self.model._grow(training.root_rows(), training)])
        self.final = self.model._finish(root, training, self.decisions)
        self.grown = self.final.grown or self.final
        self.rows = rows_at_nodes(root, training.root_rows())
        self.bands = usable_columns(self.table)

    def first_nodes(self, levels: int | None, budget: int) -> range:
        """The nodes of the first levels: by default, of as many as hold about `budget` candidates."""
        check_levels(levels)
        ends = list({node.depth: node.number + 1 for node in self.grown.nodes}.values())
        if levels is None:
            spent = list(accumulate((node.candidates != ()) * len(self.bands) for node in self.grown.nodes))
            levels = max(1, sum(spent[end - 1] <= budget for end in ends))
        return range(ends[:levels][-1])

    def rows_at(self, at: int) -> tuple[Array, Array]:
        """A node's rows in order, and how much of each it holds."""
        batch = self.rows[self.grown.nodes[at]].alone()
        order = batch.row.argsort()
        return batch.row[order], np.ones(len(order)) if batch.part is None else batch.part[order]

    def row_numbers(self, rows: Array) -> list[int]:
        """Counting from 1 in the user's table."""
        numbers: list[int] = ((rows if self.table.source_rows is None else self.table.source_rows[rows]) + 1).tolist()
        return numbers

    def trials(self, at: int) -> tuple[list[Trial], dict[str, list[Feature]]]:
        """The features that could split a node, and the others by the reason that they could not."""
        found: list[Trial] = []
        excused: dict[str, list[Feature]] = {}
        for trial in trials(self.rows[self.grown.nodes[at]]):
            if trial.split is None or trial.counts is None:
                excused.setdefault(_EXCUSES[trial.excuse or Excuse.TOO_SMALL], []).append(trial.feature)
                continue
            if isinstance(trial.split, ThresholdSplit):
                names = [f"{sign} {cut_text(trial.split)}" for sign in "≤>"]
            else:
                names = [", ".join(map(printable, group)) for group in trial.split.groups]
            found.append(Trial(trial.feature, names, trial.counts, trial.penalty, trial.candidate, trial.thresholds))
        return found, excused
