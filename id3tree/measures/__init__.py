"""Entropy, gain and their relatives as users call them: on columns, in bits, with no tree."""

from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING, Coded, exact_categories, stored_times, to_categories, to_column
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.target import to_labels
from ..inputs.timetext import TimeReader
from .discretization import in_intervals, supervised_cuts

_FEW_CODES = 256  # counting this many costs next to nothing, however few of them are in use


def entropy(probabilities: Any = None, *, counts: Any = None, labels: Any = None) -> float:
    """H = -Σ p log2 p, from exactly one of: probabilities, the count of each class, or the labels themselves."""
    if sum(given is not None for given in (probabilities, counts, labels)) != 1:
        raise ValueError("give entropy exactly one of: probabilities, counts= or labels=")
    if labels is not None:
        return float(ENTROPY.of(to_labels(labels).counts()))
    given = probabilities if counts is None else counts
    given = given.values() if hasattr(given, "keys") and not hasattr(given, "__array__") else given
    array = np.asarray(given if hasattr(given, "__array__") or np.isscalar(given) else list(given))
    numbers = to_column(array) if array.ndim == 1 else None
    valid = isinstance(numbers, np.ndarray) and bool((np.isfinite(numbers) & (numbers >= 0)).all())
    if counts is None and not (valid and abs(array.sum() - 1) <= 1e-6):
        raise ValueError(
            "probabilities are numbers from 0 to 1 that sum to 1; else use entropy(counts=) or entropy(labels=)"
        )
    if not valid:
        raise ValueError("counts must be a list of finite numbers, none negative; for labels use entropy(labels=)")
    return float(ENTROPY.of(array.astype(float) / float(array.max(initial=0) or 1)))


def conditional_entropy(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target | feature) = Σ p(v) H(target | feature = v), over the rows where the feature has a value.

    It takes the same arguments as `information_gain`.
    """
    is_column, columns, y = _read(feature, target, numeric)
    known = (_known_rows(column, y) for column in columns)
    return _shaped([_remainder(values, classes) / max(len(values), 1) for values, classes in known], is_column)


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
        is_column, coded = _read_features(feature, "distinct")
        columns = [column for column, _ in coded]
    else:
        raise ValueError(f"with no target, numeric must be 'auto' or 'distinct', not {numeric!r}")
    return _shaped([_split_information(column) for column in columns], is_column)


def gain_ratio(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """Information gain over split information; 0 for a feature with one value."""
    is_column, columns, y = _read(feature, target, numeric)
    gains = without_round_off(np.array([_gain(column, y) for column in columns]))
    return _shaped(gains / np.maximum([_split_information(column) for column in columns], TIE), is_column)


def _gain(column: Coded, y: Coded) -> float:
    values, classes = _known_rows(column, y)
    return (_total_entropy(classes.codes, len(classes.values)) - _remainder(values, classes)) / len(y)


def _remainder(values: Coded, classes: Coded) -> float:
    """The total entropy that is left within the values: H(class | value) = H(value, class) - H(value)."""
    n_values, n_classes = len(values.values), len(classes.values)
    pairs = values.codes * np.int64(n_classes) + classes.codes
    return _total_entropy(pairs, n_values * n_classes) - _total_entropy(values.codes, n_values)


def _split_information(column: Coded) -> float:
    return _total_entropy(column.codes - MISSING, len(column.values) + 1) / len(column)


def _total_entropy(codes: Array, limit: int) -> float:
    """The entropy of some codes, times their number. If most possible codes are unused, only the others are counted."""
    is_sparse = limit > _FEW_CODES + 2 * len(codes)
    counts = np.unique(codes, return_counts=True)[1] if is_sparse else np.bincount(codes.astype(np.intp, copy=False))
    return float(ENTROPY.total(counts))


def _known_rows(column: Coded, *others: Coded) -> list[Coded]:
    """The columns, on the rows where the first has a value."""
    known = column.codes != MISSING
    return [column, *others] if known.all() else [each[known] for each in (column, *others)]


def _shaped(scores: Array | list[float], is_column: bool) -> Any:
    scores = without_round_off(np.asarray(scores))
    return scores.item() if is_column else scores


def _read(feature: Any, target: Any, numeric: str) -> tuple[bool, list[Coded], Coded]:
    """Whether the feature is one column; then its columns as categories, and the classes, on the labelled rows."""
    check_choice("numeric", numeric, ("auto", "distinct", "mdl", "threshold"))
    is_column, coded = _read_features(feature, numeric)
    y, *columns = _known_rows(to_labels(target, len(coded[0][0])), *(column for column, _ in coded))
    if not len(y):
        raise ValueError("there is nothing to measure: no row has a label")
    if to_cut := [at for at, (_, is_cut) in enumerate(coded) if is_cut]:
        found = supervised_cuts([columns[at].codes for at in to_cut], y.codes, only_one=numeric == "threshold")
        for at, cuts in zip(to_cut, found):
            columns[at] = Coded(in_intervals(columns[at].codes, cuts), list(range(len(cuts) + 1)))
    return is_column, columns, y


def _read_features(feature: Any, numeric: str) -> tuple[bool, list[tuple[Coded, bool]]]:
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    if is_column := is_row_or_column(feature):
        coded = [_code(feature, getattr(feature, "name", None) or "feature", numeric)]
    else:
        source = to_source(feature)
        names = source.names or [f"x{at}" for at in range(source.n_columns)]
        coded = [_code(source.data(at), name, numeric, at in source.typed) for at, name in enumerate(names)]
    if not coded or not len(coded[0][0]):
        raise ValueError("there is nothing to measure: no column, or no row")
    return is_column, coded


def _code(data: Any, name: object, numeric: str, is_from_file: bool = False) -> tuple[Coded, bool]:
    """A column's distinct values in order, and whether they are to be cut into intervals."""
    if times := stored_times(data):
        return to_categories(times.seconds), numeric != "distinct"
    column = to_column(data)
    if not isinstance(column, Coded):
        is_cut = (np.floor(column) < column).any() if numeric == "auto" else numeric != "distinct"
        return exact_categories(data), bool(is_cut)
    is_open = numeric != "distinct" and not column.ordered and not is_from_file  # its reader has judged a file's text
    if is_open and (times := TimeReader(name).if_times(column)):
        return to_categories(times.seconds), True
    return to_categories(column), False
