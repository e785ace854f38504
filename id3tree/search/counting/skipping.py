"""Thresholds that need no score: the best never lies inside a stretch of one class (Fayyad and Irani, 1992)."""

import numpy as np

from ..._support.arrays import Array, running_sums
from ...growth.settings import Settings
from ...information import ERROR
from .blocks import ColumnBlock
from .node_blocks import NodeBlock
from .sorted_rows import SortedRows

_SPARE_BITS = 16  # scaled weights drop this many bits, or their running sums would overflow


def may_skip(columns: ColumnBlock, nodes: NodeBlock) -> bool:
    settings = nodes.settings
    if not columns.are_all_thresholds or nodes.low_and_high is not None:
        return False
    if settings.impurity is ERROR:  # a threshold inside a stretch can tie with the best, and so win as the lowest
        return False
    # With weights, a limit on rows cannot be turned into a limit on counts, which `_far_from_ends` needs.
    return settings.min_samples_leaf == 1 or nodes.counts is None


def least_side(settings: Settings) -> float:
    """The most weight that the settings may ask of each side of a threshold."""
    least_rows = settings.min_samples_leaf if settings.min_samples_leaf > 1 else 0
    return max(settings.min_branch, settings.side_cap, least_rows)


def hopeless_thresholds(rows: SortedRows, begins_line: Array, nodes: NodeBlock) -> Array:
    """(rows,): True if the threshold just before a row cannot be the best."""
    hopeless = _inside_one_class(rows, begins_line)
    if least := least_side(nodes.settings):
        # A limit on the sides may forbid a stretch's end. So the thresholds near the ends of the node must stay.
        margin = np.minimum(least / nodes.weight, 1) * nodes.n
        hopeless &= _far_from_ends(rows, margin[rows.node])
    return hopeless


def _inside_one_class(rows: SortedRows, begins_line: Array) -> Array:
    """True if the rows on both sides of the threshold have one class, and neither shares its value with another."""
    has_own_value: Array = begins_line[:-1] & begins_line[1:]
    inside = has_own_value
    inside[1:] &= begins_line[:-2]  # so has the row before, since it too begins a line
    inside[1:] &= rows.classes[1:] == rows.classes[:-1]
    inside[rows.bounds[:-1]] = False  # the row before belongs to another candidate
    return inside


def _far_from_ends(rows: SortedRows, margin: Array) -> Array:
    """True if the threshold and its two neighbours all leave a count of `margin` on each side."""
    first = rows.bounds[:-1]
    last = rows.bounds[1:]
    if rows.counts is None:
        margin = margin.astype(np.intp) + 2
        start = first + margin
        stop = last - margin
    else:
        dropped = _SPARE_BITS if rows.counts.max() > 1 else 0
        running = running_sums(rows.counts >> dropped)
        margin = (margin.astype(np.int64) >> dropped) + 1
        start = running.searchsorted(running[first] + margin) + 1
        stop = running.searchsorted(running[last] - margin) - 1
    start = np.minimum(start, last)
    stop = np.maximum(stop, start)

    # Each candidate's rows make three stretches: near its start, far from both ends, and near its end.
    lengths = np.array([start - first, stop - start, last - stop]).T.ravel()
    is_middle: Array = np.arange(len(lengths)) % 3 == 1
    return is_middle.repeat(lengths)
