"""Replace each number by its rank in its column. Only their order matters to a tree, and small integers count fast."""

from itertools import accumulate

import numpy as np

from .._support.arrays import Array, changes
from .columns import MISSING

_GREATEST_COUNTED = 2**30  # so that such a number and its column's offset fit in the 32 bits that a browser gives


def ranks(numbers: Array) -> tuple[Array, list[Array]]:
    """For (columns, rows), which it may overwrite: each number's rank in its column, and the distinct values.

    Only the order of numbers matters to a tree, and small integers sort and count quickly.
    """
    if numbers.dtype.kind != "f":
        least = numbers.item(numbers.argmin())
        greatest = numbers.item(numbers.argmax())  # quicker than min and max
        if greatest - least < numbers.shape[1] and max(-least, greatest) < _GREATEST_COUNTED:
            return _by_counting(numbers.astype(np.intp), least, greatest - least + 1)
    return _by_sorting(numbers)


def _by_counting(numbers: Array, least: int, span: int) -> tuple[Array, list[Array]]:
    """Whole numbers in a narrow range need no sorting: a number's rank is how many smaller ones are present."""
    numbers += np.arange(-least, len(numbers) * span - least, span)[:, None]
    present = np.zeros((len(numbers), span), bool)
    present.ravel()[numbers] = True
    rank = np.add.accumulate(present, axis=1, dtype=np.int32) - 1
    return rank.take(numbers), _split(present.nonzero()[1] + least, (rank[:, -1] + 1).tolist())


def _by_sorting(numbers: Array) -> tuple[Array, list[Array]]:
    missing = numbers != numbers
    if has_missing := np.count_nonzero(missing):
        numbers[missing] = np.inf  # which sorts last as NaN does, but several times faster
    order = numbers.argsort()
    order += np.arange(0, numbers.size, numbers.shape[1])[:, None]  # positions in the flattened array
    ordered = numbers.take(order)
    new = changes(ordered)
    if has_missing:  # they take no rank of their own
        new &= np.arange(numbers.shape[1]) < np.count_nonzero(~missing, axis=1, keepdims=True)
    counted = np.add.accumulate(new, axis=1, dtype=np.int32)
    codes = np.empty(numbers.shape, np.int32)
    codes.ravel()[order] = counted - 1
    codes[missing] = MISSING
    return codes, _split(ordered.compress(new.ravel()), counted[:, -1].tolist())


def _split(values: Array, sizes: list[int]) -> list[Array]:
    return [values[end - size : end] for size, end in zip(sizes, accumulate(sizes))]
