"""Packing all that a screen gives into one whole number, so that the sweep can add it up.

Counts, and the plays that lines award, ride in the lowest digits of a total. Its credits stand above them.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from oddsverify.games.slots.awards import NO_AWARD, Award, Combination, Feature, added_plays
from oddsverify.games.slots.engines.automata import Part, Sum
from oddsverify.games.slots.engines.mixture import Count
from oddsverify.games.slots.engines.reels import Channel, Reel
from oddsverify.games.slots.engines.sweep import Term

_MOST_COUNTED = 256  # Counts in digits keep the sweep's states few, but they never merge.

Combinations = tuple[Combination, ...]


def credits_of(combinations: Combinations) -> Fraction | int:
    return combinations[0].credits if len(combinations) == 1 else sum(one.credits for one in combinations)


def plays_of(feature: Feature, combinations: Combinations) -> int:
    return sum(count for one in combinations for awarded, count in one.plays if awarded == feature)


def most_plays(parts: Sequence[Part]) -> dict[Feature, int]:
    """For each feature that the parts can award, a bound on the plays of it that they award together."""
    most: dict[Feature, int] = {}
    for machine in dict.fromkeys(part.machine for part in parts):
        copies = sum(part.machine is machine for part in parts)
        for feature in {feature: None for end in machine.ends for one in end for feature, _ in one.plays}:
            most[feature] = most.get(feature, 0) + copies * max(plays_of(feature, end) for end in machine.ends)
    return most


class Digits:
    """The low digits take `size` values. Above them, a credit is `scale` units.

    A part that pays for a count rides in them if there is room, or if they are `all_counted`.
    """

    def __init__(
        self, reels: Sequence[Reel], parts: Sequence[Part], counts: Sequence[Count], all_counted: bool = False
    ) -> None:
        self.size = 1
        self._counters: dict[tuple[Channel, ...], tuple[int, int]] = {}  # Each one's place and radix.
        self._awards = [(self._counter(tuple(map(Reel.channel, reels, count.views))), count) for count in counts]
        self._prizes: list[tuple[tuple[int, int], Callable[[int], Combinations]]] = []
        self._parts = []
        for part in parts:
            if part.of_count and not most_plays([part]) and (all_counted or self._has_room(part.channels)):
                self._prizes.append((self._counter(part.channels), part.of_count))
            else:
                self._parts.append(part)
        self._plays = {feature: self._digit(most + 1) for feature, most in most_plays(parts).items()}
        machines = {part.machine for part in parts}
        self.scale = math.lcm(*{one.credits.denominator for machine in machines for end in machine.ends for one in end})

    def _digit(self, radix: int) -> tuple[int, int]:
        place, self.size = self.size, self.size * radix
        return place, radix

    @staticmethod
    def _radix(channels: Sequence[Any]) -> int:
        radix: int = 1 + sum(max(channel.values) for channel in channels)
        return radix

    def _has_room(self, channels: tuple[Channel, ...]) -> bool:
        return channels in self._counters or self.size * self._radix(channels) <= _MOST_COUNTED

    def _counter(self, channels: tuple[Channel, ...]) -> tuple[int, int]:
        if channels not in self._counters:
            self._counters[channels] = self._digit(self._radix(channels))
        return self._counters[channels]

    def _of_plays(self, end: Combinations) -> int:
        return sum(place * plays_of(feature, end) for feature, (place, _) in self._plays.items())

    def _of_all(self, end: Combinations) -> int:
        return int(credits_of(end) * self.scale) * self.size + self._of_plays(end) if end else 0

    def _of_misses(self, end: Combinations) -> int:
        return self.size if credits_of(end) else self._of_plays(end)

    def _terms(self, value: Callable[[Combinations], int], with_factors: bool) -> list[Term]:
        machines = dict.fromkeys(part.machine for part in self._parts)
        valued = {one: (one if with_factors else one.without_factors).valued(value) for one in machines}
        terms = [(valued[part.machine].as_sum, part.channels) for part in self._parts if valued[part.machine].ends[0]]
        for channels, (place, _) in self._counters.items():
            terms.append((Sum.counter([channel.values for channel in channels], place), channels))
        return terms

    def terms_of_all(self) -> list[Term]:
        return self._terms(self._of_all, with_factors=True)

    def terms_of_misses(self) -> list[Term]:
        """Whatever pays any credits adds `size`."""
        return self._terms(self._of_misses, with_factors=False)

    def terms_of_awards(self) -> list[Term]:
        return self._terms(self._of_plays, with_factors=False)

    def codes(self, reels: Sequence[Reel]) -> list[list[int]]:
        """What each face of each reel adds to the counts."""
        codes = [[0] * len(reel.faces) for reel in reels]
        for channels, (place, _) in self._counters.items():
            for own, reel, channel in zip(codes, reels, channels, strict=True):
                own[:] = (code + place * count for code, count in zip(own, reel.seen(channel.view), strict=True))
        return codes

    def read(self, digits: int) -> tuple[int, Award]:
        """What the low digits of a total add to its units of credit, and what they award."""
        value = partial(_value, digits)
        credits = sum(credits_of(of_count(value(digit))) for digit, of_count in self._prizes)
        plays = added_plays((feature, value(digit)) for feature, digit in self._plays.items())
        award = NO_AWARD
        for digit, count in self._awards:
            award = award.joined(count.award(value(digit)))
        return int(credits * self.scale), award.joined(Award.of(plays))


def _value(digits: int, digit: tuple[int, int]) -> int:
    place, radix = digit
    return digits // place % radix
