"""The entropy kernel. Every entropy and every gain in the package comes from `total_entropy`."""

from functools import cache

import numpy as np

from ._support.arrays import Array, total

# Scores this close are equal but for round-off: they tie.
TIE = 1e-11


def total_entropy(counts: Array, starts: Array | None = None, n: Array | None = None) -> Array:
    """n H, in bits, for many distributions at once: the entropy of each, times its number of rows.

        n H  =  -n Σ (c/n) log (c/n)  =  n log n - Σ c log c        where n = Σ c

    The second form needs no division, and totals of different groups of rows simply add up.
    Each distribution lies along the first axis of `counts` or, given `starts`, is one run of a flat array.
    A caller who already has the totals may pass them as `n`.
    """
    if n is None:
        n = total(counts) if starts is None else np.add.reduceat(counts, starts)
    terms, bits = _n_log_n(counts, n)
    bits -= total(terms) if starts is None else np.add.reduceat(terms, starts)
    return bits


def entropy_of(counts: Array) -> Array:
    """H = -Σ p log p of each distribution along the first axis; 0 for one with no rows."""
    n = total(counts)
    return without_round_off(total_entropy(counts / np.where(n > 0, n, 1)))


def without_round_off(bits: Array) -> Array:
    """Exactly 0.0 wherever a score that cannot be negative is zero but for round-off."""
    return np.where(bits > TIE, bits, 0.0)


def _n_log_n(counts: Array, totals: Array) -> tuple[Array, Array]:
    """n log n of both. Small whole numbers are looked up, which is faster than taking logarithms."""
    if totals.dtype.kind == "i" and totals.size and (greatest := totals.item(totals.argmax())) < 1 << 22:
        table = _look_up_table(greatest.bit_length())
        return table.take(counts, mode="wrap"), table.take(totals, mode="wrap")  # "wrap" skips a bounds check
    return _times_log(counts), _times_log(totals)


def _times_log(n: Array) -> Array:
    """n log2 n, with 0 log 0 = 0."""
    n = n + 1e-300  # keeps log 0 finite, and is lost in round-off beside any real weight
    bits: Array = np.log2(n)
    bits *= n
    return bits


@cache
def _look_up_table(bits: int) -> Array:
    return _times_log(np.arange(1 << bits))
