"""The information measures as users call them, in bits."""

from typing import Any

import numpy as np

from .._support.arrays import BLOCK, Array, changes, run_sizes
from .._support.messages import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING
from ..inputs.frame import is_row_or_column
from ..inputs.target import to_labels
from ..search.gains import gain_of
from .coding import Codes, code_feature, code_table, code_target
from .discretization import in_intervals, supervised_cuts

_FREE_CELLS = 4096  # a count table this large costs no more than the calls that make it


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
