"""A table of any library or layout, as named columns that are converted only when asked for."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.notices import listing
from .columns import Coded, Column, Times, is_masked, library_of, plain, to_column
from .messages import refusal
from .numerals import Notation

Name = str | int  # of a column

# The sizes past which a table is refused at once, rather than after memory has run out.
MAX_ROWS = 10_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 10_000
MAX_NUMBERED_CLASSES = 100  # a target with more different numbers than this is a measurement
MAX_ROWS_BY_CLASSES = 100_000_000  # every node holds a weight for every class
MAX_FILE_BYTES = 2_000_000_000

_CELLS_TO_COPY = 1_000_000  # up to here, a frame of numbers is quicker to take whole than column by column


@dataclass(eq=False, repr=False)
class Frame(Sequence[dict[Name, Any]]):
    """Named columns of equal length; what `read_csv` returns.

    `frame["name"]` is a column, `frame[3]` a row as a dict, and `frame[mask]`, `frame[rows]` or `frame[:10]` a frame.
    It is a sequence of those dicts, which is how `pandas.DataFrame(frame)` comes to keep the names.
    """

    data: dict[Name, Column | Times]
    n_rows: int
    spellings: dict[Name, Coded] = field(default_factory=dict)  # a file's text columns, as they were typed
    notations: dict[Name, Notation] = field(default_factory=dict)  # and how it wrote its numbers

    @property
    def columns(self) -> list[Name]:
        return list(self.data)

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_rows, len(self.data)

    def __len__(self) -> int:
        return self.n_rows

    def __iter__(self) -> Iterator[dict[Name, Any]]:
        columns = [map(plain, column.tolist()) for column in self.to_dict().values()]
        return (dict(zip(self.data, row)) for row in zip(*columns))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self._array(key)
        if isinstance(key, int | np.integer):
            return next(iter(self[[key]]))
        if isinstance(key, tuple) and len(key) == 2:  # rows and columns, as scikit-learn asks an array for them
            chosen = np.array(self.columns, object)[key[1]]
            if not isinstance(chosen, np.ndarray):
                return self._array(chosen)[key[0]]
            return replace(self, data={name: self.data[name] for name in chosen})[key[0]]
        if isinstance(key, list) and key and isinstance(key[0], str):
            return replace(self.copy(), data={name: self.data[name] for name in key})
        rows = np.arange(self.n_rows)[key]
        data = {name: column[rows] for name, column in self.data.items()}
        spellings = {name: column[rows] for name, column in self.spellings.items()}
        return Frame(data, len(rows), spellings, dict(self.notations))

    def __setitem__(self, key: tuple[Any, Any], value: Any) -> None:
        """Set rows of one column, as in an array. scikit-learn does so to see what depends on that column."""
        name = self.columns[key[1]]
        cells = self._array(name).astype(object)
        cells[key[0]] = value
        self.data[name] = to_column(cells)
        self.spellings.pop(name, None)
        self.notations.pop(name, None)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(np.column_stack([self._array(name) for name in self.data]), dtype)

    def __repr__(self) -> str:
        return f"<Frame of {self.n_rows:,} rows: {listing(self.data)}>"

    def copy(self) -> "Frame":
        return Frame(dict(self.data), self.n_rows, dict(self.spellings), dict(self.notations))

    def to_dict(self) -> dict[Name, Array]:
        """The columns as arrays, as `pandas.DataFrame` takes them."""
        return {name: self._array(name) for name in self.data}

    def _array(self, name: Name) -> Array:
        column = to_column(self.data[name])
        return column.decoded() if isinstance(column, Coded) else column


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

    def column(self, at: int) -> Column:
        return to_column(self.data(at))


def to_source(X: Any) -> Source:
    if type(X) is np.ndarray:
        return _from_array(X)
    if isinstance(X, Frame):
        columns = list(X.data.values())
        typed = {at: X.spellings[name] for at, name in enumerate(X.data) if name in X.spellings}
        notations = {at: X.notations[name] for at, name in enumerate(X.data) if name in X.notations}
        return Source(X.columns, X.n_rows, len(columns), columns.__getitem__, typed=typed, notations=notations)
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


def check_size(rows: int, columns: int, classes: int = 1) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
        (classes, MAX_CLASSES, "classes"),
        (rows * classes, MAX_ROWS_BY_CLASSES, "counts"),
    ):
        if size > limit:
            raise refusal("input.too_large", size=size, unit=say(f"input_size.{unit}"), limit=limit)


def checked_names(names: Sequence[Any]) -> list[Name]:
    given: list[Name] = [int(name) if isinstance(name, int | np.integer) else str(name) for name in names]
    if len(set(map(str, given))) < len(given):
        twice = [name for name, times in Counter(map(str, given)).items() if times > 1]
        raise refusal("input.duplicate_names", names=listing(twice))
    return given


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
    return Source(None, n_rows, n_columns, lambda at: array[:, at], array if _is_numeric(array) else None, rows)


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
    if n_rows > 1 and n_rows * n_columns <= _CELLS_TO_COPY and all(map(_is_numeric, map(column, range(n_columns)))):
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
        keys = list({key: None for row in rows for key in row})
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
