"""Which branch many rows take at once. Growing, predicting and explaining all send their rows down with this.

It is `Split.branch` for whole arrays: a value is a number, or a category's code.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ._support.arrays import Array, dictionary
from .tree import CategorySplit, Split

_IN_ORDER = {0: 0, 1: 1}


class SplitArrays:
    """Some splits, held as one array for each of their fields."""

    def __init__(self, splits: Sequence[Split], n_rows: int) -> None:
        """`n_rows` is about how many will be sent down, which says how much preparation is worth while."""
        self.splits = splits
        self.column = np.array([split.column for split in splits], np.intp)
        thresholds = [split.threshold for split in splits]
        by_category = {}
        for at, split in enumerate(splits) if None in thresholds else ():
            if not isinstance(split, CategorySplit):
                continue
            if len(split.categories) == 2 and split.branch_of == _IN_ORDER:
                thresholds[at] = 0.5  # a threshold between their codes tells two categories apart, which is quicker
            else:
                thresholds[at] = np.inf
                by_category[at] = split
        self.threshold = np.array(thresholds)
        self.categories = _CategoryBranches(by_category, len(splits), n_rows) if by_category else None

    @cached_property
    def default(self) -> Array:
        return np.array([split.default for split in self.splits], np.intp)

    def branches(self, at: Array, values: Array, has_missing: bool = False) -> Array:
        """Each row's branch, given which split it is `at` and its value there. A missing value is NaN."""
        branch: Array = values > self.threshold.take(at, mode="wrap")  # "wrap" skips a bounds check
        if self.categories:
            branch = self.categories.branches(at, values, branch)
        if has_missing:
            branch = np.where(np.isnan(values), self.default.take(at), branch)
        return branch


class _CategoryBranches:
    """The branch of a category is looked up under a key. Each split has a range of keys, one for each of its codes."""

    def __init__(self, splits: dict[int, CategorySplit], n_splits: int, n_rows: int) -> None:
        first_key = [0] * n_splits  # the key 0 is left free for the splits that are not by category
        otherwise = [0] * n_splits
        keys: list[int] = []
        branches: list[int] = []
        n_keys = 1
        for at, split in splits.items():
            first_key[at] = n_keys
            otherwise[at] = split.otherwise
            keys += [n_keys + code for code in split.branch_of]
            branches += split.branch_of.values()
            n_keys += len(split.categories)
        self.first_key = np.array(first_key, np.int64)
        self.otherwise = np.array(otherwise)
        self.look_up = dictionary(np.array(keys, np.int64), np.array(branches, np.intp), n_rows)

    def branches(self, at: Array, values: Array, by_threshold: Array) -> Array:
        keys = self.first_key.take(at)
        has_code = (keys > 0) & (values >= 0)
        keys += np.where(has_code, values, 0).astype(np.int64)
        return self.look_up(keys, self.otherwise.take(at) + by_threshold)


def branches_of(split: Split, values: Array) -> Array:
    """The same for a single split."""
    at = np.zeros(len(values), np.intp)
    return SplitArrays([split], len(values)).branches(at, values, has_missing=True).astype(np.intp)
