"""Read the arguments of the measures. They need to know only which rows have the same value, so each becomes a code."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._support.arrays import Array
from ..information import without_round_off
from ..inputs.columns import MISSING, Coded, Times
from ..inputs.conversion import exact_categories, stored_times, to_categories, to_column
from ..inputs.ranks import ranks
from ..inputs.source import Source, is_row_or_column, to_source
from ..inputs.target import to_labels
from ..inputs.timetext import TimeReader

_LARGE = 2**31  # below this, a whole number fits an index even in a browser


@dataclass(slots=True)
class Columns:
    codes: Array  # (columns, rows): in the order of the values, and MISSING for none. Some codes may be unused
    n_codes: int  # one more than the greatest
    has_missing: bool
    to_cut: list[int] = field(default_factory=list)  # the columns of numbers that are to be cut into intervals
    is_single: bool = False  # whether the user gave one column, and not a table

    @property
    def n_rows(self) -> int:
        return int(self.codes.shape[1])

    def shaped(self, scores: Array) -> Any:
        """A float for a single column, and an array for a table."""
        scores = without_round_off(scores)
        return scores.item() if self.is_single else scores


def read_columns(feature: Any, numeric: str) -> Columns:
    """`numeric` is as in `information_gain`."""
    if isinstance(feature, str) or not hasattr(feature, "__len__"):
        raise TypeError(f"a feature is a column of values or a table, not {type(feature).__name__}")
    is_single = is_row_or_column(feature)
    if is_single and _are_numbers(feature):
        feature = feature[:, None]
    elif is_single:
        feature = {getattr(feature, "name", None) or "feature": feature}
    source = to_source(feature)
    if not source.n_rows or not source.n_columns:
        raise ValueError("there is nothing to measure: no column, or no row")

    columns = None if source.matrix is None else _all_at_once(source.matrix.T, numeric)
    columns = columns or _one_by_one(source, numeric)
    columns.is_single = is_single
    return columns


def read_classes(target: Any, n_rows: int) -> Columns:
    if _are_numbers(target) and target.shape == (n_rows,) and (classes := _all_at_once(target[None], "distinct")):
        return classes
    labels = to_labels(target, n_rows)
    return Columns(labels.codes[None], len(labels.values), MISSING in labels.codes)


def _are_numbers(data: Any) -> bool:
    return type(data) is np.ndarray and data.dtype.kind in "iuf"


def _all_at_once(numbers: Array, numeric: str) -> Columns | None:
    """For an array of (columns, rows). None if it has gaps, or numbers so large that they need a closer look."""
    numbers = np.array(numbers, order="C")
    least = numbers.item(numbers.argmin())  # quicker than `min` on a short column
    greatest = numbers.item(numbers.argmax())
    if not (least > -_LARGE and greatest < _LARGE):  # NaN fails this too
        return None
    whole = numbers.astype(np.intp, copy=False)
    with_fractions = []
    if numbers.dtype.kind == "f" and np.count_nonzero(differs := whole != numbers):
        with_fractions = differs.any(axis=1).nonzero()[0].tolist()
    to_cut = [at for at in range(len(numbers)) if _is_cut(numeric, at in with_fractions)]

    if not with_fractions and greatest - least < 4 * numbers.shape[1]:  # such numbers can serve as their own codes
        whole -= int(least)
        return Columns(whole, int(greatest - least) + 1, False, to_cut)
    codes, values = ranks(numbers)
    return Columns(codes, max(map(len, values)), False, to_cut)


def _one_by_one(source: Source, numeric: str) -> Columns:
    coded = []
    to_cut = []
    for at, name in enumerate(source.names or [f"x{at}" for at in range(source.n_columns)]):
        data = source.data(at)
        column = stored_times(data) or to_column(data)
        # Text may hold times, unless the reader of a file has already judged it.
        if isinstance(column, Coded) and numeric != "distinct" and not column.ordered and at not in source.typed:
            column = TimeReader(name).if_times(column) or column
        if isinstance(column, Coded):
            coded.append(to_categories(column))
            continue
        coded.append(to_categories(column.seconds) if isinstance(column, Times) else exact_categories(data))
        if _is_cut(numeric, isinstance(column, Times) or bool((np.floor(column) < column).any())):
            to_cut.append(at)
    codes = np.array([column.codes for column in coded])
    return Columns(codes, max(1, *(len(column.values) for column in coded)), MISSING in codes, to_cut)


def _is_cut(numeric: str, is_measurement: bool) -> bool:
    return numeric in ("mdl", "threshold") or (numeric == "auto" and is_measurement)
