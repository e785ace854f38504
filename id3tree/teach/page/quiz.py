"""The questions of the lesson page's quiz. Each asks which split of a node is the best."""

import numpy as np

from ..._support.language import say
from ...export.standings import are_tied
from ...page.assets import Json
from ...search.best_split import average_gain
from ...search.trials import Trial
from .. import at_node
from ..figures import bits
from .panel import Panel

_MOST_OPTIONS = 6  # in a question


def question_at(panel: Panel) -> Json | None:
    """Which split of this node is best? None if no answer could be wrong, or a table is too long to show."""
    trace = panel.trace
    best_first = trace.best_first(panel.at, panel.tried)[:_MOST_OPTIONS]
    if any(len(at_node.branch_counts(trial)) > at_node.MOST_BRANCHES for trial in best_first):
        return None
    options = [_option(panel, trial, best_first[0]) for trial in panel.tried if trial in best_first]
    if len({option["right"] for option in options}) < 2:
        return None
    return {
        "node": panel.at,
        "where": at_node.path_to(trace.grown, panel.at),
        "asks": say("quiz_marking.question", measure=at_node.compared(trace)),
        "rules": _rules(panel),
        "options": options,
    }


def _rules(panel: Panel) -> list[str]:
    """The rules that affect the winner at this node. A reader needs them, besides the count tables, to answer."""
    settings = panel.trace.settings
    rules = []
    if panel.trace.is_regression:
        rules.append(say("quiz_rule.means"))
    if any(trial.penalty for trial in panel.tried):
        rules.append(say("quiz_rule.penalty"))
    if any(at_node.unknown_weight(panel.node, trial) for trial in panel.tried):
        rules.append(say("quiz_rule.missing_ratio" if settings.by_ratio else "quiz_rule.missing"))
    if settings.by_ratio and settings.ratio_offset:
        rules.append(say("quiz_rule.offset", offset=f"{settings.ratio_offset:g}"))
    if any(candidate.merit is None for candidate in panel.node.candidates):
        average = average_gain(np.array([candidate.gain for candidate in panel.node.candidates]))
        rules.append(say("quiz_rule.average", average=bits(float(average))))
    return rules


def _option(panel: Panel, pick: Trial, best: Trial) -> Json:
    figure = panel.trace.figure
    score = at_node.score(panel.trace, pick)
    top = at_node.score(panel.trace, best)
    if pick.candidate is None or pick.candidate.merit is None:
        verdict = "out"
    elif pick is best:
        verdict = "right"
    elif are_tied(panel.node, score, top) or figure(score) == figure(top):  # or alike to the digits that are shown
        verdict = "tied"
    else:
        verdict = "wrong"
    names = {"name": at_node.split_name(pick), "best": at_node.split_name(best)}
    figures = {"score": figure(score), "top": figure(top), "less": figure(top - score)}
    says = say(f"quiz_marking.{verdict}", measure=at_node.compared(panel.trace), **names, **figures)
    return {"trial": panel.trials.index(pick), "right": verdict in ("right", "tied"), "says": says}
