"""A sheet: the cells of a table as text, which is what the reader of every format gives."""

import io
import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from ..._support.language import say
from ..._support.progress import progress
from ..limits import check_size

Line = tuple[int, list[str]]  # the number of the line where a row starts, and its cells
Declared = Literal["numbers", "categories", "dates", "some numbers"]  # what a file itself says that a column holds

SAMPLE = 300  # rows looked at to decide the layout
_ROWS_AT_ONCE = 200  # with more in memory, Python's garbage collector slows the reading


@dataclass
class Sheet:
    """Cells as they were typed."""

    origin: str
    names: list[str]
    has_header: bool
    sep: str
    columns: list[str]  # each column's cells joined by NUL, which takes far less memory than a list of them
    lines: "array[int]"
    skipped: list[int]  # the lines of blank rows, and of those that were set aside
    declared: dict[str, Declared] = field(default_factory=dict)  # their numbers all have a decimal point
    line_word: str = "line"  # what messages call a line; a workbook has "row"
    title: str = ""  # of a workbook's sheet

    def cells(self, at: int) -> list[str]:
        return self.columns[at].split("\0")

    def named(self, name: str) -> str:
        return self.columns[self.names.index(name)]

    def without(self, rows: Sequence[int]) -> "Sheet":
        kept = np.delete(np.arange(len(self.lines)), rows).tolist()
        columns = ["\0".join(map(self.cells(at).__getitem__, kept)) for at in range(len(self.names))]
        lines = array("q", [self.lines[row] for row in kept])
        return replace(self, columns=columns, lines=lines, skipped=self.skipped + [self.lines[row] for row in rows])

    def place(self, row: int) -> str:
        return place_of(self.origin, self.lines[row], self.line_word)


def place_of(origin: str, line: int, line_word: str = "line") -> str:
    return say("input.line" if line_word == "line" else "input.row", origin=origin, n=line)


def gather(rows: Iterator[Line], width: int) -> tuple[list[str], "array[int]"]:
    """Rows of one width as a sheet's `columns` and `lines`."""
    parts: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    with progress("reading: {:,} rows") as show:
        while chunk := list(islice(rows, _ROWS_AT_ONCE)):
            numbers, cells = zip(*chunk)
            lines.extend(numbers)
            for column, part in zip(parts, zip(*cells)):
                column.append("\0".join(part))
            check_size(len(lines), width)
            show(len(lines))
    columns = ["\0".join(parts.pop(0)) for _ in range(width)]  # popped, so that no column is held twice for long
    return columns, lines


def lines_of(text: str) -> Iterator[str]:
    """The lines, a megabyte at a time: a StringIO of the whole text would take four bytes for each character."""
    for part in re.finditer(r"(?s).{1,1000000}[^\n]*\n?", text):
        yield from io.StringIO(part[0])


class Hints(NamedTuple):
    """What is known about the first row."""

    header: bool | None = None  # whether it names the columns, if the user has said
    names: Collection[str] = ()  # it does if it holds one of these
    categories: Collection[str] = ()  # otherwise it is data if it holds one of these, which are case-folded
