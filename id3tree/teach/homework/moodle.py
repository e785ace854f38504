"""A class set as a quiz that Moodle imports, and marks by itself."""

import re
from collections.abc import Sequence
from html import escape

from ..._support.language import say
from ..document import Document
from .assignment import Assignment
from .worksheet import TOLERANCE, Question


def moodle_quiz(topic: str, assignments: list[Assignment]) -> str:
    """Moodle XML. Each table is one "embedded answers" (Cloze) question, which keeps its parts together.

    All are in one category, from which a quiz draws one at random for each student.
    """
    target = assignments[0].problem.target
    category = escape(f"$course$/top/id3tree {topic} - {target}")
    questions = [f'<question type="category"><category><text>{category}</text></category></question>']
    for place, assignment in enumerate(assignments, 1):
        parts = [Document(assignment.statement())._repr_html_()]
        for number, versions in enumerate(zip(*(sheet.questions for sheet in assignment.worksheets)), 1):
            parts.append(f"<p>{escape(versions[0].numbered(number))} {_answer_box(versions)}</p>")
        name = say("homework.variant", target=target, number=f"{place:03}")
        text = "\n".join(parts)
        questions.append(
            f'<question type="cloze"><name><text>{escape(name)}</text></name>'
            f'<questiontext format="html"><text>{escape(text)}</text></questiontext>'
            '<generalfeedback format="html"><text></text></generalfeedback></question>'
        )
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *questions, "</quiz>", ""])


def _answer_box(versions: Sequence[Question]) -> str:
    """Moodle marks each box alone, so it accepts the answer of any way of breaking a tie."""
    question = versions[0]
    right = list(dict.fromkeys(version.answer for version in versions))
    advice = {
        answer: "#" + _literal(say(f"homework_mistake.{mistake}")) for mistake, answer in reversed(question.mistakes)
    }
    if question.options:
        choices = [("=" if word in right else "") + _literal(word) + advice.get(word, "") for word in question.options]
        return f"{{1:MULTICHOICE:{'~'.join(choices)}}}"
    choices = [f"={answer:.6f}:{TOLERANCE}" for answer in right]  # these come first, since the first match counts
    choices += [f"%0%{answer:.6f}:{TOLERANCE}{text}" for answer, text in advice.items()]
    return f"{{1:NUMERICAL:{'~'.join(choices)}}}"


def _literal(text: str) -> str:
    """As HTML, with a backslash before whatever would end a choice or the box."""
    return re.sub("[}#~]", r"\\\g<0>", escape(text, quote=False))
