"""Whole columns of dates and times: which columns are such, and what seconds they hold."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import notice
from .columns import Coded, arrow_array, is_masked, library_of, to_categories
from .identifiers import is_unique_text
from .numerals import is_no_number
from .times import ANY_ORDER, DAY, Reading, Time, may_hold_times, order_in, readings, seconds_of, to_time

_ISO_DATES = r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?\0)++"
_NEXT_CENTURY = (datetime(2040, 1, 1) - datetime(1970, 1, 1)).total_seconds()  # from here, 55 may well be 1955
_FEW_SLOTS = 24  # times of day, as in a timetable
# A column may mix a kind with the wider one that it maps to.
_WIDER = {Time.DATE: Time.DATETIME, Time.TIME_OF_DAY: Time.DURATION}
_CALLED = {
    Time.DATE: "dates with no time zone",
    Time.DATETIME: "dates and times with no time zone",
    Time.INSTANT: "dates and times with a time zone",
    Time.TIME_OF_DAY: "times of day",
    Time.DURATION: "durations",
}


@dataclass(slots=True, eq=False)
class Times:
    """A column of dates or times."""

    seconds: Array  # NaN where missing
    kind: Time
    format: str | None = None  # how they were typed, if as text that is not ISO 8601

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, rows: Array | slice) -> "Times":
        return replace(self, seconds=self.seconds[rows])

    def coded(self) -> Coded:
        """As Python's own dates and times."""
        distinct = to_categories(self.seconds)
        return Coded(distinct.codes, [to_time(seconds, self.kind) for seconds in distinct.values])

    def simplest(self) -> "Times":
        """Times that are all midnight are dates, since libraries differ on whether a date has a time."""
        if self.kind is Time.DATETIME and not np.any(self.seconds % DAY > 0):
            return replace(self, kind=Time.DATE)
        return self

    def seconds_as(self, kind: Time, name: object) -> Array:
        """For a feature of that kind. A feature of dates takes any time of a day as that day."""
        if _WIDER.get(kind, kind) is not _WIDER.get(self.kind, self.kind) and not np.isnan(self.seconds).all():
            raise ValueError(f"column {name!r} held {_CALLED[kind]} in training, but now holds {_CALLED[self.kind]}")
        return np.floor(self.seconds / DAY) * DAY if kind is Time.DATE else self.seconds


def stored_times(data: Any) -> Times | None:
    """The quick way, for a column that its library stores as counts of time. None for any other."""
    if isinstance(data, Times):
        return data
    library, dtype = library_of(data), getattr(data, "dtype", None)
    if library == "polars" and str(dtype).startswith(("Date", "Duration")):
        counts, zone = data.to_numpy(), getattr(dtype, "time_zone", None)
    elif library == "pyarrow" or (getattr(dtype, "kind", "O") in "Mm" and hasattr(dtype, "pyarrow_dtype")):
        array = arrow_array(data)
        if not str(array.type).startswith(("timestamp", "date", "duration")):
            return None
        counts, zone = array.to_numpy(zero_copy_only=False), getattr(array.type, "tz", None)
    elif (kind := getattr(dtype, "kind", "O")) in "Mm" and not is_masked(data):
        counts, zone = np.asarray(data, f"{kind}8[us]"), getattr(dtype, "tz", None)
    else:
        return None
    counts = counts.astype(f"{counts.dtype.kind}8[us]", copy=False)
    seconds = np.where(np.isnat(counts), np.nan, counts.view(np.int64) / 1e6)
    return Times(seconds, Time.DURATION if counts.dtype.kind == "m" else Time.INSTANT if zone else Time.DATETIME)


@dataclass
class TimeReader:
    """Reads a column of text or Python objects as times."""

    name: object
    order: str | None = None  # of day, month and year, if the user has said
    known_format: str | None = None  # the training table's
    place: Callable[[int], str] | None = None  # where a row is, if in a file

    def if_times(self, cells: Coded) -> Times | None:
        """For training. None for a column of something else; a few stray cells among dates are an error."""
        values = cells.values
        sample = [*values[:2], *values[-2:], *values[len(values) // 2 :][:1]]
        if not may_hold_times("\n".join(v if type(v) is str else "0:00" * bool(seconds_of(v)) for v in sample)):
            return None
        if times := _iso_dates(cells):
            return times.simplest()
        if _are_seasons(values):
            return None
        options = [_options(value) for value in cells.in_use()]
        rows = np.bincount(cells.codes + 1, minlength=len(values) + 1)[1:].tolist()
        n_times = sum(n for n, found in zip(rows, options) if found)
        n_strays = sum(n for n, found in zip(rows, options) if found == {})
        if n_strays >= n_times:
            return None
        if n_strays > max(2, 0.1 * n_times) or (n_strays and _are_slots(options, n_times)):
            example = values[options.index({})]
            notice(f"column {self.name!r} mixes dates or times with text such as {example!r}: read as categories")
            return None
        return self._times(cells, options, training=True).simplest()

    def times(self, cells: Coded) -> Times:
        """For prediction, where the column must hold times."""
        return _iso_dates(cells) or self._times(cells, [_options(value) for value in cells.in_use()], training=False)

    def _times(self, cells: Coded, options: list[dict[str, Reading | None] | None], training: bool) -> Times:
        if {} in options:
            at = options.index({})
            mend = f", or pass --categorical {self.name!r} (categorical= in Python)" if training else ""
            raise self._error(cells, at, f"is not a date or a time, as the column's values are; mend it{mend}")
        order = self._order(cells, options, training)
        chosen = [found.get(ANY_ORDER, found.get(order)) if found else None for found in options]
        for at, (found, read) in enumerate(zip(options, chosen)):
            if found and not read:
                raise self._error(cells, at, f"is not a date in the order {order}; mend it, or pass --date-order")
            if read and read.format and read.seconds >= _NEXT_CENTURY and "%y" in read.format:
                raise self._error(cells, at, "does not say its century; write the years in full")
        kinds = {read.kind: at for at, read in enumerate(chosen) if read}
        wider = {_WIDER.get(kind, kind): at for kind, at in kinds.items()}
        if len(wider) > 1:
            (kind, _), (_, at), *_ = wider.items()
            raise self._error(cells, at, f"stands among {_CALLED[kind]}; write them all one way")
        formats = Counter(read.format for read in chosen if read and read.format)
        seconds = np.array([*(read.seconds if read else np.nan for read in chosen), np.nan])[cells.codes]
        kind = next(iter(kinds if len(kinds) == 1 else wider), Time.DATE)
        return Times(seconds, kind, formats.most_common(1)[0][0] if formats and kind is not Time.DURATION else None)

    def _order(self, cells: Coded, options: list[dict[str, Reading | None] | None], training: bool) -> str:
        """The order that the user named, or that the training table had, or the only one that every cell allows."""
        open_cells = {at: found for at, found in enumerate(options) if found and ANY_ORDER not in found}
        if self.order or not open_cells:
            return self.order or ANY_ORDER
        first = next(iter(open_cells))
        if (known := order_in(self.known_format, cells.values[first])) in open_cells[first]:
            return known
        orders = list(open_cells[first])
        for at, found in open_cells.items():
            if not (fitting := [order for order in orders if found.get(order)]):
                raise self._error(cells, at, f"is not in the order of other dates, {orders[0]}; write them all one way")
            orders = fitting
        if len(orders) == 1:
            return orders[0]
        differing = (
            at for at, found in open_cells.items() if len({getattr(found[o], "seconds", 0) for o in orders}) > 1
        )
        # In training, even 1/1/2024 needs an answer: the model keeps the order, to read new rows by.
        if (doubtful := next(differing, first if training else None)) is None:
            return orders[0]
        fix = " or ".join(f"--date-order {order}" for order in orders) + " (date_order= in read_csv)"
        if not self.place:
            fix = "dates rather than text, as pandas.to_datetime(column, format=...) and read_csv(date_order=...) give"
        raise self._error(cells, doubtful, f"leaves open which is the day and which the month; pass {fix}")

    def _error(self, cells: Coded, at: int, fault: str) -> ValueError:
        where = f"{self.place(int((cells.codes == at).argmax()))}: " if self.place else ""
        return ValueError(f"{where}{cells.values[at]!r} in column {self.name!r} {fault}")


def _options(value: Any) -> dict[str, Reading | None] | None:
    """A cell's readings: none if it is not a time, and None if it is a gap."""
    if isinstance(value, str):
        return None if is_no_number(value.strip()) else readings(value)
    if value is None:
        return None
    return {ANY_ORDER: Reading(*found)} if (found := seconds_of(value)) else {}


def _are_slots(options: list[dict[str, Reading | None] | None], n_rows: int) -> bool:
    """A few times of day that come again and again. Unlike dates, they will recur, and so serve as categories."""
    kinds = [getattr(found.get(ANY_ORDER), "kind", None) for found in options if found]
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
