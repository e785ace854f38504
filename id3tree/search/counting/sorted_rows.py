"""The rows of many candidates, each sorted by its own feature."""

from dataclasses import dataclass

import numpy as np

from ..._support.arrays import Array, running_sums


@dataclass(slots=True, eq=False)
class SortedRows:
    """The candidates lie end to end, so a row of the table is here once for each column."""

    node: Array  # (candidates,)
    column: Array  # (candidates,)
    bounds: Array  # (candidates + 1,): where each one's rows begin
    values: Array  # (rows,): the bits of the node and the value
    classes: Array  # (rows,): past the last class for a row with no value
    # (rows,), or None if each row with a value counts 1. For numbers it is (2, rows): the counts as low and as high.
    counts: Array | None = None
    parts: Array | None = None
    is_known: Array | None = None  # (rows,): whether it has a value; None if all do

    def discount_missing(self, is_known: Array, needs_counts: bool) -> None:
        """A row with no value counts nothing."""
        self.is_known = is_known
        if self.counts is not None:
            self.counts = self.counts * is_known
        elif needs_counts:
            self.counts = is_known.astype(np.int64)

    def running_count(self, positions: Array) -> Array:
        """The sum of the counts before each of these positions."""
        if self.counts is not None:
            return running_sums(self.counts).take(positions, -1, mode="wrap")
        if self.is_known is not None:
            return running_sums(self.is_known, np.int32).take(positions)
        return positions

    def running_rows(self, positions: Array) -> Array:
        """The rows with a value before each of these positions, whatever they weigh."""
        rows = self.parts
        if self.is_known is not None:
            rows = self.is_known if rows is None else rows * self.is_known
        return positions if rows is None else running_sums(rows, float).take(positions)
