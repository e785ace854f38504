"""Entropy, gain and their relatives as users call them: on columns, in bits, with no tree."""

from typing import Any

import numpy as np

from .. import information
from .._support.arrays import BLOCK, Array
from .._support.checks import check_choice
from ..information import ENTROPY, TIE, without_round_off
from ..inputs.columns import MISSING
from ..inputs.conversion import to_column
from ..inputs.target import to_labels
from .discretization import in_intervals, supervised_cuts
from .reading import Columns, read_classes, read_columns


def entropy(probabilities: Any = None, *, counts: Any = None, labels: Any = None) -> float:
    """H = -Σ p log2 p, from exactly one of: probabilities, the count of each class, or the labels themselves."""
    if sum(given is not None for given in (probabilities, counts, labels)) != 1:
        raise ValueError("give entropy exactly one of: probabilities, counts= or labels=")
    if labels is not None:
        return float(information.entropy(to_labels(labels).counts()))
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
    return float(information.entropy(array.astype(float) / float(array.max(initial=0) or 1)))


def conditional_entropy(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target | feature) = Σ p(v) H(target | feature = v), over the rows where the feature has a value.

    It takes the same arguments as `information_gain`.
    """
    columns, y = _read(feature, target, numeric)
    _, remainder = _total_entropies(columns, y)
    n_known = np.count_nonzero(columns.codes != MISSING, axis=1)
    return columns.shaped(remainder / np.maximum(n_known, 1))


def information_gain(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """H(target) - H(target | feature). With missing values it is taken on the known rows, and scaled by their share.

    One column gives a float, and a table gives an array with one value for each column.

    numeric: what the values v of a column of numbers or times are. "distinct": each different number, which flatters
        a measurement. "mdl": Fayyad and Irani's intervals. "threshold": the two sides of the best cut.
        "auto": "mdl" for a column with fractions, dates or times, and "distinct" for whole numbers.
    """
    columns, y = _read(feature, target, numeric)
    return columns.shaped(_gains(columns, y))


def split_information(feature: Any, target: Any = None, *, numeric: str = "auto") -> Any:
    """The entropy of the feature's own values. Missing values form one more part.

    Given the target, numbers are cut as in `information_gain`. Without it, each different number is a value.
    """
    if target is None and numeric not in ("auto", "distinct"):
        raise ValueError(f"with no target, numeric must be 'auto' or 'distinct', not {numeric!r}")
    columns = read_columns(feature, "distinct") if target is None else _read(feature, target, numeric)[0]
    return columns.shaped(_split_information(columns))


def gain_ratio(feature: Any, target: Any, *, numeric: str = "auto") -> Any:
    """Information gain over split information; 0 for a feature with one value."""
    columns, y = _read(feature, target, numeric)
    return columns.shaped(without_round_off(_gains(columns, y)) / np.maximum(_split_information(columns), TIE))


def _gains(columns: Columns, y: Columns) -> Array:
    before, remainder = _total_entropies(columns, y)
    gains: Array = (before - remainder) / columns.n_rows
    return gains


def _total_entropies(columns: Columns, y: Columns) -> tuple[Array, Array]:
    """For each column: the total entropy, n H, of the rows that have a value; and what is left within the values."""
    n_cells = (columns.n_codes + 1) * y.n_codes  # in a count table, with a line for missing values
    if n_cells > 4 * columns.n_rows:
        found = [_with_few_cells_used(codes, y) for codes in columns.codes]
    else:
        at_once = max(1, BLOCK // columns.n_rows)  # as many columns as fit the processor's cache
        lots = [columns.codes[first : first + at_once] for first in range(0, len(columns.codes), at_once)]
        found = [_from_count_tables(codes, columns.n_codes, y) for codes in lots]
    if len(found) == 1:
        return found[0]
    before, remainder = zip(*found)
    return np.concatenate(before), np.concatenate(remainder)


def _from_count_tables(codes: Array, n_codes: int, y: Columns) -> tuple[Array, Array]:
    n_lines = len(codes) * (n_codes + 1)
    line = codes + np.arange(1, n_lines, n_codes + 1)[:, None]  # each table's first line is for missing values
    line += y.codes * n_lines
    counts = np.bincount(line.ravel(), minlength=y.n_codes * n_lines).reshape(y.n_codes, len(codes), -1)[:, :, 1:]
    return ENTROPY.total(np.add.reduce(counts, axis=2)), np.add.reduce(ENTROPY.total(counts), axis=1)


def _with_few_cells_used(codes: Array, y: Columns) -> tuple[Array, Array]:
    """One column, without its table:  H(class | value) = H(value, class) − H(value)."""
    is_known = codes != MISSING
    values = codes[is_known]
    classes = y.codes[0, is_known]
    _, of_pairs = np.unique(values * np.int64(y.n_codes) + classes, return_counts=True)
    remainder = ENTROPY.total(of_pairs[:, None]) - ENTROPY.total(np.bincount(values)[:, None])
    return ENTROPY.total(np.bincount(classes)[:, None]), remainder


def _split_information(columns: Columns) -> Array:
    totals = [ENTROPY.total(np.bincount(codes - MISSING)) for codes in columns.codes]
    return np.array(totals) / columns.n_rows


def _read(feature: Any, target: Any, numeric: str) -> tuple[Columns, Columns]:
    """The columns and the classes, on the rows that have a label. Numbers are cut as `numeric` says."""
    check_choice("numeric", numeric, ("auto", "distinct", "mdl", "threshold"))
    columns = read_columns(feature, numeric)
    y = read_classes(target, columns.n_rows)
    if y.has_missing:
        is_labelled = y.codes[0] != MISSING
        columns.codes = columns.codes[:, is_labelled]
        y.codes = y.codes[:, is_labelled]
    if not y.n_rows:
        raise ValueError("there is nothing to measure: no row has a label")
    if columns.to_cut:
        numbers = columns.codes[columns.to_cut]
        cuts = supervised_cuts(numbers, y.codes[0], only_one=numeric == "threshold")
        columns.codes[columns.to_cut] = in_intervals(numbers, cuts)
        columns.n_codes = max(int(columns.codes.max()) + 1, 1)
    return columns, y
