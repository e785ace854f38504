"""The entropy kernel, and its relatives. Every entropy and every gain in the package comes from here.

An impurity I, such as entropy, says how mixed the classes of n rows are. The search works with the *total* n I,
because the totals of a split's branches simply add up:  n × gain = total(node) − Σ total(branch).

`counts` always has one class after another along its first axis. So [9, 5] is one node with two classes, and an array
of shape (2, 100) is a hundred such nodes, which are worked out at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ._support.arrays import Array, add_up

# Scores this close are equal but for round-off: they tie.
TIE = 1e-11
# Adding this keeps log 0 and 0 / 0 finite. Beside any real count, it is lost in round-off.
TINY = 1e-300


def entropy(counts: Array) -> Array:
    """H = −Σ p log₂ p, in bits, where p is each class's share of the rows. The search uses `total_entropy`, below."""
    p = class_shares(counts)
    return without_round_off(-np.sum(x_log_x(p), axis=0))


def x_log_x(x: Array) -> Array:
    """x log₂ x, with 0 log 0 = 0."""
    if x.dtype.kind == "i":
        try:  # whole counts are looked up, which is faster,
            return _table_of_x_log_x().take(x)
        except (IndexError, TypeError):  # unless they are too large for the table, or for a 32-bit index
            pass
    x = x + TINY
    bits: Array = np.log2(x)
    bits *= x
    return bits


@cache
def _table_of_x_log_x() -> Array:
    return x_log_x(np.arange(65_536.0))


def total_entropy(n: Array, sum_of_c_log_c: Array) -> Array:
    """n H. Put p = c / n in −Σ p log₂ p, where c is a class's count, and it becomes  n log₂ n − Σ c log₂ c.

    The search uses this form because it has only whole counts, whose logarithms can be looked up.
    """
    total: Array = x_log_x(n) - sum_of_c_log_c
    return total


def total_gini(n: Array, sum_of_squares: Array) -> Array:
    """Gini = 1 − Σ p², so  n Gini = n − Σ c² / n."""
    total: Array = n - sum_of_squares / (n + TINY)
    return np.asarray(np.maximum(total, 0))


def total_gini_of_two(a: Array, b: Array, n: Array) -> Array:
    """For two classes with counts a and b, that is 2ab / n, which is quicker."""
    total: Array = np.asarray(n + TINY)
    np.divide(a, total, out=total)
    total *= b
    total += total
    return total


def total_error(n: Array, greatest_count: Array) -> Array:
    """Misclassification error = 1 − max p, so  n × error = n − max c."""
    total: Array = np.subtract(n, greatest_count, dtype=float)
    return total


@dataclass(frozen=True)
class Impurity:
    """Each total above takes three steps: make a term of each class's count, combine the terms, and bring in n."""

    name: str
    term: Callable[[Array], Array]
    from_terms: Callable[[Array, Array], Array]  # given n and the combined terms
    combine: np.ufunc = np.add
    of_two: Callable[[Array, Array, Array], Array] | None = None  # a quicker form for two classes, given both and n

    def total(self, counts: Array, n: Array | None = None) -> Array:
        """n I. A caller who has already added up the counts may pass that as n.

        For entropy, this is x_log_x(n) − x_log_x(counts).sum(axis=0), which equals n × entropy(counts).
        """
        if n is None:
            n = add_up(counts)
        if len(counts) == 2 and self.of_two:
            return self.of_two(counts[0], counts[1], n)
        terms = self.term(counts)
        if len(counts) == 2:  # the same as below, in half the time
            return self.from_terms(n, self.combine(terms[0], terms[1]))
        return self.from_terms(n, self.combine.reduce(terms))

    def total_in_runs(self, counts: Array, starts: Array, n: Array | None = None) -> Array:
        """As `total`, for lists of counts that lie end to end in one flat array. `starts` says where each begins."""
        if n is None:
            n = np.add.reduceat(counts, starts)
        return self.from_terms(n, self.combine.reduceat(self.term(counts), starts))

    def of(self, counts: Array) -> Array:
        """I itself. Shares add up to 1, so it is their total."""
        return without_round_off(self.total(class_shares(counts)))


ENTROPY = Impurity("entropy", x_log_x, total_entropy)
GINI = Impurity("gini", lambda count: np.square(count, dtype=float), total_gini, of_two=total_gini_of_two)
ERROR = Impurity("error", lambda count: count, total_error, np.maximum)

# The impurity that each criterion reduces.
IMPURITIES = {"information_gain": ENTROPY, "gain_ratio": ENTROPY, "gini": GINI, "error": ERROR}

# Numbers are split by squared error. `targets.Numbers` shows how that is a case of Gini.
SQUARED_ERROR = "squared_error"


def class_shares(counts: Array) -> Array:
    """p: each count over the sum of the counts. Where there are no rows, every share is 0."""
    n = np.add.reduce(counts)
    p: Array = counts / np.where(n > 0, n, 1)
    return p


def without_round_off(scores: Array) -> Array:
    """Exactly 0.0 wherever a score that cannot be negative is zero but for round-off."""
    return np.where(scores > TIE, scores, 0.0)
