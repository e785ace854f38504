"""What the search works with: count tables, which the folder `counting` makes, and the scores that it finds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array, before_and_after
from ..growth.rows import Batch
from ..growth.settings import ROUND_OFF, Settings
from ..information import ENTROPY


class CountTables(ABC):
    """The count tables of many candidates, one under another. A table lists the values at its node, in order.

    So an array of shape (values,) has an element for each value of each table. If some rows have no value, their
    table ends with one more element, whose counts are all zero. Every impurity here is a total, n I.
    """

    settings: Settings
    node: Array  # (candidates,)
    column: Array  # (candidates,)
    starts: Array  # (candidates,): where each one's values begin
    ends: Array  # (candidates,): where they end
    sizes: Array  # (candidates,): how many there are
    bounds: Array  # the `starts`, and then the last of the `ends`
    n: Array  # (candidates,): the count of the whole node. It is the weight, scaled so that it adds up exactly
    n_classes: int  # the most that any of the nodes has
    n_table_classes: int  # of the whole training table
    takes_thresholds: Array | bool  # (candidates,), or one answer for all
    has_missing: bool
    running_rows: Array | None  # (values + 1,): the rows before each value, if the settings set a least number
    unlisted: Array | int = 0  # (candidates,): thresholds that were passed over, because they cannot be the best

    @property
    @abstractmethod
    def weight(self) -> Array:
        """(candidates,): the weight of the whole node."""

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
    def by_threshold(self) -> tuple[Array, Array]:
        """For a threshold after each value: (2, values), the count on each side; and the impurity left on both."""

    @abstractmethod
    def codes(self, values: Array, candidates: Array) -> Array:
        """The codes that the training table has for some values, given the candidate of each."""

    @abstractmethod
    def codes_around(self, values: Array) -> tuple[Array, Array]:
        """Given a value of each candidate: its code, and that of the next value."""

    def n_values(self) -> Array:
        """(candidates,): the `sizes`, without the element for rows that have no value."""
        n_values: Array = self.sizes - (self.has_missing and ~self.counts_of(self.ends - 1).any(axis=0))
        return n_values

    def missing_entropy(self) -> Array:
        """(candidates,): what the rows with no value add to the total entropy of a split's sizes, as one more part."""
        if not self.has_missing:
            return np.zeros(len(self.n))
        known = np.add.reduce(self.known_counts())
        return ENTROPY.total(np.array([known, self.n - known]), n=self.n)

    def count_for(self, weight: float) -> Array:
        """(candidates,): the least count that amounts to a weight."""
        count: Array = self.n / self.weight * (weight * (1 - ROUND_OFF))
        return count

    def merges(self, values: Array, candidates: Array, group: Array, most_groups: int) -> Array:
        """As `BestSplits` holds them, given each value's candidate and its group within that candidate."""
        codes, group = self.codes(values, candidates), candidates * most_groups + group
        first = np.empty(len(self.starts) * most_groups, np.intp)
        first[group[::-1]] = codes[::-1]  # written last to first, so that each group is left with its first code
        merges: Array = np.array([candidates, codes, first[group]]).compress(first[group] != codes, axis=1)
        return merges

    def rows_by_value(self) -> Array:
        assert self.running_rows is not None
        return np.diff(self.running_rows)

    def rows_by_threshold(self) -> Array:
        assert self.running_rows is not None
        return before_and_after(self.running_rows, self.bounds, self.sizes, float)


@dataclass(slots=True, eq=False)
class BestSplits:
    """The best split of each table. Every array but `merges` is (candidates,)."""

    remainder: Array  # the total impurity left in the branches; inf where no split is allowed
    split_entropy: Array | None  # the total entropy of the branches' sizes, if the criterion needs it
    choice_bits: Array | None = None  # log₂ of the number of thresholds or groupings that it was picked from
    around: tuple[Array, Array] | None = None  # the codes on either side of its threshold; (0, 0) for categories
    merges: Array | None = None  # (3, n): a candidate, a category, and the first category on the same branch


class Scores:
    """Each feature's best split of each node. The arrays are (features, nodes)."""

    def __init__(self, batch: Batch) -> None:
        settings, shape = batch.settings, (len(batch.table.features), len(batch.counts))
        self.gain = np.empty(shape)  # per row; -inf where the feature offers no split
        self.gain.fill(-np.inf)
        self.split_information = np.zeros(shape) if settings.by_ratio else None
        self.penalty = np.zeros(shape) if settings.choice_penalty else None  # what has been taken off the gain
        self.lower = np.zeros(shape, np.intp)  # the codes of the values on either side of a threshold
        self.upper = np.zeros(shape, np.intp)  # 0 where there is no threshold
        self.merges: list[Array] = []  # each (4, n): feature, node, category, first on its branch

    def record(self, tables: CountTables, best: BestSplits, gain: Array, penalty: Array | None) -> None:
        at = tables.column * self.gain.shape[1] + tables.node  # each candidate's place in the flattened scores
        self.gain.ravel()[at] = gain
        if self.penalty is not None and penalty is not None:
            self.penalty.ravel()[at] = penalty
        if self.split_information is not None and best.split_entropy is not None:
            self.split_information.ravel()[at] = (best.split_entropy + tables.missing_entropy()) / tables.n
        if best.around is not None:
            self.lower.ravel()[at], self.upper.ravel()[at] = best.around
        if best.merges is not None:
            candidate, category, first = best.merges
            self.merges.append(np.array([tables.column[candidate], tables.node[candidate], category, first]))
