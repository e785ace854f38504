"""The NumPy tricks that replace Python loops, each under a name.

Many small lists are kept end to end in one flat array. Each list is a *run*, and `starts` says where the runs begin.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Arrays of about this many elements stay in the processor's cache from one step to the next.
BLOCK = 65_536
_SMALL_TABLE = 4096  # an array this long costs no more than the call that makes it
_ABSENT = -1


def add_up(values: Array) -> Array:
    """`values.sum(axis=0)`, but quicker: by plain additions for a few classes, and else by what `sum` itself calls."""
    if not 2 <= len(values) <= 3:
        return np.add.reduce(values)
    total: Array = values[0] + values[1]
    if len(values) == 3:
        total += values[2]
    return total


def changes(values: Array) -> Array:
    """Along the last axis: True for the first element, and for each one that differs from the one before it."""
    changed = np.empty(values.shape, bool)
    changed[..., :1] = True
    np.not_equal(values[..., 1:], values[..., :-1], out=changed[..., 1:])
    return changed


def places_in_runs(sizes: Array) -> Array:
    """0, 1, 2, ... begun again for each run: a position less the position where its run begins."""
    places: Array = (sizes - sizes.cumsum()).repeat(sizes)
    places += np.arange(len(places))
    return places


def positions_in_runs(starts: Array, sizes: Array) -> Array:
    """The position of every element of some runs, which need not lie end to end."""
    return np.add(starts.repeat(sizes), places_in_runs(sizes))


def running_sums(counts: Array, dtype: type = np.int64) -> Array:
    """Along the last axis: 0, then the sum so far. The sum of any slice is then a difference of two of these."""
    sums: Array = np.empty((*counts.shape[:-1], counts.shape[-1] + 1), dtype)
    sums[..., 0] = 0
    np.add.accumulate(counts, axis=-1, dtype=dtype, out=sums[..., 1:])
    return sums


def sums_in_runs(running: Array, bounds: Array, dtype: type) -> Array:
    """Each run's sum, from the running sums."""
    at_bounds = running.take(bounds, -1)
    sums: Array = at_bounds[..., 1:] - at_bounds[..., :-1]
    return sums.astype(dtype, copy=False)


def before_and_after(running: Array, starts: Array, sizes: Array, totals: Array) -> Array:
    """(..., 2, n): in each run, the sum up to and including each element, and that of the rest.

    It takes the running sums, and each run's sum as `totals`, whose type the result has.
    """
    sums: Array = np.empty((*running.shape[:-1], 2, running.shape[-1] - 1), totals.dtype)
    before = sums[..., 0, :]
    np.subtract(running[..., 1:], running.take(starts, -1).repeat(sizes, -1), before)
    np.subtract(totals.repeat(sizes, -1), before, sums[..., 1, :])
    return sums


def first_best_in_runs(values: Array, starts: Array, sizes: Array, tolerance: Array | float) -> Array:
    """For each run, the position of its first value within `tolerance` of its greatest."""
    return first_least_in_runs(-values, starts, sizes, tolerance)


def first_least_in_runs(values: Array, starts: Array, sizes: Array, tolerance: Array | float) -> Array:
    """For each run, the position of its first value within `tolerance` of its least."""
    enough = np.minimum.reduceat(values, starts) + tolerance
    near: Array = (values <= enough.repeat(sizes)).nonzero()[0]
    has_ties = len(near) > len(starts)
    return near[near.searchsorted(starts)] if has_ties else near


def first_best(values: Array, tolerance: Array | float) -> Array:
    """Along the first axis, the position of the first value within `tolerance` of the greatest."""
    return np.asarray((values >= np.maximum.reduce(values) - tolerance).argmax(axis=0))


def first_least(values: Array, tolerance: Array | float) -> Array:
    """Along the first axis, the position of the first value within `tolerance` of the least."""
    return np.asarray((values <= np.minimum.reduce(values) + tolerance).argmax(axis=0))


def sort_with_order(keys: Array, limit: int) -> tuple[Array, Array]:
    """Sort integers in [0, limit) along the last axis, stably; also return where each came from.

    Sorting numbers is several times faster than `argsort`, so each key carries its position in its low bits.
    """
    bits = keys.shape[-1].bit_length()
    if keys.size < 512 or limit << bits > 2**63:
        order = keys.argsort(kind="stable")
        return keys[order] if keys.ndim == 1 else np.sort(keys), order
    packed: Array = keys.astype(np.uint32 if limit << bits <= 2**32 else np.int64)
    packed <<= bits
    packed |= np.arange(keys.shape[-1], dtype=packed.dtype)
    packed.sort()
    order = (packed & ((1 << bits) - 1)).astype(np.intp, copy=False)
    packed >>= bits
    return packed.astype(keys.dtype, copy=False), order


def dictionary(keys: Array, values: Array, n_wanted: int) -> Callable[[Array, Array], Array]:
    """A function of (wanted keys, what to give for absent ones) that looks up whole arrays. Nothing is negative."""
    limit = int(keys.max(initial=0)) + 2
    if len(keys) and limit > 8 * n_wanted + _SMALL_TABLE:  # a place for every possible key would take too long to fill
        order = keys.argsort()
        return partial(_by_searching, keys[order], values[order])
    table = np.full(limit, _ABSENT, values.dtype)
    table[keys] = values
    return partial(_by_position, table)


def _by_position(table: Array, wanted: Array, otherwise: Array) -> Array:
    found = table.take(np.minimum(wanted, len(table) - 1).astype(np.intp, copy=False))  # the last place has no key
    return np.where(found == _ABSENT, otherwise, found)


def _by_searching(keys: Array, values: Array, wanted: Array, otherwise: Array) -> Array:
    at = keys.searchsorted(wanted)
    return np.where(keys.take(at, mode="clip") == wanted, values.take(at, mode="clip"), otherwise)
