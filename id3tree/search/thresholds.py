"""Numeric features: score every cut between neighbouring values, and keep the best."""

import numpy as np

from .._support.arrays import Array, first_best_in_runs
from ..information import TIE, total_entropy
from ..settings import Settings
from .scores import Totals
from .tables import CountTables


def score_thresholds(tables: CountTables, settings: Settings, n_classes: int) -> Totals:
    gain, sides = tables.cuts()
    no_gain = gain[tables.lasts]  # a cut after the last value gains nothing, so it wins only if there is no other
    if settings.min_branch:
        forbidden = too_small(tables, sides, settings, n_classes)
        np.putmask(gain, forbidden, -np.inf)
    best = first_best_in_runs(gain, tables.starts, tables.sizes, TIE * tables.count)  # of tied cuts, the lowest
    split_information = total_entropy(sides.take(best, axis=1)) if settings.by_ratio else None
    totals = Totals(gain[best] - no_gain, split_information, *tables.lines.values_around(best))
    np.putmask(totals.gain, np.logical_not(sides[1][best]), -np.inf)
    if settings.c45:
        n_cuts, skipped = tables.sizes - np.add.reduceat(forbidden, tables.starts, dtype=np.intp), tables.lines.skipped
        totals.choices = np.log2(np.maximum(n_cuts if skipped is None else n_cuts + skipped, 1))
    return totals


def too_small(tables: CountTables, sides: Array, settings: Settings, n_classes: int) -> Array:
    """True for the cuts that leave too little on a side.

    C4.5 asks for a tenth of the known weight per class, but at least `min_branch` and at most a cap.
    """
    least = tables.least(settings.min_branch)
    if settings.c45:
        tenth = sides[0][tables.lasts] * (0.1 / n_classes * (1 - 1e-9))
        least = np.maximum(least, np.minimum(tenth, tables.least(settings.most_for_a_side)))
    small: Array = np.minimum(sides[0], sides[1]) < least.repeat(tables.sizes)
    return small


def midpoints(lower: Array, upper: Array) -> tuple[Array, Array]:
    """Thresholds halfway between neighbouring values, always with lower <= threshold < upper; and the gaps.

    Rounding to 14 digits removes the noise of binary fractions: 3.35, not 3.3499999999999996.
    """
    middle = lower / 2 + upper / 2
    decimals = 13 - np.floor(np.log10(np.abs(middle) + 1e-300))
    scale = 10.0 ** np.minimum(np.maximum(decimals, 0), 22)  # greater powers of ten are not exact
    tidy = np.rint(middle * scale) / scale
    middle = np.where((lower < tidy) & (tidy < upper) & (decimals <= 22), tidy, middle)
    with np.errstate(over="ignore"):
        return np.where((lower <= middle) & (middle < upper), middle, lower), np.minimum(upper - lower, 1e308)
