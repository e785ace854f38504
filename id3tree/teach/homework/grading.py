"""Compare one student's answers with the marking scheme, so that one mistake costs one mark.

An answer earns its mark if it is the key's; if it follows from the student's own earlier answers; or if it only repeats
a known mistake that has already cost a mark. The last two need real work behind them, since made-up figures can
agree with each other too. A sheet that fits the table with one cell misread loses one mark for that.
"""

import json
import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path

from ..._support.checks import check_choice
from ..._support.language import speaking
from ...information import TIE
from .answer_text import is_date, number_in, options_in
from .misreading import Misreading, misreadings
from .stories import Problem
from .topics import TOPICS
from .worksheet import TOLERANCE, Answer, Mistake, Question, Worksheet

SCHEME_FILE = "marking.json"
_CLOSE = 0.0015  # one figure alone shows a mistake only if it is this close, since a slip may land nearby by chance
_FEWEST_WORKED = 3  # figures, in a sheet that is followed through
_MOST_OTHER_SLIPS = 1  # in a sheet that is put down to a misread cell. With more, some table would fit a guess
_LARGEST_FIGURE = 1e6  # no working goes on from a larger one
MISREAD = "misread_cell"


@dataclass
class Scheme:
    """It is kept with each key, so that marking never depends on drawing the table again."""

    student: str
    lang: str
    solutions: list[list[Question]]  # one for each way of breaking a tie
    topic: str = ""
    problem: Problem | None = None  # without it, there is no table to follow a student's answers through

    @classmethod
    def read(cls, path: Path) -> "Scheme":
        try:
            fields = json.loads(path.read_bytes())
            for questions in fields["solutions"]:
                questions[:] = [Question(**question) for question in questions]
            if fields.get("problem"):
                check_choice("topic", fields["topic"], tuple(TOPICS))
                fields["problem"] = Problem(**fields["problem"])
            fields.pop("tolerance", None)  # older keys state it, and it has not changed
            return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged ({error}): set the homework again with the same seed") from None


class Verdict(StrEnum):
    RIGHT = auto()
    FOLLOWS = auto()  # from an earlier wrong answer
    REPEATED = auto()  # wrong, by a mistake that has already cost a mark
    UNSUPPORTED = auto()  # it would follow or repeat, but too few of the sheet's figures were worked out
    WRONG = auto()
    BLANK = auto()
    DATE = auto()  # a spreadsheet has turned a fraction into one
    NOT_A_NUMBER = auto()
    NOT_AN_OPTION = auto()


NOT_UNDERSTOOD = (Verdict.DATE, Verdict.NOT_A_NUMBER, Verdict.NOT_AN_OPTION)


@dataclass
class Graded:
    number: int
    typed: str
    verdict: Verdict
    question: Question  # as the key has it
    following: Question  # as it stands after the student's own choices
    mistakes: list[Mistake] = field(default_factory=list)  # those that give this answer, the likeliest first
    misreading: Misreading | None = None  # the table that gives it, if that is the mistake

    @property
    def earns_mark(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.FOLLOWS, Verdict.REPEATED)


@dataclass
class _Reply:
    """What a student typed, read as an answer to one question."""

    question: Question
    typed: str

    def __post_init__(self) -> None:
        question = self.question
        self.named = options_in(self.typed, question.options) if question.options else set()
        self.value = None if question.options else number_in(self.typed, is_count=question.exact)
        # 70 stands for 70%, unless a known mistake gives 70 itself.
        may_be_percentage = not question.options and not question.exact and float(question.answer) <= 1
        if may_be_percentage and self.value and self.value >= 10 and not self.mistakes():
            self.value /= 100

    def matches(self, answer: Answer, tolerance: float = TOLERANCE) -> bool:
        if isinstance(answer, str):
            return self.named == {answer}
        return self.value is not None and abs(self.value - answer) <= tolerance + TIE

    def is_right(self) -> bool:
        """Several options may be named, if they tie."""
        if self.question.options:
            return self.question.answer in self.named and self.named <= {self.question.answer, *self.question.tied}
        return self.matches(self.question.answer)

    def mistakes(self, tolerance: float = TOLERANCE) -> list[Mistake]:
        return list(dict.fromkeys(kind for kind, answer in self.question.mistakes if self.matches(answer, tolerance)))

    def verdict(self) -> Verdict:
        if not self.typed:
            return Verdict.BLANK
        if not self.named and self.value is None:
            unread = Verdict.DATE if is_date(self.typed) else Verdict.NOT_A_NUMBER
            return Verdict.NOT_AN_OPTION if self.question.options else unread
        return Verdict.RIGHT if self.is_right() else Verdict.WRONG


class _TooManySlips(Exception):
    """The answers were not worked from this table, so there is no need to go on."""


class _FollowThrough(Worksheet):
    """Works a topic through again, going on from the student's own choices, and perhaps from their own figures."""

    def __init__(self, answers: dict[int, str], takes_figures: bool, most_slips: float = math.inf) -> None:
        super().__init__()
        self.answers = answers
        self.takes_figures = takes_figures
        self.slips_left = most_slips
        self.replies: list[_Reply] = []

    def ask(self, question: Question) -> Answer:
        reply = _Reply(question, self.answers.get(len(self.replies) + 1, ""))
        taken = next((answer for answer in question.tied if reply.matches(answer)), None)
        if taken:  # go on with the student's way of breaking the tie
            question = replace(question, answer=taken)
            reply.question = question
        self.questions.append(question)
        self.replies.append(reply)
        if reply.is_right():
            return question.answer
        if not reply.mistakes():
            self.slips_left -= 1
        if self.slips_left < 0:
            raise _TooManySlips
        if reply.named:
            return next(option for option in question.options if option in reply.named)
        if self.takes_figures and reply.value is not None and abs(reply.value) < _LARGEST_FIGURE:
            return reply.value
        return question.answer

    def require(self, condition: object) -> None:
        """A wrong choice may lead where no table would be set, such as to a tie. It is followed there too."""


def grade(scheme: Scheme, answers: dict[int, str]) -> list[Graded]:
    with speaking(scheme.lang):
        graded = _grade_on(scheme.problem, scheme, answers)
        if scheme.problem and _n_lost(graded) > 1:
            misreading, as_read = _best_misreading(scheme.problem, scheme, answers)
            if misreading and _n_lost(as_read) + 1 < _n_lost(graded):
                # Its one mark is taken at the first answer that it spoils.
                first = next(one for one, printed in zip(as_read, graded) if one.earns_mark and not printed.earns_mark)
                first.verdict = Verdict.WRONG
                first.mistakes = [MISREAD]
                first.misreading = misreading
                return as_read
        return graded


def _n_lost(graded: list[Graded]) -> int:
    return sum(not one.earns_mark for one in graded)


def _best_misreading(
    problem: Problem, scheme: Scheme, answers: dict[int, str]
) -> tuple[Misreading | None, list[Graded]]:
    """The table, one cell away from the printed one, that explains all the answers, or all but one."""
    best: tuple[Misreading | None, list[Graded]] = (None, [])
    for misreading in misreadings(problem):
        with suppress(_TooManySlips):
            TOPICS[scheme.topic].work(_FollowThrough(answers, True, _MOST_OTHER_SLIPS), misreading)
            graded = _grade_on(misreading, scheme, answers)
            if _n_lost(graded) == 0:
                return misreading, graded
            if _n_lost(graded) <= _MOST_OTHER_SLIPS and not best[0]:
                best = (misreading, graded)
    return best


def _grade_on(problem: Problem | None, scheme: Scheme, answers: dict[int, str]) -> list[Graded]:
    """Against the key, and against the student's own working of this table."""
    by_key = by_choices = by_figures = _against_key(scheme, answers)
    if problem and not all(reply.is_right() for reply in by_key):
        # A student who has slipped may use the wrong figure again, or work the next one out afresh. Allow both.
        sheets = [_FollowThrough(answers, takes_figures) for takes_figures in (False, True)]
        for sheet in sheets:
            TOPICS[scheme.topic].work(sheet, problem)
        by_choices, by_figures = (sheet.replies for sheet in sheets)

    graded = []
    shown = []
    for number, (key, chosen, own) in enumerate(zip(by_key, by_choices, by_figures, strict=True), 1):
        verdict = key.verdict()
        if verdict is Verdict.WRONG and (chosen.is_right() or own.is_right()):
            verdict = Verdict.FOLLOWS
        graded.append(Graded(number, key.typed, verdict, key.question, chosen.question))
        shown.append([own] if own.question.options else [chosen, own])  # a choice is judged by the student's figures
    _name_mistakes(graded, shown)
    if not _shows_work(graded, by_figures):
        for one in graded:
            if one.verdict in (Verdict.FOLLOWS, Verdict.REPEATED):
                one.verdict = Verdict.UNSUPPORTED
    return graded


def _shows_work(graded: list[Graded], replies: list[_Reply]) -> bool:
    """Of the figures that need the rows, were several worked out, and more than are wrong for no known reason?"""
    n_worked = 0
    n_unexplained = 0
    for one, reply in zip(graded, replies):
        if reply.value is None or reply.question.derived:
            continue
        is_first_guess = reply.value == 0 or (reply.value == 1 and not reply.question.exact)
        if not one.earns_mark and not one.mistakes:
            n_unexplained += 1
        elif not is_first_guess:
            n_worked += 1
    return n_worked >= _FEWEST_WORKED and n_worked > n_unexplained


def _against_key(scheme: Scheme, answers: dict[int, str]) -> list[_Reply]:
    """By the way of breaking ties that the student took, or else by the one that scores best."""

    def merit(replies: list[_Reply]) -> tuple[int, int]:
        right = [reply for reply in replies if reply.is_right()]
        return sum(bool(reply.question.tied) for reply in right), len(right)

    attempts = []
    for solution in scheme.solutions:
        attempts.append([_Reply(question, answers.get(number, "")) for number, question in enumerate(solution, 1)])
    return max(attempts, key=merit)


def _name_mistakes(graded: list[Graded], shown: list[list[_Reply]]) -> None:
    """Name a mistake if it was made in most of the places where it would show, or if one answer leaves little doubt."""
    chances: Counter[Mistake] = Counter()
    made: Counter[Mistake] = Counter()
    for replies in shown:
        chances.update({kind for reply in replies if reply.typed for kind, _ in reply.question.mistakes})
        made.update({kind for reply in replies for kind in reply.mistakes()})
    habits = {kind for kind in made if made[kind] > chances[kind] / 2}

    charged: set[Mistake] = set()
    for one, replies in zip(graded, shown):
        if one.verdict is Verdict.WRONG:
            kinds = [kind for reply in replies for kind in reply.mistakes() if kind in habits]
            if not one.question.exact:
                kinds += [kind for reply in replies for kind in reply.mistakes(_CLOSE)]
            else:  # a small count fits some mistake by chance, so that mistake must show wherever it could
                is_miscount = abs((replies[0].value or 0) - float(one.following.answer)) == 1
                kinds = [kind for kind in kinds if made[kind] == chances[kind] and (made[kind] > 1 or not is_miscount)]
            # Two mistakes may give one figure. The likelier is the one that explains more of the sheet.
            one.mistakes = sorted(dict.fromkeys(kinds), key=lambda kind: -made[kind])
            if charged.intersection(one.mistakes):
                one.verdict = Verdict.REPEATED
            charged.update(one.mistakes[:1])
