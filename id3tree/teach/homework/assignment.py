"""One student's table with its worksheets, written out as a sheet of questions and a key."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..._support.language import joined, say
from ..._support.text import printable
from ...export.files import PathName, write_all
from ...inputs.target import Labels
from ..document import Block, Document, Heading, Listing, Tabular, paragraph
from ..solution import worked_solution
from .stories import VALIDATION_PREFIX, Problem, Row, cells
from .topics import Topic
from .worksheet import TOLERANCE, Worksheet, label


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
            blocks += [say("homework.validation"), self._table(problem.validation, prefix=VALIDATION_PREFIX)]
        rules = paragraph(say("homework.tolerance", tolerance=TOLERANCE), say("homework.ties"))
        return [*blocks, *self.worksheets[0].given, rules]

    def _table(self, rows: list[Row], prefix: str = "") -> Tabular:
        heading, *lines = cells(*self.problem.for_fitting(rows))
        numbered = [[f"{prefix}{number}", *line] for number, line in enumerate(lines, 1)]
        return Tabular([[say("homework.row"), *heading], *numbered])

    def _answers(self) -> list[Block]:
        main, *others = (sheet.questions for sheet in self.worksheets)
        blocks: list[Block] = []
        for number, question in enumerate(main, 1):
            answer = question.written()
            if "\n" in answer:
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
        words = {"seed": seed, "student": printable(student), "target": problem.target}
        title = Heading(1, say("homework.student_title" if student else "homework.title", **words))
        key_title = Heading(1, say("homework.student_key_title" if student else "homework.key_title", **words))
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
        tables = {"data.csv": (self.X, self.y)}
        if self.validation:
            tables["validation.csv"] = self.validation
        files = {name: csv_file(cells(*table), self.questions.lang) for name, table in tables.items()}
        return files | {f"questions.{format}": self.questions.written_as(format)}


def csv_file(rows: Iterable[Sequence[str]], lang: str) -> str:
    """Excel reads and saves a file as UTF-8 only if it begins with a byte-order mark. English needs none."""
    return ("" if lang == "en" else "\ufeff") + "".join(",".join(row) + "\n" for row in rows)  # no cell has a comma
