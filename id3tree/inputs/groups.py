"""Columns that say something about a row without being a feature: whose row it is, and when it was made."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing
from .coding import code_columns
from .columns import MISSING, Coded
from .features import Feature
from .frame import Name
from .source import Source, to_source


@dataclass(eq=False)
class Groups:
    """Rows that belong together, as a patient's visits do."""

    name: Name
    codes: Array  # (rows,): each row's group, or MISSING for a row that stands alone

    @property
    def n_groups(self) -> int:
        return len(np.unique(self.codes[self.codes != MISSING])) + int(np.count_nonzero(self.codes == MISSING))


def groups_of(source: Source, features: list[Feature], rows: Array | slice, group_by: Any) -> Groups | None:
    """The groups that the user gave, or else any that an identifier names. Their columns are then no features.

    Where groups hold one another, as sites do patients, keeping the larger whole keeps both whole. So of several
    columns, the one with fewest groups counts.
    """
    if group_by is None:
        columns = {feature.name: source.data(at) for at, feature in enumerate(features) if feature.names_groups}
        columns |= source.ignored_groups
    else:
        columns = _named_columns(source, features, group_by, "group_by")
    found = []
    for name, data in columns.items():
        _, coded = _coded(name, data, rows, as_categories=True)
        found.append(Groups(name, coded.codes))
        if group_by is not None:
            _leave_out(source, features, rows, name, coded)
    if not found:
        return None
    coarsest = min(found, key=lambda groups: (groups.n_groups, str(groups.name)))
    if coarsest.n_groups > 1:
        return coarsest
    raise ValueError(f"{coarsest.name!r} has only one group, so there is no other group to learn from or test on")


def group_names(name: Name, X: Any, group_by: Any = None) -> list[str]:
    """The group of each row that has one, as text. There are none if neither X nor `group_by` has that column."""
    source = to_source(X)
    columns = {other: source.data(at) for at, other in enumerate(source.names or ()) if other == name}
    if not columns and group_by is not None and not isinstance(group_by, str | int | list | tuple):
        columns = _given_as_values(group_by, source.n_rows, "group_by")
    if name not in columns:
        return []
    _, coded = _coded(name, columns[name], slice(None), as_categories=True)
    return [str(coded.values[code]) for code in coded.codes.tolist() if code != MISSING]


def _leave_out(source: Source, features: list[Feature], rows: Array | slice, name: Name, groups: Coded) -> None:
    """Groups may be given as bare values that were taken from a column, so that is found by its values too."""
    first_group = groups.codes == groups.codes[0]
    for at, feature in enumerate(features):
        if feature.name != name:
            column = source.column(at)[rows]
            values = column.codes if isinstance(column, Coded) else column
            if groups.codes[0] != MISSING and not np.array_equal(values == values[0], first_group):
                continue  # a quick way to rule out most columns
            _, coded = _coded(name, source.data(at), rows, as_categories=True)
            if coded.values != groups.values or not np.array_equal(coded.codes, groups.codes):
                continue
        feature.identifier = True
        feature.names_groups = True
        feature.spellings = ()


def times_of(source: Source, features: list[Feature], rows: Array | slice, order_by: Any) -> tuple[str, Array]:
    """What to call the order, and each row's rank in it, or MISSING. Later columns break the ties of earlier ones."""
    columns = _named_columns(source, features, order_by, "order_by")
    ranks = []
    for name, data in columns.items():
        feature, coded = _coded(name, data, rows, as_categories=False)
        if feature.kind == "categories":
            raise ValueError(f"order_by needs dates or numbers, but {name!r} holds text, which has no order")
        ranks.append(coded.codes)
    joint_ranks = np.unique(ranks, axis=1, return_inverse=True)[1].ravel()
    return listing(columns), np.where(np.min(ranks, axis=0) == MISSING, MISSING, joint_ranks)


def _named_columns(source: Source, features: list[Feature], given: Any, option: str) -> dict[Name, Any]:
    """An option gives a column's name, a list of names, a value for each row, or a table of such values."""
    names = [feature.name for feature in features]
    if isinstance(given, str | int):
        given = [given]
    elif not isinstance(given, list | tuple) or len(given) == source.n_rows:
        is_names = isinstance(given, list | tuple) and all(isinstance(n, str) and n in names for n in given)
        if not is_names:
            return _given_as_values(given, source.n_rows, option)
    if len(given) > len(names) or not given:
        raise _wrong_length(option, source.n_rows)
    for name in given:
        if name not in names:
            raise ValueError(f"{option}: there is no column {name!r}; the columns are {listing(names, 30)}")
    return {name: source.data(names.index(name)) for name in given}


def _given_as_values(given: Any, n_rows: int, option: str) -> dict[Name, Any]:
    if not hasattr(given, "columns"):
        given = {getattr(given, "name", None) or option: given}
    table = to_source(given)
    if table.names is None or table.n_rows != n_rows:
        raise _wrong_length(option, n_rows)
    return {name: table.data(at) for at, name in enumerate(table.names)}


def _wrong_length(option: str, n_rows: int) -> ValueError:
    return ValueError(f"{option} must name a column, or give a value for each of the {n_rows:,} rows")


def _coded(name: Name, data: Any, rows: Array | slice, as_categories: bool) -> tuple[Feature, Coded]:
    (feature,), (codes,), (values,) = code_columns(
        to_source({name: data}), [name], rows, {0} if as_categories else set()
    )
    return feature, Coded(codes, list(values))
