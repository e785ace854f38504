"""Dates and times as numbers of seconds, so that a tree can cut along them as it does along any number."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Any

MINUTE = 60
HOUR = 3_600
DAY = 86_400
DATE_ORDERS = ("dmy", "mdy", "ymd")  # of day, month and year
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


# A column may mix a kind with the wider one that it maps to.
WIDER = {Time.DATE: Time.DATETIME, Time.TIME_OF_DAY: Time.DURATION}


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
    start = _START_IN_UTC if kind is Time.INSTANT else _START
    moment = start + timedelta(seconds=min(seconds, _LAST))
    if kind is Time.DATE:
        return moment.date()
    if kind is Time.TIME_OF_DAY:
        return moment.time()
    return moment


def time_text(seconds: float, kind: Time) -> str:
    return str(to_time(seconds, kind))


def time_between(lower: float, upper: float) -> float:
    """About halfway, rounded down to the largest unit that fits, so that it prints exactly: lower <= it < upper."""
    middle = (lower + upper) / 2
    for unit in (DAY, HOUR, MINUTE, 1):
        rounded = middle // unit * unit
        if lower <= rounded < upper:
            return rounded
    return lower
