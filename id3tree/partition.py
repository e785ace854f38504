"""Carry out the chosen splits: send each row down its branch."""

import numpy as np

from .arrays import Array, first_best_in_runs, look_up, places_in_runs, run_sizes, run_starts, sort_with_order
from .information import TIE
from .inputs.columns import MISSING
from .inputs.table import Table
from .level import Level, piece_weights
from .record import Record
from .search.selection import Splits

# Pieces would multiply at every depth, so one smaller than this is not divided again: it takes the heaviest branch.
SLIVER = 0.5


def partition(table: Table, level: Level, splits: Splits, record: Record) -> Level:
    """Split every node of a level. Return the children as the next level."""
    n_nodes, width = len(level.nodes), table.most_branches
    if not n_nodes:
        return level
    codes = table.codes.take((splits.columns * len(table.y)).repeat(level.sizes) + level.rows)
    firsts = np.arange(0, n_nodes * width, width)
    keys, merged = _branch_keys(table, level, splits, codes, firsts)

    # Sorting by (node, branch) puts each child's pieces side by side. Those with no value go last.
    n_known = len(keys)
    if table.has_missing:
        missing = (codes == MISSING).nonzero()[0]
        keys[missing] = n_nodes * width
        n_known -= len(missing)
    keys, order = sort_with_order(keys, n_nodes * width + 1)
    rows, fractions = level.rows[order], None if level.fractions is None else level.fractions[order]
    starts = run_starts(keys[:n_known])
    sizes, keys = run_sizes(starts, n_known), keys[starts]
    eldest = keys.searchsorted(firsts)  # each node's first child
    fan_out = run_sizes(eldest, len(keys))

    lower = np.maximum.reduceat(codes[order], starts)[eldest]  # the greatest value left of each cut
    children = record.add_splits(level, splits.columns, lower, splits.upper, fan_out)
    if table.has_categories:
        by_category = (splits.upper == 0).repeat(fan_out)
        record.add_categories(children[by_category], keys[by_category] % width)
    if merged is not None:
        record.add_categories(children[keys.searchsorted(merged[1])], merged[0] % width)

    if n_known < len(rows):
        weights = piece_weights(table, rows, fractions)
        weight = sizes if weights is None else np.add.reduceat(weights[:n_known], starts)
        node = np.add.accumulate(level.sizes).searchsorted(missing, "right")
        sizes, rows, fractions = _share_out(sizes, rows, fractions, weight, eldest, fan_out, node)
    return Level.of(table, level.depth + 1, children, sizes, rows, fractions)


def _branch_keys(
    table: Table, level: Level, splits: Splits, codes: Array, firsts: Array
) -> tuple[Array, tuple[Array, Array] | None]:
    """For each piece, its node's first key plus its branch: the side of the cut, or the category.

    A group goes by its first category. Also return the keys of the other categories, and of their groups.
    """
    keys, upper = firsts.repeat(level.sizes), splits.upper.repeat(level.sizes)
    keys += np.where(upper, codes >= upper, codes) if table.has_categories else codes >= upper
    if splits.merges is None or not splits.merges.size:
        return keys, None
    node, code, leader = splits.merges
    own, shared = firsts[node] + code, firsts[node] + leader
    order = own.argsort()
    return look_up(own[order], shared[order], keys, keys), (own, shared)


def _share_out(
    sizes: Array, rows: Array, fractions: Array | None, weight: Array, eldest: Array, fan_out: Array, node: Array
) -> tuple[Array, Array, Array]:
    """C4.5's rule: a piece with no value goes down every branch, in proportion to the known `weight` there.

    Those pieces come last in `rows`, and `node` says where each of them is.
    """
    n_known = len(rows) - len(node)
    fractions = np.ones(len(rows)) if fractions is None else fractions
    share = weight / np.add.reduceat(weight, eldest).repeat(fan_out)
    heaviest = first_best_in_runs(share, eldest, fan_out, TIE)
    divided = fractions[n_known:] >= SLIVER - TIE
    copies = np.where(divided, fan_out[node], 1)
    child = np.where(divided, eldest[node], heaviest[node]).repeat(copies) + places_in_runs(copies)
    parts = fractions[n_known:].repeat(copies) * np.where(divided.repeat(copies), share[child], 1.0)
    order = sort_with_order(np.concatenate([np.arange(len(sizes)).repeat(sizes), child]), len(sizes))[1]
    rows = np.concatenate([rows[:n_known], rows[n_known:].repeat(copies)])
    fractions = np.concatenate([fractions[:n_known], parts])
    return sizes + np.bincount(child, minlength=len(sizes)), rows[order], fractions[order]
