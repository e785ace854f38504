"""The insides of a diagram's boxes, in Graphviz's HTML-like tables: text, class bars and histograms."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..._support.arrays import Array
from ..._support.wording import shortened

GREY_TEXT = "#555555"
_BINS, _WIDTH, _WIDEST_BAR, _HEIGHT = 22, 176, 26, 42  # of a histogram; sizes in points
_MOST_VALUES = 8


def escaped(text: str) -> str:
    """Graphviz expands backslashes even here, and takes a lone ] for markup."""
    return escape(text).replace("\\", "\\\\").replace("]", "&#93;") or " "


def tooltip(text: str) -> str:
    """Tooltips are unescaped twice."""
    text = shortened(text, 500).replace("\\", "\\\\\\\\")
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")


def line(text: str, size: int = 10, colour: str = GREY_TEXT, bold: bool = False) -> str:
    inner = f"<b>{escaped(text)}</b>" if bold else escaped(text)
    return f'<font point-size="{size}" color="{colour}">{inner}</font>'


def table(rows: Sequence[Sequence[str]], padding: int = 0) -> str:
    """Rows of finished cells. Line breaks keep each stretch of a long label under Graphviz's limit."""
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table border="0" cellspacing="0" cellpadding="{padding}">{body}</table>'


def cell(content: str, attributes: str = "") -> str:
    return f"<td{' ' * bool(attributes)}{attributes}>{content}</td>"


def stack(parts: Sequence[str]) -> str:
    """A whole label: its parts, one under another."""
    return f"<{table([[cell(part)] for part in parts], padding=1)}>"


def block(width: int, height: int, colour: str | None = None) -> str:
    fill = f' bgcolor="{colour}"' if colour else ""
    return f'<td width="{width}" height="{height}" fixedsize="true"{fill}></td>'


def beside_edge(lines: Sequence[str]) -> str:
    """An edge's label, kept clear of the edge by empty cells: a browser would drop spaces."""
    return f"<{table([[block(6, 4), cell(text), block(3, 4)] for text in lines], padding=1)}>"


def _fixed(rows: Sequence[Sequence[str]], width: int, height: int) -> str:
    """A table that the box around it does not stretch."""
    return table(rows).replace("<table ", f'<table fixedsize="true" width="{width}" height="{height}" ', 1)


def _lengths(counts: Array, colours: list[str], length: int) -> list[tuple[int, str]]:
    """Whole-point lengths in proportion to the counts, with at least one point for each class, if there is room."""
    present = counts.nonzero()[0]
    least = int(len(present) <= length)
    ends = np.rint(counts[present].cumsum() / counts.sum() * (length - least * len(present))).astype(int)
    return [(size, colours[at]) for at, size in zip(present, np.diff(ends, prepend=0) + least) if size]


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    if not counts.any():
        return _fixed([[block(width, height, "#DDDDDD")]], width, height)
    return _fixed([[block(size, height, colour) for size, colour in _lengths(counts, colours, width)]], width, height)


def value_bars(names: list[str], counts: Array, colours: list[str]) -> str:
    """For (values, classes): a bar for each of the commonest values, as long as it has rows."""
    totals = counts.sum(axis=1)
    shown = sorted(at for at in (-totals).argsort(kind="stable")[:_MOST_VALUES] if totals[at])
    rows = []
    for at in shown:
        bar = class_bar(counts[at], colours, max(2, round(96 * totals[at] / totals.max())))
        name = cell(line(shortened(names[at], 22) + " ", 9), 'align="right"')
        rows.append([name, cell(bar.replace("<table ", '<table align="left" ', 1), 'align="left"')])
    if hidden := np.count_nonzero(totals) - len(shown):
        rows.append([cell(line(f"and {hidden:,} more", 9), 'colspan="2"')])
    return table(rows)


def histogram(values: Array, classes: Array, weights: Array, threshold: float, colours: list[str]) -> str:
    """Stacked by class, with a line at the cut. The cut is always an edge between bars, so no bar straddles it."""
    halves, cut = values / 2, threshold / 2  # halved, so that no difference overflows
    low, high = min(halves.min(), cut), max(halves.max(), cut)
    step = _bin_width(halves, high - low)
    n_left = max(1, int(np.ceil((cut - low) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    n_bins = max(bins.max(), n_left) + 1
    counts = np.bincount(bins * len(colours) + classes, weights, n_bins * len(colours)).reshape(n_bins, -1)
    tallest, width, cells = counts.sum(axis=1).max(), min(_WIDTH // n_bins - 1, _WIDEST_BAR), []
    for at, column in enumerate(counts):
        if at == n_left:
            cells += [block(1, 1), block(2, _HEIGHT + 4, "#222222"), block(2, 1)]
        height = max(2, round(_HEIGHT * column.sum() / tallest)) if column.any() else 0
        parts = [[block(width, size, c)] for size, c in reversed(_lengths(column, colours, height))] if height else []
        bar = _fixed([[block(width, _HEIGHT + 4 - height)], *parts], width, _HEIGHT + 4)
        cells += [cell(bar), block(1, 1)]
    return _fixed([cells, [block(1, 2)]], n_bins * (width + 1) + 5, _HEIGHT + 6)


def _bin_width(values: Array, span: float) -> float:
    """Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely."""
    grid = np.diff(np.unique(values)).min(initial=span)
    if grid > span / 1000:
        return float(grid * np.ceil(span / grid / _BINS - 1e-6))
    return span / _BINS or 1.0


def legend(names: list[str], colours: list[str], notes: list[str], per_row: int = 5) -> str:
    entries = [
        [
            cell(_fixed([[block(10, 10, colour)]], 10, 10).replace("<table ", '<table align="right" ', 1)),
            cell(line(f"{shortened(name, 40)}  ", 11, "#000000"), 'align="left"'),
        ]
        for name, colour in zip(names, colours)
    ]
    rows = [[part for entry in entries[at : at + per_row] for part in entry] for at in range(0, len(entries), per_row)]
    return stack([line(" ", 6), table(rows, 2), *map(line, notes)])
