"""Upper bounds on the higher moments of a round, which say how little a distant cap can take.

The *generating series* of an amount X has E[Xᵏ] / k! as its kth coefficient. That of a sum of independent amounts is
the product of theirs. So a play's series is a sum over the sets of plays that may follow it: the series of its own win,
times the series of each play in the set.

The kth coefficient of such a product is the sum of the plays' kth coefficients, plus terms in their lower ones. So once
the lower coefficients are known, the kth ones solve the same linear equations as the mean. No term is negative, so
rounding any of them up keeps the result an upper bound.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from oddsverify.arithmetic.bounds import ends
from oddsverify.games.slots.rounds.equations import Equations
from oddsverify.games.slots.rounds.plays import Following, SlotPlay
from oddsverify.games.slots.work import past_the_limit

_BITS = 64  # Each coefficient is rounded up to so many significant bits, or it would grow longer with each power.
_WORK_PER_PRODUCT = 3000  # In the units of a slot's limit. At the default limit, all the products take seconds.


def power_bounds(equations: Equations, order: int, limit: int) -> list[Fraction]:
    """Bound the expectation of each power of a round's total, from the 0th to this `order`.

    Raises `LimitError` if that is past the `limit`, or if the moments of some play are out of reach.
    """
    from flint import fmpq, fmpq_poly

    def coefficient(number: Fraction) -> Any:
        return fmpq(*_rounded_up(number).as_integer_ratio())

    def series_of(moments: Sequence[Fraction]) -> Any:
        return fmpq_poly([coefficient(moment / math.factorial(power)) for power, moment in enumerate(moments)])

    plays = equations.plays
    products = order * sum(len(following) + 1 for play in plays for following in play.leads)
    if products * _WORK_PER_PRODUCT > limit:
        raise past_the_limit(f"the higher moments of the round take {products:,} products")
    own_series = {}
    for play in reversed(plays):  # Features lack their moments more often than the paid spin, so they refuse sooner.
        own_series[play] = {following: series_of(moments) for following, moments in play.own_powers(order).items()}

    series = {play: fmpq_poly([1]) for play in plays}
    for power in range(1, order + 1):
        from_lower_powers = [_coefficient_of(own_series[play], series, power) for play in plays]
        for play, solved in equations.with_all_ahead(from_lower_powers).items():
            _, high = ends(solved)
            series[play][power] = coefficient(high)
    first = series[plays[0]]
    return [_as_fraction(first[power]) * math.factorial(power) for power in range(order + 1)]


def _coefficient_of(own_series: Mapping[Following, Any], series: Mapping[SlotPlay, Any], power: int) -> Fraction:
    """Give one coefficient of a play's series, from its own series by what follows, and the `series` of those."""
    length = power + 1
    total = Fraction(0)
    for following, product in own_series.items():
        for play, count in following:
            product = product.mul_low(series[play].pow_trunc(count, length), length)
        total += _as_fraction(product[power])
    return _rounded_up(total)


def _as_fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _rounded_up(number: Fraction) -> Fraction:
    """Give the least number of about `_BITS` significant bits that is not below this one."""
    unit = Fraction(2) ** (number.numerator.bit_length() - number.denominator.bit_length() - _BITS)
    return math.ceil(number / unit) * unit
