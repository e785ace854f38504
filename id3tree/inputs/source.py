"""A table of any library or layout, seen as columns that are converted only when they are asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._support.arrays import Array
from .columns import Coded, Column
from .conversion import is_masked, library_of, to_column
from .frame import Frame, Name, checked_names
from .limits import check_size
from .numerals import Notation

_CELLS_TO_COPY = 1_000_000  # up to here, a frame of numbers is quicker to take whole than column by column


@dataclass(slots=True)
class Source:
    """What every kind of table has in common."""

    names: list[Name] | None  # None where columns are known by position alone
    n_rows: int
    n_columns: int
    data: Callable[[int], Any]  # a column as its own library holds it
    matrix: Array | None = None  # the whole table, where it is already one array of numbers
    rows: Callable[[], Sequence[Any]] | None = None  # the cells row by row, which is the quick way to a few
    typed: dict[int, Coded] = field(default_factory=dict)  # a file's text columns as they were typed, by position
    notations: dict[int, Notation] = field(default_factory=dict)
    ignored_groups: dict[Name, Coded] = field(default_factory=dict)  # as in `Frame`
    row_numbers: Name | None = None  # as in `Frame`

    def column(self, at: int) -> Column:
        return to_column(self.data(at))


def to_source(X: Any) -> Source:
    if type(X) is np.ndarray:
        return _from_array(X)
    if isinstance(X, Frame):
        columns = list(X.data.values())
        typed = {at: X.spellings[name] for at, name in enumerate(X.data) if name in X.spellings}
        notations = {at: X.notations[name] for at, name in enumerate(X.data) if name in X.notations}
        source = Source(X.columns, X.n_rows, len(columns), columns.__getitem__, typed=typed, notations=notations)
        source.ignored_groups = X.ignored_groups
        source.row_numbers = X.row_numbers
        return source
    library = library_of(X)
    if library == "polars" and hasattr(X, "collect"):
        raise TypeError("X is a lazy frame: pass X.collect()")
    if library != "builtins" and hasattr(X, "columns"):
        return _from_frame(X, library)
    if hasattr(X, "toarray"):  # before mappings, since one sparse format is a dict
        check_size(X.shape[0], X.shape[-1])
        return _from_array(X.toarray())
    if isinstance(X, Mapping):
        return _from_columns(X)
    if hasattr(X, "__array__"):
        return _from_array(X if is_masked(X) else np.asarray(X))
    if isinstance(X, str | bytes) or not hasattr(X, "__iter__"):
        raise TypeError(f"X must be a table, not {type(X).__name__}; id3tree.read_csv reads one from a file")
    return _from_rows(list(X))


def is_row_or_column(data: Any) -> bool:
    """Whether data has one dimension, not two."""
    if hasattr(data, "shape"):
        return len(data.shape) == 1
    if isinstance(data, Mapping):
        return False
    return not any(isinstance(first, list | tuple | Mapping | np.ndarray) for first in list(data[:1]))


def _not_a_table(found: str) -> ValueError:
    return ValueError(
        f"Expected a 2D table, got {found}. Reshape your data: [row] is one row, and [[v] for v in values] one column"
    )


def _from_array(array: Array) -> Source:
    if array.dtype.names and array.ndim == 1:
        return _from_columns({name: array[name] for name in array.dtype.names})
    if array.ndim != 2:
        raise _not_a_table(f"a {array.ndim}D array")
    n_rows, n_columns = array.shape
    rows = None if array.dtype.kind in "Mm" else array.tolist  # `tolist` makes integers of fine-grained times
    matrix = array if _is_numeric(array) else None
    return Source(None, n_rows, n_columns, lambda at: array[:, at], matrix, rows)


def _from_frame(frame: Any, library: str) -> Source:
    n_rows, n_columns = frame.shape
    if library == "polars":
        return Source(frame.columns, n_rows, n_columns, frame.to_series, rows=frame.rows)
    if library == "pyarrow":
        return Source(checked_names(frame.column_names), n_rows, n_columns, frame.column)
    # Making a Series of a column costs pandas more than all the work on a small one, so take the bare array if we can.
    column = getattr(frame, "_get_column_array", lambda at: frame.iloc[:, at])
    source = Source(checked_names(frame.columns.tolist()), n_rows, n_columns, column)
    source.rows = lambda: frame.to_numpy(object).tolist()
    is_worth_copying = n_rows > 1 and n_rows * n_columns <= _CELLS_TO_COPY
    if is_worth_copying and all(_is_numeric(column(at)) for at in range(n_columns)):
        source.matrix = frame.to_numpy()
    return source


def _is_numeric(array: Any) -> bool:
    return type(array) is np.ndarray and array.dtype.kind in "iuf"


def _from_columns(table: Mapping[Any, Any]) -> Source:
    columns = list(table.values())
    if columns and all(isinstance(column, Mapping) for column in columns):  # as pandas's `to_dict()` gives them
        index = list({key: None for column in columns for key in column})
        return _from_columns({name: [column.get(key) for key in index] for name, column in table.items()})
    if any(isinstance(column, str | Mapping) or not hasattr(column, "__len__") for column in columns):
        raise _not_a_table("a dict of single values")
    for name, column in table.items():
        if len(column) != len(columns[0]):
            raise ValueError(f"column {name!r} has {len(column)} values, but the first has {len(columns[0])}")
    n_rows = len(columns[0]) if columns else 0
    return Source(checked_names(list(table)), n_rows, len(columns), columns.__getitem__)


def _from_rows(rows: list[Any]) -> Source:
    if rows and all(hasattr(row, "keys") for row in rows):
        if not isinstance(rows[0], Mapping):  # pandas Series, or a database's rows
            rows = [dict(row) for row in rows]
        fullest = max(rows, key=len)  # it gives the order of the columns, whichever row comes first
        keys = list({key: None for row in (fullest, *rows) for key in row})
        source = Source(checked_names(keys), len(rows), len(keys), lambda at: [row.get(keys[at]) for row in rows])
        source.rows = lambda: [list(map(row.get, keys)) for row in rows]
        return source
    for number, row in enumerate(rows):
        if isinstance(row, str | Mapping) or not hasattr(row, "__len__"):
            raise _not_a_table(f"a list holding {row!r}")
        if len(row) != len(rows[0]):
            raise ValueError(f"row {number} has {len(row)} values, but row 0 has {len(rows[0])}")
    n_columns = len(rows[0]) if rows else 0
    return Source(None, len(rows), n_columns, lambda at: [row[at] for row in rows], rows=lambda: rows)
