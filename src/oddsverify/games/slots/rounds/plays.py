"""The plays of which a round is made. Amounts are in credits.

The mean and the square of a spin's win are `Bounds` for some tumbles, and so is all that is worked out from them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from operator import add
from typing import Any, NamedTuple, Protocol, TypeAlias, cast

from oddsverify.arithmetic.bounds import Figure, ends, square_root
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Award, Feature, Label
from oddsverify.games.slots.engines.spins import Spin

Following: TypeAlias = tuple[tuple["SlotPlay", int], ...]  # The plays that follow one, each so many times.
Values: TypeAlias = Mapping["SlotPlay", Figure]  # What each play is worth, with all that it leads to.

NO_PLAYS: Following = ()


class Branch(NamedTuple):
    """One way in which a play can go: what it `wins`, the plays `following` it, and its `chance`."""

    wins: Fraction
    following: Following
    chance: Fraction = Fraction(1)


def worth(following: Following, values: Values) -> Figure:
    """Add up the values of some plays, each as often as it comes."""
    return sum((count * values[play] for play, count in following), Fraction(0))


def power_sums(weights: Mapping[Any, int], total_weight: int, order: int) -> list[Fraction]:
    """Give what some wins with these `weights` add to the expectation of each power, from the 0th to this `order`."""
    sums = [sum(win**power * weight for win, weight in weights.items()) for power in range(order + 1)]
    return [Fraction(weighted, total_weight) for weighted in sums]


class SlotPlay:
    """One step of the feature called `mode`, of which it counts as so many `plays`. Its `labels` name it on a sheet.

    A step that only draws something, such as how a series starts, counts as no play, and a whole series counts as its
    expected length. `spin` is its spin, if it is one. It `is_endless` if its own win has no greatest value.
    """

    spin: Spin | None = None
    is_endless = False

    def __init__(self, mode: str, plays: Fraction | int = 0, labels: tuple[Label, ...] = ()) -> None:
        self.mode = mode
        self.plays = plays
        self.labels = labels

    @cached_property
    def leads(self) -> Mapping[Following, Fraction]:
        """The chance of each set of plays that may follow it. By default, none follows."""
        return {NO_PLAYS: Fraction(1)}

    def mean(self) -> Figure:
        """Give the mean of its own win."""
        raise NotImplementedError

    def square(self, values: Values) -> Figure:
        """Give the expected square of its own win plus the value of the plays that follow."""
        raise NotImplementedError

    def own_powers(self, order: int) -> Mapping[Following, Sequence[Fraction]]:
        """Bound the expectation of each power of its own win from above, split by the plays that follow.

        The powers run from the 0th to this `order`. Raises `LimitError` if they are out of reach.
        """
        raise LimitError(f"the higher moments of {self.mode!r} are not known")

    def misses(self) -> Mapping[Following, Fraction]:
        """Give the chance that it wins nothing itself, split by the plays that follow."""
        raise NotImplementedError

    def branches(self) -> Iterable[Branch]:
        """List the ways in which it can go. A `SpinPlay` and a `SummedPlay` list their wins apart instead."""
        raise NotImplementedError


def _chances_by_following(branches: Iterable[Branch]) -> Mapping[Following, Fraction]:
    chances: defaultdict[Following, Fraction] = defaultdict(Fraction)
    for branch in branches:
        chances[branch.following] += branch.chance
    return chances


def _powers_by_following(
    parts: Iterable[tuple[Following, Sequence[Fraction]]],
) -> Mapping[Following, Sequence[Fraction]]:
    """Add up, power by power, the parts of the moments that come with the same plays."""
    sums: dict[Following, Sequence[Fraction]] = {}
    for following, powers in parts:
        sums[following] = list(map(add, sums[following], powers)) if following in sums else powers
    return sums


class ListedPlay(SlotPlay):
    """A play with a few branches. They are listed when first needed, since they may lead back to this play."""

    def __init__(
        self, mode: str, list_branches: Callable[[], Iterable[Branch]], plays: int = 0, labels: tuple[Label, ...] = ()
    ) -> None:
        super().__init__(mode, plays, labels)
        self._list_branches = list_branches

    @cached_property
    def _branches(self) -> list[Branch]:
        return list(self._list_branches())

    def branches(self) -> Iterable[Branch]:
        return self._branches

    @cached_property
    def leads(self) -> Mapping[Following, Fraction]:
        return _chances_by_following(self._branches)

    def mean(self) -> Fraction:
        return sum((branch.wins * branch.chance for branch in self._branches), Fraction(0))

    def square(self, values: Values) -> Figure:
        squares = ((branch.wins + worth(branch.following, values)) ** 2 * branch.chance for branch in self._branches)
        return sum(squares, Fraction(0))

    def own_powers(self, order: int) -> Mapping[Following, Sequence[Fraction]]:
        return _powers_by_following(
            (branch.following, [branch.chance * branch.wins**power for power in range(order + 1)])
            for branch in self._branches
        )

    def misses(self) -> Mapping[Following, Fraction]:
        return _chances_by_following(branch for branch in self._branches if not branch.wins)


class SummedPlay(SlotPlay):
    """A play that is known by its moments, such as a whole series or a bonus. By default nothing follows it.

    A subclass need only give the `mean`. Each other method is called only when a figure needs it, and raises
    `LimitError` if it is out of reach. The figures that do not need it then still stand.
    """

    @property
    def gains_by_a_cap(self) -> bool:
        """Whether its table may be easier to list if its wins are cut off at a cap."""
        return False

    def wins(self, cap: Fraction | None = None) -> Distribution[Fraction]:
        """Give its table of wins. Wins above any `cap` may be given as the cap, if that makes the table easier."""
        raise LimitError(f"the wins of {self.mode!r} cannot be listed one by one")

    def mean_square(self) -> Figure:
        """Give the expected square of its win."""
        wins = self.wins()
        return wins.variance + wins.mean**2

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        """Give an upper bound on the expectation of each power of its win, from the 0th to this `order`."""
        wins = self.wins()
        return power_sums(wins, wins.total, order)

    def miss_rate(self) -> Fraction:
        """Give the chance that it wins nothing."""
        return self.wins().probability(Fraction(0))

    def square(self, values: Values) -> Figure:
        assert list(self.leads) == [NO_PLAYS]  # A subclass that leads to other plays gives its own square.
        return self.mean_square()

    def own_powers(self, order: int) -> Mapping[Following, Sequence[Fraction]]:
        if list(self.leads) != [NO_PLAYS]:
            return super().own_powers(order)
        return {NO_PLAYS: self.power_bounds(order)}

    def misses(self) -> Mapping[Following, Fraction]:
        return {NO_PLAYS: self.miss_rate()}


class SeriesPosition(Protocol):
    """Where a spin stands in its series, which decides what its award leads to."""

    def following(self, award: Award) -> Mapping[Following, Fraction]:
        """Give the chance of each set of plays that may follow the spin, if it makes this award."""

    def one_more(self, feature: Feature) -> SlotPlay | None:
        """Give the play that one more of a feature adds to what follows, or None if that depends on the rest."""


def _power_bounds_by_award(spin: Spin, order: int) -> Mapping[Award, Sequence[Fraction]]:
    """Bound each award's part in each power of a spin's win, up to an `order`. Raises `LimitError` if it cannot."""
    try:
        by_award = spin.remembered(("moments by award", order), partial(spin.moments_by_award, order))
    except LimitError:
        fourth_power = spin.fourth_power() if order <= 4 else None
        if fourth_power is None:
            raise
        # No award has more of a moment than the whole spin. The third power is bounded by Cauchy and Schwarz.
        whole_spin = [spin.mean(), spin.square(), square_root(spin.square() * fourth_power), fourth_power]
        by_award = {award: [chance, *whole_spin[:order]] for award, chance in spin.awards().items()}
    return {award: [high for _, high in map(ends, moments)] for award, moments in by_award.items()}


class SpinPlay(SlotPlay):
    """One `spin` of the reels, at some `position` in its series."""

    spin: Spin

    def __init__(self, mode: str, spin: Spin, position: SeriesPosition, labels: tuple[Label, ...] = ()) -> None:
        super().__init__(mode, plays=1, labels=labels)
        self.spin = spin
        self._position = position
        self._following = cache(position.following)

    def branches_by_award(self) -> Iterable[tuple[Award, Following, Fraction]]:
        """Yield each award with each set of plays that may follow it, and the chance of the two together."""
        for award, award_chance in self.spin.awards().items():
            for following, chance in self._following(award).items():
                # Most awards draw nothing, and multiplying long fractions is slow even by 1.
                yield award, following, award_chance if chance == 1 else award_chance * chance

    @cached_property
    def leads(self) -> Mapping[Following, Fraction]:
        chances: defaultdict[Following, Fraction] = defaultdict(Fraction)
        for _, following, chance in self.branches_by_award():
            chances[following] += chance
        return chances

    def mean(self) -> Figure:
        return self.spin.mean()

    def square(self, values: Values) -> Figure:
        """Give the expected square of its win w plus the value v of what follows: E[w²] + 2·E[w·v] + E[v²]."""
        if list(self.leads) == [NO_PLAYS]:
            return self.spin.square()

        # A spin's signatures speak of fractions, but it only adds and multiplies these, which works on bounds too.
        def value_of_award(award: Award) -> Fraction:
            draws = self._following(award).items()
            return cast(Fraction, sum((worth(following, values) * chance for following, chance in draws), Fraction(0)))

        def value_of_one_more(feature: Feature) -> Fraction | None:
            play = self._position.one_more(feature)
            return None if play is None else cast(Fraction, values[play])

        following_squared = sum(worth(following, values) ** 2 * chance for following, chance in self.leads.items())
        return self.spin.square() + 2 * self.spin.win_times(value_of_award, value_of_one_more) + following_squared

    def own_powers(self, order: int) -> Mapping[Following, Sequence[Fraction]]:
        parts = []
        for award, powers in _power_bounds_by_award(self.spin, order).items():
            if powers[0]:
                draws = self._following(award).items()
                parts += [(following, [chance * power for power in powers]) for following, chance in draws]
        return _powers_by_following(parts)

    def misses(self) -> Mapping[Following, Fraction]:
        awards_of_misses = self.spin.misses()
        chances: defaultdict[Following, Fraction] = defaultdict(Fraction)
        for award, weight in awards_of_misses.items():
            if award is None or not weight:  # None stands for the spins that win.
                continue
            for following, chance in self._following(award).items():
                chances[following] += Fraction(weight, awards_of_misses.total) * chance
        return chances
