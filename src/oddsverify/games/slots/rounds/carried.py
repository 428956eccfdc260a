"""The shortcut for a series whose only changing memory is a multiplier that rises, by `step` or by `accumulate`.

A spin that starts with the multiplier m pays m × A + B and raises m by D, where A, B and D depend on its reels alone.
`carried_stretches` joins their moments into those of a *stretch* of spins, and so of the whole series.

A spin's reels do not depend on the spins before it, and its mean is linear in m. So for every mean, a series is just
its expected number of spins, each of which starts with the average multiplier. That is the spin which a sheet shows.
Whether a spin wins does not depend on m at all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import cached_property, partial
from typing import TypeVar, cast

import numpy as np

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError, about
from oddsverify.games.slots.awards import Award, Label, Outcome
from oddsverify.games.slots.engines.counting import PrizeKey, Share
from oddsverify.games.slots.engines.spins import Spin
from oddsverify.games.slots.rounds.carried_stretches import SpinStretch, cut_short, with_all_retriggers
from oddsverify.games.slots.rounds.ordered import NeededFigures, OrderedSeries
from oddsverify.games.slots.rounds.plays import Following, SummedPlay, Values, worth

K = TypeVar("K", bound=Hashable)

_CHANCE = 0, 0, 0  # These are the powers of A, B and D in a moment.
_MEAN_OF_A = 1, 0, 0
_MEAN_OF_B = 0, 1, 0
_MEAN_OF_D = 0, 0, 1


def too_many_multipliers() -> LimitError:
    """Make the error for following a series spin by spin, if it carries a multiplier and has no longest length."""
    return LimitError("its multiplier and its number of spins have no limit, so its totals cannot be listed")


def carried_shortcut(series: OrderedSeries, need: NeededFigures) -> Following | None:
    """Give the plays that stand in for a series with a carried multiplier, or None if it must go spin by spin."""
    if not series.mode.carries_only_a_multiplier:
        return None
    if need is NeededFigures.MISSES:
        return None if series.mode.most_plays else series.alike_spins()
    carried = CarriedSeries(series)
    if need is NeededFigures.ALL:
        if carried.has_no_longest_length:  # Spin by spin, that would come to light only once a table had been counted.
            raise about(f"the feature {series.name!r}", too_many_multipliers())
        return None
    play = _AverageSpins(carried) if need is NeededFigures.MEAN else _WholeSeries(carried)
    return ((play, 1),)


def single_draws(award: Award) -> Iterator[tuple[Award, Fraction]]:
    """Yield each draw of an award as an award that is certain, with the chance of that draw."""
    total_weight = sum(weight for _, weight in award.draws)
    for plays, weight in award.draws:
        yield Award.of(plays)._replace(notes=award.notes), Fraction(weight, total_weight)


class CarriedSeries:
    """A series that starts with its `first_multiplier`. Its `spin` is the first, and has the moments of them all."""

    def __init__(self, series: OrderedSeries) -> None:
        self.series = series
        (self._key,) = series.mode.changing
        self.first_multiplier = cast(Fraction, dict(series.memory)[self._key])
        self.spin = series.mode.spin(series.memory)

    def spin_with(self, multiplier: Fraction) -> Spin:
        """Give a spin of the series that starts with this multiplier."""
        memory = dict(self.series.memory) | {self._key: multiplier}
        return self.series.mode.spin(tuple(memory.items()))

    def summed(self, powers: tuple[int, int, int]) -> Figure:
        """Give one moment of order 1 of a spin, over all its awards."""
        return sum((moments[powers] for moments in self.spin.carried_moments(1).values()), Fraction(0))

    @cached_property
    def awards(self) -> Mapping[Award, Figure]:
        """The chance of each award that a spin can make."""
        chances = {award: moments[_CHANCE] for award, moments in self.spin.carried_moments(1).items()}
        return {award: chance for award, chance in chances.items() if max(ends(chance)) > 0}

    @cached_property
    def _mean_retriggers(self) -> Figure:
        """The number of its own spins that one spin is expected to award."""
        return sum((chance * award.expected(self.series.name) for award, chance in self.awards.items()), Fraction(0))

    @property
    def has_no_longest_length(self) -> bool:
        return not self.series.mode.most_plays and max(ends(self._mean_retriggers)) > 0

    @property
    def can_win_without_end(self) -> bool:
        """Whether it has no longest length, and some retrigger does more than replay a spin that won nothing."""
        if not self.has_no_longest_length:
            return False
        moments_by_award = self.spin.carried_moments(1)
        for award in self.awards:
            moments = moments_by_award[award]
            may_win = max(ends(moments[_MEAN_OF_A] + moments[_MEAN_OF_B] + moments[_MEAN_OF_D])) > 0
            for plays, _ in award.draws:
                is_retrigger = any(feature == self.series.name for feature, _ in plays)
                if is_retrigger and (may_win or sum(count for _, count in plays) > 1):
                    return True
        return False

    def one_spin(self, order: int) -> dict[Award, SpinStretch]:
        """Give one spin as a stretch, split by its award."""
        return {award: SpinStretch.of(moments, order) for award, moments in self.spin.carried_moments(order).items()}

    def whole(self, spin_by_award: Iterable[tuple[Award, SpinStretch]]) -> SpinStretch:
        """Give the whole series as a stretch, from one of its spins. Raises `OddsError` if it never ends on average."""
        name = self.series.name
        by_retriggers: dict[int, SpinStretch] = {}
        for award, spin in spin_by_award:
            for draw, chance in single_draws(award):
                count = int(draw.expected(name))
                drawn = spin.times(chance)
                by_retriggers[count] = by_retriggers[count] + drawn if count in by_retriggers else drawn
        mode = self.series.mode
        if mode.most_plays:
            return cut_short(by_retriggers, self.series.spins, mode.most_plays, mode.work.limit)
        if max(ends(self._mean_retriggers)) >= 1:
            raise OddsError(
                f"the plays of {name!r} never end on average, since they award at least as many as they use up: "
                "make the retrigger rarer or smaller, or give the feature max_plays"
            )
        return with_all_retriggers(by_retriggers, self._mean_retriggers).repeated(self.series.spins)

    @cached_property
    def _tally(self) -> SpinStretch:
        """The series as it would be if each spin paid just its multiplier. Its A is then its number of spins."""
        spins = []
        for award, moments in self.spin.carried_moments(1).items():
            tallying = {_CHANCE: moments[_CHANCE], _MEAN_OF_A: moments[_CHANCE], _MEAN_OF_D: moments[_MEAN_OF_D]}
            spins.append((award, SpinStretch.of(tallying, order=1)))
        return self.whole(spins)

    @property
    def length(self) -> Figure:
        """The expected number of spins."""
        return self._tally.moment(_MEAN_OF_A)

    @property
    def average_multiplier(self) -> Figure:
        """The expected sum of the multipliers with which the spins start, over their expected number."""
        return self.first_multiplier + self._tally.moment(_MEAN_OF_B) / self.length

    @property
    def mean_of_a_spin(self) -> Figure:
        """What a spin that starts with the average multiplier is expected to win."""
        return self.average_multiplier * self.summed(_MEAN_OF_A) + self.summed(_MEAN_OF_B)


class _AverageSpin(Spin):
    """A spin that starts with the average multiplier of its series. Only its means are those of the real spins.

    As in any spin, `Bounds` may stand in the place of its fractions.
    """

    def __init__(self, carried: CarriedSeries) -> None:
        super().__init__(carried.spin.work)
        self._carried = carried
        self._first = carried.spin

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        raise LimitError("the wins of a spin depend on the multiplier that it starts with")

    def _on_the_line(self, shares_of: Callable[[Spin], Mapping[K, Share]]) -> Mapping[K, Share]:
        """Give some shares at the average multiplier. Credits are linear in it, so two other multipliers fix them."""
        carried = self._carried
        rise = cast(Fraction, carried.average_multiplier - carried.first_multiplier)
        with_one_more = shares_of(carried.spin_with(carried.first_multiplier + 1))
        shares = {}
        for key, first in shares_of(self._first).items():
            slope = with_one_more[key].credits - first.credits
            shares[key] = Share(first.probability, first.credits + rise * slope)
        return shares

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self._on_the_line(lambda spin: spin.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        return self._on_the_line(lambda spin: spin.by_label())

    def mean(self) -> Fraction:
        return cast(Fraction, self._carried.mean_of_a_spin)

    def awards(self) -> Mapping[Award, Fraction]:
        return cast(Mapping[Award, Fraction], self._carried.awards)

    @property
    def is_unending(self) -> bool:
        return self._first.is_unending

    def remarks(self) -> Iterable[str]:
        return self._first.remarks()


class _AverageSpins(SummedPlay):
    """A step that wins nothing, and leads to the average spin of a series as often as the series is expected to."""

    def __init__(self, carried: CarriedSeries) -> None:
        super().__init__(carried.series.name)
        self.is_endless = carried.can_win_without_end
        self._carried = carried

    @cached_property
    def leads(self) -> Mapping[Following, Fraction]:
        average = self._carried.series.lone_spin(_AverageSpin(self._carried), ())
        return {((average, 1),): cast(Fraction, self._carried.length)}

    def mean(self) -> Fraction:
        return Fraction(0)


class _WholeSeries(SummedPlay):
    """All the spins of a series as one play. Its `leads` say how often it is expected to award other features."""

    def __init__(self, carried: CarriedSeries) -> None:
        super().__init__(carried.series.name, plays=cast(Fraction, carried.length))
        self.is_endless = carried.can_win_without_end or carried.spin.is_unending
        self._carried = carried

    @cached_property
    def leads(self) -> Mapping[Following, Fraction]:
        carried = self._carried
        in_one_spin: defaultdict[Following, Figure] = defaultdict(Fraction)
        for award, award_chance in carried.awards.items():
            for following, chance in carried.series.others(award).items():
                in_one_spin[following] += award_chance * chance
        if not any(in_one_spin):
            return super().leads
        return {following: cast(Fraction, carried.length * chance) for following, chance in in_one_spin.items()}

    def mean(self) -> Figure:
        return self._carried.length * self._carried.mean_of_a_spin

    def _spins_with_values(self, values: Values) -> Iterator[tuple[Award, SpinStretch]]:
        """Yield one spin by its award, as if it paid the value of the other features that it awards as well."""
        for award, spin in self._carried.one_spin(order=2).items():
            if award not in self._carried.awards:
                continue
            for draw, chance in single_draws(award):
                (following,) = self._carried.series.others(draw)
                yield draw, spin.times(chance).then(SpinStretch.paying(worth(following, values), order=2))

    def square(self, values: Values) -> Figure:
        return self._carried.whole(self._spins_with_values(values)).power_of_pay(self._carried.first_multiplier, 2)

    def power_bounds(self, order: int) -> Sequence[Fraction]:
        spins = self._carried.one_spin(order)
        try:
            with np.errstate(all="raise"):
                whole = self._carried.whole((award, spin.in_floats()) for award, spin in spins.items())
        except (FloatingPointError, OverflowError):
            raise LimitError(f"the moments of {self.mode!r} of order {order} are beyond the range of floats") from None
        power_of_pay = partial(whole.power_of_pay, self._carried.first_multiplier)
        return [cast(Fraction, power_of_pay(power)) for power in range(order + 1)]
