"""Whether the mean of some figure, over the tested rows, is above zero by more than chance would put it."""

from dataclasses import dataclass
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
        return self._standard_error_about(self.mean(values), values)

    def is_beyond_chance(self, values: Array, chance: float) -> bool:
        """If the true mean is zero or less, this is True with no more than about that chance.

        The spread is taken about zero, since that is the mean on trial. So a few rows prove nothing, however alike.

        In cross-validation, two rows that agree by luck count twice: each is predicted by a tree that learned from the
        other. That doubles the variance.
        """
        error = self._standard_error_about(0.0, values) * (sqrt(2) if self.shares_rows else 1)
        return self.mean(values) > normal_quantile(chance) * error

    def _standard_error_about(self, centre: float, values: Array) -> float:
        """The groups are independent, so the variance of the mean is the sum of the squares of their parts in it."""
        parts = (values - centre) * (self.weights / self.weights.sum())
        if self.are_counts:  # w rows add w times the variance of one, and not w² times
            parts /= np.sqrt(self.weights)
        return sqrt(self.design_effect * np.square(np.bincount(self.groups, parts)).sum())
