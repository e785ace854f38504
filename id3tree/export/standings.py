"""How the candidates at a node rank. Pictures, worked solutions, slides and pages all take their order from here."""

import math
from functools import cmp_to_key
from typing import NamedTuple

import numpy as np

from .._support.language import say
from ..information import ENTROPY, TIE
from ..tree import Candidate, Node, Tree


def ranked(node: Node) -> list[Candidate]:
    """Best first, as the search has it: by merit, and of tied candidates the leftmost column first.

    Those that below-average gain put out of the running come last, in order of gain.
    """

    def compare(one: float, other: float) -> int:
        if are_tied(node, one, other):
            return 0
        return -1 if one > other else 1

    candidates = list(node.candidates)
    highest_first = cmp_to_key(compare)
    competing = [candidate for candidate in candidates if candidate.merit is not None]
    competing.sort(key=lambda candidate: highest_first(candidate.merit or 0))
    ruled_out = [candidate for candidate in candidates if candidate.merit is None]
    ruled_out.sort(key=lambda candidate: highest_first(candidate.gain))
    return competing + ruled_out


def are_tied(node: Node, one: float, other: float) -> bool:
    """Whether two scores at a node are equal but for round-off."""
    return abs(one - other) <= node.summary.tie


class Standings(NamedTuple):
    """How the split that a node has compares with the other candidates."""

    winner: Candidate  # the split that was made; its `merit` is None if it was out of the running
    tied: list[Candidate]  # those that share first place with it
    rival: Candidate | None  # the best of the rest that were in the running

    @property
    def is_best(self) -> bool:
        """False if the user, or look-ahead, passed over a better split: the `rival`, maybe of the same feature."""
        merit = self.winner.merit
        return merit is not None and (self.rival is None or (self.rival.merit or 0) <= merit)


def standings(node: Node) -> Standings:
    winner = _as_candidate(node)
    others = [c for c in ranked(node) if c.merit is not None and c != winner]
    tied = []
    while others and winner.merit is not None and are_tied(node, others[0].merit or 0, winner.merit):
        tied.append(others.pop(0))
    return Standings(winner, tied, others[0] if others else None)


def _as_candidate(node: Node) -> Candidate:
    """The score of a node's split. Its feature's candidate has another, if the threshold is not that feature's best."""
    split = node.split
    assert split is not None
    candidates = list(node.candidates)
    for candidate in candidates:
        if candidate.column == split.column and are_tied(node, candidate.gain, split.gain):
            return candidate
    if all(candidate.split_information is None for candidate in candidates):
        return Candidate(split.feature, split.column, split.gain, None, split.gain)
    information = float(ENTROPY.of(np.array([branch.weight for branch in node.branches])))
    gain_ratio = split.gain / information if information else information
    return Candidate(split.feature, split.column, split.gain, information, gain_ratio)


def merit_name(tree: Tree, candidate: Candidate) -> str:
    """The compact tree compares something a little different from the gain ratio, which is called a score."""
    if tree.criterion != "gain_ratio":
        return say("merit.gain")
    if candidate.merit is None or math.isclose(candidate.merit, candidate.gain_ratio or 0, abs_tol=TIE):
        return say("merit.gain_ratio")
    return say("merit.score")
