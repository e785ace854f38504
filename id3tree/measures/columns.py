"""The information measures as users call them, in bits. Every distinct value of a feature is a category."""

from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array, changes, run_sizes
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING, to_categories, to_column
from ..inputs.frame import is_row_or_column, to_source
from ..inputs.ranks import ranks
from ..inputs.target import to_labels
from .ranking import rank_features

__all__ = ["conditional_entropy", "entropy", "gain_ratio", "information_gain", "rank_features", "split_information"]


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


def conditional_entropy(feature: Any, target: Any) -> Any:
    """H(target | feature) = Σ p(v) H(target | feature = v), over the rows where the feature has a value.

    Here and below, one column gives a float, and a table gives an array with one value for each column.
    """
    return _shaped(_measure(feature, target)[0], feature)


def information_gain(feature: Any, target: Any) -> Any:
    """H(target) - H(target | feature). With missing values it is taken on the known rows, and scaled by their share."""
    return _shaped(_measure(feature, target)[1], feature)


def split_information(feature: Any) -> Any:
    """The entropy of the feature's own values. Missing values form one more part."""
    return _shaped(_measure(feature, _NO_TARGET)[2], feature)


def gain_ratio(feature: Any, target: Any) -> Any:
    """Information gain over split information; 0 for a feature with one value."""
    _, gain, split = _measure(feature, target)
    return _shaped(gain / np.maximum(split, TIE), feature)


_NO_TARGET = object()


def _values(given: Any) -> Any:
    return given.values() if hasattr(given, "keys") else given


def _shaped(values: Array, feature: Any) -> Any:
    return float(values[0]) if is_row_or_column(feature) else values


def _measure(feature: Any, target: Any) -> Array:
    """(3, columns): conditional entropy, gain and split information."""
    codes = _codes(feature)
    if target is _NO_TARGET:
        y, n_classes = np.zeros(codes.shape[1], np.intp), 1
    else:
        labels = to_labels(target, codes.shape[1])
        y, n_classes = labels.codes, len(labels.values)
        if len(y) and y.min() == MISSING:
            codes, y = codes[:, y != MISSING], y[y != MISSING]
    if not codes.size:
        raise ValueError("there is nothing to measure: no column, or no row with a label")
    step = max(1, BLOCK // len(y))
    parts = [_measure_codes(codes[at : at + step], y, n_classes) for at in range(0, len(codes), step)]
    return without_round_off(parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1))


def _measure_codes(codes: Array, y: Array, n_classes: int) -> Array:
    """H(class | value) = H(value, class) - H(value). Rows with no value get one class, so they add nothing to it."""
    n_columns, n_rows = codes.shape
    known = codes != MISSING
    keys = np.empty((2, n_columns, n_rows), np.int64)
    keys[0] = codes
    keys[1] = keys[0] * n_classes + y * known
    keys.sort()
    new = changes(keys)
    starts = new.ravel().nonzero()[0]
    bits = ENTROPY.total(run_sizes(starts, new.size), starts.searchsorted(np.arange(0, new.size, n_rows)))
    values, conditional = bits[:n_columns], bits[n_columns:] - bits[:n_columns]
    cells = (y * n_columns + np.arange(n_columns)[:, None])[known]
    classes = np.bincount(cells, minlength=n_classes * n_columns).reshape(n_classes, n_columns)
    n_known = np.maximum(np.add.reduce(classes), 1)
    return np.array([conditional / n_known, (ENTROPY.total(classes) - conditional) / n_rows, values / n_rows])


def _codes(feature: Any) -> Array:
    """(columns, rows): equal values get equal codes."""
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    if is_row_or_column(feature):
        return to_categories(to_column(feature)).codes[None]
    source = to_source(feature)
    matrix = source.matrix
    if matrix is not None and matrix.dtype.kind == "f" and 0 < matrix.size <= BLOCK and not np.isinf(matrix).any():
        return ranks(matrix.T.copy())[0]
    codes = np.empty((source.n_columns, source.n_rows), np.int32)
    for at, column in enumerate(codes):
        column[:] = to_categories(source.column(at)).codes
    return codes
