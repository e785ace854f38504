"""C4.5's pruning: charge each leaf the most errors it could plausibly make, and keep only the splits that pay."""

from functools import cache

import numpy as np

from .._support.arrays import Array
from ..nodes import Pruning
from .draft import Draft
from .raising import Raiser

_SLACK = 0.1  # the simpler tree wins unless the other is better by this many errors


def estimated_errors(weight: Array, errors: Array, confidence: float) -> Array:
    """The upper confidence limit on the errors of leaves of weight N with e training errors.

    With no errors it is exact: N (1 - CF^(1/N)). From one error up it is Wilson's limit for e + 1/2.
    Fractions of an error, which missing values leave, lie on the line between the two.
    """
    z, n = _normal_quantile(confidence), np.maximum(weight, 1e-100)
    g = np.minimum(np.maximum(errors, 1) + 0.5, n)
    wilson = n * ((g + z * z / 2 + z * np.sqrt(g * (1 - g / n) + z * z / 4)) / (n + z * z))
    flawless = -n * np.expm1(np.log(confidence) / n)
    estimate: Array = flawless + np.minimum(errors, 1) * (wilson - flawless)
    return estimate


def prune_pessimistic(draft: Draft, confidence: float, raiser: Raiser | None) -> None:
    """From the bottom up, keep the best of: the node as a leaf, its subtree, and its heaviest child's subtree."""

    def charge(counts: Array) -> Array:
        weight = np.add.reduce(counts, axis=1)
        return estimated_errors(weight, weight - np.maximum.reduce(counts, axis=1), confidence)

    draft.cut_back("collapse", draft.errors(), 1e-3)  # first, whatever makes no fewer training errors than a leaf
    if raiser is None:
        draft.cut_back("pessimistic", charge(draft.counts), _SLACK)
        return
    as_leaf: list[float] = charge(draft.counts).tolist()
    estimate = as_leaf.copy()
    for depth, span in reversed(list(enumerate(draft.tree.depths))):
        splits = [at for at in range(span.start, span.stop) if draft.children[at]]
        offers, raised = raiser.offers(depth, splits, charge), []
        for at in splits:
            as_subtree = sum([estimate[child] for child in draft.branches(at)])
            heir, extra = offers.get(at, (at, np.inf))
            as_raised = estimate[heir] + extra
            if as_raised + _SLACK < as_leaf[at] and as_raised <= as_subtree + _SLACK:
                draft.raise_over(at, heir, Pruning("pessimistic", as_leaf[at], as_subtree, "raised", as_raised))
                raised.append(at)
            else:
                estimate[at] = draft.decide(at, "pessimistic", as_leaf[at], as_subtree, _SLACK)
        for at, charged in raiser.move_rows(raised, charge):  # with more rows, a raised subtree is weighed again
            as_leaf[at] = estimate[at] = charged
            if draft.children[at]:
                as_subtree = sum([estimate[child] for child in draft.branches(at)])
                estimate[at] = draft.decide(at, "pessimistic", charged, as_subtree, _SLACK)


@cache
def _normal_quantile(confidence: float) -> float:
    from statistics import NormalDist  # slow to import, and only pruning needs it

    return -NormalDist().inv_cdf(confidence)
