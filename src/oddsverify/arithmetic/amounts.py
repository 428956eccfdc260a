"""A column of fractions, kept as whole numbers over one denominator."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any

from oddsverify.arithmetic.many_fractions import weighted_sum

_LARGEST_DENOMINATOR = 2**512  # A longer common denominator would take more time and memory than it saves.


@dataclass(slots=True)
class Amounts:
    """The amounts that have these `numerators` over one `denominator`.

    Whole numbers are many times quicker than fractions to add, to compare and to hash. Where the amounts have no short
    common denominator, the numerators are fractions themselves, and everything works the same but more slowly.

    >>> Amounts.of([Fraction(1, 2), Fraction(2, 3)])
    Amounts(numerators=[3, 4], denominator=6)
    """

    numerators: Sequence[Any]
    denominator: int

    @staticmethod
    def of(values: Sequence[Fraction]) -> Amounts:
        """Put some values over their common denominator, if that is short."""
        common = 1
        for denominator in {value.denominator for value in values}:
            common = math.lcm(common, denominator)
            if common > _LARGEST_DENOMINATOR:
                return Amounts(list(map(Fraction, values)), 1)
        return Amounts(_numerators_over(common, values), common)

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, place: int) -> Fraction:
        return Fraction(self.numerators[place], self.denominator)

    def __sub__(self, other: Amounts) -> Amounts:
        common = math.lcm(self.denominator, other.denominator)
        own_factor = common // self.denominator
        other_factor = common // other.denominator
        pairs = zip(self.numerators, other.numerators, strict=True)
        return Amounts([own * own_factor - taken * other_factor for own, taken in pairs], common)

    @property
    def has_whole_numerators(self) -> bool:
        """Whether the numerators are integers, and not fractions."""
        return not self.numerators or isinstance(self.numerators[0], int)  # They are all of one type.

    def in_whole_numbers(self) -> Amounts:
        """Give the same amounts with whole numerators, however long their common denominator is."""
        if self.has_whole_numerators:
            return self
        common = math.lcm(*{numerator.denominator for numerator in self.numerators})
        return Amounts(_numerators_over(common, self.numerators), common * self.denominator)

    def at(self, places: Iterable[int]) -> Amounts:
        """Give the amounts at some places, in that order."""
        return Amounts([self.numerators[place] for place in places], self.denominator)

    def weighted_sum(self, weights: Sequence[int], power: int = 1) -> Fraction:
        """Add up the amounts, each raised to a `power` of 1 or more and multiplied by its weight."""
        denominator: int = self.denominator**power
        if not self.has_whole_numerators:
            return weighted_sum(zip(self.numerators, weights, strict=True), power) / denominator
        terms: Iterable[int] = weights
        for _ in range(power):
            terms = map(mul, terms, self.numerators)
        return Fraction(sum(terms), denominator)


def _numerators_over(common: int, values: Iterable[Fraction]) -> list[int]:
    """List the numerators that some values have over a `common` denominator."""
    return [value.numerator * (common // value.denominator) for value in values]
