"""What the rest of the library can ask of one spin, whichever way it is counted. Amounts are in credits.

A spin's *outcome* is its own win together with its *award*, the plays of features that it leads to. A round is solved
from these questions alone, so it need not know how they are answered.

`Spin` answers nearly all of them from the list of every outcome. That list is the dearest thing to count, so its
subclasses answer what they can without it: `CountedSpin` by a `MixtureCounter`, and `MixedSpin` by averaging other
spins. The plain count and the tumbles have subclasses of their own.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeVar

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Award, Feature, Label, Outcome
from oddsverify.games.slots.engines.counting import MixtureCounter, PrizeKey, Share
from oddsverify.games.slots.work import Remembered, Work

K = TypeVar("K", bound=Hashable)
WinTable = Mapping[Fraction | int, int]  # The weight of each win.
Worth = Callable[[Award], Fraction]  # What an award is expected to win.
# What one more play of a feature adds to an award's worth, or None if that depends on the rest of the award.
WorthOfAPlay = Callable[[Feature], Fraction | None]
# A spin that starts with the multiplier m pays m × A + B, and raises m by D. By (a, b, d), this has E[Aᵃ × Bᵇ × Dᵈ].
CarriedMoments = Mapping[tuple[int, int, int], Figure]


class WinStep(NamedTuple):
    """One step of a win that is paid bit by bit, as that of a spin which can tumble any number of times is.

    The step pays some `credits`. If it is not the last, `steps(place)` gives the chance of each step that may follow.
    """

    credits: Fraction
    steps: Callable[[Any], Mapping[WinStep, Fraction]] | None = None
    place: Hashable = None


class TopPrize(NamedTuple):
    """The most `credits` that a spin pays, and how a tester can force that win.

    `stops` says in words where the reels must stop, and `drawn` lists what must be drawn for the whole screen. If it
    `needs_drawn_cells`, some cells must also make the right draws of their own.
    """

    credits: Fraction
    stops: str
    drawn: tuple[Label, ...]
    needs_drawn_cells: bool


def highest_top_prize(prizes: Iterable[TopPrize | None]) -> TopPrize | None:
    """Give the highest of some spins' top prizes. Gives None if there are none, or if any of them is not known."""
    known = []
    for prize in prizes:
        if prize is None:
            return None
        known.append(prize)
    return max(known, key=lambda prize: prize.credits, default=None)


def carried_powers(order: int) -> list[tuple[int, int, int]]:
    """List the keys of the `CarriedMoments` whose powers add up to at most `order`. The first is that of the chance."""
    return [(a, b, d) for a, b, d in product(range(order + 1), repeat=3) if a + b + d <= order]


def mix_distributions(tables: Iterable[tuple[Mapping[K, int], Fraction]]) -> Distribution[K]:
    """Give the distribution of a draw from one of some tables of weights, each of which comes with its chance.

    >>> mix_distributions([({"A": 1}, Fraction(1, 2)), ({"A": 1, "B": 1}, Fraction(1, 2))])
    Distribution({'A': 3, 'B': 1})
    """
    distributions = []
    chances = []
    for table, chance in tables:
        distributions.append(table if isinstance(table, Distribution) else Distribution(dict(table)))
        chances.append(chance)
    if len(distributions) == 1:
        return distributions[0]
    which_table = Distribution.from_probabilities(dict(enumerate(chances)))
    return which_table.then(lambda number: distributions[number])


class Spin(Remembered, ABC):
    """One spin of a mode. Each figure is worked out once, and raises `LimitError` if it is out of reach."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.work = work

    @abstractmethod
    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        """Count every outcome, within a limit on the work."""

    @abstractmethod
    def prizes(self) -> Mapping[PrizeKey, Share]:
        """Give each prize of the pay tables, with its probability and its part of the expected win."""

    @abstractmethod
    def by_label(self) -> Mapping[Label, Share]:
        """Give each thing that a mechanic may draw, with its probability and its spins' part of the expected win."""

    def outcomes(self, limit: int | None = None, executor: Executor | None = None) -> Distribution[Outcome]:
        """Give the distribution of the win and the award together. `limit` and `executor` stand in for the slot's."""
        limit = limit or self.work.limit
        executor = executor or self.work.executor
        return self.remembered(("outcomes", limit), partial(self._outcomes, limit, executor))

    def _expected_power(self, power: int) -> Fraction:
        outcomes = self.outcomes()
        return Fraction(sum(win**power * weight for (win, _), weight in outcomes.items()), outcomes.total)

    def mean(self) -> Fraction:
        """Give the expected win."""
        return self.remembered("mean", partial(self._expected_power, 1))

    def square(self) -> Fraction:
        """Give the expected square of the win."""
        return self.remembered("square", partial(self._expected_power, 2))

    def fourth_power(self) -> Fraction | None:
        """Give the expected fourth power of the win if that is quick without the outcomes, and otherwise None."""
        return None

    def _award_weights(self) -> Distribution[Award]:
        def award_of(outcome: Outcome) -> Award:
            _, award = outcome
            return award

        return self.outcomes().map(award_of)

    def awards(self) -> Mapping[Award, Fraction]:
        """Give the chance of each award that can happen."""
        weights = self.remembered("awards", self._award_weights)
        return {award: Fraction(weight, weights.total) for award, weight in weights.items() if weight}

    def wins_by_award(self) -> Mapping[Award, WinTable]:
        """Give the table of the wins that come with each award. The weights are those of the `outcomes`."""

        def split() -> Mapping[Award, WinTable]:
            tables: defaultdict[Award, dict[Fraction | int, int]] = defaultdict(dict)
            for (win, award), weight in self.outcomes().items():
                if weight:
                    tables[award][win] = weight
            return dict(tables)

        return self.remembered("wins by award", split)

    def _win_by_whole_award(self) -> Mapping[Award, Fraction]:
        """Split the expected win by all that is awarded with it."""
        outcomes = self.outcomes()
        weighted_wins: defaultdict[Award, Fraction | int] = defaultdict(int)
        for (win, award), weight in outcomes.items():
            weighted_wins[award] += win * weight
        return {award: Fraction(total, outcomes.total) for award, total in weighted_wins.items() if total}

    def moments_by_award(self, order: int) -> Mapping[Award, Sequence[Figure]]:
        """Give each award's part in the expectation of each power of the win, from the 0th to this `order`."""
        outcomes = self.outcomes()
        sums: defaultdict[Award, list[Fraction | int]] = defaultdict(lambda: [0] * (order + 1))
        for (win, award), weight in outcomes.items():
            for power in range(order + 1):
                sums[award][power] += weight * win**power
        return {award: [Fraction(total, outcomes.total) for total in totals] for award, totals in sums.items()}

    def carried_moments(self, order: int) -> Mapping[Award, CarriedMoments]:
        """Give each award's part in the moments whose powers add up to at most `order`, for a carried multiplier.

        The awards are without their note of the new multiplier. Only a spin whose series carries one has these.
        """
        raise NotImplementedError

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        """Give the expected product of the win and the `worth` of the award, which a round's variance needs.

        `worth_of_a_play` must agree with `worth`. It only lets a subclass do without the outcomes.
        """
        wins = self.remembered("win by whole award", self._win_by_whole_award)
        return sum((win * worth(award) for award, win in wins.items()), Fraction(0))

    def misses(self) -> Distribution[Award | None]:
        """Give the weight of each award among the spins that win nothing, and under None that of the spins that win."""

        def award_of_a_miss(outcome: Outcome) -> Award | None:
            win, award = outcome
            return None if win else award

        return self.outcomes().map(award_of_a_miss)

    @property
    def is_unending(self) -> bool:
        """Whether the spin is known to have no top prize. It then has no outcomes to list, and `win_with` serves."""
        return False

    def win_with(self, award: Award) -> Mapping[WinStep, Fraction]:
        """Give the first steps of the win that comes with an award. Their chances add up to that of the award."""
        outcomes = self.outcomes()
        first_steps = {}
        for (win, awarded), weight in outcomes.items():
            if awarded == award and weight:
                first_steps[WinStep(Fraction(win))] = Fraction(weight, outcomes.total)
        return first_steps

    def remarks(self) -> Iterable[str]:
        """Give sentences for the sheet, on how the figures so far were counted."""
        return ()

    def top_prize(self) -> TopPrize | None:
        """Give the top prize with its stops. Only a spin that tumbles from strips has one, once its wins are known."""
        return None


class CountedSpin(Spin):
    """A spin that is one mixture of simple spins. `prizes_award` says whether a line's prize may award plays."""

    def __init__(self, counting: MixtureCounter, prizes_award: bool, work: Work) -> None:
        super().__init__(work)
        self._counting = counting
        self._prizes_award = prizes_award

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return Distribution(dict(self._counting.outcomes(limit, executor)))

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self.remembered("prizes", self._counting.prizes)

    def by_label(self) -> Mapping[Label, Share]:
        return self._counting.by_label()

    def mean(self) -> Fraction:
        return self.remembered("mean", self._counting.mean)

    def square(self) -> Fraction:
        if not self._counting.follows_automata:
            return super().square()
        return self.remembered("square", self._counting.square)

    def fourth_power(self) -> Fraction | None:
        return self.remembered("fourth power", self._counting.fourth_power)

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", partial(self._counting.awards, self._prizes_award))

    def _moments_by_counts(self, order: int) -> Mapping[Award, Sequence[Fraction]]:
        """Give the moments by award, without the plays that the lines' prizes award."""
        return self.remembered(("moments by counts", order), partial(self._counting.moments_by_award, order))

    def moments_by_award(self, order: int) -> Mapping[Award, Sequence[Figure]]:
        if order <= 2 and self._counting.follows_automata and not self._counting.features_of_prizes:
            with suppress(LimitError):  # The square of many lines may be more work than their outcomes.
                return self._moments_by_counts(order)
        return super().moments_by_award(order)

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        """Give the expected product of the win and the `worth` of the award, from the moments if they can give it.

        They cannot if clusters pay, or if a play that a line awards has no worth of its own. The outcomes are then
        counted.
        """
        # If each play that a line awards has a worth of its own, an award's worth is a sum: that of the lines' plays,
        # and that of the rest. The moments give the win times each of those.
        awarded = {feature for award in self.awards() for feature in award.features()}
        play_worths = {}
        for feature in self._counting.features_of_prizes:
            if feature in awarded:
                play_worth = worth_of_a_play(feature)
                if play_worth is None:
                    return super().win_times(worth, worth_of_a_play)
                play_worths[feature] = play_worth
        if not self._counting.follows_automata:
            return super().win_times(worth, worth_of_a_play)

        total = Fraction(0)
        for feature, play_worth in play_worths.items():
            count = partial(self._counting.win_times_plays, feature)
            total += play_worth * self.remembered(("win times plays", feature), count)
        for award, (_, win) in self._moments_by_counts(order=1).items():
            if win:
                total += win * worth(award)
        return total

    def misses(self) -> Distribution[Award | None]:
        # A multiplier of 0 makes a miss of a screen that the sweep would drop as a win.
        multipliers = [extras.multiplier for end in self._counting.mixture.ends for extras, _ in end]
        if 0 in multipliers or not self._counting.follows_automata:
            return super().misses()
        return self.remembered("misses", self._counting.misses)

    def remarks(self) -> Iterable[str]:
        return [f"It was counted by {self._counting.route}."] if self._counting.route else []


class MixedSpin(Spin):
    """A spin that is one of several, drawn by their chances. Each figure is the average of theirs."""

    def __init__(self, spins: Iterable[tuple[Spin, Fraction]], work: Work) -> None:
        super().__init__(work)
        self._spins = list(spins)

    def _average(self, figure: Callable[[Spin], Fraction]) -> Fraction:
        return sum((figure(spin) * chance for spin, chance in self._spins), Fraction(0))

    def _average_chances(self, chances_of: Callable[[Spin], Mapping[K, Fraction]]) -> Mapping[K, Fraction]:
        averages: defaultdict[K, Fraction] = defaultdict(Fraction)
        for spin, spin_chance in self._spins:
            for key, chance in chances_of(spin).items():
                averages[key] += spin_chance * chance
        return averages

    def _average_shares(self, shares_of: Callable[[Spin], Mapping[K, Share]]) -> Mapping[K, Share]:
        averages: dict[K, Share] = {}
        for spin, spin_chance in self._spins:
            for key, share in shares_of(spin).items():
                averages[key] = averages.get(key, Share()).plus(share, spin_chance)
        return averages

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return mix_distributions((spin.outcomes(limit, executor), chance) for spin, chance in self._spins)

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self._average_shares(lambda spin: spin.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        return self._average_shares(lambda spin: spin.by_label())

    def mean(self) -> Fraction:
        return self.remembered("mean", partial(self._average, lambda spin: spin.mean()))

    def square(self) -> Fraction:
        return self.remembered("square", partial(self._average, lambda spin: spin.square()))

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", lambda: self._average_chances(lambda spin: spin.awards()))

    def moments_by_award(self, order: int) -> Mapping[Award, Sequence[Figure]]:
        averages: defaultdict[Award, list[Figure]] = defaultdict(lambda: [Fraction(0)] * (order + 1))
        for spin, chance in self._spins:
            for award, moments in spin.moments_by_award(order).items():
                for power, moment in enumerate(moments):
                    averages[award][power] += chance * moment
        return dict(averages)

    def carried_moments(self, order: int) -> Mapping[Award, CarriedMoments]:
        averages: defaultdict[Award, dict[tuple[int, int, int], Figure]] = defaultdict(lambda: defaultdict(Fraction))
        for spin, chance in self._spins:
            for award, moments in spin.carried_moments(order).items():
                for powers, moment in moments.items():
                    averages[award][powers] += chance * moment
        return dict(averages)

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        return self._average(lambda spin: spin.win_times(worth, worth_of_a_play))

    def misses(self) -> Distribution[Award | None]:
        return self.remembered(
            "misses", lambda: mix_distributions((spin.misses(), chance) for spin, chance in self._spins)
        )

    @property
    def is_unending(self) -> bool:
        return any(spin.is_unending for spin, _ in self._spins)

    def win_with(self, award: Award) -> Mapping[WinStep, Fraction]:
        return self._average_chances(lambda spin: spin.win_with(award))

    def remarks(self) -> Iterable[str]:
        remarks = [remark for spin, _ in self._spins for remark in spin.remarks()]
        return list(dict.fromkeys(remarks))

    def top_prize(self) -> TopPrize | None:
        return highest_top_prize(spin.top_prize() for spin, _ in self._spins)


def spin_of(spins: Sequence[tuple[Spin, Fraction]], work: Work) -> Spin:
    """Give the spin that is one of these, drawn by their chances."""
    if len(spins) == 1:
        only_spin, _ = spins[0]
        return only_spin
    return MixedSpin(spins, work)
