"""What the chart in a split's box shows, as plain numbers and words. Nothing here knows how it is drawn.

Each row counts by its sample weight.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._support.arrays import Array
from ..._support.numbers import counted, percent
from ...inputs.features import Feature
from ...tree import Split
from .bins import Axis, binned, grouped, without_long_tails
from .samples import Sample

LEVELS = 21  # of a scatter's grid, up the target's scale
_DOTS_ACROSS = 54
_HISTOGRAM_BINS = 22


class Bar(NamedTuple):
    """For a category, a range of numbers, or the missing values."""

    branch: int
    name: str
    figures: list[float]  # each kind of chart says what these are
    remarks: list[str]  # to write after it


class ClassChart(NamedTuple):
    """A histogram stacked by class, or a bar of classes for each category. A bar's figures are its class counts."""

    axis: Axis | None
    counts: list[list[float]]  # (bins, classes)
    bars: list[Bar]
    note: str


class RateChart(NamedTuple):
    """A bar's one figure is its rate of a class. In a bar of counts, a high rate among few rows could not be seen."""

    bars: list[Bar]
    note: str


class MeanChart(NamedTuple):
    """A scatter with the mean of each side, or each category's spread.

    A bar's figures are its least value, its two quartiles, its greatest value and its mean. Like `means`, they are
    places on the target's scale, from 0 to 1.
    """

    axis: Axis | None
    dots: list[tuple[int, int, float]]  # a bin, a level, and how many rows of average weight are there
    means: list[float]  # of the branches
    scale: tuple[str, str]  # the words at its low and its high end
    bars: list[Bar]
    note: str


def class_chart(split: Split, feature: Feature, sample: Sample, n_classes: int) -> ClassChart:
    known = sample.known()
    axis, bins = binned(split, feature, known, _HISTOGRAM_BINS, on_grid=True)
    counts = np.zeros((axis.n_bins if axis else 0, n_classes))
    if axis:
        np.add.at(counts, (bins, known.y), known.weights)
    groups, note = grouped(split, feature, sample)
    bars = [
        Bar(branch, name, np.bincount(rows.y, rows.weights, n_classes).tolist(), []) for branch, name, rows in groups
    ]
    return ClassChart(axis, counts.tolist(), bars, note)


def rate_chart(split: Split, feature: Feature, sample: Sample, positive: int) -> RateChart:
    groups, note = grouped(split, feature, sample, in_ranges=True)
    bars = []
    for branch, name, rows in groups:
        rate = float(np.average(rows.y == positive, weights=rows.weights))
        bars.append(Bar(branch, name, [rate], [percent(rate), counted(rows.parts.sum(), "row")]))
    return RateChart(bars, note)


def mean_chart(
    split: Split, feature: Feature, sample: Sample, means: list[float], text: Callable[[float], str]
) -> MeanChart:
    """`text` words a value of the target."""
    low, high = without_long_tails(sample.y, float(np.median(sample.y)))
    low = min(low, *means)
    high = max(high, *means)
    scale = ("≤ " if sample.y.min() < low else "") + text(low), ("≥ " if sample.y.max() > high else "") + text(high)

    def places(y: Array) -> Array:
        """A far value is put at the end that it is beyond."""
        return np.asarray(np.clip((y - low) / (high - low or 1), 0, 1))

    known = sample.known()
    axis, bins = binned(split, feature, known, _DOTS_ACROSS, on_grid=False)
    dots = _dots(bins, places(known.y), known.weights) if axis else []
    groups, note = grouped(split, feature, sample)
    bars = []
    for branch, name, rows in groups:
        mean = float(np.average(rows.y, weights=rows.weights))
        figures = np.append(_quantiles(rows, [0, 0.25, 0.75, 1]), mean)
        bars.append(Bar(branch, name, places(figures).tolist(), [text(mean)]))
    return MeanChart(axis, dots, places(np.array(means)).tolist(), scale, bars, note)


def _dots(bins: Array, places: Array, weights: Array) -> list[tuple[int, int, float]]:
    levels = np.rint(places * (LEVELS - 1)).astype(int)
    dots, dot = np.unique(bins * LEVELS + levels, return_inverse=True)
    across, up = np.divmod(dots, LEVELS)
    return list(zip(across.tolist(), up.tolist(), np.bincount(dot, weights / weights.mean()).tolist()))


def _quantiles(sample: Sample, shares: list[float]) -> Array:
    """Of the target. In order, each row stands at the middle of its own weight. Equal weights give NumPy's."""
    order = sample.y.argsort()
    middles = sample.weights[order].cumsum() - sample.weights[order] / 2
    return np.asarray(np.interp(middles[0] + np.ptp(middles) * np.array(shares), middles, sample.y[order]))
