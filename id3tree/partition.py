"""Carry out the chosen splits: send each row down its branch."""

import numpy as np

from ._support.arrays import Array, distinct, first_best_in_runs, places_in_runs
from .information import TIE
from .inputs.columns import MISSING
from .inputs.table import Table
from .level import Level, piece_weights
from .record import Record
from .search.selection import Splits
from .settings import Settings

# Where sharing out would copy a node's rows more than this many times over, they take the heaviest branch instead.
MOST_COPIES = 10


def smallest_to_divide(table: Table, settings: Settings) -> float:
    """Pieces multiply at every depth, so a smaller one than this takes the heaviest branch instead.

    C4.5 stops early enough to follow a hundredth of a row. ID3 does so only on a table that might be worked by hand.
    """
    return 0.01 if settings.c45 or table.is_small else 1.0


def is_shared(known_share: Array, n_branches: Array | int) -> Array:
    """Whether a split's rows with no value are few enough to go down every branch."""
    shared: Array = (1 - known_share) * n_branches <= MOST_COPIES + 1e-9
    return shared


def partition(table: Table, level: Level, splits: Splits, record: Record) -> Level:
    """Split every node of a level. Return the children as the next level."""
    n_nodes, width = len(level.nodes), table.most_branches
    if not n_nodes:
        return level
    rows, node, fractions = level.rows, level.node, level.fractions
    codes = table.codes.take((splits.columns * len(table.y))[node] + rows)
    unknown = (codes == MISSING).nonzero()[0] if table.has_missing else rows[:0]

    upper, child = splits.upper[node], node * width
    if not table.has_categories:
        child += codes >= upper
        fan_out = np.array(2).repeat(n_nodes)
        children = record.add_splits(level, splits, fan_out)
    else:  # a branch is a side of the cut or a category, and only those that some piece takes become children
        child += np.where(upper, codes >= upper, codes)
        child[unknown] = child.item(codes.argmax())  # for now a known piece's branch, so that they open no new one
        branches, child = distinct(child, n_nodes * width)
        firsts, leads_to = branches, np.arange(len(branches))
        if splits.merges is not None:
            firsts, leads_to = _groups(branches, splits.merges, width)
            child = leads_to[child]
        fan_out = np.bincount(firsts // width)
        children = record.add_splits(level, splits, fan_out)
        record.add_branches(children[leads_to], branches % width)

    if len(unknown):
        rows, child, fractions = _share_out(table, record.settings, level, child, unknown, fan_out)
    return Level.of(table, level.depth + 1, children, rows, child, fractions)


def _groups(branches: Array, merges: Array, width: int) -> tuple[Array, Array]:
    """Where categories share a child: the first branch of each child, and the child of each branch."""
    node, category, first = merges
    firsts = branches.copy()
    firsts[branches.searchsorted(node * width + category)] += first - category
    return distinct(firsts, branches.item(-1) + 1)


def _share_out(
    table: Table, settings: Settings, level: Level, child: Array, unknown: Array, fan_out: Array
) -> tuple[Array, Array, Array]:
    """C4.5's rule: a piece with no value goes down every branch, in proportion to the known weight there.

    Return the row, the child and the fraction of every piece in the next level.
    """
    fractions = np.ones(len(child)) if level.fractions is None else level.fractions.copy()
    node, parts = level.node[unknown], fractions[unknown]
    fractions[unknown] = 0
    eldest = np.add.accumulate(fan_out) - fan_out
    weight = np.bincount(child, piece_weights(table, level.rows, fractions))
    known = np.add.reduceat(weight, eldest)
    share = weight / known.repeat(fan_out)

    # Each piece itself takes the heaviest branch, and one that is divided sends a copy down each of the others.
    divided = parts >= smallest_to_divide(table, settings) - TIE
    if table.most_branches > MOST_COPIES:
        divided &= is_shared(known / level.counts.sum(axis=1), fan_out)[node]
    child[unknown] = heaviest = first_best_in_runs(share, eldest, fan_out, TIE)[node]
    fractions[unknown] = parts * np.where(divided, share[heaviest], 1.0)
    n_copies = (fan_out[node] - 1) * divided
    others = eldest[node].repeat(n_copies) + places_in_runs(n_copies)
    others += others >= heaviest.repeat(n_copies)
    return (
        np.concatenate([level.rows, level.rows[unknown].repeat(n_copies)]),
        np.concatenate([child, others]),
        np.concatenate([fractions, parts.repeat(n_copies) * share[others]]),
    )
