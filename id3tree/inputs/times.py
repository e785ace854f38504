"""Dates and times as numbers of seconds, so that a tree can cut along them as it does along any number."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum


class Time(StrEnum):
    """What a column's seconds count."""

    DATE = "date"  # since 1970 began, in whole days
    DATETIME = "datetime"  # since 1970 began, by a clock with no time zone
    INSTANT = "instant"  # since 1970 began in UTC, whatever zone each value was given in
    TIME_OF_DAY = "time"  # since midnight
    DURATION = "duration"


def to_time(seconds: float, kind: Time) -> date | datetime | time | timedelta:
    if kind is Time.DURATION:
        return timedelta(seconds=seconds)
    moment = datetime(1970, 1, 1, tzinfo=UTC if kind is Time.INSTANT else None) + timedelta(seconds=seconds)
    return moment.date() if kind is Time.DATE else moment.time() if kind is Time.TIME_OF_DAY else moment


def time_text(seconds: float, kind: Time) -> str:
    return str(to_time(seconds, kind))


def time_between(lower: float, upper: float) -> float:
    """About halfway, rounded down to the largest unit that fits, so that it prints exactly: lower <= it < upper."""
    middle = (lower + upper) / 2
    for unit in (86_400, 3_600, 60, 1):
        if lower <= (rounded := middle // unit * unit) < upper:
            return rounded
    return lower
