"""A leaf's rate or mean, how far it can be trusted, and whether two of them differ by more than chance."""

from dataclasses import dataclass, replace
from math import hypot, isclose, nan, sqrt

from ..intervals import normal_quantile, student_quantile, wilson_limit

CHANCE = 0.05  # that an interval misses the truth; also that anything is pointed out when nothing has changed


@dataclass
class Estimate:
    value: float
    n: float  # the independent rows that it rests on
    variance: float | None = None  # of those rows; only for a mean
    # The least and the greatest value of the nodes above, if these rows are the ones that the leaf was chosen on.
    above: tuple[float, float] | None = None
    never_negative: bool = False  # for a mean: whether the target is, as a count or a price is

    def interval(self) -> tuple[float, float]:
        """A tree picks the splits that set its leaves furthest apart, so luck has mostly pushed a leaf away from the
        nodes above it. The end of the interval that faces them is therefore stretched towards them, by up to as far
        again as it reaches.
        """
        low, high = self._plain_interval(CHANCE)
        if self.above is not None:
            least, greatest = self.above
            low -= max(min(low - least, self.value - low), 0)
            high += max(min(greatest - high, high - self.value), 0)
        return max(low, 0.0) if self.never_negative else low, high

    def _plain_interval(self, chance: float, slack: float = 0.0) -> tuple[float, float]:
        """Wilson's interval for a rate, with `slack` more rows either way; or Student's for a mean."""
        z = normal_quantile(chance / 2)
        if self.variance is None and self.n > 0:
            count = self.value * self.n
            low = wilson_limit(max(count - slack, 0), self.n, -z)
            high = wilson_limit(min(count + slack, self.n), self.n, z)
            return max(round(low, 12), 0.0), min(round(high, 12), 1.0)
        if self.variance is None or self.n < 2:
            return nan, nan
        reach = student_quantile(z, self.n - 1) * sqrt(self.variance / (self.n - 1))
        return self.value - reach, self.value + reach

    def differs_from(self, other: "Estimate", chance: float) -> bool:
        """Newcombe's test: whether they are further apart than their two intervals reach towards each other.

        Counts move in whole steps, so half a row of slack keeps a single odd row from raising an alarm.
        """
        lower, upper = sorted([self, other._without_luck(self.value)], key=lambda estimate: estimate.value)
        _, lower_reaches = lower._plain_interval(chance, slack=0.5)
        upper_reaches, _ = upper._plain_interval(chance, slack=0.5)
        reach = hypot(lower_reaches - lower.value, upper.value - upper_reaches)
        return upper.value - lower.value > reach and not isclose(upper.value, lower.value, rel_tol=1e-13)

    def _without_luck(self, towards: float) -> "Estimate":
        """On new rows, a leaf is expected to fall back towards the nodes above it. So allow that much for free."""
        if self.above is None:
            return self
        low, high = self._plain_interval(CHANCE)
        least, greatest = self.above
        return replace(self, value=min(max(towards, low, least), high, greatest))
