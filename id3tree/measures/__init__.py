"""Entropy, gain and their relatives as users call them: on columns, in bits, with no tree.

A measure needs only to know which rows have equal values, so columns are coded here with less work than for a tree.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING, Coded, exact_categories, factorize, stored_times, to_categories, to_column
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.target import Labels, to_labels
from ..inputs.timetext import TimeReader
from .discretization import in_intervals, supervised_cuts

_PLAIN_ARRAYS = (np.ndarray, Labels)
_FEW_CODES = 256  # counting this many costs next to nothing, however few of them are in use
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
        return float(ENTROPY.of(to_labels(labels).counts()))
    given = probabilities if counts is None else counts
    given = given.values() if hasattr(given, "keys") and not hasattr(given, "__array__") else given
    array = np.asarray(given if hasattr(given, "__array__") or np.isscalar(given) else list(given))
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
    known = (_known_rows(column, y) for column in columns)
    return _shaped([_remainder(values, classes) / max(len(values.codes), 1) for values, classes in known], is_column)


def information_gain(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target) - H(target | feature). With missing values it is taken on the known rows, and scaled by their share.

    One column gives a float, and a table gives an array with one value for each column.

    numeric: what the values v of a column of numbers or times are. "distinct": each different number, which flatters
        a measurement. "mdl": Fayyad and Irani's intervals. "threshold": the two sides of the best cut.
        "auto": "mdl" for a column with fractions, dates or times, and "distinct" for whole numbers.
    """
    is_column, columns, y = _read(feature, target, numeric)
    return _shaped([_gain(column, y) for column in columns], is_column)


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
    return _shaped([_split_information(column) for column in columns], is_column)


def gain_ratio(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """Information gain over split information; 0 for a feature with one value."""
    is_column, columns, y = _read(feature, target, numeric)
    gains = without_round_off(np.array([_gain(column, y) for column in columns]))
    return _shaped(gains / np.maximum([_split_information(column) for column in columns], TIE), is_column)


def _gain(column: Codes, y: Codes) -> float:
    values, classes = _known_rows(column, y)
    return (_total_entropy(classes.codes, classes.limit) - _remainder(values, classes)) / len(y.codes)


def _remainder(values: Codes, classes: Codes) -> float:
    """The total entropy that is left within the values: H(class | value) = H(value, class) - H(value)."""
    pairs = values.codes * np.int64(classes.limit) + classes.codes
    return _total_entropy(pairs, values.limit * classes.limit) - _total_entropy(values.codes, values.limit)


def _split_information(column: Codes) -> float:
    return _total_entropy(column.codes - MISSING, column.limit + 1) / len(column.codes)


def _total_entropy(codes: Array, limit: int) -> float:
    """The entropy of some codes, times their number. If most possible codes are unused, only the others are counted."""
    is_sparse = limit > _FEW_CODES + 2 * len(codes)
    counts = np.unique(codes, return_counts=True)[1] if is_sparse else np.bincount(codes.astype(np.intp, copy=False))
    return float(ENTROPY.total(counts))


def _known_rows(column: Codes, *others: Codes) -> list[Codes]:
    """The columns, on the rows where the first has a value."""
    if column.codes.item(column.codes.argmin()) != MISSING:
        return [column, *others]
    known = column.codes != MISSING
    return [each._replace(codes=each.codes[known]) for each in (column, *others)]


def _shaped(scores: Array | list[float], is_column: bool) -> Any:
    scores = without_round_off(np.asarray(scores))
    return scores.item() if is_column else scores


def _read_features(feature: Any, find_times: bool) -> tuple[bool, list[Codes]]:
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    if is_column := is_row_or_column(feature):
        columns = [_code(feature, getattr(feature, "name", None) or "feature", find_times)]
    else:
        source = to_source(feature)
        names = source.names or [f"x{at}" for at in range(source.n_columns)]
        # The reader of a file has already told dates from text.
        columns = [_code(source.data(at), name, find_times and at not in source.typed) for at, name in enumerate(names)]
    if not columns or not len(columns[0].codes):
        raise ValueError("there is nothing to measure: no column, or no row")
    return is_column, columns


def _read(feature: Any, target: Any, numeric: str) -> tuple[bool, list[Codes], Codes]:
    """Whether the feature is one column; then its columns as categories, and the classes, on the labelled rows."""
    check_choice("numeric", numeric, ("auto", "distinct", "mdl", "threshold"))
    is_column, columns = _read_features(feature, find_times=numeric != "distinct")
    y, *columns = _known_rows(_code_target(target, len(columns[0].codes)), *columns)
    if not len(y.codes):
        raise ValueError("there is nothing to measure: no row has a label")
    to_cut = [at for at, c in enumerate(columns) if (c.is_measurement if numeric == "auto" else c.is_numeric)]
    if to_cut and numeric != "distinct":
        found = supervised_cuts([columns[at].codes for at in to_cut], y.codes, only_one=numeric == "threshold")
        for at, cuts in zip(to_cut, found):
            columns[at] = Codes(in_intervals(columns[at].codes, cuts), len(cuts) + 1)
    return is_column, columns, y


def _code(data: Any, name: object, find_times: bool) -> Codes:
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
        if len(set(column.values) - {None}) < len(column.values):  # a library's dictionary may hold None or repeats
            column = to_categories(column)
        return Codes(column.codes, len(column.values))
    if column.dtype.kind != "f":
        return _whole_numbers(column)
    if (np.floor(column) < column).any():
        return _in_order(to_categories(column), is_measurement=True)
    return _in_order(exact_categories(data), is_measurement=False)


def _code_target(y: Any, n_rows: int) -> Codes:
    if type(y) in _PLAIN_ARRAYS and y.shape == (n_rows,):
        return _code(y, "y", find_times=False)
    labels = to_labels(y, n_rows)
    return Codes(labels.codes, len(labels.values))


def _in_order(column: Coded, is_measurement: bool) -> Codes:
    return Codes(column.codes, len(column.values), True, is_measurement)


def _whole_numbers(numbers: Array) -> Codes:
    """Those in a narrow range can serve as their own codes."""
    if len(numbers) and numbers.dtype != np.uint64:
        least, greatest = numbers.item(numbers.argmin()), numbers.item(numbers.argmax())
        if greatest - least < _FEW_CODES + len(numbers) // 16:
            return Codes(np.subtract(numbers, least, dtype=np.int64), greatest - least + 1, True)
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
