"""Pick each node's split from its candidates' scores."""

from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array, first_best
from ..information import TIE
from ..nodes import Stop
from ..settings import Settings
from .scores import Scores


@dataclass(slots=True, eq=False)
class Splits:
    """One split for each node."""

    columns: Array
    gain: Array  # -inf where no feature offers a split
    lower: Array  # the codes of the values on either side of the cut
    upper: Array  # 0 for a category split
    merges: Array | None  # (3, n): a node, a category, and the first category of its group

    def only(self, kept: Array) -> "Splits":
        if np.count_nonzero(kept) == len(kept):
            return self
        merges = self.merges
        if merges is not None:
            merges = merges.compress(kept[merges[0]], axis=1)
            merges[0] = (kept.cumsum() - 1)[merges[0]]
        return Splits(self.columns[kept], self.gain[kept], self.lower[kept], self.upper[kept], merges)


def best_splits(scores: Scores, settings: Settings) -> Splits:
    """At each node, the candidate of greatest merit: its gain, or its gain ratio. Of tied features, the leftmost.

    A split that peels off a few rows has almost no split information, and so a high ratio for little gain. Hence
    Quinlan's rule: only candidates of at least average gain compete on ratio. C4.5 lets them fall 0.001 short.
    """
    gain, merit = scores.recorded[0], scores.recorded[-1]
    if settings.by_ratio:
        np.divide(gain, np.maximum(scores.recorded[1] + settings.ratio_offset, TIE), out=merit)
        np.putmask(merit, gain < average_gain(gain) - (0.001 if settings.c45 else TIE), -np.inf)
    columns = first_best(merit, TIE)
    winners = columns * gain.shape[1] + np.arange(gain.shape[1])
    merges = None
    if scores.merges:
        merges = np.concatenate(scores.merges, axis=1)
        merges = merges[1:].compress(columns[merges[1]] == merges[0], axis=1)
    return Splits(columns, gain.take(winners), scores.lower.take(winners), scores.upper.take(winners), merges)


def average_gain(gain: Array) -> Array:
    average: Array = np.add.reduce(np.maximum(gain, 0)) / np.maximum(np.add.reduce(gain >= 0), 1)
    return average


def reasons_not_to_split(best: Splits, settings: Settings) -> dict[Stop, Array]:
    """ID3 splits even at zero gain, since gain may appear further down, as with XOR. C4.5 does not."""
    hopeless = best.gain <= 0 if settings.c45 else best.gain < 0
    reasons = {Stop.NO_CANDIDATE if settings.min_branch else Stop.INSEPARABLE: hopeless}
    if settings.min_gain:
        reasons[Stop.LOW_GAIN] = best.gain < settings.min_gain - TIE
    return reasons
