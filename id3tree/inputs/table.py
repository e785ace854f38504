"""The training table: every value replaced by a small integer, so that the search only counts and sorts."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from .._support.messages import listing, notice
from .categories import code_categories, long_floats, other_spellings
from .columns import MISSING, Coded, Column, exact_categories, to_column
from .features import Feature
from .frame import Name, Source
from .identifiers import is_row_counter, is_unique_text
from .limits import check_size
from .notation import BARE
from .ranks import ranks
from .spelling import tidied
from .timecolumns import TimeReader, Times, stored_times
from .units import check_no_units


@dataclass(eq=False)
class Table:
    features: list[Feature]
    codes: Array  # (features, rows): a category's position, or a number's rank, in `values`; MISSING if unknown
    values: list[Any]  # for each feature, its distinct values in order
    classes: Array
    y: Array  # (rows,): positions in `classes`
    weights: Array | None  # (rows,), or None if every row weighs 1
    source_rows: Array | None = None  # (rows,): positions in the user's table, if some rows were set aside
    named: bool = False  # whether the user's columns had names
    numeric: Array = field(init=False)  # (features,)
    has_missing: bool = field(init=False)
    most_branches: int = field(init=False)

    def __post_init__(self) -> None:
        self.numeric = np.array([feature.categories is None for feature in self.features])
        self.has_missing = any(feature.has_missing and feature.lacks_codes for feature in self.features)
        sizes = [len(feature.categories) for feature in self.features if feature.categories is not None]
        self.most_branches = max([2, *sizes])

    @cached_property
    def numbers(self) -> tuple[Array, Array]:
        """All the numeric features' `values` end to end, and where each feature's begin."""
        numeric = self.numeric.nonzero()[0].tolist()
        sizes = np.array([len(values) for values in self.values]) * self.numeric
        numbers, starts = (
            np.concatenate([np.zeros(1, np.float32), *(self.values[at] for at in numeric)]),
            sizes.cumsum() - sizes + 1,
        )
        for at in numeric:  # so that they are held only once
            self.values[at] = numbers[starts[at] : starts[at] + sizes[at]]
        return numbers, starts

    def column(self, at: int, rows: Array | slice = slice(None)) -> Array:
        """A feature as the router reads it: numbers with NaN, or category codes."""
        codes = self.codes[at, rows]
        if not self.numeric[at]:
            return np.where(codes == MISSING, np.nan, codes)
        return np.where(codes == MISSING, np.nan, self.values[at][codes] if len(self.values[at]) else np.nan)


def to_table(
    source: Source,
    labels: Coded,
    classes: Array,
    weights: Array | None = None,
    categorical: Any = None,
    drop_identifiers: bool = True,
    missing_as_category: bool = False,
) -> Table:
    """Code a table, leaving out the rows that have no label or no weight."""
    check_size(source.n_rows, source.n_columns, len(classes))
    rows = _rows_in_use(labels.codes, weights)
    y = labels.codes[rows]
    names = source.names or [f"x{at}" for at in range(source.n_columns)]
    forced = _positions(categorical, names)
    features, codes, values = code_columns(source, names, rows, forced)
    if drop_identifiers:
        _mark_identifiers(features, codes, values, keep=set() if _is_all(categorical) else forced)
    if missing_as_category:
        for at, feature in enumerate(features):
            if feature.categories and feature.has_missing and not feature.ordered:
                codes[at, codes[at] == MISSING] = len(feature.categories)
                feature.categories = values[at] = (*feature.categories, None)
    weights = None if weights is None else weights[rows]
    source_rows = None if isinstance(rows, slice) else rows
    return Table(features, codes, values, classes, y, weights, source_rows, source.names is not None)


def check_not_empty(source: Source) -> None:
    for size, unit in ((source.n_rows, "sample"), (source.n_columns, "feature")):
        if size == 0:
            shape = (source.n_rows, source.n_columns)
            raise ValueError(f"the table has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required.")


def code_columns(
    source: Source, names: list[Name], rows: Array | slice, categorical: set[int]
) -> tuple[list[Feature], Array, list[Any]]:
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
            if np.count_nonzero(infinite := np.isinf(block)):
                name = names[numeric[infinite.any(axis=1).argmax()]]
                raise ValueError(f"column {name!r} holds infinity; use a number, or NaN for a missing value")
            codes[numeric], distinct = ranks(block)
            for at, column in zip(numeric, distinct):
                values[at] = column
    for feature, least in zip(features, codes.min(axis=1).tolist()):
        feature.has_missing = least == MISSING
    return features, codes, values


def _read_feature(feature: Feature, source: Source, at: int, rows: Array | slice, categorical: bool) -> Column:
    """A column as numbers or as categories. What kind it turns out to be is noted in `feature`."""
    data, typed = source.data(at), source.typed.get(at)
    if categorical:
        column: Column = exact_categories(tidied(typed) if typed and isinstance(data, Times) else data)[rows]
    elif times := stored_times(data):
        return _as_seconds(feature, times[rows].simplest(), typed and typed[rows])
    else:
        column = to_column(data)[rows]
    if not isinstance(column, Coded):
        feature.notation = source.notations.get(at, BARE)
        return column
    is_settled = categorical or column.ordered or typed  # the reader of a file has already judged its text
    if not is_settled and (times := TimeReader(feature.name).if_times(column)):
        return _as_seconds(feature, times, column)
    coded = code_categories(column)
    if not is_settled:
        check_no_units(feature.name, coded)
    feature.categories, feature.ordered = tuple(coded.values), coded.ordered
    feature.spellings = other_spellings(typed[rows], coded) if typed else long_floats(column, coded)
    return coded


def _as_seconds(feature: Feature, times: Times, cells: Coded | None) -> Array:
    feature.time, feature.time_format = times.kind, times.format
    if cells and (gaps := np.isnan(times.seconds)).any():
        feature.spellings = tuple((cell, None) for cell in sorted(filter(None, cells[gaps].in_use())))
    return times.seconds


def _rows_in_use(y: Array, weights: Array | None) -> Array | slice:
    used = y != MISSING
    if unlabelled := len(y) - np.count_nonzero(used):
        notice(f"set aside {unlabelled:,} of {len(y):,} rows that have no label")
    if weights is not None:
        used &= weights > 0
    elif not unlabelled:
        return slice(None)
    if not used.any():
        raise ValueError("every row that has a label has a weight of zero")
    return slice(None) if used.all() else used.nonzero()[0]


def _is_all(categorical: Any) -> bool:
    return isinstance(categorical, str) and categorical == "all"


def _positions(categorical: Any, names: list[Name]) -> set[int]:
    if categorical is None:
        return set()
    if _is_all(categorical):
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


def _mark_identifiers(features: list[Feature], codes: Array, values: list[Any], keep: set[int]) -> None:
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
        notice(f"left out as identifiers: {listing(dropped)} (set identifiers to 'keep' to use them)")
