"""The lesson's questions: which split of a node is best?"""

from ..._support.language import say
from ...information import TIE
from ...search.trials import Trial
from .. import decisions
from ..figures import bits
from . import Json
from .working import Working, rank, score_of

MOST_OPTIONS = 6


def question(working: Working) -> Json | None:
    """None if no answer could be wrong."""
    ranked = sorted(working.tried, key=lambda trial: rank(trial.candidate))[:MOST_OPTIONS]
    options = [trial for trial in working.tried if trial in ranked]
    if not ranked or not _competes(ranked[0]) or all(_is_right(working, trial, ranked[0]) for trial in options):
        return None
    return {
        "node": working.at,
        "where": decisions.path_to(working.trace.grown, working.at),
        "asks": say("quiz_marking.question", measure=decisions.compared(working.trace)),
        "options": [
            {
                "trial": working.trials.index(trial),
                "right": _is_right(working, trial, ranked[0]),
                "says": _marking(working, trial, ranked[0]),
            }
            for trial in options
        ],
    }


def _competes(trial: Trial) -> bool:
    return trial.candidate is not None and trial.candidate.merit is not None


def _is_right(working: Working, pick: Trial, best: Trial) -> bool:
    return _competes(pick) and score_of(working.trace, pick) >= score_of(working.trace, best) - TIE


def _marking(working: Working, pick: Trial, best: Trial) -> str:
    score, top = score_of(working.trace, pick), score_of(working.trace, best)
    if _is_right(working, pick, best):
        key = "quiz_marking.right" if pick is best else "quiz_marking.tied"
    else:
        key = "quiz_marking.wrong" if _competes(pick) else "quiz_marking.out"
    names = {"name": decisions.split_name(pick), "best": decisions.split_name(best)}
    figures = {"score": bits(score), "top": bits(top), "gap": bits(top - score)}
    return say(key, measure=decisions.compared(working.trace), **names, **figures)
