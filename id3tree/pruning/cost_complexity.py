"""Cost-complexity pruning (Breiman and others, 1984): minimise training error rate + alpha × leaves."""

from dataclasses import dataclass
from heapq import heappop, heappush

import numpy as np

from .._support.arrays import Array
from ..information import TIE
from .draft import Draft


@dataclass
class PruningPath:
    """From `ccp_alphas[i]` up to the next, the best subtree has `n_leaves[i]` leaves and error rate `errors[i]`."""

    ccp_alphas: Array
    errors: Array
    n_leaves: Array


def prune_cost_complexity(draft: Draft, alpha: float, method: str = "cost_complexity") -> None:
    """Keep the smallest subtree of least cost. Costs are recorded in rows: errors + alpha × weight × leaves."""
    draft.cut_back(method, draft.errors() + alpha * draft.weight, TIE * draft.weight)


def pruning_path(draft: Draft) -> PruningPath:
    """Every subtree that is best for some alpha, from the largest to the root alone.

    A *link* is a set of splits that go together: cutting it adds some errors and saves some leaves, and it breaks
    when alpha reaches their ratio. A split starts as a link of its own. A stronger link below cannot outlast it,
    so it takes that link in.
    """
    errors: list[float] = (draft.errors() / draft.weight).tolist()
    below: dict[int, list[tuple[float, float, int]]] = {}  # heaps of (-alpha, errors added, leaves saved)
    for at in reversed(draft.splits()):
        children = draft.branches(at)
        links, *smaller = sorted((below.pop(child, []) for child in children), key=len, reverse=True)
        for heap in smaller:
            for link in heap:
                heappush(links, link)
        added, saved = errors[at] - sum([errors[child] for child in children]), len(children) - 1
        while links and -links[0][0] >= added / saved:
            _, more_added, more_saved = heappop(links)
            added, saved = added + more_added, saved + more_saved
        heappush(links, (-added / saved, added, saved))
        below[at] = links

    root = draft.stand_in(0)
    alpha, error, leaves, steps = np.inf, errors[root], 1, []
    for negated, added, saved in sorted(below.get(root, [])):  # from the root alone, put the strongest link back
        if -negated <= TIE:
            break
        if -negated < alpha - TIE:
            steps.append((alpha := -negated, error, leaves))
        error, leaves = error - added, leaves + saved
    alphas, error_rates, n_leaves = zip((0.0, max(error, 0.0), leaves), *reversed(steps))
    return PruningPath(np.array(alphas), np.array(error_rates), np.array(n_leaves))


def prune_globally(draft: Draft, standard_errors: float) -> None:
    """Cut the weakest links for as long as the training error rises by less than this many standard errors."""
    path = pruning_path(draft)
    error = path.errors[0]
    budget = standard_errors * np.sqrt(error * (1 - error) / draft.weight)
    prune_cost_complexity(draft, float(path.ccp_alphas[path.errors <= error + budget][-1]), "global")
