"""A test of all the money that a log paid, for when a carry hides which prize each round won.

Prizes below one unit may each pay nothing, so their counts show nothing. But what a wallet is paid in all is
within one unit of what it was due, and Bernstein's inequality bounds how far that can stray from its expectation.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from oddsverify.arithmetic.printing import in_full, significant

SHARE_OF_ALPHA = Fraction(1, 10)  # On top of the other tests', which seldom use all of theirs.


@dataclass
class TotalPaid:
    """What some rounds were `paid` and `expected` to be due, and its `variance`.

    No round can be due more than `highest`, if that is known, nor is any expected to be due more than `highest_mean`.
    """

    paid: Fraction = Fraction(0)
    expected: Fraction = Fraction(0)
    variance: Fraction = Fraction(0)
    highest: Fraction | None = Fraction(0)
    highest_mean: Fraction = Fraction(0)

    def add(self, rounds: int, paid: Fraction, mean: Fraction, variance: Fraction, top: Fraction | None) -> None:
        """So many rounds, each with this `mean`, `variance` and `top` prize."""
        self.merge(TotalPaid(paid, rounds * mean, rounds * variance, top, mean))

    def merge(self, other: "TotalPaid") -> None:
        self.paid += other.paid
        self.expected += other.expected
        self.variance += other.variance
        self.highest = None if other.highest is None or self.highest is None else max(self.highest, other.highest)
        self.highest_mean = max(self.highest_mean, other.highest_mean)

    def _is_within_chance(self, gap: Fraction, level: Fraction) -> bool:
        reach = self.highest_mean if self.paid < self.expected else self.highest  # How far one round can stray.
        if reach is None:
            return self.variance >= level * gap**2  # Chebyshev's inequality needs no top prize.
        return gap**2 <= 2 * Fraction(math.log(1 / level)) * (self.variance + reach * gap / 3)

    def fault(self, carried: Fraction, alpha: Fraction) -> str | None:
        """`carried` is the most that the wallets can hold back, or bring in, together."""
        gap = abs(self.paid - self.expected) - carried
        if gap <= 0 or self._is_within_chance(gap, alpha * SHARE_OF_ALPHA / 2):
            return None
        return (
            f"In all, the log paid {in_full(self.paid)} where {significant(self.expected)} was to be expected. "
            f"Chance and a carry of at most {in_full(carried)} do not explain that."
        )
