"""Find each student's answers among what was handed in, and read them."""

import io
import re
import warnings
from pathlib import Path

from ..._support.messages import DataNotice, listing
from ...inputs.files.layout import Hints
from ...inputs.files.opening import read_sheet
from ...inputs.files.sheet import Sheet
from .names import spelling
from .questions import label
from .typed import plain

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_HANDOUTS = ("data", "validation", "questions")
_HEADINGS = ("question", "answer")
_LARGEST_FILE = 10_000_000  # bytes
_QUESTION = re.compile(r"(?:q|question)? ?(\d{1,3})(?:[.,]0+)?[):]?")
_TWO_COLUMNS = re.compile(rb"(?:\A\xef\xbb\xbf|^) *question *, *answer *\r?$", re.IGNORECASE | re.MULTILINE)
_TYPED_LINE = re.compile(rb'^( *Q?\d+) *(?:,|%b|(?=\r?$))([^"\r\n]*)(?=\r?$)' % "，".encode(), re.I | re.MULTILINE)


def submissions(folder: Path) -> dict[str, list[Path]]:
    """The folders, and any loose sheets such as 07.csv, by the `spelling` of their names."""
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if not _is_litter(path.name) and (path.is_dir() or path.suffix.lower() in _SUFFIXES):
            found.setdefault(spelling(path.name if path.is_dir() else path.stem), []).append(path)
    return found


def answer_files(submission: list[Path]) -> list[Path]:
    """Those named answers, or failing that any table that was not handed out."""
    files = [path for path in submission if not path.is_dir()]
    for folder in filter(Path.is_dir, submission):
        inside = [path for path in sorted(folder.rglob("*")) if not path.is_dir()]
        files += [path for path in inside if not any(map(_is_litter, path.relative_to(folder).parts))]
    tables = [path for path in files if path.suffix.lower() in _SUFFIXES and path.stem.lower() not in _HANDOUTS]
    named = [path for path in files if "answer" in path.name.lower()]
    return named + [path for path in tables if path not in named]


def _is_litter(name: str) -> bool:
    """What systems and spreadsheets leave beside a file."""
    return name.startswith((".", "~$", "__MACOSX"))


def read_answers(files: list[Path], n_questions: int, encoding: str | None) -> dict[int, str]:
    """The answers that are not blank, by question. The blank sheet may lie beside a filled copy, or beside notes."""
    filled: dict[str, dict[int, str]] = {}
    faults = []
    for path in files:
        try:
            if answers := _answers(_sheet(path, encoding), n_questions):
                filled[path.name if path.name not in filled else str(path)] = answers
        except (ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            faults.append(f"{path.name}: {str(cause).removeprefix('the input').lstrip(', ')}")
    if faults and not filled:
        raise ValueError(faults[0])
    answers = next(iter(filled.values()), {})
    if any(other != answers for other in filled.values()):
        raise ValueError(f"{listing(filled)} hold different answers: keep only one")
    return answers


def _sheet(path: Path, encoding: str | None) -> Sheet:
    if path.is_symlink() or not path.is_file():  # a link could lead to the key
        raise ValueError("is a link, not a file")
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError("is neither a CSV file nor a workbook")
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("is too large to be a sheet of answers")
    content = path.read_bytes()
    if _TWO_COLUMNS.search(content):
        # Typed into the sheet with a text editor, Q1,0,247 has one answer. Quotes keep it in one cell.
        content = _TYPED_LINE.sub(rb'\1,"\2"', content)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataNotice)  # of titles and notes, which do no harm here
        try:
            return read_sheet(io.BytesIO(content), hints=Hints(header=False))
        except ValueError:
            if encoding is None:
                raise
            return read_sheet(io.BytesIO(content), encoding, hints=Hints(header=False))  # one class has both kinds


def _answers(sheet: Sheet, n_questions: int) -> dict[int, str]:
    rows = list(zip(*map(sheet.cells, range(len(sheet.names)))))
    columns = [0, 1]
    for at, row in enumerate(rows):
        if set(_HEADINGS) <= set(headings := [plain(cell).removesuffix("s") for cell in row]):
            columns, rows = [headings.index(heading) for heading in _HEADINGS], rows[at + 1 :]
            break
    else:
        if len(sheet.names) != len(_HEADINGS):
            raise ValueError("needs the two columns question and answer")
    answers: dict[int, str] = {}
    numbers = [_QUESTION.fullmatch(plain(row[columns[0]])) for row in rows]
    if not any(numbers):
        raise ValueError(f"has no row for any of the questions {label(1)} to {label(n_questions)}")
    for found, row in zip(numbers, rows):
        name, answer = row[columns[0]].strip(), row[columns[1]].strip()
        if not answer or (not found and not re.search(r"\d", name) and name):
            continue  # a blank, or a row for the student's name or a remark
        if not found or not 1 <= int(found[1]) <= n_questions:
            raise ValueError(f"has the answer {answer!r} for {name!r}, which is not a question on the sheet")
        if answers.setdefault(int(found[1]), answer) != answer:
            raise ValueError(f"has two different answers for {name}")
    return answers
