"""Which split a node got and why, and what each of its branches receives."""

from dataclasses import replace

import numpy as np

from ..._support.language import joined, say
from ..._support.text import printable
from ...export.phrases import prediction_text
from ...export.standings import are_tied, standings
from ...growth.missing import MOST_SHARES, shares
from ...information import TIE
from ...inputs.columns import MISSING
from ...inputs.features import Feature
from ...search.best_split import average_gain
from ...search.trials import SkipReason, Trial, with_split
from ...tree import Stop
from ..document import Block, Tabular, by_columns, paragraph
from ..figures import (
    bits,
    feature_list,
    fraction,
    part_of_row,
    with_more,
)
from ..trace import Trace
from .branches import (
    MOST_BRANCHES,
    branch_counts,
    branch_names,
    split_name,
    summary_columns,
    unknown_weight,
)
from .description import branch_text
from .splits_tried import gain_columns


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
    candidates = [trial.candidate for trial in trials]  # None for a feature that has no score
    if has_penalty:
        penalties = [trace.figure(trial.penalty) for trial in trials]
        gains = [trace.figure(candidate.gain) if candidate else "-" for candidate in candidates]
        columns += [[say("choosing.penalty"), *penalties], [trace.term("gain"), *gains]]
    if trace.settings.by_ratio:
        information = [bits(candidate.split_information or 0) if candidate else "-" for candidate in candidates]
        ratios = [bits(score(trace, trial)) if trial.candidate else "-" for trial in trials]
        columns += [[say("choosing.split_information"), *information], [compared(trace), *ratios]]
    return by_columns(columns)


def score(trace: Trace, trial: Trial) -> float:
    """What the criterion compares, or 0 for a feature that is no candidate."""
    return trace.score(trial.candidate.gain, trial.candidate.split_information) if trial.candidate else 0.0


def not_candidates(skipped: dict[SkipReason, list[Feature]]) -> list[Block]:
    """A sentence for each reason why some features offer no split."""
    sentences: list[Block] = []
    for reason, features in skipped.items():
        names = feature_list([feature.name for feature in features], "or")
        sentences.append(say(f"skipped.{reason}", names=names))
    return sentences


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
    split = made.split
    if split and split.learns_missing and not split.is_on_missing:
        other_split = replace(split, default=1 - split.default)  # the same split, with those rows on the other side
        other = with_split(trace.rows(at), made, other_split)
        sides = {"branch": branch_names(made)[split.default], "other": branch_names(other)[other_split.default]}
        gains = {"gain": trace.figure(split.gain), "other_gain": trace.figure(other_split.gain)}
        return [say("sharing.learned", name=printable(made.feature.name), measure=trace.term("gain"), **sides, **gains)]
    if not unknown_weight(trace.grown.nodes[at], made):
        return []
    sizes = branch_counts(made).sum(axis=1)
    share = shares(sizes, np.array([0, len(sizes)]))
    names = branch_names(made)
    # With whole rows, write 5/15 and not 1/3, so that the reader sees which counts the share comes from.
    whole = np.allclose(sizes, sizes.round(), rtol=1e-12, atol=0)
    parts = []
    for branch in share.nonzero()[0].tolist():
        part = fraction(sizes[branch], sizes[share > 0].sum()) if whole else part_of_row(share[branch])
        parts.append(say("sharing.part", share=part, branch=names[branch]))
    sentences = [say("sharing.rule", name=printable(made.feature.name), parts=joined(parts))]
    if len(sizes) > MOST_SHARES:
        sentences.append(say("sharing.heaviest_only", n=MOST_SHARES))
    rows, held = trace.rows_at(at)
    least = trace.settings.smallest_to_share
    is_missing = trace.table.codes[made.column, rows] == MISSING
    if (held[is_missing] < least - TIE).any():
        sentences.append(say("sharing.too_small", least=f"{least:g}"))
    return [paragraph(*sentences)]
