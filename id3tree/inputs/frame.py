"""The package's own small data frame, so that reading a file needs no pandas."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing
from .columns import Coded, Column, Times, plain
from .conversion import to_column
from .messages import refusal
from .numerals import Notation

Name = str | int  # of a column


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
    ignored_groups: dict[Name, Coded] = field(default_factory=dict)  # columns that were left out, but name groups
    row_numbers: Name | None = None  # the file's first column, if it holds each of 1 to n once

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
            rows, columns = key
            chosen = np.array(self.columns, object)[columns]
            if not isinstance(chosen, np.ndarray):  # a single column
                return self._array(chosen)[rows]
            return replace(self, data={name: self.data[name] for name in chosen})[rows]
        if isinstance(key, list) and key and isinstance(key[0], str):
            return replace(self.copy(), data={name: self.data[name] for name in key})
        rows = np.arange(self.n_rows)[key]
        data = {name: column[rows] for name, column in self.data.items()}
        spellings = {name: column[rows] for name, column in self.spellings.items()}
        ignored_groups = {name: column[rows] for name, column in self.ignored_groups.items()}
        return Frame(data, len(rows), spellings, dict(self.notations), ignored_groups, self.row_numbers)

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
        return replace(self, data=dict(self.data), spellings=dict(self.spellings), notations=dict(self.notations))

    def without(self, name: Name) -> "Frame":
        frame = self.copy()
        for by_name in frame.data, frame.spellings, frame.notations:
            by_name.pop(name, None)
        return frame

    def to_dict(self) -> dict[Name, Array]:
        """The columns as arrays, as `pandas.DataFrame` takes them."""
        return {name: self._array(name) for name in self.data}

    def _array(self, name: Name) -> Array:
        column = to_column(self.data[name])
        return column.decoded() if isinstance(column, Coded) else column


def checked_names(names: Sequence[Any]) -> list[Name]:
    given: list[Name] = [int(name) if isinstance(name, int | np.integer) else str(name) for name in names]
    if len(set(map(str, given))) < len(given):
        twice = [name for name, times in Counter(map(str, given)).items() if times > 1]
        raise refusal("input.duplicate_names", names=listing(twice))
    return given
