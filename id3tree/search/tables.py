"""What the search works with: count tables, which `counting` makes, and the scores that it finds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._support.arrays import Array, add_up, before_and_after, running_sums
from ..growth.rows import Batch
from ..growth.settings import ROUND_OFF
from ..information import ENTROPY
from .counting.blocks import ColumnBlock, NodeBlock


@dataclass(slots=True, eq=False)
class Layout:
    """Which candidate and which value each element of the tables stands for."""

    node: Array  # (candidates,), within the block of nodes
    column: Array  # (candidates,), within the block of columns
    bounds: Array  # (candidates + 1,): where each one's values begin
    keys: Array  # in order: a value's code, plus its candidate's `key_offsets`
    key_offsets: Array  # (candidates,)
    key_starts: Array | None = None  # (values + 1,): where each value's keys begin; None if each has one key


class CountTables(ABC):
    """The count tables of many candidates, one under another. A table lists the values at its node, in order.

    So an array of shape (values,) has an element for each value of each table. If some rows have no value, their
    table ends with one more element, whose counts are all zero. Every impurity here is a total, n I.
    """

    unlisted: Array | int = 0  # (candidates,): thresholds that were passed over, because they cannot be the best

    def __init__(self, columns: ColumnBlock, nodes: NodeBlock, layout: Layout, running_rows: Array | None) -> None:
        """`running_rows` is (values + 1,): the rows before each value, if the settings ask for a least number."""
        self.settings = nodes.settings
        self.nodes = nodes
        self.layout = layout
        self.running_rows = running_rows
        self.n_classes = nodes.n_classes  # the most that any of the nodes has
        self.n_table_classes = len(columns.table.classes)
        self.has_missing = columns.has_missing
        # Weights are summed as integers, which is exact, and handed on as floats, which can be squared.
        self.dtype = np.intp if nodes.counts is None else np.float64

        # The rest have an element for each candidate.
        self.node = layout.node + nodes.first if nodes.first else layout.node
        self.column = columns.columns[layout.column]
        self.bounds = layout.bounds
        self.starts = layout.bounds[:-1]
        self.ends = layout.bounds[1:]  # of its values
        self.sizes = self.ends - self.starts
        self.n = nodes.n[layout.node]  # the count of the whole node: its weight, scaled so that it adds up exactly
        numeric = columns.takes_thresholds  # or one answer for all
        self.takes_thresholds = numeric if isinstance(numeric, bool) else numeric[layout.column]

    @property
    def weight(self) -> Array:
        """(candidates,): the weight of the whole node."""
        return self.nodes.weight[self.layout.node]

    @abstractmethod
    def known_counts(self) -> Array:
        """(classes, candidates): the counts of the rows that have a value."""

    @abstractmethod
    def counts_of(self, values: Array) -> Array:
        """(classes, those values)."""

    @abstractmethod
    def by_value(self) -> tuple[Array, Array]:
        """(values,) twice: the count of each value, and the impurity of its classes."""

    @abstractmethod
    def by_threshold(self, extra: Array | None = None) -> tuple[Array, Array]:
        """(2, values) twice: for a threshold after each value, the count on each side and the impurity there.

        `extra` is (classes, candidates): counts to add to both sides.
        """

    def node_counts(self) -> Array:
        """(classes, candidates): the counts of all the rows, with a value or not."""
        return self.nodes.class_counts.take(self.layout.node, 1)

    def codes(self, values: Array, candidates: Array) -> Array:
        """The codes that the training table has for some values, given the candidate of each."""
        keys = self.layout.keys
        starts = self.layout.key_starts
        return keys[values if starts is None else starts[values]] - self.layout.key_offsets[candidates]

    def codes_around(self, values: Array) -> tuple[Array, Array]:
        """Given a value of each candidate: its code, and that of the next value."""
        keys = self.layout.keys
        starts = self.layout.key_starts
        offsets = self.layout.key_offsets
        after = values + 1 if starts is None else starts[values + 1]
        return keys[after - 1] - offsets, keys.take(after, mode="clip") - offsets

    def n_values(self) -> Array:
        """(candidates,): the `sizes`, without the element for rows that have no value."""
        return np.asarray(self.sizes - (self.has_missing and ~self.counts_of(self.ends - 1).any(axis=0)))

    def missing_entropy(self) -> Array:
        """(candidates,): what the rows with no value add to the total entropy of a split's sizes, as one more part."""
        if not self.has_missing or self.settings.learns_missing:
            return np.zeros(len(self.n))
        known = np.add.reduce(self.known_counts())
        return ENTROPY.total(np.array([known, self.n - known]), n=self.n)

    def count_for(self, weight: float) -> Array:
        """(candidates,): the least count that amounts to a weight."""
        return np.asarray(self.n / self.weight * (weight * (1 - ROUND_OFF)))

    def merges(self, values: Array, candidates: Array, group: Array, most_groups: int) -> Array:
        """As `BestSplits` holds them, given each value's candidate and its group within that candidate."""
        codes = self.codes(values, candidates)
        group = candidates * most_groups + group
        first = np.empty(len(self.starts) * most_groups, np.intp)
        first[group[::-1]] = codes[::-1]  # written last to first, so that each group is left with its first code
        return np.array([candidates, codes, first[group]]).compress(first[group] != codes, axis=1)

    def rows_by_value(self) -> Array:
        assert self.running_rows is not None
        return np.diff(self.running_rows)

    def rows_by_threshold(self, with_missing: bool = False) -> Array | None:
        """(2, values): the rows on each side, if they are counted; or on each side with those that have no value."""
        if self.running_rows is None:
            return None
        rows = before_and_after(self.running_rows, self.bounds, self.sizes, float)
        if with_missing:
            at_node = np.bincount(self.nodes.node, self.nodes.part)[self.layout.node]
            rows += (at_node - np.diff(self.running_rows[self.bounds])).repeat(self.sizes)
        return rows


class DenseTables(CountTables):
    """Every cell, as the textbook draws them. Give either the `cells` or their `running` sums; the other follows."""

    @cached_property
    def cells(self) -> Array:
        """(classes, values)."""
        return np.diff(self.running).astype(self.dtype, copy=False)

    @cached_property
    def running(self) -> Array:
        """(classes, values + 1): the counts above each value."""
        return running_sums(self.cells.astype(np.int64, copy=False))

    @cached_property
    def on_each_side(self) -> Array:
        """(classes, 2, values): the counts up to each value, and after it."""
        return before_and_after(self.running, self.bounds, self.sizes, self.dtype)

    def known_counts(self) -> Array:
        if "cells" in vars(self):
            return np.add.reduceat(self.cells, self.starts, axis=1)
        at_bounds = self.running.take(self.bounds, 1)
        return (at_bounds[:, 1:] - at_bounds[:, :-1]).astype(self.dtype, copy=False)

    def counts_of(self, values: Array) -> Array:
        return self.cells.take(values, 1)

    def by_value(self) -> tuple[Array, Array]:
        counts = add_up(self.cells)
        return counts, self.settings.impurity.total(self.cells, n=counts)

    def by_threshold(self, extra: Array | None = None) -> tuple[Array, Array]:
        table = self.on_each_side if extra is None else self.on_each_side + extra.repeat(self.sizes, 1)[:, None]
        sides = add_up(table)
        return sides, self.settings.impurity.total(table, n=sides)


@dataclass(slots=True, eq=False)
class BestSplits:
    """The best split of each table. Every array but `merges` is (candidates,)."""

    remainder: Array  # the total impurity left in the branches; inf where no split is allowed
    split_entropy: Array | None  # the total entropy of the branches' sizes, if the criterion needs it
    choice_bits: Array | None = None  # log₂ of the number of thresholds or groupings that it was picked from
    around: tuple[Array, Array] | None = None  # the codes on either side of its threshold; (0, 0) for categories
    missing_side: Array | None = None  # the branch learned for the rows with no value; -1 if there are none
    merges: Array | None = None  # (3, n): a candidate, a category, and the first category on the same branch


class Scores:
    """Each feature's best split of each node. The arrays are (features, nodes)."""

    def __init__(self, batch: Batch) -> None:
        settings = batch.settings
        shape = (len(batch.table.features), len(batch.counts))
        self.gain = np.empty(shape)  # per row; -inf where the feature offers no split
        self.gain.fill(-np.inf)
        self.split_information = np.zeros(shape) if settings.by_ratio else None
        self.penalty = np.zeros(shape) if settings.choice_penalty else None  # what has been taken off the gain
        self.lower = np.zeros(shape, np.intp)  # the codes of the values on either side of a threshold
        self.upper = np.zeros(shape, np.intp)  # 0 where there is no threshold
        self.choice_bits = np.zeros(shape) if settings.choice_penalty else None  # and what that was for
        self.missing_side = np.full(shape, -1) if settings.learns_missing and batch.table.has_missing else None
        self.unit = batch.as_two_classes()[1]  # of the gains: 1 for classes, and a variance for numbers
        self.merges: list[Array] = []  # each (4, n): feature, node, category, first on its branch

    def record(self, tables: CountTables, best: BestSplits, gain: Array, penalty: Array | None) -> None:
        at = tables.column * self.gain.shape[1] + tables.node  # each candidate's place in the flattened scores
        self.gain.put(at, gain)
        if self.penalty is not None and self.choice_bits is not None and penalty is not None:
            self.penalty.ravel()[at] = penalty
            self.choice_bits.ravel()[at] = best.choice_bits
        if self.missing_side is not None and best.missing_side is not None:
            self.missing_side.ravel()[at] = best.missing_side
        if self.split_information is not None and best.split_entropy is not None:
            self.split_information.ravel()[at] = (best.split_entropy + tables.missing_entropy()) / tables.n
        if best.around is not None:
            self.lower.put(at, best.around[0])
            self.upper.put(at, best.around[1])
        if best.merges is not None:
            candidate, category, first = best.merges
            self.merges.append(np.array([tables.column[candidate], tables.node[candidate], category, first]))
