"""Decide what kind each column is, and replace each of its values by a small integer."""

import re
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array
from .columns import EXACT_INTEGERS, MISSING, Coded
from .conversion import exact_categories, stored_times
from .features import Feature, Spellings, category
from .frame import Name
from .messages import refusal, report
from .numerals import BARE, check_no_units
from .ranks import ranks
from .source import Source
from .spelling import tidied
from .timetext import TimeReader


def _as_categories(feature: Feature, column: Coded) -> Coded:
    """Sorted, and only those that some row holds. Ordered categories stay as they were declared."""
    if column.ordered:
        values = [category(value) for value in column.values]
        coded = column.renamed(values, order=[value for value in dict.fromkeys(values) if value is not None])
    else:
        coded = column.renamed([value if type(value) is str else category(value) for value in column.in_use()])
    feature.categories = tuple(coded.values)
    feature.ordered = coded.ordered
    return coded


def _other_spellings(typed: Coded, read: Coded) -> Spellings:
    """Each text among the `typed` cells that is neither empty nor the very category that it was `read` as."""
    if {"", *read.values}.issuperset(typed.values):  # as is usual
        return ()
    codes = np.zeros(len(typed.values) + 1, np.intp)  # for each typed value, the code that it was read as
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
        if source.matrix is not None and not categorical:  # they are all numbers, and need not be read one by one
            numeric = list(columns)
            numbers: Any = source.matrix[rows, first : columns.stop].T
        else:
            numeric = []
            numbers = []
            for at in columns:
                column = _read_feature(features[at], source, at, rows, at in categorical)
                if isinstance(column, Coded):
                    codes[at] = column.codes
                    values[at] = features[at].categories
                else:
                    numeric.append(at)
                    numbers.append(column)
        if not numeric:
            continue

        block = np.array(numbers, order="C")
        has_huge = np.count_nonzero(np.abs(block) >= np.float64(EXACT_INTEGERS))
        codes[numeric], distinct = ranks(block.astype(float) if has_huge else block)
        for at, column in zip(numeric, distinct):
            values[at] = column if column.dtype == np.float32 else column.astype(float, copy=False)
            if has_huge and (long_codes := _long_codes(names[at], source.data(at), rows, column)):
                codes[at] = _as_categories(features[at], long_codes).codes
                values[at] = features[at].categories
    for feature, least in zip(features, codes.min(axis=1).tolist()):
        feature.has_missing = least == MISSING
    return features, codes, values


def _long_codes(name: Name, data: Any, rows: Array | slice, distinct: Array) -> Coded | None:
    """The column as categories, if it has integers too long for its `distinct` floats to tell apart."""
    if np.isinf(distinct).any():
        raise refusal("input.infinity", column=name)
    exact = exact_categories(data)[rows]
    if np.count_nonzero(exact.counts()) <= len(distinct):
        return None
    report("input.long_codes", column=name)
    return exact


def _read_feature(feature: Feature, source: Source, at: int, rows: Array | slice, categorical: bool) -> Array | Coded:
    """A column as numbers or as categories. What kind it turns out to be is noted in `feature`."""
    data = source.data(at)
    typed = source.typed.get(at)
    if categorical:
        column: Array | Coded = exact_categories(tidied(typed) if typed and stored_times(data) else data)[rows]
    elif times := stored_times(data):
        feature.time = times[rows].simplest().kind
        feature.time_format = times.format
        return times.seconds[rows]
    else:
        column = source.column(at)[rows]
    if not isinstance(column, Coded):
        feature.notation = source.notations.get(at, BARE)
        return column
    # The reader of a file has already judged its text. Other text may hold times or units, if it has digits at all.
    is_settled = categorical or column.ordered or typed
    may_be_measured = not is_settled and re.search(r"\d", str(column.values))
    if may_be_measured and (times := TimeReader(feature.name).if_times(column)):
        feature.time = times.kind
        feature.time_format = times.format
        return times.seconds
    coded = _as_categories(feature, column)
    if may_be_measured:
        check_no_units(feature.name, coded)
    if typed:
        feature.spellings = _other_spellings(typed[rows], coded)
    return coded
