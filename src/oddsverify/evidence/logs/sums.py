"""Sums of very many fractions, in time linear in their number."""

import math
from fractions import Fraction

PLACES = 60
_SCALE = 10**PLACES
_MOST_DENOMINATORS = 32


class ExactSum:
    """It keeps numerators by denominator, since adding Fractions is slow."""

    __slots__ = ("_tops",)

    def __init__(self) -> None:
        self._tops: dict[int, int] = {}

    def add(self, top: int, bottom: int) -> None:
        self._tops[bottom] = self._tops.get(bottom, 0) + top

    def total(self) -> Fraction:
        return sum((Fraction(top, bottom) for bottom, top in self._tops.items()), Fraction(0))


class LongSum(ExactSum):
    """Exact while the terms have few denominators. Further terms are cut at so many decimal `PLACES`.

    Each target of a game brings a denominator of its own, and their common one would grow without end.
    """

    __slots__ = ()

    def add(self, top: int, bottom: int) -> None:
        tops, common = self._tops, math.gcd(top, bottom)
        top, bottom = top // common, bottom // common
        if bottom not in tops and len(tops) >= _MOST_DENOMINATORS:
            top, bottom = top * _SCALE // bottom, _SCALE
        tops[bottom] = tops.get(bottom, 0) + top
