"""The lesson page: one HTML file that holds its data, its words, its styles and its scripts."""

import json
from html import escape
from os import PathLike
from string import Template
from typing import Any
from zlib import crc32

from .._support.language import say, speaking, spoken
from .._support.messages import check_range, notice
from .._support.wording import printable
from ..estimator import TreeClassifier
from ..export.files import write_file
from .document import paragraph
from .page import FOLDER, SHARED_SCRIPTS, SHARED_STYLES, words
from .page.story import Story
from .solution import introduction
from .trace import Trace

QUESTIONS = 10  # in a quiz, unless another number is asked for
_SCRIPTS = ("times.js", "reading.js", "routing.js", "timeline.js", "quiz.js", "panel.js", "lesson.js")


class Lesson(str):
    """The page's HTML. It shows in Jupyter too."""

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, self)

    def _repr_html_(self) -> str:
        style = "width:100%;height:760px;border:0"
        return f'<iframe title="id3tree" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


def lesson(
    X: Any,
    y: Any,
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
    levels: int | None = None,
    rows: bool = True,
    quiz: bool | int | None = False,
    lang: str | None = None,
) -> Lesson:
    """One HTML page that works offline, with the working of the first `levels`: by default, all that fit.

    It embeds training and validation rows unless `rows=False`. With `quiz=True` it opens as a quiz of at most ten
    questions, and with a number, of at most so many. The other arguments are as in `worked_solution`.
    """
    if not isinstance(quiz, bool | None):
        check_range("quiz", quiz, 1, whole=True)
    with speaking(lang):
        return lesson_of(Trace(X, y, model, sample_weight, validation, lists_rows=rows), levels, quiz or False)


def lesson_of(trace: Trace, levels: int | None = None, quiz: bool | int = False) -> Lesson:
    """The same, for one who has the growth already."""
    story = Story(trace, levels)
    data = story.data(QUESTIONS if isinstance(quiz, bool) else quiz)
    if quiz and not data["questions"]:
        notice("no node of this tree has both a right and a wrong split to pick, so the page has no quiz")
    data |= {"quiz": bool(quiz and data["questions"]), "words": words("lesson_page", "lesson_quiz", "lesson_row")}
    data["words"] |= {key: text for key, text in words("explanation").items() if key.startswith("explanation.")}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_read("lesson.html")).substitute(
        lang=spoken(),
        title=escape(say("solution.title", target=printable(trace.grown.target_name))),
        introduction=escape(introduction(trace)),
        notes=escape(_notes(story)),
        no_script=escape(say("page.no_script")),
        style=_read(*SHARED_STYLES),
        script=_read(*SHARED_SCRIPTS, *_SCRIPTS),
        data=text,
        checksum=crc32(text.encode(errors="replace")),
    )
    return Lesson(page)


def _notes(story: Story) -> str:
    trace, grown = story.trace, story.trace.grown
    notes = [
        say("lesson_notes.rows", n=f"{len(story.embedded):,}") if trace.lists_rows else say("lesson_notes.no_rows")
    ]
    if trace.lists_rows and trace.validation:
        notes.append(say("lesson_notes.validation"))
    if len(story.worked) < len(grown.nodes):
        notes.append(say("lesson_notes.levels", shown=grown.nodes[story.worked[-1]].depth + 1, n=grown.depth + 1))
    return paragraph(*notes)


def _read(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)
