"""The sum of the multiplier symbols on a screen, where each symbol may still have to draw its value.

Ten symbols that each draw one of a dozen values have hundreds of sums. Only a table of wins needs those one by one.
A mean or a variance needs just the moments of the sum, which are as quick for a dozen values as for one.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.work import past_the_limit

_WORK_PER_PAIR = 50  # What one pair of a win and a sum counts for against a slot's limit.
_PAIRS_UNDER_ANY_LIMIT = 100_000
_SUMS_KEPT = 1024  # A game has one sum for each set of counts of its multiplier symbols.

_Values = tuple[tuple[Fraction, int], ...]  # What one symbol may be worth, by weight.


@dataclass(frozen=True)
class SymbolSum:
    """The sum of some independent symbols. For each kind that shows, `kinds` has its values and its count.

    >>> two_bombs = SymbolSum.of({2: 3, 10: 1}, count=2)
    >>> two_bombs.distribution()
    Distribution({4: 9, 12: 6, 20: 1})
    >>> two_bombs.expected_power(1)
    Fraction(8, 1)
    """

    kinds: tuple[tuple[_Values, int], ...] = ()

    @staticmethod
    def of(values: Mapping[Fraction, int], count: int = 1) -> SymbolSum:
        """Give the sum of so many symbols, each of which draws one of some values by its weight."""
        return SymbolSum(((tuple(values.items()), count),)) if count else SymbolSum()

    def __add__(self, other: SymbolSum) -> SymbolSum:
        return SymbolSum(self.kinds + other.kinds)

    @property
    def chance_of_nothing(self) -> Fraction:
        """The chance that the sum is 0, as it is if no symbol shows, or if each turns into one that has no value."""
        chances = (Distribution(dict(values)).probability(Fraction(0)) ** count for values, count in self.kinds)
        return math.prod(chances, start=Fraction(1))

    def distribution(self) -> Distribution[Fraction]:
        """Give every value that the sum can have, with its weight."""
        return _distribution(self)

    def expected_power(self, power: int) -> Fraction:
        """Give the expectation of a power of the sum."""
        return _expected_powers(self, power)[power]

    def multiplier_power(self, power: int) -> Fraction:
        """Give the expectation of a power of the multiplier, which is the sum, or 1 if the sum is 0."""
        return self.expected_power(power) + self.chance_of_nothing if power else Fraction(1)


@lru_cache(_SUMS_KEPT)
def _distribution(symbols: SymbolSum) -> Distribution[Fraction]:
    sums = Distribution([Fraction(0)])
    for values, count in symbols.kinds:
        sums += Distribution(dict(values)).sum_of(count)
    return sums


@lru_cache(_SUMS_KEPT)
def _expected_powers(symbols: SymbolSum, order: int) -> Sequence[Fraction]:
    """Give the expectation of each power of a sum, from the 0th to this `order`, by adding one symbol at a time."""
    powers = range(order + 1)
    of_the_sum = [Fraction(1)] + [Fraction(0)] * order
    for values, count in symbols.kinds:
        total_weight = sum(weight for _, weight in values)
        of_one = [Fraction(sum(weight * value**power for value, weight in values), total_weight) for power in powers]
        for _ in range(count):
            of_the_sum = [power_of_sum(of_the_sum, of_one, power) for power in powers]
    return of_the_sum


def power_of_sum(first: Sequence[Any], second: Sequence[Any], power: int) -> Any:
    """Give a moment of the sum of two independent numbers from the moments of each, by the binomial theorem."""
    return sum(math.comb(power, lower) * first[lower] * second[power - lower] for lower in range(power + 1))


def check_pairs(pairs: int, limit: int) -> None:
    """Raise `LimitError` if it is too much work to list so many pairs of a win and a sum that multiplies it."""
    if pairs > max(_PAIRS_UNDER_ANY_LIMIT, limit // _WORK_PER_PAIR):
        raise past_the_limit(f"a spin has {pairs:,} pairs of a win and a sum of multiplier symbols")
