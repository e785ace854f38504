"""The scores themselves. Each takes a weight for each row, or None."""

import numpy as np

from .._support.arrays import Array


def variance(values: Array, weights: Array | None) -> float:
    return mean_squared_error(values, np.average(values, weights=weights), weights)


def mean_squared_error(actual: Array, predicted: Array, weights: Array | None) -> float:
    return float(np.average(np.square(predicted - actual), weights=weights))


def r_squared(actual: Array, predicted: Array, weights: Array | None) -> float:
    """The share of the variance that the predictions explain; NaN if there is none."""
    return 1 - mean_squared_error(actual, predicted, weights) / (variance(actual, weights) or np.nan)


def squared_errors(answers: Array, actual: Array, given: Array) -> Array:
    """Each row's, if it is `given` that one of the `answers`: numbers, or (answers, classes) of probabilities.

    Σ (p − truth)² over the classes is Σ p² − 2 p(true class) + 1. A class past the last has a probability of 0.
    """
    if answers.ndim == 1:
        return np.asarray(np.square(answers[given] - actual))
    n_classes = answers.shape[1]
    of_true_class = np.where(actual < n_classes, answers[given, np.minimum(actual, n_classes - 1)], 0)
    return np.asarray(np.square(answers).sum(axis=1)[given] - 2 * of_true_class + 1)


def ranks(values: Array, weights: Array | None) -> Array:
    """For each value, the share of the rows that are below it, a tie counting half."""
    _, place = np.unique(values, return_inverse=True)
    totals = np.bincount(place, weights)
    return np.asarray((totals.cumsum() - totals / 2)[place] / totals.sum())


def area_under_curve(is_positive: Array, scores: Array, weights: Array | None) -> float:
    """The chance that a random positive row scores above a random negative one, a tie counting half."""
    positives, negatives = _by_score(is_positive, scores, weights)
    beaten = negatives.sum() - negatives.cumsum() + negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))


def average_precision(is_positive: Array, scores: Array, weights: Array | None) -> float:
    """The mean, over the positive rows, of the precision among all the rows that score at least as high."""
    positives, negatives = _by_score(is_positive, scores, weights)
    return float(positives @ (positives.cumsum() / (positives + negatives).cumsum()) / positives.sum())


def _by_score(is_positive: Array, scores: Array, weights: Array | None) -> tuple[Array, Array]:
    """The weight of the positive and of the negative rows at each distinct score, highest first."""
    _, rank = np.unique(-scores, return_inverse=True)
    each = 1.0 if weights is None else weights
    return np.bincount(rank, each * is_positive), np.bincount(rank, each * ~is_positive)
