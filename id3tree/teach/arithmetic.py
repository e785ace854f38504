"""One feature's score at one node, with the sums written out."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.wording import printable
from ..export.phrases import branch_condition, category_text, cut_text
from ..growth.settings import Branching
from ..information import ENTROPY, TIE, Impurity
from ..search.groups import MOST_VALUES_TRIED
from ..search.trials import Thresholds, Trial, with_split
from ..tree import CategorySplit, Node, ThresholdSplit
from . import figures
from .document import Block, Equation, Tabular, paragraph
from .figures import MOST_TERMS, bits, class_counts, class_titles, fraction, precise, some, with_more, without_dust
from .trace import Trace

MOST_BRANCHES = 30
_MOST_CLASSES = 10
_MOST_VALUES_LISTED = 5  # which make 15 pairs of subsets
_MOST_BITS_COUNTED = 30  # a larger number of choices is given by its logarithm alone


def threshold_at(cuts: Thresholds, at: int) -> str:
    """For ordered categories, it is the last one on the left."""
    split = cuts.split(at)
    if isinstance(split, ThresholdSplit):
        return cut_text(split, cuts.table.features[cuts.column])
    return category_text(split.groups[0][-1])


def branch_counts(trial: Trial) -> Array:
    """(branches, classes), of the rows that have a value."""
    assert trial.counts is not None
    return trial.counts


def branch_names(trial: Trial, most: int | None = None) -> list[str]:
    """One for each line of the trial's `counts`, or for the first `most`."""
    assert trial.split is not None
    branches = range(len(branch_counts(trial)))[:most]
    return [branch_condition(trial.feature, trial.split, at).short(60) for at in branches]


def unknown_weight(node: Node, trial: Trial) -> float:
    """Of the node's rows that have no value for the trial's feature."""
    return without_dust(node.weight - branch_counts(trial).sum(), node.weight)


def impurity_after(impurity: Impurity, counts: Array) -> float:
    """For (branches, classes): the branches' impurities, each weighted by its share."""
    return float(counts.sum(axis=1) @ impurity.of(counts.T) / counts.sum())


def node_impurity(trace: Trace, at: int) -> list[Block]:
    """The entropy, Gini index or error of a node's rows. A node of one class needs no working."""
    counts = trace.grown.nodes[at].counts
    return [_impurity_of(trace, say("symbol.rows"), counts)] if np.count_nonzero(counts) > 1 else []


def _impurity_of(trace: Trace, rows: str, counts: Array) -> Equation:
    return figures.impurity_equation(trace.settings.impurity, trace.term("symbol", rows=rows), counts)


def class_columns(trace: Trace, counts: Array) -> list[list[str]]:
    """For (lines, classes): a heading, and then each line's count of each class and its total."""
    names, present = class_titles(trace.grown), counts.sum(axis=0).nonzero()[0]
    few, total = len(present) <= _MOST_CLASSES, say("working.weight" if trace.is_weighted else "working.total")
    cells = [[*([names[at] for at in present] if few else [say("working.classes")]), total]]
    for line in counts[:MOST_BRANCHES]:
        spread = map(precise, line[present].tolist()) if few else [class_counts(names, line)]
        cells.append([*spread, precise(line.sum())])
    return cells


def count_table(trace: Trace, trial: Trial) -> Tabular:
    """A line for each branch. The last column is its impurity."""
    counts, impurity = branch_counts(trial), trace.settings.impurity
    first = [printable(trial.feature.name), *branch_names(trial, MOST_BRANCHES)]
    last = [trace.term("name"), *map(bits, impurity.of(counts[:MOST_BRANCHES].T).tolist())]
    return with_more([[a, *b, c] for a, b, c in zip(first, class_columns(trace, counts), last)], len(counts))


def scoring(trace: Trace, at: int, trial: Trial) -> list[Block]:
    """From the count table to the number that the criterion compares."""
    node, name, impurity = trace.grown.nodes[at], printable(trial.feature.name), trace.settings.impurity
    counts, unknown = branch_counts(trial), unknown_weight(node, trial)
    sizes, impurities, rows = counts.sum(axis=1), impurity.of(counts.T), say("symbol.rows")
    blocks: list[Block] = []
    if unknown:
        rows, key = say("symbol.known"), "scoring.missing_weight" if trace.is_weighted else "scoring.missing"
        blocks.append(say(key, name=name, unknown=precise(unknown), total=precise(node.weight), known=rows))
        blocks.append(_impurity_of(trace, rows, counts.sum(axis=0)))
    assert trial.split is not None
    for branch in impurities.nonzero()[0][:MOST_TERMS].tolist():
        test = branch_condition(trial.feature, trial.split, branch)
        blocks.append(_impurity_of(trace, test.short(30), counts[branch]))
    terms = (f"{fraction(size, sizes.sum())} × {bits(mixed) if mixed else 0}" for size, mixed in zip(sizes, impurities))
    after = bits(impurity_after(impurity, counts))
    symbol = trace.term("after_symbol", rows=rows, name=name)
    blocks.append(Equation(symbol, f"{' + '.join(some(terms))} = {after}"))

    steps = f"{bits(float(impurity.of(counts.sum(axis=0))))} − {after}"
    if unknown:
        steps = f"{fraction(sizes.sum(), node.weight)} × ({steps})"
    if trial.penalty:
        blocks.append(_penalty(trial, node.weight))
        steps += f" − {bits(trial.penalty)}"
    gain = trial.candidate.gain if trial.candidate else trial.split.gain - trial.penalty
    blocks.append(Equation(trace.term("gain_symbol", name=name), f"{steps} = {bits(gain)}"))
    if trial.candidate is None:
        return [*blocks, say("scoring.no_gain", name=name)]
    return blocks + _ratio(trace, trial, np.append(sizes, unknown))


def _ratio(trace: Trace, trial: Trial, sizes: Array) -> list[Block]:
    """The rows with no value count as one more branch."""
    candidate, name, offset = trial.candidate, printable(trial.feature.name), trace.settings.ratio_offset
    if candidate is None or candidate.split_information is None:
        return []
    top, bottom = bits(candidate.gain), bits(candidate.split_information)
    ratio = bits(trace.score(candidate.gain, candidate.split_information))
    return [
        figures.impurity_equation(ENTROPY, say("symbol.split_information", name=name), sizes),
        Equation(say("symbol.score", name=name), f"{top} / ({bottom} + {offset:g}) = {ratio}")
        if offset
        else Equation(say("symbol.gain_ratio", name=name), f"{top}/{bottom} = {ratio}"),
    ]


def _penalty(trial: Trial, weight: float) -> Equation:
    """The bits needed to say which split was picked, for each row."""
    cost = trial.penalty * weight
    choices = f"log₂ {round(2**cost):,}" if cost < _MOST_BITS_COUNTED else bits(cost)
    name = say("scoring.threshold_penalty" if trial.thresholds else "scoring.grouping_penalty")
    return Equation(name, f"({choices}) / {precise(weight)} = {bits(trial.penalty)}")


def alternatives(trace: Trace, at: int, trial: Trial, most_thresholds: int | None) -> list[Block]:
    """The thresholds or subsets from which a feature's best split was picked."""
    if trial.thresholds:
        return _thresholds(trace, trial, trial.thresholds, most_thresholds)
    if len(trial.codes) < 3 or trace.settings.branching is Branching.EACH_VALUE:
        return []
    if trace.settings.branching is Branching.MERGED_VALUES:
        return [say("alternatives.merged", n=f"{len(trial.codes):,}")]
    return _subsets(trace, at, trial)


def _headings(trace: Trace) -> list[str]:
    """Books compare entropies by their gain, but Gini indices and errors by what is left."""
    gain = say("alternatives.before_penalty") if trace.settings.choice_penalty else trace.term("gain")
    return [gain] if trace.settings.impurity is ENTROPY else [trace.term("after"), gain]


def split_scores(trace: Trace, counts: Array, gain: float) -> list[str]:
    impurity = trace.settings.impurity
    return [bits(gain)] if impurity is ENTROPY else [bits(impurity_after(impurity, counts)), bits(gain)]


def _thresholds(trace: Trace, trial: Trial, cuts: Thresholds, most: int | None) -> list[Block]:
    """All of them in order, or else the `most` best."""
    n, best = len(cuts.gains), threshold_at(cuts, cuts.best)
    if n == 1:
        return [say("alternatives.one_threshold", best=best)]
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - TIE)
    shown = sorted((-cuts.gains.round(10)).argsort(kind="stable")[:most].tolist())
    first, last = threshold_at(cuts, 0), threshold_at(cuts, n - 1)
    text = paragraph(
        say("alternatives.thresholds", n=f"{n:,}", first=first, last=last, best=best),
        say("alternatives.tie", n=ties) if ties > 1 else "",
        say("alternatives.best_few", n=len(shown)) if len(shown) < n else "",
    )
    sides = ("left_weight", "right_weight") if trace.is_weighted else ("left", "right")
    cells = [[say(f"threshold_heading.{name}") for name in ("threshold", *sides)] + _headings(trace)]
    known = branch_counts(trial).sum(axis=0)
    for at in shown:
        counts = np.array([cuts.left[at], np.maximum(known - cuts.left[at], 0)])
        sizes = map(precise, counts.sum(axis=1).tolist())
        cells.append([threshold_at(cuts, at), *sizes, *split_scores(trace, counts, cuts.gains[at])])
    return [text, Tabular(cells)]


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
                cells.append([*branch_names(tried), *split_scores(trace, branch_counts(tried), split.gain)])
                passed_over |= split.gain > best.gain + TIE
    text = say("alternatives.subsets", n=len(codes), ways=len(cells) - 1)
    return [text, Tabular(cells), say("alternatives.too_small" if passed_over else "alternatives.best_subsets")]
