"""Paint the charts of `chart_data.py`, point by point. A diagram and a page then each set them among their words."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Array, running_sums
from ..._support.text import shortened
from .bins import Axis
from .chart_data import LEVELS, Bar, ClassChart, MeanChart, RateChart
from .colours import AXIS, CUT, rgb, tint

# Sizes are in points.
WIDTH = 176
_TALLEST_BAR = 42
_LONGEST_BAR = 96
_LONGEST_RATE = 56
_STRIP = 22  # the length of a strip of shares
_THICKNESS = 8  # of a bar that has a name
HEADROOM = 4  # by which the cut is taller than any bar
_CUT_WIDTH = 5  # with the space around it
_BREAK = 7  # in the axis, before a bar that gathers a tail
_DOT = 3  # the side of a dot in a scatter
_STRENGTHS = (0.35, 0.55, 0.75, 1.0)  # of a dot's colour, which grows with the rows that it stands for
_NAME_COLUMNS = 22
_RANGE_COLUMNS = 56  # enough for two dates with times


class PaintedBar(NamedTuple):
    name: str
    points: Array
    remarks: list[str]
    has_line_above: bool  # where some bars share a branch, a line divides the branches


class Painting(NamedTuple):
    """A plot along an axis, or bars that have names, or both. Each point holds a colour, or "" for none."""

    plot: Array | None
    ends: tuple[str, ...]  # the words under the plot's axis
    bars: list[PaintedBar]
    note: str
    scale: tuple[str, ...] = ()  # for a target of numbers: the words at its low and high end


def blank(height: int, width: int) -> Array:
    return np.full((height, width), "", "U7")


def stripe(counts: Array, colours: list[str], length: int) -> Array:
    """The colour of each point along a bar. Classes that share a point are mixed, so that none looks too common."""
    ends = running_sums(counts, float) / counts.sum() * length
    reached = np.minimum(np.maximum(ends[:, None] - np.arange(length), 0), 1)  # of each point, by each class's end
    covered = reached[1:] - reached[:-1]  # (classes, points)
    mixed = np.rint(covered.T @ rgb(*colours)).astype(int)  # (points, 3)
    codes = mixed @ [0x10000, 0x100, 1]  # red, green and blue as one number
    return np.array(list(map(_colour_of, codes.tolist())), "U7")


@lru_cache(1024)  # most points have one of a few colours
def _colour_of(code: int) -> str:
    return f"#{code:06X}"


def paint_shares(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> Array:
    along = stripe(counts, colours, width) if counts.any() else ["#DDDDDD"] * width
    return np.tile(along, (height, 1))


def needs_strips(chart: ClassChart) -> tuple[bool, bool]:
    """For its histogram, and for its named bars."""
    return _hides_a_class(chart.counts, _TALLEST_BAR), _hides_a_class([bar.figures for bar in chart.bars], _LONGEST_BAR)


def _hides_a_class(bars: list[list[float]], longest: int) -> bool:
    """Whether a class has under a point of a short, mixed bar. A high rate among few rows would then look low."""
    point = max(map(sum, bars), default=0) / longest
    short = [counts for counts in bars if sum(counts) < _STRIP * point]
    return any(0 < count < min(point, sum(counts)) for counts in short for count in counts)


def paint_classes(chart: ClassChart, colours: list[str]) -> Painting:
    strips_below, strips_beside = needs_strips(chart)
    plot = None
    if chart.axis:
        starts = _starts(chart.axis)
        wide = starts[-1] - starts[-2] - 1
        points = blank(_TALLEST_BAR, starts.item(-1))
        strips = blank(2 + _STRIP, starts.item(-1))
        counts = np.array(chart.counts)
        totals = counts.sum(axis=1)
        for at in totals.nonzero()[0]:
            height = max(2, round(_TALLEST_BAR * totals[at] / totals.max()))
            points[-height:, starts[at] : starts[at] + wide] = stripe(counts[at], colours, height)[::-1, None]
            if strips_below:
                strips[2:, starts[at] : starts[at] + wide] = stripe(counts[at], colours, _STRIP)[::-1, None]
        plot = _on_axis(chart.axis, points, below=strips if strips_below else None)
    most = max((sum(bar.figures) for bar in chart.bars), default=0)
    paintings = []
    for bar in chart.bars:
        length = max(2, round(_LONGEST_BAR * sum(bar.figures) / most))
        along = stripe(np.array(bar.figures), colours, length)
        if strips_beside:
            along = np.concatenate([stripe(np.array(bar.figures), colours, _STRIP), [""] * 5, along])
        paintings.append(np.tile(along, (_THICKNESS, 1)))
    return Painting(plot, chart.axis.ends if chart.axis else (), _named(chart.bars, paintings), chart.note)


def paint_rates(chart: RateChart, colour: str, highest: float, are_ranges: bool) -> Painting:
    """The `highest` rate fills a bar. Only a rate of 0 has no colour."""
    paintings = []
    for bar in chart.bars:
        (rate,) = bar.figures
        points = blank(_THICKNESS, 1 + _LONGEST_RATE)
        points[:, 0] = AXIS
        if rate:
            points[:, 1 : 1 + max(1, round(_LONGEST_RATE * rate / highest))] = colour
        paintings.append(points)
    return Painting(
        None, (), _named(chart.bars, paintings, _RANGE_COLUMNS if are_ranges else _NAME_COLUMNS), chart.note
    )


def paint_means(chart: MeanChart, of_rows: str, of_means: str) -> Painting:
    """It has one colour for rows and one for means."""
    plot = _on_axis(chart.axis, _scatter(chart, chart.axis, of_rows, of_means)) if chart.axis else None
    paintings = []
    for bar in chart.bars:  # a thin line for the range of the target, a bar for its middle half, and a mark at its mean
        least, lower, upper, greatest, mean = (round(place * (_LONGEST_BAR - 2)) for place in bar.figures)
        points = blank(9, _LONGEST_BAR)
        points[4, least : greatest + 2] = AXIS
        points[1:-1, lower : upper + 2] = tint(of_rows, 0.5)
        points[:, mean : mean + 2] = of_means
        paintings.append(points)
    return Painting(plot, chart.axis.ends if chart.axis else (), _named(chart.bars, paintings), chart.note, chart.scale)


def _scatter(chart: MeanChart, axis: Axis, of_rows: str, of_means: str) -> Array:
    starts = _starts(axis)
    upwards = blank(LEVELS * _DOT, starts.item(-1))
    bins, levels, rows = map(np.array, zip(*chart.dots))
    colours = [tint(of_rows, strength) for strength in _STRENGTHS]
    crowding = np.rint(np.log(np.maximum(rows, 1)) / np.log(rows.max(initial=4)) * (len(colours) - 1)).astype(int)
    for across, up, shade in zip(starts[bins], levels * _DOT, crowding):
        upwards[up : up + _DOT, across : across + _DOT] = colours[shade]
    left, right = (round(place * (len(upwards) - 2)) for place in chart.means)
    upwards[left : left + 2, : starts[axis.n_left] - 2] = of_means
    upwards[right : right + 2, starts[axis.n_left] - 2 :] = of_means
    return upwards[::-1]


def _starts(axis: Axis) -> Array:
    """Where each bin begins, and where the last ends."""
    each = np.arange(axis.n_bins + 1)
    breaks_before = np.searchsorted(axis.breaks, each, "right")
    return np.asarray(each * (WIDTH // axis.n_bins) + _CUT_WIDTH * (each >= axis.n_left) + _BREAK * breaks_before)


def _on_axis(axis: Axis, painting: Array, below: Array | None = None) -> Array:
    """A painting with a line at the cut, the axis, and anything `below` it."""
    width = painting.shape[1]
    starts = _starts(axis)
    points = np.vstack([blank(HEADROOM, width), painting, blank(1, width)])
    cut_at = starts[axis.n_left] - _CUT_WIDTH + 1
    points[:, cut_at : cut_at + 2] = CUT
    points[-1] = AXIS
    for at in axis.breaks:
        points[-1, starts[at] - _BREAK : starts[at]] = ""
    return points if below is None else np.vstack([points, below])


def _named(bars: list[Bar], paintings: list[Array], columns: int = _NAME_COLUMNS) -> list[PaintedBar]:
    has_lines = len({bar.branch for bar in bars}) < len(bars)
    return [
        PaintedBar(shortened(bar.name, columns), points, bar.remarks, has_lines and bar.branch != before.branch)
        for before, bar, points in zip([*bars[:1], *bars], bars, paintings)
    ]
