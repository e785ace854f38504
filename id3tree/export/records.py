"""A table of results, which can be printed, read in Python, or saved as CSV."""

from collections.abc import Callable, Iterable
from typing import Any

from .._support.text_tables import text_table
from .files import PathName
from .spreadsheet import csv_text, write_csv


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
        more = [f"and {left_out:,} more"] if left_out > 0 else []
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
