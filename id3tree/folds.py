"""Which rows each tree of a cross-validation is trained on, and which it is tested on.

A score flatters a tree if its test rows are more like its training rows than new rows will be: visits of the same
patient, say, or bookings of the same week. So folds can keep groups whole, or follow the order of time.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from ._support.arrays import Array
from ._support.notices import listing, notice
from ._support.numbers import counted
from .inputs.coding import code_columns
from .inputs.columns import MISSING
from .inputs.source import to_source
from .inputs.table import Table


@dataclass
class Folds:
    method: str  # how they were made, in words
    pairs: list[tuple[Array, Array]]  # each fold's training rows and test rows, as positions in the table
    are_shuffled: bool = False  # whether rows went to folds at random, whatever their dates


def make_folds(table: Table, X: Any, folds: Any, seed: int = 0, group_by: Any = None, order_by: Any = None) -> Folds:
    """`table` was read from `X`. The other arguments are those of `evaluate`."""
    n_rows = len(table.y)
    if order_by is not None and (group_by is not None or not isinstance(folds, Integral)):
        raise ValueError("order_by makes its own folds, so it goes with neither group_by nor a splitter")
    if not isinstance(folds, str) and (hasattr(folds, "split") or isinstance(folds, Iterable)):
        return _as_given(table, X, folds, None if group_by is None else _column(table, X, group_by, "group_by")[1])
    if not isinstance(folds, int | np.integer) or not 2 <= folds <= n_rows:
        raise ValueError(f"folds must be a whole number from 2 to the number of rows ({n_rows}), not {folds!r}")
    if order_by is not None:
        name, times = _column(table, X, order_by, "order_by")
        if undated := np.count_nonzero(times == MISSING):
            notice(f"set aside {undated:,} of {n_rows:,} rows that have no value for {name}")
        return in_time_order(name, times, int(folds))
    if group_by is None and (named := [at for at, feature in enumerate(table.features) if feature.names_groups]):
        # Where groups hold one another, as hospitals do patients, keeping the larger whole keeps both whole.
        group_by = table.features[min(named, key=lambda at: table.codes[at].max())].name
    if group_by is not None:
        return _by_group(*_column(table, X, group_by, "group_by"), table.y, int(folds), seed)
    method = f"{folds}-fold stratified cross-validation" if len(table.classes) else f"{folds}-fold cross-validation"
    return Folds(method, _dealt(table.y, int(folds), seed), are_shuffled=True)


def _dealt(y: Array, n_folds: int, seed: int, card_of: Array | slice = slice(None)) -> list[tuple[Array, Array]]:
    """Shuffle, sort by the target, and deal like cards, so that the folds are alike. A card is a row or a group."""
    order = np.random.default_rng(seed).permutation(len(y))
    fold_of = np.empty(len(y), np.intp)
    fold_of[order[y[order].argsort(kind="stable")]] = np.arange(len(y)) % n_folds
    fold_of = fold_of[card_of]
    return [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(n_folds)]


def _by_group(name: str, groups: Array, y: Array, n_folds: int, seed: int) -> Folds:
    """Whole groups are dealt as rows otherwise are, each by the mean of its target."""
    if groups.max() < 1:
        raise ValueError(f"{name} has only one group, so no group can be held out to test on")
    alone = -1 - np.arange(len(groups))  # a row with no value is a group of its own
    groups = np.unique(np.where(groups == MISSING, alone, groups), return_inverse=True)[1]
    means = np.bincount(groups, y) / np.bincount(groups)
    n_folds = min(n_folds, len(means))
    method = f"{n_folds}-fold cross-validation, grouped by {name} ({counted(len(means), 'group')})"
    return Folds(method, _dealt(means, n_folds, seed, groups), are_shuffled=True)


def in_time_order(name: str, times: Array, n_folds: int) -> Folds:
    """Cut time into periods with about as many rows each. Test on each but the first, after training on all before it.

    `times` has each row's rank, or MISSING. Rows of one time stay in one period.
    """
    dated = np.flatnonzero(times != MISSING)
    _, time_of, sizes = np.unique(times[dated], return_inverse=True, return_counts=True)
    if len(sizes) <= n_folds:
        advice = f"; ask for {len(sizes) - 1} folds" if len(sizes) > 2 else ""
        found = counted(len(sizes), "different value")
        raise ValueError(f"too few dates: {name} has {found}, and {n_folds} folds need {n_folds + 1}{advice}")
    middles = (sizes.cumsum() - sizes / 2) / len(dated)  # how far through the rows each time stands, from 0 to 1
    period = (middles * (n_folds + 1)).astype(int)[time_of]
    pairs = [(dated[period < each], dated[period == each]) for each in np.unique(period)[1:]]
    return Folds(f"{counted(len(pairs), 'fold')} in order of {name}, each tested on later rows", pairs)


def _as_given(table: Table, X: Any, folds: Any, groups: Array | None) -> Folds:
    """A splitter or a user counts all the rows of X, though the table has set aside any that have no label."""
    position = np.full(to_source(X).n_rows, MISSING)
    position[slice(None) if table.source_rows is None else table.source_rows] = np.arange(len(table.y))
    if hasattr(folds, "split"):
        folds = folds.split(X, table.y[position], None if groups is None else groups[position])
    elif groups is not None:
        raise ValueError("group_by has no effect on folds that are given as positions")
    try:
        pairs = [(position[np.asarray(train)], position[np.asarray(test)]) for train, test in folds]
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f"folds must give pairs of (train, test) positions in X: {error}") from None
    pairs = [(np.sort(train[train != MISSING]), test[test != MISSING]) for train, test in pairs]
    if not pairs or not all(len(train) and len(test) for train, test in pairs):
        raise ValueError("each fold needs labelled rows to train on, and to test on")
    if any(np.isin(test, train).any() for train, test in pairs):
        raise ValueError("a fold tests on rows that it also trains on")
    return Folds(f"{counted(len(pairs), 'fold')} as given", pairs)


def _column(table: Table, X: Any, given: Any, option: str) -> tuple[str, Array]:
    """What to call a column, and each row's rank in it. It is given by name, as values, or as a table of one column."""
    source = to_source(X)
    if isinstance(given, str | int):
        names = [feature.name for feature in table.features]
        if given not in names:
            raise ValueError(f"{option}: there is no column {given!r}; the columns are {listing(names, 30)}")
        given = {given: source.data(names.index(given))}
    elif not hasattr(given, "columns"):
        given = {getattr(given, "name", None) or option: given}
    column = to_source(given)
    if column.names is None or (column.n_rows, column.n_columns) != (source.n_rows, 1):
        raise ValueError(f"{option} must name a column, or give a value for each of the {source.n_rows:,} rows")
    rows = slice(None) if table.source_rows is None else table.source_rows
    (feature,), (ranks,), _ = code_columns(column, column.names, rows, {0} if option == "group_by" else set())
    if option == "order_by" and feature.kind == "categories":
        raise ValueError(f"order_by needs dates or numbers, but {feature.name!r} holds text, which has no order")
    return repr(feature.name), ranks
