"""The information measures as users call them, in bits."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import BLOCK, Array, changes, run_sizes
from .._support.messages import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import (
    EXACT_INTEGERS,
    MISSING,
    Coded,
    exact_categories,
    factorize,
    stored_times,
    to_categories,
    to_column,
)
from ..inputs.features import ranks
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.target import Labels, to_labels
from ..inputs.timetext import TimeReader
from ..search import gain_of
from .discretization import in_intervals, supervised_cuts

_FREE_CELLS = 4096  # a count table this large costs no more than the calls that make it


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


def entropy(probabilities: Any = None, *, counts: Any = None, labels: Any = None) -> float:
    """H = -Σ p log2 p, from exactly one of: probabilities, the count of each class, or the labels themselves."""
    if sum(given is not None for given in (probabilities, counts, labels)) != 1:
        raise ValueError("give entropy exactly one of: probabilities, counts= or labels=")
    if labels is not None:
        return float(ENTROPY.of(np.bincount(to_labels(labels).codes + 1, minlength=1)[1:]))
    given = probabilities if counts is None else counts
    array = np.asarray(given if hasattr(given, "__array__") or np.isscalar(given) else list(_values(given)))
    valid = array.ndim == 1 and array.dtype.kind in "iufO"
    try:
        numbers = array.astype(float)
        valid = valid and bool((np.isfinite(numbers) & (numbers >= 0)).all())
    except (TypeError, ValueError):
        valid = False
    if counts is None and not (valid and abs(numbers.sum() - 1) <= 1e-6):
        raise ValueError(
            "probabilities are numbers from 0 to 1 that sum to 1; else use entropy(counts=) or entropy(labels=)"
        )
    if not valid:
        raise ValueError("counts must be a list of finite numbers, none negative; for labels use entropy(labels=)")
    return float(ENTROPY.of(numbers / (numbers.max(initial=0) or 1)))


def conditional_entropy(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target | feature) = Σ p(v) H(target | feature = v), over the rows where the feature has a value.

    It takes the same arguments as `information_gain`.
    """
    is_column, columns, y = _read(feature, target, numeric)
    counts, remainder = _remainders(columns, y)
    return _shaped(remainder / np.maximum(np.add.reduce(counts), 1), is_column)


def information_gain(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target) - H(target | feature). With missing values it is taken on the known rows, and scaled by their share.

    One column gives a float, and a table gives an array with one value for each column.

    numeric: what the values v of a column of numbers or times are. "distinct": each different number, which flatters
        a measurement. "mdl": Fayyad and Irani's intervals. "threshold": the two sides of the best cut.
        "auto": "mdl" for a column with fractions, dates or times, and "distinct" for whole numbers.
    """
    is_column, columns, y = _read(feature, target, numeric)
    return _shaped(_gains(columns, y), is_column)


def split_information(feature: Any, target: Any = None, *, numeric: str = "auto") -> Any:
    """The entropy of the feature's own values. Missing values form one more part.

    Given the target, numbers are cut as in `information_gain`. Without it, each different number is a value.
    """
    if target is not None:
        is_column, columns, _ = _read(feature, target, numeric)
    elif numeric in ("auto", "distinct"):
        is_column, columns = _read_features(feature, find_times=False)
    else:
        raise ValueError(f"with no target, numeric must be 'auto' or 'distinct', not {numeric!r}")
    return _shaped(_split_information(columns), is_column)


def gain_ratio(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """Information gain over split information; 0 for a feature with one value."""
    is_column, columns, y = _read(feature, target, numeric)
    return _shaped(without_round_off(_gains(columns, y)) / np.maximum(_split_information(columns), TIE), is_column)


def _values(given: Any) -> Any:
    return given.values() if hasattr(given, "keys") else given


def _shaped(scores: Array, is_column: bool) -> Any:
    return without_round_off(scores).item() if is_column else without_round_off(scores)


def _read_features(feature: Any, find_times: bool) -> tuple[bool, list[Codes]]:
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    is_column = is_row_or_column(feature)
    if is_column:
        columns = [code_feature(feature, getattr(feature, "name", None) or "feature", find_times)]
    else:
        columns = code_table(feature, find_times)
    if not columns or not len(columns[0].codes):
        raise ValueError("there is nothing to measure: no column, or no row")
    return is_column, columns


def _read(feature: Any, target: Any, numeric: str) -> tuple[bool, list[Codes], Codes]:
    """Whether the feature is one column; then its columns as categories, and the classes, on the labelled rows."""
    check_choice("numeric", numeric, ("auto", "distinct", "mdl", "threshold"))
    is_column, columns = _read_features(feature, find_times=numeric != "distinct")
    y = code_target(target, len(columns[0].codes))
    if y.codes.item(y.codes.argmin()) == MISSING:
        if not (labelled := y.codes != MISSING).any():
            raise ValueError("there is nothing to measure: no row has a label")
        y, *columns = (column._replace(codes=column.codes[labelled]) for column in (y, *columns))
    if numeric != "distinct":
        to_cut = [at for at, c in enumerate(columns) if (c.is_measurement if numeric == "auto" else c.is_numeric)]
        if to_cut:
            found = supervised_cuts([columns[at].codes for at in to_cut], y.codes, only_one=numeric == "threshold")
            for at, cuts in zip(to_cut, found):
                columns[at] = Codes(in_intervals(columns[at].codes, cuts), len(cuts) + 1)
    return is_column, columns, y


def _gains(columns: list[Codes], y: Codes) -> Array:
    return gain_of(ENTROPY, *_remainders(columns, y), np.array(len(y.codes)))


def _split_information(columns: list[Codes]) -> Array:
    sizes = [np.bincount(column.codes - MISSING) for column in columns]
    starts = np.cumsum([0, *map(len, sizes[:-1])])
    return ENTROPY.total(np.concatenate(sizes), starts) / len(columns[0].codes)


def _remainders(columns: list[Codes], y: Codes) -> tuple[Array, Array]:
    """Of the rows with a value: their (classes, columns) counts, and the total entropy left within the values."""
    if len(columns) == 1:
        return _count(columns[0].codes[None], columns[0].limit, y)
    step = max(1, BLOCK // len(y.codes))
    blocks = [columns[at : at + step] for at in range(0, len(columns), step)]
    counts, remainders = zip(*(_count(np.array([c.codes for c in b]), max(c.limit for c in b), y) for b in blocks))
    return np.concatenate(counts, axis=1), np.concatenate(remainders)


def _count(codes: Array, limit: int, y: Codes) -> tuple[Array, Array]:
    """From each column's count table, which has one more value, before the others, for rows that have none."""
    (n_columns, n_rows), width = codes.shape, limit + 1
    if width * y.limit > _FREE_CELLS // n_columns + 2 * n_rows:
        return _count_by_sorting(codes, y)
    cells = y.codes[None] * np.intp(width)
    cells -= MISSING
    if n_columns > 1:
        cells = cells + np.arange(n_columns)[:, None] * (width * y.limit)
    cells += codes
    tables = np.bincount(cells.ravel(), minlength=n_columns * y.limit * width).reshape(n_columns, y.limit, width)
    known = tables.T[1:]  # (values, classes, columns)
    return np.add.reduce(known), np.add.reduce(ENTROPY.total(known.swapaxes(0, 1)))


def _count_by_sorting(codes: Array, y: Codes) -> tuple[Array, Array]:
    """For tables too large to hold. In totals, H(class | value) = H(value, class) - H(value).

    Rows with no value are all given one class, so they add nothing to it.
    """
    (n_columns, n_rows), known = codes.shape, codes != MISSING
    keys = np.empty((2, n_columns, n_rows), np.int64)
    keys[0] = codes
    keys[1] = keys[0] * y.limit + y.codes * known
    keys.sort()
    starts = changes(keys).ravel().nonzero()[0]
    totals = ENTROPY.total(run_sizes(starts, keys.size), starts.searchsorted(np.arange(0, keys.size, n_rows)))
    cells = (y.codes * np.intp(n_columns) + np.arange(n_columns)[:, None])[known]
    counts = np.bincount(cells, minlength=y.limit * n_columns).reshape(y.limit, n_columns)
    return counts, totals[n_columns:] - totals[:n_columns]


# Give equal values equal codes, and tell measurements from categories. This file is only about reading input quickly.
#
# A measure needs no names and no sorted categories, so this does less than coding a table for a tree.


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
