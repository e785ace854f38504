"""Lay a feature along an axis, whether it holds numbers, categories, dates or times."""

from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from .._support.arrays import Array
from .._support.messages import listing
from .._support.wording import printable, shortened, width
from ..inputs.features import Feature
from ..inputs.times import DAY, HOUR, MINUTE, Time, time_text
from .canvas import as_typed

if TYPE_CHECKING:
    from matplotlib.axis import Axis

_CALENDAR = (Time.DATE, Time.DATETIME, Time.INSTANT)
_CLOCK_STEPS = (1, 5, 15, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY)
_MOST_CLOCK_TICKS = 5
_LONGEST_TICK = 20
_TICK_COLUMNS_PER_INCH = 10


def feature_position(features: list[Feature], name: object) -> int:
    """The feature that the user gave the name or the position of."""
    names: list[object] = [feature.name for feature in features]
    if name in names:
        return names.index(name)
    if isinstance(name, int | np.integer) and 0 <= name < len(names):
        return int(name)
    raise ValueError(f"there is no feature {name!r}; the features are {listing(names)}")


def places(feature: Feature, values: Array) -> Array:
    """Where values go. Dates take matplotlib's own numbers, so that users can draw more dates on the same axis."""
    if feature.time not in _CALENDAR:
        return values
    from matplotlib.dates import date2num

    days: Array = values / DAY + date2num(np.datetime64(0, "s"))  # type: ignore[no-untyped-call]
    return days


def mark_ticks(axis: "Axis", feature: Feature, whole_numbers: bool = False) -> None:
    """Call it once the axis has its limits."""
    from matplotlib import dates, ticker

    if feature.categories is not None:
        names, style = [shortened(printable(value), _LONGEST_TICK) for value in feature.categories], as_typed()
        room = axis.axes.bbox.width / axis.axes.figure.dpi * _TICK_COLUMNS_PER_INCH / len(names)
        if axis is axis.axes.xaxis and max(map(width, names)) > room:
            style |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        axis.set_ticks(range(len(names)), names, **style)
    elif feature.time in _CALENDAR:
        axis.axis_date()
        locator = dates.AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
        axis.set_major_locator(locator)
        axis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif kind := feature.time:
        least = float(np.ptp(axis.get_view_interval())) / _MOST_CLOCK_TICKS
        step = next((step for step in _CLOCK_STEPS if step >= least), DAY * ceil(least / DAY))
        axis.set_major_locator(ticker.MultipleLocator(step))
        axis.set_major_formatter(lambda seconds, _: time_text(seconds, kind).removesuffix(", 0:00:00"))
    elif whole_numbers:
        axis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
