"""The small charts inside a diagram's boxes: a bar of classes, and one for each value of a category."""

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import shortened
from .labels import aligned, block, cell, fixed, line, table, unstretched
from .palette import CUT

_MOST_VALUES = 8


def lengths(counts: Array, colours: list[str], length: int) -> list[tuple[int, str]]:
    """Whole-point lengths in proportion to the counts, with at least one point for each class, if there is room."""
    present = counts.nonzero()[0]
    least = int(len(present) <= length)
    ends = np.rint(counts[present].cumsum() / counts.sum() * (length - least * len(present))).astype(int)
    return [(size, colours[at]) for at, size in zip(present, np.diff(ends, prepend=0) + least) if size]


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    if not counts.any():
        return fixed([[block(width, height, "#DDDDDD")]], width, height)
    return fixed([[block(size, height, colour) for size, colour in lengths(counts, colours, width)]], width, height)


def value_bars(
    names: list[str], branches: Array, counts: Array, colours: list[str], remarks: list[str] | None = None
) -> str:
    """For (values, classes), in the order of their `branches`: a bar for each, as long as it has rows, and its remark.

    Where values share a branch, a line divides the branches, as in a histogram.
    """
    totals, has_groups = counts.sum(axis=1), len(set(branches.tolist())) < len(branches)
    shown, rows = _commonest(totals, branches), list[list[str]]()
    for before, at in zip([shown[0], *shown], shown):
        if has_groups and branches[at] != branches[before]:
            across = f'colspan="{len(rows[0])}"'
            rows += [[block(1, 1)], [cell("", f'{across} height="1" bgcolor="{CUT}"')], [block(1, 1)]]
        bar = class_bar(counts[at], colours, max(2, round(96 * totals[at] / totals.max())))
        name = cell(line(shortened(names[at], 22), 9), 'align="right"')
        rows.append([name, block(4, 1), cell(aligned(bar, "left"), 'align="left"')])
        if remarks:
            rows[-1] += [block(4, 1), cell(line(remarks[at], 9), 'align="right"')]
    if len(shown) < len(names):
        key = "diagram.commonest_on_each_side" if has_groups else "diagram.commonest_values"
        more = say(key, shown=len(shown), n=f"{len(names):,}")
        rows += [[block(1, 2)], [cell(line(more, 9), f'colspan="{len(rows[0])}"')]]
    return unstretched(table([*rows, [block(1, 2)]]))


def _commonest(totals: Array, branches: Array) -> list[int]:
    """Each branch's commonest value, then each one's second, and so on, so that the bars show every side of a split."""
    by_branch = np.lexsort((-totals, branches))
    place_in_branch = np.arange(len(branches)) - np.searchsorted(branches, branches)
    return sorted(by_branch[np.lexsort((-totals[by_branch], place_in_branch))[:_MOST_VALUES]].tolist())
