"""Pruning by validation rows, which the tree was not grown on."""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..inputs.table import Table
from ..tree import Tree
from .draft import Draft

_SCRAMBLER = 0x9E3779B97F4A7C15  # 2⁶⁴ over the golden ratio: multiplying by it mixes a number's bits well


@dataclass
class Validation:
    """Each array has an element for each validation row."""

    leaves: Array  # where it ends in the grown tree
    y: Array  # its class; -1 for one that training never saw
    weights: Array  # 0 for a row with no label

    def errors(self, grown: Tree) -> list[float]:
        """For each node, the weight of the rows that reach it and that it would get wrong as a leaf."""
        width = len(grown.classes) + 1
        cell = self.leaves * width + self.y % width  # class -1 lands in the spare last column, which is never right
        counts = np.bincount(cell, self.weights, len(grown.nodes) * width).reshape(-1, width)
        for node in reversed(grown.nodes):
            if node.branches:
                counts[node.number] = counts[node.branches[0].number : node.branches[-1].number + 1].sum(axis=0)
        right = counts[np.arange(len(counts)), [node.label for node in grown.nodes]]
        errors: list[float] = (counts.sum(axis=1) - right).tolist()
        return errors


def prune_reduced_error(draft: Draft, validation: Validation) -> None:
    """Post-pruning (Quinlan, 1987): from the bottom up, keep a subtree only if it makes fewer errors than a leaf."""
    errors = validation.errors(draft.grown)
    draft.cut_back("reduced_error", lambda node: errors[node.origin], TIE * validation.weights.sum())


def prune_early(draft: Draft, validation: Validation) -> None:
    """Pre-pruning: from the top down, split only if the branches, as leaves, make fewer errors than the node.

    A split does not depend on what is grown below it. So stopping on the way down and cutting there afterwards give
    the same tree, and this way what was passed up can be shown.
    """
    errors, nodes = validation.errors(draft.grown), [draft.root]
    for node in nodes:
        if node.split:
            after = sum([errors[child.origin] for child in node.branches])
            draft.decide(node, "early", errors[node.origin], after, TIE * validation.weights.sum())
            nodes += node.branches


def hold_out(table: Table, rows: Array, weights: Array | None, fraction: float) -> Array:
    """True for about that fraction of each class. Chosen by the rows' contents, so that their order does not matter."""
    scramble, y = np.zeros(len(rows), np.uint64), table.y[rows]
    for feature, codes in zip(table.features, table.codes):
        if not feature.identifier:
            # The codes in use become 0, 1, 2, ..., and a missing value stays -1. So a fold holds out the same rows
            # as it would if it were a table of its own.
            codes = codes[rows]
            codes = np.append(np.cumsum(np.bincount(codes + 1)[1:] > 0) - 1, -1)[codes]
            scramble = (scramble ^ (scramble >> 29) ^ codes.astype(np.uint32)) * np.uint64(_SCRAMBLER)
    order = np.lexsort((scramble, y) if weights is None else (weights, scramble, y))
    held = np.empty(len(order), bool)
    held[order] = np.diff((np.arange(len(order) + 1) * fraction).astype(int)) > 0
    if not held.any():
        raise ValueError(f"{len(held)} sample(s) are too few to hold some out for pruning")
    return held
