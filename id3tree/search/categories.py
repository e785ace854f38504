"""Categorical features: one branch for each value."""

import numpy as np

from ..arrays import Array, run_sizes, run_starts
from ..information import total_entropy
from ..settings import Settings
from .counting import Tally
from .scores import Scores


def score_categories(tally: Tally, scores: Scores, settings: Settings) -> None:
    """Gain = H(class) - H(class | value) = H(value) + H(class) - H(value, class); H(value) is the split information."""
    if not len(tally.weights):
        return
    value_starts, first_values = branches(tally)
    branch_weights = np.add.reduceat(tally.weights, value_starts)
    split_information = total_entropy(branch_weights, first_values)
    gain = split_information + _class_entropy(tally) - total_entropy(tally.weights, tally.starts)

    n_branches = run_sizes(first_values, len(value_starts))
    if settings.min_branch:
        heavy = branch_weights >= least_branch(tally, scores, settings).repeat(n_branches)
        n_branches = np.add.reduceat(heavy, first_values, dtype=np.intp)
    gain[n_branches < 2] = -np.inf

    at = tally.candidates
    scores.gain.put(at, gain)
    scores.split_information.put(at, split_information)
    scores.known.put(at, np.add.reduceat(branch_weights, first_values))
    scores.penalty.put(at, 0)
    scores.upper.put(at, 0)


def branches(tally: Tally) -> tuple[Array, Array]:
    """Each branch's first cell, and each candidate's first branch."""
    value_starts = run_starts(tally.keys >> tally.class_bits)
    return value_starts, value_starts.searchsorted(tally.starts)


def least_branch(tally: Tally, scores: Scores, settings: Settings) -> Array:
    """(candidates,): `min_branch` in the units that each was counted in."""
    scale = np.ones(len(tally.starts)) if scores.scale is None else scores.scale[tally.candidates % tally.n_nodes]
    return settings.min_branch * (1 - 1e-9) / scale


def _class_entropy(tally: Tally) -> Array:
    """(candidates,): the total entropy of the classes among the rows that have a value."""
    n = len(tally.starts)
    if n * tally.n_classes <= 8 * len(tally.keys) + 1024:
        cells = tally.classes() * n + np.arange(n).repeat(tally.sizes)
        counts = np.bincount(cells, tally.weights, n * tally.n_classes).reshape(-1, n)
        return total_entropy(counts.astype(tally.weights.dtype, copy=False))
    # With many classes, few are present at any one node.
    order, starts = tally.by_class()
    owner = np.arange(n).repeat(tally.sizes)[order[starts]]
    back = owner.argsort(kind="stable")
    return total_entropy(np.add.reduceat(tally.weights[order], starts)[back], run_starts(owner[back]))
