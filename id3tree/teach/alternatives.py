"""The thresholds or subsets from which a feature's best split was picked."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from ..growth.settings import Branching
from ..information import ENTROPY, TIE
from ..search.subsets import MOST_VALUES_TRIED
from ..search.trials import Thresholds, Trial, with_split
from ..tree import CategorySplit
from .arithmetic import branch_counts, branch_names, impurity_after, threshold_at
from .blocks import Block, Table, paragraph
from .figures import bits, precise
from .trace import Trace

_MOST_VALUES_LISTED = 5  # which make 15 pairs of subsets


def alternatives(trace: Trace, at: int, trial: Trial, most_thresholds: int | None) -> list[Block]:
    if trial.thresholds:
        return _thresholds(trace, trial, trial.thresholds, most_thresholds)
    if len(trial.codes) < 3 or trace.settings.branching is Branching.EACH_VALUE:
        return []
    if trace.settings.branching is Branching.MERGED_VALUES:
        return [say("alternatives.merged", n=f"{len(trial.codes):,}")]
    return _subsets(trace, at, trial)


def _headings(trace: Trace) -> list[str]:
    """Books compare entropies by their gain, but Gini indices and errors by what is left."""
    impurity = trace.settings.impurity
    gain = say("alternatives.before_penalty" if trace.settings.choice_penalty else f"gain_name.{impurity.name}")
    return [gain] if impurity is ENTROPY else [say(f"after_name.{impurity.name}"), gain]


def _scores(trace: Trace, counts: Array, gain: float) -> list[str]:
    impurity = trace.settings.impurity
    return [bits(gain)] if impurity is ENTROPY else [bits(impurity_after(impurity, counts)), bits(gain)]


def _thresholds(trace: Trace, trial: Trial, cuts: Thresholds, most: int | None) -> list[Block]:
    """All of them in order, or else the `most` best."""
    n, best = len(cuts.gains), threshold_at(cuts, cuts.best)
    if n == 1:
        return [say("alternatives.one_threshold", best=best)]
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - TIE)
    shown = sorted((-cuts.gains.round(10)).argsort(kind="stable")[:most].tolist())
    text = paragraph(
        say(
            "alternatives.thresholds",
            n=f"{n:,}",
            first=threshold_at(cuts, 0),
            last=threshold_at(cuts, n - 1),
            best=best,
        ),
        say("alternatives.tie", n=ties) if ties > 1 else "",
        say("alternatives.best_few", n=len(shown)) if len(shown) < n else "",
    )
    sides = ("left_weight", "right_weight") if trace.is_weighted else ("left", "right")
    cells = [[say(f"threshold_heading.{name}") for name in ("threshold", *sides)] + _headings(trace)]
    known = branch_counts(trial).sum(axis=0)
    for at in shown:
        counts = np.array([cuts.left[at], np.maximum(known - cuts.left[at], 0)])
        sizes = map(precise, counts.sum(axis=1).tolist())
        cells.append([threshold_at(cuts, at), *sizes, *_scores(trace, counts, cuts.gains[at])])
    return [text, Table(cells)]


def _subsets(trace: Trace, at: int, trial: Trial) -> list[Block]:
    codes, best = trial.codes.tolist(), trial.split
    assert isinstance(best, CategorySplit)
    if len(codes) > _MOST_VALUES_LISTED:
        if np.count_nonzero(trial.value_counts.sum(axis=0)) <= 2:
            return [say("alternatives.sorted", n=f"{len(codes):,}")]
        if len(codes) > MOST_VALUES_TRIED:
            return [say("alternatives.approximate", n=f"{len(codes):,}")]
        return [say("alternatives.subsets", n=len(codes), ways=2 ** (len(codes) - 1) - 1)]

    cells, passed_over = [[say("alternatives.one_side"), say("alternatives.other_side"), *_headings(trace)]], False
    for size in range(1, len(codes) // 2 + 1):
        for subset in combinations(codes, size):
            if 2 * size < len(codes) or codes[0] in subset:  # or two halves would be listed twice
                split = replace(best, branch_of={code: int(code not in subset) for code in codes})
                tried = with_split(trace.rows(at), trial, split)
                cells.append([*branch_names(tried), *_scores(trace, branch_counts(tried), split.gain)])
                passed_over |= split.gain > best.gain + TIE
    text = say("alternatives.subsets", n=len(codes), ways=len(cells) - 1)
    return [text, Table(cells), say("alternatives.too_small" if passed_over else "alternatives.best_subsets")]
