"""What a spin gives besides the prizes of its symbols."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from oddsverify.counting.outcomes import label

BASE = "base"

Feature: TypeAlias = str | tuple[str, Hashable]  # A name, or a name and a state.
Plays: TypeAlias = tuple[tuple[Feature, int], ...]  # Features and their numbers of plays, in a fixed order.
Notes: TypeAlias = tuple[tuple[Hashable, Hashable], ...]  # Values by name, such as a count of coins.
Label: TypeAlias = tuple[str, str]  # A key, and what was drawn or seen for it: ("mystery", "A").


def name_of(feature: Feature) -> str:
    return feature if isinstance(feature, str) else feature[0]


def added_plays(*plays: Iterable[tuple[Feature, int]]) -> Plays:
    total: Counter[Feature] = Counter()
    for some in plays:
        for feature, count in some:
            total[feature] += count
    return tuple(sorted((+total).items(), key=lambda pair: label(pair[0])))


class Award(NamedTuple):
    """One of some `draws` of plays, each with its weight; and `notes` on the screen, for the plays that follow."""

    draws: tuple[tuple[Plays, int], ...] = (((), 1),)
    notes: Notes = ()

    @staticmethod
    def of(plays: Plays) -> Award:
        return Award(((plays, 1),))

    @staticmethod
    def drawn(weights: Mapping[Plays, int]) -> Award:
        common = math.gcd(*weights.values())
        return Award(tuple((plays, weight // common) for plays, weight in weights.items() if weight))

    def joined(self, other: Award) -> Award:
        """Both awards, drawn independently."""
        if other == NO_AWARD or self == NO_AWARD:
            return self if other == NO_AWARD else other
        weights: Counter[Plays] = Counter()
        for ours, our_weight in self.draws:
            for theirs, their_weight in other.draws:
                weights[added_plays(ours, theirs)] += our_weight * their_weight
        return Award(Award.drawn(weights).draws, self.notes + other.notes)

    def features(self) -> list[Feature]:
        return [feature for plays, _ in self.draws for feature, _ in plays]

    def expected(self, name: str) -> Fraction:
        """The expected number of plays of a feature."""
        total = sum(weight * count for plays, weight in self.draws for one, count in plays if name_of(one) == name)
        return Fraction(total, sum(weight for _, weight in self.draws))

    def chance_of(self, name: str) -> Fraction:
        """That the draw has some plays of a feature."""
        hits = sum(weight for plays, weight in self.draws if any(name_of(feature) == name for feature, _ in plays))
        return Fraction(hits, sum(weight for _, weight in self.draws))


NO_AWARD = Award()


class Extras(NamedTuple):
    """What mechanics add to a spin: a `prize` in credits, a `multiplier` on all that it pays, and an `award`.

    The `labels` say what was drawn, so that a sheet can split the return by them.
    """

    prize: Fraction = Fraction(0)
    multiplier: Fraction = Fraction(1)
    award: Award = NO_AWARD
    labels: tuple[Label, ...] = ()

    def joined(self, other: Extras) -> Extras:
        return Extras(
            self.prize + other.prize,
            self.multiplier * other.multiplier,
            self.award.joined(other.award),
            self.labels + other.labels,
        )


class Combination(NamedTuple):
    """A winning combination: the `symbol` and `length` of its entry in a table, and the `credits` and `plays` won.

    `kind` says which table: "pays", "scatters" or "special". A function's prizes have no symbol.
    """

    kind: str
    symbol: Hashable
    length: int
    credits: Fraction
    plays: Plays = ()


Outcome: TypeAlias = tuple[Fraction | int, Award]  # Credits are an int where they can be, which is far quicker to hash.
