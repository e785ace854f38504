"""Cuts that need no score: the best never lies inside a stretch of one class (Fayyad and Irani, 1992).

These functions look at sorted keys, where `firsts` says which is each candidate's first.
"""

import numpy as np

from .._support.arrays import Array, running_sums


def inside_one_class(new_line: Array, classes: Array, firsts: Array) -> Array:
    """True for the cut before a key, if the keys on both sides have one class and each is alone with its value."""
    inside: Array = new_line[:-1] & new_line[1:]
    inside[1:] &= new_line[:-2]
    inside[1:] &= classes[1:] == classes[:-1]
    inside[firsts[:-1]] = False
    return inside


def far_from_ends(counts: Array | None, firsts: Array, margin: Array) -> Array:
    """True for the cut before a key, if it and the cuts next to it leave a count of `margin` on each side."""
    if counts is None:
        margin = margin.astype(np.int64) + 2
        start, stop = firsts[:-1] + margin, firsts[1:] - margin
    else:
        coarser = 16 * int(counts.max() > 1)  # shares lose their last bits, or their running sums would overflow
        running, margin = running_sums(counts >> coarser), (margin.astype(np.int64) >> coarser) + 1
        start = running.searchsorted(running[firsts[:-1]] + margin) + 1
        stop = running.searchsorted(running[firsts[1:]] - margin) - 1
    start = np.minimum(start, firsts[1:])
    stop = np.maximum(stop, start)
    lengths = np.array([start - firsts[:-1], stop - start, firsts[1:] - stop]).T.ravel()
    far: Array = (np.arange(len(lengths)) % 3 == 1).repeat(lengths)
    return far
