"""Mark a class, and write each student's feedback."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from ..._support.language import joined, say, speaking
from ..._support.notices import listing, notice
from ..._support.text import printable, shortened
from ...export.files import PathName, first_clash, write_all
from ...export.spreadsheet import csv_text
from ..document import Block, Document, Heading, Tabular, paragraph
from .grading import NOT_UNDERSTOOD, SCHEME_FILE, Graded, Scheme, Verdict, grade
from .handed_in import Reading, Submission, read_files, submissions
from .roster import kept_as_text
from .worksheet import label

_WIDEST_ANSWER = 40  # columns
_COLUMNS = ("student", "score", "out_of", "status", "first_wrong", "mistake", "note", "account", "file", "passed_over")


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
    account: str = ""  # the student's number on the site that the files were downloaded from
    file: str = ""  # the one that was marked
    passed_over: str = ""  # the student's other files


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
            folders = (self._beside_keys() / name for name in _numbered("feedback"))
            folder = next(free for free in folders if not first_clash(free, files))
        return write_all(folder, files)

    def to_csv(self) -> str:
        columns = {}
        for name in _COLUMNS:
            cells = [getattr(one, name) for one in self]
            columns[name] = ["" if cell is None else str(cell) for cell in cells]
        for name in ("student", "account"):
            columns[name] = kept_as_text(columns[name])
        return csv_text(_COLUMNS, list(columns.values()))

    def save_csv(self) -> Path:
        """Write `marks.csv` beside the keys, where no student gets it. If that holds other marks, `marks-2.csv`."""
        text = "\ufeff" + self.to_csv()  # which tells Excel that it is UTF-8
        choices = ({f"{name}.csv": text} for name in _numbered("marks"))
        folder = self._beside_keys()
        (path,) = write_all(folder, next(free for free in choices if not first_clash(folder, free)))
        return path

    def _beside_keys(self) -> Path:
        return self.keys.resolve().parent if self.keys.name in ("", "..") else self.keys.parent


def _numbered(name: str) -> Iterator[str]:
    return (name if n == 1 else f"{name}-{n}" for n in count(1))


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
    features = list(scheme.problem.features) if scheme.problem else []
    reading = read_files(submission.files, out_of, features, encoding)
    account = " ".join(sorted(submission.accounts))
    notes = submission.doubts

    def unmarked(status: str, cause: str, *told: Block) -> Mark:
        one = Mark(student, None, out_of, status, note="; ".join([cause, *notes]), feedback=Document([title, *told]))
        return _with_files(one, account, "", reading)

    if fault := reading.fault():
        return unmarked("unreadable", fault, say("feedback.unreadable"), fault)
    if not reading.filled and reading.others:
        notes = [*notes, f"no answers were read from {listing(reading.others, len(reading.others))}"]
    if not reading.filled and not reading.blank:
        advice = say("feedback.in_doubt" if submission.doubts else "feedback.missing")
        return unmarked("missing", "no answers.csv was handed in", advice)
    file = [*reading.filled, *reading.blank][0]
    answers = reading.filled.get(file, {})
    unread = [f"not read: {fault}" for fault in reading.unread.values()]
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
    one = Mark(student, out_of - len(faults), out_of, status, first_wrong, mistake, note, told)
    return _with_files(one, account, file, reading)


def _with_files(one: Mark, account: str, file: str, reading: Reading) -> Mark:
    """Name every file but the one that was marked, to the teacher and to the student."""
    others = [printable(name) for name in reading.names() if name != file]
    if others:
        one.feedback.blocks.append(say("feedback.passed_over", files=joined(others)))
    return replace(one, account=account, file=file and printable(file), passed_over="; ".join(others))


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
    if graded.misreading:
        return say("feedback.misread", row=graded.misreading.row, column=graded.misreading.column)
    if graded.verdict is Verdict.UNSUPPORTED and not graded.mistakes:
        return say("feedback.unsupported")
    advice = say(f"homework_mistake.{graded.mistakes[0]}") if graded.mistakes else ""
    if graded.verdict is Verdict.WRONG and graded.following.written() != graded.question.written():
        return paragraph(advice, say("feedback.following", answer=graded.following.written()))
    return advice


def _typed(graded: Graded) -> str:
    return shortened(printable(graded.typed), _WIDEST_ANSWER) if graded.typed else ""
