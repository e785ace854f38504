"""Count tables, end to end: for each candidate, a *line* for each value at its node, and a column for each class.

Rows with no value have a last line that counts nothing. Every entropy here is a total: bits times counts.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from .._support.arrays import Array, before_and_after, total
from ..information import total_entropy
from .pieces import Pieces


@dataclass(slots=True, eq=False)
class Lines:
    """Which candidate and which value each line stands for."""

    node: Array  # (candidates,)
    column: Array  # (candidates,)
    bounds: Array  # (candidates + 1,): where each one's lines begin
    keys: Array  # in order: a value's code, plus its candidate's origin
    origins: Array  # (candidates,)
    edges: Array | None = None  # (lines + 1,): where each line's keys begin; None if each has one
    skipped: Array | None = None  # (candidates,): how many cuts lie inside lines that span several values

    def values(self, lines: Array, candidates: Array) -> Array:
        """The code of each line's value."""
        codes: Array = self.keys[lines if self.edges is None else self.edges[lines]] - self.origins[candidates]
        return codes

    def values_around(self, cuts: Array) -> tuple[Array, Array]:
        """Given a line of each candidate: the codes of the values on either side of the cut after it."""
        after = cuts + 1 if self.edges is None else self.edges[cuts + 1]
        return self.keys[after - 1] - self.origins, self.keys.take(after, mode="clip") - self.origins


class CountTables(ABC):
    def __init__(self, lines: Lines, pieces: Pieces) -> None:
        self.lines, self.n_classes = lines, pieces.n_classes
        self.starts, self.lasts = lines.bounds[:-1], lines.bounds[1:] - 1  # (candidates,): their first and last lines
        self.sizes = lines.bounds[1:] - self.starts
        self.count, self.weight = pieces.count[lines.node], pieces.weight[lines.node]  # of each one's whole node
        self._known: tuple[Array, Array] | None = None

    def least(self, weight: Array | float) -> Array:
        """(candidates,): the count that amounts to a weight."""
        least: Array = self.count / self.weight * (weight * (1 - 1e-9))
        return least

    def known(self) -> tuple[Array, Array]:
        """(candidates,) twice: the count of the rows that have a value, and the entropy of their classes."""
        if self._known is None:
            totals = self._class_totals()
            counts = total(totals)
            self._known = counts, total_entropy(totals, n=counts)
        return self._known

    @abstractmethod
    def _class_totals(self) -> Array:
        """(classes, candidates)."""

    @abstractmethod
    def each_line(self) -> tuple[Array, Array]:
        """(lines,) twice: the count of each line, and the entropy of its classes."""

    @abstractmethod
    def whole(self, lines: Array) -> Array:
        """(classes, those lines)."""

    @abstractmethod
    def cuts(self) -> tuple[Array, Array]:
        """For a cut after each line: its gain, up to a constant per candidate; and (2, lines), its sides' counts."""


class WholeTables(CountTables):
    """Every cell, as the textbook draws them, but held as running sums down the lines."""

    def __init__(self, lines: Lines, pieces: Pieces, running: Array) -> None:
        super().__init__(lines, pieces)
        self.running = running  # (classes, lines + 1)

    def _class_totals(self) -> Array:
        at_bounds = self.running.take(self.lines.bounds, 1)
        totals: Array = at_bounds[:, 1:] - at_bounds[:, :-1]
        return totals

    def each_line(self) -> tuple[Array, Array]:
        table = self.running[:, 1:] - self.running[:, :-1]
        counts = total(table)
        return counts, total_entropy(table, n=counts)

    def whole(self, lines: Array) -> Array:
        table: Array = self.running.take(lines + 1, 1) - self.running.take(lines, 1)
        return table

    def cuts(self) -> tuple[Array, Array]:
        """Gain = H(class) - H(class | side), and running sums give the classes on each side of every cut."""
        halves = before_and_after(self.running, self.lines.bounds, self.sizes)  # (classes, 2, lines)
        sides = total(halves)
        entropies = total_entropy(halves, n=sides)
        left = entropies[0]
        self._known = sides[0][self.lasts], left[self.lasts]  # the whole table lies left of its last cut
        left += entropies[1]
        return np.negative(left, out=left), sides
