"""What C4.5 and the compact trees take off a gain, for having picked the best of many splits. ID3 and CART do not.

The more thresholds or groupings were tried, the better the best looks by luck alone. So it pays the bits that it takes
to say which was picked (Quinlan, 1996), and drops out if no gain is left.
"""

import numpy as np

from .._support.arrays import Array
from ..information import SQUARED_ERROR, TIE
from .counting.tables import CountTables
from .scores import BestSplits

LARGEST_POWER = 50  # enough to rule out any split, and small enough not to overflow


def charge_for_choice(gain: Array, best: BestSplits, tables: CountTables) -> None:
    """Take the penalty off each gain, and note it in `best`."""
    bits = best.choice_bits
    if bits is None:
        return
    bits[gain == -np.inf] = 0  # no split was allowed, so none was picked
    if tables.settings.criterion == SQUARED_ERROR:
        best.penalty = _penalty_for_numbers(gain, bits, tables)
    else:
        best.penalty = bits / tables.weight
    gain -= best.penalty
    was_picked = (best.penalty > 0) | tables.takes_thresholds
    gain[was_picked & (gain <= TIE)] = -np.inf


def _penalty_for_numbers(gain: Array, bits: Array, tables: CountTables) -> Array:
    """Listing n errors takes (n / 2) log₂ of their variance, plus a constant.

    So paying b bits multiplies the squared error that is left by 4^(b / n). We take b + 1 off n first, because nearly
    as many categories as rows can be sorted to fit any numbers at all.
    """
    before = 2 * tables.nodes.variance().take(tables.layout.node)  # in the units of a Gini gain
    left = np.maximum(before - np.maximum(gain, 0), TIE)
    power = bits / np.maximum(tables.weight - bits - 1, TIE)
    penalty: Array = left * (4 ** np.minimum(power, LARGEST_POWER) - 1)
    return penalty
