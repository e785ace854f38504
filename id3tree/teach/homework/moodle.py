"""A class set as Moodle XML.

Each table is one "embedded answers" (Cloze) question, which keeps its parts together. All are in one category, from
which a quiz draws one at random for each student.
"""

import re
from collections.abc import Sequence
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..._support.language import say
from ..document import Block, Document
from .worksheet import TOLERANCE, Answer, Question, Worksheet


def to_moodle(topic: str, tables: Sequence[tuple[str, list[Block], list[Worksheet]]]) -> str:
    """Each table comes as its target, the text above its questions, and its worksheets."""
    quiz, target = Element("quiz"), tables[0][0]
    _add_text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/id3tree {topic} - {target}")
    for number, (_, statement, worksheets) in enumerate(tables, 1):
        question = SubElement(quiz, "question", type="cloze")
        _add_text(question, "name", say("homework.variant", target=target, number=f"{number:03}"))
        _add_text(question, "questiontext", _html(statement, worksheets), format="html")
        _add_text(question, "generalfeedback", "", format="html")
    ElementTree.indent(quiz)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(quiz, encoding="unicode") + "\n"


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _html(statement: list[Block], worksheets: list[Worksheet]) -> str:
    parts = [
        f"<p>{escape(versions[0].numbered(number))} {_answer_box(versions)}</p>"
        for number, versions in enumerate(zip(*(sheet.questions for sheet in worksheets)), 1)
    ]
    return "\n".join([Document(statement)._repr_html_(), *parts])


def _answer_box(versions: Sequence[Question]) -> str:
    """Moodle marks each box alone, so it accepts the answer of any way of breaking a tie."""
    question, right = versions[0], list(dict.fromkeys(version.answer for version in versions))
    advice = {
        answer: "#" + _literal(say(f"homework_mistake.{mistake}")) for mistake, answer in reversed(question.mistakes)
    }
    if question.options:
        choices = [("=" if word in right else "") + _literal(word) + advice.get(word, "") for word in question.options]
        return f"{{1:MULTICHOICE:{'~'.join(choices)}}}"
    choices = [f"={_within_tolerance(answer)}" for answer in right]  # these come first, since the first match counts
    choices += [f"%0%{_within_tolerance(answer)}{text}" for answer, text in advice.items()]
    return f"{{1:NUMERICAL:{'~'.join(choices)}}}"


def _within_tolerance(answer: Answer) -> str:
    return f"{answer:.6f}:{TOLERANCE}"


def _literal(text: str) -> str:
    """As HTML, with a backslash before whatever would end a choice or the box."""
    return re.sub("[}#~]", r"\\\g<0>", escape(text, quote=False))
