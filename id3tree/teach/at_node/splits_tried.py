"""The thresholds or subsets of one feature, from which its best split was picked."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ...growth.settings import Branching
from ...information import ENTROPY
from ...search.subsets import MOST_VALUES_TRIED
from ...search.trials import Thresholds, Trial, with_split
from ...tree import CategorySplit, Node
from ..document import Block, by_columns, paragraph
from ..figures import (
    any_size,
    bits,
    precise,
    without_dust,
)
from ..trace import Trace
from .branches import (
    branch_counts,
    branch_names,
    threshold_at,
)

_MOST_VALUES_LISTED = 5  # which make 15 pairs of subsets


def alternatives(trace: Trace, at: int, trial: Trial, most_thresholds: int | None) -> list[Block]:
    """The thresholds or subsets from which a feature's best split was picked."""
    if trial.thresholds:
        return _thresholds(trace, trace.grown.nodes[at], trial, trial.thresholds, most_thresholds)
    if len(trial.codes) < 3 or trace.settings.branching is Branching.EACH_VALUE:
        return []
    if trace.settings.branching is Branching.MERGED_VALUES:
        return [say("alternatives.merged", n=f"{len(trial.codes):,}")]
    return _subsets(trace, at, trial)


def gain_columns(trace: Trace, node: Node, splits: list[tuple[Array, float]], heading: str = "") -> list[list[str]]:
    """The columns that compare some splits, each given as its count table and its gain.

    With entropy, books list only the gain. With any other impurity they list what is left after the split too.
    """
    impurity = trace.settings.impurity
    after = [trace.term("after")]
    if not heading:
        heading = say("alternatives.before_penalty") if trace.settings.choice_penalty else trace.term("gain")
    gains = [heading, *(trace.figure(gain) for _, gain in splits)]
    if impurity is ENTROPY:
        return [gains]
    for counts, gain in splits:
        mean = counts.sum(axis=1) @ impurity.of(counts.T) / counts.sum()
        squared_error = without_dust(node.errors - node.weight * gain, node.errors)
        after.append(any_size(squared_error) if trace.is_regression else bits(mean))
    return [after, gains]


def _thresholds(trace: Trace, node: Node, trial: Trial, cuts: Thresholds, most: int | None) -> list[Block]:
    """All of them in order, or else the `most` best."""
    n = len(cuts.gains)
    best = threshold_at(cuts, cuts.best)
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - node.summary.tie)
    rounded = np.rint(cuts.gains / (10 * node.summary.tie))  # so that round-off does not reorder tied gains
    best_first = (-rounded).argsort(kind="stable")
    shown = sorted(best_first[:most].tolist())
    learns_missing = trial.missing_counts is not None
    text = paragraph(
        say("alternatives.each_side") if learns_missing else "",
        say("alternatives.thresholds", n=f"{n:,}", best=best),
        say("alternatives.tie", n=ties) if ties > 1 else "",
        say("alternatives.best_few", n=len(shown)) if len(shown) < n else "",
    )
    names = [say("threshold_heading.threshold")]
    known = branch_counts(trial).sum(axis=0)
    splits = []
    for at in shown:
        side = "alternatives.missing_above" if cuts.missing_side[at] else "alternatives.missing_below"
        name = threshold_at(cuts, at)
        names.append(say(side, cut=name) if learns_missing and not cuts.split(at).is_on_missing else name)
        on_left = cuts.left[at]
        on_right = np.maximum(known - on_left, 0)
        splits.append((np.array([on_left, on_right]), cuts.gains.item(at)))
    left = [say("threshold_heading.left"), *(precise(counts[0].sum()) for counts, _ in splits)]
    right = [say("threshold_heading.right"), *(precise(counts[1].sum()) for counts, _ in splits)]
    if n <= 1:
        return [text]
    return [text, by_columns([names, left, right, *gain_columns(trace, node, splits)])]


def _subsets(trace: Trace, at: int, trial: Trial) -> list[Block]:
    node = trace.grown.nodes[at]
    codes = trial.codes.tolist()
    best = trial.split
    assert isinstance(best, CategorySplit)
    if len(codes) > _MOST_VALUES_LISTED:
        n_classes = np.count_nonzero(trial.value_counts.sum(axis=0))
        if n_classes <= 2:
            return [say("alternatives.by_mean" if trace.is_regression else "alternatives.sorted", n=f"{len(codes):,}")]
        if len(codes) > MOST_VALUES_TRIED:
            return [say("alternatives.approximate", n=f"{len(codes):,}")]
        return [say("alternatives.subsets", n=len(codes), ways=2 ** (len(codes) - 1) - 1)]

    names = [[say("alternatives.one_side"), say("alternatives.other_side")]]
    splits = []
    for size in range(1, len(codes) // 2 + 1):
        for subset in combinations(codes, size):
            if 2 * size < len(codes) or codes[0] in subset:  # a subset and its other half are the same split
                split = replace(best, branch_of={code: int(code not in subset) for code in codes})
                tried = with_split(trace.rows(at), trial, split)
                names.append(branch_names(tried))
                splits.append((branch_counts(tried), split.gain))
    passed_over = any(gain > best.gain + node.summary.tie for _, gain in splits)
    text = say("alternatives.subsets", n=len(codes), ways=len(splits))
    table = by_columns([*zip(*names), *gain_columns(trace, node, splits)])
    return [text, table, say("alternatives.too_small" if passed_over else "alternatives.best_subsets")]
