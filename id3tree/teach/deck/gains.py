"""The caption of a split's slide: how every feature scored, and why this one was taken."""

from ..._support.language import say
from ..._support.wording import printable, shortened
from ...search.trials import Trial
from .. import decisions
from ..blocks import Block
from ..trace import Trace

_MOST_IN_A_TABLE = 10
_MOST_FEATURES = 60


def gains(trace: Trace, at: int) -> list[Block]:
    """A table, as in the worked solution, or else a list that can wrap. Either has the best first."""
    trials, skipped = trace.trials(at)
    ranked = sorted(trials, key=lambda trial: -round(decisions.score(trace, trial), 10))
    scores = decisions.scoreboard(trace, ranked) if len(ranked) <= _MOST_IN_A_TABLE else _listed(trace, ranked)
    return [scores, *decisions.choice(trace, at, trials), *decisions.not_candidates(skipped)]


def _listed(trace: Trace, ranked: list[Trial]) -> str:
    by_ratio, entries = trace.settings.by_ratio, []
    for trial in ranked[:_MOST_FEATURES]:
        name, gain = shortened(printable(trial.feature.name), 20), trial.candidate.gain if trial.candidate else 0
        entries.append(f"{name} {gain:.3f} ({decisions.score(trace, trial):.3f})" if by_ratio else f"{name} {gain:.3f}")
    if len(ranked) > _MOST_FEATURES:
        entries.append(say("slide.more_features", n=f"{len(ranked) - _MOST_FEATURES:,}"))
    key = "slide.every_gain_and_ratio" if by_ratio else "slide.every_gain"
    return say(key, measure=decisions.compared(trace), scores=say("joined.comma").join(entries))
