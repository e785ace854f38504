"""Set homework: one exercise, or a different table for each student of a class."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

from ..._support.checks import check_choice, check_range
from ..._support.language import speaking, spoken
from ..._support.notices import notice
from ..._support.progress import progress
from ...export.files import PathName, write_all
from .answer_sheet import HEADINGS
from .assignment import Assignment, Exercise, csv_file
from .grading import SCHEME_FILE, Scheme
from .moodle import moodle_quiz
from .roster import check_no_other_spelling, folders_for
from .stories import cells
from .topics import TOPICS, WHOLE_TREE
from .worksheet import label

_SEED_BITS = 128  # far too many seeds to try
_GUESSABLE_SEEDS = 10**12
_MOST_STUDENTS = 2000  # every topic has far more tables than this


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
                files["quiz.xml"] = moodle_quiz(self.topic, list(self.assignments.values()))
                format = "md"
        for name, student in self.students.items():
            with speaking(self.lang):
                assignment = self.assignments[name]
                exercise = assignment.exercise(self.seed, student)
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
    if (count is None) == (names is None):
        raise ValueError("give either a count or names")
    if count is not None:
        check_range("count", count, 1, _MOST_STUDENTS, whole=True)
        names = [f"{number:02}" for number in range(1, count + 1)]  # no wider for a larger class, so that it can grow
    chosen = TOPICS[topic]
    students = folders_for(() if names is None else names)
    check_range("the number of names", len(students), 1, _MOST_STUDENTS)
    seed = _checked_seed(seed)
    if seed < _GUESSABLE_SEEDS:
        notice("students could find so short a seed by trying, and make the keys: leave it out for marked work")
    assignments: dict[str, Assignment] = {}
    tables: set[tuple[tuple[str, ...], ...]] = set()
    with speaking(lang), progress("setting: {} sheets") as report:
        story = chosen.draw_story(Random(f"{seed} {topic}"))
        for place, folder in enumerate(students):
            rng = Random(f"{seed} {topic} {place}")  # text is hashed, so one student's draws say nothing of another's
            while folder not in assignments:
                problem, worksheets = chosen.draw_problem(rng, story)
                lines = cells(*problem.for_fitting(problem.rows))
                table = tuple(sorted(map(tuple, lines)))  # the same rows in another order are the same table
                if table not in tables:
                    tables.add(table)
                    assignments[folder] = Assignment(chosen, problem, worksheets)
            report(len(assignments))
        return ClassSet(topic, seed, spoken(), students, assignments)


def _checked_seed(seed: int | None) -> int:
    if seed is None:
        return secrets.randbits(_SEED_BITS)
    check_range("the seed", seed, 0, whole=True)
    return int(seed)
