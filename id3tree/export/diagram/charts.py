"""The chart inside a split's box: how its rows are spread over its feature. Each counts by its sample weight."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.numbers import amount, percent
from ..._support.text import printable, shortened
from ...inputs.features import Feature
from ...tree import CategorySplit, Split
from ..phrases import value_text
from .colours import AXIS, CUT, rgb, tint
from .labels import aligned, blank, block, cell, line, painted, table, unstretched
from .samples import Sample

# Sizes are in points.
_WIDTH = 176
_LONGEST_BAR = 96
_HEADROOM = 4  # by which the cut is taller than any bar
_CUT_WIDTH = 5  # with the space around it
_BREAK = 7  # in the axis, before a bar that gathers a tail
_DIGIT_WIDTH = 6  # in the text under the axis
_BINS = 22
_MOST_VALUES = 8
_DOT = 3  # the side of a dot in a scatter
_DOTS_ACROSS = 54  # how many fit along the axis
_STRENGTHS = (0.35, 0.55, 0.75, 1.0)  # of a dot's colour, which grows with the rows that it stands for
_TAIL = 0.025  # of the rows, at either end


class Group(NamedTuple):
    """Rows that have one bar."""

    branch: float  # infinite for missing values that have no branch of their own, so that they come last
    name: str
    sample: Sample


def stripe(counts: Array, colours: list[str], length: int) -> Array:
    """The colour of each point along a bar. Classes that share a point are mixed, so that none looks too common."""
    ends = np.append(0, counts.cumsum()) / counts.sum() * length
    covered = np.diff(np.clip(ends[:, None] - np.arange(length), 0, 1), axis=0)  # (classes, points)
    mixed = np.rint(covered.T @ rgb(*colours)).astype(int)  # (points, 3)
    codes = mixed @ [0x10000, 0x100, 1]  # red, green and blue as one number
    return np.array([f"#{code:06X}" for code in codes.tolist()])


def class_bar(counts: Array, colours: list[str], width: int = 76, height: int = 8) -> str:
    along = stripe(counts, colours, width) if counts.any() else ["#DDDDDD"] * width
    return painted(np.tile(along, (height, 1)))


@dataclass
class Chart:
    """A histogram stacked by class, with a line at the cut; or a bar of classes for each category."""

    split: Split
    feature: Feature
    sample: Sample
    colours: list[str]
    shows_rates: bool = False  # of the first of two classes
    height: int = 42

    def parts(self) -> list[str]:
        """For the box's label. Rows with a missing value have a bar of their own."""
        split = self.split
        is_known = np.isfinite(self.sample.values)
        parts = []
        known = self.sample.where(is_known)
        missing = self.sample.where(~is_known)
        groups = list[Group]()
        notes = list[str]()
        if split.is_on_missing:
            groups = [Group(0, say("condition.known"), known)]
        elif isinstance(split, CategorySplit):
            groups, notes = _categories(split, known)
        elif is_known.any():
            parts = [self._along_axis(split.threshold, known)]
        may_be_new = self.feature.categories is not None and not self.feature.lacks_codes
        name = say("diagram.missing_or_new" if may_be_new else "diagram.missing", n=amount(missing.parts.sum()))
        groups.append(Group(split.default if split.learns_missing else np.inf, name, missing))
        if groups := [group for group in groups if len(group.sample.y)]:
            parts.append(self._named_bars(sorted(groups, key=attrgetter("branch"))))
        return parts + notes

    def _named_bars(self, groups: list[Group]) -> str:
        """Where some groups share a branch, a line divides the branches."""
        most = max(group.sample.weights.sum() for group in groups)
        rows = []
        has_lines = len({group.branch for group in groups}) < len(groups)
        for before, (branch, name, sample) in zip([groups[0], *groups], groups):
            if has_lines and branch != before.branch:
                rows += [[block(1, 1)], [cell("", f'colspan="5" height="1" bgcolor="{CUT}"')], [block(1, 1)]]
            points, remark = self.bar(sample, sample.weights.sum() / most)
            left = _beside_bar(shortened(name, 22))
            right = _beside_bar(remark)
            rows.append([left, block(4, 1), cell(aligned(painted(points), "left"), 'align="left"'), block(4, 1), right])
        if ends := self.target_ends():
            rows.append([cell(""), cell(""), cell(_under_axis(ends[0], ends[1], _LONGEST_BAR))])
        return unstretched(table([*rows, [block(1, 2)]]))

    def _along_axis(self, threshold: float, sample: Sample) -> str:
        """The axis has the range of the values under it. Beyond a break in it, one bin gathers a long tail."""
        values = sample.values
        lowest = float(values.min(initial=threshold))
        highest = float(values.max(initial=threshold))
        low, high = _without_long_tails(values, threshold)
        bins, n_left, n_bins = self._bins(values, threshold, low, high)
        breaks = []  # the bins that have a break in the axis before them
        if lowest < low:
            breaks.append(1)
        if high < highest:
            breaks.append(n_bins - 1)
        each = np.arange(n_bins + 1)
        breaks_before = np.searchsorted(breaks, each, "right")
        starts = each * (_WIDTH // n_bins) + _CUT_WIDTH * (each >= n_left) + _BREAK * breaks_before

        points = blank(self.height + _HEADROOM + 1, starts.item(-1))
        self.paint(points[_HEADROOM:-1], sample, bins, starts, n_left)
        cut_at = starts[n_left] - _CUT_WIDTH + 1
        points[:, cut_at : cut_at + 2] = CUT
        points[-1] = AXIS
        for at in breaks:
            points[-1, starts[at] - _BREAK : starts[at]] = ""

        on_left = sorted({lowest, low})
        on_right = sorted({high, highest})
        texts = _axis_texts(self.feature, on_left + on_right)
        under = _under_axis(" … ".join(texts[: len(on_left)]), " … ".join(texts[len(on_left) :]), _WIDTH)
        ends = [[cell(line(text, 9), 'align="right"'), block(3, 1)] for text in self.target_ends()]
        beside = table([ends[1], [block(1, self.height - 20)], ends[0]]) if ends else ""
        return unstretched(table([[cell(beside), cell(painted(points))], [block(1, 2)], [cell(""), cell(under)]]))

    def _bins(self, values: Array, threshold: float, low: float, high: float) -> tuple[Array, int, int]:
        """Each value's bin, how many bins are left of the cut, and how many there are. No bin straddles the cut."""
        halves = np.clip(values, low, high) / 2  # everything is halved, so that no difference overflows
        cut = threshold / 2
        step = self.bin_width(halves, high / 2 - low / 2)
        n_left = max(1, int(np.ceil((cut - low / 2) / step + 1e-6)))
        bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
        # Round-off must not put a value on the wrong side of the cut.
        bins = np.where(values > threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
        bins += (values > high).astype(int) - (values < low)  # a tail has a bin of its own
        first = min(int(bins.min()), 0)  # -1 if there is a low tail
        last = max(int(bins.max()), n_left)
        return bins - first, n_left - first, last - first + 1

    # MeanChart, for a target of numbers, replaces the next four methods.

    def bar(self, sample: Sample, size: float) -> tuple[Array, str]:
        """The points of one group's bar, and any words after it. The largest group has a `size` of 1."""
        counts = np.bincount(sample.y, sample.weights, len(self.colours))
        points = np.tile(self._stripe(counts, max(2, round(_LONGEST_BAR * size))), (8, 1))
        return points, percent(counts[0] / counts.sum()) if self.shows_rates else ""

    def target_ends(self) -> list[str]:
        """The low and the high end of the target's scale, if it has one."""
        return []

    def bin_width(self, values: Array, span: float) -> float:
        """Rounded values lie on a grid. Unless each bar covers a whole number of steps, bars rise and fall falsely."""
        grid = np.diff(np.unique(values)).min(initial=span)
        if grid > span / 1000:
            return float(grid * np.ceil(span / grid / _BINS - 1e-6))
        return span / _BINS or 1.0

    def paint(self, points: Array, sample: Sample, bins: Array, starts: Array, n_left: int) -> None:
        """A bar for each bin. `starts` says where each bin begins, and where the last ends."""
        n_classes = len(self.colours)
        wide = starts[-1] - starts[-2] - 1
        cells = bins * n_classes + sample.y
        counts = np.bincount(cells, sample.weights, len(starts) * n_classes).reshape(-1, n_classes)
        totals = counts.sum(axis=1)
        for at in totals.nonzero()[0]:
            height = max(2, round(self.height * totals[at] / totals.max()))
            points[-height:, starts[at] : starts[at] + wide] = self._stripe(counts[at], height)[::-1, None]

    def _stripe(self, counts: Array, length: int) -> Array:
        if self.shows_rates:  # rounded down to whole points, so that no part of a bar suggests a higher rate
            first = int(counts[0] / counts.sum() * length + 1e-9)
            counts = np.array([first, length - first])
        return stripe(counts, self.colours, length)


@dataclass(kw_only=True)
class MeanChart(Chart):
    """A scatter with the mean of each side, or each category's spread. Its two colours are for rows and for means."""

    means: list[float]  # of the branches
    text: Callable[[float], str]  # words a value of the target
    height: int = 63

    def __post_init__(self) -> None:
        low, high = _without_long_tails(self.sample.y, float(np.median(self.sample.y)))
        self.low = min(low, *self.means)
        self.high = max(high, *self.means)

    def places(self, y: Array, n_places: int) -> Array:
        """From 0 for the low end of the scale. A far value is put at the end that it is beyond."""
        shares = np.clip((y - self.low) / (self.high - self.low or 1), 0, 1)
        return np.asarray(np.rint(shares * (n_places - 1)).astype(int))

    def target_ends(self) -> list[str]:
        below = self.sample.y.min() < self.low
        above = self.sample.y.max() > self.high
        return [("≤ " if below else "") + self.text(self.low), ("≥ " if above else "") + self.text(self.high)]

    def bar(self, sample: Sample, size: float) -> tuple[Array, str]:
        """A thin line for the range of the target, a bar for its middle half, and a mark at its mean."""
        summary = np.append(_quantiles(sample, [0, 0.25, 0.75, 1]), np.average(sample.y, weights=sample.weights))
        least, lower, upper, greatest, mean = self.places(summary, _LONGEST_BAR - 1)
        points = blank(9, _LONGEST_BAR)
        points[4, least : greatest + 2] = AXIS
        points[1:-1, lower : upper + 2] = tint(self.colours[0], 0.5)
        points[:, mean : mean + 2] = self.colours[1]
        return points, self.text(summary[-1])

    def bin_width(self, values: Array, span: float) -> float:
        return span / _DOTS_ACROSS or 1.0

    def paint(self, points: Array, sample: Sample, bins: Array, starts: Array, n_left: int) -> None:
        upwards = points[::-1]
        n_levels = self.height // _DOT
        dots, dot = np.unique(bins * n_levels + self.places(sample.y, n_levels), return_inverse=True)
        counts = np.maximum(np.bincount(dot, sample.weights / sample.weights.mean()), 1)  # in rows of average weight
        colours = [tint(self.colours[0], strength) for strength in _STRENGTHS]
        crowding = np.rint(np.log(counts) / np.log(counts.max(initial=4)) * (len(colours) - 1)).astype(int)
        dot_bins, dot_levels = np.divmod(dots, n_levels)
        for across, up, shade in zip(starts[dot_bins], dot_levels * _DOT, crowding):
            upwards[up : up + _DOT, across : across + _DOT] = colours[shade]
        left, right = self.places(np.array(self.means), self.height - 1)
        upwards[left : left + 2, : starts[n_left] - 2] = self.colours[1]
        upwards[right : right + 2, starts[n_left] - 2 :] = self.colours[1]


def _categories(split: CategorySplit, sample: Sample) -> tuple[list[Group], list[str]]:
    """The categories to show, and a note if there are more.

    They are each branch's commonest, then each one's second, and so on, so that the bars show every side of a split.
    """
    codes, category = np.unique(sample.values.astype(int), return_inverse=True)
    totals = np.bincount(category, sample.weights)
    branches = np.array(list(map(split.branch, codes.tolist())))
    by_branch = np.lexsort((-totals, branches))  # by branch, and within a branch the commonest first
    place_in_branch = np.arange(len(branches)) - np.searchsorted(branches[by_branch], branches[by_branch])
    in_turn = by_branch[np.lexsort((-totals[by_branch], place_in_branch))]
    shown = np.sort(in_turn[:_MOST_VALUES])
    groups = [
        Group(branches.item(at), printable(split.categories[codes[at]]), sample.where(category == at)) for at in shown
    ]
    if len(shown) == len(codes):
        return groups, []
    key = "diagram.commonest_on_each_side" if place_in_branch.any() else "diagram.commonest_values"
    return groups, [line(say(key, shown=len(shown), n=f"{len(codes):,}"), 9)]


def _quantiles(sample: Sample, shares: list[float]) -> Array:
    """Of the target. In order, each row stands at the middle of its own weight. Equal weights give NumPy's."""
    order = sample.y.argsort()
    middles = sample.weights[order].cumsum() - sample.weights[order] / 2
    return np.asarray(np.interp(middles[0] + np.ptp(middles) * np.array(shares), middles, sample.y[order]))


def _beside_bar(text: str) -> str:
    return cell(line(text, 9) if text else "", 'align="right"')


def _without_long_tails(values: Array, threshold: float) -> tuple[float, float]:
    """The range that gets even bins. It has values from both sides of the cut.

    A few far values, as amounts of money have, would squeeze all the rest into one or two bins. So a tail that is
    longer than all the rest is left out of the range.
    """
    lowest = values.min(initial=threshold)
    highest = values.max(initial=threshold)
    just_below_cut = values[values <= threshold].max(initial=lowest)
    just_above_cut = values[values > threshold].min(initial=highest)
    low = min(float(np.quantile(values, _TAIL, method="lower")), just_below_cut)
    high = max(float(np.quantile(values, 1 - _TAIL, method="higher")), just_above_cut)
    rest = high / 2 - low / 2  # halved, so that no difference overflows
    has_low_tail = low / 2 - lowest / 2 > rest
    has_high_tail = highest / 2 - high / 2 > rest
    return float(low if has_low_tail else lowest), float(high if has_high_tail else highest)


def _under_axis(low: str, high: str, length: int) -> str:
    """The two ends are side by side, unless they are too long for that, as dates with times are."""
    left = cell(line(low, 9), 'align="left"')
    right = cell(line(high, 9), 'align="right"')
    return table([[left, right]] if len(low + high) * _DIGIT_WIDTH < length else [[left], [right]])


def _axis_texts(feature: Feature, numbers: list[float]) -> list[str]:
    """To four digits or a whole number, unless that would make two alike. Times lose their parts of a second."""
    rounded = [float(f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}") for number in numbers]
    if feature.time:
        rounded = np.floor(numbers).tolist()
    stay_apart = len(set(rounded)) == len(numbers)
    return [value_text(feature, number) for number in (rounded if stay_apart else numbers)]
