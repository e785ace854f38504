"""Pick each node's split from its candidates' scores."""

import numpy as np

from ..arrays import Array, first_best
from ..information import TIE
from ..settings import Settings
from ..tree import Stop
from .scores import Scores


def best_features(scores: Scores, settings: Settings) -> Array:
    """(nodes,): the feature of greatest merit, which is its gain or its gain ratio. Of tied features, the leftmost.

    A split that peels off a few rows has almost no split information, and so a high ratio for little gain. Hence
    Quinlan's rule: only candidates of at least average gain compete on ratio. C4.5 lets them fall 0.001 short.
    """
    gain = scores.merit[:] = scores.gain
    if settings.criterion == "gain_ratio":
        scores.merit /= np.maximum(scores.split_information + settings.ratio_offset, TIE)
        scores.merit[gain < average_gain(gain) - (0.001 if settings.c45 else TIE)] = -np.inf
    return first_best(scores.merit, TIE)


def average_gain(gain: Array) -> Array:
    average: Array = np.add.reduce(np.maximum(gain, 0)) / np.maximum(np.add.reduce(gain >= 0), 1)
    return average


def reasons_not_to_split(scores: Scores, best: Array, settings: Settings) -> dict[Stop, Array]:
    """ID3 splits even at zero gain, since gain may appear further down, as with XOR. C4.5 does not."""
    gain = scores.gain[best, np.arange(len(best))]
    reasons = {Stop.NO_CANDIDATE if settings.min_branch else Stop.INSEPARABLE: gain <= 0 if settings.c45 else gain < 0}
    if settings.min_gain:
        reasons[Stop.LOW_GAIN] = gain < settings.min_gain - TIE
    return reasons
