"""Questions, and the steps of working that the topics share.

A step works a figure out as a student would, and notes what the usual mistakes would give instead. A table is set only
if those figures lie far enough apart to be marked fairly.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np

from ..._support.language import say
from ..._support.numbers import number_text
from ...information import IMPURITIES, TIE
from ..document import Block
from ..figures import bits
from .stories import TARGET, Row, branches_on, described, rows_with

# Rounding every step to three decimals moves an answer by less than this. The tests work each topic that way.
TOLERANCE = 0.005
# A mistake must land this far from the answer, so that its own rounding cannot bring it within the tolerance.
CLEARANCE = 0.008
# A winner leads by this much or ties exactly, so that rounding cannot change it.
MARGIN = 2 * TOLERANCE

Mistake = str  # the name of a usual mistake. The catalogue lists them all, with the advice for each
Answer = float | str
Figures = dict[Mistake, float]  # what each mistake would give
Branches = list[list[Row]]


@dataclass(frozen=True)
class Question:
    prompt: str
    answer: Answer
    mistakes: Sequence[tuple[Mistake, Answer]] = ()
    options: Sequence[str] = ()  # none if the answer is a number
    tied: Sequence[Answer] = ()  # every answer that is as good, if there are several
    exact: bool = False  # a count or a threshold, which needs no rounding
    derived: bool = False  # it comes from earlier answers alone, with no need to look at the rows

    def numbered(self, number: int) -> str:
        return say("homework.question", label=label(number), prompt=self.prompt)

    def written(self) -> str:
        """Its answer, as the key prints it."""
        answer = self.answer
        if isinstance(answer, str):
            return answer
        return number_text(answer) if self.exact else bits(answer)


def label(number: int) -> str:
    """What a question is called, on the sheet and in answers.csv. No spreadsheet takes it for a number or a date."""
    return f"Q{number}"


class UnsuitableTable(Exception):
    """This table will not do, so another is drawn."""


def require(condition: object) -> None:
    if not condition:
        raise UnsuitableTable


class Worksheet:
    """Collects the questions as a topic is worked through. Each step returns the answer to go on from."""

    def __init__(self, ties_taken: Mapping[int, Answer] | None = None) -> None:
        self.ties_taken = ties_taken or {}  # by question, where it is not the first of the tied answers
        self.questions: list[Question] = []
        self.given: list[Block] = []  # whatever the student needs besides the rows

    def ask(self, question: Question) -> Any:
        self.questions.append(question)
        return question.answer

    def require(self, condition: object) -> None:
        require(condition)

    def figure(
        self, prompt: str, answer: float, mistakes: Figures, exact: bool = False, derived: bool = False
    ) -> float:
        """Ask for a number. A mistake that changes it must change it clearly, or the table is unsuitable."""
        differing = [(mistake, value) for mistake, value in mistakes.items() if abs(value - answer) > TIE]
        self.require(all(abs(value - answer) >= CLEARANCE for _, value in differing))
        return float(self.ask(Question(prompt, answer, differing, exact=exact, derived=derived)))

    def choice(
        self,
        prompt: str,
        scores: Mapping[Any, float],
        options: Sequence[str],
        mistakes: Sequence[tuple[Mistake, Answer]] = (),
        may_tie: bool = False,
    ) -> Any:
        """Which has the highest score? With no `options`, the choice is among numbers, such as thresholds."""
        best = self.leaders(scores)
        self.require(may_tie or len(best) == 1)
        answer = self.ties_taken.get(len(self.questions) + 1, best[0])
        wrong = [(mistake, choice) for mistake, choice in mistakes if choice not in best]
        taken = self.ask(Question(prompt, answer, wrong, options, best if len(best) > 1 else [], exact=not options))
        return taken if taken in scores or not options else answer  # the working cannot go on from any other option

    def leaders(self, scores: Mapping[Any, float]) -> list[Any]:
        """What has the highest score, and any that tie with it."""
        behind = {choice: max(scores.values()) - score for choice, score in scores.items()}
        self.require(not any(TIE < distance < MARGIN for distance in behind.values()))
        return [choice for choice, distance in behind.items() if distance <= TOLERANCE]

    def require_weighting_matters(self) -> None:
        self.require(any("unweighted" in dict(question.mistakes) for question in self.questions))

    def entropy(self, prompt: str, answer: float) -> float:
        return self.figure(prompt, answer, _logarithm_mistakes(answer))

    def gain(self, prompt: str, before: float, branches: Branches, more: Figures, share: float = 1.0) -> float:
        """`before` is the answer given for the entropy before the split, and `share` that of the rows with a value."""
        unsplit = entropy([row for branch in branches for row in branch])
        left = weighted_mean(entropy, branches)
        mistakes = _logarithm_mistakes(unsplit - left)
        mistakes |= {"unweighted": unsplit - fmean(map(entropy, branches)), "entropy_left": left}
        gain = before - left if abs(before - left) > TIE else 0.0
        return self.figure(prompt, share * gain, {kind: share * wrong for kind, wrong in mistakes.items()} | more)

    def gini(self, prompt: str, branches: Branches, more: Figures) -> float:
        """The weighted Gini index after a split. A node that is not split is one branch."""
        index = weighted_mean(gini, branches)
        as_entropy = weighted_mean(entropy, branches)
        mistakes = {"squares_only": 1 - index, "half_gini": index / 2, "entropy_for_gini": as_entropy}
        if len(branches) > 1:
            unsplit = gini([row for branch in branches for row in branch])
            mistakes |= {"unweighted": fmean(map(gini, branches)), "reduction": unsplit - index}
        return self.figure(prompt, index, mistakes | more)

    def prediction(self, row: Row, leaf: list[Row]) -> None:
        """The leaf must have rows and a majority, since books differ on the other cases."""
        classes = sorted([say("answer_word.yes"), say("answer_word.no")])
        counts = {name: len(rows_with(leaf, {TARGET: name})) for name in classes}
        self.choice(say("ask.prediction", row=described(row)), counts, classes)


def entropy(rows: list[Row], column: str = TARGET) -> float:
    return _impurity("information_gain", *map(len, branches_on(column, rows)))


def gini(rows: list[Row]) -> float:
    return _impurity("gini", *map(len, branches_on(TARGET, rows)))


@cache
def _impurity(criterion: str, *counts: int) -> float:
    """Cached, since thousands of tables are tried, and the same few counts keep coming up."""
    return float(IMPURITIES[criterion].of(np.array(counts)))


def weighted_mean(impurity: Callable[[list[Row]], float], branches: Branches) -> float:
    return sum(len(branch) * impurity(branch) for branch in branches) / sum(map(len, branches))


def _logarithm_mistakes(right: float) -> Figures:
    """Each multiplies every entropy, and so every gain, by the same number."""
    return {"natural_log": right * math.log(2), "log_10": right * math.log10(2), "sign": -right}
