"""Which rows each tree of a cross-validation is trained on, and which it is tested on.

A score flatters a tree if its test rows are more like its training rows than new rows will be: visits of the same
patient, say, or bookings of the same week. So folds keep groups whole, and can follow the order of time.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import notice
from .._support.numbers import counted
from ..estimator import TreeLearner
from ..folds import N_FOLDS, deal
from ..frequencies import as_cases
from ..inputs.columns import MISSING
from ..inputs.groups import times_of
from ..inputs.source import to_source
from ..inputs.table import Table

_LOTS_OF_GROUPS = 3  # see `_of_other_groups`
Pair = tuple[Array, Array]  # a fold's training rows and test rows, as positions in the table


@dataclass
class Scheme:
    method: str  # how the folds were made, in words
    pairs: list[Pair]
    is_shuffled: bool = False  # whether rows went to folds at random, whatever their dates
    follows_time: bool = False

    @property
    def tested(self) -> Array:
        """The test rows, fold after fold."""
        return np.concatenate([held for _, held in self.pairs])


def make_folds(table: Table, X: Any, folds: Any, seed: int = 0, order_by: Any = None) -> Scheme:
    """`table` was read from `X`, and has any groups. The other arguments are those of `evaluate`."""
    n_rows = len(table.y)
    check_seed(seed)
    if not isinstance(folds, str) and (hasattr(folds, "split") or isinstance(folds, Iterable)):
        if order_by is not None:
            raise ValueError("order_by makes its own folds, so it does not go with a splitter")
        return _as_given(table, X, folds)
    if not isinstance(folds, int | np.integer) or not 2 <= folds <= n_rows:
        given = f"the default, {folds}" if folds is N_FOLDS else repr(folds)
        raise ValueError(f"folds must be a whole number from 2 to the number of rows ({n_rows}), not {given}")
    if order_by is None:
        return _shuffled(table, int(folds), int(seed))
    name, times = times_of(to_source(X), table.features, table.rows_in_source, order_by)
    if undated := np.count_nonzero(times == MISSING):
        notice(f"set aside {undated:,} of {n_rows:,} rows that have no value for {name}")
    return in_time_order(table, name, times, int(folds), int(seed))


def to_deal(model: TreeLearner, table: Table, folds: Any, order_by: Any) -> Table:
    """The table, or its cases if it is one of frequencies and the arguments leave the folds to us."""
    reads_as_relative = hasattr(model, "weights_are") and not table.weights_are_counts
    return as_cases(table) if isinstance(folds, Integral) and order_by is None and not reads_as_relative else table


def check_seed(seed: object) -> None:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise ValueError(f"seed must be a whole number that is not negative, not {seed!r}")


def _shuffled(table: Table, n_folds: int, seed: int) -> Scheme:
    fold_of = deal(table, np.arange(len(table.y)), n_folds, seed)
    pairs = [(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(fold_of.max() + 1)]
    kind = "stratified cross-validation" if len(table.classes) and table.groups is None else "cross-validation"
    return Scheme(f"{len(pairs)}-fold {kind}{_grouped_by(table)}", pairs, is_shuffled=True)


def _grouped_by(table: Table) -> str:
    if table.groups is None:
        return ""
    return f", grouped by {table.groups.name!r} ({counted(table.groups.n_groups, 'group')})"


def in_time_order(table: Table, name: str, times: Array, n_folds: int, seed: int) -> Scheme:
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
    if table.groups is None:
        return Scheme(
            f"{counted(len(pairs), 'fold')} in order of {name}, each tested on later rows", pairs, follows_time=True
        )
    pairs = _of_other_groups(table, table.groups.codes, pairs, seed)
    how = f"in order of {name}{_grouped_by(table)}, each tested on later rows of other groups"
    return Scheme(f"{counted(len(pairs), 'fold')} {how}", pairs, follows_time=True)


def _of_other_groups(table: Table, group: Array, periods: list[Pair], seed: int) -> list[Pair]:
    """A tree must not learn from the earlier rows of the groups that it is tested on.

    If every group appears in every period, that would leave it nothing. So a period's groups are tested in a few lots,
    each by a tree of its own that learns from the rest.
    """
    lot_of = deal(table, np.arange(len(table.y)), _LOTS_OF_GROUPS, seed)
    pairs = []
    for earlier, later in periods:
        for lot in range(_LOTS_OF_GROUPS):
            tested = later[lot_of[later] == lot]
            of_others = earlier[(group[earlier] == MISSING) | ~np.isin(group[earlier], group[tested])]
            if len(tested) and len(of_others):
                pairs.append((of_others, tested))
    if not pairs:
        raise ValueError("no group has rows that are later than those of another group, so none can be tested")
    return pairs


def _as_given(table: Table, X: Any, folds: Any) -> Scheme:
    """A splitter or a user counts all the rows of X, though the table has set aside any that have no label."""
    position = np.full(to_source(X).n_rows, MISSING)
    position[table.rows_in_source] = np.arange(len(table.y))
    if hasattr(folds, "split"):
        folds = folds.split(X, table.y[position], None if table.groups is None else table.groups.codes[position])
    try:
        pairs = [(position[np.asarray(train)], position[np.asarray(test)]) for train, test in folds]
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(f"folds must give pairs of (train, test) positions in X: {error}") from None
    pairs = [(np.sort(train[train != MISSING]), test[test != MISSING]) for train, test in pairs]
    if not pairs or not all(len(train) and len(test) for train, test in pairs):
        raise ValueError("each fold needs labelled rows to train on, and to test on")
    if any(np.isin(test, train).any() for train, test in pairs):
        raise ValueError("a fold tests on rows that it also trains on")
    if table.groups is not None and any(_share_a_group(table.groups.codes, *pair) for pair in pairs):
        notice(f"the folds that were given do not keep the rows of each {table.groups.name!r} together")
    return Scheme(f"{counted(len(pairs), 'fold')} as given", pairs)


def _share_a_group(group: Array, train: Array, test: Array) -> bool:
    return bool(np.isin(group[test][group[test] != MISSING], group[train]).any())
