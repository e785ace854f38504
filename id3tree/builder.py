"""ID3 (Quinlan, 1986): pick the best split, and grow a subtree on each branch in the same way.

Read `id3` as an ordinary recursive function, and skip the words `async` and `await`. They only let a call wait while
`growth.scheduler` does the counting for many calls in one NumPy pass. C4.5, CART and the compact tree are this same
function with other `Rules`.
"""

from math import ceil

from .growth.partition import partition
from .growth.rows import Rows
from .growth.rules import ROUND_OFF, Rules
from .growth.scheduler import each
from .information import TIE
from .search import best_split
from .tree import Node, Split, Stop


async def id3(rows: Rows, rules: Rules, parent_label: int = 0) -> Node:
    """The tree for these rows."""
    node = leaf(rows, rules, parent_label)
    if node.stop:
        return node

    node.candidates, split = await best_split(rows)
    node.stop = reason_not_to_split(split, rules)
    if node.stop or split is None:
        return node

    # The textbook now removes the feature. There is no need: a category has one value on each branch, so it offers
    # no further split, and a number may be worth cutting again.
    subtrees = [id3(subset, rules, node.label) for subset in await partition(rows, split)]
    del rows  # or the calls that wait for their subtrees would keep the rows of every depth in memory
    return node.divide(split, await each(subtrees))


def leaf(rows: Rows, rules: Rules, parent_label: int = 0) -> Node:
    """A node that predicts the rows' majority class. Its `stop` is set if it must stay a leaf whatever the gains."""
    stop, label = None, rows.majority
    if not rows.size:
        stop, label = Stop.EMPTY, parent_label
    elif rows.have_one_class:
        stop = Stop.PURE
    elif rows.depth == rules.max_depth:
        stop = rules.at_max_depth
    elif are_too_few(rows, rules):
        stop = Stop.TOO_FEW_ROWS
    return Node(rows.counts, rows.class_rows, rows.weight, rows.size, label, rows.depth, stop)


def are_too_few(rows: Rows, rules: Rules) -> bool:
    """Rows with missing values can make the size a fraction. As in Zhou's book, it is rounded up (1.2 counts as 2),
    unless the node has only parts of rows."""
    n_rows = ceil(rows.size - ROUND_OFF) if rows.has_whole_row else rows.size + ROUND_OFF
    return n_rows < rules.rows_to_split or rows.weight < 2 * rules.min_branch * (1 - ROUND_OFF)


def reason_not_to_split(best: Split | None, rules: Rules) -> Stop | None:
    """ID3 splits even at zero gain, since gain may appear further down, as with XOR. C4.5 does not."""
    if best is None or (rules.needs_gain and best.gain == 0):
        if rules.limits_branches:
            return Stop.NO_CANDIDATE
        return Stop.NO_GAIN if rules.needs_gain else Stop.INSEPARABLE
    return Stop.LOW_GAIN if best.gain < rules.min_gain - TIE else None
