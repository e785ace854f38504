"""Subtree raising: how a node's heaviest child would do if it took the rows of its siblings too."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, places_in_runs
from ..inputs.table import Table
from ..level import Level
from ..routing import Router
from ..tree import Node
from .draft import Draft


class GrowthLog:
    """Watches a tree grow, and keeps each depth's pieces of rows, so that raising can move them."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.levels: list[tuple[Array, Array | None, Array | None]] = []  # rows, fractions, weights
        self.spans: list[dict[Node, tuple[int, int]]] = []  # for each node, where its pieces start and how many

    def __call__(self, level: Level) -> None:
        self.levels.append((level.rows.astype(np.int32), level.fractions, level.weights()))
        ends = level.sizes.cumsum()
        self.spans.append(dict(zip(level.nodes, zip((ends - level.sizes).tolist(), level.sizes.tolist()))))


class Raiser:
    """Routes moved rows in the table's own codes, through the tree as pruned so far."""

    def __init__(self, draft: Draft, log: GrowthLog, charge: Callable[[Array], Array]) -> None:
        self.draft, self.log, self.charge, self.table = draft, log, charge, log.table
        self.router = Router(draft.tree)
        for at, node in enumerate(draft.tree.nodes):
            if node.split and node.split.threshold is not None:
                values = self.table.values[node.split.column]
                self.router.threshold[at] = values.searchsorted(np.float64(node.split.threshold), "right") - 1
        self.stand_in = np.arange(len(draft.children))
        self.is_split = np.zeros(len(draft.children), bool)
        self.pending: list[int] = []  # the nodes decided since these two arrays were brought up to date

    def offers(self, depth: int, splits: list[int]) -> dict[int, tuple[int, float]]:
        """For each split whose heaviest child is a split too: that child, and what the moved rows add to its estimate."""
        draft, nodes = self.draft, self.draft.tree.nodes
        self.stand_in[self.pending] = [draft.stand_in[at] for at in self.pending]
        self.is_split[self.pending] = [bool(draft.children[at]) for at in self.pending]
        self.pending = list(splits)

        heirs, moved, spans = {}, [], self.log.spans[depth + 1]
        for at in splits:
            node = nodes[at]
            heaviest = node.children[node.split.default if node.split else 0]
            if draft.children[heir := draft.stand_in[heaviest]]:
                heirs[at] = heir
                moved += [(at, heir, *spans[nodes[c]]) for c in node.children if c != heaviest and nodes[c].rows]
        if not heirs:
            return {}
        owner, start, first, size = np.array(moved).T
        pieces = first.repeat(size) + places_in_runs(size)
        rows, fractions, weights = self.log.levels[depth + 1]
        self.owner, self.rows = owner.repeat(size), rows[pieces].astype(np.intp)
        self.fractions = np.ones(len(pieces)) if fractions is None else fractions[pieces]
        self.weights = np.ones(len(pieces)) if weights is None else weights[pieces]

        ends = self._route(start.repeat(size))
        leaves, added = self._count(ends, np.arange(len(ends)))
        before = draft.counts[leaves]
        charged = self.charge(np.concatenate([before + added, before])).reshape(2, -1)
        owner_of = np.empty(len(self.is_split), np.intp)
        owner_of[ends] = self.owner
        extra = np.bincount(owner_of[leaves] - splits[0], charged[0] - charged[1]).tolist()
        return {at: (heir, extra[at - splits[0]]) for at, heir in heirs.items()}

    def move_rows(self, raised: list[int]) -> list[tuple[int, float]]:
        """Carry out some of the last offers. Return the nodes that got rows, bottom first, each with its charge."""
        if not raised:
            return []
        nodes, pieces = (np.concatenate(arrays) for arrays in zip(*self.visits))
        is_raised = np.zeros(len(self.is_split), bool)
        is_raised[raised] = True
        kept = is_raised[self.owner[pieces]]
        nodes, pieces = nodes[kept], pieces[kept]
        touched, added = self._count(nodes, pieces)
        self.draft.counts[touched] += added
        np.add.at(self.draft.rows, nodes, self.fractions[pieces])
        self.pending += touched.tolist()
        return list(zip(touched.tolist(), self.charge(self.draft.counts[touched]).tolist()))[::-1]

    def _route(self, nodes: Array) -> Array:
        """Take the moved pieces from these nodes down to leaves, noting every node that each one visits."""
        table, ends, pieces = self.table, nodes.copy(), np.arange(len(nodes))
        self.visits = [(nodes, pieces)]
        while len(pieces):
            codes = table.codes.take(self.router.column.take(nodes) * len(table.y) + self.rows.take(pieces))
            values = np.where(codes < 0, np.nan, codes) if table.has_missing else codes
            ends[pieces] = nodes = self.stand_in.take(self.router.step(nodes, values, table.has_missing))
            self.visits.append((nodes, pieces))
            moving = self.is_split.take(nodes)
            nodes, pieces = nodes[moving], pieces[moving]
        return ends

    def _count(self, nodes: Array, pieces: Array) -> tuple[Array, Array]:
        """The distinct nodes in order, and (those nodes, classes): the weight that the pieces bring to each."""
        n_classes = len(self.table.classes)
        distinct = np.bincount(nodes).nonzero()[0]
        cells = distinct.searchsorted(nodes) * n_classes + self.table.y[self.rows[pieces]]
        return distinct, np.bincount(cells, self.weights[pieces], len(distinct) * n_classes).reshape(-1, n_classes)
