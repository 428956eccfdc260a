"""The sum of many rounds of one finite table of whole numbers: counted exactly if that is quick, and else bounded."""

from __future__ import annotations

import decimal
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np

from oddsverify.arithmetic.bounds import Bounds
from oddsverify.wagers.many_rounds.effort import SumEffort
from oddsverify.wagers.many_rounds.gains import PlainRound
from oddsverify.wagers.many_rounds.inversion import InvertedSum

_BITS_PER_STEP = 30  # A power of a polynomial yields about so many bits in the time of one step in Python.
_CLOSE_ENOUGH = Fraction(1, 10**10)  # Of a chance, for its bounds to agree to nine digits.
_LEAST_PLACE = -1000  # A chance below this power of ten is given only as being so small.
_TILT_DIGITS = 80  # These leave far more than a float's digits after any number of rounds that is allowed.
_TILT_ERROR = Fraction(1, 10**20)


class CountedSum:
    """A sum whose exact `ways` to make each total are known."""

    def __init__(self, ways: Mapping[int, int]) -> None:
        self._totals = sorted(ways)
        self._ways_below = list(accumulate((ways[total] for total in self._totals), initial=0))

    def at_least(self, total: int) -> Bounds:
        """Give the chance of this `total` or more, as bounds whose ends are the same."""
        chance = 1 - Fraction(self._ways_below[bisect_left(self._totals, total)], self._ways_below[-1])
        return Bounds(chance, chance)

    def quantile_at_least(self, level: Fraction) -> int:
        """Give the least total such that the chance of that or less reaches a `level` of at most 1."""
        return self._totals[bisect_left(self._ways_below, math.ceil(level * self._ways_below[-1]), lo=1) - 1]

    quantile_at_most = quantile_at_least


class BoundedSum:
    """The sum of so many `rounds`, each like `one_round`. It is known by bounds."""

    def __init__(self, one_round: PlainRound, rounds: int, effort: SumEffort) -> None:
        self._round = one_round
        self._weights = one_round.weights
        self._total_weight = one_round.total
        self._values = one_round.values
        self._rounds = rounds
        self._effort = effort
        self._greatest = rounds * one_round.greatest

    @cached_property
    def _inverted(self) -> InvertedSum:
        return InvertedSum(self._values, self._round.chances, self._rounds, self._effort)

    def at_least(self, total: int) -> Bounds:
        """Bound the chance of this positive `total` or more."""
        if total > self._greatest:
            return Bounds(0, 0)
        low, high = map(Fraction, self._inverted.at_least(total))
        is_above_mean = total * self._total_weight > self._rounds * self._weighted_sum
        if is_above_mean and high - low > _CLOSE_ENOUGH * low:
            tilted = self._at_least_by_tilting(total)
            return Bounds(max(low, tilted.low), min(high, tilted.high))
        return Bounds(low, high)

    def quantile_at_least(self, level: Fraction) -> int:
        """Give a total that is no greater than the quantile at a `level`."""
        short = self._inverted.surely_short(level)
        return 0 if short is None else max(short + 1, 0)

    def quantile_at_most(self, level: Fraction) -> int:
        """Give a total that is no less than the quantile at a `level`."""
        reaching = self._inverted.surely_reaching(level)
        return self._greatest if reaching is None else min(reaching, self._greatest)

    @property
    def _weighted_sum(self) -> int:
        return sum(value * weight for value, weight in self._weights.items())

    def _at_least_by_tilting(self, total: int) -> Bounds:
        """Bound a small chance to many digits, by weighing each value v by exp(rate·v) so that `total` is typical.

        The true chance is the tilted one, damped at the same rate, times M**rounds · exp(-rate·total), where M is the
        mean of exp(rate·v).
        """
        rate = self._rate_with_mean((total - 0.5) / self._rounds)  # No finite rate has the greatest value as its mean.
        top = self._round.greatest
        context = decimal.Context(_TILT_DIGITS, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=[])
        with decimal.localcontext(context):
            exact_rate = decimal.Decimal.from_float(rate)
            # Values are measured from the top, so that no exponential overflows.
            tilted = [weight * (exact_rate * (value - top)).exp() for value, weight in self._weights.items()]
            tilted_weight = sum(tilted, decimal.Decimal(0))
            chances = np.array([float(weight / tilted_weight) for weight in tilted])
            log_mean = (tilted_weight / self._total_weight).ln()
            scale = (self._rounds * log_mean + exact_rate * (self._greatest - total)).exp()
        if scale.adjusted() < _LEAST_PLACE:
            return Bounds(0, Fraction(10) ** _LEAST_PLACE)
        low, high = InvertedSum(self._values, chances, self._rounds, self._effort, damping=rate).at_least(total)
        return Bounds(Fraction(low) * (1 - _TILT_ERROR), Fraction(high) * (1 + _TILT_ERROR)) * Fraction(scale)

    def _rate_with_mean(self, mean: float) -> float:
        """Find about the rate at which a tilted round has this `mean`. A poor rate only widens the bounds."""
        logs = np.array([math.log(weight) for weight in self._weights.values()])
        slow = 1e-30
        fast = 1e3
        while fast > slow * (1 + 1e-9):
            rate = math.sqrt(slow * fast)
            exponents = logs + rate * self._values
            tilted = np.exp(exponents - exponents.max())
            if tilted @ self._values < mean * tilted.sum():
                slow = rate
            else:
                fast = rate
        return fast


def plain_sum(one_round: PlainRound, rounds: int, effort: SumEffort) -> CountedSum | BoundedSum:
    """Give the sum of so many `rounds`, each like `one_round`."""
    weights = one_round.weights
    if len(weights) == 1 or not rounds:
        return CountedSum({0: 1})
    if rounds == 1:
        return CountedSum(weights)
    bits = rounds * (one_round.total - 1).bit_length()
    if (rounds * one_round.greatest + 1) * bits <= effort.exact_steps * _BITS_PER_STEP:
        return CountedSum(_ways_by_polynomial(weights, rounds))
    # The first test spares working out a vast binomial. Weights of over a thousand bits slow each step down.
    steps_per_total = len(weights) * (1 + bits // 1000)
    most_totals = effort.exact_steps // steps_per_total
    if max(rounds, len(weights)) <= most_totals and math.comb(rounds + len(weights) - 1, len(weights)) <= most_totals:
        return CountedSum(_ways_round_by_round(weights, rounds))
    return BoundedSum(one_round, rounds, effort)


def _ways_by_polynomial(weights: Mapping[int, int], rounds: int) -> dict[int, int]:
    """Count the ways to each total as the coefficients of a power, which suits values that lie close together."""
    from flint import fmpz_poly

    power = fmpz_poly([weights.get(value, 0) for value in range(max(weights) + 1)]) ** rounds
    return {total: int(ways) for total, ways in enumerate(power.coeffs()) if ways}


def _ways_round_by_round(weights: Mapping[int, int], rounds: int) -> Counter[int]:
    """Count the ways to each total by adding one round at a time, which suits a few values that lie far apart."""
    ways = Counter({0: 1})
    for _ in range(rounds):
        after: Counter[int] = Counter()
        for total, count in ways.items():
            for value, weight in weights.items():
                after[total + value] += count * weight
        ways = after
    return ways
