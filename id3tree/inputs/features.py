"""A column as a tree knows it: its name, its kind and its categories."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np

from .columns import is_number
from .frame import Name
from .numerals import BARE, Notation
from .times import Time

Value = str | int | float | bool | None
Spellings = tuple[tuple[str, Value], ...]

_SINGLE_DIGITS = 6  # the decimal digits that a 32-bit float always keeps
_SINGLE_GREATEST = 2**24  # from here on, 32-bit floats are all whole


@dataclass
class Feature:
    """A column as the tree knows it. The category None, if there is one, stands for missing values."""

    name: Name
    categories: tuple[Value, ...] | None = None  # None for a column of numbers or times
    identifier: bool = False  # left out of the search
    has_missing: bool = False
    ordered: bool = False  # the categories have an order, as low < medium < high; they include any that no row holds
    time: Time | None = None  # for dates and times: what the column's numbers count
    time_format: str | None = None  # such as %d/%m/%Y, if dates were typed so: new rows are read in the same order
    spellings: Spellings = ()  # other ways that the training table wrote a category, or None: (text, category)
    notation: Notation = BARE  # how a file wrote the numbers
    names_groups: bool = False  # an identifier that repeats, as a patient's number does at each visit
    span: tuple[float, float] | None = None  # the least and greatest training value, if a fitted tree tests it
    whole: bool = False  # whether those values were all whole numbers

    @property
    def lacks_codes(self) -> bool:
        """Whether some rows have the code MISSING."""
        if self.categories and self.categories[-1] is None:  # missing values are a category, with a code of its own
            return False
        return self.has_missing

    @cached_property
    def code_of(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.categories or ())}

    @property
    def kind(self) -> str:
        """How the column was read, for telling the user."""
        if self.identifier:
            return "identifier"
        if self.categories is None:
            return "times" if self.time else "numbers"
        return "ordered" if self.ordered else "categories"


def category(value: Any) -> Value:
    """A category as text, a boolean or a number, which every export can write. 2.0 and 2 are the same."""
    if value is None:
        return None
    if isinstance(value, str | int):
        return value if type(value) in (str, int, bool) else str(value)  # a subclass, such as an enum, becomes text
    if isinstance(value, datetime):  # libraries differ on whether a date has a time
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, timedelta):  # and pandas has its own way to write a duration
        return timedelta.__str__(value)
    if is_number(value) and abs(value) != np.inf:
        return int(value) if value == int(value) else _as_meant(float(value))
    return str(value)


def _as_meant(number: float) -> float:
    """0.1 for the 0.10000000149011612 that a 32-bit float makes of it."""
    short = float(f"{number:.{_SINGLE_DIGITS}g}")
    was_rounded = short != number and abs(short) < _SINGLE_GREATEST and float(np.float32(short)) == number
    return short if was_rounded else number
