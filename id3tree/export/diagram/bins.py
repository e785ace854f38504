"""How a chart divides a split's rows: into even bins along an axis, or into groups that have names."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.numbers import amount
from ..._support.text import printable
from ...inputs.features import Feature
from ...tree import CategorySplit, Split, ThresholdSplit
from ..phrases import value_text
from .samples import Sample

_MOST_VALUES = 8
_MOST_RANGES = 3  # on each side of a cut
_ROWS_PER_RANGE = 50  # the rates of smaller ranges would differ mostly by chance
_TAIL = 0.025  # of the rows, at either end


class Axis(NamedTuple):
    """Even bins along a feature. No bin straddles the cut."""

    n_bins: int
    n_left: int  # of the cut
    breaks: list[int]  # the bins that have a break in the axis before them. Beyond a break, one bin gathers a long tail
    ends: tuple[str, str]  # the words under its low and its high end


class Group(NamedTuple):
    """Rows that have one bar."""

    branch: int  # one past the last for missing values that have no branch of their own
    name: str
    sample: Sample


def binned(split: Split, feature: Feature, known: Sample, n_bins: int, on_grid: bool) -> tuple[Axis | None, Array]:
    """An axis of about `n_bins`, if the split cuts numbers, and each row's bin.

    Rounded values lie on a grid. Unless each bar covers a whole number of its steps, bars rise and fall falsely. So
    a histogram asks for bins `on_grid`.
    """
    values = known.values
    if not isinstance(split, ThresholdSplit) or split.is_on_missing or not len(values):
        return None, np.empty(0, int)
    low, high = without_long_tails(values, split.threshold)
    halves = np.clip(values, low, high) / 2  # everything is halved, so that no difference overflows
    cut = split.threshold / 2
    span = high / 2 - low / 2
    step = span / n_bins or 1.0
    grid = np.diff(np.unique(halves)).min(initial=span) if on_grid else 0
    if grid > span / 1000:
        step = grid * np.ceil(span / grid / n_bins - 1e-6)

    n_left = max(1, int(np.ceil((cut - low / 2) / step + 1e-6)))
    bins = np.ceil((halves - cut) / step - 1e-6).astype(int) + n_left - 1
    # Round-off must not put a value on the wrong side of the cut.
    bins = np.where(values > split.threshold, np.maximum(bins, n_left), np.clip(bins, 0, n_left - 1))
    bins += (values > high).astype(int) - (values < low)  # a tail has a bin of its own
    first = min(int(bins.min()), 0)  # -1 if there is a low tail
    last = max(int(bins.max()), n_left)

    on_left = sorted({float(values.min(initial=low)), low})
    on_right = sorted({high, float(values.max(initial=high))})
    breaks = [at for at, end in ((1, on_left), (last - first, on_right)) if len(end) > 1]
    texts = _value_texts(feature, on_left + on_right)
    ends = " … ".join(texts[: len(on_left)]), " … ".join(texts[len(on_left) :])
    return Axis(last - first + 1, n_left - first, breaks, ends), bins - first


def grouped(split: Split, feature: Feature, sample: Sample, in_ranges: bool = False) -> tuple[list[Group], str]:
    """The rows that are on no axis, in order of branch; and a note if some are left out.

    Categories and missing values have groups. So do numbers, if they are wanted `in_ranges`.
    """
    known = sample.known()
    groups = list[Group]()
    note = ""
    if isinstance(split, CategorySplit):
        groups, note = _categories(split, known)
    elif split.is_on_missing:
        groups = [Group(0, say("condition.known"), known)]
    elif in_ranges:
        groups = _ranges(split, feature, known)
    missing = sample.where(~np.isfinite(sample.values))
    may_be_new = feature.categories is not None and not feature.lacks_codes
    name = say("diagram.missing_or_new" if may_be_new else "condition.missing")
    if not in_ranges:  # a chart of ranges gives the rows of every bar
        name = say("diagram.with_count", name=name, n=amount(missing.parts.sum()))
    groups.append(Group(split.default if split.learns_missing else split.n_branches, name, missing))
    return sorted((group for group in groups if len(group.sample.y)), key=attrgetter("branch")), note


def _ranges(split: ThresholdSplit, feature: Feature, sample: Sample) -> list[Group]:
    """Each side of the cut in a few ranges, with about as many rows in each."""
    found = []
    for branch in 0, 1:
        side = sample.where((sample.values > split.threshold) == branch)
        n = min(int(side.parts.sum() // _ROWS_PER_RANGE), _MOST_RANGES)
        tops = np.quantile(side.values, np.arange(1, n) / n, method="lower") if n else np.empty(0)
        place = np.searchsorted(tops, side.values)
        found += [(branch, side.where(place == at)) for at in np.unique(place)]
    ends = sorted({float(end) for _, rows in found for end in (rows.values.min(), rows.values.max())})
    texts = dict(zip(ends, _value_texts(feature, ends)))
    groups = []
    for branch, rows in found:
        low = texts[rows.values.min()]
        high = texts[rows.values.max()]
        groups.append(Group(branch, low if low == high else say("diagram.range", low=low, high=high), rows))
    return groups


def _categories(split: CategorySplit, sample: Sample) -> tuple[list[Group], str]:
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
        return groups, ""
    key = "diagram.commonest_on_each_side" if place_in_branch.any() else "diagram.commonest_values"
    return groups, say(key, shown=len(shown), n=f"{len(codes):,}")


def without_long_tails(values: Array, threshold: float) -> tuple[float, float]:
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


def _value_texts(feature: Feature, numbers: list[float]) -> list[str]:
    """To four digits or a whole number, or as many more as keep them apart. Times lose their parts of a second."""
    for digits in range(4, 17):
        rounded = [float(f"{x:.0f}" if abs(x) >= 10**digits else f"{x:.{digits}g}") for x in numbers]
        if feature.time:
            rounded = np.floor(numbers).tolist()
        if len(set(rounded)) == len(numbers):
            return [value_text(feature, number) for number in rounded]
    return [value_text(feature, number) for number in numbers]
