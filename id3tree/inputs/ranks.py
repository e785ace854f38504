"""Replace each number by its rank in its column. Only their order matters to a tree, and small integers count fast."""

from itertools import accumulate

import numpy as np

from .._support.arrays import Array, changes
from .columns import MISSING

_GREATEST_COUNTED = 2**30  # so that such a number and its column's offset fit in the 32 bits that a browser gives
_WORTH_PACKING = 4000  # numbers


def ranks(numbers: Array) -> tuple[Array, list[Array]]:
    """For (columns, rows), which it may overwrite: each number's rank, and each column's distinct values in order."""
    if numbers.dtype.kind != "f":
        # On a small array, argmin and argmax are quicker than min and max.
        least = numbers.item(numbers.argmin())
        greatest = numbers.item(numbers.argmax())
        if greatest - least < numbers.shape[1] and max(-least, greatest) < _GREATEST_COUNTED:
            return _by_counting(numbers.astype(np.intp), least, greatest - least + 1)
    return _by_sorting(numbers)


def _by_counting(numbers: Array, least: int, span: int) -> tuple[Array, list[Array]]:
    """Whole numbers in a narrow range need no sorting: a number's rank is how many smaller ones are present."""
    present = np.zeros((len(numbers), span), bool)  # for each column, whether it holds least, least + 1, ...
    numbers += np.arange(-least, present.size - least, span)[:, None]  # each becomes its place in the flattened array
    present.ravel()[numbers] = True
    rank = np.add.accumulate(present, axis=1, dtype=np.int32) - 1
    distinct = present.nonzero()[1] + least
    n_distinct = rank[:, -1] + 1
    return rank.take(numbers), _split(distinct, n_distinct.tolist())


def _by_sorting(numbers: Array) -> tuple[Array, list[Array]]:
    missing = numbers != numbers
    if has_missing := np.count_nonzero(missing):
        numbers[missing] = np.inf  # which sorts last as NaN does, but several times faster
    ordered, order = _sorted(numbers)
    is_new = changes(ordered)
    if has_missing:  # they take no rank of their own
        n_known = np.count_nonzero(~missing, axis=1, keepdims=True)
        is_new &= np.arange(numbers.shape[1]) < n_known
    distinct_so_far = np.add.accumulate(is_new, axis=1, dtype=np.int32)
    codes = np.empty(numbers.shape, np.int32)
    codes.ravel()[order.ravel()] = distinct_so_far.ravel()
    codes -= 1
    if has_missing:
        codes[missing] = MISSING
    return codes, _split(ordered.compress(is_new.ravel()), distinct_so_far[:, -1].tolist())


def _sorted(numbers: Array) -> tuple[Array, Array]:
    """Each column in order, and where each of those numbers was in the flattened array."""
    first = np.arange(0, numbers.size, numbers.shape[1])[:, None]
    if numbers.dtype == np.float64 and numbers.size > _WORTH_PACKING:
        order = _likely_order(numbers) + first
        ordered = numbers.take(order)
        if np.all(ordered[:, :-1] <= ordered[:, 1:]):
            return ordered, order
    order = numbers.argsort() + first
    return numbers.take(order), order


def _likely_order(numbers: Array) -> Array:
    """As `argsort`, in half the time: each float is sorted with its position in place of its last bits.

    So the order may be wrong for floats that differ in those bits alone.
    """
    last_bits = (1 << numbers.shape[1].bit_length()) - 1
    packed: Array = np.clip(numbers, -1e308, 1e308).view(np.int64)  # infinity with a position would be NaN
    packed &= ~last_bits
    packed |= np.arange(numbers.shape[1])
    packed.view(np.float64).sort()
    packed &= last_bits
    return packed


def _split(values: Array, sizes: list[int]) -> list[Array]:
    return [values[end - size : end] for size, end in zip(sizes, accumulate(sizes))]
