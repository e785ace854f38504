"""Choosing cost-complexity pruning's alpha by cross-validation, as in Algorithm 8.1 of ISLR (James and others).

Each fold grows a tree of its own, cuts it back at each alpha, and scores it on the rows that it did not see. The alpha
with the least mean error wins.
"""

from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from ..fold_scores import AlphaScores
from ..information import TIE
from ..training import Training, Validation
from ..tree import Tree
from .cost_complexity import PruningPath, weakest_links
from .cross_validation import costs_of_mistakes


class TestedTree(NamedTuple):
    """A fold's tree. Each array has an element for each node."""

    cut_at: Array  # the alpha from which its split is gone
    parents: Array
    errors: Array  # as a leaf, on the fold's own rows
    weight: float  # of those rows


def cut_at(tree: Tree, protected: set[int]) -> Array:
    """For each node, the alpha from which it is a leaf, or is gone altogether."""
    own = {link.origin: link.alpha for link in weakest_links(tree.root, protected)}
    alphas = np.array([own.get(node.origin, np.inf) for node in tree.nodes])
    for number, parent in enumerate(tree.parent_numbers.tolist()):
        alphas[number] = min(alphas[number], alphas[parent])
    return alphas


def tested_tree(tree: Tree, alphas: Array, fold: Training, held: Array, whole: Training) -> TestedTree:
    """A fold's tree on the rows that were `held` from it. A mistake costs what it does in the `whole` fit."""
    table = whole.table
    weights = np.ones(len(held)) if table.weights is None else table.weights[held]
    if not tree.is_regression:
        costs, _ = costs_of_mistakes(whole)
        weights = weights * costs[table.y[held]]
    rows = Validation(fold.leaves_of_others(tree, held), table.y[held], weights)
    return TestedTree(alphas, tree.parent_numbers, np.array(rows.errors(tree)), weights.sum())


def score_alphas(path: PruningPath, folds: list[TestedTree]) -> AlphaScores:
    """Each subtree is best over a range of alphas. As Breiman does, try the geometric mean of that range's ends.

    The last range has no upper end, so take an alpha that is large enough to leave nothing of any fold's tree.
    """
    greatest = max(fold.cut_at[np.isfinite(fold.cut_at)].max(initial=path.ccp_alphas[-1]) for fold in folds)
    roots = np.sqrt(path.ccp_alphas)
    alphas = np.append(roots[:-1] * roots[1:], 2 * greatest)
    by_fold = np.array([_errors_at(fold, alphas) / fold.weight for fold in folds])
    return AlphaScores(path.n_leaves, by_fold, np.array([fold.weight for fold in folds]), alphas, path.errors)


def _errors_at(fold: TestedTree, alphas: Array) -> Array:
    """Start from the root as a leaf, and add what each split that still stands changes."""
    splits = np.unique(fold.parents[1:])
    change = np.bincount(fold.parents[1:], fold.errors[1:], len(fold.errors)) - fold.errors
    last_cut_first = splits[np.argsort(-fold.cut_at[splits], kind="stable")]
    totals: Array = np.append(fold.errors[0], change[last_cut_first]).cumsum()
    n_standing: Array = np.searchsorted(-fold.cut_at[last_cut_first], -alphas * (1 + TIE))
    errors: Array = totals[n_standing]
    return errors.clip(0)  # round-off may leave a hair below 0
