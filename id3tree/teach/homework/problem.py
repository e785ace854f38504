"""One table, with the questions on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from ..._support.language import say
from ...estimator import TreeClassifier
from ...inputs.target import Labels
from ..document import Block, Tabular
from .questions import Question
from .stories import Row, Story, cells


@dataclass
class Problem:
    task: str
    X: list[Row]
    y: Labels
    model: TreeClassifier  # as the key works it out
    # A list of questions for each way of breaking a tie. They ask the same, and the first has the model's answers.
    solutions: list[list[Question]]
    validation: tuple[list[Row], Labels] | None = None
    given: Sequence[Block] = ()  # whatever else the student needs

    def statement(self) -> list[Block]:
        blocks: list[Block] = [self.task, numbered_table(self.X, self.y)]
        if self.validation:
            blocks += [say("homework.validation"), numbered_table(*self.validation, prefix="V")]
        return [*blocks, *self.given]


@dataclass(frozen=True)
class Topic:
    sizes: tuple[int, ...]  # how many values each categorical feature has
    draw: Callable[[Random, Story], Problem]  # may find its table `Unsuitable`


def numbered_table(X: list[Row], y: Labels, prefix: str = "") -> Tabular:
    heading, *rows = cells(X, y)
    return Tabular([[say("homework.row"), *heading], *([f"{prefix}{n}", *row] for n, row in enumerate(rows, 1))])
