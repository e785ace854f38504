"""Make the count tables of many candidates at once.

Each piece of a row gets one integer key for each feature,

    | feature and node | missing? | value | class |

and a cell of a table is a distinct key, with the count of the pieces that have it. In key order, the tables lie end
to end, each sorted by value.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..arrays import BLOCK, Array, changes, places_in_runs, run_sizes, sort_with_order
from ..inputs.table import Table
from ..level import Level, piece_weights
from ..settings import Settings
from .tables import CountTables, count_tables

# Weights become whole shares of this much for each node. Their sums are then exact, and in any order the same.
_WHOLE = 2.0**51


class Band:
    """Columns that are counted together, with the low part of their keys: (columns, rows)."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self.columns, self.numeric = np.array(columns), table.numeric[columns]
        n_numeric = np.count_nonzero(self.numeric)
        self.any_numeric, self.any_categorical = n_numeric > 0, n_numeric < len(columns)
        self.has_missing = any(table.features[at].lacks_codes for at in columns)
        self.n_classes = len(table.classes)
        self.class_bits = (self.n_classes - 1).bit_length()
        value_bits = (max(len(table.values[at]) for at in columns) - 1).bit_length() + self.has_missing
        self.bits = value_bits + self.class_bits
        self.keys: Array = table.codes.take(columns, 0).astype(np.int32 if self.bits < 32 else np.int64, copy=False)
        self.keys &= (1 << value_bits) - 1  # MISSING is all ones, so it sets the extra bit
        self.keys <<= self.class_bits
        self.keys |= table.y.astype(self.keys.dtype)


@dataclass(eq=False)
class Pieces:
    """The pieces of rows in some consecutive nodes of a level."""

    nodes: slice
    sizes: Array  # (nodes,)
    count: Array  # (nodes,): the sum of the pieces' counts
    weight: Array  # (nodes,)
    rows: Array  # (pieces,)
    counts: Array | None  # (pieces,), or None if each counts 1
    _node_keys: dict[tuple[int, type], Array] = field(default_factory=dict)
    _depth_in_node: Array | None = None

    @classmethod
    def of(cls, table: Table, level: Level) -> list["Pieces"]:
        """The level in runs of whole nodes that hold about a block of pieces each."""
        counts, count, weight = piece_weights(table, level.rows, level.fractions), level.sizes, level.sizes
        if counts is not None:
            weight = np.add.reduce(level.counts, axis=1)
            counts = np.ceil(counts / weight.repeat(level.sizes) * _WHOLE).astype(np.int64)
            count = np.add.reduceat(counts, level.starts())
        if len(level.rows) <= BLOCK:
            return [cls(slice(0, len(count)), level.sizes, count, weight, level.rows, counts)]
        ends, parts = level.sizes.cumsum(), []
        for first, last in pairwise([0, *(np.diff(ends // BLOCK).nonzero()[0] + 1).tolist(), len(ends)]):
            nodes, at = slice(first, last), slice(ends[first] - level.sizes[first], ends[last - 1])
            part = None if counts is None else counts[at]
            parts.append(cls(nodes, level.sizes[nodes], count[nodes], weight[nodes], level.rows[at], part))
        return parts

    def node_keys(self, bits: int, dtype: type) -> Array:
        if (bits, dtype) not in self._node_keys:
            self._node_keys[bits, dtype] = (np.arange(len(self.sizes), dtype=dtype) << bits).repeat(self.sizes)
        return self._node_keys[bits, dtype]

    def far_from_ends(self, margin: float) -> Array:
        """True where a cut after the piece leaves more than `margin` pieces on each side."""
        if self._depth_in_node is None:
            place = places_in_runs(self.sizes)
            self._depth_in_node = np.minimum(place, self.sizes.repeat(self.sizes) - 2 - place) >= margin
        return self._depth_in_node


def count(band: Band, block: slice, pieces: Pieces, settings: Settings, every_cut: bool = False) -> CountTables:
    """The tables of some of a band's columns at some nodes, column by column."""
    keys = band.keys[block].take(pieces.rows, axis=1, mode="wrap")  # (columns, pieces); "wrap" skips a bounds check
    n_columns, span = len(keys), len(pieces.sizes) << band.bits
    if n_columns * span >= 2**31:
        keys = keys.astype(np.int64, copy=False)
    if len(pieces.sizes) > 1:
        keys += pieces.node_keys(band.bits, keys.dtype.type)

    skipped = None
    if span <= 2 * len(pieces.rows):
        keys, counts = _count_in_bins(keys, span, pieces.counts)
    else:
        if pieces.counts is None:
            keys.sort()
        else:
            keys, order = sort_with_order(keys, span)
        new = changes(keys)
        if keys.size > 4096 and not (band.any_categorical or every_cut):
            skipped = _skip_hopeless_cuts(new, keys, band, pieces, settings)
        if n_columns > 1:
            keys += np.arange(0, n_columns * span, span, dtype=keys.dtype)[:, None]
        starts = new.ravel().nonzero()[0]
        counts = run_sizes(starts, new.size)
        if pieces.counts is not None:  # each cell's count is a difference of running sums, even if those overflow
            counts = np.add.accumulate(pieces.counts.take(order).ravel()).take(starts + counts - 1)
            counts[1:] -= counts[:-1].copy()
        keys = keys.take(starts)
    if band.has_missing:
        counts *= (keys & 1 << band.bits - 1) == 0
    node = np.arange(n_columns * len(pieces.sizes)) % len(pieces.sizes)
    return count_tables(keys, counts, band.n_classes, band.bits, pieces.count[node], pieces.weight[node], skipped)


def _count_in_bins(keys: Array, span: int, counts: Array | None) -> tuple[Array, Array]:
    """Where few keys are possible, giving each its own counter is quicker than sorting."""
    weights = None if counts is None else counts.astype(float)
    if keys.shape[1] > 2000:
        counted = np.concatenate([np.bincount(column, weights, span) for column in keys])
    else:
        weights = None if weights is None else weights[None].repeat(len(keys), axis=0).ravel()
        counted = np.bincount((keys + np.arange(0, len(keys) * span, span)[:, None]).ravel(), weights)
    cells = (counted > 0).nonzero()[0]
    return cells, counted.take(cells).astype(np.int64, copy=False)


def _skip_hopeless_cuts(new: Array, keys: Array, band: Band, pieces: Pieces, settings: Settings) -> Array | None:
    """Join neighbouring cells, in `new`, where each is alone with its value and both have the same class.

    The best cut never lies inside a stretch of one class (Fayyad and Irani, 1992), unless `min_branch` forbids the
    stretch's end. If it might, keep the cuts near the ends, and return how many were skipped for each candidate.
    """
    if settings.min_branch and (band.has_missing or pieces.counts is not None):
        return None
    difference: Array = keys[:, 1:] ^ keys[:, :-1]  # the bits in which neighbours differ
    new_value = difference >= 1 << band.class_bits
    difference &= ~((1 << band.bits - band.has_missing) - (1 << band.class_bits))  # now all but the value's
    hopeless = difference == 0
    hopeless &= new_value
    hopeless[:, 1:] &= new_value[:, :-1]
    hopeless[:, :-1] &= new_value[:, 1:]
    if settings.min_branch:
        hopeless &= pieces.far_from_ends(max(settings.min_branch, settings.most_for_a_side))[:-1]
    new[:, 1:] ^= hopeless
    if not settings.c45:
        return None
    return np.add.reduceat(hopeless, pieces.sizes.cumsum() - pieces.sizes, axis=1, dtype=np.int32).ravel()
