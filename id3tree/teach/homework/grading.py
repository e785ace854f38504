"""Compare one student's answers with the marking scheme, so that one mistake costs one mark.

An answer earns its mark if it is the key's; if it follows from the student's own earlier answers; or if it only repeats
a known mistake that has already cost a mark.
"""

import json
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path

from ..._support.checks import check_choice
from ..._support.language import speaking
from ...information import TIE
from .answer_text import is_date, number_in, options_in
from .stories import Problem
from .topics import TOPICS
from .worksheet import TOLERANCE, Answer, Mistake, Question, Worksheet

SCHEME_FILE = "marking.json"
_CLOSE = 0.0015  # one figure alone shows a mistake only if it is this close, since a slip may land nearby by chance
_MOST_MISCOUNTS = 2  # in a sheet that is followed through
_LARGEST_FIGURE = 1e6  # no working goes on from a larger one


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


class _FollowThrough(Worksheet):
    """Works a topic through again, going on from the student's own choices, and perhaps from their own figures."""

    def __init__(self, answers: dict[int, str], takes_figures: bool) -> None:
        super().__init__()
        self.answers = answers
        self.takes_figures = takes_figures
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
        if reply.named:
            return next(option for option in question.options if option in reply.named)
        if self.takes_figures and reply.value is not None and abs(reply.value) < _LARGEST_FIGURE:
            return reply.value
        return question.answer

    def require(self, condition: object) -> None:
        """A wrong choice may lead where no table would be set, such as to a tie. It is followed there too."""


def grade(scheme: Scheme, answers: dict[int, str]) -> list[Graded]:
    with speaking(scheme.lang):
        by_key = by_choices = by_figures = _against_key(scheme, answers)
        if scheme.problem and not all(reply.is_right() for reply in by_key):
            # A student who has slipped may use the wrong figure again, or work the next one out afresh. Allow both.
            sheets = [_FollowThrough(answers, takes_figures) for takes_figures in (False, True)]
            for sheet in sheets:
                TOPICS[scheme.topic].work(sheet, scheme.problem)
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

    # Made-up figures can agree with each other. They earn no marks for that, unless there is real work to follow.
    figures = [one for one in graded if not one.question.options]
    miscounts = [one for one in figures if one.question.exact and one.verdict is Verdict.WRONG and not one.mistakes]
    has_real_work = any(one.verdict is Verdict.RIGHT or one.mistakes for one in figures)
    if len(miscounts) > _MOST_MISCOUNTS or not has_real_work:
        return [replace(one, verdict=Verdict.WRONG) if one.verdict is Verdict.FOLLOWS else one for one in graded]
    return graded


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
            elif abs((replies[0].value or 0) - float(one.following.answer)) == 1:  # most likely a plain miscount
                kinds = [kind for kind in kinds if made[kind] > 1]
            # Two mistakes may give one figure. The likelier is the one that explains more of the sheet.
            one.mistakes = sorted(dict.fromkeys(kinds), key=lambda kind: -made[kind])
            if charged.intersection(one.mistakes):
                one.verdict = Verdict.REPEATED
            charged.update(one.mistakes[:1])
