"""The working at one node: each feature's score with the sums written out, and then what was decided, and why."""

from dataclasses import replace
from itertools import combinations
from math import isclose

import numpy as np

from .._support.arrays import Array
from .._support.language import joined, say
from .._support.numbers import number_text
from .._support.text import printable
from ..export.phrases import branch_condition, category_text, cut_text, mean_text, prediction_text
from ..export.standings import are_tied, standings
from ..growth.rows import MOST_SHARES, shares
from ..growth.settings import Branching
from ..information import ENTROPY, TIE
from ..inputs.columns import MISSING
from ..inputs.features import Feature
from ..predict import predictor_of
from ..search.best_split import average_gain
from ..search.subsets import MOST_VALUES_TRIED
from ..search.trials import SkipReason, Thresholds, Trial, branch_summaries, with_split
from ..targets import ClassCounts, Summary
from ..tree import CategorySplit, Node, Stop, ThresholdSplit, Tree
from .figures import signed, impurity_equation
from .document import Block, Equation, Tabular, by_columns, paragraph
from .figures import (
    MOST_TERMS,
    any_size,
    bits,
    class_counts,
    class_titles,
    feature_list,
    fraction,
    part_of_row,
    precise,
    some,
    with_more,
    without_dust,
)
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
    node = trace.grown.nodes[at]
    rows = say("symbol.rows")
    if node.stop in (Stop.PURE, Stop.EMPTY):
        return []
    if trace.is_regression:
        return _mean_and_error(trace, at, rows, node.summary, slice(None))
    return [_impurity_of(trace, rows, node.counts)]


def _mean_and_error(trace: Trace, at: int, rows: str, summary: Summary, which: Array | slice) -> list[Block]:
    """For a node's rows, or those of them `which` take a branch. A few rows are added up one by one."""
    mean = mean_text(summary.by_number.mean, trace.grown)
    error = any_size(summary.loss)
    total = any_size(summary.by_number.mean * summary.weight)
    if trace.lists_rows and summary.rows <= MOST_TERMS:
        batch = trace.rows(at).alone()
        numbers = [signed(number_text(y)) for y in trace.table.y[batch.row[which]]]
        times = [""] * len(numbers) if batch.weights is None else [f"{precise(w)} × " for w in batch.weights[which]]
        total = f"({' + '.join(w + y for w, y in zip(times, numbers))})"
        error = f"{' + '.join(f'{w}({y} − {signed(mean)})²' for w, y in zip(times, numbers))} = {error}"
    return [
        Equation(say("symbol.mean", rows=rows), f"{total} / {precise(summary.weight)} = {mean}"),
        Equation(trace.term("symbol", rows=rows), error),
    ]


def _impurity_of(trace: Trace, rows: str, counts: Array) -> Equation:
    return impurity_equation(trace.settings.impurity, trace.term("symbol", rows=rows), counts)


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
    node = trace.grown.nodes[at]
    name = printable(trial.feature.name)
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
        blocks.append(impurity_equation(ENTROPY, say("symbol.split_information", name=name), sizes))
        offset = trace.settings.ratio_offset
        ratio = bits(trace.score(gain, information))
        below = f" / ({bits(information)} + {offset:g})" if offset else f"/{bits(information)}"
        symbol = say("symbol.score" if offset else "symbol.gain_ratio", name=name)
        blocks.append(Equation(symbol, f"{bits(gain)}{below} = {ratio}"))
    return blocks


def _impurities(trace: Trace, at: int, trial: Trial) -> tuple[list[Block], str]:
    """The working of each branch and of their weighted mean; and the sum that gives the gain."""
    node = trace.grown.nodes[at]
    name = printable(trial.feature.name)
    impurity = trace.settings.impurity
    counts = branch_counts(trial)
    unknown = unknown_weight(node, trial)
    sizes = counts.sum(axis=1)
    impurities = impurity.of(counts.T)
    rows = say("symbol.rows")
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
    node = trace.grown.nodes[at]
    summaries = branch_summaries(trace.rows(at), trial.split)
    blocks = list[Block]()
    if trace.lists_rows and node.rows <= 2 * MOST_TERMS:  # for more rows, the table says enough
        values = trace.table.column(trial.column, trace.rows(at).alone().row)
        branches = np.array(list(map(trial.split.branch, values.tolist())))
        for branch, (name, summary) in enumerate(zip(branch_names(trial), summaries)):
            blocks += _mean_and_error(trace, at, name, summary, branches == branch) if summary.loss else []
    terms = " + ".join(any_size(one.loss) for one in summaries)
    after = any_size(sum(one.loss for one in summaries))
    symbol = trace.term("after_symbol", rows=say("symbol.rows"), name=printable(trial.feature.name))
    steps = f"({any_size(node.errors)} − {after}) / {precise(node.weight)}"
    return [*blocks, Equation(symbol, f"{terms} = {after}")], steps


def penalty(trace: Trace, node: Node, trial: Trial) -> Equation:
    """The bits needed to say which split was picked, for each row. For numbers, they inflate the error that is left."""
    cost = trial.choice_bits
    n = precise(node.weight)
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
    impurity = trace.settings.impurity
    after = [trace.term("after")]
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
    n = len(cuts.gains)
    best = threshold_at(cuts, cuts.best)
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - node.summary.tie)
    shown = sorted(np.rint(-cuts.gains / (10 * node.summary.tie)).argsort(kind="stable")[:most].tolist())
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
        splits.append((np.array([cuts.left[at], np.maximum(known - cuts.left[at], 0)]), cuts.gains.item(at)))
    left = [say("threshold_heading.left"), *(precise(counts[0].sum()) for counts, _ in splits)]
    right = [say("threshold_heading.right"), *(precise(counts[1].sum()) for counts, _ in splits)]
    return [text, by_columns([names, left, right, *gain_columns(trace, node, splits)])] if n > 1 else [text]


def _subsets(trace: Trace, at: int, trial: Trial) -> list[Block]:
    node = trace.grown.nodes[at]
    codes = trial.codes.tolist()
    best = trial.split
    assert isinstance(best, CategorySplit)
    if len(codes) > _MOST_VALUES_LISTED:
        if np.count_nonzero(trial.value_counts.sum(axis=0)) <= 2:
            return [say("alternatives.by_mean" if trace.is_regression else "alternatives.sorted", n=f"{len(codes):,}")]
        if len(codes) > MOST_VALUES_TRIED:
            return [say("alternatives.approximate", n=f"{len(codes):,}")]
        return [say("alternatives.subsets", n=len(codes), ways=2 ** (len(codes) - 1) - 1)]

    names = [[say("alternatives.one_side"), say("alternatives.other_side")]]
    splits = []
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



_MOST_CONDITIONS = 5


def path_to(tree: Tree, at: int) -> str:
    """The last few conditions that lead to a node, as training applied them."""
    conditions: list[str] = []
    while at and len(conditions) < _MOST_CONDITIONS:
        parent = tree.parents[at]
        conditions.append(branch_text(tree, parent, at - parent.branches[0].number))
        at = parent.number
    if at:
        conditions.append("…")
    return say("working.comma").join(reversed(conditions)) or say("at_node.all_rows")


def branch_text(tree: Tree, node: Node, branch: int) -> str:
    assert node.split is not None
    return branch_condition(tree.features[node.split.column], node.split, branch).text(40)


def contents(node: Node, names: list[str]) -> str:
    """A node's rows of each class; and their weights, if those are other figures. For numbers, only how many."""
    if not node.rows:
        return say("at_node.no_rows")
    if not names:
        weight = "" if isclose(node.weight, node.rows) else say("at_node.weight_alone", weight=precise(node.weight))
        return paragraph(say("at_node.rows_alone", n=precise(node.rows)), weight)
    rows = say("at_node.rows", n=precise(node.rows), counts=class_counts(names, node.class_rows))
    if node.counts is node.class_rows or np.allclose(node.counts, node.class_rows, 1e-9, 0):
        return rows
    return paragraph(rows, say("at_node.weight", weight=precise(node.weight), counts=class_counts(names, node.counts)))


def why_a_leaf(trace: Trace, node: Node, reason: str = "") -> str:
    """Why it stops, and why it predicts what it does."""
    assert node.stop is not None
    return paragraph(say("at_leaf.because", reason=reason or node.stop.reason), _why_it_predicts(trace, node))


def _why_it_predicts(trace: Trace, node: Node) -> str:
    """A leaf of the final tree may go by a cut-off, or lean on its parent. Any other goes by its own rows alone."""
    tree = trace.final
    leaf = trace.final_leaves.get(node.origin)
    if trace.is_regression:
        mean = mean_text(node.mean, tree)
        predicted = prediction_text(tree, leaf or node)
        return say("at_leaf.shrunk" if leaf and mean != predicted else "at_leaf.mean", mean=mean, predicted=predicted)
    names = class_titles(tree)
    tied = (node.counts >= node.counts.max() - TIE * node.weight).nonzero()[0]
    if leaf and tree.cutoff is not None and tree.positive is not None:
        p = bits(predictor_of(tree).probabilities[leaf.number, tree.positive])
        key = "at_leaf.reaches_cutoff" if leaf.label == tree.positive else "at_leaf.below_cutoff"
        return say(key, positive=names[tree.positive], p=p, cutoff=f"{tree.cutoff:.4g}", label=names[leaf.label])
    if leaf and tree.shrinkage and tied.tolist() != [leaf.label]:
        return say("at_leaf.most_probable", label=names[leaf.label])
    preferred = trace.training.params["prefer"] is not None and node.label == trace.settings.preferred_class
    if node.stop in (Stop.PURE, Stop.EMPTY):
        key = "at_leaf.predicts"
    elif len(tied) == 1:
        key = "at_leaf.majority"
    else:
        key = "at_leaf.preferred" if preferred or node.label != tied[0] else "at_leaf.first_tied"
    return say(key, label=names[node.label])


def compared(trace: Trace) -> str:
    """The name of the number that picks the winner."""
    if not trace.settings.by_ratio:
        return trace.term("gain")
    return say("choosing.score" if trace.settings.ratio_offset else "choosing.gain_ratio")


def scoreboard(trace: Trace, at: int, trials: list[Trial]) -> Tabular:
    """A line for each trial, with every figure on the way to the last column, which is what is compared."""
    has_penalty = any(trial.penalty for trial in trials)
    splits = [(branch_counts(trial), trial.split.gain) for trial in trials if trial.split]
    columns = [[say("choosing.feature"), *map(split_name, trials)]]
    columns += gain_columns(trace, trace.grown.nodes[at], splits, "" if has_penalty else trace.term("gain"))
    if has_penalty:
        columns.append([say("choosing.penalty"), *(trace.figure(trial.penalty) for trial in trials)])
        columns.append([trace.term("gain"), *(trace.figure(t.candidate.gain) if t.candidate else "-" for t in trials)])
    if trace.settings.by_ratio:
        information = (bits(t.candidate.split_information or 0) if t.candidate else "-" for t in trials)
        columns.append([say("choosing.split_information"), *information])
        columns.append([compared(trace), *(bits(score(trace, t)) if t.candidate else "-" for t in trials)])
    return by_columns(columns)


def score(trace: Trace, trial: Trial) -> float:
    """What the criterion compares, or 0 for a feature that is no candidate."""
    return trace.score(trial.candidate.gain, trial.candidate.split_information) if trial.candidate else 0.0


def split_name(trial: Trial) -> str:
    """The feature, with its threshold or the smaller of its two subsets."""
    split = trial.split
    name = printable(trial.feature.name)
    if not isinstance(split, CategorySplit):
        return f"{name} {branch_names(trial)[0]}"
    if len(split.groups) != 2 or len(split.branch_of) == 2:
        return name
    return branch_condition(trial.feature, split, int(len(split.groups[1]) < len(split.groups[0]))).text(40)


def not_candidates(skipped: dict[SkipReason, list[Feature]]) -> list[Block]:
    names = {reason: feature_list((feature.name for feature in found), "or") for reason, found in skipped.items()}
    return [say(f"skipped.{reason}", names=listed) for reason, listed in names.items()]


def choice(trace: Trace, at: int, trials: list[Trial]) -> list[Block]:
    """Which split was made and why, and where the rows with no value for it go."""
    node = trace.grown.nodes[at]
    made = trace.trial_made(at, trials)
    assert node.split is not None
    rule = ""
    if weak := [candidate.feature for candidate in node.candidates if candidate.merit is None]:
        average = bits(float(average_gain(np.array([candidate.gain for candidate in node.candidates]))))
        rule = say("choosing.below_average", average=average, names=feature_list(weak))
    best = trace.best_first(at, trials)[0]
    (_, tied, rival) = standings(node)
    own = score(trace, made)
    top = score(trace, best)
    words = {"name": printable(made.feature.name), "measure": compared(trace), "score": trace.figure(own)}
    words |= {"split": split_name(made), "best": split_name(best), "top": trace.figure(top)}
    if node.split.chosen:
        is_best = best.candidate is None or are_tied(node, own, top)
        why = say("choosing.chosen_is_best" if is_best else "choosing.chosen_instead", **words)
    elif best.candidate and best is not made:  # only looking ahead passes over the best
        why = say("choosing.overruled", **words)
    elif tied:
        why = say("choosing.tie", names=feature_list([made.feature.name, *(c.feature for c in tied)]), **words)
    elif rival:
        second = trace.figure(rival.merit or 0)
        why = say("choosing.ahead", rival=feature_list([rival.feature]), rival_score=second, **words)
    else:
        why = say("choosing.alone", **words)
    gains_nothing = "" if own or node.split.chosen else say("choosing.gains_nothing")
    return [paragraph(rule, why, gains_nothing), *sharing(trace, at, made)]


def branch_table(trace: Trace, at: int) -> Tabular:
    """What each branch of a node's split receives, parts of rows included. A pure leaf needs no more than this."""
    node = trace.grown.nodes[at]
    counts = summary_columns(trace, [child.summary for child in node.branches])
    cells = [[say("at_node.branch"), say("at_node.node"), *counts[0], say("at_node.next")]]
    for branch, child in enumerate(node.branches[:MOST_BRANCHES]):
        label = prediction_text(trace.final, trace.final_leaves.get(child.number, child))
        then = say("at_node.pure_leaf", label=label) if child.stop is Stop.PURE else say("at_node.see_below")
        cells.append([branch_text(trace.grown, node, branch), str(child.number), *counts[branch + 1], then])
    return with_more(cells, len(node.branches))


def sharing(trace: Trace, at: int, made: Trial) -> list[Block]:
    """Where a split sends the training rows that have no value for its feature: to one side, or to each in part."""
    if (split := made.split) and split.learns_missing and not split.is_on_missing:
        other = with_split(trace.rows(at), made, other_split := replace(split, default=1 - split.default))
        sides = {"branch": branch_names(made)[split.default], "other": branch_names(other)[other_split.default]}
        gains = {"gain": trace.figure(split.gain), "other_gain": trace.figure(other_split.gain)}
        return [say("sharing.learned", name=printable(made.feature.name), measure=trace.term("gain"), **sides, **gains)]
    if not unknown_weight(trace.grown.nodes[at], made):
        return []
    sizes = branch_counts(made).sum(axis=1)
    share = shares(sizes, np.array([0, len(sizes)]))
    names = branch_names(made)
    whole = np.allclose(sizes, sizes.round(), 1e-12, 0)  # then 5/15 shows where it comes from, and 1/3 would not
    parts = []
    for branch in share.nonzero()[0].tolist():
        part = fraction(sizes[branch], sizes[share > 0].sum()) if whole else part_of_row(share[branch])
        parts.append(say("sharing.part", share=part, branch=names[branch]))
    sentences = [say("sharing.rule", name=printable(made.feature.name), parts=joined(parts))]
    if len(sizes) > MOST_SHARES:
        sentences.append(say("sharing.heaviest_only", n=MOST_SHARES))
    (rows, held) = trace.rows_at(at)
    least = trace.settings.smallest_to_share or 0
    if (held[trace.table.codes[made.column, rows] == MISSING] < least - TIE).any():
        sentences.append(say("sharing.too_small", least=f"{least:g}"))
    return [paragraph(*sentences)]
