"""The figures of a learning curve: how well a learner does on unseen rows, as it is given more rows to learn from."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.checks import check_range
from ..estimator import TreeLearner
from ..evaluation.cross_validate import check_arguments, evaluate
from ..evaluation.schemes import Pair, check_seed, make_folds
from ..inputs.table import Table
from ..pruning.cross_validation import SizeScores
from ..scoring.formulas import variance
from ..scoring.scores import Fold

_STEPS = 12
_FEWEST_TO_PRUNE = 8
# A score from a few hundred predictions moves by several points with the luck of the samples.
_ENOUGH_PREDICTIONS = 2000
_MOST_REPEATS = 10


@dataclass
class LearningScores:
    measure: str  # "accuracy" or "r2"
    n_trees: int  # behind each score
    sizes: Array  # numbers of training rows
    scores: Array
    standard_errors: Array | None  # one fold alone has no others to differ from


def learning_scores(
    model: TreeLearner,
    X: Any,
    y: Any,
    folds: Any,
    repeats: int | None,
    *,
    sample_weight: Any = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
) -> LearningScores:
    """The arguments are those of `learning_curve`."""
    check_arguments("learning_curve", model, None, None)
    check_seed(seed)
    table = model.read_table(X, y, sample_weight, group_by)
    if repeats is None:
        repeats = min(ceil(_ENOUGH_PREDICTIONS / len(table.y)), _MOST_REPEATS)
    check_range("repeats", repeats, 1, whole=True)
    rounds = _shuffled_rounds(table, X, folds, repeats, int(seed), order_by)
    sizes = _sizes(model, min(len(train) for pairs in rounds for train, _ in pairs))

    scores = []
    standard_errors = []
    for pairs in rounds:
        samples = [(train[:size], test) for size in sizes for train, test in pairs]
        tested = evaluate(model, X, y, samples, sample_weight=sample_weight, group_by=group_by).folds
        losses = _losses(tested, sizes, is_regression=not len(table.classes))
        scores.append(1 - losses.mean)
        standard_errors.append(losses.standard_error)
    # Every round tests the same rows. So more rounds smooth the curve, but must not narrow its band.
    standard_error = np.mean(standard_errors, axis=0) if len(rounds[0]) > 1 else None
    measure = "accuracy" if len(table.classes) else "r2"
    return LearningScores(measure, sum(map(len, rounds)), sizes, np.mean(scores, axis=0), standard_error)


def _shuffled_rounds(table: Table, X: Any, folds: Any, repeats: int, seed: int, order_by: Any) -> list[list[Pair]]:
    """The folds of each cross-validation, as positions in X. The first n training rows are a random sample."""
    random = np.random.default_rng(seed)
    in_x = table.rows_in_source
    scheme = None
    rounds = []
    for number in range(repeats):
        if scheme is None or scheme.is_shuffled:  # folds that were given, or that follow time, stay as they are
            scheme = make_folds(table, X, folds, seed * repeats + number, order_by)
        rounds.append([(random.permutation(in_x[train]), in_x[test]) for train, test in scheme.pairs])
    return rounds


def _sizes(model: TreeLearner, most: int) -> Array:
    """The curve bends most at the start, so the sizes are closest there. Pruning needs a few rows to hold some out."""
    least = min(_FEWEST_TO_PRUNE if model.pruning else 1, most)
    square_roots = np.linspace(least**0.5, most**0.5, _STEPS)
    return np.unique(np.rint(square_roots**2).astype(int))


def _losses(tested: list[Fold], sizes: Array, is_regression: bool) -> SizeScores:
    """The share of rows that are wrong, or of the variance that is left. `tested` has each size's folds in turn."""
    losses = []
    for fold in tested:
        errors = np.square(fold.predicted - fold.actual) if is_regression else fold.predicted != fold.actual
        losses.append(np.average(errors, weights=fold.weights))
    by_fold = np.reshape(losses, (len(sizes), -1)).T
    folds = tested[: len(by_fold)]
    weights = [np.ones(len(fold.actual)) if fold.weights is None else fold.weights for fold in folds]
    if is_regression:
        by_fold /= variance(np.concatenate([fold.actual for fold in folds]), np.concatenate(weights)) or np.nan
    return SizeScores(sizes, by_fold, np.array([each.sum() for each in weights]))
