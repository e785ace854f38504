"""What all the plots share: getting an Axes, laying a feature along it, and writing users' text as it was typed."""

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.notices import listing
from .._support.text import printable, shortened, width, wrapped
from ..export.diagram.scores import weights_title
from ..inputs.features import Feature
from ..inputs.times import DAY, HOUR, MINUTE, Time, time_text
from ..inputs.weights import weights_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

BLUE = "#0072B2"
ORANGE = "#D55E00"
GREY = "#555555"
WIDE = 6.4  # inches
# Text is measured in columns, of which a Chinese character takes two.
_LONGEST_NAME = 32
_LONGEST_TICK = 20
_MOST_SLANTED = 10  # more names than this would overlap, unless they were upright
_NOTE_COLUMNS_PER_INCH = 14
_TICK_COLUMNS_PER_INCH = 10
_CALENDAR = (Time.DATE, Time.DATETIME, Time.INSTANT)
_CLOCK_STEPS = (1, 5, 15, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY)
_MOST_CLOCK_TICKS = 5
# matplotlib's own font has no Chinese. It falls back on whichever of these is installed.
_CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei"),
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
)


def axes(ax: "Axes | None", height: float = 4.0, wide: float = WIDE) -> "Axes":
    """The user's Axes, or those of a new figure. Call it before importing anything else from matplotlib."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError('id3tree.plot needs matplotlib: pip install matplotlib, or the extra "plot"') from error
    _, ax = pyplot.subplots(figsize=(wide, height), layout="constrained")
    return ax


def as_typed() -> dict[str, Any]:
    """Options for text, so that $ and \\ are not read as mathematics, and Chinese shows."""
    from matplotlib import font_manager, rcParams

    installed = set(font_manager.get_font_names())
    chinese = [font for font in _CHINESE_FONTS if font in installed]
    fonts = [*rcParams["font.family"], *chinese[:1]]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts}


def short_name(name: object) -> str:
    return shortened(printable(name), _LONGEST_NAME)


def weight_notes(sample_weight: Any, key: str = "plot.weighted") -> list[str]:
    """The caption of a plot of weighted rows."""
    return [] if sample_weight is None else [say(key, weights=weights_title(weights_name(sample_weight)))]


def label_axes(ax: "Axes", x: str, y: str, notes: Sequence[str] = ()) -> None:
    """Any notes go under the x axis's label, which leaves the title to the user."""
    style = as_typed()
    label = ax.set_xlabel(x, **style)
    ax.set_ylabel(y, **style)
    if notes:
        columns = max(int(ax.bbox.width / ax.figure.dpi * _NOTE_COLUMNS_PER_INCH), 20)
        text = "\n".join(line for note in notes for line in wrapped(note, columns))
        style |= {"ha": "center", "va": "top", "fontsize": 8, "color": GREY}
        ax.annotate(text, (0.5, 0), (0, -4), xycoords=label, textcoords="offset points", **style)


def legend(ax: "Axes", entries: Sequence[tuple[Any, str]], title: str = "", **placing: Any) -> None:
    """The words are put in afterwards, since matplotlib would drop any that begin with an underscore."""
    box = ax.legend([handle for handle, _ in entries], ["."] * len(entries), fontsize="small", **placing)
    box.set_title(title)
    style = as_typed()
    box.get_title().set(fontsize="small", **style)
    for text, (_, words) in zip(box.get_texts(), entries):
        text.set(text=words, **style)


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

    return np.asarray(values / DAY + date2num(np.datetime64(0, "s")))  # type: ignore[no-untyped-call]


def tick_names(feature: Feature) -> list[str]:
    """Its categories, if it has any. They are shortened less if that keeps them apart."""
    texts = list(map(printable, feature.categories or ()))
    names = [shortened(text, _LONGEST_TICK) for text in texts]
    return names if len(set(names)) == len(names) else [shortened(text, 2 * _LONGEST_TICK) for text in texts]


def mark_ticks(axis: "Axis", feature: Feature, whole_numbers: bool = False) -> None:
    """Call it once the axis has its limits."""
    from matplotlib import dates, ticker

    if feature.categories is not None:
        names = tick_names(feature)
        style = as_typed()
        room = axis.axes.bbox.width / axis.axes.figure.dpi * _TICK_COLUMNS_PER_INCH / len(names)
        if axis is axis.axes.xaxis and max(map(width, names)) > room:
            angle = 45 if len(names) <= _MOST_SLANTED else 90
            style |= {"rotation": angle, "ha": "right", "va": "center", "rotation_mode": "anchor"}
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
