"""The three sums from which a student works out a squared error: SSE = Σy² − (Σy)² / n."""

from math import floor, log10, sqrt
from typing import NamedTuple

from ...targets import Summary
from ...tree import Node
from ..figures import MOST_DIGITS, any_size, significant

LEAST_DIGITS = 7
_FAR = 1000  # standard deviations from 0


class Sums(NamedTuple):
    """As they are written. With weights, they are Σw, Σwy and Σwy²."""

    n: str
    total: str
    squares: str


def origin_at(node: Node) -> float:
    """What y is measured from: 0, or a round number near the mean if Σy² would be too long for a calculator."""
    spread = sqrt(node.summary.by_number.variance)
    if not spread or abs(node.mean) < _FAR * spread:
        return 0.0
    return round(node.mean, -floor(log10(spread)) - 1)


def sums_of(summary: Summary, origin: float) -> Sums:
    """The subtraction cancels their leading digits, so they get as many as it takes to give the error as printed."""
    mean = summary.by_number.mean - origin
    exact = summary.weight, summary.weight * mean, summary.loss + summary.weight * mean**2
    for digits in range(LEAST_DIGITS, MOST_DIGITS + 1):
        written = Sums(*(significant(value, digits) for value in exact))
        n, total, squares = (float(text.replace(",", "").replace("−", "-")) for text in written)
        error = squares - total**2 / n
        if any_size(error) == any_size(summary.loss) or (not summary.loss and abs(error) < 1e-5 * min(squares, 1)):
            break
    return written
