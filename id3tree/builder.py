"""ID3 (Quinlan, 1986): pick the best split, and grow a subtree on each branch in the same way.

Read `id3` as an ordinary recursive function, and skip the words `async` and `await`. They only let a call wait, so that
NumPy can do the counting for many calls at once. `await each(calls)` is simply the list of those calls' results.

C4.5, CART and the compact tree are this same function with other `Settings`.
"""

from collections.abc import Sequence
from math import ceil

from .growth.rows import Rows
from .growth.scheduler import each
from .growth.settings import ROUND_OFF, Settings
from .search.best_split import best_split
from .tree import Candidates, Node, Split, Stop


async def id3(rows: Rows, settings: Settings) -> Node:
    """The tree for these rows."""
    node = Node(rows.summary, rows.depth, reason_not_to_search(rows, settings))
    if node.stop:
        return node
    node.candidates, split, subsets = await best_split(rows)
    node.stop = reason_not_to_split(split, node.candidates, settings)
    if node.stop or split is None:
        return node

    # The textbook now removes the feature. There is no need: a category has one value on each branch, so it offers
    # no further split, and a number may be worth cutting again.
    subtrees = [id3(subset, settings) for subset in subsets]
    del rows, subsets  # or the calls that wait for their subtrees would keep the rows of every depth in memory
    return node.divide(split, await each(subtrees))


def reason_not_to_search(rows: Rows, settings: Settings) -> Stop | None:
    """Why the node must be a leaf, whatever the gains."""
    if rows.are_pure:
        return Stop.PURE
    summary = rows.summary
    if not summary.rows:
        return Stop.EMPTY
    if rows.depth == settings.max_depth:
        return settings.at_max_depth
    # Missing values can leave fractions of rows. As in Zhou's book, they are added up and rounded up, so 1.2 rows
    # count as 2. A node that has only fractions, and no whole row, is not rounded up.
    n_rows = ceil(summary.rows - ROUND_OFF) if rows.has_whole_row else summary.rows + ROUND_OFF
    if n_rows < settings.rows_to_split or summary.weight < settings.weight_to_split:
        return Stop.TOO_FEW_ROWS
    return None


def reason_not_to_split(best: Split | None, candidates: Candidates, settings: Settings) -> Stop | None:
    """ID3 splits even at zero gain, since gain may appear further down, as with XOR. C4.5 does not."""
    if best is None or (settings.needs_gain and best.gain == 0):
        if settings.limits_branches:
            return Stop.NO_CANDIDATE
        return Stop.NO_GAIN if settings.needs_gain else Stop.INSEPARABLE
    if settings.min_gain and candidates.merit(best.column) < settings.min_gain * (1 - ROUND_OFF):
        return Stop.LOW_GAIN
    return None


async def step(rows: Rows, settings: Settings) -> tuple[Node, Split | None, Sequence[Rows]]:
    """What `id3` would do at one node, for those who grow the subtrees another way. A leaf has no split."""
    node = Node(rows.summary, rows.depth, reason_not_to_search(rows, settings))
    if not node.stop:
        node.candidates, split, subsets = await best_split(rows)
        node.stop = reason_not_to_split(split, node.candidates, settings)
    return (node, None, []) if node.stop else (node, split, subsets)
