"""The count tables of many candidates, one under another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._support.arrays import Array, before_and_after, running_sums, sums_in_runs
from ...growth.settings import ROUND_OFF
from ...information import ENTROPY
from .blocks import ColumnBlock
from .node_blocks import NodeBlock


@dataclass(slots=True, eq=False)
class Layout:
    """Which candidate and which value each line of the tables stands for."""

    node: Array  # (candidates,), within the block of nodes
    column: Array  # (candidates,), within the block of columns
    bounds: Array  # (candidates + 1,): where each one's values begin
    keys: Array  # in order: a value's code, plus its candidate's `key_offsets`
    key_offsets: Array  # (candidates,)
    key_starts: Array | None = None  # (values + 1,): where each value's keys begin; None if each has one key

    def codes(self, values: Array, candidates: Array) -> Array:
        """The codes that the training table has for some values, given the candidate of each."""
        first_key = values if self.key_starts is None else self.key_starts[values]
        codes: Array = self.keys[first_key] - self.key_offsets[candidates]
        return codes

    def codes_around(self, values: Array) -> tuple[Array, Array]:
        """Given a value of each candidate: its code, and that of the next value."""
        next_key = values + 1 if self.key_starts is None else self.key_starts[values + 1]
        lower = self.keys[next_key - 1] - self.key_offsets
        upper = self.keys.take(next_key, mode="clip") - self.key_offsets
        return lower, upper


class CountTables:
    """A candidate's table has a line for each value at its node, in order, with a count for each class.

    So an array of shape (values,) has an element for each line of each table. If some rows have no value, their table
    ends with one more line, whose counts are all zero.

    Whoever makes the tables sets either `counts` or `running_counts`, and the other follows.
    """

    n_skipped: Array | int = 0  # (candidates,): thresholds that are not listed, because they cannot be the best
    running_rows: Array | None = None  # (values + 1,): the rows above each line, if the settings ask for a least number
    _on_each_side: Array | None = None

    def __init__(self, columns: ColumnBlock, nodes: NodeBlock, layout: Layout) -> None:
        self.settings = nodes.settings
        self.columns = columns
        self.nodes = nodes
        self.layout = layout
        self.n_classes = nodes.n_classes  # the most that any of the nodes has
        self.n_table_classes = len(columns.table.classes)
        self.has_missing = columns.has_missing
        self.has_thresholds = columns.has_thresholds
        self.are_all_thresholds = columns.are_all_thresholds
        # Counts are summed as integers, which is exact. They are handed on as floats, but for whole rows under
        # entropy, whose logarithms are looked up.
        self.dtype = np.intp if nodes.counts is None and self.settings.impurity is ENTROPY else np.float64

        # The rest have an element for each candidate.
        self.node = layout.node + nodes.first if nodes.first else layout.node
        self.column = columns.columns[layout.column]
        self.starts = layout.bounds[:-1]  # of its lines
        self.lengths = layout.bounds[1:] - self.starts
        self.n = nodes.n[layout.node]  # the count of the whole node: its rows, or its weight scaled to be exact

    # The counts.

    @cached_property
    def counts(self) -> Array:
        """(classes, values)."""
        return np.diff(self.running_counts).astype(self.dtype, copy=False)

    @cached_property
    def running_counts(self) -> Array:
        """(classes, values + 1): the sum of the counts above each line."""
        return running_sums(self.counts.astype(np.int64, copy=False))

    def counts_of(self, values: Array) -> Array:
        """(classes, those values)."""
        return self.counts.take(values, 1)

    def counts_on_each_side(self, extra: Array | None = None) -> Array:
        """(classes, 2, values): the counts up to each value, and after it; plus any `extra`, (classes, candidates)."""
        if self._on_each_side is None:  # it is asked for twice where missing values may go either way
            self._on_each_side = before_and_after(self.running_counts, self.starts, self.lengths, self.known_counts)
        if extra is None:
            return self._on_each_side
        return np.add(self._on_each_side, extra.repeat(self.lengths, 1)[:, None])

    def node_counts(self) -> Array:
        """(classes, candidates): the counts of all the rows, with a value or not."""
        if not self.has_missing:
            return self.known_counts
        return self.nodes.class_counts.take(self.layout.node, 1)

    @cached_property
    def known_counts(self) -> Array:
        """(classes, candidates): the counts of the rows that have a value."""
        return sums_in_runs(self.running_counts, self.layout.bounds, self.dtype)

    # More about each candidate.

    @property
    def last_lines(self) -> Array:
        return self.layout.bounds[1:] - 1

    @property
    def weight(self) -> Array:
        """The weight of the whole node."""
        return self.nodes.weight.take(self.layout.node)

    @property
    def takes_thresholds(self) -> Array:
        return self.columns.takes_thresholds[self.layout.column]

    def n_values(self) -> Array:
        """The `lengths`, without the line for the rows that have no value."""
        if not self.has_missing:
            return self.lengths
        return np.subtract(self.lengths, ~self.counts_of(self.last_lines).any(axis=0))

    def with_many_categories(self) -> Array:
        """The candidates that have more than two categories, and so could group them in several ways."""
        has_many: Array = (self.n_values() > 2) & ~self.takes_thresholds
        return has_many.nonzero()[0]

    def count_for(self, weight: float) -> Array:
        """The least count that amounts to a weight."""
        return np.multiply(self.n / self.weight, weight * (1 - ROUND_OFF))

    def missing_entropy(self) -> Array:
        """What the rows with no value add to the total entropy of a split's sizes, as one more branch."""
        if not self.has_missing or self.settings.learns_missing:
            return np.zeros(len(self.n))
        known = np.add.reduce(self.known_counts)
        return ENTROPY.total(np.array([known, self.n - known]), self.n)

    # Rows, whatever they weigh.

    def rows_by_value(self) -> Array:
        assert self.running_rows is not None
        return np.diff(self.running_rows)

    def rows_on_each_side(self, with_missing: bool) -> Array | tuple[None, None]:
        """(2, values), if the rows are counted. Those with no value may be added to both sides."""
        if self.running_rows is None:
            return None, None
        with_a_value = sums_in_runs(self.running_rows, self.layout.bounds, float)
        rows = before_and_after(self.running_rows, self.starts, self.lengths, with_a_value)
        if with_missing:
            at_node = np.bincount(self.nodes.node, self.nodes.part)[self.layout.node]
            rows += (at_node - with_a_value).repeat(self.lengths)
        return rows
