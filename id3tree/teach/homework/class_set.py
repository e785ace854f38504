"""Homework for a class: a different table for each student, with the same amount of work."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ..._support.language import say, speaking, spoken
from ..._support.messages import check_choice, check_range, notice, progress
from ..._support.wording import printable
from ..document import Document, Heading
from .answer_sheet import HEADINGS
from .exercise import Exercise, checked_seed, csv_file
from .folders import Folder, write_all
from .moodle import to_moodle
from .names import folders_for, numbered_names
from .pages import answer_blocks, question_blocks
from .problem import Problem
from .questions import label
from .scheme import SCHEME_FILE, Scheme
from .stories import cells
from .topics import TOPICS, draw_problem, draw_story

_MOST_STUDENTS = 2000  # every topic has far more tables than this
_GUESSABLE_SEEDS = 10**12


@dataclass(repr=False)
class ClassSet:
    topic: str
    seed: int
    lang: str
    students: dict[str, str]  # the name for each folder
    problems: dict[str, Problem]  # by folder

    def __repr__(self) -> str:
        return f"<ClassSet of {len(self.students)} sheets on {self.topic}>"

    def exercise(self, folder: str) -> Exercise:
        """One student's sheet and key. Neither states the seed, since a key may be handed back."""
        problem, student = self.problems[folder], printable(self.students[folder])
        with speaking(self.lang):
            title = Heading(1, say("homework.student_title", student=student, target=problem.y.name))
            key_title = Heading(1, say("homework.student_key_title", student=student, target=problem.y.name))
            sheet = Document([title, *question_blocks(problem, [say("homework.handing_in")])])
            key = Document([key_title, *answer_blocks(problem)])
        return Exercise(self.seed, problem.X, problem.y, sheet, key, problem.validation)

    def save(self, folder: Folder, format: str = "md") -> list[Path]:
        """Write `students/` to hand out and `keys/` to keep. Never replaces other contents.

        `format` is "md", "tex", "txt" or "html"; or "moodle", for Markdown and also quiz.xml.
        """
        files = {"keys/seed.txt": f"{self.seed}\n"}
        if format == "moodle":
            with speaking(self.lang):
                files["quiz.xml"], format = to_moodle(self.topic, list(self.problems.values())), "md"
        for name, student in self.students.items():
            exercise, solutions = self.exercise(name), self.problems[name].solutions
            handout = exercise.handout(format) | {"answers.csv": self._answer_file([""] * len(solutions[0]))}
            kept = {
                f"key.{format}": exercise.key.written_as(format),
                "answers.csv": self._answer_file([question.written() for question in solutions[0]]),
                SCHEME_FILE: Scheme(student, self.lang, solutions).to_json(),
            }
            files |= {f"students/{name}/{file}": text for file, text in handout.items()}
            files |= {f"keys/{name}/{file}": text for file, text in kept.items()}
        return write_all(folder, files)

    def _answer_file(self, answers: list[str]) -> str:
        return csv_file([HEADINGS, *((label(n), text) for n, text in enumerate(answers, 1))], self.lang)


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
    students = _students(count, names)
    if (seed := checked_seed(seed)) < _GUESSABLE_SEEDS:
        notice("students could find so short a seed by trying, and make the keys: leave it out for marked work")
    problems: dict[str, Problem] = {}
    tables: set[tuple[tuple[str, ...], ...]] = set()
    with speaking(lang), progress("setting: {} sheets") as report:
        story = draw_story(topic, Random(f"{seed} {topic}"))
        for place, folder in enumerate(students):
            rng = Random(f"{seed} {topic} {place}")  # text is hashed, so one student's draws say nothing of another's
            while folder not in problems:
                problem = draw_problem(topic, rng, story)
                if (table := tuple(sorted(map(tuple, cells(problem.X, problem.y))))) not in tables:
                    tables.add(table)
                    problems[folder] = problem
            report(len(problems))
        return ClassSet(topic, seed, spoken(), students, problems)


def _students(count: int | None, names: Iterable[str] | None) -> dict[str, str]:
    if names is None and count is not None:
        check_range("count", count, 1, _MOST_STUDENTS, whole=True)
        return folders_for(numbered_names(count))
    if names is None or count is not None:
        raise ValueError("give either a count or names")
    students = folders_for(names)
    check_range("the number of names", len(students), 1, _MOST_STUDENTS)
    return students
