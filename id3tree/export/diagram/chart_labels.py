"""A painted chart and its words, as parts of a Graphviz label."""

from ..._support.arrays import Array
from .charts import HEADROOM, WIDTH, Painting
from .colours import CUT
from .labels import aligned, block, cell, line, painted, table, unstretched

_DIGIT_WIDTH = 6  # points, in the text under an axis


def chart_parts(painting: Painting) -> list[str]:
    parts = []
    if painting.plot is not None:
        parts.append(_plot(painting.plot, painting.ends, painting.scale))
    if painting.bars:
        parts.append(_bars(painting))
    if painting.bars and painting.note:
        parts.append(line(painting.note, 9))
    return parts


def _plot(points: Array, ends: tuple[str, ...], scale: tuple[str, ...]) -> str:
    """With the ends of its axis under it, and those of any scale beside it."""
    beside = ""
    if scale:
        low, high = ([_beside(text), block(3, 1)] for text in scale)
        beside = table([high, [block(1, len(points) - HEADROOM - 21)], low])
    under = _under_axis(ends, WIDTH)
    return unstretched(table([[cell(beside), cell(painted(points))], [block(1, 2)], [cell(""), cell(under)]]))


def _bars(painting: Painting) -> str:
    rows = []
    for bar in painting.bars:
        row = [_beside(bar.name), block(4, 1), cell(aligned(painted(bar.points), "left"), 'align="left"')]
        for remark in bar.remarks:
            row += [block(7, 1), _beside(remark)]
        if bar.has_line_above:
            rows += [[block(1, 1)], [cell("", f'colspan="{len(row)}" height="1" bgcolor="{CUT}"')], [block(1, 1)]]
        rows.append(row)
    if painting.scale:
        rows.append([cell(""), cell(""), cell(_under_axis(painting.scale, painting.bars[0].points.shape[1]))])
    return unstretched(table([*rows, [block(1, 2)]]))


def _beside(text: str) -> str:
    return cell(line(text, 9), 'align="right"')


def _under_axis(ends: tuple[str, ...], length: int) -> str:
    """The two ends are side by side, unless they are too long for that, as dates with times are."""
    low, high = ends
    left = cell(line(low, 9), 'align="left"')
    right = cell(line(high, 9), 'align="right"')
    return table([[left, right]] if len(low + high) * _DIGIT_WIDTH < length else [[left], [right]])
