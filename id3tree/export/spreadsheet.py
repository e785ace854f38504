"""Tables of results: printed, read in Python, or saved as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .._support.numbers import counted
from .._support.text_tables import text_table
from ..inputs.numerals import is_numeral
from .files import PathName, write_file

# Starts like a formula, and is neither a lone sign nor a plain number.
_FORMULA = re.compile(r"(?<=\0)(?:[\t\r]|\s*[=@]|\s*[+-](?!\d*\.?\d*\s*(?:\0|\Z)))")


class Record(dict[str, Any]):
    """One row. `row.rate` is `row["rate"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no column {name!r}; the columns are {', '.join(self)}")
        return self[name]


class Records(list[Record]):
    """A list of rows, which prints as a table. `pandas.DataFrame(records)` takes it."""

    def __init__(self, rows: Iterable[Record] = ()) -> None:
        super().__init__(rows)
        self.title = ""
        self.most_printed = 40  # rows
        self.notes: list[str] = []
        self.printed: dict[str, Callable[[Any], str]] = {}  # the columns to print, and how to write each

    def __repr__(self) -> str:
        cells = [[name.replace("_", " ") for name in self.printed]]
        for row in self[: self.most_printed]:
            cells.append(["-" if _is_blank(row[name]) else write(row[name]) for name, write in self.printed.items()])
        left_out = len(self) - self.most_printed
        more = [f"and {counted(left_out, 'more row')}"] if left_out > 0 else []
        return "\n".join([self.title, text_table(cells), *more, *self.notes])

    def save(self, path: PathName) -> None:
        """Write every row and column as CSV. NaN and None are left empty."""
        columns = [["" if _is_blank(row[name]) else str(row[name]) for row in self] for name in self[0]]
        write_csv(path, csv_text(list(self[0]), columns))


def _is_blank(value: object) -> bool:
    return value is None or value != value


def measured(number: float) -> str:
    """Four digits or so, and all those of a large whole number."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def write_csv(path: PathName, text: str) -> None:
    write_file(path, text if text.isascii() else "\ufeff" + text)  # the mark tells Excel that it is UTF-8


def csv_text(names: Sequence[str], columns: Iterable[Sequence[str]]) -> str:
    header = _inert(names)
    cells = [_inert(column) for column in columns]
    # Some Python versions leave a carriage return unquoted, and readers take it for the end of the row.
    has_return = any("\r" in "".join(texts) for texts in (header, *cells))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL if has_return else csv.QUOTE_MINIMAL)
    writer.writerow(header)
    writer.writerows(zip(*cells))
    return out.getvalue()


def _inert(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe before any cell that a spreadsheet would run as a formula."""
    if not _FORMULA.search("\0" + "\0".join(cells)):
        return cells
    return [f"'{cell}" if _FORMULA.match("\0" + cell, 1) and not is_numeral(cell.strip()) else cell for cell in cells]
