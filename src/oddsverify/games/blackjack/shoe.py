"""A shoe, and the numbers of ways to draw from it. Values are 1 to 10, and arrays have the ace first."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oddsverify.errors import OddsError

Array = NDArray[Any]
Counts = tuple[int, ...]  # How many cards of each value.

VALUES = range(1, 11)
NO_CARDS: Counts = (0,) * 10
DECK: Counts = (4,) * 9 + (16,)
NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "T")
DEALER_NEEDS = 17  # With cards worth so much, aces as 1, the dealer is sure to finish.


def plus(counts: Counts, value: int, copies: int = 1) -> Counts:
    return (*counts[: value - 1], counts[value - 1] + copies, *counts[value:])


def pips(counts: Sequence[int]) -> int:
    return sum(value * count for value, count in zip(VALUES, counts, strict=True))


def cards_of(counts: Counts) -> tuple[int, ...]:
    """Their values, sorted."""
    return tuple(value for value, count in zip(VALUES, counts, strict=True) for _ in range(count))


def written(cards: Sequence[int]) -> str:
    return " ".join(NAMES[value - 1] for value in cards)


def best_total(hard: int, aces: int) -> int:
    return hard + 10 if aces and hard <= 11 else hard


def too_small(why: str) -> OddsError:
    return OddsError(f"the shoe is too small to finish a round, since {why}: add cards")


@dataclass(frozen=True)
class Shoe:
    """An `infinite` one has its `copies` in proportion. No value is of more than `longest` cards in a row."""

    copies: Counts
    infinite: bool
    longest: int

    @cached_property
    def size(self) -> int:
        return sum(self.copies)

    def left(self, gone: Array) -> Array:
        """The copies of each value, for each row of cards that are gone."""
        left: Array = np.maximum(np.array(self.copies) - gone * (not self.infinite), 0)
        return left

    def holds(self, gone: Counts) -> bool:
        return all(
            copies if self.infinite and count else count <= copies
            for count, copies in zip(gone, self.copies, strict=True)
            if count
        )

    def orders(self, copies: int, drawn: int) -> int:
        """The ways to draw so many of some copies in order."""
        return int(copies**drawn) if self.infinite else math.perm(copies, drawn)

    def ways(self, gone: Counts) -> int:
        """The ways to draw these cards in one given order of their values."""
        return math.prod(map(self.orders, self.copies, gone))

    @cached_property
    def rests(self) -> list[int]:
        """The denominator once so many cards are gone: the ways to draw the rest of the `longest`."""
        depth = self.longest if self.infinite else min(self.longest, self.size)
        left = (self.size - gone * (not self.infinite) for gone in range(depth + 1))
        return [self.orders(cards, depth - gone) for gone, cards in enumerate(left)] + [0] * (self.longest - depth)
