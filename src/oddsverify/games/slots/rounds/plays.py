"""The plays of which a round is made. Amounts are in credits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple, Protocol, TypeAlias

from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, short_repr
from oddsverify.games.slots.awards import Award, Feature, Label
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.wagers.wager import Wager, fixed_odds

Next: TypeAlias = tuple[tuple["Play", int], ...]  # The plays that follow, each so many times.
Means: TypeAlias = Mapping["Play", Fraction]  # What each play is worth, with all that it leads to.


class WinsGiven(NamedTuple):
    """A spin's win, given its award. The plays of a series share these."""

    spin: Spin
    award: Award


def worth(following: Next, means: Means) -> Fraction:
    return sum((count * means[play] for play, count in following), Fraction(0))


class Play:
    """A step of the feature called `mode`, of which it counts as so many `plays`. `labels` name it on a sheet."""

    spin: Spin | None = None

    def __init__(self, mode: str, plays: int = 0, labels: tuple[Label, ...] = ()) -> None:
        self.mode, self.plays, self.labels = mode, plays, labels

    def branches(self) -> Iterator[tuple[Fraction | WinsGiven, Next, Fraction]]:
        """What it wins and what follows, with the chance of each."""
        raise NotImplementedError

    def mean(self) -> Fraction:
        """Of its own win."""
        raise NotImplementedError

    @cached_property
    def leads(self) -> Mapping[Next, Fraction]:
        chances: defaultdict[Next, Fraction] = defaultdict(Fraction)
        for _, following, chance in self.branches():
            chances[following] += chance
        return chances

    def square(self, means: Means) -> Fraction:
        """The expected square of its own win plus the worth of what follows."""
        raise NotImplementedError

    def misses(self) -> Mapping[Next, Fraction]:
        """The chance that it wins nothing itself, by what follows."""
        raise NotImplementedError


Row: TypeAlias = tuple[Fraction, Next, Fraction]


class ListedPlay(Play):
    """A play whose few `rows` can be written down."""

    def __init__(self, mode: str, rows: Callable[[], Iterator[Row]], plays: int = 0, labels: tuple[Label, ...] = ()):
        super().__init__(mode, plays, labels)
        self._rows = cache(lambda: list(rows()))

    def branches(self) -> Iterator[Row]:
        return iter(self._rows())

    def mean(self) -> Fraction:
        return sum((win * chance for win, _, chance in self._rows()), Fraction(0))

    def square(self, means: Means) -> Fraction:
        return sum(((win + worth(then, means)) ** 2 * chance for win, then, chance in self._rows()), Fraction(0))

    def misses(self) -> Mapping[Next, Fraction]:
        chances: defaultdict[Next, Fraction] = defaultdict(Fraction)
        for win, following, chance in self._rows():
            if not win:
                chances[following] += chance
        return chances


class BonusPlay(Play):
    """A `wager` that pays in total bets."""

    def __init__(self, mode: str, wager: Wager, total_bet: Fraction) -> None:
        super().__init__(mode, plays=1)
        self.wager, self._total_bet, self.leads = wager, total_bet, {(): Fraction(1)}

    def _exact(self, name: str) -> Fraction:
        if not isinstance(figure := self.wager.figure(name), Fraction):
            raise LimitError(f"the {name} of the feature {short_repr(self.wager)} is known only as bounds")
        return figure

    def wins(self) -> Distribution[Fraction]:
        if self.wager.endings() is None:
            raise LimitError(f"the feature {short_repr(self.wager)} has no finite table of outcomes")
        return fixed_odds(self.wager, "a feature").map(lambda bets: bets * self._total_bet)

    def branches(self) -> Iterator[Row]:
        wins = self.wins()
        return ((win, (), Fraction(weight, wins.total)) for win, weight in wins.items() if weight)

    def mean(self) -> Fraction:
        return self._exact("rtp") * self.wager.cost * self._total_bet

    def square(self, means: Means) -> Fraction:
        return self._exact("variance") * (self.wager.cost * self._total_bet) ** 2 + self.mean() ** 2

    def misses(self) -> Mapping[Next, Fraction]:
        return {(): 1 - self._exact("hit_rate")}


class Place(Protocol):
    """Where a spin stands in its series."""

    def following(self, award: Award) -> Mapping[Next, Fraction]: ...

    def one_more(self, feature: Feature) -> Play | None:
        """The play that one more of a feature adds to what follows; None if that depends on the rest of the award."""


class SpinPlay(Play):
    spin: Spin

    def __init__(self, mode: str, spin: Spin, place: Place, labels: tuple[Label, ...] = ()) -> None:
        super().__init__(mode, 1, labels)
        self.spin, self._place, self._following = spin, place, cache(place.following)

    def branches(self) -> Iterator[tuple[WinsGiven, Next, Fraction]]:
        for award, chance in self.spin.awards().items():
            for following, then in self._following(award).items():
                yield WinsGiven(self.spin, award), following, chance if then == 1 else chance * then

    def mean(self) -> Fraction:
        return self.spin.mean()

    def square(self, means: Means) -> Fraction:
        if list(self.leads) == [()]:
            return self.spin.square()

        def of_award(award: Award) -> Fraction:
            return sum((worth(then, means) * chance for then, chance in self._following(award).items()), Fraction(0))

        def of_a_play(feature: Feature) -> Fraction | None:
            play = self._place.one_more(feature)
            return None if play is None else means[play]

        of_leads = sum(worth(following, means) ** 2 * chance for following, chance in self.leads.items())
        return self.spin.square() + 2 * self.spin.win_times(of_award, of_a_play) + of_leads

    def misses(self) -> Mapping[Next, Fraction]:
        misses, chances = self.spin.misses(), defaultdict[Next, Fraction](Fraction)
        for award, weight in misses.items():
            for following, then in self._following(award).items() if award is not None and weight else ():
                chances[following] += Fraction(weight, misses.total) * then
        return chances
