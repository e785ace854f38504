"""The branches of a split that was tried: their names, their counts, and the count table."""

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.text import printable
from ...export.conditions import branch_condition
from ...export.phrases import category_text, class_titles, cut_text, mean_text
from ...search.trials import Thresholds, Trial, branch_summaries
from ...targets import ClassCounts, Summary
from ...tree import CategorySplit, Node, ThresholdSplit
from ..document import Tabular
from ..figures import LONGEST_NAME, precise, with_more, without_dust
from ..trace import Trace
from .squares import origin_at, sums_of

MOST_BRANCHES = 30
_LONGEST_BRANCH_NAME = 60


def threshold_at(cuts: Thresholds, at: int) -> str:
    """One of the thresholds, as text. For ordered categories, it is the last category on the left."""
    split = cuts.split(at)
    if split.is_on_missing:
        return say("alternatives.on_missing")
    if isinstance(split, ThresholdSplit):
        return cut_text(split, cuts.table.features[cuts.column])
    return category_text(split.groups[0][-1])


def branch_counts(trial: Trial) -> Array:
    """The count table of the rows that were scored, with the shape (branches, classes)."""
    assert trial.counts is not None
    return trial.counts


def branch_names(trial: Trial, most: int | None = None) -> list[str]:
    """One for each line of the trial's `counts`, or for the first `most`."""
    assert trial.split is not None
    branches = range(len(branch_counts(trial)))[:most]
    return [branch_condition(trial.feature, trial.split, at).short(_LONGEST_BRANCH_NAME) for at in branches]


def unknown_weight(node: Node, trial: Trial) -> float:
    """The weight of the rows that the trial leaves out, because they have no value for its feature."""
    return without_dust(node.weight - branch_counts(trial).sum(), node.weight)


def summary_columns(trace: Trace, summaries: list[Summary]) -> list[list[str]]:
    """A heading, and then a line for each: its count of each class and their total, or its size and its mean."""
    total = say("working.weight" if trace.is_weighted else "working.total")
    shown = summaries[:MOST_BRANCHES]
    if trace.is_regression:
        lines = ([precise(one.weight), mean_text(one.by_number.mean, trace.grown)] for one in shown)
        return [[total if trace.is_weighted else say("working.rows"), say("working.mean")], *lines]
    names = class_titles(trace.grown)
    present = np.sum([one.by_class.counts for one in summaries], axis=0).nonzero()[0]
    lines = ([*map(precise, one.by_class.counts[present].tolist()), precise(one.weight)] for one in shown)
    return [[*(names[at] for at in present), total], *lines]


def sum_names(trace: Trace) -> list[str]:
    return [say("working.weight"), "Σwy", "Σwy²"] if trace.is_weighted else [say("working.rows"), "Σy", "Σy²"]


def count_table(trace: Trace, at: int, trial: Trial) -> Tabular:
    """A line for each branch. The last column is its impurity, or its squared error."""
    if trace.is_regression and trial.split:
        summaries = branch_summaries(trace.rows(at), trial.split)
        mixed = [one.loss for one in summaries]
    else:
        summaries = [ClassCounts(counts.sum(), counts.sum(), counts, counts, 0) for counts in branch_counts(trial)]
        mixed = trace.settings.impurity.of(branch_counts(trial).T).tolist()
    first = [printable(trial.feature.name), *branch_names(trial, MOST_BRANCHES)]
    last = [trace.term("name"), *map(trace.figure, mixed[:MOST_BRANCHES])]
    middle = summary_columns(trace, summaries)
    if trace.is_regression:
        sums = [sum_names(trace), *(sums_of(one, origin_at(trace.grown.nodes[at])) for one in summaries)]
        middle = [[*three, mean] for three, (_, mean) in zip(sums, middle)]
    cells = [[name, *counts, impurity] for name, counts, impurity in zip(first, middle, last)]
    return with_more(cells, len(summaries))


def split_name(trial: Trial) -> str:
    """The feature, with its threshold or the smaller of its two subsets."""
    split = trial.split
    name = printable(trial.feature.name)
    if not isinstance(split, CategorySplit):
        return f"{name} {branch_names(trial)[0]}"
    if len(split.groups) != 2 or len(split.branch_of) == 2:
        return name
    left, right = split.groups
    smaller = 1 if len(right) < len(left) else 0
    return branch_condition(trial.feature, split, smaller).text(LONGEST_NAME)
