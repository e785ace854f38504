"""Dates and times as numbers of seconds, so that a tree can cut along them as it does along any number."""

import re
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from .spelling import narrow, tidy

MINUTE, HOUR, DAY = 60, 3_600, 86_400
_START = datetime(1970, 1, 1)
_START_IN_UTC = _START.replace(tzinfo=UTC)
_LAST = (datetime.max - _START) // timedelta(seconds=1)  # as a float, `datetime.max` rounds up to the year 10000


class Time(StrEnum):
    """What a column's seconds count."""

    DATE = "date"  # since 1970 began, in whole days
    DATETIME = "datetime"  # since 1970 began, by a clock with no time zone
    INSTANT = "instant"  # since 1970 began in UTC, whatever zone each value was given in
    TIME_OF_DAY = "time"  # since midnight
    DURATION = "duration"


def seconds_to_day(day: date) -> float:
    return float((day.toordinal() - _START.toordinal()) * DAY)


def seconds_of(value: Any) -> tuple[float, Time] | None:
    """The seconds of one of Python's or pandas's dates and times, to the microsecond. None for any other value."""
    value = getattr(value, "start_time", value)  # a pandas Period, such as a month
    if isinstance(value, datetime):
        kind, start = (Time.DATETIME, _START) if value.utcoffset() is None else (Time.INSTANT, _START_IN_UTC)
        return datetime.__sub__(value, start).total_seconds(), kind
    if isinstance(value, date):
        return seconds_to_day(value), Time.DATE
    if isinstance(value, time):
        since_midnight = datetime.combine(_START, value, None) - _START - (value.utcoffset() or timedelta())
        return (since_midnight % timedelta(days=1)).total_seconds(), Time.TIME_OF_DAY
    if isinstance(value, timedelta):
        return timedelta(value.days, value.seconds, value.microseconds).total_seconds(), Time.DURATION
    return None


def to_time(seconds: float, kind: Time) -> date | datetime | time | timedelta:
    if kind is Time.DURATION:
        return timedelta(seconds=seconds)
    moment = (_START_IN_UTC if kind is Time.INSTANT else _START) + timedelta(seconds=min(seconds, _LAST))
    return moment.date() if kind is Time.DATE else moment.time() if kind is Time.TIME_OF_DAY else moment


def time_text(seconds: float, kind: Time) -> str:
    return str(to_time(seconds, kind))


def time_between(lower: float, upper: float) -> float:
    """About halfway, rounded down to the largest unit that fits, so that it prints exactly: lower <= it < upper."""
    middle = (lower + upper) / 2
    for unit in (DAY, HOUR, MINUTE, 1):
        if lower <= (rounded := middle // unit * unit) < upper:
            return rounded
    return lower


# Dates and times as people type them. A cell such as 01/02/2024 has several readings, and nothing here picks one.

DATE_ORDERS = ("dmy", "mdy", "ymd")
ANY_ORDER = ""  # stands for the order where the form of a cell leaves no choice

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
LAYOUTS = (
    (r"\d{4}([-/.])\d\d?\1\d\d?|\d{4}年\d\d?月\d\d?日", {ANY_ORDER: "Ymd"}),
    (r"\d\d?([-/.])\d\d?\1\d{4}", {"dmy": "dmY", "mdy": "mdY"}),
    (r"\d\d(?:/\d\d?/|-\d\d-|\.\d\d\.)\d\d", {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd"}),
    (r"\d/\d\d?/\d\d", {"dmy": "dmy", "mdy": "mdy"}),
    (r"\d\d?\.?[- /][a-z]+[.,]?[- /]\d{4}", {ANY_ORDER: "dbY"}),
    (r"\d\d?[- /][a-z]+[- /]\d\d", {ANY_ORDER: "dby"}),
    (r"[a-z]+\.?[- /]\d\d?,?[- /]\d{4}", {ANY_ORDER: "bdY"}),
    (r"[a-z]+,? \d\d? [a-z]+,? \d{4}", {ANY_ORDER: "adbY"}),
    (r"[a-z]+,? [a-z]+ \d\d?,? \d{4}", {ANY_ORDER: "abdY"}),
    (r"(?:19|20)\d\d-\d\d|\d{4}年\d\d?月", {ANY_ORDER: "Ym"}),
    (r"[a-z]+[- ]\d{4}", {ANY_ORDER: "bY"}),
)
_FIELD = r"[0-9]+|[A-Za-z]+"
_FIRST_OF_LAST_CENTURY = 69  # as in `strptime`, 69 to 99 are 1969 to 1999


class Reading(NamedTuple):
    seconds: float
    kind: Time
    format: str | None = None  # for `strptime`; None for ISO 8601 and for durations


def may_hold_times(text: str) -> bool:
    """A quick look, which rules out nearly all other text."""
    text = narrow(text)
    if not re.search("[0-9]", text):
        return False
    return bool(
        re.search(_LIKE_A_TIME, text, re.M) or (re.search(_WORD_AND_NUMBER, text) and re.search(_MONTH, text.lower()))
    )


def readings(cell: str) -> dict[str, Reading | None]:
    """What a cell means in each order that its layout allows, or None if there is no such day. Empty for other text."""
    text = narrow(tidy(cell))
    clock = re.search(_CLOCK, text)
    before = text[: clock.start()] if clock else text
    day = before.removesuffix("T").rstrip(", ")
    days = _days(day)
    if days and not clock:
        return days
    if clock and (days or not before) and (time := _time_of_day(clock)):
        if not days:
            return {ANY_ORDER: time._replace(seconds=time.seconds % DAY, kind=Time.TIME_OF_DAY)}
        layout = before[len(day) :] + _clock_format(clock)
        return {order: read and _at_time(read, time, layout) for order, read in days.items()}
    return {ANY_ORDER: duration} if (duration := _duration(text)) else {}


def order_in(format: str | None, cell: str) -> str | None:
    """The order of a format, if the cell has the same separator: 1.2.2024 says nothing about 1/2/2024."""
    found = re.match(r"%([dmyY])([-/.])%([dm])\2%([dyY])", format or "")
    if found and re.match(rf"\s*\d+\{found[2]}", narrow(cell)):
        return (found[1] + found[3] + found[4]).lower()
    return None


@lru_cache(4096)  # the times of one day share it
def _days(text: str) -> dict[str, Reading | None]:
    for layout, orders in LAYOUTS:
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
            _named(parts["a"], _WEEKDAYS)
        day = date(year, month, int(parts.get("d", 1)))
    except ValueError:
        return None
    letters = (letter.upper() if letter in "ab" and len(part) > 3 else letter for letter, part in parts.items())
    format = re.sub(_FIELD, lambda _: f"%{next(letters)}", text)
    return Reading(seconds_to_day(day), Time.DATE, None if text == day.isoformat() else format)


def _named(word: str, names: str) -> int:
    """The number, from 1, of a month or a weekday that is written in full or cut short."""
    return [len(word) >= 3 and name.startswith(word) for name in names.split()].index(True) + 1


def _time_of_day(clock: re.Match[str]) -> Reading | None:
    """In UTC, if a zone is given."""
    hour = int(clock["hour"])
    if hour > (12 if clock["half"] else 23):
        return None
    if clock["half"]:
        hour = hour % 12 + 12 * ("p" in clock["half"].lower())
    seconds = hour * HOUR + int(clock["minute"]) * MINUTE + int(clock["second"] or 0)
    if clock["sign"]:
        ahead = int(clock["hours"]) * HOUR + int(clock["minutes"] or 0) * MINUTE
        seconds += -ahead if clock["sign"] == "+" else ahead
    fraction = float("0." + clock["fraction"][1:7]) if clock["fraction"] else 0.0
    is_iso = len(clock["hour"]) == 2 and not clock["half"] and not (clock["zone"] or "").startswith(" ")
    kind = Time.INSTANT if clock["zone"] else Time.DATETIME
    return Reading(seconds + fraction, kind, None if is_iso else _clock_format(clock))


def _clock_format(clock: re.Match[str]) -> str:
    half, zone, fraction = clock["half"] or "", clock["zone"] or "", clock["fraction"]
    format = (
        ("%I:%M" if half else "%H:%M") + (":%S" if clock["second"] else "") + (fraction[0] + "%f" if fraction else "")
    )
    if half:
        format += half[:-2] + "%p"
    if zone:
        format += " " * zone.startswith(" ") + ("%Z" if zone[-3:].isalpha() else "%z")
    return format


def _at_time(day: Reading, time: Reading, layout: str) -> Reading:
    is_iso = day.format is None and time.format is None and layout[:2] in (" %", "T%")
    return Reading(
        round(day.seconds + time.seconds, 6), time.kind, None if is_iso else (day.format or "%Y-%m-%d") + layout
    )


def _duration(text: str) -> Reading | None:
    """As Python, pandas, a spreadsheet or ISO 8601 writes it. A bare `3 days` is left to be a category."""
    for pattern in _DURATIONS:
        if found := re.fullmatch(pattern, text, re.A):
            units = {"days": DAY, "hours": HOUR, "minutes": MINUTE, "seconds": 1}
            seconds = sum(units[unit] * float(amount) for unit, amount in found.groupdict("0").items())
            return Reading(round(seconds, 6), Time.DURATION)
    return None
