"""Columns that are counted together, coded for each way of counting."""

from functools import cached_property

import numpy as np

from .._support.arrays import BLOCK, Array, running_sums
from ..inputs.columns import MISSING
from ..inputs.table import Table

_FEW_VALUES = 256


class Band:
    """In each column, a missing value comes after all the others."""

    def __init__(self, table: Table, columns: list[int]) -> None:
        self.table, self.columns, self.numeric = table, np.array(columns), table.numeric[columns]
        n_numeric = np.count_nonzero(self.numeric)
        self.any_numeric, self.any_categorical = n_numeric > 0, n_numeric < len(columns)
        self.has_missing = table.has_missing and any(table.features[at].lacks_codes for at in columns)
        widths = [len(table.values[at]) + self.has_missing for at in columns]
        self.offsets, self.n_values = running_sums(np.array(widths)), sum(widths)
        self.class_bits = (len(table.classes) - 1 + self.has_missing).bit_length()
        self.value_bits = (max(widths) - 1).bit_length()
        self.place: Array | None = None  # (rows,): where each is in `keys`, if they have been regrouped
        self._candidates: list[Array] = [np.empty(0, np.intp)]

    @cached_property
    def bins(self) -> Array:
        """(rows, columns): each value's place among all the values of all the columns."""
        codes, offsets = self.table.codes.take(self.columns, 0).T, self.offsets.astype(np.int32)
        bins: Array = np.add(codes, offsets[:-1], order="C")
        if self.has_missing:
            bins += (codes == MISSING) * (offsets[1:] - offsets[:-1])
        return bins

    @cached_property
    def keys(self) -> Array:
        """(columns, rows): each value, with room for a class in the bits below it. A gap has all its bits set."""
        bits = self.value_bits + self.class_bits
        keys: Array = self.table.codes.take(self.columns, 0).astype(np.int32 if bits < 32 else np.int64, copy=False)
        keys <<= self.class_bits
        if self.has_missing:
            np.putmask(keys, keys < 0, (1 << bits) - 1)
        return keys

    def candidates(self, n_nodes: int) -> tuple[Array, Array, Array]:
        """Node by node: each candidate's node, its column and its first bin; and after those, the number of bins."""
        n = n_nodes * len(self.columns)
        if len(self._candidates[0]) <= n:  # made with room to spare, since the next level needs the same and more
            node, column = np.divmod(np.arange(4 * n + 256), len(self.columns))
            self._candidates = [node, self.columns[column], node * self.n_values + self.offsets[column]]
        node, column, firsts = self._candidates
        return node[:n], column[:n], firsts[: n + 1]


def bands_of(table: Table, columns: list[int]) -> list[Band]:
    """Numbers apart from categories, and few values apart from many, where there is enough work to repay it."""
    large = len(table.y) * len(columns) > BLOCK
    by_type = large or sum(len(table.values[at]) for at in columns) > BLOCK // 16
    alike: dict[tuple[bool, bool], list[int]] = {}
    for at in columns:
        kind = by_type and table.features[at].categories is None, large and len(table.values[at]) > _FEW_VALUES
        alike.setdefault(kind, []).append(at)
    bands = []
    for (_, many_values), like in alike.items():
        most = len(like) if many_values else max(1, 32 * BLOCK // len(table.y))  # bounds the memory that bins take
        bands += [Band(table, like[at : at + most]) for at in range(0, len(like), most)]
    return bands
