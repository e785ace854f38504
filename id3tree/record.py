"""The builder's notes, a few arrays for each depth, and the tree that they make at the end."""

import numpy as np

from ._support.arrays import Array
from .inputs.table import Table
from .level import Level
from .nodes import Stop
from .search import Scores
from .search.selection import Splits
from .search.thresholds import midpoints
from .settings import Settings
from .tree import STOPS, Tree


class Record:
    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings, self.n_nodes = table, settings, 1
        # A split with fewer branches than this gets an empty leaf for its other categories.
        self.full = np.array([0 if settings.group_values else len(f.categories or ()) for f in table.features])
        self.has_empty_leaves = bool(self.full.any())
        self.nodes: list[tuple[Array, ...]] = []
        self.splits: list[tuple[Array, ...]] = []
        self.stops: list[tuple[Array, Stop]] = []
        self.scored = [np.empty(0, np.intp)]
        self.scores = [np.empty((3 if settings.by_ratio else 1, len(table.features), 0))]
        self.categories = [(self.scored[0], self.scored[0])]

    def add_nodes(self, level: Level) -> None:
        # Without weights, a node's rows are just the sum of its counts, which is left until the end.
        rows = level.nodes[:0] if self.table.weights is None else np.bincount(level.node, level.fractions)
        self.nodes.append((level.nodes, level.counts, rows))

    def add_scores(self, level: Level, scores: Scores) -> None:
        self.scored.append(level.nodes)
        self.scores.append(scores.recorded)

    def make_leaves(self, level: Level, reasons: dict[Stop, Array]) -> Array:
        """Note each reason for the nodes where it holds. Return True for the nodes that have none."""
        stopped = None
        for reason, holds in reasons.items():
            self.stops.append((level.nodes[holds], reason))
            stopped = holds if stopped is None else stopped | holds
        assert stopped is not None
        return ~stopped

    def add_splits(self, level: Level, splits: Splits, fan_out: Array) -> Array:
        """Note a split of each node. Return the positions in the tree of the children that have rows."""
        children = np.arange(self.n_nodes, self.n_nodes + int(np.add.reduce(fan_out)))
        self.n_nodes += len(children)
        if self.has_empty_leaves:
            empty = fan_out < self.full[splits.columns]
            so_far = np.add.accumulate(empty, dtype=np.intp)
            children += (so_far - empty).repeat(fan_out)
            self.n_nodes += so_far.item(-1)
            fan_out = fan_out + empty
        self.splits.append((level.nodes, splits.columns, splits.lower, splits.upper, fan_out))
        return children

    def add_branches(self, children: Array, codes: Array) -> None:
        """Note the child that each category, or side of a cut, leads to."""
        self.categories.append((children, codes))

    def tree(self) -> Tree:
        table, n = self.table, self.n_nodes
        at, counted, sizes = map(np.concatenate, zip(*self.nodes))
        counts, rows = np.zeros((n, len(table.classes))), np.zeros(n)
        counts[at], rows[at] = counted, counted.sum(axis=1) if table.weights is None else sizes
        stop, scored = np.full(n, STOPS.index(Stop.EMPTY)), np.full(n, -1)
        for nodes, reason in reversed(self.stops):  # so that the first reason stands
            stop[nodes] = STOPS.index(reason)
        at = np.concatenate(self.scored)
        scored[at], scores = np.arange(len(at)), np.concatenate(self.scores, axis=2)

        fan_out, column, threshold, gap = self._splits()
        pairs = np.array([*map(np.concatenate, zip(*self.categories))])
        pairs = pairs.compress(np.isinf(threshold).repeat(fan_out)[pairs[0] - 1], axis=1)  # not the sides of cuts
        tree = Tree(
            table.features, table.classes, counts, rows, fan_out, stop, column, threshold, gap, scored, scores, pairs
        )
        tree.criterion, tree.shrinkage, tree.named = self.settings.criterion, self.settings.shrinkage, table.named
        return tree

    def _splits(self) -> tuple[Array, Array, Array, Array]:
        """Each node's number of children, its column, and its cut's threshold and gap."""
        n = self.n_nodes
        (fan_out, column), threshold, gap = np.zeros((2, n), np.intp), np.full(n, np.inf), np.zeros(n)
        if self.splits:
            at, columns, lower, upper, sizes = map(np.concatenate, zip(*self.splits))
            column[at], fan_out[at] = columns, sizes
            cuts = upper.nonzero()[0]
            values = [self.table.values[c] for c in columns[cuts].tolist()]
            low, high = (np.array([*map(np.ndarray.item, values, codes[cuts].tolist())]) for codes in (lower, upper))
            threshold[at[cuts]], gap[at[cuts]] = midpoints(low, high)
        return fan_out, column, threshold, gap
