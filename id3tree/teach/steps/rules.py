"""The working of rule post-pruning, which drops conditions from the rules of a finished tree."""

from collections.abc import Iterator

from ..._support.language import say
from ...pruning.pessimistic import estimated_errors
from ...rule_pruning.judge import Estimate
from ...rule_pruning.rule_set import RuleSet
from ..document import Block, Listing, Tabular, paragraph
from ..figures import LONGEST_NAME, bits, fraction, precise, with_more
from ..row_lists import MOST_ROWS
from ..trace import Trace
from .by_estimate import bound


def rule_steps(trace: Trace, most: int = MOST_ROWS) -> Iterator[tuple[str, list[Block]]]:
    """Rule post-pruning, as titles with their working: the method, each of the first rules, and those that are left."""
    rules = trace.rules
    if rules is None:
        return
    estimating = [say("rule_steps.by_training"), *bound(rules.confidence)] if rules.confidence else []
    shown = say("rule_steps.first", n=most) if len(rules.steps) > most else ""
    validating = "" if estimating else say("rule_steps.by_validation")
    weighted = say("rule_steps.weighted") if rules.has_weights or rules.has_costs else ""
    method = paragraph(say("rule_steps.method"), validating, weighted, shown)
    yield say("rule_steps.title"), [method, *estimating]

    headings = [say("rule_steps.without"), say("rule_steps.right"), say("rule_steps.accuracy")]
    if rules.confidence:
        headings.insert(2, "U(N, E)")
    for number, rounds in enumerate(rules.steps[:most], 1):
        blocks: list[Block] = []
        for rule, estimate, without, dropped in rounds:
            cells = [headings, [say("rule_steps.none"), *_cells(rules, estimate)]]
            cells += [[test.text(LONGEST_NAME), *_cells(rules, other)] for test, other in zip(rule.conditions, without)]
            verdict = say("rule_steps.stays" if without else "rule_steps.empty")
            if dropped is not None:
                verdict = say("rule_steps.dropped", condition=rule.conditions[dropped].text(LONGEST_NAME))
            blocks += [str(rule), Tabular(cells), verdict] if without else [verdict]
        yield say("rule_steps.rule", number=number), blocks

    cells = [[say("rule_steps.pruned"), say("rule_steps.accuracy"), say("rule_steps.saved")]]
    for rule, estimate in list(rules.ranked.items())[:MOST_ROWS]:
        saved = round(rules.saved[rule], 9) + 0  # without round-off, and with −0.0 as 0.0
        cells.append([str(rule), bits(estimate.accuracy), precise(saved)])
    yield say("rule_steps.order"), [say("rule_steps.ordering"), with_more(cells, len(rules.ranked))]
    yield say("rule_steps.final"), [Listing(rules.to_text())]


def _cells(rules: RuleSet, estimate: Estimate) -> list[str]:
    covered, right, accuracy = estimate
    errors = [bits(estimated_errors(covered, covered - right, rules.confidence))] if rules.confidence else []
    return [fraction(right, covered), *errors, bits(accuracy)]
