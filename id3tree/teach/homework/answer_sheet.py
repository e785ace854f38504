"""Read one file of answers, and find the text that was given for each question.

A spreadsheet may have saved it, or the student may have typed into it with a text editor.
"""

import csv
import re
import warnings
from collections.abc import Sequence
from io import BytesIO

from ..._support.notices import DataNotice
from ...inputs.files import read_sheet
from ...inputs.files.sheet import Hints
from .answer_text import number_in, plain
from .worksheet import label

HEADINGS = ("question", "answer")

Rows = Sequence[Sequence[str]]

_WHOLE_LINES = "\x1f"  # a separator that no sheet holds, so that each line is one cell
_SEPARATOR = "[,;:=|\t，；：]"
_LABEL = r"(?:q|question)? ?(\d{1,3})(?:[.,]0+)?[.):]?"
_SPACED = re.compile(rf"((?:q|question)? ?\d+[.)]?) +(?:- )?(?! |{_SEPARATOR})(.*)", re.IGNORECASE)  # Q1 0.247
_STRAY_ANSWER = re.compile(r"q\d+[^\d.)].*|q?-?\d*\.\d+", re.IGNORECASE)  # its separator or its question is lost
_BOTH_HEADINGS = re.compile(r"(?=.*\bquestions?\b).*\banswers?\b", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<![\d./])(\d+),(?=\d+(?![\d./]| of | out of ))")  # in 0,247 but not in 0.8,12/15
_ONLY_HEADINGS = re.compile(r'questions?\W+answers?"?', re.IGNORECASE)


class NotASheet(ValueError):
    """The file could be read, but is about something else."""


class IsTheTable(Exception):
    """The file is a copy of the table that was handed out, whatever it is called."""


def read_answer_sheet(
    content: bytes, n_questions: int, features: Sequence[str], encoding: str | None
) -> dict[int, str]:
    """The answers that are not blank, by question."""
    rows = _rows(content, encoding)
    pairs = _pairs(rows)
    has_labels = any(re.match(r"q\D*\d", plain(name)) for name, _ in pairs)
    if not has_labels and _has_table(rows, features):  # whose first column may be taken for questions' numbers
        raise IsTheTable
    numbers = [re.fullmatch(_LABEL, plain(name)) for name, _ in pairs]
    if not any(numbers):
        raise NotASheet(f"has no row for any of the questions {label(1)} to {label(n_questions)}")
    answers: dict[int, str] = {}
    for found, (name, answer) in zip(numbers, pairs):
        if not answer or (name and not re.search(r"\d", name)):
            continue  # a blank, or a row for the student's name or a remark
        if not name:
            raise ValueError(f"has the answer {answer!r} with no question before it")
        if not found or not 1 <= int(found[1]) <= n_questions:
            raise ValueError(f"has the answer {answer!r} for {name!r}, which is not a question on the sheet")
        first_answer = answers.setdefault(int(found[1]), answer)
        if first_answer != answer:
            raise ValueError(f"has two different answers for {name}")
    return answers


def _has_table(rows: Rows, features: Sequence[str]) -> bool:
    """Does a row name the first feature as a heading would? As an answer, it would come after a question's number."""
    return any(set(row) & set(features[:1]) and not re.search(r"\d", "".join(row)) for row in rows)


def _rows(content: bytes, encoding: str | None) -> Rows:
    """A sheet that was typed by hand is split line by line, since its lines need not agree on a separator."""
    rows = _cells(content, encoding, _WHOLE_LINES)
    if len(rows[0]) > 1:  # a workbook
        return rows
    lines = [line.strip() for (line,) in rows]
    has_own_columns = any(map(_BOTH_HEADINGS.match, lines)) and not any(map(_ONLY_HEADINGS.fullmatch, lines))
    has_line_break_in_cell = any(line.count('"') % 2 for line in lines)
    if has_own_columns or has_line_break_in_cell:
        return _cells(content, encoding, None)
    return [_split_line(line) for line in lines]


def _cells(content: bytes, encoding: str | None, sep: str | None) -> Rows:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataNotice)  # of titles and notes, which do no harm here
        try:
            sheet = read_sheet(BytesIO(content), sep=sep, hints=Hints(header=False))
        except ValueError:
            if encoding is None:
                raise
            sheet = read_sheet(BytesIO(content), encoding, sep, hints=Hints(header=False))  # a class has both kinds
    return list(zip(*map(sheet.cells, range(len(sheet.names)))))


def _split_line(line: str) -> list[str]:
    """The question, the answer, and any working in a third column. Q1,0,247 is one answer, with a decimal comma."""
    if spaced := _SPACED.fullmatch(line):
        return [*spaced.groups(), ""]
    name, *after = re.split(f"({_SEPARATOR})", line, maxsplit=1)
    if not after:
        return ["", line, ""] if _STRAY_ANSWER.fullmatch(line) else [line, "", ""]
    separator, rest = after
    cells = [rest]
    if separator not in ":=：":  # those only follow the question, and may come again in the working
        rest = _DECIMAL_COMMA.sub(r"\1.", rest)[: csv.field_size_limit()]
        cells = next(csv.reader([rest], delimiter=separator, skipinitialspace=True))
    answer, working, *_ = [*cells, "", ""]
    return [cell.strip(' \t"') for cell in (name, answer, working)]


def _pairs(rows: Rows) -> list[tuple[str, str]]:
    """Each row's question and answer, from the columns that are headed so, or else from the first two."""
    for at, row in enumerate(rows):
        headings = [plain(cell).removesuffix("s") for cell in row]
        if set(HEADINGS) <= set(headings):
            return [_pair(below, headings) for below in rows[at + 1 :]]
    return [_pair([*row, "", ""], [*HEADINGS, ""]) for row in rows]


def _pair(row: Sequence[str], headings: Sequence[str]) -> tuple[str, str]:
    name, answer = (row[headings.index(heading)].strip() for heading in HEADINGS)
    after = headings.index("answer") + 1
    beside = row[after].strip() if after < len(row) and not headings[after] else ""
    # A number there may be the answer in the wrong column, or its decimals, cut off at a comma.
    if (not answer and number_in(beside) is not None) or (answer.isdecimal() and beside.isdecimal()):
        raise ValueError(f"has {beside!r} for {name} in a column with no heading: put the whole answer under 'answer'")
    return name, answer
