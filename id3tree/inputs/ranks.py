"""Replace numbers by their ranks. Only their order matters to a tree, and small integers sort and count quickly."""

import sys

import numpy as np

from .._support.arrays import Array, changes
from .columns import EXACT_INTEGERS, MISSING

# Where positions have 32 bits, as in a browser, a number plus its column's offset must still fit.
_GREATEST_COUNTED = min(EXACT_INTEGERS, sys.maxsize // 2)


def ranks(numbers: Array) -> tuple[Array, list[Array]]:
    """For (columns, rows), which it may overwrite: each number's rank in its column, and the distinct values."""
    if numbers.dtype.kind != "f":
        least, greatest = int(numbers.min()), int(numbers.max())
        if greatest - least < numbers.shape[1] and max(-least, greatest) < _GREATEST_COUNTED:
            return _by_counting(numbers.astype(np.intp), least, greatest - least + 1)
    return _by_sorting(numbers if numbers.dtype == np.float32 else numbers.astype(float, copy=False))


def _by_counting(numbers: Array, least: int, span: int) -> tuple[Array, list[Array]]:
    """Whole numbers in a narrow range need no sorting: a number's rank is how many smaller ones are present."""
    numbers += np.arange(-least, len(numbers) * span - least, span)[:, None]
    present = np.zeros((len(numbers), span), bool)
    present.ravel()[numbers] = True
    rank = np.add.accumulate(present, axis=1, dtype=np.int32) - 1
    return rank.take(numbers), _split(present.nonzero()[1] + float(least), rank[:, -1] + 1, 0)


def _by_sorting(numbers: Array) -> tuple[Array, list[Array]]:
    missing = numbers != numbers
    n_missing = np.count_nonzero(missing)
    if n_missing:  # as copies of each column's greatest, so that they take no rank of their own
        greatest = np.fmax.reduce(numbers, axis=1, keepdims=True)
        np.copyto(numbers, np.fmax(greatest, np.finfo(numbers.dtype).min), where=missing)
    order = numbers.argsort()
    order += np.arange(0, numbers.size, numbers.shape[1])[:, None]  # positions in the flattened array
    ordered = numbers.take(order)
    new = changes(ordered)
    counted = np.add.accumulate(new, axis=1, dtype=np.int32)
    codes = np.empty(numbers.shape, np.int32)
    codes.ravel()[order] = counted - 1
    if n_missing:
        codes[missing] = MISSING
    return codes, _split(ordered.compress(new.ravel()), counted[:, -1], missing.all(axis=1) if n_missing else 0)


def _split(values: Array, sizes: Array, unused: Array | int) -> list[Array]:
    ends = np.add.accumulate(sizes, dtype=np.intp)
    return [values[start:end] for start, end in zip((ends - sizes).tolist(), (ends - unused).tolist())]
