"""The cells of a table as text, whatever kind of file they came from."""

import io
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

from ..._support.messages import progress
from ..limits import check_size

Line = tuple[int, list[str]]  # the number of the line where a row starts, and its cells

_ROWS_AT_ONCE = 2000


class Declared(Enum):
    """What a file itself says of a column."""

    NUMBERS = auto()
    CATEGORIES = auto()
    DATES = auto()
    DECIMAL_POINT = auto()  # some of its cells are numbers, and those are written with a point


@dataclass
class Sheet:
    """Cells as they were typed."""

    origin: str
    names: list[str]
    has_header: bool
    sep: str
    columns: list[str]  # each column's cells joined by NUL, which takes far less memory than a list of them
    lines: "array[int]"
    declared: dict[str, Declared] = field(default_factory=dict)
    line_word: str = "line"

    def cells(self, at: int) -> list[str]:
        return self.columns[at].split("\0")

    def place(self, row: int) -> str:
        return f"{self.origin}, {self.line_word} {self.lines[row]}"


def gather(rows: Iterator[Line], width: int) -> tuple[list[str], "array[int]"]:
    """Rows of one width as a sheet's `columns` and `lines`."""
    parts: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    with progress("reading: {:,} rows") as report:
        while chunk := list(islice(rows, _ROWS_AT_ONCE)):
            numbers, cells = zip(*chunk)
            lines.extend(numbers)
            for column, part in zip(parts, zip(*cells)):
                column.append("\0".join(part))
            check_size(len(lines), width)
            report(len(lines))
    return ["\0".join(parts.pop(0)) for _ in range(width)], lines


def lines_of(text: str) -> Iterator[str]:
    """The lines, a megabyte at a time: a StringIO of the whole text would take four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 1_000_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end
