"""The training table: every value replaced by a small integer, so that the search only counts and sorts.

`to_table` makes one from the user's table and labels. Each column's `Feature` says what its codes mean.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import keyed, listing, notice
from ..targets import Classes, Numbers
from .coding import code_columns
from .columns import MISSING, Coded
from .features import Feature
from .frame import Name
from .groups import Groups, groups_of
from .identifiers import mark_identifiers
from .limits import check_size
from .source import Source
from .weights import are_counts

_FEW_ROWS = 100  # enough to see that most columns vary, without reading all their rows


@dataclass(eq=False)
class Table:
    features: list[Feature]
    codes: Array  # (features, rows): a category's position, or a number's rank, in `values`; MISSING if unknown
    values: list[Any]  # for each feature, its distinct values in order
    classes: Array  # empty if the target is numbers
    y: Array  # (rows,): positions in `classes`, or the numbers
    weights: Array | None  # (rows,), or None if every row weighs 1
    source_rows: Array | None = None  # (rows,): positions in the user's table, if some rows were set aside
    named: bool = False  # whether the user's columns had names
    weights_are_counts: bool = True  # of equal rows; if not, only their ratios mean anything
    groups: Groups | None = None
    target: Classes | Numbers = field(init=False)
    names: list[Name] = field(init=False)
    numeric: Array = field(init=False)  # (features,)
    has_missing: bool = field(init=False)  # whether any code is MISSING

    def __post_init__(self) -> None:
        self.target = Classes(len(self.classes)) if len(self.classes) else Numbers(self.y)
        self.names = [feature.name for feature in self.features]
        self.numeric = np.array([feature.categories is None for feature in self.features])
        self.has_missing = any(feature.has_missing and feature.lacks_codes for feature in self.features)

    @property
    def rows_in_source(self) -> Array:
        """(rows,): the position of each in the user's table."""
        return np.arange(len(self.y)) if self.source_rows is None else self.source_rows

    def varying_columns(self, rows: Array) -> list[int]:
        """Those that are not the same in all of these rows, leaving out identifiers."""
        first = self.codes.take(rows[:1], axis=1)
        varies = (self.codes.take(rows[:_FEW_ROWS], axis=1) != first).any(axis=1).tolist()
        return [
            at
            for at, feature in enumerate(self.features)
            if not feature.identifier and (varies[at] or (self.codes[at].take(rows) != first[at]).any())
        ]

    def codes_at(self, columns: Array, rows: Array) -> Array:
        """The codes in some cells, given the column and the row of each."""
        cells: Array = columns * len(self.y) + rows
        return self.codes.take(cells)

    def values_at(self, columns: Array | int, codes: Array) -> Array:
        """What a split reads in those cells: a number, a category's code, or NaN for a missing value."""
        values, starts = self._all_values
        places: Array = starts.take(columns) + codes
        return values.take(places, mode="clip")  # the search may give a code past the last

    @cached_property
    def _all_values(self) -> tuple[Array, Array]:
        """Every column's values end to end, and where each column's begin. The code -1 finds a NaN just before them."""
        missing = np.full(1, np.nan, np.float32)  # 32 bits, so as not to widen a table of such floats
        parts = []
        for values, is_numeric in zip(self.values, self.numeric.tolist()):
            parts += [missing, values if is_numeric else np.arange(len(values), dtype=np.float32)]
        joined = np.concatenate(parts)
        starts = np.cumsum([len(part) for part in parts])[::2]
        for at in self.numeric.nonzero()[0].tolist():  # so that the numbers are held only once
            self.values[at] = joined[starts[at] : starts[at] + len(self.values[at])]
        return joined, starts

    def described(self, at: int, is_tested: bool) -> Feature:
        """What a fitted tree keeps of a column: no value unless it tests the column, since values may be private."""
        feature = self.features[at]
        values = self.values[at]
        if feature.categories is not None:
            return feature if is_tested else replace(feature, categories=(), spellings=())
        if is_tested:
            least = values.item(0)
            greatest = values.item(-1)
            feature.span = least, greatest
            ends_are_whole = least % 1 == 0 and greatest % 1 == 0  # a quick way to rule out most columns
            feature.whole = ends_are_whole and not feature.time and not np.count_nonzero(np.floor(values) != values)
        return feature

    def matrix(self, rows: Array, columns: list[int] | None = None) -> Array:
        """(rows, features), as the router reads them; or (rows, just those `columns`)."""
        wanted = np.arange(len(self.features)) if columns is None else np.array(columns, np.intp)
        codes = self.codes_at(wanted[:, None], rows)
        return self.values_at(wanted[:, None], codes).astype(float, copy=False).T

    def column(self, at: int, rows: Array | slice = slice(None)) -> Array:
        """One feature's values in some rows, as `values_at` gives them."""
        return self.values_at(at, self.codes[at, rows]).astype(float, copy=False)


def to_table(
    source: Source,
    labels: Coded | Array,
    classes: Array,
    weights: Array | None = None,
    categorical: Any = None,
    drop_identifiers: bool = True,
    missing_as_category: bool = False,
    group_by: Any = None,
    weights_are: str | None = None,
) -> Table:
    """Code a table, leaving out the rows that have no label or no weight. For regression, the labels are numbers."""
    check_size(source.n_rows, source.n_columns, max(len(classes), 1))
    y = labels.codes if isinstance(labels, Coded) else labels
    has_label = y != MISSING if len(classes) else ~np.isnan(y)
    rows = _rows_in_use(has_label, weights)
    names = source.names or [f"x{at}" for at in range(source.n_columns)]
    forced = _positions(categorical, names)
    features, codes, values = code_columns(source, names, rows, forced)
    if drop_identifiers:
        keep = set() if str(categorical) == "all" else forced
        mark_identifiers(features, codes, values, keep, source.row_numbers)
    groups = groups_of(source, features, rows, group_by) if drop_identifiers or group_by is not None else None
    if missing_as_category:
        for at, feature in enumerate(features):
            if feature.categories and feature.has_missing and not feature.ordered:
                codes[at, codes[at] == MISSING] = len(feature.categories)
                feature.categories = (*feature.categories, None)
                values[at] = feature.categories
    weights = None if weights is None else weights[rows]
    source_rows = None if isinstance(rows, slice) else rows
    named = source.names is not None
    weights_are_counts = are_counts(weights, weights_are)
    return Table(features, codes, values, classes, y[rows], weights, source_rows, named, weights_are_counts, groups)


def check_not_empty(source: Source) -> None:
    for size, unit in ((source.n_rows, "sample"), (source.n_columns, "feature")):
        if size == 0:
            shape = (source.n_rows, source.n_columns)
            raise ValueError(f"the table has 0 {unit}(s) (shape={shape}) while a minimum of 1 is required.")


def _rows_in_use(used: Array, weights: Array | None) -> Array | slice:
    """Those that have a label and a weight. If that is all of them, it is a slice, which copies nothing."""
    unlabelled = len(used) - np.count_nonzero(used)
    if unlabelled:
        notice(keyed("unlabelled", f"set aside {unlabelled:,} of {len(used):,} rows that have no label", n=unlabelled))
    if weights is not None:
        used &= weights > 0
    elif not unlabelled:
        return slice(None)
    if not used.any():
        raise ValueError("every row that has a label has a weight of zero")
    return slice(None) if used.all() else used.nonzero()[0]


def _positions(categorical: Any, names: list[Name]) -> set[int]:
    """The columns that the user has named as categorical."""
    if categorical is None:
        return set()
    if isinstance(categorical, str) and categorical == "all":
        return set(range(len(names)))
    positions = set()
    for column in [categorical] if isinstance(categorical, str | int) else categorical:
        if isinstance(column, bool | np.bool_):
            raise ValueError("categorical takes column names or positions, not a mask of booleans")
        if column in names:
            positions.add(names.index(column))
        elif isinstance(column, int | np.integer) and -len(names) <= column < len(names):
            positions.add(int(column) % len(names))
        else:
            raise ValueError(f"categorical names {column!r}, but the columns are {listing(names)}")
    return positions
