"""One exercise: a table to work on by hand, with questions and a key."""

import csv
import io
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from random import Random

from ..._support.language import say, speaking
from ..._support.messages import check_choice
from ...inputs.target import Labels
from ..document import Document, Heading
from .folders import Folder, write_all
from .pages import answer_blocks, question_blocks
from .stories import Row, cells
from .topics import TOPICS, draw_problem, draw_story
from .whole_tree import draw_whole_tree

_SEED_BITS = 128  # far too many seeds to try


@dataclass(repr=False)
class Exercise:
    seed: int
    X: list[Row]
    y: Labels
    questions: Document
    key: Document
    validation: tuple[list[Row], Labels] | None = None

    def __repr__(self) -> str:
        return self.questions.to_text()

    def _repr_html_(self) -> str:
        return self.questions._repr_html_()

    def save(self, folder: Folder, format: str = "md") -> list[Path]:
        """Write the table, and the questions and key as "md", "tex", "txt" or "html". Replaces no other contents."""
        if format == "moodle":
            raise ValueError("a Moodle quiz is made from a class set: give a count or names")
        return write_all(folder, self.handout(format) | {f"key.{format}": self.key.written_as(format)})

    def handout(self, format: str) -> dict[str, str]:
        """The text of each file that the student gets."""
        tables = {"data.csv": (self.X, self.y)} | ({"validation.csv": self.validation} if self.validation else {})
        files = {name: csv_file(cells(*table), self.questions.lang) for name, table in tables.items()}
        return files | {f"questions.{format}": self.questions.written_as(format)}


def make_exercise(seed: int | None = None, *, topic: str = "id3", lang: str | None = None) -> Exercise:
    """A new table to work on by hand. The same seed gives the same exercise, and only the key states it.

    `topic` is "id3", "gain-ratio", "gini", "numeric", "missing" or "pruning". `lang` is "en" or "zh".
    """
    check_choice("topic", topic, tuple(TOPICS))
    seed = checked_seed(seed)
    rng = Random(seed)
    with speaking(lang):
        validation = None
        if topic == "id3":
            X, y, questions, answers = draw_whole_tree(rng)
        else:
            problem = draw_problem(topic, rng, draw_story(topic, rng))
            X, y, validation = problem.X, problem.y, problem.validation
            questions, answers = question_blocks(problem), answer_blocks(problem)
        sheet = Document([Heading(1, say("homework.title", target=y.name)), *questions])
        key = Document([Heading(1, say("homework.key_title", seed=seed, target=y.name)), *answers])
    return Exercise(seed, X, y, sheet, key, validation)


def checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(_SEED_BITS)
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"the seed must be a whole number of at least 0, not {seed!r}")
    return int(seed)


def csv_file(rows: Iterable[Sequence[str]], lang: str) -> str:
    """Excel reads and saves a file as UTF-8 only if it begins with a byte-order mark. English needs none."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return ("" if lang == "en" else "\ufeff") + text.getvalue()
