"""The chart inside a split's box: how its rows are spread over its feature. Rows are counted, never weighed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import amount, percent, printable, shortened
from ...growth.rows import Rows, root_rows, rows_at_nodes
from ...growth.settings import Settings
from ...inputs.columns import MISSING
from ...inputs.features import Feature
from ...inputs.table import Table
from ...inputs.target import class_positions, to_labels
from ...predict import predictor_of
from ...tree import CategorySplit, Node, Split, Tree
from ..phrases import value_text
from .labels import AXIS, CUT, aligned, blank, block, cell, line, painted, table, unstretched

_WIDTH, _HEIGHT, _LONGEST_BAR = 176, 42, 96  # sizes are in points
_HEADROOM = 4  # by which the cut is taller than any bar
_CUT_WIDTH = 5  # with the space around it
_BREAK = 7  # in the axis, before a bar that gathers a tail
_DIGIT_WIDTH = 6  # in the text under the axis
_BINS, _MOST_VALUES = 22, 8
_TAIL = 0.025  # of the rows, at either end


class Sample(NamedTuple):
    """The rows at one split. Each array has an element for each row."""

    values: Array  # of the split's feature: a number, a category's code, or NaN if it is missing
    y: Array
    parts: Array  # how much of the row is here

    def where(self, wanted: Array) -> "Sample":
        return Sample(*(array[wanted] for array in self))


def samples(tree: Tree, X: Any, y: Any, origins: Collection[int]) -> dict[Node, Sample]:
    """Send a table's rows down as training did, through the splits whose `origin` is given."""
    opened, found = {node for node in tree.nodes if node.origin in origins}, {}
    for node, rows in rows_at_nodes(tree.root, _rows_like_training(tree, X, y), opened).items():
        if node.split and node in opened:
            batch = rows.alone()
            parts = np.ones(len(batch.row)) if batch.part is None else batch.part
            found[node] = Sample(batch.table.column(node.split.column, batch.row), batch.table.y[batch.row], parts)
    return found


def _rows_like_training(tree: Tree, X: Any, y: Any) -> Rows:
    """The rows of any table, read as a fitted tree reads them and weighted by class as its own were.

    They can be partitioned, but not searched: only the tree's own columns are read, and numbers are not ranked.
    """
    predictor = predictor_of(tree)
    matrix = predictor.values(X)[2]
    classes = class_positions(to_labels(y, matrix.shape[1]), tree.classes)
    codes = np.full((len(tree.features), len(classes)), MISSING, np.int32)
    values: list[Any] = [feature.categories or () for feature in tree.features]
    for column, read in zip(predictor.router.used, matrix):
        known = np.isfinite(read).nonzero()[0]
        if tree.features[column].categories is None:
            codes[column, known], values[column] = known, read
        else:
            codes[column, known] = read[known]
    features = [replace(feature, has_missing=True) for feature in tree.features]
    table = Table(features, codes, values, tree.classes, classes, None)
    table.has_missing = True
    rows, weights = (classes != MISSING).nonzero()[0], None
    if tree.costs is None and tree.is_weighted:
        weights = (tree.root.counts / np.maximum(tree.root.class_rows, 1))[classes[rows]]
    return root_rows(table, Settings(smallest_to_share=tree.smallest_to_share), [(rows, weights)])[0]


def stripe(counts: Array, colours: list[str], length: int) -> Array:
    """The colour of each point along a bar, with at least one point for each class, if there is room."""
    present = counts.nonzero()[0]
    least = int(len(present) <= length)
    ends = np.rint(counts[present].cumsum() / counts.sum() * (length - least * len(present))).astype(int)
    return np.array(colours)[present].repeat(np.diff(ends, prepend=0) + least)


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    return painted(np.tile(stripe(counts, colours, width) if counts.any() else ["#DDDDDD"] * width, (height, 1)))


@dataclass
class Chart:
    """A histogram stacked by class, with a line at the cut; or, for categories, a bar of classes for each."""

    split: Split
    feature: Feature
    colours: list[str]
    shows_rates: bool = False  # of the first class, after each category's bar

    def parts(self, sample: Sample) -> list[str]:
        """For the box's label."""
        is_known = np.isfinite(sample.values)
        missing = float(sample.parts[~is_known].sum())
        notes = [line(say("diagram.no_value", n=amount(missing)), 9)] if missing else []
        if not is_known.any():
            return notes
        if isinstance(self.split, CategorySplit):
            return [self._by_category(self.split, sample.where(is_known)), *notes]
        return [self._along_axis(self.split.threshold, sample.where(is_known)), *notes]

    def _by_category(self, split: CategorySplit, sample: Sample) -> str:
        """Categories that share a branch are next to each other, and a line then divides the branches."""
        codes, category = np.unique(sample.values.astype(int), return_inverse=True)
        totals, branches = np.bincount(category, sample.parts), np.array(list(map(split.branch, codes.tolist())))
        shown, has_groups = _commonest(totals, branches), len(set(branches.tolist())) < len(branches)
        rows = []
        for before, at in zip([shown[0], *shown], shown):
            if has_groups and branches[at] != branches[before]:
                rows += [[block(1, 1)], [cell("", f'colspan="5" height="1" bgcolor="{CUT}"')], [block(1, 1)]]
            name = printable(split.categories[codes[at]])
            rows.append(self._named_bar(name, sample.where(category == at), totals[at] / totals.max()))
        if len(shown) < len(codes):
            key = "diagram.commonest_on_each_side" if has_groups else "diagram.commonest_values"
            rows += [[block(1, 2)], [cell(line(say(key, shown=len(shown), n=f"{len(codes):,}"), 9), 'colspan="5"')]]
        return unstretched(table([*rows, [block(1, 2)]]))

    def _named_bar(self, name: str, sample: Sample, size: float) -> list[str]:
        """Five cells: the name, the bar and any rate, with a space between each two."""
        counts = np.bincount(sample.y, sample.parts, len(self.colours))
        bar = aligned(class_bar(counts, self.colours, max(2, round(_LONGEST_BAR * size))), "left")
        rate = line(percent(counts[0] / counts.sum()), 9) if self.shows_rates else ""
        right, space = 'align="right"', block(4, 1)
        return [cell(line(shortened(name, 22), 9), right), space, cell(bar, 'align="left"'), space, cell(rate, right)]

    def _along_axis(self, threshold: float, sample: Sample) -> str:
        """The axis has the range of the values under it. Beyond a break in it, one bin gathers a long tail."""
        values = sample.values
        lowest, highest = float(values.min(initial=threshold)), float(values.max(initial=threshold))
        low, high = _without_long_tails(values, threshold, lowest, highest)
        bins, n_left, n_bins = _bins(values, threshold, low, high)
        breaks = [at for at, has_tail in [(1, lowest < low), (n_bins - 1, high < highest)] if has_tail]
        pitch, each = _WIDTH // n_bins, np.arange(n_bins)
        starts = each * pitch + _CUT_WIDTH * (each >= n_left) + _BREAK * np.searchsorted(breaks, each, "right")

        points = blank(_HEIGHT + _HEADROOM + 1, starts.item(-1) + pitch)
        self._stack(points[_HEADROOM:-1], sample, bins, starts, pitch)
        points[:, starts[n_left] - 4 : starts[n_left] - 2], points[-1] = CUT, AXIS
        for at in breaks:
            points[-1, starts[at] - _BREAK : starts[at]] = ""

        on_left, on_right = sorted({lowest, low}), sorted({high, highest})
        texts = _axis_texts(self.feature, on_left + on_right)
        ends = " … ".join(texts[: len(on_left)]), " … ".join(texts[len(on_left) :])
        left, right = cell(line(ends[0], 9), 'align="left"'), cell(line(ends[1], 9), 'align="right"')
        side_by_side = len("".join(ends)) * _DIGIT_WIDTH < _WIDTH  # dates with times are too long for that
        under = table([[left, right]] if side_by_side else [[left], [right]])
        return unstretched(table([[cell(painted(points))], [block(1, 2)], [cell(under)]]))

    def _stack(self, points: Array, sample: Sample, bins: Array, starts: Array, pitch: int) -> None:
        """Paint a bar for each bin."""
        n_classes = len(self.colours)
        counts = np.bincount(bins * n_classes + sample.y, sample.parts, len(starts) * n_classes).reshape(-1, n_classes)
        totals = counts.sum(axis=1)
        for at in totals.nonzero()[0]:
            height = max(2, round(_HEIGHT * totals[at] / totals.max()))
            points[-height:, starts[at] : starts[at] + pitch - 1] = stripe(counts[at], self.colours, height)[::-1, None]


def _commonest(totals: Array, branches: Array) -> list[int]:
    """Each branch's commonest value, then each one's second, and so on, so that the bars show every side of a split."""
    by_branch = np.lexsort((-totals, branches))
    place_in_branch = np.arange(len(branches)) - np.searchsorted(branches[by_branch], branches[by_branch])
    shown = by_branch[np.lexsort((-totals[by_branch], place_in_branch))[:_MOST_VALUES]].tolist()
    return sorted(shown, key=lambda at: (branches[at], at))


def _without_long_tails(values: Array, threshold: float, lowest: float, highest: float) -> tuple[float, float]:
    """The range that gets even bins. It has values from both sides of the cut.

    A few far values, as amounts of money have, would squeeze all the rest into one or two bins. So a tail that is
    longer than all the rest is left out of the range.
    """
    low = min(float(np.quantile(values, _TAIL, method="lower")), values[values <= threshold].max(initial=lowest))
    high = max(float(np.quantile(values, 1 - _TAIL, method="higher")), values[values > threshold].min(initial=highest))
    rest = high / 2 - low / 2  # halved, so that no difference overflows
    has_low_tail, has_high_tail = low / 2 - lowest / 2 > rest, highest / 2 - high / 2 > rest
    return float(low if has_low_tail else lowest), float(high if has_high_tail else highest)


def _bins(values: Array, threshold: float, low: float, high: float) -> tuple[Array, int, int]:
    """Each value's bin, how many bins are left of the cut, and how many there are. No bin straddles the cut."""
    halves, cut = np.clip(values, low, high) / 2, threshold / 2
    step = _bin_width(halves, high / 2 - low / 2)
    n_left = max(1, int(np.ceil((cut - low / 2) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    bins += (values > high).astype(int) - (values < low)  # a tail has a bin of its own
    first = min(int(bins.min()), 0)
    return bins - first, n_left - first, max(int(bins.max()), n_left) - first + 1


def _bin_width(values: Array, span: float) -> float:
    """Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely."""
    grid = np.diff(np.unique(values)).min(initial=span)
    if grid > span / 1000:
        return float(grid * np.ceil(span / grid / _BINS - 1e-6))
    return span / _BINS or 1.0


def _axis_texts(feature: Feature, numbers: list[float]) -> list[str]:
    """To four digits or a whole number, unless that would make two alike. Times lose their parts of a second."""
    rounded = [float(f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}") for number in numbers]
    if feature.time:
        rounded = np.floor(numbers).tolist()
    return [value_text(feature, number) for number in (rounded if len(set(rounded)) == len(numbers) else numbers)]
