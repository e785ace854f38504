"""Chi-squared pruning, as in Russell and Norvig: cut a split whose branches may differ by chance alone."""

from math import erfc, exp, lgamma, log, sqrt
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from ..training import Training
from ..tree import Node
from .draft import Draft


class ChiSquaredTest(NamedTuple):
    """Empty branches, and classes that the node does not have, are left out."""

    observed: Array  # (branches, classes)
    expected: Array  # the same, if the feature said nothing about the class
    statistic: float  # χ² = Σ (observed − expected)² / expected
    degrees: int  # of freedom
    p_value: float


def prune_chi_squared(draft: Draft, training: Training) -> None:
    """From the bottom up, test each split that has only leaves below it. Record the level and the p-value."""
    for node in draft.splits():
        if not any(child.split for child in node.branches):
            draft.decide(node, "chi_squared", training.params["significance"], chi_squared_test(node).p_value)


def chi_squared_test(node: Node) -> ChiSquaredTest:
    observed = np.array([child.counts for child in node.branches if child.weight])[:, node.counts > 0]
    expected = np.outer(observed.sum(axis=1) / observed.sum(), observed.sum(axis=0))
    statistic = float((np.square(observed - expected) / expected).sum())
    degrees = (observed.shape[0] - 1) * (observed.shape[1] - 1)
    return ChiSquaredTest(observed, expected, statistic, degrees, p_value(statistic, degrees))


def p_value(statistic: float, degrees: int) -> float:
    """The chance that χ² is at least this large. For whole degrees of freedom it is a finite sum."""
    if statistic <= 0 or not degrees:
        return 1.0
    half = statistic / 2
    powers = [degrees / 2 - step for step in range(1, degrees // 2 + 1)]
    terms = sum([exp(power * log(half) - half - lgamma(power + 1)) for power in powers])
    return min(terms + (erfc(sqrt(half)) if degrees % 2 else 0), 1.0)
