"""Under a limit on leaves, grow only the splits that best-first pruning might keep.

Best-first pruning starts at the root, and keeps taking the split that removes most impurity. It can take a split only
after all those above it. So what decides a split's turn is the least impurity that any split on its path removes. Call
that its *reach*. A tree of K leaves has room for K − 1 two-way splits, and those are the ones of greatest reach.
"""

from heapq import heappush, heappushpop
from math import inf

from .builder import reason_not_to_search, step
from .growth.rows import Rows
from .growth.scheduler import each
from .growth.settings import ROUND_OFF, Settings
from .tree import Node, Stop


class Leaders:
    """The greatest reaches that one tree has shown so far: enough of them to use up its leaves."""

    def __init__(self, max_leaves: int) -> None:
        self.room = max(max_leaves - 1, 1)
        self.reaches: list[float] = []  # a heap, so the least is first

    def add(self, reach: float) -> None:
        if len(self.reaches) < self.room:
            heappush(self.reaches, reach)
        else:
            heappushpop(self.reaches, reach)

    def all_beat(self, reach: float) -> bool:
        """Whether the tree would be full before a split of this reach had its turn."""
        return len(self.reaches) == self.room and reach < self.reaches[0] * (1 - ROUND_OFF)


async def within_limit(
    rows: Rows, settings: Settings, leaders: Leaders, reach: float = inf, is_two_way: bool = True
) -> Node:
    """As `id3`. `reach` is that of the split above, and `is_two_way` says if all those above have two branches."""
    if leaders.all_beat(reach):  # no split from here down can reach further than the one above
        return Node(rows.summary, rows.depth, reason_not_to_search(rows, settings) or Stop.MAX_LEAVES)
    node, split, subsets = await step(rows, settings)
    if split is None:
        return node

    reach = min(reach, node.weight * split.gain)
    is_two_way = is_two_way and split.n_branches == 2
    if is_two_way:  # a wider split is passed over if it does not fit, and then takes no room from the others
        leaders.add(reach)
    subtrees = [within_limit(subset, settings, leaders, reach, is_two_way) for subset in subsets]
    del rows, subsets  # as in `id3`
    return node.divide(split, await each(subtrees))
