"""The sums behind one feature's score, written out: the impurity before and after the split, and the gain."""

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.text import printable
from ...export.phrases import mean_text
from ...information import ENTROPY
from ...search.penalty import LARGEST_POWER
from ...search.trials import Trial, branch_summaries
from ...targets import Summary
from ...tree import Node, Stop
from ..document import Block, Equation
from ..figures import (
    MOST_DIGITS,
    MOST_TERMS,
    any_size,
    bits,
    fraction,
    impurity_equation,
    precise,
    signed,
    significant,
    some,
    without_dust,
)
from ..trace import Trace
from .branches import MOST_BRANCHES, branch_counts, branch_names, sum_names, unknown_weight
from .squares import LEAST_DIGITS, origin_at, sums_of

_MOST_BITS_COUNTED = 30  # a larger number of choices is given by its logarithm alone


def node_impurity(trace: Trace, at: int) -> list[Block]:
    """The entropy, Gini index or error of a node's rows; or their sums and squared error. A pure node needs none."""
    node = trace.grown.nodes[at]
    rows = say("symbol.rows")
    if node.stop in (Stop.PURE, Stop.EMPTY):
        return []
    if not trace.is_regression:
        return [_impurity_of(trace, rows, node.counts)]
    origin = origin_at(node)
    _, total, squares = map(Equation, sum_names(trace), sums_of(node.summary, origin))
    shifted: list[Block] = [say("at_node.origin", origin=significant(origin, MOST_DIGITS))] if origin else []
    return [
        *shifted,
        total,
        squares,
        _mean(trace, at, rows, node.summary),
        _squared_error(trace, at, rows, node.summary),
    ]


def _mean(trace: Trace, at: int, rows: str, summary: Summary, which: Array | slice = slice(None)) -> Equation:
    """For a node's rows, or those of them `which` take a branch. A few rows are added up one by one."""
    origin = origin_at(trace.grown.nodes[at])
    n, total, _ = sums_of(summary, origin)
    if trace.lists_rows and summary.rows <= MOST_TERMS:
        batch = trace.rows(at).alone()
        terms = [signed(significant(y - origin, LEAST_DIGITS)) for y in trace.table.y[batch.row[which]]]
        if batch.weights is not None:
            terms = [f"{precise(weight)} × {y}" for weight, y in zip(batch.weights[which], terms)]
        total = f"({' + '.join(terms)})"
    start = f"{significant(origin, MOST_DIGITS)} + " if origin else ""
    mean = mean_text(summary.by_number.mean, trace.grown)
    return Equation(say("symbol.mean", rows=rows), f"{start}{signed(total)} / {n} = {mean}")


def _squared_error(trace: Trace, at: int, rows: str, summary: Summary) -> Equation:
    n, total, squares = sums_of(summary, origin_at(trace.grown.nodes[at]))
    squared = f"{total}²" if total.replace(",", "").replace(".", "").isdigit() else f"({total})²"
    return Equation(trace.term("symbol", rows=rows), f"{squares} − {squared} / {n} = {any_size(summary.loss)}")


def _impurity_of(trace: Trace, rows: str, counts: Array) -> Equation:
    return impurity_equation(trace.settings.impurity, trace.term("symbol", rows=rows), counts)


def scoring(trace: Trace, at: int, trial: Trial) -> list[Block]:
    """From the count table to the number that the criterion compares."""
    node = trace.grown.nodes[at]
    name = printable(trial.feature.name)
    blocks, steps = _squared_errors(trace, at, trial) if trace.is_regression else _impurities(trace, at, trial)
    if trial.penalty:
        blocks.append(penalty(trace, node, trial))
        steps += f" − {trace.figure(trial.penalty)}"
    assert trial.split is not None
    gain = trial.candidate.gain if trial.candidate else trial.split.gain - trial.penalty
    blocks.append(Equation(trace.term("gain_symbol", name=name), f"{steps} = {trace.figure(gain)}"))
    if trial.candidate is None:
        return [*blocks, say("scoring.no_gain", name=name)]
    information = trial.candidate.split_information
    if information is not None:
        # In the split information, the rows with no value count as one more branch.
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
    mixed_branches = np.flatnonzero(impurities[:MOST_BRANCHES]).tolist()  # a pure branch needs no working
    for branch in mixed_branches[:MOST_TERMS]:
        blocks.append(_impurity_of(trace, names[branch], counts[branch]))
    terms = (f"{fraction(size, sizes.sum())} × {bits(mixed) if mixed else 0}" for size, mixed in zip(sizes, impurities))
    after = bits(sizes @ impurities / sizes.sum())
    blocks.append(Equation(trace.term("after_symbol", rows=rows, name=name), f"{' + '.join(some(terms))} = {after}"))
    steps = f"{bits(float(impurity.of(counts.sum(axis=0))))} − {after}"
    if unknown:  # the gain is scaled by the share of the rows that have a value
        steps = f"{fraction(sizes.sum(), node.weight)} × ({steps})"
    return blocks, steps


def _squared_errors(trace: Trace, at: int, trial: Trial) -> tuple[list[Block], str]:
    """The same for a target of numbers. Each branch has its own mean, and their squared errors simply add up."""
    assert trial.split is not None
    node = trace.grown.nodes[at]
    summaries = branch_summaries(trace.rows(at), trial.split)
    blocks = list[Block]()
    for branch, (name, summary) in enumerate(zip(branch_names(trial), summaries)):
        if not summary.loss:  # a pure branch needs no working
            continue
        if trace.lists_rows and node.rows <= 2 * MOST_TERMS:  # for more rows, the table's mean says enough
            values = trace.table.column(trial.column, trace.rows(at).alone().row)
            branches = np.array(list(map(trial.split.branch, values.tolist())))
            blocks.append(_mean(trace, at, name, summary, branches == branch))
        blocks.append(_squared_error(trace, at, name, summary))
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
        is_capped = cost >= LARGEST_POWER * (node.weight - cost - 1)
        if left and not is_capped:
            steps = f"{any_size(left)} / {n} × (4^(({choices}) / ({n} − ({choices}) − 1)) − 1) = "
        else:
            steps = ""
    return Equation(say("scoring.penalty", name=printable(trial.feature.name)), steps + trace.figure(trial.penalty))
