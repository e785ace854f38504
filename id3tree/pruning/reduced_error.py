"""Reduced-error pruning: keep a subtree only if it beats a leaf on rows that it was not grown on."""

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..inputs.table import Table
from .draft import Draft


def prune_reduced_error(draft: Draft, leaves: Array, y: Array, weights: Array | None) -> None:
    """Prune by validation rows, given each one's leaf and class. A class of -1 is one that the tree never saw."""
    tree, width = draft.tree, len(draft.tree.classes) + 1
    arrivals = np.bincount(leaves * width + y % width, weights, len(tree.rows) * width).reshape(-1, width)
    counts = tree.summed_up(arrivals.astype(float))
    total = counts.sum(axis=1)
    draft.cut_back("reduced_error", total - counts[np.arange(len(counts)), tree.labels], TIE * total[0])


def hold_out(table: Table, fraction: float) -> Array:
    """True for about that fraction of each class. Chosen by the rows' contents, so that their order does not matter."""
    scramble = np.zeros(len(table.y), np.uint64)
    for codes in table.codes:
        scramble = (scramble ^ (scramble >> 29) ^ codes.astype(np.uint32)) * np.uint64(0x9E3779B97F4A7C15)
    order = np.lexsort((scramble, table.y) if table.weights is None else (table.weights, scramble, table.y))
    held = np.empty(len(order), bool)
    held[order] = np.diff((np.arange(len(order) + 1) * fraction).astype(int)) > 0
    return held
