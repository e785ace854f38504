"""Thresholds that need no score: the best never lies inside a stretch of one class (Fayyad and Irani, 1992).

These functions look at sorted keys, where `first_key` says which is each candidate's first.
"""

import numpy as np

from ..._support.arrays import Array, running_sums

_SPARE_BITS = 16  # scaled weights drop this many bits, or their running sums would overflow


def inside_one_class(new_value: Array, classes: Array, first_key: Array) -> Array:
    """True for the threshold before a key, if the keys on both sides have one class, and each has its own value."""
    inside: Array = new_value[:-1] & new_value[1:]
    inside[1:] &= new_value[:-2]
    inside[1:] &= classes[1:] == classes[:-1]
    inside[first_key[:-1]] = False
    return inside


def far_from_ends(counts: Array | None, first_key: Array, margin: Array) -> Array:
    """True for the threshold before a key, if it and its neighbours leave a count of `margin` on each side."""
    if counts is None:
        margin = margin.astype(np.intp) + 2
        start, stop = first_key[:-1] + margin, first_key[1:] - margin
    else:
        dropped = _SPARE_BITS if counts.max() > 1 else 0
        running, margin = running_sums(counts >> dropped), (margin.astype(np.int64) >> dropped) + 1
        start = running.searchsorted(running[first_key[:-1]] + margin) + 1
        stop = running.searchsorted(running[first_key[1:]] - margin) - 1
    start = np.minimum(start, first_key[1:])
    stop = np.maximum(stop, start)
    near_far_near = np.array([start - first_key[:-1], stop - start, first_key[1:] - stop]).T.ravel()
    far: Array = (np.arange(len(near_far_near)) % 3 == 1).repeat(near_far_near)
    return far
