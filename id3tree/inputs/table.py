"""The training table: every value replaced by a small integer, so that the search only counts and sorts.

Each column becomes a `Feature`, which says what kind it is, what its codes mean, and whether it only names rows.
"""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from .._support.wording import keyed, listing, notice
from ..targets import Classes, Numbers
from . import refusal, report
from .columns import EXACT_INTEGERS, MISSING, Coded, exact_categories, is_number, is_unique_text, ranks, stored_times
from .frame import Name, Source, check_size
from .numerals import BARE, Notation, check_no_units
from .spelling import tidied
from .times import Time
from .timetext import TimeReader

Value = str | int | float | bool | None
Spellings = tuple[tuple[str, Value], ...]

_SINGLE_DIGITS = 6  # the decimal digits that a 32-bit float always keeps
_SINGLE_GREATEST = 2**24  # from here on, 32-bit floats are all whole
_NEARLY_ALL = 0.8  # the share of rows with a value of their own; the rest may be slips, or rows entered twice
_LONG_COUNT = 30  # a shorter run of 1, 2, 3, ... may well be a real feature
_PERSON = "subject|subj|patient|participant|person|customer|client|user|student|member|employee"
_MEASURE = "age|year|month|week|day|hour|minute|time|date|period|dose|size|count|score|rank"
# What a column's name may suggest, by the first pattern that fits its words. R calls a column with no name X.
_HINTS = {
    "person": rf"(?i)id|e ?mail|({_PERSON}) ?(id|no|nr|number|code|name|email)?|(患者|客户|用户)(编号|id)?",
    "id": r"(?i)|unnamed.*|id .*|(.* )?(id|uu?id|rid|row ?(id|index|names?))|.*(编号|序号|編號|番号|번호)",
    "index": r"(?i)index|(.* )?(idx|serial)",
    "counter": r"X|(?i:(.* )?(no|nr|num|number|index|row|example|sample|case|record|obs|instance|\w+id))",
    "day": r"(?i)day",
    "measure": rf"[txy]\d*|(?i:(.* )?({_MEASURE})s?( .*)?)|年龄",
}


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


def _as_categories(feature: Feature, column: Coded) -> Coded:
    """Sorted, and only those that some row holds. Ordered categories stay as they were declared."""
    if column.ordered:
        values = [category(value) for value in column.values]
        coded = column.renamed(values, order=[value for value in dict.fromkeys(values) if value is not None])
    else:
        coded = column.renamed([value if type(value) is str else category(value) for value in column.in_use()])
    feature.categories, feature.ordered = tuple(coded.values), coded.ordered
    return coded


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
                exact = exact_categories(source.data(at))[rows] if has_huge else None
                if exact and np.count_nonzero(exact.counts()) > len(column):
                    report("input.long_codes", column=names[at])
                    codes[at], values[at] = _as_categories(features[at], exact).codes, features[at].categories
    for feature, least in zip(features, codes.min(axis=1).tolist()):
        feature.has_missing = least == MISSING
    return features, codes, values


def _read_feature(feature: Feature, source: Source, at: int, rows: Array | slice, categorical: bool) -> Array | Coded:
    """A column as numbers or as categories. What kind it turns out to be is noted in `feature`."""
    data, typed = source.data(at), source.typed.get(at)
    if categorical:
        column: Array | Coded = exact_categories(tidied(typed) if typed and stored_times(data) else data)[rows]
    elif times := stored_times(data):
        feature.time, feature.time_format = times[rows].simplest().kind, times.format
        return times.seconds[rows]
    else:
        column = source.column(at)[rows]
    if not isinstance(column, Coded):
        feature.notation = source.notations.get(at, BARE)
        return column
    # The reader of a file has already judged its text. Other text may hold times or units, if it has digits at all.
    is_open = not (categorical or column.ordered or typed) and re.search(r"\d", str(column.values))
    if is_open and (times := TimeReader(feature.name).if_times(column)):
        feature.time, feature.time_format = times.kind, times.format
        return times.seconds
    coded = _as_categories(feature, column)
    if is_open:
        check_no_units(feature.name, coded)
    if typed:
        feature.spellings = _other_spellings(typed[rows], coded)
    return coded


def mark_identifiers(features: list[Feature], codes: Array, values: list[Any], keep: set[int]) -> None:
    """Leave out the columns that say which row this is, or whose. They have the highest gain, and predict nothing."""
    leads = True  # only identifiers stand before the column
    for at, (feature, distinct) in enumerate(zip(features, values)):
        # Labels have no fractions, and a look at two values rules out most measurements.
        may_be = len(distinct) >= 3 and (feature.categories or not (distinct.item(0) % 1 or distinct.item(1) % 1))
        if may_be and at not in keep and not feature.time and not feature.ordered:
            known = codes[at][codes[at] != MISSING] if feature.has_missing else codes[at]
            hint = _hint(feature.name) or ("measure" if len(features) == 1 else None)
            if _are_labels(distinct, known, hint, leads):
                feature.identifier, feature.spellings = True, ()
                feature.names_groups = len(distinct) < _NEARLY_ALL * len(known)
        leads = leads and feature.identifier
    if dropped := [feature.name for feature in features if feature.identifier]:
        report("input.identifiers", names=listing(dropped))


def _are_labels(distinct: Any, codes: Array, hint: str | None, leads: bool) -> bool:
    """Labels are text or whole numbers. The less a column's name says, the more its values must look like labels."""
    n_values, n_rows = len(distinct), len(codes)
    has_small_groups = n_values**2 >= n_rows  # such groups will not come again in new rows, as a few shops would
    fewest = 6 if hint == "person" and has_small_groups else 10
    is_named_group = n_values >= fewest and (hint == "person" or (hint == "id" and has_small_groups))
    if isinstance(distinct[-1], str):
        return is_named_group or is_unique_text(n_values, n_rows)
    least, greatest, is_unique = float(distinct[0]), float(distinct[-1]), n_values >= _NEARLY_ALL * n_rows
    # A count skips few numbers. It starts near 1, or else too high to be an age or a year.
    counts = greatest - least < 2 * n_values and (0 <= least <= 1 + n_values / 20 or least > 2100 or least == 1001)
    if is_named_group or (is_unique and hint in ("person", "id", "index")):
        found = True
    elif hint == "day":  # the textbooks number their rows by day, but a day may also be a time
        found = counts and n_values == n_rows >= _NEARLY_ALL * (greatest - least)
    elif hint == "counter" and is_unique:
        found = counts
    else:  # a long count down the rows needs no name. With repeats, it may be a real feature that rows are sorted by
        is_long = n_values >= _LONG_COUNT and has_small_groups and (is_unique or bool(hint) or (leads and least > 0))
        found = counts and is_long and hint != "measure" and int((np.diff(codes) < 0).sum()) <= n_values / 20
    return found and not np.any(np.array(distinct, float) % 1)


@lru_cache(1024)
def _hint(name: Name) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))))
    return next((hint for hint, pattern in _HINTS.items() if re.fullmatch(pattern, words)), None)


@dataclass(eq=False)
class Table:
    features: list[Feature]
    codes: Array  # (features, rows): a category's position, or a number's rank, in `values`; MISSING if unknown
    values: list[Any]  # for each feature, its distinct values in order
    classes: Array  # empty if the target is numbers
    y: Array  # (rows,): positions in `classes`, or the numbers
    weights: Array | None  # (rows,), or None if every row weighs 1
    source_rows: Array | None = None  # (rows,): positions in the user's table, if some rows were set aside
    named: bool = False  # whether the user's columns had names
    target: Classes | Numbers = field(init=False)
    names: list[Name] = field(init=False)
    numeric: Array = field(init=False)  # (features,)
    has_missing: bool = field(init=False)
    most_branches: int = field(init=False)

    def __post_init__(self) -> None:
        self.target = Classes(len(self.classes)) if len(self.classes) else Numbers(self.y)
        self.names = [feature.name for feature in self.features]
        self.numeric = np.array([feature.categories is None for feature in self.features])
        self.has_missing = any(feature.has_missing and feature.lacks_codes for feature in self.features)
        sizes = [len(feature.categories) for feature in self.features if feature.categories is not None]
        self.most_branches = max([2, *sizes])

    @cached_property
    def numbers(self) -> tuple[Array, Array]:
        """All the numeric features' `values` end to end, and where each feature's begin."""
        numeric = self.numeric.nonzero()[0].tolist()
        sizes = np.array([len(values) for values in self.values]) * self.numeric
        numbers = np.concatenate([np.zeros(1, np.float32), *(self.values[at] for at in numeric)])
        starts = sizes.cumsum() - sizes + 1
        for at in numeric:  # so that they are held only once
            self.values[at] = numbers[starts[at] : starts[at] + sizes[at]]
        return numbers, starts

    def described(self, at: int, is_tested: bool) -> Feature:
        """What a fitted tree keeps of a column: no value unless it tests the column, since values may be private."""
        feature, values = self.features[at], self.values[at]
        if feature.categories is not None:
            return feature if is_tested else replace(feature, categories=(), spellings=())
        if is_tested:
            feature.span = least, greatest = values.item(0), values.item(-1)
            feature.whole = least % 1 == greatest % 1 == 0 and not (feature.time or np.count_nonzero(values % 1))
        return feature

    def matrix(self, rows: Array | slice = slice(None)) -> Array:
        """(rows, features), as the router reads them."""
        return np.array([self.column(at, rows) for at in range(len(self.features))]).T

    def column(self, at: int, rows: Array | slice = slice(None)) -> Array:
        """A feature as the router reads it: numbers with NaN, or category codes."""
        codes = self.codes[at, rows]
        if not self.numeric[at]:
            return np.where(codes == MISSING, np.nan, codes)
        return np.where(codes == MISSING, np.nan, self.values[at][codes] if len(self.values[at]) else np.nan)


def to_table(
    source: Source,
    labels: Coded | Array,
    classes: Array,
    weights: Array | None = None,
    categorical: Any = None,
    drop_identifiers: bool = True,
    missing_as_category: bool = False,
) -> Table:
    """Code a table, leaving out the rows that have no label or no weight. For regression, the labels are numbers."""
    check_size(source.n_rows, source.n_columns, max(len(classes), 1))
    y = labels.codes if isinstance(labels, Coded) else labels
    rows = _rows_in_use(y != MISSING if len(classes) else ~np.isnan(y), weights)
    names = source.names or [f"x{at}" for at in range(source.n_columns)]
    forced = _positions(categorical, names)
    features, codes, values = code_columns(source, names, rows, forced)
    if drop_identifiers:
        mark_identifiers(features, codes, values, keep=set() if str(categorical) == "all" else forced)
    if missing_as_category:
        for at, feature in enumerate(features):
            if feature.categories and feature.has_missing and not feature.ordered:
                codes[at, codes[at] == MISSING] = len(feature.categories)
                feature.categories = values[at] = (*feature.categories, None)
    weights = None if weights is None else weights[rows]
    source_rows = None if isinstance(rows, slice) else rows
    return Table(features, codes, values, classes, y[rows], weights, source_rows, source.names is not None)


def check_not_empty(source: Source) -> None:
    for size, unit in ((source.n_rows, "sample"), (source.n_columns, "feature")):
        if size == 0:
            shape = (source.n_rows, source.n_columns)
            raise ValueError(f"the table has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required.")


def _rows_in_use(used: Array, weights: Array | None) -> Array | slice:
    if unlabelled := len(used) - np.count_nonzero(used):
        notice(keyed("unlabelled", f"set aside {unlabelled:,} of {len(used):,} rows that have no label", n=unlabelled))
    if weights is not None:
        used &= weights > 0
    elif not unlabelled:
        return slice(None)
    if not used.any():
        raise ValueError("every row that has a label has a weight of zero")
    return slice(None) if used.all() else used.nonzero()[0]


def _positions(categorical: Any, names: list[Name]) -> set[int]:
    if categorical is None:
        return set()
    if isinstance(categorical, str) and categorical == "all":
        return set(range(len(names)))
    positions = set()
    for column in [categorical] if isinstance(categorical, str | int) else categorical:
        if isinstance(column, bool | np.bool_):
            raise ValueError("categorical takes column names or positions, not a mask of booleans")
        if column in names:
            positions.add(names.index(column))
        elif isinstance(column, int | np.integer) and -len(names) <= column < len(names):
            positions.add(int(column) % len(names))
        else:
            raise ValueError(f"categorical names {column!r}, but the columns are {listing(names)}")
    return positions
