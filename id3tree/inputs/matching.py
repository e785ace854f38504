"""Read new rows as the training table was read: the same columns, the same types, the same codes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import listing
from .columns import Coded, Column, is_number, plain, to_categories
from .csvfile import columns_for
from .features import Feature, Value
from .frame import Frame, Name, Source
from .numerals import is_no_number, to_number
from .spelling import folded, may_be_gap, spelled_as, tidy
from .table import category


def find_columns(
    X: Any, source: Source, features: list[Feature], named: bool, needed: list[int], who: str
) -> list[int]:
    """Where each needed feature is in X. Files and dicts are matched by name; arrays and data frames by position."""
    given = source.names
    if given is not None and (isinstance(X, Frame) or not hasattr(X, "columns")):
        position = {str(name): at for at, name in enumerate(given)}
        wanted = [str(features[at].name) for at in needed]
        if isinstance(X, Frame):
            found = columns_for([feature.name for feature in features], list(position))
            wanted = [found[at] or name for at, name in zip(needed, wanted)]
        absent = [name for name in wanted if name not in position]
        if not absent:
            return [position[name] for name in wanted]
        if named or len(absent) < len(wanted):
            raise ValueError(f"the tree needs columns that the data lacks: {listing(absent)}")
    elif given is not None and named and given != (names := [feature.name for feature in features]):
        raise ValueError(_names_differ(given, names))
    if source.n_columns != len(features):
        raise ValueError(f"X has {source.n_columns} features, but {who} is expecting {len(features)} features as input")
    return needed


def _names_differ(given: list[Name], names: list[Name]) -> str:
    """In scikit-learn's words, which its checks look for."""
    message = "The feature names should match those that were passed during fit.\n"
    unseen, absent = sorted(map(str, set(given) - set(names))), sorted(map(str, set(names) - set(given)))
    for title, listed in (("unseen at fit time", unseen), ("seen at fit time, yet now missing", absent)):
        if listed:
            message += f"Feature names {title}:\n" + "".join(f"- {name}\n" for name in listed[:5])
    return message if unseen or absent else message + "Feature names must be in the same order as they were in fit.\n"


def reader(feature: Feature, typed: bool = False) -> Callable[[Any], float]:
    """A function from a cell to what the router reads: a number, a category's code, or NaN.

    A category is also found under another type (7 for "007", "true" for True) and, if it was `typed` into a CSV
    file, under another spelling.
    """
    if feature.categories is None:
        return lambda value: float(value) if isinstance(value, float) else _number(feature, value)
    code_of = feature.code_of
    alike: dict[object, list[Value]] = {}

    def code(value: Any) -> float:
        if type(value) is not str:
            value = category(plain(value))
        if value in code_of:
            return code_of[value]
        if typed and (value is None or may_be_gap(value)):
            return code_of.get(None, np.nan)
        if value is None or value == "":
            return code_of.get(None, np.nan)
        if not alike:
            for known in code_of:
                alike.setdefault(_likeness(known), []).append(known)
        match, *others = alike.get(_likeness(value), [None])
        if isinstance(value, str) and isinstance(match, str):
            respelled = typed and not others and spelled_as(value, [v for v in code_of if isinstance(v, str)])
            return code_of[match] if respelled else np.nan
        if others and str(value) in code_of:
            return code_of[str(value)]
        return np.nan if match is None or others else code_of[match]

    return code


def read_column(feature: Feature, column: Column, read: Callable[[Any], float]) -> Array:
    if feature.categories is None and not isinstance(column, Coded):
        return column
    coded = column if isinstance(column, Coded) else to_categories(column)
    values = coded.in_use() if feature.categories is None else coded.values
    numbers: Array = np.array([*map(read, values), read(None)], float).take(coded.codes)
    return numbers


def _likeness(value: Value) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    number = to_number(value.strip(), ".")
    return folded(tidy(value)) if number is None else number


def _number(feature: Feature, value: Any) -> float:
    value = plain(value)
    if value is None or (isinstance(value, str) and is_no_number(value.strip())):
        return np.nan
    if is_number(value) or isinstance(value, bool):
        return float(value)
    if isinstance(value, str) and "," not in value and (number := to_number(value.strip(), ".")) is not None:
        return number
    raise ValueError(f"column {feature.name!r} was numeric in training, but now holds {value!r}")
