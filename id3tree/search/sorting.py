"""Count tables by sorting.

A key's bits are, from the highest: | node | value | class |. So in key order the tables lie end to end, each sorted by
value, and a new line begins wherever the bits above the class change.
"""

from collections.abc import Iterator

import numpy as np

from .._support.arrays import BLOCK, Array, running_sums, sort_with_order
from ..settings import Settings
from .bands import Band
from .pieces import Pieces
from .sparse import SparseTables
from .stretches import far_from_ends, inside_one_class
from .tables import CountTables, Lines, WholeTables

_WORTH_SKIPPING = 2000  # keys


def count_by_sorting(band: Band, pieces: Pieces, settings: Settings, every_cut: bool) -> Iterator[CountTables]:
    sizes = pieces.count if pieces.counts is None else np.bincount(pieces.node)
    step = max(1, 2 * BLOCK // len(pieces.rows))
    for block, keys, counts in _sorted_keys(band, pieces, step):
        column, node = np.divmod(np.arange(len(keys) * len(sizes)), len(sizes))
        firsts = running_sums(sizes[node])  # each candidate's first key
        values, classes = keys.ravel() >> band.class_bits, keys.ravel() & (1 << band.class_bits) - 1
        if band.has_missing and (counts is not None or settings.min_branch):
            counts = (classes < pieces.n_classes) * (1 if counts is None else counts)
        new_line = np.empty(keys.size + 1, bool)
        np.not_equal(values[1:], values[:-1], out=new_line[1:-1])
        new_line[firsts] = True

        skipped = None
        if keys.size > _WORTH_SKIPPING and not (band.any_categorical or every_cut):
            hopeless = inside_one_class(new_line, classes, firsts)
            if settings.min_branch:  # it may forbid a stretch's end, so the cuts near the node's ends must stay
                margin = max(settings.min_branch, settings.most_for_a_side) / pieces.weight
                hopeless &= far_from_ends(counts, firsts, (np.minimum(margin, 1) * pieces.count)[node])
                skipped = np.add.reduceat(hopeless, firsts[:-1], dtype=np.int32)
            new_line[:-1] ^= hopeless
        edges = new_line.nonzero()[0]

        origins, bounds = node << band.value_bits, edges.searchsorted(firsts)
        lines = Lines(node, band.columns[block][column], bounds, values, origins, edges, skipped)
        if _many_classes(pieces.n_classes, keys.size, len(edges)):
            yield SparseTables(lines, pieces, classes.reshape(keys.shape), counts, band.has_missing)
        else:
            yield WholeTables(lines, pieces, _running_classes(classes, counts, edges, pieces, band.has_missing))


def _sorted_keys(band: Band, pieces: Pieces, step: int) -> Iterator[tuple[slice, Array, Array | None]]:
    """For each `step` columns: their (columns, pieces) keys, each column's in order, and the count of each key."""
    bits = band.value_bits + band.class_bits
    limit = len(pieces.count) << bits
    node_and_class = (pieces.node << bits | pieces.y).astype(np.int32 if limit < 2**31 else np.int64)
    counts = None if pieces.counts is None else pieces.counts.astype(np.int64)
    rows = pieces.rows
    if band.place is not None:  # memory is read fastest in the order that it is stored
        rows, order = sort_with_order(band.place[rows], len(band.place))
        node_and_class, counts = node_and_class[order], None if counts is None else counts[order]
    for block in (slice(first, first + step) for first in range(0, len(band.columns), step)):
        keys = band.keys[block].take(rows, axis=1, mode="wrap").astype(node_and_class.dtype, copy=False)
        keys |= node_and_class
        if counts is None:
            keys.sort()
            yield block, keys, None
        else:
            keys, order = sort_with_order(keys, limit)
            yield block, keys, counts.take(order.ravel(), mode="wrap")


def _many_classes(n_classes: int, n_keys: int, n_lines: int) -> bool:
    """Whether whole tables, which take a pass over the keys and lines for each class, would be the slower."""
    return n_classes * (n_keys + 4 * n_lines) > 6 * (n_keys + n_lines) + 30_000


def _running_classes(classes: Array, counts: Array | None, edges: Array, pieces: Pieces, has_missing: bool) -> Array:
    """(classes, edges): the count of each class before each line. The first class is all that the others are not."""
    running = np.empty((pieces.n_classes, len(edges)), np.int64)
    if counts is not None:
        running[0] = running_sums(counts).take(edges, mode="wrap")
    else:
        running[0] = running_sums(classes < pieces.n_classes, np.int32).take(edges) if has_missing else edges
    for label in range(1, pieces.n_classes):
        is_label = classes if pieces.n_classes == 2 and not has_missing else classes == label
        sums = running_sums(is_label, np.int32) if counts is None else running_sums(counts * is_label)
        running[label] = sums.take(edges, mode="wrap")
        running[0] -= running[label]
    return running
