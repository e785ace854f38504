"""Compare one student's answers with the marking scheme."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from ..._support.language import speaking
from ...information import TIE
from .answer_sheet import is_date, number_in, options_in
from .worksheet import TOLERANCE, Answer, Mistake, Question

SCHEME_FILE = "marking.json"


@dataclass
class Scheme:
    """It is kept with each key, so that marking never depends on drawing the table again."""

    student: str
    lang: str
    solutions: list[list[Question]]  # one for each way of breaking a tie
    tolerance: float = TOLERANCE

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> "Scheme":
        try:
            fields = json.loads(path.read_bytes())
            for questions in fields["solutions"]:
                questions[:] = [Question(**question) for question in questions]
            return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged ({error}): set the homework again with the same seed") from None


class Verdict(StrEnum):
    RIGHT = auto()
    WRONG = auto()
    BLANK = auto()
    DATE = auto()  # a spreadsheet has turned a fraction into one
    NOT_A_NUMBER = auto()
    NOT_AN_OPTION = auto()


NOT_UNDERSTOOD = (Verdict.DATE, Verdict.NOT_A_NUMBER, Verdict.NOT_AN_OPTION)


@dataclass
class Graded:
    number: int
    question: Question
    typed: str
    verdict: Verdict
    mistakes: list[Mistake] = field(default_factory=list)  # those that give this answer, the likeliest first


def grade(scheme: Scheme, answers: dict[int, str]) -> list[Graded]:
    """By the way of breaking ties that the student took, or else by the one that scores best."""
    with speaking(scheme.lang):
        attempts = [
            [_graded(n, question, answers.get(n, ""), scheme.tolerance) for n, question in enumerate(solution, 1)]
            for solution in scheme.solutions
        ]

    def merit(attempt: list[Graded]) -> tuple[int, int]:
        right = [graded for graded in attempt if graded.verdict is Verdict.RIGHT]
        return sum(bool(graded.question.tied) for graded in right), len(right)

    best = max(attempts, key=merit)
    # Two mistakes may give one figure. The likelier is the one that explains more of the sheet.
    times = Counter(mistake for graded in best for mistake in graded.mistakes)
    for graded in best:
        graded.mistakes.sort(key=lambda mistake: -times[mistake])
    return best


def _graded(number: int, question: Question, typed: str, tolerance: float) -> Graded:
    if not typed:
        return Graded(number, question, typed, Verdict.BLANK)
    if question.options:
        if not (named := options_in(typed, question.options)):
            return Graded(number, question, typed, Verdict.NOT_AN_OPTION)
        is_right = question.answer in named and named <= {question.answer, *question.tied}
        mistakes = [mistake for mistake, answer in question.mistakes if named == {answer}]
    else:
        if (value := number_in(typed)) is None:
            return Graded(number, question, typed, Verdict.DATE if is_date(typed) else Verdict.NOT_A_NUMBER)

        def distance(answer: Answer) -> float:
            return abs(value - float(answer))

        is_right = distance(question.answer) <= tolerance + TIE
        nearest_first = sorted(question.mistakes, key=lambda mistake: distance(mistake[1]))
        mistakes = [mistake for mistake, answer in nearest_first if distance(answer) <= tolerance]
    if is_right:
        return Graded(number, question, typed, Verdict.RIGHT)
    return Graded(number, question, typed, Verdict.WRONG, mistakes)
