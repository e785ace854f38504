"""Confidence limits. Each takes z, the number of standard errors: positive for an upper limit, negative for a lower."""

from functools import cache
from math import copysign, expm1, sqrt


@cache
def normal_quantile(chance: float) -> float:
    """The z that a standard normal variable exceeds with this probability."""
    from statistics import NormalDist  # slow to import, and a plain fit does not need it

    return -NormalDist().inv_cdf(chance)


def wilson_limit(count: float, n: float, z: float) -> float:
    """Wilson's limit for a rate that was seen as count / n."""
    return (count + z * z / 2 + z * sqrt(count * (1 - count / n) + z * z / 4)) / (n + z * z)


def student_quantile(z: float, degrees: float) -> float:
    """Student's t that is as rare as the normal z, by Wallace's approximation."""
    corrected = z * (8 * degrees + 3) / (8 * degrees + 1)
    return copysign(sqrt(degrees * expm1(corrected**2 / degrees)), z)
