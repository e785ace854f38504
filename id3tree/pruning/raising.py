"""Subtree raising: how a node's heaviest child would do if it took the rows of its siblings too."""

from collections.abc import Callable

import numpy as np

from .._support.arrays import Array
from ..inputs.table import Table
from ..level import Level, piece_weights
from ..predict.routing import Router
from .draft import Draft

Charge = Callable[[Array], Array]  # from (nodes, classes) to each one's estimated errors as a leaf


class Raiser:
    """Routes the moved rows, in the table's own codes, through the tree as pruned so far."""

    def __init__(self, draft: Draft, table: Table, levels: list[Level]) -> None:
        self.draft, self.table, self.levels, tree = draft, table, levels, draft.tree
        self.router = Router(tree)
        self.router.threshold = tree.threshold.copy()
        for column in self.router.used:
            if table.numeric[column]:
                cuts = (tree.column == column) & (tree.fan_out > 0)
                self.router.threshold[cuts] = table.values[column].searchsorted(tree.threshold[cuts], "right") - 1
        self.stand_in, self.is_split = np.arange(len(tree.rows)), np.zeros(len(tree.rows), bool)
        self.pending: list[int] = []  # the nodes decided since those two arrays were brought up to date

    def offers(self, depth: int, splits: list[int], charge: Charge) -> dict[int, tuple[int, float]]:
        """For each split whose heaviest child is a split too: that child, and what moved rows add to its estimate."""
        draft, tree = self.draft, self.draft.tree
        self.stand_in[self.pending] = [draft.stand_in(at) for at in self.pending]
        self.is_split[self.pending] = [bool(draft.children[at]) for at in self.pending]
        self.pending = list(splits)
        heirs = {at: heir for at in splits if draft.children[heir := draft.stand_in(tree.default.item(at))]}
        if not heirs:
            return {}

        level, offering = self.levels[depth + 1], np.zeros(len(tree.rows), bool)
        offering[list(heirs)] = True
        parents = tree.parents[level.nodes]
        moved = level.only(offering[parents] & (level.nodes != tree.default[parents]))
        weights = piece_weights(self.table, moved.rows, moved.fractions)
        self.owner, self.rows = tree.parents[moved.nodes][moved.node], moved.rows
        self.fractions = np.ones(len(self.rows)) if moved.fractions is None else moved.fractions
        self.weights = self.fractions if weights is None else weights

        ends = self._route(self.stand_in[tree.default[self.owner]])
        leaves, added = self._count(ends, np.arange(len(ends)))
        before = draft.counts[leaves]
        charged = charge(np.concatenate([before + added, before])).reshape(2, -1)
        owner_of = np.empty(len(tree.rows), np.intp)
        owner_of[ends] = self.owner
        extra = np.bincount(owner_of[leaves] - splits[0], charged[0] - charged[1]).tolist()
        return {at: (heir, extra[at - splits[0]]) for at, heir in heirs.items()}

    def move_rows(self, raised: list[int], charge: Charge) -> list[tuple[int, float]]:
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
        return list(zip(touched.tolist(), charge(self.draft.counts[touched]).tolist()))[::-1]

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
