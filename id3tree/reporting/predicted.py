"""For numbers: predicted against actual, on unseen rows. They are counted on a grid, so the page holds none of them."""

from math import ceil, floor, log10

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from ..page.markup import Markup, tag
from ..page.page_tree import with_unit
from ..scoring.result import Evaluation
from ..tree import Tree
from .square_plot import SIDE, square_plot
from .summary import error_text

_CELLS = 28  # along each side
_TAIL = 0.005  # of the rows at each end, which would squeeze all the others into a corner
_MOST_TICKS = 5
_ROWS_FOR_A_MEAN = 10
_PALEST = 0.15


def predicted_against_actual(tree: Tree, result: Evaluation) -> Markup:
    ticks = _round_numbers(*np.quantile(np.append(result.actual, result.predicted), [_TAIL, 1 - _TAIL]))
    low = ticks[0]
    extent = ticks[-1] - low
    weights = np.ones(len(result.actual)) if result.weights is None else result.weights

    def places(values: Array) -> Array:
        return np.asarray(np.clip((values - low) / extent, 0, 1))

    across, up = (np.minimum(places(v) * _CELLS, _CELLS - 1).astype(int) for v in (result.predicted, result.actual))
    counts = np.bincount(across * _CELLS + up, weights, _CELLS**2).reshape(_CELLS, _CELLS)
    size = SIDE / _CELLS
    marks = []
    for column, row in zip(*counts.nonzero()):
        strength = _PALEST + (1 - _PALEST) * np.sqrt(counts[column, row] / counts.max())
        place = {"x": f"{column * size:g}", "y": f"{SIDE - (row + 1) * size:g}"}
        marks.append(tag("rect", width=size, height=size, opacity=f"{strength:.2f}", **place))
    for column in np.flatnonzero(np.bincount(across) >= _ROWS_FOR_A_MEAN):
        here = across == column
        x, y = places(np.average([result.predicted[here], result.actual[here]], axis=1, weights=weights[here]))
        marks.append(tag("circle", cx=f"{x * SIDE:.1f}", cy=f"{(1 - y) * SIDE:.1f}", r=3, class_="mean"))

    target = with_unit(tree.target_name, tree.target_unit)
    has_tails = min(result.actual.min(), result.predicted.min()) < low or result.actual.max() > ticks[-1]
    caption = " ".join([say("predicted.key"), *([say("predicted.tails")] if has_tails else [])])
    titles = say("predicted.across", target=target), say("predicted.up", target=target)
    plot = square_plot(marks, [f"{tick:z,.10g}" for tick in ticks], *titles, caption)
    half, most = _error_quantiles(result, weights, [0.5, 0.9])
    text = [
        tag("p", say("predicted.errors", half=error_text(half, tree), most=error_text(most, tree))),
        tag("p", say("predicted.about")),
    ]
    return tag("div", tag("div", text), plot, class_="pair")


def _round_numbers(least: float, greatest: float) -> list[float]:
    """A few that cover the range, in steps of 1, 2 or 5 times a power of ten."""
    rough = (greatest - least) / (_MOST_TICKS - 1) or abs(least) or 1.0
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.8)
    first = floor(least / step)
    return [at * step for at in range(first, max(ceil(greatest / step), first + 1) + 1)]


def _error_quantiles(result: Evaluation, weights: Array, shares: list[float]) -> list[float]:
    """For each share: the least error that so much of the weight stays within."""
    errors = np.abs(result.predicted - result.actual)
    order = errors.argsort()
    so_far = weights[order].cumsum()
    return list(errors[order][so_far.searchsorted(np.array(shares) * so_far[-1])].tolist())
