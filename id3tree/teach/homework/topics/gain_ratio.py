"""The topic "gain-ratio": choose a root, on a table where plain gain would choose another."""

from ...._support.language import say
from ..stories import Problem, branches_on
from ..worksheet import MARGIN, Worksheet, entropy
from .shared import ask_entropy

_LEAST_SPLIT_INFORMATION = 0.85  # dividing by less would magnify the rounding of the gain


def work_gain_ratio(sheet: Worksheet, problem: Problem) -> None:
    before = ask_entropy(sheet, problem)
    gains = {}
    ratios = {}
    for name in problem.features:
        gains[name] = gain = sheet.gain(say("ask.gain", feature=name), before, branches_on(name, problem.rows), {})
        information = sheet.entropy(say("ask.split_information", feature=name), entropy(problem.rows, name))
        sheet.require(gain > 0 and information >= _LEAST_SPLIT_INFORMATION)
        mistakes = {"not_divided": gain, "upside_down": _divided(information, gain)}
        ratios[name] = sheet.figure(
            say("ask.gain_ratio", feature=name), _divided(gain, information), mistakes, derived=True
        )
    sheet.require_weighting_matters()
    by_gain = sheet.leaders(gains)
    root = sheet.choice(say("ask.root"), ratios, list(ratios), [("by_gain", name) for name in by_gain])
    sheet.require(root not in by_gain)
    # C4.5 passes over a feature of below-average gain, and some books do not. Here both choose alike.
    sheet.require(gains[root] >= sum(gains.values()) / len(gains) + MARGIN)


def _divided(top: float, bottom: float) -> float:
    """The figures may be a student's own, and so may be 0."""
    return top / bottom if bottom else 0.0
