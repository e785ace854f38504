"""Numeric features: score every cut between neighbouring values, and keep the best."""

import numpy as np

from ..arrays import Array, before_and_after, first_best_in_runs, places_in_runs, run_sizes
from ..information import TIE, total_entropy
from ..settings import Settings
from .counting import Pieces, Tally
from .scores import Scores


def score_thresholds(tally: Tally, scores: Scores, settings: Settings) -> None:
    gain, split_information, sides, allowed = score_every_cut(tally, scores, settings)
    starts, at = tally.starts, tally.candidates
    ends = starts + tally.sizes - 1
    known = sides[0].take(ends)
    drift = gain.take(ends)  # nothing is gained by cutting after the last value, so this is round-off alone
    gain[~allowed] = -np.inf
    best = first_best_in_runs(gain, starts, tally.sizes, TIE * known)  # of tied cuts, the lowest

    scores.gain.put(at, gain.take(best) - drift)
    scores.split_information.put(at, split_information.take(best))
    scores.known.put(at, known)
    scores.lower.put(at, tally.values(tally.keys.take(best)))
    scores.upper.put(at, tally.values(tally.first_keys.take(best + 1, mode="clip")))
    if settings.c45:
        n_cuts = np.add.reduceat(allowed, starts, dtype=np.intp) + tally.skipped
        scores.penalty.put(at, np.log2(np.maximum(n_cuts, 1)))


def score_every_cut(tally: Tally, scores: Scores, settings: Settings) -> tuple[Array, Array, Array, Array]:
    """For the cut after each cell: total gain, total split information, the weight on each side, and if it is allowed.

    Gain is symmetric:  H(class) - H(class | side)  =  H(side) - H(side | class).
    The right-hand form is the quick one. H(side | class) has one term for each class, and moving the cut past a cell
    changes the term of that cell's class alone. So a running sum of those changes scores every cut in one pass.
    """
    order, class_starts = tally.by_class()
    term = total_entropy(before_and_after(tally.weights.take(order), class_starts, run_sizes(class_starts, len(order))))
    term[1:] -= term[:-1].copy()  # a term is 0 before its class's first cell and after its last
    change = np.empty_like(term)
    change[order] = term

    sides = before_and_after(tally.weights, tally.starts, tally.sizes)  # (2, cells)
    split_information = total_entropy(sides)
    gain = split_information - np.add.accumulate(change)

    allowed = np.empty(len(order), bool)
    value = tally.keys >> tally.class_bits
    np.not_equal(value[:-1], value[1:], out=allowed[:-1])  # a cut cannot part equal values
    allowed[tally.starts - 1] = False  # nor follow a candidate's last value
    if settings.min_branch:
        allowed &= np.minimum(sides[0], sides[1]) >= _least_side(tally, sides, scores, settings).repeat(tally.sizes)
    return gain, split_information, sides, allowed


def _least_side(tally: Tally, sides: Array, scores: Scores, settings: Settings) -> Array:
    """The weight that each side of a cut needs. C4.5 asks for a tenth of the known weight per class, from m up to a cap."""
    scale = 1.0 if scores.scale is None else scores.scale[tally.candidates % tally.n_nodes]
    least = np.full(len(tally.starts), settings.min_branch)
    if settings.c45:
        known = (sides[0].take(tally.starts) + sides[1].take(tally.starts)) * scale
        least = np.maximum(least, np.minimum(0.1 * known / tally.n_classes, settings.most_for_a_side))
    return least / scale * (1 - 1e-9)


def cuts_to_keep(pieces: Pieces, has_missing: bool, settings: Settings) -> Array | None:
    """True after the pieces where a cut inside one class may still win; None if that could be anywhere.

    Such a cut wins only as the lowest of a tie, or at the edge of the range that `min_branch` allows.
    """
    if settings.min_branch and (has_missing or pieces.weights is not None):
        return None
    if "keep" not in pieces.cache:
        place = places_in_runs(pieces.sizes)
        if settings.min_branch:
            place = np.minimum(place, pieces.sizes.repeat(pieces.sizes) - 2 - place)
            pieces.cache["count skipped"] = place
        pieces.cache["keep"] = place < (max(settings.min_branch, settings.most_for_a_side) if settings.min_branch else 1)
    return pieces.cache["keep"]


def midpoint(lower: float, upper: float) -> float:
    """Halfway, less the noise of binary fractions (3.35, not 3.3499999999999996); always lower <= it < upper."""
    middle = lower / 2 + upper / 2
    tidy = float(f"{middle:.14g}")
    if lower < tidy < upper:
        return tidy
    return middle if lower <= middle < upper else lower
