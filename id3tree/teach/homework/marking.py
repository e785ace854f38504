"""Mark a class, and write each student's feedback."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..._support.language import joined, say, speaking
from ..._support.notices import notice
from ..._support.text import printable, shortened
from ...export.files import PathName, first_clash, write_all
from ..document import Block, Document, Heading, Tabular, paragraph
from .grading import NOT_UNDERSTOOD, SCHEME_FILE, Graded, Scheme, Verdict, grade
from .handed_in import Submission, read_answers, submissions
from .worksheet import label

_WIDEST_ANSWER = 40  # columns


@dataclass
class Mark:
    student: str
    score: int | None  # None if there was nothing that could be marked
    out_of: int
    status: str  # "marked", "check" (the `note` has something to look at), "blank", "missing" or "unreadable"
    first_wrong: str = ""
    mistake: str = ""  # at the first wrong step, if it can be told
    note: str = ""
    feedback: Document = field(default_factory=lambda: Document([]), repr=False)


@dataclass
class Marks:
    keys: Path
    by_folder: dict[str, Mark]

    def __iter__(self) -> Iterator[Mark]:
        return iter(self.by_folder.values())

    def __len__(self) -> int:
        return len(self.by_folder)

    def save(self, folder: PathName | None = None, format: str = "md") -> list[Path]:
        """Write each student's feedback. Never replaces other contents.

        By default it goes beside the keys, in `feedback`; if that holds other feedback, in `feedback-2`, and so on.
        """
        files = {f"{name}.{format}": one.feedback.written_as(format) for name, one in self.by_folder.items()}
        if folder is None:
            beside = self.keys.resolve().parent if self.keys.name in ("", "..") else self.keys.parent
            folders = (beside / ("feedback" if n == 1 else f"feedback-{n}") for n in count(1))
            folder = next(free for free in folders if not first_clash(free, files))
        return write_all(folder, files)


def mark(keys: PathName, handed_in: PathName, *, encoding: str | None = None, lang: str | None = None) -> Marks:
    """Score each student of a class set, at one mark for each question.

    `handed_in` is a folder or a zip file. It has folders named as the students' are, or is a download from Moodle or
    Canvas. `encoding` is for the sheets that are not Unicode.
    Feedback is in the language of the sheets, unless `lang` names another.
    """
    keys = Path(keys)
    handed_in = Path(handed_in)
    folders = [path.parent.name for path in keys.glob(f"*/{SCHEME_FILE}")]
    folders.sort(key=lambda name: name.zfill(20) if name.isdecimal() else name)  # padded, so that 99 comes before 100
    schemes = {name: Scheme.read(keys / name / SCHEME_FILE) for name in folders}
    if not schemes:
        raise ValueError(f"{keys} holds no keys: name the folder 'keys' of a class set, and then what was handed in")
    found = submissions(handed_in, folders, encoding)
    marks = {}
    for name, scheme in schemes.items():
        with speaking(lang or scheme.lang):
            marks[name] = one = _mark(scheme, found[name], encoding)
        if one.note:
            notice(f"{one.student}: {one.note}")
    return Marks(keys, marks)


def _mark(scheme: Scheme, submission: Submission, encoding: str | None) -> Mark:
    student = scheme.student
    out_of = len(scheme.solutions[0])
    title = Heading(1, say("feedback.title", student=printable(student)))
    notes = submission.doubts

    def unmarked(status: str, cause: str, *told: Block) -> Mark:
        return Mark(student, None, out_of, status, note="; ".join([cause, *notes]), feedback=Document([title, *told]))

    if not submission.files:
        return unmarked("missing", "no answers.csv was handed in", say("feedback.missing"))
    try:
        answers, unread = read_answers(submission.files, out_of, encoding)
    except ValueError as error:
        return unmarked("unreadable", str(error), say("feedback.unreadable"), str(error))
    graded = grade(scheme, answers)
    faults = [one for one in graded if not one.earns_mark]
    unclear = [f"{label(one.number)} {_typed(one)!r}: {_cause(one)}" for one in faults if one.verdict in NOT_UNDERSTOOD]
    note = "; ".join([*notes, *unread, *unclear])
    if note:
        status = "check"
    elif answers:
        status = "marked"
    else:
        status = "blank"
    first_wrong = label(faults[0].number) if faults else ""
    mistake = faults[0].mistakes[0] if faults and faults[0].mistakes else ""
    told = Document([title, *_feedback(graded)])
    return Mark(student, out_of - len(faults), out_of, status, first_wrong, mistake, note, told)


def _feedback(graded: list[Graded]) -> list[Block]:
    faults = [one for one in graded if not one.earns_mark]
    blocks: list[Block] = [say("feedback.score", score=len(graded) - len(faults), out_of=len(graded))]
    if not faults:
        return [*blocks, say("feedback.all_right")]
    first = faults[0]
    blocks += [Heading(2, say("feedback.first", label=label(first.number))), first.question.numbered(first.number)]
    given = say("feedback.given", typed=_typed(first)) if first.typed else say("feedback.not_given")
    blocks.append(paragraph(given, say("feedback.expected", answer=first.question.written()), _cause(first)))

    alike: dict[str, list[str]] = {}
    for one in graded[first.number :]:  # those after the first fault, since questions count from 1
        if text := _cause(one):
            alike.setdefault(text, []).append(label(one.number))
    blocks.append(Heading(2, say("feedback.every_answer")))
    heading = [say("feedback.question"), say("feedback.yours"), say("feedback.key"), say("feedback.result")]
    rows = [
        [label(one.number), _typed(one), one.question.written(), say(f"feedback_verdict.{one.verdict}")]
        for one in graded
    ]
    blocks.append(Tabular([heading, *rows]))
    for text, labels in alike.items():
        text = say("feedback.same_cause", label=label(first.number)) if text == _cause(first) else text
        blocks.append(say("feedback.cause", labels=joined(labels), cause=text))
    return blocks


def _cause(graded: Graded) -> str:
    """What is wrong with an answer, if that can be told."""
    if graded.verdict in NOT_UNDERSTOOD:
        return say(f"feedback_cause.{graded.verdict}", options=joined(graded.question.options, "or"))
    advice = say(f"homework_mistake.{graded.mistakes[0]}") if graded.mistakes else ""
    if graded.verdict is Verdict.WRONG and graded.following.written() != graded.question.written():
        return paragraph(advice, say("feedback.following", answer=graded.following.written()))
    return advice


def _typed(graded: Graded) -> str:
    return shortened(printable(graded.typed), _WIDEST_ANSWER) if graded.typed else ""
