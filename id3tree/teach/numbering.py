"""What rows are called. A book numbers its rows, and the working should use the same numbers."""

import re
from functools import cached_property
from typing import Any

from .._support.arrays import Array
from .._support.wording import number_text
from ..inputs.columns import MISSING, Coded, plain
from ..inputs.frame import Source, to_source
from ..inputs.table import Table
from ..training import Training

# Such as 7, D7 or x12. People's names and account numbers identify rows too, but are not for printing.
_ROW_NUMBER = re.compile(r"[^\W\d_]{0,3}[ #-]?(\d+)")
_SHORT_NUMBER = 3  # digits; a large table's may be as long as its number of rows


class RowNumbers:
    """The table's own numbers, if a column holds them. Otherwise a row's place in its table, counting from 1."""

    def __init__(self, training: Training) -> None:
        self.training, table = training, training.table
        self.column = next((at for at in range(len(table.features)) if _holds_row_numbers(table, at)), None)

    def of_training(self, rows: Array) -> list[str]:
        table = self.training.table
        if self.column is not None:
            return [_text(table.values[self.column][code]) for code in table.codes[self.column, rows].tolist()]
        return [str(place + 1) for place in (rows if table.source_rows is None else table.source_rows[rows]).tolist()]

    def of_validation(self, rows: Array) -> list[str]:
        """For positions among the validation rows. Those with no number are V1, V2 and so on, unlike training rows."""
        if self.training.held_out:
            return self.of_training(self.training.held_out[0][rows])
        own = self._validation_column
        return [f"V{row + 1}" if own is None or own[row] is None else _text(own[row]) for row in rows.tolist()]

    @cached_property
    def _validation_column(self) -> list[Any] | None:
        assert self.training.validation is not None
        source, table = to_source(self.training.validation[0]), self.training.table
        if self.column is None or (name := table.features[self.column].name) not in (source.names or ()):
            return None
        return cells_of(source, list(source.names or ()).index(name))


def cells_of(source: Source, at: int) -> list[Any]:
    """A column of numbers or categories as it was given, with None for a gap."""
    column = source.column(at)
    return list(map(plain, (column.decoded() if isinstance(column, Coded) else column).tolist()))


def _holds_row_numbers(table: Table, at: int) -> bool:
    values, n_rows = table.values[at], len(table.y)
    if not table.features[at].identifier or len(values) != n_rows or (table.codes[at] == MISSING).any():
        return False
    most_digits = max(_SHORT_NUMBER, len(str(n_rows)) + 1)
    return all((found := _ROW_NUMBER.fullmatch(_text(value))) and len(found[1]) <= most_digits for value in values)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else number_text(value)
