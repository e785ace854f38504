"""Read new rows as the training table was read: the same columns, the same types, the same codes."""

from collections.abc import Callable
from datetime import date, time
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.notices import listing
from .columns import Coded, factorize, is_number, plain
from .conversion import exact_categories, stored_times, to_column
from .features import Feature, Value, category
from .frame import Frame, Name
from .messages import refusal, report
from .numerals import is_no_number, is_numeral, to_number, unit_in
from .source import Source
from .spelling import columns_for, folded, may_mean_missing, one_word, tidy
from .times import DAY, WIDER, Time, seconds_of
from .timetext import TimeReader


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
    elif given is not None and named:
        names = [feature.name for feature in features]
        if given != names:
            return _without_identifiers(given, features, needed)
    if source.n_columns != len(features):
        raise ValueError(f"X has {source.n_columns} features, but {who} is expecting {len(features)} features as input")
    return needed


def _without_identifiers(given: list[Name], features: list[Feature], needed: list[int]) -> list[int]:
    """The same for a data frame with other columns than training had. It may lack those that were left out."""
    position = {name: at for at, name in enumerate(given)}
    expected = [feature.name for feature in features if feature.name in position or not feature.identifier]
    if given != expected:
        raise ValueError(_names_differ(given, expected))
    return [position[features[at].name] for at in needed]


def _names_differ(given: list[Name], names: list[Name]) -> str:
    """In scikit-learn's words, which its checks look for."""
    message = "The feature names should match those that were passed during fit.\n"
    unseen = sorted(map(str, set(given) - set(names)))
    absent = sorted(map(str, set(names) - set(given)))
    for title, listed in (("unseen at fit time", unseen), ("seen at fit time, yet now missing", absent)):
        if listed:
            message += f"Feature names {title}:\n" + "".join(f"- {name}\n" for name in listed[:5])
    return message if unseen or absent else message + "Feature names must be in the same order as they were in fit.\n"


def check_numbers(feature: Feature, source: Source, position: int) -> None:
    """A file's numbers are read without their signs, so those must be the signs that training had."""
    if position not in source.notations or feature.categories is not None or feature.time:
        return
    unit = source.notations[position].unit
    trained = feature.notation
    numbers = source.data(position)
    _check_unit(feature, unit)
    if trained.unit == "%" and not unit and ((numbers != 0) & (abs(numbers) <= 1)).any():
        raise refusal("input.lost_percent", column=feature.name)


def _check_unit(feature: Feature, unit: str) -> None:
    """Bare numbers may be compared with prices, but not with percentages: 5% may be 5 or 0.05."""
    trained = feature.notation.unit
    if unit not in ("", trained) and (trained or unit == "%") and not feature.notation.any_unit:
        key = "input.other_unit" if trained else "input.new_percent"
        raise refusal(key, column=feature.name, trained=trained, unit=unit)


def reader(feature: Feature, typed: bool = False) -> Callable[[Any], float]:
    """A function from a cell to what the router reads: a number, a time's seconds, a category's code, or NaN.

    A category is also found under another type (7 for "007", "true" or 1 for True), under each spelling that the
    training file had and, if it was `typed` into a file, under other spellings of the same word.
    """
    if feature.time:
        return lambda value: float(_seconds(feature, [value])[0])
    if feature.categories is None:
        return lambda value: float(value) if isinstance(value, float) else _number(feature, value)
    return _CategoryReader(feature, typed).code


def read_feature(feature: Feature, source: Source, position: int, read: Callable[[Any], float]) -> Array:
    """A column of the table as the router reads it, with a notice of any category that training never saw."""
    if feature.categories is not None:
        codes, _ = read_categories(feature, source, position, read)
        return codes
    data = source.data(position)
    if feature.time:
        return _seconds(feature, data)
    column = to_column(data)
    if not isinstance(column, Coded):
        return column
    return np.array([*map(read, column.in_use()), np.nan]).take(column.codes)


def read_categories(feature: Feature, source: Source, position: int, read: Callable[[Any], float]) -> tuple[Array, int]:
    """The same for categories, and how many are missing. One that training never saw is NaN too, but is not missing."""
    if typed := source.typed.get(position):  # a small file may judge spellings otherwise than training did
        read = reader(feature, typed=True)
    cells = typed or exact_categories(source.data(position))
    codes = np.array([*map(read, cells.values), read(None)], float)
    uncoded = np.isnan(codes[:-1]).nonzero()[0].tolist()
    unseen = [code for code in uncoded if not _is_missing(cells.values[code], bool(typed))]
    n_unseen = _report_unseen(feature, cells, unseen) if unseen else 0
    values = codes.take(cells.codes)
    n_missing = np.count_nonzero(np.isnan(values)) - n_unseen
    if None in feature.code_of:
        n_missing += np.count_nonzero(values == feature.code_of[None])
    return values, int(n_missing)


def _report_unseen(feature: Feature, cells: Coded, codes: list[int]) -> int:
    """Without a notice, a column that is written another way than in training would predict badly in silence.

    Return the number of rows that the notice is about.
    """
    rows = cells.counts()
    ways_to_say_missing = {text for text, value in feature.spellings if value is None}
    unseen = [code for code in codes if rows[code] and cells.values[code] not in ways_to_say_missing]
    n_rows = int(rows[unseen].sum())
    if unseen:
        names = listing(sorted((cells.values[code] for code in unseen), key=str), 3)
        report("input.unseen", column=feature.name, n=n_rows, total=len(cells), names=names)
    return n_rows


def _is_missing(value: Any, typed: bool) -> bool:
    return value is None or value == "" or (typed and may_mean_missing(tidy(value)))


class _CategoryReader:
    """Finds a cell among a feature's categories. Its tables are built on first use, and never changed after."""

    def __init__(self, feature: Feature, typed: bool) -> None:
        self.feature = feature
        self.typed = typed
        self.code_of = feature.code_of
        self.missing = self.code_of.get(None, np.nan)
        self.spelled = {text: self.code_of.get(value, np.nan) for text, value in feature.spellings}

    def code(self, value: Any) -> float:
        if type(value) is not str:
            value = plain(value)
            is_new_time = isinstance(value, date | time) and category(value) not in self.code_of
            if is_new_time and (found := seconds_of(value)):
                seconds, _ = found
                return self._typed_times.get(seconds, np.nan)
            if not (type(value) is float and value in self.code_of):
                value = category(value)
        if value in self.spelled:
            return self.spelled[value]
        if self.typed and type(value) is str:
            value = tidy(value)
        if value in self.code_of:
            return self.code_of[value]
        return self.missing if _is_missing(value, self.typed) else self._code_of_alike(value)

    def _code_of_alike(self, value: Value) -> float:
        """The code of the one category that differs from a value only in type or spelling. NaN if there is none."""
        likeness = _likeness(value)
        if likeness not in self._alike and isinstance(value, bool):
            likeness = int(value)
        if likeness in self._truths:
            return self._truths[likeness]
        match, *others = self._alike.get(likeness, [None])
        if isinstance(value, str) and isinstance(match, str):
            same = self.typed and not others and folded(value) == folded(tidy(match))
            return self.code_of[match] if same and one_word([value, tidy(match)], self._alike) else np.nan
        if others and str(value) in self.code_of:
            return self.code_of[str(value)]
        return np.nan if match is None or others else self.code_of[match]

    @cached_property
    def _alike(self) -> dict[object, list[Value]]:
        alike: dict[object, list[Value]] = {}
        for known in self.code_of.keys() - {None}:
            alike.setdefault(_likeness(known), []).append(known)
        return alike

    @cached_property
    def _truths(self) -> dict[object, int]:
        """The codes by 1 and 0, if the categories are just true and false."""
        codes = {known: code for known, code in self.code_of.items() if known is not None}
        truths: dict[object, int] = {truth_of(known): code for known, code in codes.items()}
        return truths if None not in truths and len(truths) == len(codes) else {}

    @cached_property
    def _typed_times(self) -> dict[float, int]:
        """The codes by their seconds, if the categories are dates or times as a file typed them."""
        try:
            times = TimeReader(self.feature.name).times(factorize(list(self.code_of)))
        except ValueError:
            return {}
        return {seconds: code for code, seconds in enumerate(times.seconds.tolist())}


def _seconds(feature: Feature, data: Any) -> Array:
    """A feature of dates takes any time of a day as that day."""
    assert feature.time
    time_reader = TimeReader(feature.name, known_format=feature.time_format)
    times = stored_times(data) or time_reader.times(exact_categories(data))
    if WIDER.get(feature.time, feature.time) != WIDER.get(times.kind, times.kind) and not np.isnan(times.seconds).all():
        trained = say(f"input_time.{feature.time}")
        found = say(f"input_time.{times.kind}")
        raise refusal("input.other_time", column=feature.name, trained=trained, kind=found)
    return np.floor(times.seconds / DAY) * DAY if feature.time is Time.DATE else times.seconds


def truth_of(value: Value) -> bool | None:
    """True or False, if a category is one of those or its name."""
    return {"true": True, "false": False}.get(str(value).lower())


def _likeness(value: Value) -> object:
    """What a category has in common with itself under another type or spelling."""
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
    if isinstance(value, str):
        notation = feature.notation
        text = tidy(value)
        if is_numeral(text):
            _check_unit(feature, unit_in(text))
        # As the training file wrote its numbers, or else with a decimal point. Any other comma is in doubt.
        marks = [notation.decimal] if "," in text else [notation.decimal, "."]
        for mark in marks:
            has_only_known_marks = set(text) & {",", "."} <= {mark, notation.thousands}
            if has_only_known_marks and (number := to_number(text, mark)) is not None:
                return number
    raise refusal("input.was_numeric", column=feature.name, cell=value)
