"""What is known of a round's total, whichever way it is worked out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution


class RoundTotal(ABC):
    """All that a round pays, as a random amount. Any figure may raise `LimitError` if it is too much work."""

    @property
    @abstractmethod
    def mean(self) -> Figure:
        """The expected total."""

    @property
    @abstractmethod
    def variance(self) -> Figure:
        """The variance of the total."""

    @property
    @abstractmethod
    def hit_rate(self) -> Figure:
        """The chance that the total is above 0."""

    @property
    @abstractmethod
    def why_endless(self) -> str | None:
        """Why there is no greatest total, in words that can follow "as". It is None if there is one."""

    @property
    @abstractmethod
    def top(self) -> Fraction:
        """The greatest total. Raises `OddsError` if there is none."""

    @property
    @abstractmethod
    def top_chance(self) -> Figure:
        """The chance of the greatest total. Raises `OddsError` if there is none."""

    def figure(self, name: str, cost: Fraction) -> Figure:
        """Give the figure called `name` of a bet that pays this total, and has a `cost` in the same unit."""
        match name:
            case "rtp" | "return_on_wagered":
                return self.mean / cost
            case "variance":
                return self.variance / cost**2
            case "hit_rate":
                return self.hit_rate
            case "max_multiplier":
                return self.top
            case "max_probability":
                return self.top_chance
        raise KeyError(name)


class PartialTable(NamedTuple):
    """The `weights` of totals, lowest first, out of a `total_weight`. Their chances are off by at most `error` in all.

    It has every total below `reach`, or every total at all if that is None.
    """

    weights: Mapping[Fraction | int, int]
    total_weight: int
    reach: Fraction | None = None
    error: Fraction = Fraction(0)


class CountedTotal(RoundTotal):
    """A total of which the chance of each value can be had, and not only its moments."""

    @property
    @abstractmethod
    def mean(self) -> Fraction:
        """The expected total, which is exact."""

    @abstractmethod
    def table_below(self, reach: Fraction, error: Fraction) -> PartialTable:
        """Give the chances of at least the totals below `reach`, to within an `error`."""


class ListedTotal(CountedTotal):
    """A total whose exact `table` is given, lowest first."""

    def __init__(self, table: Distribution[Fraction | int]) -> None:
        self._table = table

    @cached_property
    def mean(self) -> Fraction:
        return self._table.mean

    @property
    def variance(self) -> Fraction:
        return self._table.variance

    @property
    def hit_rate(self) -> Fraction:
        return 1 - self._table.probability(0)

    @property
    def why_endless(self) -> None:
        return None

    @cached_property
    def top(self) -> Fraction:
        return Fraction(max(total for total, weight in self._table.items() if weight))

    @property
    def top_chance(self) -> Fraction:
        return self._table.probability(self.top)

    def table_below(self, reach: Fraction, error: Fraction) -> PartialTable:
        return PartialTable(self._table, self._table.total)
