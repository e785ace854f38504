"""What cross-validation finds, whether it tries sizes or alphas."""

from dataclasses import dataclass

import numpy as np

from ._support.arrays import Array
from .information import TIE


@dataclass
class FoldScores:
    """How trees of each size did on rows that they were not grown on. Lower is better."""

    leaves: Array  # (sizes,)
    by_fold: Array  # (folds, sizes): the mean loss of each fold's rows
    fold_weights: Array  # (folds,)

    @property
    def mean(self) -> Array:
        return np.asarray(self.fold_weights @ self.by_fold / self.fold_weights.sum())

    @property
    def standard_error(self) -> Array:
        """Of the mean, from how much the folds differ; 0 if there is only one."""
        variance = self.fold_weights @ np.square(self.by_fold - self.mean) / self.fold_weights.sum()
        return np.asarray(np.sqrt(variance / max(len(self.by_fold) - 1, 1)))


@dataclass
class AlphaScores(FoldScores):
    """One for each subtree of the pruning path, from the largest."""

    alphas: Array
    training_errors: Array

    @property
    def picked(self) -> int:
        """Of those that tie for the least error, the smallest tree."""
        return int(np.flatnonzero(self.mean <= self.mean.min() * (1 + TIE))[-1])

    @property
    def alpha(self) -> float:
        return float(self.alphas[self.picked])
