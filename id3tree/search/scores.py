"""Where the search keeps what it finds."""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array, places_in_runs
from ..growth.rows import Batch
from .counting.tables import CountTables, Layout

NOT_LEARNED = -1  # in place of the branch for missing values, where no row had one


@dataclass(slots=True, eq=False)
class BestSplits:
    """The best split of each of some count tables. Every array but the last is (candidates,)."""

    remainder: Array  # the total impurity left in the branches; inf where no split is allowed
    split_entropy: Array | None = None  # the total entropy of the branches' sizes, if the criterion needs it
    choice_bits: Array | None = None  # log₂ of the number of thresholds or groupings that it was picked from
    penalty: Array | None = None  # what has been taken off the gain for that
    lower: Array | None = None  # the code of the value below its threshold,
    upper: Array | None = None  # and of the value above
    missing_side: Array | None = None  # the branch learned for the rows with no value
    branch_of_value: Array | None = None  # (values,): each category's branch; None if each has its own

    def regroup(self, tables: CountTables, values: Array, branches: Array) -> None:
        """Let some categories share their branches."""
        if self.branch_of_value is None:
            self.branch_of_value = places_in_runs(tables.lengths)
        self.branch_of_value[values] = branches

    def take_thresholds(self, thresholds: "BestSplits", is_numeric: Array) -> None:
        """Replace the splits of the candidates that are numbers."""
        np.copyto(self.remainder, thresholds.remainder, where=is_numeric)
        if self.split_entropy is not None and thresholds.split_entropy is not None:
            np.copyto(self.split_entropy, thresholds.split_entropy, where=is_numeric)
        if thresholds.choice_bits is not None:
            of_categories = 0 if self.choice_bits is None else self.choice_bits
            self.choice_bits = np.where(is_numeric, thresholds.choice_bits, of_categories)
        self.lower = thresholds.lower
        self.upper = thresholds.upper
        self.missing_side = thresholds.missing_side


@dataclass(slots=True, eq=False)
class Categories:
    """What is kept of some count tables, to list the categories and their branches if one of them wins."""

    node: Array  # (candidates,)
    column: Array
    n_values: Array
    layout: Layout
    branch_of_value: Array | None


class Scores:
    """Each feature's best split of each node. The arrays are (features, nodes), and mean what they do above."""

    def __init__(self, batch: Batch) -> None:
        settings = batch.settings
        shape = (len(batch.table.features), batch.n_nodes)
        self.gain = np.empty(shape)
        self.gain.fill(-np.inf)
        self.split_information = np.zeros(shape) if settings.by_ratio else None
        self.penalty = np.zeros(shape) if settings.choice_penalty else None
        self.choice_bits = np.zeros(shape) if settings.choice_penalty else None
        self.lower = np.zeros(shape, np.intp)
        self.upper = np.zeros(shape, np.intp)
        self.missing_side = np.full(shape, NOT_LEARNED) if settings.learns_missing and batch.table.has_missing else None
        self.categories: list[Categories] = []
        # What a gain of 1 in the search stands for at each node. For a target of numbers, it is a variance.
        self.unit: Array | float = 1.0 if len(batch.table.classes) else np.ones(batch.n_nodes)

    def record(self, tables: CountTables, best: BestSplits, gain: Array) -> None:
        at = tables.column * self.gain.shape[1] + tables.node  # each candidate's place in the flattened scores
        penalty = best.penalty
        if isinstance(self.unit, np.ndarray) and tables.nodes.unit is not None:
            unit = tables.nodes.unit.take(tables.layout.node)
            self.unit[tables.node] = unit
            gain = gain * unit
            penalty = None if penalty is None else penalty * unit
        self.gain.ravel()[at] = gain
        if self.split_information is not None and best.split_entropy is not None:
            self.split_information.ravel()[at] = (best.split_entropy + tables.missing_entropy()) / tables.n
        for kept, found in (
            (self.penalty, penalty),
            (self.choice_bits, best.choice_bits),
            (self.lower, best.lower),
            (self.upper, best.upper),
            (self.missing_side, best.missing_side),
        ):
            if kept is not None and found is not None:
                kept.ravel()[at] = found
        if not tables.are_all_thresholds:
            kept_of_tables = tables.node, tables.column, tables.n_values(), tables.layout
            self.categories.append(Categories(*kept_of_tables, best.branch_of_value))
