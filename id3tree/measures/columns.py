"""Entropy, gain and their relatives as users call them: on columns, in bits, with no tree."""

from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.checks import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING, Coded, Times
from ..inputs.conversion import exact_categories, stored_times, to_categories, to_column
from ..inputs.source import is_row_or_column, to_source
from ..inputs.target import to_labels
from ..inputs.timetext import TimeReader
from .discretization import in_intervals, supervised_cuts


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
    if target is None and numeric not in ("auto", "distinct"):
        raise ValueError(f"with no target, numeric must be 'auto' or 'distinct', not {numeric!r}")
    is_column, columns, _ = _read_features(feature, "distinct") if target is None else _read(feature, target, numeric)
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
    n_values = len(values.values)
    n_classes = len(classes.values)
    pairs = values.codes * np.int64(n_classes) + classes.codes
    return _total_entropy(pairs, n_values * n_classes) - _total_entropy(values.codes, n_values)


def _split_information(column: Coded) -> float:
    return _total_entropy(column.codes - MISSING, len(column.values) + 1) / len(column)


def _total_entropy(codes: Array, limit: int) -> float:
    """The entropy of some codes, times their number. If most possible codes are unused, only the others are counted."""
    is_sparse = limit > 4 * len(codes)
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
    is_column, columns, to_cut = _read_features(feature, numeric)
    y, *columns = _known_rows(to_labels(target, len(columns[0])), *columns)
    if not len(y):
        raise ValueError("there is nothing to measure: no row has a label")
    found = supervised_cuts([columns[at].codes for at in to_cut], y.codes, only_one=numeric == "threshold")
    for at, cuts in zip(to_cut, found):
        columns[at] = Coded(in_intervals(columns[at].codes, cuts), list(range(len(cuts) + 1)))
    return is_column, columns, y


def _read_features(feature: Any, numeric: str) -> tuple[bool, list[Coded], list[int]]:
    """Whether the feature is one column; each column's distinct values in order; and which to cut into intervals."""
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    is_column = is_row_or_column(feature)
    source = to_source({getattr(feature, "name", None) or "feature": feature} if is_column else feature)
    if not source.n_rows or not source.n_columns:
        raise ValueError("there is nothing to measure: no column, or no row")
    columns = []
    to_cut = []
    for at, name in enumerate(source.names or [f"x{at}" for at in range(source.n_columns)]):
        column = stored_times(data := source.data(at)) or to_column(data)
        # Text may hold times, unless the reader of a file has already judged it.
        if isinstance(column, Coded) and numeric != "distinct" and not column.ordered and at not in source.typed:
            column = TimeReader(name).if_times(column) or column
        if isinstance(column, Coded):
            columns.append(to_categories(column))
            continue
        columns.append(to_categories(column.seconds) if isinstance(column, Times) else exact_categories(data))
        is_measurement = isinstance(column, Times) or (np.floor(column) < column).any()
        if numeric in ("mdl", "threshold") or (numeric == "auto" and is_measurement):
            to_cut.append(at)
    return is_column, columns, to_cut
