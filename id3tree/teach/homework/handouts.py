"""Set homework: one exercise, or a different table for each student of a class. Write the questions and the keys."""

import json
import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from random import Random

from ..._support.checks import check_choice, check_range
from ..._support.language import joined, say, speaking, spoken
from ..._support.notices import notice
from ..._support.progress import progress
from ..._support.text import printable
from ...export.files import PathName, write_all
from ...inputs.target import Labels
from ..document import Block, Document, Heading, Listing, Tabular, paragraph
from ..solution import worked_solution
from .answer_sheet import HEADINGS
from .grading import SCHEME_FILE, Scheme
from .roster import check_no_other_spelling, folders_for
from .stories import Problem, Row, cells
from .topics import TOPICS, WHOLE_TREE, Topic
from .worksheet import TOLERANCE, Question, Worksheet, label

_SEED_BITS = 128  # far too many seeds to try
_GUESSABLE_SEEDS = 10**12
_MOST_STUDENTS = 2000  # every topic has far more tables than this


@dataclass
class Assignment:
    """One table, worked through for each way of breaking a tie."""

    topic: Topic
    problem: Problem
    worksheets: list[Worksheet]

    def statement(self) -> list[Block]:
        """All that comes before the questions."""
        problem = self.problem
        task = say(f"homework_task.{self.topic.name.replace('-', '_')}", feature=next(iter(problem.features)))
        blocks: list[Block] = [task, self._table(problem.rows)]
        if problem.validation:
            blocks += [say("homework.validation"), self._table(problem.validation, prefix="V")]
        rules = paragraph(say("homework.tolerance", tolerance=TOLERANCE), say("homework.ties"))
        return [*blocks, *self.worksheets[0].given, rules]

    def _table(self, rows: list[Row], prefix: str = "") -> Tabular:
        heading, *lines = cells(*self.problem.for_fitting(rows))
        return Tabular([[say("homework.row"), *heading], *([f"{prefix}{n}", *row] for n, row in enumerate(lines, 1))])

    def _answers(self) -> list[Block]:
        main, *others = (sheet.questions for sheet in self.worksheets)
        blocks: list[Block] = []
        for number, question in enumerate(main, 1):
            if "\n" in (answer := question.written()):
                blocks += [question.numbered(number), Listing(answer)]
            else:
                blocks.append(say("homework.answer", question=question.numbered(number), answer=answer))
        for other in others:
            changes = [
                f"{label(number)} = {question.written()}"
                for number, (question, usual) in enumerate(zip(other, main), 1)
                if question.written() != usual.written()
            ]
            blocks.append(say("homework.tied_solution", answers=joined(changes)))
        return blocks

    def exercise(self, seed: int, student: str | None = None) -> "Exercise":
        """A student's key does not state the seed, since it may be handed back."""
        problem = self.problem
        X, y = problem.for_fitting(problem.rows)
        validation = problem.for_fitting(problem.validation) if problem.validation else None
        title, key_title = (
            Heading(1, say(f"homework.{name}", seed=seed, student=printable(student), target=problem.target))
            for name in (("student_title", "student_key_title") if student else ("title", "key_title"))
        )
        handing_in = [say("homework.follow_through"), say("homework.handing_in")] if student else []
        questions = [question.numbered(number) for number, question in enumerate(self.worksheets[0].questions, 1)]
        sheet = Document([title, *self.statement(), *handing_in, *questions])
        working = worked_solution(X, y, self.topic.learner(), validation=validation)
        return Exercise(seed, X, y, sheet, Document([key_title, *self._answers(), *working.blocks]), validation)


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

    def save(self, folder: PathName, format: str = "md") -> list[Path]:
        """Write the table, and the questions and key as "md", "tex", "txt" or "html". Replaces no other contents."""
        if format == "moodle":
            raise ValueError("a Moodle quiz is made from a class set: give a count or names")
        return write_all(folder, self.handout(format) | {f"key.{format}": self.key.written_as(format)})

    def handout(self, format: str) -> dict[str, str]:
        """The text of each file that the student gets."""
        tables = {"data.csv": (self.X, self.y)} | ({"validation.csv": self.validation} if self.validation else {})
        files = {name: _csv_file(cells(*table), self.questions.lang) for name, table in tables.items()}
        return files | {f"questions.{format}": self.questions.written_as(format)}


def make_exercise(seed: int | None = None, *, topic: str = "id3", lang: str | None = None) -> Exercise:
    """A new table to work on by hand. The same seed gives the same exercise, and only the key states it.

    `topic` is "id3", "gain-ratio", "gini", "cart", "numeric", "missing", "pruning" or "regression".
    `lang` is "en" or "zh".
    """
    check_choice("topic", topic, tuple(TOPICS))
    seed = _checked_seed(seed)
    rng = Random(seed)
    chosen = WHOLE_TREE if topic == "id3" else TOPICS[topic]
    with speaking(lang):
        return Assignment(chosen, *chosen.draw_problem(rng, chosen.draw_story(rng))).exercise(seed)


@dataclass(repr=False)
class ClassSet:
    topic: str
    seed: int
    lang: str
    students: dict[str, str]  # the name for each folder
    assignments: dict[str, Assignment]  # by folder

    def __repr__(self) -> str:
        return f"<ClassSet of {len(self.students)} sheets on {self.topic}>"

    def save(self, folder: PathName, format: str = "md") -> list[Path]:
        """Write `students/` to hand out and `keys/` to keep. Never replaces other contents.

        `format` is "md", "tex", "txt" or "html"; or "moodle", for Markdown and also quiz.xml.
        """
        check_no_other_spelling(Path(folder, "keys"), self.students)
        files = {"keys/seed.txt": f"{self.seed}\n"}
        if format == "moodle":
            with speaking(self.lang):
                files["quiz.xml"] = _moodle_quiz(self.topic, list(self.assignments.values()))
                format = "md"
        for name, student in self.students.items():
            with speaking(self.lang):
                exercise = (assignment := self.assignments[name]).exercise(self.seed, student)
            solutions = [sheet.questions for sheet in assignment.worksheets]
            handout = exercise.handout(format) | {"answers.csv": self._answer_file([""] * len(solutions[0]))}
            scheme = Scheme(student, self.lang, solutions, self.topic, assignment.problem)
            kept = {
                f"key.{format}": exercise.key.written_as(format),
                "answers.csv": self._answer_file([question.written() for question in solutions[0]]),
                SCHEME_FILE: json.dumps(asdict(scheme), ensure_ascii=False, indent=1) + "\n",
            }
            files |= {f"students/{name}/{file}": text for file, text in handout.items()}
            files |= {f"keys/{name}/{file}": text for file, text in kept.items()}
        return write_all(folder, files)

    def _answer_file(self, answers: list[str]) -> str:
        return _csv_file([HEADINGS, *((label(n), text) for n, text in enumerate(answers, 1))], self.lang)


def make_class_set(
    count: int | None = None,
    *,
    names: Iterable[str] | None = None,
    topic: str = "id3",
    seed: int | None = None,
    lang: str | None = None,
) -> ClassSet:
    """A sheet for each of `count` students, or for each of `names`. The other options are those of `make_exercise`.

    With the same seed, a longer list begins with the same tables.
    """
    check_choice("topic", topic, tuple(TOPICS))
    if (count is None) == (names is None):
        raise ValueError("give either a count or names")
    if count is not None:
        check_range("count", count, 1, _MOST_STUDENTS, whole=True)
        names = [f"{number:02}" for number in range(1, count + 1)]  # no wider for a larger class, so that it can grow
    chosen = TOPICS[topic]
    students = folders_for(() if names is None else names)
    check_range("the number of names", len(students), 1, _MOST_STUDENTS)
    if (seed := _checked_seed(seed)) < _GUESSABLE_SEEDS:
        notice("students could find so short a seed by trying, and make the keys: leave it out for marked work")
    assignments: dict[str, Assignment] = {}
    tables: set[tuple[tuple[str, ...], ...]] = set()
    with speaking(lang), progress("setting: {} sheets") as report:
        story = chosen.draw_story(Random(f"{seed} {topic}"))
        for place, folder in enumerate(students):
            rng = Random(f"{seed} {topic} {place}")  # text is hashed, so one student's draws say nothing of another's
            while folder not in assignments:
                problem, worksheets = chosen.draw_problem(rng, story)
                if (table := tuple(sorted(map(tuple, cells(*problem.for_fitting(problem.rows)))))) not in tables:
                    tables.add(table)
                    assignments[folder] = Assignment(chosen, problem, worksheets)
            report(len(assignments))
        return ClassSet(topic, seed, spoken(), students, assignments)


def _checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(_SEED_BITS)
    check_range("the seed", seed, 0, whole=True)
    return int(seed)


def _csv_file(rows: Iterable[Sequence[str]], lang: str) -> str:
    """Excel reads and saves a file as UTF-8 only if it begins with a byte-order mark. English needs none."""
    return ("" if lang == "en" else "\ufeff") + "".join(",".join(row) + "\n" for row in rows)  # no cell has a comma


def _moodle_quiz(topic: str, assignments: list[Assignment]) -> str:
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
