"""How well scores put the positive rows ahead of the others. Rows with one score, as in one leaf, count as tied."""

import numpy as np

from .._support.arrays import Array


def area_under_curve(is_positive: Array, scores: Array) -> float:
    """The chance that a random positive row scores above a random negative one, a tie counting half."""
    positives, negatives = _by_score(is_positive, scores)
    beaten = negatives.sum() - negatives.cumsum() + negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))


def average_precision(is_positive: Array, scores: Array) -> float:
    """The mean, over the positive rows, of the precision among all the rows that score at least as high."""
    positives, negatives = _by_score(is_positive, scores)
    return float(positives @ (positives.cumsum() / (positives + negatives).cumsum()) / positives.sum())


def _by_score(is_positive: Array, scores: Array) -> tuple[Array, Array]:
    """The positive and the negative rows at each distinct score, highest first."""
    rank = np.unique(-scores, return_inverse=True)[1]
    return np.bincount(rank, is_positive), np.bincount(rank, ~is_positive)
