"""Dates and times as people type them: which columns hold them, and what seconds they stand for.

A cell such as 01/02/2024 has a reading for each order of day and month. Only its column, or the user, picks one.
"""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from heapq import nlargest, nsmallest
from typing import Any, NamedTuple

import numpy as np

from .._support.language import say
from .columns import Coded, Times, is_unique_text
from .messages import refusal, report
from .numerals import is_no_number
from .spelling import narrow, tidy
from .times import DAY, HOUR, MINUTE, WIDER, Time, seconds_of, seconds_to_day

_ISO_DATES = r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?\0)++"
_SERIAL = r"\d{5}(\.\d+)?"
_SAMPLE = 6  # values from each end of a sorted column, so that some are neither blanks nor stray words
_FEW_SLOTS = 24  # times of day, as in a timetable
_ANY_ORDER = ""  # stands for the order where the form of a cell leaves no choice

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
# Patterns are kept as text, which `re` compiles on first use, so that a table with no dates does not wait for them.
_LIKE_A_TIME = r"\d(?:[-/.]\d\d?[-/.]\d|:\d\d|年|\d{3}-\d\d|[DHMS]$)"
_WORD_AND_NUMBER = r"[-., /](?<=[A-Za-z]{3}.)[ ]?\d(?:\d|.*\d{4})"
_MONTH = "|".join(month[:3] for month in _MONTHS.split())
_CLOCK = (
    r"(?i)(?<![\d:])(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?P<fraction>[.,]\d+)?)?"
    r"(?P<half> ?[ap]m)?(?P<zone> ?(?:Z|UTC|GMT|(?P<sign>[-+])(?P<hours>\d\d)(?::?(?P<minutes>\d\d))?))?$"
)
_DURATIONS = (
    r"(?:(?P<days>-?\d{1,7}) days?,? \+?)?(?P<hours>\d{1,9}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)",
    r"P(?=.*\d)(?:(?P<days>\d{1,7})D)?T"
    r"(?:(?P<hours>\d{1,9})H)?(?:(?P<minutes>\d{1,9})M)?(?:(?P<seconds>\d{1,9}(?:\.\d+)?)S)?",
)
# The layouts of a date, with the `strptime` letters of its fields in each order.
# 1.2.10 is left out, since it is more often a version.
_LAYOUTS = (
    (r"\d{4}([-/.])\d\d?\1\d\d?|\d{4}年\d\d?月\d\d?日", {_ANY_ORDER: "Ymd"}),
    (r"\d\d?([-/.])\d\d?\1\d{4}", {"dmy": "dmY", "mdy": "mdY"}),
    (r"\d\d(?:/\d\d?/|-\d\d-|\.\d\d\.)\d\d", {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd"}),
    (r"\d/\d\d?/\d\d", {"dmy": "dmy", "mdy": "mdy"}),
    (r"\d\d?\.?[- /][a-z]+[.,]?[- /]\d{4}", {_ANY_ORDER: "dbY"}),
    (r"\d\d?[- /][a-z]+[- /]\d\d", {_ANY_ORDER: "dby"}),
    (r"[a-z]+\.?[- /]\d\d?,?[- /]\d{4}", {_ANY_ORDER: "bdY"}),
    (r"[a-z]+,? \d\d? [a-z]+,? \d{4}", {_ANY_ORDER: "adbY"}),
    (r"[a-z]+,? [a-z]+ \d\d?,? \d{4}", {_ANY_ORDER: "abdY"}),
    (r"(?:19|20)\d\d-\d\d|\d{4}年\d\d?月", {_ANY_ORDER: "Ym"}),
    (r"[a-z]+[- ]\d{4}", {_ANY_ORDER: "bY"}),
)
_FIELD = r"[0-9]+|[A-Za-z]+"
_FIRST_OF_LAST_CENTURY = 69  # as in `strptime`, 69 to 99 are 1969 to 1999


class Reading(NamedTuple):
    seconds: float
    kind: Time
    format: str | None = None  # of the date alone, in `strptime`'s letters; None for ISO 8601


Readings = dict[str, Reading | None]  # for each order that a cell's layout allows; None if there is no such day
_NOT_A_TIME: Readings = {}


def may_hold_times(text: str) -> bool:
    """A quick look, which rules out nearly all other text."""
    text = narrow(text)
    has_month = re.search(_WORD_AND_NUMBER, text) and re.search(_MONTH, text.lower())
    return bool(has_month or re.search(_LIKE_A_TIME, text, re.M))


def readings(cell: str) -> Readings:
    """Empty if the cell is not a date or a time."""
    text = narrow(tidy(cell))
    clock = re.search(_CLOCK, text)
    day = text[: clock.start()] if clock else text
    days = _days(day.removesuffix("T").rstrip(", "))
    if days and not clock:
        return days
    seconds = _seconds_on(clock) if clock else None
    if clock and seconds is not None:
        if not day:
            return {_ANY_ORDER: Reading(seconds % DAY, Time.TIME_OF_DAY)}
        if days:
            kind = Time.INSTANT if clock["zone"] else Time.DATETIME
            return {order: _later(midnight, seconds, kind) for order, midnight in days.items()}
    duration = _duration(text)
    return {_ANY_ORDER: duration} if duration else {}


def _later(midnight: Reading | None, seconds: float, kind: Time) -> Reading | None:
    if midnight is None:
        return None
    return Reading(round(midnight.seconds + seconds, 6), kind, midnight.format)


def is_century_in_doubt(format: str | None, seconds: float) -> bool:
    """A short year that puts a date over a year from now may well be of the last century, as a birthday is."""
    return "%y" in (format or "") and seconds > time.time() + 366 * DAY


@lru_cache(4096)  # the times of one day share it
def _days(text: str) -> Readings:
    for layout, orders in _LAYOUTS:
        if re.fullmatch(layout, text, re.I | re.A):
            days = {order: _day(text, fields) for order, fields in orders.items()}
            return days if any(days.values()) else {}
    return {}


def _day(text: str, fields: str) -> Reading | None:
    """`fields` has the `strptime` letter of each number or word in the text."""
    parts = dict(zip(fields, re.findall(_FIELD, text.lower())))
    try:
        month = _named(parts["b"], _MONTHS) if "b" in parts else int(parts["m"])
        year = int(parts.get("Y") or parts["y"])
        if "y" in parts:
            year += 1900 if year >= _FIRST_OF_LAST_CENTURY else 2000
        if "a" in parts:
            _named(parts["a"], _WEEKDAYS)  # only to check that the word is a weekday
        day = date(year, month, int(parts.get("d", 1)))
    except ValueError:
        return None
    letters = iter(fields)
    format = re.sub(_FIELD, lambda _: f"%{next(letters)}", text)
    return Reading(seconds_to_day(day), Time.DATE, None if text == day.isoformat() else format)


def _named(word: str, names: str) -> int:
    """The number, from 1, of a month or a weekday that is written in full or cut short."""
    for number, name in enumerate(names.split(), 1):
        if len(word) >= 3 and name.startswith(word):
            return number
    raise ValueError(f"{word!r} is none of {names}")


def _seconds_on(clock: re.Match[str]) -> float | None:
    """Since midnight; in UTC, if a zone is given. None if there is no such hour."""
    hour = int(clock["hour"])
    if hour > (12 if clock["half"] else 23):
        return None
    if clock["half"]:
        hour %= 12  # 12 am is 0:00
        if "p" in clock["half"].lower():
            hour += 12
    seconds = hour * HOUR + int(clock["minute"]) * MINUTE + int(clock["second"] or 0)
    if clock["sign"]:
        ahead = int(clock["hours"]) * HOUR + int(clock["minutes"] or 0) * MINUTE
        seconds += -ahead if clock["sign"] == "+" else ahead
    if not clock["fraction"]:
        return float(seconds)
    digits = clock["fraction"].lstrip(".,")
    return seconds + float("0." + digits[:6])  # to the microsecond


def _duration(text: str) -> Reading | None:
    """As Python, pandas, a spreadsheet or ISO 8601 writes it. A bare `3 days` is left to be a category."""
    for pattern in _DURATIONS:
        if found := re.fullmatch(pattern, text, re.A):
            units = {"days": DAY, "hours": HOUR, "minutes": MINUTE, "seconds": 1}
            seconds = sum(units[unit] * float(amount) for unit, amount in found.groupdict("0").items())
            return Reading(round(seconds, 6), Time.DURATION)
    return None


@dataclass
class TimeReader:
    """Reads a column of text or Python objects as times."""

    name: object
    order: str | None = None  # of day, month and year, if the user has said
    known_format: str | None = None  # the training table's
    place: Callable[[int], str] | None = None  # where a row is, if in a file

    def if_times(self, cells: Coded) -> Times | None:
        """For training. None for a column of something else; a few stray cells among dates are an error."""
        if times := _iso_dates(cells):
            return times.simplest()
        values = cells.values
        texts = [value for value in values if isinstance(value, str)]
        sample = nsmallest(_SAMPLE, texts) + nlargest(_SAMPLE, texts)  # the same in any order of the rows
        others = (value for value in values if not isinstance(value, str))
        if not any(map(may_hold_times, sample)) and not any(map(seconds_of, others)):
            return None
        if _are_seasons(values):
            return None
        options = [_options(value) for value in cells.in_use()]
        rows = cells.counts().tolist()
        n_times = sum(n for n, found in zip(rows, options) if found)
        n_strays = sum(n for n, found in zip(rows, options) if found == _NOT_A_TIME)
        strays = [cell for cell, found in zip(values, options) if found == _NOT_A_TIME]
        # A spreadsheet shows a date as a number of days, such as 45292, where a cell has lost its format.
        are_serials = all(re.fullmatch(_SERIAL, str(cell)) for cell in strays)
        if not n_times or (n_strays >= n_times and not are_serials):
            return None
        are_many = n_strays > max(2, 0.1 * n_times) and not is_unique_text(len(values), sum(rows))
        if n_strays and not are_serials and (are_many or _are_slots(options, n_times)):
            report("input.times_and_text", column=self.name, cell=strays[0])
            return None
        return self._times(cells, options, training=True).simplest()

    def times(self, cells: Coded) -> Times:
        """For prediction, where the column must hold times."""
        return _iso_dates(cells) or self._times(cells, [_options(value) for value in cells.in_use()], training=False)

    def _times(self, cells: Coded, options: list[Readings | None], training: bool) -> Times:
        """`options` has the readings of each of the cells' values."""
        if _NOT_A_TIME in options:
            key = "input.stray_among_times" if training else "input.not_a_time"
            raise self._error(key, cells, options.index(_NOT_A_TIME))
        order = self._order(cells, options, training)
        chosen = [found.get(_ANY_ORDER, found.get(order)) if found else None for found in options]
        for at, (found, read) in enumerate(zip(options, chosen)):
            if found and not read:
                raise self._error("input.not_in_order", cells, at, order=order)
            if read and is_century_in_doubt(read.format, read.seconds):
                raise self._error("input.century", cells, at)
        kind = self._kind(cells, chosen)
        formats = Counter(read.format for read in chosen if read and read.format)
        commonest_format = max(formats, key=formats.__getitem__, default=None)
        seconds = [read.seconds if read else np.nan for read in chosen]
        return Times(np.array([*seconds, np.nan])[cells.codes], kind, commonest_format)

    def _kind(self, cells: Coded, chosen: list[Reading | None]) -> Time:
        """The kind that all the cells have, or else a wider one that they share."""
        kinds = {read.kind: at for at, read in enumerate(chosen) if read}  # each with a value that has it
        if len(kinds) <= 1:
            return next(iter(kinds), Time.DATE)
        wider = {WIDER.get(kind, kind): at for kind, at in kinds.items()}
        kind, *others = wider
        if others:
            raise self._error("input.mixed_times", cells, wider[others[0]], kind=say(f"input_time.{kind}"))
        return kind

    def _order(self, cells: Coded, options: list[Readings | None], training: bool) -> str:
        """The order that the user named, or that the training table had, or the only one that every cell allows."""
        open_cells = {at: found for at, found in enumerate(options) if found and _ANY_ORDER not in found}
        if self.order or not open_cells:
            return self.order or _ANY_ORDER
        first = next(iter(open_cells))
        trained = self._trained_order(cells.values[first])
        if trained is not None and trained in open_cells[first]:
            return trained

        orders = list(open_cells[first])
        for at, found in open_cells.items():
            fitting = [order for order in orders if found.get(order)]
            if not fitting:
                raise self._error("input.mixed_orders", cells, at, order=orders[0])
            orders = fitting
        if len(orders) == 1:
            return orders[0]

        doubtful = next((at for at, found in open_cells.items() if _order_matters(found, orders)), None)
        if doubtful is None:
            if not training:
                return orders[0]
            doubtful = first  # in training even 1/1/2024 needs an answer: the model keeps it, to read new rows by
        key = "input.doubtful_order" if self.place else "input.dates_as_text"
        raise self._error(key, cells, doubtful, orders=" or --date-order ".join(orders))

    def _trained_order(self, cell: str) -> str | None:
        """The training table's order, if it had this cell's separator: 1.2.2024 says nothing about 1/2/2024."""
        trained = re.match(r"%([dmyY])([-/.])%([dm])\2%([dyY])", self.known_format or "")
        if not trained:
            return None
        first, separator, second, third = trained.groups()
        has_separator = re.match(rf"\s*\d+{re.escape(separator)}", narrow(cell))
        return (first + second + third).lower() if has_separator else None

    def _error(self, key: str, cells: Coded, at: int, **values: object) -> ValueError:
        place = self.place(cells.first_row(at)) if self.place else say("input.stream")
        return refusal(key, place=place, cell=cells.values[at], column=self.name, **values)


def _order_matters(found: Readings, orders: list[str]) -> bool:
    """Whether the orders give different days, as they do for 1/2/2024 but not for 1/1/2024."""
    days = [found[order] for order in orders]
    return len({day.seconds for day in days if day}) > 1


def _options(value: Any) -> Readings | None:
    """A cell's readings, or None if it is missing."""
    if isinstance(value, str):
        return None if is_no_number(value.strip()) else readings(value)
    if value is None:
        return None
    found = seconds_of(value)
    return {_ANY_ORDER: Reading(*found)} if found else _NOT_A_TIME


def _are_slots(options: list[Readings | None], n_rows: int) -> bool:
    """A few times of day that come again and again. Unlike dates, they will recur, and so serve as categories."""
    kinds = [getattr(found.get(_ANY_ORDER), "kind", None) for found in options if found]
    return set(kinds) == {Time.TIME_OF_DAY} and len(kinds) <= _FEW_SLOTS and not is_unique_text(len(kinds), n_rows)


def _are_seasons(values: list[Any]) -> bool:
    """2009-10 and 2010-11 are school years, and not October and November."""
    texts = (str(value).strip() for value in values)
    spans = (re.fullmatch(r"\d\d(\d\d)-(\d\d)", text) for text in texts if not is_no_number(text))
    return all(span and (int(span[1]) + 1) % 100 == int(span[2]) for span in spans)


def _iso_dates(cells: Coded) -> Times | None:
    """The quick way, for text that is all in ISO 8601's usual form. None for anything else."""
    try:
        if not re.fullmatch(_ISO_DATES, "\0".join(filter(None, cells.values)) + "\0", re.A):
            return None
        moments = [None if value in ("", None) else datetime.fromisoformat(value) for value in cells.values]
        zone = next(filter(None, moments)).tzinfo
        start = datetime.fromisoformat("1970-01-01T00:00Z" if zone else "1970-01-01")
        seconds = [(moment - start).total_seconds() if moment else np.nan for moment in moments]
    except (TypeError, ValueError):  # not all text, no such day, or only some with a zone: the slow way says which
        return None
    return Times(np.array([*seconds, np.nan])[cells.codes], Time.INSTANT if zone else Time.DATETIME)
