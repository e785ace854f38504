"""Count tables, end to end: for each candidate, a *line* for each value at its node, and a column for each class.

With few classes they are kept whole, as the textbook draws them. With many, most cells are zero, so only the others
are kept. Rows with no value have a last line that counts nothing.
"""

from abc import ABC, abstractmethod

import numpy as np

from ..arrays import Array, before_and_after, changes, places_in_runs, run_sizes, run_starts, sort_with_order
from ..information import total_entropy


def count_tables(
    keys: Array, counts: Array, n_classes: int, bits: int, count: Array, weight: Array, skipped: Array | None
) -> "CountTables":
    """From the distinct keys in order, and their counts. The low `bits` of a key hold its value and class."""
    kind = WholeTables if n_classes <= 4 or n_classes * len(keys) <= 6000 else SparseTables
    return kind(keys, counts, n_classes, bits, count, weight, skipped)


class CountTables(ABC):
    """Every entropy here is a total: bits times counts."""

    def __init__(
        self, keys: Array, counts: Array, n_classes: int, bits: int, count: Array, weight: Array, skipped: Array | None
    ) -> None:
        self.count, self.weight = count, weight  # (candidates,): of each one's whole node
        self.skipped = skipped  # (candidates,): how many cuts lie inside lines that span several values
        self.n_classes = n_classes
        class_bits = (n_classes - 1).bit_length()
        self._value_bits = bits - class_bits
        self._keys = keys >> class_bits  # (cells,): candidate and value
        new_line = changes(self._keys)
        self._first_cells = new_line.nonzero()[0]
        if len(self._first_cells) < len(keys):
            self._keys = self._keys.take(self._first_cells)  # now (lines,)
        step = 1 << self._value_bits
        self.starts = self._keys.searchsorted(np.arange(0, len(count) * step, step, dtype=keys.dtype))  # first lines
        self.sizes = run_sizes(self.starts, len(self._keys))
        self._class_entropy: Array | None = None
        self._keep(keys & (1 << class_bits) - 1, counts, new_line)

    def values(self, lines: Array) -> Array:
        """The code of each line's value (its first, if it spans several)."""
        return self._keys.take(lines, mode="clip") & (1 << self._value_bits) - 1

    def least(self, weight: Array | float) -> Array:
        """(candidates,): the count that amounts to a weight."""
        least: Array = self.count / self.weight * (weight * (1 - 1e-9))
        return least

    def class_entropy(self) -> Array:
        """(candidates,): of the classes among the rows that have a value."""
        if self._class_entropy is None:
            self._class_entropy = self._find_class_entropy()
        return self._class_entropy

    @abstractmethod
    def _keep(self, classes: Array, counts: Array, new_line: Array) -> None: ...

    @abstractmethod
    def _find_class_entropy(self) -> Array: ...

    @abstractmethod
    def known(self) -> Array:
        """(candidates,): the count of the rows that have a value."""

    @abstractmethod
    def lines(self) -> tuple[Array, Array]:
        """(lines,) twice: the count of each line, and the entropy of its classes."""

    @abstractmethod
    def whole(self, lines: Array) -> Array:
        """(classes, those lines)."""

    @abstractmethod
    def cuts(self) -> tuple[Array, Array]:
        """For a cut after each line: its gain, up to a constant per candidate; and (2, lines), its sides' counts."""


class WholeTables(CountTables):
    def _keep(self, classes: Array, counts: Array, new_line: Array) -> None:
        n_lines = len(self._keys)
        self.table = np.zeros((self.n_classes, n_lines), np.int64)
        at = np.arange(n_lines) if n_lines == len(counts) else np.add.accumulate(new_line, dtype=np.intp) - 1
        at += classes * n_lines
        self.table.ravel()[at] = counts
        self._totals: Array | None = None

    def _class_totals(self) -> Array:
        if self._totals is None:
            self._totals = np.add.reduceat(self.table, self.starts, axis=1)
        return self._totals

    def _find_class_entropy(self) -> Array:
        return total_entropy(self._class_totals())

    def known(self) -> Array:
        known: Array = np.add.reduce(self._class_totals())
        return known

    def lines(self) -> tuple[Array, Array]:
        counts = np.add.reduce(self.table)
        return counts, total_entropy(self.table, n=counts)

    def whole(self, lines: Array) -> Array:
        return self.table.take(lines, axis=1)

    def cuts(self) -> tuple[Array, Array]:
        """Gain = H(class) - H(class | side), and running sums give the classes on each side of every cut."""
        halves = before_and_after(self.table, self.starts, self.sizes)  # (classes, 2, lines)
        sides = np.add.reduce(halves)
        left, right = total_entropy(halves, n=sides)
        return np.negative(np.add(left, right, out=left), out=left), sides


class SparseTables(CountTables):
    def _keep(self, classes: Array, counts: Array, new_line: Array) -> None:
        self.classes, self.counts = classes, counts
        self.last_cells = np.append(self._first_cells[1:], len(counts)) - 1
        self.line_counts = np.add.accumulate(counts).take(self.last_cells)
        self.line_counts[1:] -= self.line_counts[:-1].copy()
        # The order that puts the cells of each class and candidate side by side, and where those runs start.
        owner = np.arange(len(self.starts), dtype=classes.dtype).repeat(
            run_sizes(self._first_cells[self.starts], len(counts))
        )
        runs, self.order = sort_with_order(owner * self.n_classes + classes, len(self.starts) * self.n_classes)
        self.class_starts = run_starts(runs)
        self.first_classes = runs.take(self.class_starts).searchsorted(np.arange(len(self.starts)) * self.n_classes)

    def _find_class_entropy(self) -> Array:
        return total_entropy(np.add.reduceat(self.counts.take(self.order), self.class_starts), self.first_classes)

    def known(self) -> Array:
        known: Array = np.add.reduceat(self.line_counts, self.starts)
        return known

    def lines(self) -> tuple[Array, Array]:
        return self.line_counts, total_entropy(self.counts, self._first_cells, self.line_counts)

    def whole(self, lines: Array) -> Array:
        n_cells = self.last_cells[lines] - self._first_cells[lines] + 1
        cells = self._first_cells[lines].repeat(n_cells) + places_in_runs(n_cells)
        table = np.zeros((self.n_classes, len(lines)), np.int64)
        table[self.classes[cells], np.arange(len(lines)).repeat(n_cells)] = self.counts[cells]
        return table

    def cuts(self) -> tuple[Array, Array]:
        """Gain is symmetric: it is also H(side) - H(side | class), which has one term for each class.

        Moving the cut past a cell changes the term of that cell's class alone. So a running sum of those changes
        scores every cut in one pass, however many classes there are.
        """
        sizes = run_sizes(self.class_starts, len(self.order))
        term = total_entropy(before_and_after(self.counts.take(self.order), self.class_starts, sizes))
        term[1:] -= term[:-1].copy()  # a term is 0 before its class's first cell and after its last
        change = np.empty_like(term)
        change[self.order] = term
        sides = before_and_after(self.line_counts, self.starts, self.sizes)
        return total_entropy(sides) - np.add.accumulate(change).take(self.last_cells), sides
