"""The training rows at a node, and how a split sends them down its branches.

The rows of many nodes are stored together, in a `Batch`, for NumPy to work on.

In CART and the compact tree, a row with a missing value stays whole, and takes the branch that the split has learned.
In ID3 and C4.5 it goes down the branches in part, in proportion to the known weight on each (Quinlan, 1993). Parts
would multiply at every depth, so there are two limits, which are the same for every table:

- A part smaller than `Settings.smallest_to_share` is not shared again, and takes the heaviest branch.
- A row is shared among the `MOST_SHARES` heaviest branches at most.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, repeat
from types import coroutine
from typing import Any

import numpy as np

from .._support.arrays import Array, dictionary, first_best_in_runs, places_in_runs
from ..information import TIE
from ..inputs.columns import MISSING
from ..inputs.table import Table
from ..targets import Numbers, Summary
from ..tree import CategorySplit, Node, Split
from .scheduler import Request, each, run
from .settings import Settings

MOST_SHARES = 10


@dataclass(slots=True, eq=False)
class Rows:
    """What one call of the builder knows about its rows."""

    batch: "Batch"
    at: int  # which of the batch's nodes holds them
    depth: int
    summary: Summary
    are_pure: bool  # whether they all have the same target
    has_whole_row: bool

    def alone(self) -> "Batch":
        """A batch of just these rows."""
        return self.batch.of_nodes([self.at])


@dataclass(slots=True, eq=False)
class Batch:
    """The rows of some nodes at one depth. A row with a missing value can be in several nodes, in part."""

    table: Table
    settings: Settings
    shared: dict[str, Any]  # what the search works out once for the whole table
    depth: int
    row: Array  # (rows,): a position in the table
    node: Array  # (rows,): the node that holds it, counting from 0 within the batch
    part: Array | None  # (rows,): how much of the row is here, or None while all are whole
    row_weight: Array | None  # (rows,): the weight of the whole row, or None if all weigh 1
    counts: Array  # (nodes, classes)
    _last_picked: tuple[list[int], "Batch"] | None = None
    _two_classes: tuple[Array, Array] | None = None

    @property
    def weights(self) -> Array | None:
        """(rows,): how much each counts here, or None if all count 1."""
        if self.part is None or self.row_weight is None:
            return self.row_weight if self.part is None else self.part
        return self.part * self.row_weight

    def as_two_classes(self) -> tuple[Array | None, Array | float]:
        """As `Numbers.as_two_classes`. Classes need no such thing, and their gains no factor."""
        if not isinstance(target := self.table.target, Numbers):
            return None, 1.0
        if self._two_classes is None:
            self._two_classes = target.as_two_classes(self.table.y.take(self.row), self.node, len(self.counts))
        return self._two_classes

    def of_nodes(self, nodes: list[int]) -> "Batch":
        """A batch of some of the nodes, in the order given. A node may be given twice, to try two splits on it."""
        if self._last_picked and self._last_picked[0] == nodes:  # the search and the partition ask for the same
            return self._last_picked[1]
        if nodes == list(range(len(self.counts))):
            return self
        at = np.array(nodes)
        if len(set(nodes)) == len(nodes):
            place = np.zeros(len(self.counts), np.intp)
            place[at] = np.arange(1, len(nodes) + 1)
            node = place.take(self.node)
            kept = (node > 0).nonzero()[0]
            node = node.take(kept)
            node -= 1
        else:
            sizes = np.bincount(self.node, minlength=len(self.counts))
            starts = (sizes.cumsum() - sizes)[at]
            sizes = sizes[at]
            kept = self.node.argsort(kind="stable")[starts.repeat(sizes) + places_in_runs(sizes)]
            node = np.arange(len(nodes)).repeat(sizes)
        part = None if self.part is None else self.part.take(kept)
        row_weight = None if self.row_weight is None else self.row_weight.take(kept)
        row = self.row.take(kept)
        counts = self.counts.T.take(at, 1).T
        self._last_picked = nodes, self.with_rows(row, node, part, row_weight, counts)
        return self._last_picked[1]

    def with_rows(self, *arrays: Any) -> "Batch":
        """Another batch of the same table, given its `row`, `node`, `part`, `row_weight` and `counts`."""
        return Batch(self.table, self.settings, self.shared, self.depth, *arrays)


def root_rows(table: Table, settings: Settings, samples: list[tuple[Array, Array | None]] | None = None) -> list[Rows]:
    """The rows at the root of one tree for each sample of (rows, weights); by default, for the whole table."""
    rows, weights = zip(*samples or [(np.arange(len(table.y)), table.weights)])
    node = np.arange(len(rows)).repeat(list(map(len, rows)))
    row_weight = None
    if any(given is not None for given in weights):
        row_weight = np.concatenate([np.ones(len(r)) if given is None else given for r, given in zip(rows, weights)])
    batch = Batch(table, settings, {}, 0, np.concatenate(rows), node, None, row_weight, node[:0])
    return rows_of_nodes(batch, len(rows))


def rows_of_nodes(batch: Batch, n_nodes: int) -> list[Rows]:
    """Fill in a new batch's `counts`, and describe each of its nodes."""
    y = batch.table.y.take(batch.row)
    amounts = (batch.weights, batch.part, batch.settings.preferred_class)
    summaries, pure, batch.counts = batch.table.target.summarise(y, batch.node, n_nodes, *amounts)
    whole = repeat(True) if batch.part is None else (np.bincount(batch.node, batch.part == 1, n_nodes) > 0).tolist()
    return list(map(Rows, repeat(batch), range(n_nodes), repeat(batch.depth), summaries, pure, whole))


@coroutine
def partition(rows: Rows, split: Split) -> Request[list[Rows]]:
    """The rows of each branch. `rows` is left as it was, so another split may be tried on it."""
    # Read this as a call of the function below. The scheduler makes that call for many nodes at once.
    return (yield _partition_all, rows, split)


def _partition_all(batch: Batch, splits: Sequence[Split]) -> list[list[Rows]]:
    """The children of all the nodes are numbered together, node by node, and make the next batch."""
    table = batch.table
    bounds = [0, *accumulate([split.n_branches for split in splits])]
    columns = np.array([split.column for split in splits])
    first_child = np.array(bounds[:-1])
    codes = table.codes.take((columns * len(table.y)).take(batch.node) + batch.row)
    child = first_child.take(batch.node)
    child += _branches(batch, splits, columns, codes)
    children = batch.with_rows(batch.row, child, batch.part, batch.row_weight, batch.counts)
    children.depth += 1
    if table.has_missing and len(unknown := (codes == MISSING).nonzero()[0]):
        parent = batch.node[unknown]
        smallest_to_share = batch.settings.smallest_to_share
        if smallest_to_share is None:
            child[unknown] = (first_child + [split.default for split in splits])[parent]
        else:
            _share_out(children, unknown, parent, np.array(bounds), smallest_to_share)
    subsets = rows_of_nodes(children, bounds[-1])
    return [subsets[first:last] for first, last in pairwise(bounds)]


def _branches(batch: Batch, splits: Sequence[Split], columns: Array, codes: Array) -> Array:
    """(rows,): the branch of each row that has a value."""
    thresholds = [split.threshold for split in splits]
    branch: Array | None = None
    if thresholds.count(None) < len(splits):
        numbers, starts = batch.table.numbers
        values = numbers.take(starts[columns].take(batch.node) + codes, mode="clip")
        above: Array = values > np.array(thresholds, float).take(batch.node)  # None becomes NaN, which nothing exceeds
        if None not in thresholds:
            return above
        branch = above

    # Each split by category gets a range of keys, one for MISSING and one for each code. The others get none.
    keys: list[int] = []
    branches: list[int] = []
    first_key = [0] * len(splits)
    otherwise = [0] * len(splits)
    width = batch.table.most_branches + 1
    for node, split in enumerate(splits):
        if isinstance(split, CategorySplit):
            first_key[node] = (first := (node + 1) * width)
            otherwise[node] = split.otherwise
            for code in split.branch_of:
                keys.append(first + code)
            branches += split.branch_of.values()
    key = np.array(first_key).take(batch.node)
    found = dictionary(np.array(keys), np.array(branches), len(key))(key + codes, np.array(otherwise).take(batch.node))
    return found if branch is None else np.where(key, found, branch)


def shares(weight: Array, bounds: Array) -> Array:
    """Given the known weight on each branch, the share of a row with no value that goes down it.

    The branches of several splits may lie end to end; `bounds` says where each split's begin, and where the last's end.
    """
    first = bounds[:-1]
    n_branches = bounds[1:] - bounds[:-1]
    share: Array = weight / np.maximum(np.add.reduceat(weight, first), 1e-300).repeat(n_branches)
    if n_branches.max() > MOST_SHARES:
        heaviest_first = np.lexsort((-share.round(11), first.repeat(n_branches)))
        share[heaviest_first[places_in_runs(n_branches) >= MOST_SHARES]] = 0
        share /= np.maximum(np.add.reduceat(share, first), 1e-300).repeat(n_branches)
    return share


def _share_out(children: Batch, unknown: Array, parent: Array, bounds: Array, smallest_to_share: float) -> None:
    """Put the `unknown` rows on their `parent` node's heaviest branch, and add their parts on the other branches."""
    children.part = part = np.ones(len(children.row)) if children.part is None else children.part.copy()
    arriving = part[unknown]
    part[unknown] = 0  # so that only the rows with a value are weighed
    share = shares(np.bincount(children.node, children.weights, bounds[-1]), bounds)
    heaviest = first_best_in_runs(share, bounds[:-1], bounds[1:] - bounds[:-1], TIE)[parent]
    is_shared = (arriving >= smallest_to_share - TIE) & (share[heaviest] > 0)
    children.node[unknown] = heaviest
    part[unknown] = np.where(is_shared, arriving * share[heaviest], arriving)

    # Each row is now on its heaviest branch. Add a copy of it on every other branch that has a share.
    share[heaviest] = 0
    others = share.nonzero()[0]
    first_other = others.searchsorted(bounds)
    n_parts = (first_other[1:] - first_other[:-1])[parent] * is_shared
    child = others[first_other[parent].repeat(n_parts) + places_in_runs(n_parts)]
    copied = unknown.repeat(n_parts)
    children.row = np.concatenate([children.row, children.row[copied]])
    children.node = np.concatenate([children.node, child])
    children.part = np.concatenate([part, arriving.repeat(n_parts) * share[child]])
    if children.row_weight is not None:
        children.row_weight = np.concatenate([children.row_weight, children.row_weight[copied]])


def rows_at_nodes(root: Node, rows: Rows, opened: Container[Node] | None = None) -> dict[Node, Rows]:
    """Send rows down a finished tree as training did.

    Return the rows at the root, and on the branches of each split that is `opened`: by default, of all.
    """
    found: dict[Node, Rows] = {}
    run([_follow(root, rows, opened, found)])
    return found


async def _follow(node: Node, rows: Rows, opened: Container[Node] | None, found: dict[Node, Rows]) -> None:
    found[node] = rows
    if node.split and (opened is None or node in opened):
        subsets = await partition(rows, node.split)
        await each([_follow(child, subset, opened, found) for child, subset in zip(node.branches, subsets)])
