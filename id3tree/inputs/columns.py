"""The three forms of a column: an array of numbers, `Times`, and `Coded` categories."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from numbers import Real
from typing import Any

import numpy as np

from .._support.arrays import Array
from .times import DAY, Time

MISSING = -1  # the code of a missing value; as an index, it picks a list's last item
EXACT_INTEGERS = 2**53  # a float holds every integer up to here


@dataclass(slots=True, eq=False)
class Coded:
    """A categorical column: row i holds `values[codes[i]]`, or nothing if its code is MISSING."""

    codes: Array
    values: list[Any]
    ordered: bool = False  # the values are in an order that the user declared, as low < medium < high

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> "Coded":
        return Coded(self.codes[rows], self.values, self.ordered)

    def decoded(self) -> Array:
        """Each row's value, with None where it is missing."""
        values = np.fromiter([*self.values, None], object, len(self.values) + 1)
        return np.asarray(values[self.codes])

    def renamed(self, values: Sequence[Any], order: list[Any] | None = None) -> "Coded":
        """With new values, sorted or in `order`. Equal ones become one category, and None becomes missing."""
        distinct = order or sorted(set(values) - {None}, key=_sort_key)
        code = {value: at for at, value in enumerate(distinct)}
        codes = np.array([code.get(value, MISSING) for value in values] + [MISSING], np.intp)
        return Coded(codes.take(self.codes), distinct, order is not None)

    def counts(self) -> Array:
        """How many rows hold each value."""
        missing_first = np.bincount(self.codes - MISSING, minlength=len(self.values) + 1)  # it takes no negatives
        return missing_first[1:]

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())

    def in_use(self) -> list[Any]:
        """The values, with None in place of each that no row holds."""
        return [value if rows else None for value, rows in zip(self.values, self.counts().tolist())]


@dataclass(slots=True, eq=False)
class Times:
    """A column of dates or times."""

    seconds: Array  # NaN where missing
    kind: Time
    format: str | None = None  # how their dates were typed, if as text that is not ISO 8601

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, rows: Array | slice) -> "Times":
        return replace(self, seconds=self.seconds[rows])

    def simplest(self) -> "Times":
        """Times that are all midnight are dates, since libraries differ on whether a date has a time."""
        if self.kind is Time.DATETIME and not np.any(self.seconds % DAY > 0):
            return replace(self, kind=Time.DATE)
        return self


Column = Array | Coded  # an array holds numbers, with NaN where missing


def factorize(items: Sequence[Any]) -> Coded:
    """Code each item by the first appearance of its value."""
    code: dict[Any, int] = defaultdict(count().__next__)  # a new value takes the next number
    codes = np.fromiter(map(code.__getitem__, items), np.intp, len(items))
    return Coded(codes, list(code))


def plain(value: Any) -> Any:
    """A value as Python's own type, with None for every library's way of saying missing."""
    if type(value) is str or value is None:
        return value
    if isinstance(value, np.generic):
        value = in_microseconds(value).item()
    if isinstance(value, complex):
        raise ValueError("Complex data not supported")
    is_missing = type(value).__name__ == "NAType" or value != value  # only NaN and NaT differ from themselves
    return None if is_missing else value


def is_number(value: Any) -> bool:
    return (isinstance(value, Real) and not isinstance(value, bool)) or type(value).__name__ == "Decimal"


def is_unique_text(n_distinct: int, n_known: int) -> bool:
    """Whether most values occur only once, as names do. The fewer the values, the stronger the evidence must be."""
    all_differ = n_distinct >= 6 and n_distinct == n_known
    two_thirds_differ = n_distinct >= 10 and 3 * n_distinct >= 2 * n_known
    return all_differ or two_thirds_differ


def in_microseconds(data: Any) -> Any:
    """NumPy gives finer times to Python as bare integers."""
    return data.astype(f"{data.dtype.kind}8[us]") if data.dtype.kind in "Mm" else data


def _sort_key(value: Any) -> tuple[int, Any]:
    """Numbers, then text, then anything else: values of different types cannot be compared directly."""
    if type(value) is str:
        return 1, value
    return (0, value) if isinstance(value, Real) else (2, str(value))
