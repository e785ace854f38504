"""From a table's columns to a tree's features: what kind each is, its codes, and whether it only names rows."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from .._support.messages import listing
from . import refusal, report
from .columns import (
    EXACT_INTEGERS,
    MISSING,
    Coded,
    Column,
    Times,
    exact_categories,
    is_number,
    is_unique_text,
    ranks,
    stored_times,
    to_column,
)
from .frame import Name, Source
from .numerals import BARE, Notation, check_no_units
from .spelling import tidied
from .times import Time
from .timetext import TimeReader

Value = str | int | float | bool | None
Spellings = tuple[tuple[str, Value], ...]


@dataclass
class Feature:
    """A column as the tree knows it. The category None, if there is one, stands for missing values."""

    name: Name
    categories: tuple[Value, ...] | None = None  # None for a column of numbers or times
    identifier: bool = False  # left out of the search
    has_missing: bool = False
    ordered: bool = False  # the categories have an order, as low < medium < high; they include any that no row holds
    time: Time | None = None  # for dates and times: what the column's numbers count
    time_format: str | None = None  # such as %d/%m/%Y, if dates were typed so: new rows are read in the same order
    spellings: Spellings = ()  # other ways that the training table wrote a category, or None: (text, category)
    notation: Notation = BARE  # how a file wrote the numbers
    names_groups: bool = False  # an identifier that repeats, as a patient's number does at each visit
    span: tuple[float, float] | None = None  # the least and greatest training value, if a fitted tree tests it
    whole: bool = False  # whether those values were all whole numbers

    @property
    def lacks_codes(self) -> bool:
        """Whether some rows have the code MISSING."""
        return self.has_missing and (self.categories or ())[-1:] != (None,)

    @cached_property
    def code_of(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.categories or ())}

    @property
    def kind(self) -> str:
        """How the column was read, for telling the user."""
        if self.identifier:
            return "identifier"
        if self.categories is None:
            return "times" if self.time else "numbers"
        return "ordered" if self.ordered else "categories"


_SINGLE_DIGITS = 6  # the decimal digits that a 32-bit float always keeps
_SINGLE_GREATEST = 2**24  # from here on, 32-bit floats are all whole


def category(value: Any) -> Value:
    """A category as text, a boolean or a number, which every export can write. 2.0 and 2 are the same."""
    if value is None or isinstance(value, str | int):
        return value if type(value) in (str, int, bool, type(None)) else str(value)
    if isinstance(value, datetime):  # libraries differ on whether a date has a time
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, timedelta):  # and pandas has its own way to write a duration
        return timedelta.__str__(value)
    if is_number(value) and abs(value) != np.inf:
        return int(value) if value == int(value) else _as_meant(float(value))
    return str(value)


def _as_meant(number: float) -> float:
    """0.1 for the 0.10000000149011612 that a 32-bit float makes of it."""
    short = float(f"{number:.{_SINGLE_DIGITS}g}")
    return short if short != number and abs(short) < _SINGLE_GREATEST and float(np.float32(short)) == number else number


def code_categories(column: Coded) -> Coded:
    """Sorted, and only those that some row holds. Ordered categories stay as they were declared."""
    if not column.ordered:
        return column.renamed([value if type(value) is str else category(value) for value in column.in_use()])
    values = [category(value) for value in column.values]
    return column.renamed(values, order=[value for value in dict.fromkeys(values) if value is not None])


def _other_spellings(typed: Coded, read: Coded) -> Spellings:
    """Each text among the `typed` cells that is neither empty nor the very category that it was `read` as."""
    codes = np.zeros(len(typed.values) + 1, np.intp)
    codes[typed.codes] = read.codes
    categories = [*read.values, None]
    pairs = zip(typed.in_use(), (categories[code] for code in codes.tolist()))
    return tuple(sorted((str(cell), value) for cell, value in pairs if cell and cell != value))


def code_columns(
    source: Source, names: list[Name], rows: Array | slice, categorical: set[int]
) -> tuple[list[Feature], Array, list[Any]]:
    """The features, their (features, rows) codes, and the distinct values of each. Numbers are ranked in blocks."""
    n_rows = source.n_rows if isinstance(rows, slice) else len(rows)
    features = [Feature(name) for name in names]
    codes = np.empty((len(names), n_rows), np.int32)
    values: list[Any] = [()] * len(names)
    step = max(1, BLOCK // n_rows)
    for first in range(0, len(names), step):
        columns = range(first, min(first + step, len(names)))
        numeric: list[int] = []
        numbers: Any = []
        if source.matrix is not None and not categorical:
            numeric, numbers, columns = list(columns), source.matrix[rows, first : columns.stop].T, range(0)
        for at in columns:
            column = _read_feature(features[at], source, at, rows, at in categorical)
            if isinstance(column, Coded):
                codes[at], values[at] = column.codes, features[at].categories
            else:
                numeric.append(at)
                numbers.append(column)
        if numeric:
            block = np.array(numbers, order="C")
            has_huge = np.count_nonzero(np.abs(block) >= np.float64(EXACT_INTEGERS))
            codes[numeric], distinct = ranks(block.astype(float) if has_huge else block)
            for at, column in zip(numeric, distinct):
                values[at] = column if column.dtype == np.float32 else column.astype(float, copy=False)
                if has_huge and np.isinf(column).any():
                    raise refusal("input.infinity", column=names[at])
    for feature, least in zip(features, codes.min(axis=1).tolist()):
        feature.has_missing = least == MISSING
    return features, codes, values


def _read_feature(feature: Feature, source: Source, at: int, rows: Array | slice, categorical: bool) -> Column:
    """A column as numbers or as categories. What kind it turns out to be is noted in `feature`."""
    data, typed = source.data(at), source.typed.get(at)
    if categorical:
        column: Column = exact_categories(tidied(typed) if typed and isinstance(data, Times) else data)[rows]
    elif times := stored_times(data):
        return _as_seconds(feature, times[rows].simplest())
    else:
        column = to_column(data)[rows]
    if not isinstance(column, Coded):
        feature.notation = source.notations.get(at, BARE)
        return column
    # The reader of a file has already judged its text. Other text may hold times or units, if it has digits at all.
    is_open = not (categorical or column.ordered or typed) and re.search(r"\d", str(column.values))
    if is_open and (times := TimeReader(feature.name).if_times(column)):
        return _as_seconds(feature, times)
    coded = code_categories(column)
    if is_open:
        check_no_units(feature.name, coded)
    feature.categories, feature.ordered = tuple(coded.values), coded.ordered
    feature.spellings = _other_spellings(typed[rows], coded) if typed else ()
    return coded


def _as_seconds(feature: Feature, times: Times) -> Array:
    feature.time, feature.time_format = times.kind, times.format
    return times.seconds


_ID_WORDS = {"id", "idx", "index", "uid", "rid", "rowid", "serial"}
_ID_ENDINGS = ("编号", "序号", "編號", "番号", "번호")
# These may also name a measurement, so the column must count up in steps of one.
_COUNTER_WORDS = {"no", "nr", "num", "number", "row", "day", "example", "sample", "case", "record", "obs", "instance"}


def is_row_counter(name: Name, distinct: Array, n_rows: int) -> bool:
    """Whole numbers, a different one in each row, under an ID-like or empty name. `distinct` is sorted."""
    if len(distinct) < max(n_rows, 3) or not isinstance(name, str) or distinct[0] % 1:
        return False
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    named = not words or words[0] in ("id", "unnamed") or words[-1] in _ID_WORDS or name.endswith(_ID_ENDINGS)
    counting = distinct[-1] - distinct[0] == n_rows - 1 and distinct[0] <= 1
    if not named and counting:
        named = words[-1] in _COUNTER_WORDS or words[-1].endswith("id")
    return named and not np.any(distinct % 1)


def mark_identifiers(features: list[Feature], codes: Array, values: list[Any], keep: set[int]) -> None:
    """Columns that name rows instead of describing them have the highest gain, and predict nothing."""
    for at, (feature, distinct) in enumerate(zip(features, values)):
        if at in keep or len(distinct) < 3 or feature.time or feature.ordered:
            continue
        if feature.categories is None:
            feature.identifier = is_row_counter(feature.name, distinct, codes.shape[1])
        elif isinstance(distinct[-1], str):
            known = np.count_nonzero(codes[at] != MISSING) if feature.has_missing else codes.shape[1]
            feature.identifier = is_unique_text(len(distinct), int(known))
        else:
            feature.identifier = is_row_counter(feature.name, np.array(distinct, float), codes.shape[1])
        if feature.identifier:
            feature.spellings = ()
    if dropped := [feature.name for feature in features if feature.identifier]:
        report("input.identifiers", names=listing(dropped))
