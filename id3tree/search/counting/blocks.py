"""The columns that the search looks at, in blocks that are counted together."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..._support.arrays import BLOCK, Array, running_sums
from ...growth.rows import Batch
from ...growth.settings import Branching, Settings
from ...inputs.columns import MISSING
from ...inputs.table import Table

_FEW_VALUES = 256


def usable_columns(table: Table, settings: Settings) -> list[int]:
    """Those that may offer a split. One value is enough, if a split may ask whether it is missing."""
    usable = []
    for at, feature in enumerate(table.features):
        n_outcomes = len(table.values[at]) + (settings.learns_missing and feature.lacks_codes)
        if n_outcomes > 1 and not feature.identifier:
            usable.append(at)
    return usable


def takes_thresholds(batch: Batch, column: int) -> bool:
    """Numbers and times do. So do ordered categories, for a learner that lets categories share a branch."""
    feature = batch.table.features[column]
    return feature.categories is None or (feature.ordered and batch.settings.branching is not Branching.EACH_VALUE)


class ColumnBlock:
    """Columns that are counted together. In each, a missing value comes after all the others."""

    def __init__(self, table: Table, columns: list[int], take_thresholds: list[bool]) -> None:
        self.table = table
        self.columns = np.array(columns)
        self.takes_thresholds = np.array(take_thresholds)
        self.has_thresholds = any(take_thresholds)
        self.are_all_thresholds = all(take_thresholds)
        self.has_missing = table.has_missing and any(table.features[at].lacks_codes for at in columns)
        widths = [len(table.values[at]) + self.has_missing for at in columns]
        self.offsets = running_sums(np.array(widths), np.intp)  # where each column's values begin among them all
        self.n_values = sum(widths)
        self.values_repeat = 4 * self.n_values <= len(table.y) * len(columns)
        # The bits that a key needs. A row with no value takes a class past the last.
        self.class_bits = (max(len(table.classes) - 1, 0) + self.has_missing).bit_length()
        self.value_bits = (max(widths) - 1).bit_length()
        self._candidates = np.empty((3, 0), np.intp)

    def candidates(self, n_nodes: int) -> Array:
        """(3, candidates + 1): each one's node, column and first bin. The extra one marks where the last one ends."""
        n_wanted = n_nodes * len(self.columns) + 1
        if n_wanted > self._candidates.shape[1]:  # they are the same at every depth, so make enough for the next
            node, column = np.divmod(np.arange(4 * n_wanted), len(self.columns))
            self._candidates = np.array([node, column, node * self.n_values + self.offsets[column]])
        return self._candidates[:, :n_wanted]

    @cached_property
    def bins(self) -> Array:
        """(rows, columns): each value's place among all the values of all the columns."""
        codes = self.table.codes.take(self.columns, 0).T
        offsets = self.offsets if codes.size <= BLOCK else self.offsets.astype(np.int32)  # quicker, or smaller
        bins: Array = np.add(codes, offsets[:-1], order="C")
        if self.has_missing:  # the code -1 wraps round to its column's last bin
            bins += (codes == MISSING) * (offsets[1:] - offsets[:-1])
        return bins

    @cached_property
    def keys(self) -> Array:
        """(columns, rows): each value, with room for a class in the bits below it. A missing one has all bits set."""
        bits = self.value_bits + self.class_bits
        keys: Array = self.table.codes.take(self.columns, 0).astype(np.int32 if bits < 32 else np.int64, copy=False)
        keys <<= self.class_bits
        if self.has_missing:
            np.putmask(keys, keys < 0, (1 << bits) - 1)
        return keys


class Columns(NamedTuple):
    blocks: list[ColumnBlock]
    takes_thresholds: dict[int, bool]  # for each usable column


def columns_of(batch: Batch) -> Columns:
    """They are worked out at the root, and kept for the whole tree."""
    if "columns" not in batch.cache:
        kinds = _kinds(batch)
        batch.cache["columns"] = Columns(_blocks(batch, kinds), kinds)
    columns: Columns = batch.cache["columns"]
    return columns


def _kinds(batch: Batch) -> dict[int, bool]:
    """Two categories split just as a threshold between them does, unless the settings treat thresholds apart.

    So in a table of numbers and yes-or-no columns, every column takes thresholds, and only one way of scoring is run.
    """
    settings = batch.settings
    kinds = {at: takes_thresholds(batch, at) for at in usable_columns(batch.table, settings)}
    are_plain = not (settings.side_share or settings.choice_penalty)
    if are_plain and all(kinds[at] or len(batch.table.values[at]) == 2 for at in kinds):
        return dict.fromkeys(kinds, True)
    return kinds


def _blocks(batch: Batch, kinds: dict[int, bool]) -> list[ColumnBlock]:
    """Numbers apart from categories, and few values apart from many, where there is enough work to repay it."""
    table = batch.table
    n_cells = max(len(table.y), len(batch.row)) * len(kinds)
    if n_cells > BLOCK // 4:
        _keep_freed_memory()
    is_large = n_cells > BLOCK
    by_kind = is_large or sum(len(table.values[at]) for at in kinds) > BLOCK // 16

    alike: dict[tuple[bool, bool], list[int]] = {}
    for at, kind in kinds.items():
        has_many_values = is_large and len(table.values[at]) > _FEW_VALUES
        alike.setdefault((by_kind and kind, has_many_values), []).append(at)

    blocks = []
    for (_, has_many_values), columns in alike.items():
        # Columns of few values go in bins, whose keys take memory for the whole block.
        at_once = len(columns) if has_many_values else max(1, 32 * BLOCK // len(table.y))
        for first in range(0, len(columns), at_once):
            block = columns[first : first + at_once]
            blocks.append(ColumnBlock(table, block, [kinds[at] for at in block]))
    return blocks


def _keep_freed_memory() -> None:
    """Linux's allocator returns freed memory to the system, unless it has seen a larger array freed.

    Fetching that memory back for every block doubles the time of a fit. This array is never written to, so it is free.
    """
    np.empty(16_000_000, np.uint8)
