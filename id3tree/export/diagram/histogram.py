"""The chart of a threshold split: its rows along the feature, stacked by class, with a line at the cut."""

from collections.abc import Callable

import numpy as np

from ..._support.arrays import Array
from .charts import lengths
from .labels import block, cell, fixed, line, table, unstretched
from .palette import AXIS, CUT

_BINS, _WIDTH, _HEIGHT = 22, 176, 42  # sizes in points
_HEADROOM = 4  # by which the cut is taller than any bar
_BREAK = 7  # in the axis, before a bar that gathers a tail
_DIGIT_WIDTH = 6  # in the text under it
_TAIL = 0.025  # of the rows, at either end


def histogram(
    values: Array,
    classes: Array,
    parts: Array,
    threshold: float,
    colours: list[str],
    written: Callable[[list[float]], list[str]],
) -> str:
    """`written` words the numbers that go under the axis: its ends, and those of any tail beyond a break in it."""
    lowest, highest = min(float(values.min()), threshold), max(float(values.max()), threshold)
    low, high = _without_long_tails(values, threshold, lowest, highest)
    bins, n_left, n_bins = _bins(values, threshold, low, high)
    counts = np.bincount(bins * len(colours) + classes, parts, n_bins * len(colours)).reshape(n_bins, -1)
    breaks = {1} if lowest < low else set()
    breaks |= {n_bins - 1} if high < highest else set()

    tallest, width, full = counts.sum(axis=1).max(), _WIDTH // n_bins - 1, _HEIGHT + _HEADROOM
    cells, axis = [], [0]  # the axis is in stretches, with a break between each two
    for at, column in enumerate(counts):
        if at in breaks:
            cells.append(block(_BREAK, 1))
            axis.append(0)
        if at == n_left:
            cells += [block(1, 1), block(2, full, CUT), block(2, 1)]
            axis[-1] += 5
        height = max(2, round(_HEIGHT * column.sum() / tallest)) if column.any() else 0
        pile = [[block(width, size, c)] for size, c in reversed(lengths(column, colours, height))] if height else []
        cells += [cell(fixed([[block(width, full - height)], *pile], width, full)), block(1, 1)]
        axis[-1] += width + 1
    span = sum(axis) + _BREAK * len(breaks)
    stretches = [part for length in axis for part in (block(_BREAK, 1), block(length, 1, AXIS))][1:]

    texts = written([lowest] * (lowest < low) + [low, high] + [highest] * (high < highest))
    ends = " … ".join(texts[: 1 + (lowest < low)]), " … ".join(texts[1 + (lowest < low) :])
    left, right = cell(line(ends[0], 9), 'align="left"'), cell(line(ends[1], 9), 'align="right"')
    side_by_side = len("".join(ends)) * _DIGIT_WIDTH < span  # dates with times are too long for that
    under = table([[left, right]] if side_by_side else [[left], [right]])
    rows = [cell(fixed([cells], span, full)), cell(fixed([stretches], span, 1)), block(1, 2), cell(under)]
    return unstretched(table([[row] for row in rows]))


def _without_long_tails(values: Array, threshold: float, lowest: float, highest: float) -> tuple[float, float]:
    """The range that gets even bars. It has values from both sides of the cut.

    A few far values, as amounts of money have, would squeeze all the rest into one or two bars. So a tail that is
    longer than all the rest is left out of the range, to be gathered in one bar.
    """
    low = min(float(np.quantile(values, _TAIL, method="lower")), values[values <= threshold].max(initial=lowest))
    high = max(float(np.quantile(values, 1 - _TAIL, method="higher")), values[values > threshold].min(initial=highest))
    rest = high / 2 - low / 2  # halved, so that no difference overflows
    return float(low if low / 2 - lowest / 2 > rest else lowest), float(
        high if highest / 2 - high / 2 > rest else highest
    )


def _bins(values: Array, threshold: float, low: float, high: float) -> tuple[Array, int, int]:
    """Each value's bar, how many bars are left of the cut, and how many there are. No bar straddles the cut."""
    halves, cut = np.clip(values, low, high) / 2, threshold / 2
    step = _bin_width(halves, high / 2 - low / 2)
    n_left = max(1, int(np.ceil((cut - low / 2) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    bins += (values > high).astype(int) - (values < low)  # a tail has a bar of its own
    first = min(int(bins.min()), 0)
    return bins - first, n_left - first, max(int(bins.max()), n_left) - first + 1


def _bin_width(values: Array, span: float) -> float:
    """Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely."""
    grid = np.diff(np.unique(values)).min(initial=span)
    if grid > span / 1000:
        return float(grid * np.ceil(span / grid / _BINS - 1e-6))
    return span / _BINS or 1.0
