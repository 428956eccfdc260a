"""Sums of very many fractions, in time linear in their number."""

import math
from fractions import Fraction

PLACES = 60
_SCALE = 10**PLACES
_MOST_DENOMINATORS = 16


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

    __slots__ = ("_cut",)

    def __init__(self) -> None:
        super().__init__()
        self._cut = 0

    def add(self, top: int, bottom: int) -> None:
        if len(self._tops) < _MOST_DENOMINATORS:
            common = math.gcd(top, bottom)
            super().add(top // common, bottom // common)
        else:
            self._cut += top * _SCALE // bottom

    def total(self) -> Fraction:
        return super().total() + Fraction(self._cut, _SCALE)
