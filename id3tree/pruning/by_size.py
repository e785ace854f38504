"""Pruning to a size: a number of leaves that is given or cross-validated, or that a price for each leaf leads to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from math import frexp, ldexp
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..predict import probabilities
from ..training import Training, Validation
from ..tree import Node, Pruning, Stop, Tree
from .draft import Draft


def best_first(root: Node, protected: Collection[int] = ()) -> Iterator[Node]:
    """The splits in turn: of those within reach, the one that removes most impurity.

    The user's own splits go first, and of tied splits the earliest. Nothing is reached below a node that the caller
    makes a leaf.
    """
    within_reach: list[tuple[bool, float, int, Node]] = []
    reached = [root]
    while True:
        for node in reached:
            if node.split:
                digits, exponent = frexp(node.summary.weight * node.split.gain)
                removed = ldexp(round(digits, 11), exponent)  # rounded, so that round-off breaks no tie
                heappush(within_reach, (node.origin not in protected, -removed, node.origin, node))
        if not within_reach:
            return
        yield (node := heappop(within_reach)[-1])
        reached = list(node.branches)


def keep_best_first(draft: Draft, training: Training) -> None:
    if training.params["max_leaf_nodes"] is None:
        raise ValueError("pruning='best_first' needs max_leaf_nodes")
    _keep_best_first(draft, training.params["max_leaf_nodes"], "best_first")


def _keep_best_first(draft: Draft, max_leaves: int, method: str) -> None:
    """Keep each split whose branches fit. The estimates are the node's total impurity before and after it."""
    n_leaves = 1
    for node in best_first(draft.root, draft.protected):
        assert node.split is not None
        fits, impurity = n_leaves + len(node.branches) - 1 <= max_leaves, node.weight * draft.grown.impurity(node)
        if not fits and node.origin in draft.protected:
            raise too_few_leaves(max_leaves)
        after = max(impurity - node.weight * node.split.gain, 0)
        draft.note(node, Pruning(method, impurity, after, "kept" if fits else "cut"))
        if fits:
            n_leaves += len(node.branches) - 1
        else:
            node.as_leaf(Stop.PRUNED)


def too_few_leaves(max_leaves: int) -> ValueError:
    return ValueError(f"the chosen splits need more leaves than max_leaf_nodes={max_leaves} allows")


@dataclass
class SizeScores:
    """How trees of each size did on rows that they were not grown on. Lower is better."""

    leaves: Array  # (sizes,), from the smallest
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

    @property
    def picked(self) -> int:
        """The position of the smallest tree within one standard error of the best (Breiman and others, 1984)."""
        mean = self.mean
        best = mean.argmin()
        return int((mean <= (mean[best] + self.standard_error[best]) * (1 + TIE)).argmax())


def prune_cross_validation(draft: Draft, training: Training) -> None:
    scores = cross_validated_sizes(draft.grown, training)
    _keep_best_first(draft, scores.leaves.item(scores.picked), "cross_validation")


def cross_validated_sizes(grown: Tree, training: Training) -> SizeScores:
    """Sizes are judged by cost where there are class weights, and otherwise by the Brier score or squared error."""
    folds = [(tree, fold.validation_on(tree)) for fold, tree in zip(training.folds, training.fold_trees)]
    if training.costs is not None:
        for _, validation in folds:
            validation.weights = validation.weights * training.costs[validation.y]
    by_brier = not grown.is_regression and training.params["class_weight"] is None
    return score_sizes(sizes_of(grown), folds, by_brier)


def sizes_of(grown: Tree) -> Array:
    """The number of leaves after each split of best-first growth, beginning with the least that the user allows."""
    protected = grown.protected()
    added = [len(node.branches) - 1 for node in best_first(grown.root, protected)]
    return np.cumsum([1, *added])[len(protected) :]


def score_sizes(leaves: Array, folds: list[tuple[Tree, Validation]], by_brier: bool) -> SizeScores:
    """Cut each fold's unpruned tree back to at most each number of leaves, and score it on that fold's own rows.

    The loss is the Brier score if that is asked for, and otherwise the target's own: errors, or squared errors.
    """
    by_fold, weights = [], np.array([validation.weights.sum() for _, validation in folds])
    for tree, validation in folds:
        as_leaf = _brier_scores(tree, validation).tolist() if by_brier else validation.errors(tree)
        grown = tree.grown or tree  # class weights that came after growing do not change the order
        order = list(best_first(grown.root, grown.protected()))
        changes = [sum([as_leaf[child.number] for child in node.branches]) - as_leaf[node.number] for node in order]
        sizes = np.cumsum([1, *(len(node.branches) - 1 for node in order)])
        by_fold.append(np.cumsum([as_leaf[0], *changes])[sizes.searchsorted(leaves, "right") - 1])
    return SizeScores(leaves, np.maximum(by_fold, 0) / weights[:, None], weights)


def _brier_scores(tree: Tree, validation: Validation) -> Array:
    """Σ (p − truth)² over the classes is Σ p² − 2 p(true class) + 1. It is halved for two classes."""
    shares = probabilities(tree)
    losses = np.square(shares).sum(axis=1, keepdims=True) - 2 * np.pad(shares, ((0, 0), (0, 1))) + 1
    return validation.totals(tree, lambda nodes, y: losses[nodes, y]) / (2 if len(tree.classes) == 2 else 1)


# Cost-complexity pruning (Breiman and others, 1984): minimise training error rate + alpha × leaves.
# For a target of numbers, the error rate is the mean squared error.

_HAIR = 1e-9


class Link(NamedTuple):
    """A split that is cut, with what is left below it, when alpha reaches errors added / leaves saved."""

    alpha: float
    origin: int  # the split's number in the grown tree
    errors_added: float  # as a share of the table's weight
    leaves_saved: int


@dataclass
class PruningPath:
    """From `ccp_alphas[i]` up to the next, the best subtree has `n_leaves[i]` leaves and error rate `errors[i]`."""

    ccp_alphas: Array
    errors: Array
    n_leaves: Array


def prune_cost_complexity(draft: Draft, training: Training) -> None:
    """Keep the smallest subtree of least cost. Costs are recorded in rows: errors + alpha × weight × leaves."""
    alpha, weight = training.params["ccp_alpha"], draft.root.weight
    draft.cut_back("cost_complexity", lambda node: node.summary.loss + alpha * weight)


def weakest_links(root: Node) -> list[Link]:
    """The cuts in the order that a rising alpha makes them, ending with the root.

    A split below that is stronger than the one above it cannot outlast it, so the two go together as one link.
    """
    below: dict[Node, list[tuple[float, Link]]] = {}  # for each subtree, a heap of its links, strongest first
    for node in reversed([node for node in root.subtree() if node.split]):
        links, *smaller = sorted((below.pop(child, []) for child in node.branches), key=len, reverse=True)
        for heap in smaller:
            for entry in heap:
                heappush(links, entry)
        added = node.summary.loss - sum([child.summary.loss for child in node.branches])
        added = added / root.weight if added > TIE * node.summary.loss else 0.0
        saved = len(node.branches) - 1
        while links and links[0][1].alpha >= added / saved * (1 - TIE):
            stronger = heappop(links)[1]
            added, saved = added + stronger.errors_added, saved + stronger.leaves_saved
        heappush(links, (-added / saved, Link(added / saved, node.origin, added, saved)))
        below[node] = links
    return sorted(link for _, link in below.get(root, []))


def pruning_path(root: Node) -> PruningPath:
    """Every subtree that is best for some alpha, from the largest to the root alone."""
    leaves = root.leaves()
    steps = [(0.0, sum([leaf.summary.loss for leaf in leaves]) / root.weight, len(leaves))]
    for link in weakest_links(root):
        alpha, error, n_leaves = steps[-1]
        if link.alpha <= alpha * (1 + TIE):  # links that tie are cut together
            steps.pop()
        else:
            alpha = link.alpha
        steps.append((alpha, error + link.errors_added, n_leaves - link.leaves_saved))
    if steps[0][2] < len(leaves):  # some splits save nothing; but an alpha of 0 would ask for no pruning at all
        steps[0] = (_HAIR * (steps[1][0] if len(steps) > 1 else 1), *steps[0][1:])
    return PruningPath(*map(np.array, zip(*steps)))
