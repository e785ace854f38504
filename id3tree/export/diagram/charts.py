"""The small charts inside a diagram's boxes: class bars, a bar for each value, and histograms."""

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import shortened
from .labels import aligned, block, cell, fixed, line, table, unstretched

_BINS, _WIDTH, _HEIGHT = 22, 176, 42  # of a histogram; sizes in points
_DIGIT_WIDTH = 6  # in the text under it
_AXIS = "#999999"
_MOST_VALUES = 8


def _lengths(counts: Array, colours: list[str], length: int) -> list[tuple[int, str]]:
    """Whole-point lengths in proportion to the counts, with at least one point for each class, if there is room."""
    present = counts.nonzero()[0]
    least = int(len(present) <= length)
    ends = np.rint(counts[present].cumsum() / counts.sum() * (length - least * len(present))).astype(int)
    return [(size, colours[at]) for at, size in zip(present, np.diff(ends, prepend=0) + least) if size]


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    if not counts.any():
        return fixed([[block(width, height, "#DDDDDD")]], width, height)
    return fixed([[block(size, height, colour) for size, colour in _lengths(counts, colours, width)]], width, height)


def value_bars(names: list[str], counts: Array, colours: list[str], remarks: list[str] | None = None) -> str:
    """For (values, classes): a bar for each of the commonest values, as long as it has rows, and then its remark."""
    totals = counts.sum(axis=1)
    shown = sorted((-totals).argsort(kind="stable")[:_MOST_VALUES])
    rows = []
    for at in shown:
        bar = class_bar(counts[at], colours, max(2, round(96 * totals[at] / totals.max())))
        name = cell(line(shortened(names[at], 22), 9), 'align="right"')
        rows.append([name, block(4, 1), cell(aligned(bar, "left"), 'align="left"')])
        if remarks:
            rows[-1] += [block(4, 1), cell(line(remarks[at], 9), 'align="right"')]
    if len(shown) < len(names):
        more = say("diagram.commonest_values", shown=len(shown), n=f"{len(names):,}")
        rows.append([cell(line(more, 9), f'colspan="{len(rows[0])}"')])
    return unstretched(table(rows))


def histogram(
    values: Array, classes: Array, parts: Array, threshold: float, colours: list[str], ends: tuple[str, str]
) -> str:
    """Stacked by class, with a line at the cut and the `ends` of its range written below.

    The cut is always an edge between bars, so no bar straddles it.
    """
    halves, cut = values / 2, threshold / 2  # halved, so that no difference overflows
    low, high = min(halves.min(), cut), max(halves.max(), cut)
    step = _bin_width(halves, high - low)
    n_left = max(1, int(np.ceil((cut - low) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    n_bins = max(bins.max(), n_left) + 1
    counts = np.bincount(bins * len(colours) + classes, parts, n_bins * len(colours)).reshape(n_bins, -1)
    tallest, width, cells = counts.sum(axis=1).max(), _WIDTH // n_bins - 1, []
    for at, column in enumerate(counts):
        if at == n_left:
            cells += [block(1, 1), block(2, _HEIGHT + 4, "#222222"), block(2, 1)]
        height = max(2, round(_HEIGHT * column.sum() / tallest)) if column.any() else 0
        pile = [[block(width, size, c)] for size, c in reversed(_lengths(column, colours, height))] if height else []
        bar = fixed([[block(width, _HEIGHT + 4 - height)], *pile], width, _HEIGHT + 4)
        cells += [cell(bar), block(1, 1)]
    span = n_bins * (width + 1) + 5
    bars, axis = fixed([cells], span, _HEIGHT + 4), fixed([[block(span, 1, _AXIS)]], span, 1)
    low, high = cell(line(ends[0], 9), 'align="left"'), cell(line(ends[1], 9), 'align="right"')
    side_by_side = len("".join(ends)) * _DIGIT_WIDTH < span  # dates with times are too long for that
    under = table([[low, high]] if side_by_side else [[low], [high]])
    return unstretched(table([[cell(bars)], [cell(axis)], [cell(under)]]))


def _bin_width(values: Array, span: float) -> float:
    """Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely."""
    grid = np.diff(np.unique(values)).min(initial=span)
    if grid > span / 1000:
        return float(grid * np.ceil(span / grid / _BINS - 1e-6))
    return span / _BINS or 1.0
