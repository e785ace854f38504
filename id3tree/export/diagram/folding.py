"""Which part of a big tree to show."""

from collections.abc import Collection
from heapq import heappop, heappush

from ...tree import Tree

_MOST_ENDS = 18  # leaves and folded subtrees
_MOST_LEVELS = 8
_MOST_BRANCHES = 12


def unfold(
    tree: Tree, max_depth: int | None, path: Collection[int] = (), cut: Collection[int] = ()
) -> dict[int, list[int]]:
    """For each split that is shown open, in breadth-first order: the branches of it that are shown.

    Without a `max_depth`, splits open heaviest first until the picture is full. Those on `path` always open.
    Those that pruning `cut` wait for all that it kept, and then open a level at a time.
    """
    opened, ends, waiting = {}, 1, [(0, 0.0, 0)]
    while waiting:
        turn, _, at = heappop(waiting)
        node = tree.nodes[at]
        branches = tree.branch_order(node)
        if len(branches) > (most := _MOST_BRANCHES if max_depth is None else 10 * _MOST_BRANCHES):
            heaviest = sorted(branches, key=lambda b: (node.branches[b].number not in path, -node.branches[b].rows))
            shown = set(heaviest[: most - 1])
            branches = [branch for branch in branches if branch in shown]
        if max_depth is None:
            fits = node.depth < _MOST_LEVELS and ends + len(branches) - 1 <= _MOST_ENDS
        else:
            fits = node.depth < max_depth
        if branches and (fits or at in path):
            opened[at], ends = branches, ends + len(branches) - 1
            for child in (node.branches[branch].number for branch in branches):
                heappush(waiting, (turn + (child in cut), -tree.nodes[child].rows, child))
    return dict(sorted(opened.items()))
