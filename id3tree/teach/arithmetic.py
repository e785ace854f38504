"""One feature's score at one node, with the sums written out."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.wording import number_text, printable
from ..export.phrases import branch_condition, category_text, cut_text, mean_text
from ..growth.settings import Branching
from ..information import ENTROPY
from ..search.groups import MOST_VALUES_TRIED
from ..search.trials import Thresholds, Trial, branch_summaries, with_split
from ..targets import ClassCounts, Summary
from ..tree import CategorySplit, Node, Stop, ThresholdSplit
from . import figures
from .document import Block, Equation, Tabular, by_columns, paragraph
from .figures import MOST_TERMS, any_size, bits, class_titles, fraction, precise, some, with_more, without_dust
from .trace import Trace

MOST_BRANCHES = 30
_MOST_VALUES_LISTED = 5  # which make 15 pairs of subsets
_MOST_BITS_COUNTED = 30  # a larger number of choices is given by its logarithm alone


def threshold_at(cuts: Thresholds, at: int) -> str:
    """For ordered categories, it is the last one on the left."""
    split = cuts.split(at)
    if split.is_on_missing:
        return say("alternatives.on_missing")
    if isinstance(split, ThresholdSplit):
        return cut_text(split, cuts.table.features[cuts.column])
    return category_text(split.groups[0][-1])


def branch_counts(trial: Trial) -> Array:
    """(branches, classes), of the rows that were scored."""
    assert trial.counts is not None
    return trial.counts


def branch_names(trial: Trial, most: int | None = None) -> list[str]:
    """One for each line of the trial's `counts`, or for the first `most`."""
    assert trial.split is not None
    branches = range(len(branch_counts(trial)))[:most]
    return [branch_condition(trial.feature, trial.split, at).short(60) for at in branches]


def unknown_weight(node: Node, trial: Trial) -> float:
    """Of the node's rows that the trial leaves out, because they have no value for its feature."""
    return without_dust(node.weight - branch_counts(trial).sum(), node.weight)


def node_impurity(trace: Trace, at: int) -> list[Block]:
    """The entropy, Gini index or error of a node's rows; or their mean and squared error. A pure node needs none."""
    node, rows = trace.grown.nodes[at], say("symbol.rows")
    if node.stop in (Stop.PURE, Stop.EMPTY):
        return []
    if trace.is_regression:
        return _mean_and_error(trace, at, rows, node.summary, slice(None))
    return [_impurity_of(trace, rows, node.counts)]


def _mean_and_error(trace: Trace, at: int, rows: str, summary: Summary, which: Array | slice) -> list[Block]:
    """For a node's rows, or those of them `which` take a branch. A few rows are added up one by one."""
    mean, error = mean_text(summary.by_number.mean, trace.grown), any_size(summary.loss)
    total = any_size(summary.by_number.mean * summary.weight)
    if trace.lists_rows and summary.rows <= MOST_TERMS:
        batch = trace.rows(at).alone()
        numbers = [figures.signed(number_text(y)) for y in trace.table.y[batch.row[which]]]
        times = [""] * len(numbers) if batch.weights is None else [f"{precise(w)} × " for w in batch.weights[which]]
        total = f"({' + '.join(w + y for w, y in zip(times, numbers))})"
        error = f"{' + '.join(f'{w}({y} − {figures.signed(mean)})²' for w, y in zip(times, numbers))} = {error}"
    return [
        Equation(say("symbol.mean", rows=rows), f"{total} / {precise(summary.weight)} = {mean}"),
        Equation(trace.term("symbol", rows=rows), error),
    ]


def _impurity_of(trace: Trace, rows: str, counts: Array) -> Equation:
    return figures.impurity_equation(trace.settings.impurity, trace.term("symbol", rows=rows), counts)


def summary_columns(trace: Trace, summaries: list[Summary]) -> list[list[str]]:
    """A heading, and then a line for each: its count of each class and their total, or its size and its mean."""
    total, shown = say("working.weight" if trace.is_weighted else "working.total"), summaries[:MOST_BRANCHES]
    if trace.is_regression:
        lines = ([precise(one.weight), mean_text(one.by_number.mean, trace.grown)] for one in shown)
        return [[total if trace.is_weighted else say("working.rows"), say("working.mean")], *lines]
    names, present = class_titles(trace.grown), np.sum([one.by_class.counts for one in summaries], axis=0).nonzero()[0]
    lines = ([*map(precise, one.by_class.counts[present].tolist()), precise(one.weight)] for one in shown)
    return [[*(names[at] for at in present), total], *lines]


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
    return with_more([[a, *b, c] for a, b, c in zip(first, summary_columns(trace, summaries), last)], len(summaries))


def scoring(trace: Trace, at: int, trial: Trial) -> list[Block]:
    """From the count table to the number that the criterion compares."""
    node, name = trace.grown.nodes[at], printable(trial.feature.name)
    blocks, steps = (_squared_errors if trace.is_regression else _impurities)(trace, at, trial)
    if trial.penalty:
        blocks.append(penalty(trace, node, trial))
        steps += f" − {trace.figure(trial.penalty)}"
    assert trial.split is not None
    gain = trial.candidate.gain if trial.candidate else trial.split.gain - trial.penalty
    blocks.append(Equation(trace.term("gain_symbol", name=name), f"{steps} = {trace.figure(gain)}"))
    if trial.candidate is None:
        return [*blocks, say("scoring.no_gain", name=name)]
    if (information := trial.candidate.split_information) is not None:  # the rows with no value are one more branch
        sizes = np.append(branch_counts(trial).sum(axis=1), unknown_weight(node, trial))
        blocks.append(figures.impurity_equation(ENTROPY, say("symbol.split_information", name=name), sizes))
        offset, ratio = trace.settings.ratio_offset, bits(trace.score(gain, information))
        below = f" / ({bits(information)} + {offset:g})" if offset else f"/{bits(information)}"
        symbol = say("symbol.score" if offset else "symbol.gain_ratio", name=name)
        blocks.append(Equation(symbol, f"{bits(gain)}{below} = {ratio}"))
    return blocks


def _impurities(trace: Trace, at: int, trial: Trial) -> tuple[list[Block], str]:
    """The working of each branch and of their weighted mean; and the sum that gives the gain."""
    node, name, impurity = trace.grown.nodes[at], printable(trial.feature.name), trace.settings.impurity
    counts, unknown = branch_counts(trial), unknown_weight(node, trial)
    sizes, impurities, rows = counts.sum(axis=1), impurity.of(counts.T), say("symbol.rows")
    blocks: list[Block] = []
    if unknown:
        rows = say("symbol.known")
        amounts = {"unknown": precise(unknown), "total": precise(node.weight)}
        blocks.append(say("scoring.missing", name=name, known=rows, **amounts))
        blocks.append(_impurity_of(trace, rows, counts.sum(axis=0)))
    names = branch_names(trial, MOST_BRANCHES)
    for branch in impurities[:MOST_BRANCHES].nonzero()[0][:MOST_TERMS].tolist():
        blocks.append(_impurity_of(trace, names[branch], counts[branch]))
    terms = (f"{fraction(size, sizes.sum())} × {bits(mixed) if mixed else 0}" for size, mixed in zip(sizes, impurities))
    after = bits(sizes @ impurities / sizes.sum())
    blocks.append(Equation(trace.term("after_symbol", rows=rows, name=name), f"{' + '.join(some(terms))} = {after}"))
    steps = f"{bits(float(impurity.of(counts.sum(axis=0))))} − {after}"
    return blocks, f"{fraction(sizes.sum(), node.weight)} × ({steps})" if unknown else steps


def _squared_errors(trace: Trace, at: int, trial: Trial) -> tuple[list[Block], str]:
    """The same for a target of numbers. Each branch has its own mean, and their squared errors simply add up."""
    assert trial.split is not None
    node, summaries, blocks = trace.grown.nodes[at], branch_summaries(trace.rows(at), trial.split), list[Block]()
    if trace.lists_rows and node.rows <= 2 * MOST_TERMS:  # for more rows, the table says enough
        values = trace.table.column(trial.column, trace.rows(at).alone().row)
        branches = np.array(list(map(trial.split.branch, values.tolist())))
        for branch, (name, summary) in enumerate(zip(branch_names(trial), summaries)):
            blocks += _mean_and_error(trace, at, name, summary, branches == branch) if summary.loss else []
    terms, after = " + ".join(any_size(one.loss) for one in summaries), any_size(sum(one.loss for one in summaries))
    symbol = trace.term("after_symbol", rows=say("symbol.rows"), name=printable(trial.feature.name))
    steps = f"({any_size(node.errors)} − {after}) / {precise(node.weight)}"
    return [*blocks, Equation(symbol, f"{terms} = {after}")], steps


def penalty(trace: Trace, node: Node, trial: Trial) -> Equation:
    """The bits needed to say which split was picked, for each row. For numbers, they inflate the error that is left."""
    cost, n = trial.choice_bits, precise(node.weight)
    choices = f"log₂ {round(2**cost):,}" if cost < _MOST_BITS_COUNTED else bits(cost)
    steps = f"({choices}) / {n} = "
    if trace.is_regression:
        assert trial.split is not None
        left = without_dust(node.errors - node.weight * trial.split.gain, node.errors)
        steps = f"{any_size(left)} / {n} × (4^(({choices}) / ({n} − ({choices}) − 1)) − 1) = "
        steps = steps if left and cost < 50 * (node.weight - cost - 1) else ""  # or else the search caps it
    return Equation(say("scoring.penalty", name=printable(trial.feature.name)), steps + trace.figure(trial.penalty))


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
    """For each split's (branches, classes) and gain. Books compare entropies by gain, but others by what is left."""
    impurity, after = trace.settings.impurity, [trace.term("after")]
    heading = heading or (say("alternatives.before_penalty") if trace.settings.choice_penalty else trace.term("gain"))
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
    n, best = len(cuts.gains), threshold_at(cuts, cuts.best)
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - node.summary.tie)
    shown = sorted(np.rint(-cuts.gains / (10 * node.summary.tie)).argsort(kind="stable")[:most].tolist())
    learns_missing = trial.missing_counts is not None
    text = paragraph(
        say("alternatives.each_side") if learns_missing else "",
        say("alternatives.thresholds", n=f"{n:,}", best=best),
        say("alternatives.tie", n=ties) if ties > 1 else "",
        say("alternatives.best_few", n=len(shown)) if len(shown) < n else "",
    )
    names, known, splits = [say("threshold_heading.threshold")], branch_counts(trial).sum(axis=0), []
    for at in shown:
        side = "alternatives.missing_above" if cuts.missing_side[at] else "alternatives.missing_below"
        name = threshold_at(cuts, at)
        names.append(say(side, cut=name) if learns_missing and not cuts.split(at).is_on_missing else name)
        splits.append((np.array([cuts.left[at], np.maximum(known - cuts.left[at], 0)]), cuts.gains.item(at)))
    left = [say("threshold_heading.left"), *(precise(counts[0].sum()) for counts, _ in splits)]
    right = [say("threshold_heading.right"), *(precise(counts[1].sum()) for counts, _ in splits)]
    return [text, by_columns([names, left, right, *gain_columns(trace, node, splits)])] if n > 1 else [text]


def _subsets(trace: Trace, at: int, trial: Trial) -> list[Block]:
    node, codes, best = trace.grown.nodes[at], trial.codes.tolist(), trial.split
    assert isinstance(best, CategorySplit)
    if len(codes) > _MOST_VALUES_LISTED:
        if np.count_nonzero(trial.value_counts.sum(axis=0)) <= 2:
            return [say("alternatives.by_mean" if trace.is_regression else "alternatives.sorted", n=f"{len(codes):,}")]
        if len(codes) > MOST_VALUES_TRIED:
            return [say("alternatives.approximate", n=f"{len(codes):,}")]
        return [say("alternatives.subsets", n=len(codes), ways=2 ** (len(codes) - 1) - 1)]

    names, splits = [[say("alternatives.one_side"), say("alternatives.other_side")]], []
    for size in range(1, len(codes) // 2 + 1):
        for subset in combinations(codes, size):
            if 2 * size < len(codes) or codes[0] in subset:  # or two halves would be listed twice
                split = replace(best, branch_of={code: int(code not in subset) for code in codes})
                tried = with_split(trace.rows(at), trial, split)
                names.append(branch_names(tried))
                splits.append((branch_counts(tried), split.gain))
    passed_over = any(gain > best.gain + node.summary.tie for _, gain in splits)
    text = say("alternatives.subsets", n=len(codes), ways=len(splits))
    table = by_columns([*zip(*names), *gain_columns(trace, node, splits)])
    return [text, table, say("alternatives.too_small" if passed_over else "alternatives.best_subsets")]
