"""Read one file of answers: first its layout, and then what the student meant by each answer.

A spreadsheet may have saved it, or the student may have typed into it with a text editor.
"""

import csv
import re
import unicodedata
import warnings
from collections.abc import Sequence
from io import BytesIO

from ..._support.language import say
from ..._support.notices import DataNotice
from ...inputs.files import read_sheet
from ...inputs.files.sheet import Hints
from ...inputs.numerals import to_number
from ...inputs.spelling import tidy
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


def read_answer_sheet(content: bytes, n_questions: int, encoding: str | None) -> dict[int, str]:
    """The answers that are not blank, by question."""
    pairs = _pairs(_rows(content, encoding))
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
        if answers.setdefault(int(found[1]), answer) != answer:
            raise ValueError(f"has two different answers for {name}")
    return answers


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
    return [cell.strip(' \t"') for cell in [name, *cells, "", ""][:3]]


def _pairs(rows: Rows) -> list[tuple[str, str]]:
    """Each row's question and answer, from the columns that are headed so, or else from the first two."""
    for at, row in enumerate(rows):
        if set(HEADINGS) <= set(headings := [plain(cell).removesuffix("s") for cell in row]):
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


# What a student meant by the text in an answer's cell.

_QUOTES = "\"'`´“”‘’「」«»*"
_NUMBER = re.compile(
    r"(?:(?P<whole>\d+)[ +]+(?=\d+ ?/))?"  # of a mixed number, such as 6 1/4
    r"(?P<top>[-+]? ?[\d.]+(?:e[-+]?\d+)?)(?:(?: ?/ ?|(?: rows?)? (?:out )?of (?:the )?)(?P<bottom>[\d.]+))?"
    r" ?(?P<percent>%)? ?\(?(?:[^\W\d]|[° ])*\)?"  # then any unit
)
# What a spreadsheet makes of 5/14: 14-May, May-14, 14. Mai, 5月14日, 2027-05-14, 5/14/2027, or the day's serial number.
_DATE = re.compile(
    r"\d+[-/.]\d+[-/.]\d+.*|\d\d?(?:-|/|\. ?)[^\W\d]{3,}\.?(?:-\d+)?|[^\W\d]{3,}\.?[-/]\d+|.*\d月.*|[345]\d{4}"
)
_ROLES = ("yes", "no", "keep", "cut")


def _stages(cell: str) -> list[str]:
    """The text between signs such as = and <, in one case and width, with no quotes, closing stop or closing remark."""
    cell = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", cell)  # or 6¼ would become 61/4
    text = unicodedata.normalize("NFKC", tidy(cell)).casefold().translate(str.maketrans("−–⁄÷。", "--//."))
    text = re.sub(r"(?<=[\w%]) ?\([^()]*\)\.?$", "", text)
    return [part.lstrip(" " + _QUOTES).rstrip(" .,;!" + _QUOTES) for part in re.split("[=≈~≤≥<>]", text)]


def plain(cell: str) -> str:
    """Without any working before the last equals sign."""
    return _stages(cell)[-1]


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(plain(cell)))


def number_in(cell: str, is_count: bool = False) -> float | None:
    """No answer reaches a thousand, so a comma can only be a decimal mark. As a count, "2 of 5" is 2."""
    if is_date(cell) or not (found := _NUMBER.fullmatch(plain(cell).replace(",", "."))):
        return None
    top, bottom = (to_number(text.replace(" ", ""), ".") for text in (found["top"], found["bottom"] or "1"))
    if top is None or not bottom:
        return None
    if is_count and top <= bottom and not found["whole"]:
        bottom = 1
    return (float(found["whole"] or 0) + top / bottom) / (100 if found["percent"] else 1)


def options_in(cell: str, options: Sequence[str]) -> set[str]:
    """The options that it names: one, or several that are said to tie. Empty if any word is not an option."""
    known = {plain(option): option for option in options}
    for role in _ROLES:
        if (word := say(f"answer_word.{role}")) in options:
            known |= dict.fromkeys(say(f"also_typed.{role}").split("; "), word)
    parting = "|".join(["[,;/&、]", *say("also_typed.or").split("; ")])
    stages = _stages(cell)
    for text in (stages[-1], stages[0]):  # "Pass = yes" ends with its option, and "Age <= 36" begins with it
        words = [plain(word) for word in re.split(parting, text)]
        if known.keys() >= set(words):
            return {known[word] for word in words}
    return set()
