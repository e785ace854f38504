"""The entropy kernel, and its relatives. Every entropy and every gain in the package comes from here.

An impurity I says how mixed the classes of n rows are. We work with the *total* n I, because the totals of a
split's branches simply add up:  n × gain = total(node) − Σ total(branch).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ._support.arrays import Array, add_up

# Scores this close are equal but for round-off: they tie.
TIE = 1e-11


@dataclass(frozen=True)
class Impurity:
    """A total impurity is worked out from one term for each class's count c."""

    name: str
    term: Callable[[Array], Array]
    from_terms: Callable[[Array, Array], Array]  # given n and the combined terms
    combine: np.ufunc = np.add
    of_two: Callable[[Array, Array, Array], Array] | None = None  # a quicker form for two classes, given both and n

    def total(self, counts: Array, starts: Array | None = None, n: Array | None = None) -> Array:
        """n I for many distributions at once. A caller who already has each one's n may pass it.

        Each distribution lies along the first axis of `counts` or, given `starts`, is a slice of one flat array.
        """
        if starts is not None:
            n = np.add.reduceat(counts, starts) if n is None else n
            return self.from_terms(n, self.combine.reduceat(self.term(counts), starts))
        n = add_up(counts) if n is None else n
        if len(counts) != 2:
            return self.from_terms(n, self.combine.reduce(self.term(counts)))
        if self.of_two:
            return self.of_two(counts[0], counts[1], n)
        terms = self.term(counts)
        return self.from_terms(n, self.combine(terms[0], terms[1]))

    def of(self, counts: Array) -> Array:
        """The impurity of each distribution along the first axis; 0 for one with no rows."""
        n = np.add.reduce(counts)
        return without_round_off(self.total(counts / np.where(n > 0, n, 1)))


def n_log_n(n: Array) -> Array:
    """n log₂ n, with 0 log 0 = 0."""
    if n.dtype.kind == "i":
        try:  # whole counts are looked up, which is faster,
            return _first_n_log_n().take(n)
        except (IndexError, TypeError):  # unless they are too large for the table, or for a 32-bit index
            pass
    n = n + 1e-300  # keeps log 0 finite, and is lost in round-off beside any real count
    bits: Array = np.log2(n)
    bits *= n
    return bits


@cache
def _first_n_log_n() -> Array:
    return n_log_n(np.arange(65_536.0))


# H = −Σ p log₂ p, in bits. With p = c / n:  n H = n log₂ n − Σ c log₂ c.
ENTROPY = Impurity("entropy", n_log_n, lambda n, terms: n_log_n(n) - terms)

# Gini = 1 − Σ p², so  n Gini = n − Σ c² / n. For two classes with counts a and b, that is 2ab / n.
GINI = Impurity(
    "gini",
    lambda c: np.square(c, dtype=float),
    lambda n, terms: np.maximum(n - terms / (n + 1e-300), 0),
    of_two=lambda a, b, n: a / (n + 1e-300) * b * 2,
)

# Misclassification error = 1 − max p, so  n × error = n − max c.
ERROR = Impurity("error", lambda c: c, lambda n, most: np.subtract(n, most, dtype=float), np.maximum)

# The impurity that each criterion reduces.
IMPURITIES = {"information_gain": ENTROPY, "gain_ratio": ENTROPY, "gini": GINI, "error": ERROR}

# Numbers are split by squared error. `targets.Numbers` shows how that is a case of Gini.
SQUARED_ERROR = "squared_error"


def without_round_off(scores: Array) -> Array:
    """Exactly 0.0 wherever a score that cannot be negative is zero but for round-off."""
    return np.where(scores > TIE, scores, 0.0)
