"""A problem as the student's sheet words it, and as its key does."""

from collections.abc import Sequence

from ..._support.language import say
from ..._support.wording import joined
from ..document import Block, paragraph
from ..solution import worked_solution
from .problem import Problem
from .questions import TOLERANCE, Question, label


def marking_rules() -> str:
    return paragraph(say("homework.tolerance", tolerance=TOLERANCE), say("homework.ties"))


def numbered(number: int, question: Question) -> str:
    return say("homework.question", label=label(number), prompt=question.prompt)


def question_blocks(problem: Problem, handing_in: Sequence[Block] = ()) -> list[Block]:
    questions = [numbered(number, question) for number, question in enumerate(problem.solutions[0], 1)]
    return [*problem.statement(), marking_rules(), *handing_in, *questions]


def answer_blocks(problem: Problem) -> list[Block]:
    main, *others = problem.solutions
    blocks: list[Block] = [
        say("homework.answer", question=numbered(number, question), answer=question.written())
        for number, question in enumerate(main, 1)
    ]
    for other in others:
        changes = [
            f"{label(number)} = {question.written()}"
            for number, (question, usual) in enumerate(zip(other, main), 1)
            if question.written() != usual.written()
        ]
        blocks.append(say("homework.tied_solution", answers=joined(changes)))
    return blocks + worked_solution(problem.X, problem.y, problem.model, validation=problem.validation).blocks
