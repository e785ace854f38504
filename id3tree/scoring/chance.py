"""Whether the mean of some figure, over the tested rows, is above zero by more than chance would put it."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from .._support.arrays import Array
from ..intervals import normal_quantile


@dataclass(eq=False)
class Luck:
    """How far a mean over the tested rows may stray. `evidence.py` has the terms."""

    weights: Array
    are_counts: bool  # whether a weight is a number of independent rows
    groups: Array  # (rows,), from 0: rows that share their luck have the same number
    design_effect: float = 1.0  # for rows that come in groups which are not known
    shares_rows: bool = False  # whether the rows that test one tree have trained another

    def mean(self, values: Array) -> float:
        return float(np.average(values, weights=self.weights))

    def standard_error(self, values: Array) -> float:
        return self._error_about_zero(values - self.mean(values))

    def is_beyond_chance(self, values: Array, chance: float, least_error: float = 0.0) -> bool:
        """If the true mean is zero or less, this is True with no more than about that chance.

        The spread is taken about zero, since that is the mean on trial. So a few rows prove nothing, however alike.

        In cross-validation, two rows that agree by luck count twice: each is predicted by a tree that learned from the
        other. That doubles the variance.
        """
        error = max(self._error_about_zero(values), least_error) * (sqrt(2) if self.shares_rows else 1)
        return self.mean(values) > normal_quantile(chance) * error

    def go_together(self, answers: Array, truth: Array, chance: float) -> bool:
        """Whether their covariance is beyond chance. Both are (rows, classes), or (rows, 1) for numbers.

        Twenty rows may all miss a rare class by luck, and then seem to agree with no spread at all. So the error is
        never taken as less than it would be if each row's truth were drawn at random from all the rows'.
        """
        answers = answers - np.average(answers, axis=0, weights=self.weights)
        answers /= np.abs(answers).max() or 1  # so that the squares stay finite
        truth = truth - np.average(truth, axis=0, weights=self.weights)
        covariances = (truth.T * self.weights) @ truth / self.weights.sum()
        variances = np.sum(answers @ covariances * answers, axis=1)  # of each row's product, with a random truth
        at_random = sqrt(max(self.design_effect * variances @ np.square(self._parts), 0))
        return self.is_beyond_chance(np.sum(answers * truth, axis=1), chance, at_random)

    def _error_about_zero(self, values: Array) -> float:
        """The groups are independent, so the variance of the mean is the sum of the squares of their parts in it."""
        of_groups = np.bincount(self.groups, values * self._parts)
        return sqrt(self.design_effect) * float(np.hypot.reduce(of_groups, initial=0))

    @cached_property
    def _parts(self) -> Array:
        """How much of each row's luck goes into the mean. A count of w rows has √w times the luck of one."""
        return np.asarray((np.sqrt(self.weights) if self.are_counts else self.weights) / self.weights.sum())
