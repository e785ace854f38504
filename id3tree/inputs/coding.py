"""Replace each value of a table by a small integer: a category by its position, and a number by its rank."""

import sys
from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array, changes
from .columns import EXACT_INTEGERS, MISSING, Coded, Column, exact_categories, to_column
from .features import Feature, code_categories, long_floats, other_spellings
from .frame import Name, Source
from .numerals import BARE, check_no_units
from .spelling import tidied
from .timecolumns import TimeReader, Times, stored_times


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


# Replace numbers by their ranks. Only their order matters to a tree, and small integers sort and count quickly.

# Where positions have 32 bits, as in a browser, a number plus its column's offset must still fit.
_GREATEST_COUNTED = min(EXACT_INTEGERS, sys.maxsize // 2)


def ranks(numbers: Array) -> tuple[Array, list[Array]]:
    """For (columns, rows), which it may overwrite: each number's rank in its column, and the distinct values."""
    if numbers.dtype.kind != "f":
        least, greatest = int(numbers.min()), int(numbers.max())
        if greatest - least < numbers.shape[1] and max(-least, greatest) < _GREATEST_COUNTED:
            return _by_counting(numbers.astype(np.intp), least, greatest - least + 1)
    return _by_sorting(numbers if numbers.dtype == np.float32 else numbers.astype(float, copy=False))


def _by_counting(numbers: Array, least: int, span: int) -> tuple[Array, list[Array]]:
    """Whole numbers in a narrow range need no sorting: a number's rank is how many smaller ones are present."""
    numbers += np.arange(-least, len(numbers) * span - least, span)[:, None]
    present = np.zeros((len(numbers), span), bool)
    present.ravel()[numbers] = True
    rank = np.add.accumulate(present, axis=1, dtype=np.int32) - 1
    return rank.take(numbers), _split(present.nonzero()[1] + float(least), rank[:, -1] + 1, 0)


def _by_sorting(numbers: Array) -> tuple[Array, list[Array]]:
    missing = numbers != numbers
    gaps = np.count_nonzero(missing)
    if gaps:  # as copies of each column's greatest, so that they take no rank of their own
        greatest = np.fmax.reduce(numbers, axis=1, keepdims=True)
        np.copyto(numbers, np.fmax(greatest, np.finfo(numbers.dtype).min), where=missing)
    order = numbers.argsort()
    order += np.arange(0, numbers.size, numbers.shape[1])[:, None]  # positions in the flattened array
    ordered = numbers.take(order)
    new = changes(ordered)
    counted = np.add.accumulate(new, axis=1, dtype=np.int32)
    codes = np.empty(numbers.shape, np.int32)
    codes.ravel()[order] = counted - 1
    if gaps:
        codes[missing] = MISSING
    return codes, _split(ordered.compress(new.ravel()), counted[:, -1], missing.all(axis=1) if gaps else 0)


def _split(values: Array, sizes: Array, unused: Array | int) -> list[Array]:
    ends = np.add.accumulate(sizes, dtype=np.intp)
    return [values[start:end] for start, end in zip((ends - sizes).tolist(), (ends - unused).tolist())]
