"""The caption of a split's slide: how every feature scored, and why this one was taken."""

from ..._support.language import say
from ..._support.wording import printable, shortened
from ...search.trials import Trial
from .. import decisions
from ..blocks import Block
from ..growth import Growth

_MOST_IN_A_TABLE = 10
_MOST_FEATURES = 60


def gains(growth: Growth, at: int) -> list[Block]:
    """A table, as in the worked solution, or else a list that can wrap. Either has the best first."""
    trials, excused = growth.trials(at)
    ranked = sorted(trials, key=lambda trial: -round(decisions.score(growth, trial), 10))
    scores = decisions.scoreboard(growth, ranked) if len(ranked) <= _MOST_IN_A_TABLE else _listed(growth, ranked)
    return [scores, *decisions.choice(growth, at, trials), *decisions.not_candidates(excused)]


def _listed(growth: Growth, ranked: list[Trial]) -> str:
    by_ratio, entries = growth.rules.by_ratio, []
    for trial in ranked[:_MOST_FEATURES]:
        name, gain = shortened(printable(trial.feature.name), 20), trial.candidate.gain if trial.candidate else 0
        entries.append(
            f"{name} {gain:.3f} ({decisions.score(growth, trial):.3f})" if by_ratio else f"{name} {gain:.3f}"
        )
    if len(ranked) > _MOST_FEATURES:
        entries.append(say("slide.more_features", n=f"{len(ranked) - _MOST_FEATURES:,}"))
    key = "slide.every_gain_and_ratio" if by_ratio else "slide.every_gain"
    return say(key, measure=decisions.compared(growth), scores=say("joined.comma").join(entries))
