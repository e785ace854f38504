"""Give equal values equal codes, and tell measurements from categories. This file is only about reading input quickly.

A measure needs no names and no sorted categories, so this does less than coding a table for a tree.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import BLOCK, Array
from ..inputs.coding import ranks
from ..inputs.columns import EXACT_INTEGERS, Coded, exact_categories, factorize, to_categories, to_column
from ..inputs.frame import to_source
from ..inputs.target import Labels, to_labels
from ..inputs.timecolumns import TimeReader, stored_times

_PLAIN_ARRAYS = (np.ndarray, Labels)
_FEW_CODES = 64  # counting this many costs next to nothing, however few of them are in use
_SLOTS, _HASH_SHIFT = 2**10, np.uint32(32 - 10)  # the first ten bits of a hash pick its slot
_HASH_FACTOR = 0x9E3779B1  # 2³² over the golden ratio: multiplying by it mixes a number's bits well


class Codes(NamedTuple):
    """One column. Where it holds numbers or times, the codes are in their order."""

    codes: Array  # (rows,): MISSING where there is no value
    limit: int  # every code is below this; some may be unused
    is_numeric: bool = False
    is_measurement: bool = False  # it holds fractions, dates or times


def code_feature(data: Any, name: object, find_times: bool) -> Codes:
    """With `find_times`, text and Python objects are read as dates or times if that is what they are."""
    kind = data.dtype.kind if type(data) in _PLAIN_ARRAYS else ""
    if kind in ("i", "u"):
        return _whole_numbers(np.asarray(data))
    if times := stored_times(data):
        return _in_order(to_categories(times.seconds), is_measurement=True)
    column = _texts(np.asarray(data)) if kind == "U" else to_column(data)
    if isinstance(column, Coded):
        if find_times and not column.ordered and (times := TimeReader(name).if_times(column)):
            return _in_order(to_categories(times.seconds), is_measurement=True)
        if len(set(column.values) - {None}) < len(column.values):  # a library's dictionary may hold gaps or repeats
            column = to_categories(column)
        return Codes(column.codes, len(column.values))
    if column.dtype.kind != "f":
        return _whole_numbers(column)
    if _has_fractions(column):
        return _in_order(to_categories(column), is_measurement=True)
    return _in_order(exact_categories(data), is_measurement=False)


def code_table(X: Any, find_times: bool) -> list[Codes]:
    source = to_source(X)
    matrix = source.matrix
    if matrix is not None and matrix.dtype.kind == "f" and 0 < matrix.size <= BLOCK and _is_moderate(matrix):
        codes, values = ranks(matrix.T.copy())  # a small table is quicker all at once
        return [Codes(c, len(v), True, f) for c, v, f in zip(codes, values, _has_fractions(matrix).tolist())]
    names = source.names or [f"x{at}" for at in range(source.n_columns)]
    # The reader of a file has already told dates from text.
    return [code_feature(source.data(at), name, find_times and at not in source.typed) for at, name in enumerate(names)]


def code_target(y: Any, n_rows: int) -> Codes:
    if type(y) in _PLAIN_ARRAYS and y.shape == (n_rows,):
        return code_feature(y, "y", find_times=False)
    labels = to_labels(y, n_rows)
    return Codes(labels.codes, len(labels.values))


def _has_fractions(numbers: Array) -> Any:
    return np.logical_or.reduce(np.floor(numbers) < numbers)


def _is_moderate(matrix: Array) -> bool:
    """False for infinity, and for whole numbers so large that making floats of them may have merged some."""
    return not (np.abs(matrix) >= np.float64(EXACT_INTEGERS)).any()


def _in_order(column: Coded, is_measurement: bool) -> Codes:
    return Codes(column.codes, len(column.values), True, is_measurement)


def _whole_numbers(numbers: Array) -> Codes:
    """Those in a narrow range can serve as their own codes."""
    if len(numbers) and numbers.dtype != np.uint64:
        least, greatest = numbers.item(numbers.argmin()), numbers.item(numbers.argmax())
        if 0 <= least <= 1:
            least = 0  # one unused code is cheaper than subtracting
        if greatest - least < _FEW_CODES + len(numbers) // 16:
            codes = np.subtract(numbers, least, dtype=np.int64) if least else numbers
            return Codes(codes.astype(np.intp, copy=False), greatest - least + 1, True)
    return _in_order(to_categories(numbers), is_measurement=False)


def _texts(texts: Array) -> Coded:
    """Each text is hashed to a slot. The few that meet another text in their slot are coded the slow way."""
    letters = np.ascontiguousarray(texts).view(np.uint32).reshape(len(texts), texts.itemsize // 4)
    slots = letters.dot(_hash_factors(letters.shape[1]))
    slots = np.right_shift(slots, _HASH_SHIFT, out=slots).astype(np.intp)
    in_use = np.bincount(slots, minlength=_SLOTS).astype(bool).nonzero()[0]
    code_of = np.empty(_SLOTS, np.intp)
    code_of[in_use] = np.arange(len(in_use))
    codes, example = code_of.take(slots), np.empty(len(in_use), np.intp)
    example[codes] = np.arange(len(texts))  # some row for each code
    coded = Coded(codes, texts.take(example).tolist())
    if np.count_nonzero(differs := letters != letters.take(example, 0).take(codes, 0)):
        rows = differs.any(axis=1)
        others = factorize(texts[rows].tolist())
        codes[rows] = others.codes + len(coded.values)
        coded.values += others.values
    return coded


@lru_cache(64)
def _hash_factors(length: int) -> Array:
    return np.full(length, _HASH_FACTOR, np.uint32).cumprod(dtype=np.uint32)
