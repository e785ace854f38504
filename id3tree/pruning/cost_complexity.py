"""Cost-complexity pruning (Breiman and others, 1984): minimise training error rate + alpha × leaves.

For a target of numbers, the error rate is the mean squared error.
"""

from collections.abc import Collection
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from ..training import Training
from ..tree import Node
from .draft import Draft

_HAIR = 1e-9  # just above 0, as a share of the next alpha


class Link(NamedTuple):
    """A split that is cut, with what is left below it, when alpha reaches errors added / leaves saved."""

    alpha: float
    origin: int  # the split's number in the grown tree
    errors_added: float  # as a share of the table's weight
    leaves_saved: int


@dataclass
class PruningPath:
    """From `ccp_alphas[i]` up to the next, the best subtree has `n_leaves[i]` leaves and error rate `errors[i]`."""

    ccp_alphas: Array
    errors: Array
    n_leaves: Array


def prune_cost_complexity(draft: Draft, training: Training) -> None:
    """Keep the smallest subtree of least cost. Costs are recorded in rows: errors + alpha × weight × leaves."""
    alpha = training.alpha
    weight = draft.root.weight
    draft.cut_back("cost_complexity", lambda node: node.summary.loss + alpha * weight)


def weakest_links(root: Node, protected: Collection[int] = ()) -> list[Link]:
    """The cuts in the order that a rising alpha makes them, ending with the root. No `protected` split is cut.

    A split below that is stronger than the one above it cannot outlast it, so the two go together as one link.
    """
    below: dict[Node, list[tuple[float, Link]]] = {}  # for each subtree, a heap of its links, strongest first
    for node in reversed([node for node in root.subtree() if node.split]):
        links, *smaller = sorted((below.pop(child, []) for child in node.branches), key=len, reverse=True)
        for heap in smaller:
            for entry in heap:
                heappush(links, entry)
        below[node] = links
        if node.origin in protected:
            continue
        added = node.summary.loss - sum([child.summary.loss for child in node.branches])
        added = added / root.weight if added > TIE * node.summary.loss else 0.0
        saved = len(node.branches) - 1
        while links and links[0][1].alpha >= added / saved * (1 - TIE):
            stronger = heappop(links)[1]
            added = added + stronger.errors_added
            saved = saved + stronger.leaves_saved
        heappush(links, (-added / saved, Link(added / saved, node.origin, added, saved)))
    return sorted(link for _, link in below.get(root, []))


def pruning_path(root: Node, protected: Collection[int] = ()) -> PruningPath:
    """Every subtree that is best for some alpha, from the largest to the root alone."""
    leaves = root.leaves()
    steps = [(0.0, sum([leaf.summary.loss for leaf in leaves]) / root.weight, len(leaves))]
    for link in weakest_links(root, protected):
        alpha, error, n_leaves = steps[-1]
        if link.alpha <= alpha * (1 + TIE):  # links that tie are cut together
            steps.pop()
        else:
            alpha = link.alpha
        steps.append((alpha, error + link.errors_added, n_leaves - link.leaves_saved))
    if steps[0][2] < len(leaves):  # some splits save nothing; but an alpha of 0 would ask for no pruning at all
        steps[0] = (_HAIR * (steps[1][0] if len(steps) > 1 else 1), *steps[0][1:])
    return PruningPath(*map(np.array, zip(*steps)))
