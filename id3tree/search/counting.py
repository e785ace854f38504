"""Count tables for many candidates at once.

The textbook draws one table for each candidate, with a row for each value and a column for each class. Deep in a tree
most of its cells are zero, so only the others are kept. Each piece of a row gets an integer key,

    | candidate | missing? | value | class |

and a cell is a distinct key with the weight of the pieces that have it. In key order, the tables lie end to end.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array, changes, run_sizes, run_starts, sort_with_order
from ..inputs.table import Table
from ..level import Level


@dataclass(slots=True, eq=False)
class Pieces:
    """The pieces of rows in some consecutive nodes of a level."""

    nodes: Array  # (nodes,): positions in the level
    n_nodes: int  # in the whole level
    sizes: Array  # (nodes,)
    rows: Array  # (pieces,)
    classes: Array  # (pieces,)
    weights: Array | None  # (pieces,): shares of the node's weight, or None if each piece counts 1
    cache: dict[object, Array] = field(default_factory=dict)  # what every block of columns would work out again

    def part(self, nodes: slice, pieces: slice) -> "Pieces":
        weights = None if self.weights is None else self.weights[pieces]
        return Pieces(self.nodes[nodes], self.n_nodes, self.sizes[nodes], self.rows[pieces], self.classes[pieces], weights)


def pieces_of(level: Level) -> Pieces:
    weights = level.weights()
    if weights is not None:  # as shares, so that a heavy node's round-off cannot swamp a light node beside it
        weights = weights / np.add.reduce(level.counts, axis=1).repeat(level.sizes)
    n_nodes = len(level.nodes)
    return Pieces(np.arange(n_nodes), n_nodes, level.sizes, level.rows, level.table.y[level.rows], weights)


@dataclass(slots=True, eq=False)
class Tally:
    """The cells that are not zero, in order of candidate, value and class. Rows with no value are left out."""

    keys: Array  # (cells,)
    weights: Array  # (cells,)
    first_keys: Array  # (cells,): `keys`, except that a cell spanning several values has its first here, its last there
    starts: Array  # (candidates,): each one's first cell
    sizes: Array  # (candidates,)
    candidates: Array  # (candidates,): positions in a flattened (features, nodes) array
    n_nodes: int
    n_classes: int
    class_bits: int
    value_bits: int
    skipped: Array | int = 0  # (candidates,): how many cuts lie inside cells

    def values(self, keys: Array) -> Array:
        return (keys >> self.class_bits) & ((1 << self.value_bits) - 1)

    def classes(self) -> Array:
        return self.keys & ((1 << self.class_bits) - 1)

    def by_class(self) -> tuple[Array, Array]:
        """The order that puts the cells of each (class, candidate) side by side, and where those runs start."""
        order = self.classes().astype(np.uint8 if self.class_bits <= 8 else np.uint16).argsort(kind="stable")
        return order, run_starts(self.keys.take(order) | (((1 << self.value_bits) - 1) << self.class_bits))

    def only(self, features: Array) -> "Tally":
        """Just the tables of the features marked True."""
        kept = features[self.candidates // self.n_nodes]
        cells, sizes = kept.repeat(self.sizes), self.sizes[kept]
        keys, starts = self.keys[cells], sizes.cumsum() - sizes
        candidates, weights = self.candidates[kept], self.weights[cells]
        layout = self.n_nodes, self.n_classes, self.class_bits, self.value_bits
        return Tally(keys, weights, keys, starts, sizes, candidates, *layout)


def count(table: Table, pieces: Pieces, columns: Array, n_values: int, keep: Array | None = None) -> Tally:
    """Tally some columns at some nodes. Given `keep`, hopeless cuts are skipped, except after the pieces it marks."""
    class_bits = (len(table.classes) - 1).bit_length()
    value_bits = (n_values - 1).bit_length() + table.has_missing  # MISSING is all ones, so it sets the extra bit
    shift, n_nodes = value_bits + class_bits, len(pieces.nodes)
    limit = len(columns) * n_nodes << shift
    dtype = np.int32 if limit <= 2**31 else np.int64

    keys = _codes(table, columns, pieces.rows).astype(dtype, copy=False)  # (columns, pieces)
    if table.has_missing:
        keys &= (1 << value_bits) - 1
    keys <<= class_bits
    if (shift, dtype) not in pieces.cache:
        node = np.arange(0, n_nodes << shift, 1 << shift).repeat(pieces.sizes)
        pieces.cache[shift, dtype] = (node + pieces.classes).astype(dtype)
    keys += pieces.cache[shift, dtype]
    if len(columns) > 1:
        keys += np.arange(0, limit, n_nodes << shift, dtype=dtype)[:, None]

    skipped = None
    if limit <= 2 * keys.size + 1024:
        keys, weights = _count_in_bins(keys, pieces.weights)
        first_keys = keys
    else:
        keys, first_keys, weights, skipped = _count_by_sorting(
            keys, limit, pieces, keep, class_bits, shift - table.has_missing
        )
    if table.has_missing:
        known = ((keys & (1 << shift - 1)) == 0).nonzero()[0]
        keys, first_keys, weights = keys.take(known), first_keys.take(known), weights.take(known)

    owner = keys >> shift
    starts = run_starts(owner)
    present = owner.take(starts)
    candidates = (columns[:, None] * pieces.n_nodes + pieces.nodes).take(present)
    sizes = run_sizes(starts, len(keys))
    tally = Tally(keys, weights, first_keys, starts, sizes, candidates, pieces.n_nodes, len(table.classes), class_bits, value_bits)
    return tally if skipped is None else replace(tally, skipped=skipped.take(present))


def _codes(table: Table, columns: Array, rows: Array) -> Array:
    first, last = columns[0], columns[-1]
    if last - first + 1 == len(columns):
        return table.codes[first : last + 1].take(rows, axis=1)
    return table.codes.take(columns[:, None] * len(table.y) + rows)


def _count_in_bins(keys: Array, weights: Array | None) -> tuple[Array, Array]:
    """Where few keys are possible, give each its own counter."""
    if weights is not None:
        weights = weights[None].repeat(len(keys), axis=0).ravel()
    counted = np.bincount(keys.ravel(), weights)
    cells = (counted > 0).nonzero()[0]
    return cells, counted.take(cells)


def _count_by_sorting(
    keys: Array, limit: int, pieces: Pieces, keep: Array | None, class_bits: int, shift: int
) -> tuple[Array, Array, Array, Array | None]:
    """Where many keys are possible, sort them: equal keys end up side by side."""
    if pieces.weights is None:
        keys.sort()
    else:
        keys, order = sort_with_order(keys, limit)
    flat = keys.ravel()
    new, skipped = changes(flat), None
    if keep is not None:
        hopeless = _inside_one_class(flat, class_bits, shift).reshape(keys.shape) & ~keep
        new[1:] &= ~hopeless.ravel()[:-1]
        if "count skipped" in pieces.cache:
            skipped = np.add.reduceat(hopeless, pieces.sizes.cumsum() - pieces.sizes, axis=1, dtype=np.int32)
    starts = new.nonzero()[0]
    sizes = run_sizes(starts, len(flat))
    weights = sizes if pieces.weights is None else np.add.reduceat(pieces.weights.take(order).ravel(), starts)
    first_keys = flat.take(starts)
    return first_keys if keep is None else flat.take(starts + sizes - 1), first_keys, weights, skipped


def _inside_one_class(keys: Array, class_bits: int, shift: int) -> Array:
    """True after each piece that, like the next, is alone with its value, where both have the same class.

    The best cut never lies inside a stretch of one class (Fayyad and Irani, 1992), so such cuts need no score.
    Neighbouring keys differ in exactly the bits that their exclusive or sets.
    """
    difference = keys[1:] ^ keys[:-1]
    new_value = difference >= 1 << class_bits
    inside = np.zeros(len(keys), bool)
    np.equal(difference & ~((1 << shift) - (1 << class_bits)), 0, out=inside[:-1])
    inside[:-1] &= new_value
    inside[1:] &= new_value
    inside[:-2] &= new_value[1:]
    return inside
