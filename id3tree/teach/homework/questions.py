"""A question, its answer, and what the usual mistakes would give. A table is set only if it can be marked fairly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from ..._support.language import say
from ..._support.wording import number_text
from ...information import TIE
from ..figures import bits

# Rounding every step to three decimals moves an answer by less than this. The tests work each topic that way.
TOLERANCE = 0.005
# A mistake must land this far from the answer, so that its own rounding cannot bring it within the tolerance.
CLEARANCE = 0.008
# A winner leads by this much or ties exactly, so that rounding cannot change it.
MARGIN = 2 * TOLERANCE


class Mistake(StrEnum):
    NATURAL_LOG = auto()
    LOG_10 = auto()
    SIGN = auto()
    UNWEIGHTED = auto()
    ENTROPY_LEFT = auto()
    ROOT_ENTROPY = auto()
    LOWEST_GAIN = auto()
    NOT_DIVIDED = auto()
    UPSIDE_DOWN = auto()
    BY_GAIN = auto()
    SQUARES_ONLY = auto()
    HALF_GINI = auto()
    ENTROPY_FOR_GINI = auto()
    REDUCTION = auto()
    HIGHEST_GINI = auto()
    NOT_MIDPOINT = auto()
    NOT_SCALED = auto()
    ENTROPY_OF_ALL = auto()
    SHARE_MISSING = auto()
    SHARE_OF_ALL = auto()
    EQUAL_SHARES = auto()
    PARTS_DROPPED = auto()
    WHOLE_ROWS = auto()
    COUNTED_RIGHT = auto()
    TRAINING_ROWS = auto()
    EARLIER_CUTS = auto()
    ERROR_RATE = auto()

    @property
    def advice(self) -> str:
        return say(f"homework_mistake.{self}")


Answer = float | str


@dataclass(frozen=True)
class Question:
    prompt: str
    answer: Answer
    mistakes: Sequence[tuple[Mistake, Answer]] = ()
    options: Sequence[str] = ()  # none if the answer is a number
    tied: Sequence[Answer] = ()  # every answer that is as good, if there are several
    exact: bool = False  # a count or a threshold, which needs no rounding

    def written(self, answer: Answer | None = None) -> str:
        """Its answer, or another, as the key prints it."""
        answer = self.answer if answer is None else answer
        return answer if isinstance(answer, str) else number_text(answer) if self.exact else bits(answer)


def label(number: int) -> str:
    """What a question is called, on the sheet and in answers.csv. No spreadsheet takes it for a number or a date."""
    return f"Q{number}"


class Unsuitable(Exception):
    """This table will not do, so another is drawn."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


def number(prompt: str, answer: float, *mistakes: Mapping[Mistake, float], exact: bool = False) -> Question:
    """A mistake may make no difference, as when equal branches are not weighted. If it makes any, it must show."""
    figures = [(mistake, float(value)) for some in mistakes for mistake, value in some.items()]
    differing = [(mistake, value) for mistake, value in figures if abs(value - answer) > TIE]
    require(all(abs(value - answer) >= CLEARANCE for _, value in differing))
    return Question(prompt, float(answer), differing, exact=exact)


def leaders(scores: Sequence[float]) -> list[int]:
    """Where the highest score is, and any that tie with it."""
    behind = [max(scores) - score for score in scores]
    require(not any(TIE < gap < MARGIN for gap in behind))
    return [at for at, gap in enumerate(behind) if gap <= TIE]
