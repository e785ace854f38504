"""Rule post-pruning: each rule's conditions are dropped one at a time, and then the rules are put in order."""

from collections.abc import Iterator

from ..._support.language import say
from ...export.rule_pruning import Estimate, RuleSet
from ...pruning.pessimistic import estimated_errors
from ..document import Block, Listing, Tabular, paragraph
from ..figures import bits, fraction, precise, with_more
from ..listings import MOST_ROWS
from ..trace import Trace
from .by_estimate import bound


def rule_steps(trace: Trace) -> Iterator[tuple[str, list[Block]]]:
    """A title and its working: for the method, for each of the first rules, and for those that are left."""
    if (rules := trace.rules) is None:
        return
    estimating = [say("rule_steps.by_training"), *bound(trace, rules.confidence)] if rules.confidence else []
    shown = say("rule_steps.first", n=MOST_ROWS) if len(rules.steps) > MOST_ROWS else ""
    method = paragraph(say("rule_steps.method"), "" if estimating else say("rule_steps.by_validation"), shown)
    yield say("rule_steps.title"), [method, *estimating]

    for number, rounds in enumerate(rules.steps[:MOST_ROWS], 1):
        blocks: list[Block] = []
        for rule, estimate, without, dropped in rounds:
            cells = [[say("rule_steps.without"), *_headings(rules)], [say("rule_steps.none"), *_cells(rules, estimate)]]
            cells += [[test.text(40), *_cells(rules, other)] for test, other in zip(rule.conditions, without)]
            verdict = say("rule_steps.stays" if without else "rule_steps.empty")
            if dropped is not None:
                verdict = say("rule_steps.dropped", condition=rule.conditions[dropped].text(40))
            blocks += [str(rule), Tabular(cells), verdict] if without else [verdict]
        yield say("rule_steps.rule", number=number), blocks

    cells = [[say("rule_steps.pruned"), say("rule_steps.accuracy"), say("rule_steps.saved")]]
    for rule, estimate in list(rules.ranked.items())[:MOST_ROWS]:
        cells.append([str(rule), bits(estimate.accuracy), precise(round(rules.saved[rule], 9) + 0)])
    yield say("rule_steps.order"), [say("rule_steps.ordering"), with_more(cells, len(rules.ranked))]
    yield say("rule_steps.final"), [Listing(rules.to_text())]


def _headings(rules: RuleSet) -> list[str]:
    return [say("rule_steps.right"), *(["U(N, E)"] if rules.confidence else []), say("rule_steps.accuracy")]


def _cells(rules: RuleSet, estimate: Estimate) -> list[str]:
    covered, right, accuracy = estimate
    errors = [bits(estimated_errors(covered, covered - right, rules.confidence))] if rules.confidence else []
    return [fraction(right, covered), *errors, bits(accuracy)]
