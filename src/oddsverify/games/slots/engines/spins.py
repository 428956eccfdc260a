"""What one spin wins and awards. Amounts are in credits."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award, Feature, Label, Outcome
from oddsverify.games.slots.engines.counting import Counting, Prize, Share
from oddsverify.games.slots.work import Remembered, Work

K = TypeVar("K", bound=Hashable)
Worth = Callable[[Award], Fraction]
WorthOfAPlay = Callable[[Feature], Fraction | None]


class Onward(NamedTuple):
    """Some `credits` are won. If more may be, `steps(place)` gives the chance of each way on from there."""

    credits: Fraction
    steps: Callable[[Any], Mapping[Onward, Fraction]] | None = None
    place: Hashable = None


class TopPrize(NamedTuple):
    """The most that a spin pays, and how a tester can force it: its `stops` in words, and what must be `drawn`."""

    credits: Fraction
    stops: str
    drawn: tuple[Label, ...]
    needs_drawn_cells: bool


def highest(prizes: Iterable[TopPrize | None]) -> TopPrize | None:
    """None unless they are all known."""
    listed = list(prizes)
    known = [prize for prize in listed if prize]
    return max(known, key=lambda prize: prize.credits) if known and known == listed else None


def mixed(tables: Iterable[tuple[Mapping[K, int], Fraction]]) -> Distribution[K]:
    """Tables of weights as one, given the chance of each."""
    listed = list(tables)
    if len(listed) == 1:
        return table if isinstance(table := listed[0][0], Distribution) else Distribution(dict(table))
    chances = Distribution.from_probabilities(dict(enumerate(chance for _, chance in listed)))
    return chances.then(lambda at: Distribution(dict(listed[at][0])))


class Spin(Remembered):
    """Every figure follows from the `outcomes`. A subclass gives those, and quicker routes where it has them."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self.work = work

    @property
    def cycle(self) -> int:
        """The total weight of all that is drawn for a spin."""
        return self.outcomes().total

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        raise NotImplementedError

    def outcomes(self, limit: int | None = None, executor: Executor | None = None) -> Distribution[Outcome]:
        """The win and the award, together. `limit` and `executor` stand in for the slot's."""
        most = limit or self.work.limit
        return self.remembered(("outcomes", most), lambda: self._outcomes(most, executor or self.work.executor))

    def _expected(self, value: Callable[[Fraction | int, Award], Fraction | int]) -> Fraction:
        outcomes = self.outcomes()
        return Fraction(sum(value(*outcome) * weight for outcome, weight in outcomes.items()), outcomes.total)

    def mean(self) -> Fraction:
        return self.remembered("mean", lambda: self._expected(lambda win, _: win))

    def square(self) -> Fraction:
        """The expectation of the square of the win."""
        return self.remembered("square", lambda: self._expected(lambda win, _: win**2))

    def awards(self) -> Mapping[Award, Fraction]:
        """The chance of each award that can happen."""
        awards = self.remembered("awards", lambda: self.outcomes().map(lambda outcome: outcome[1]))
        return {award: Fraction(weight, awards.total) for award, weight in awards.items() if weight}

    def _win_by_whole_award(self) -> Mapping[Award, Fraction]:
        outcomes, paid = self.outcomes(), defaultdict[Award, Fraction | int](int)
        for (win, award), weight in outcomes.items():
            paid[award] += win * weight
        return {award: Fraction(total, outcomes.total) for award, total in paid.items() if total}

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        """The expectation of the win times the `worth` of the award.

        `worth_of_a_play` says what one more play of a feature adds to that, or None if that depends on the rest.
        """
        wins = self.remembered("win by whole award", self._win_by_whole_award)
        return sum((win * worth(award) for award, win in wins.items()), Fraction(0))

    def misses(self) -> Distribution[Award | None]:
        """What a spin awards where it wins nothing itself; None where it wins."""
        return self.outcomes().map(lambda outcome: None if outcome[0] else outcome[1])

    def prizes(self) -> Mapping[Prize, Share]:
        raise NotImplementedError

    def by_label(self) -> Mapping[Label, Share]:
        raise NotImplementedError

    @property
    def is_unending(self) -> bool:
        """Whether it is known to have no top prize, and so no outcomes to list."""
        return False

    def win_with(self, award: Award) -> Mapping[Onward, Fraction]:
        """The first steps of its win. Their chances add up to that of the award."""
        outcomes = self.outcomes()
        own = ((win, weight) for (win, its_award), weight in outcomes.items() if its_award == award and weight)
        return {Onward(Fraction(win)): Fraction(weight, outcomes.total) for win, weight in own}

    def fourth_power(self) -> Fraction | None:
        """The expectation of that of the win, if it is soon had without the outcomes."""
        return None

    def remarks(self) -> Iterable[str]:
        """For the sheet, on what has been counted so far."""
        return ()

    def top_prize(self) -> TopPrize | None:
        """If it tumbles from strips, and its wins have been counted."""
        return None


class CountedSpin(Spin):
    """A spin that is one mixture of simple spins. `prizes_award` if a prize may award plays."""

    def __init__(self, counting: Counting, prizes_award: bool, work: Work) -> None:
        super().__init__(work)
        self._counting, self._prizes_award = counting, prizes_award

    @property
    def cycle(self) -> int:
        return self._counting.cycle

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return Distribution(dict(self._counting.outcomes(limit, executor)))

    def mean(self) -> Fraction:
        return self.remembered("mean", self._counting.mean)

    def square(self) -> Fraction:
        return self.remembered("square", self._counting.square) if self._counting.follows_automata else super().square()

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", partial(self._counting.awards, self._prizes_award))

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        awarded = {feature for award in self.awards() for feature in award.features()}
        worths = {one: worth_of_a_play(one) for one in self._counting.features_of_prizes if one in awarded}
        if None in worths.values() or not self._counting.follows_automata:
            return super().win_times(worth, worth_of_a_play)
        total = Fraction(0)
        for feature, of_a_play in worths.items():
            total += (of_a_play or 0) * self.remembered(
                ("times", feature), partial(self._counting.win_times_plays, feature)
            )
        wins = self.remembered("win by award", self._counting.win_by_award)
        return sum((win * worth(award) for award, win in wins.items() if win), total)

    def misses(self) -> Distribution[Award | None]:
        # A multiplier of 0 makes a miss of a screen that the sweep would drop as a win.
        all_multiply = all(extras.multiplier for end in self._counting.mixture.ends for extras, _ in end)
        if not all_multiply or not self._counting.follows_automata:
            return super().misses()
        return self.remembered("misses", self._counting.misses)

    def prizes(self) -> Mapping[Prize, Share]:
        return self.remembered("prizes", self._counting.prizes)

    def by_label(self) -> Mapping[Label, Share]:
        return self._counting.by_label()

    def fourth_power(self) -> Fraction | None:
        return self.remembered("fourth", self._counting.fourth_power)

    def remarks(self) -> Iterable[str]:
        return [f"It was counted by {self._counting.route}."] if self._counting.route else []


class MixedSpin(Spin):
    """One of some `spins`, each with its chance."""

    def __init__(self, spins: Iterable[tuple[Spin, Fraction]], work: Work) -> None:
        super().__init__(work)
        self._spins = list(spins)

    @property
    def cycle(self) -> int:
        draws = math.lcm(*(chance.denominator for _, chance in self._spins))
        return draws * math.lcm(*(spin.cycle for spin, _ in self._spins))

    def _average(self, figure: Callable[[Spin], Fraction]) -> Fraction:
        return sum((figure(spin) * chance for spin, chance in self._spins), Fraction(0))

    def _shares(self, figures: Callable[[Spin], Mapping[K, Share]]) -> Mapping[K, Share]:
        totals: dict[K, Share] = {}
        for spin, chance in self._spins:
            for key, share in figures(spin).items():
                totals[key] = totals.get(key, Share()).plus(share, chance)
        return totals

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return mixed((spin.outcomes(limit, executor), chance) for spin, chance in self._spins)

    def mean(self) -> Fraction:
        return self.remembered("mean", partial(self._average, lambda spin: spin.mean()))

    def square(self) -> Fraction:
        return self.remembered("square", partial(self._average, lambda spin: spin.square()))

    def _averages(self, chances_of: Callable[[Spin], Mapping[K, Fraction]]) -> Mapping[K, Fraction]:
        chances: defaultdict[K, Fraction] = defaultdict(Fraction)
        for spin, chance in self._spins:
            for key, own in chances_of(spin).items():
                chances[key] += chance * own
        return chances

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", lambda: self._averages(lambda spin: spin.awards()))

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        return self._average(lambda spin: spin.win_times(worth, worth_of_a_play))

    def misses(self) -> Distribution[Award | None]:
        return self.remembered("misses", lambda: mixed((spin.misses(), chance) for spin, chance in self._spins))

    def prizes(self) -> Mapping[Prize, Share]:
        return self._shares(lambda spin: spin.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        return self._shares(lambda spin: spin.by_label())

    @property
    def is_unending(self) -> bool:
        return any(spin.is_unending for spin, _ in self._spins)

    def win_with(self, award: Award) -> Mapping[Onward, Fraction]:
        return self._averages(lambda spin: spin.win_with(award))

    def remarks(self) -> Iterable[str]:
        remarks = [remark for spin, _ in self._spins for remark in spin.remarks()]
        return dict.fromkeys(remarks)

    def top_prize(self) -> TopPrize | None:
        return highest(spin.top_prize() for spin, _ in self._spins)


def spin_of(spins: Sequence[tuple[Spin, Fraction]], work: Work) -> Spin:
    return spins[0][0] if len(spins) == 1 else MixedSpin(spins, work)


class PlainSpin(Spin):
    """The twin of a `reduced` spin, which has its outcomes from a `count` of every screen."""

    def __init__(self, count: Callable[[int, Executor | None], Distribution[Outcome]], reduced: Spin) -> None:
        super().__init__(reduced.work)
        self._count, self._reduced = count, reduced

    @property
    def cycle(self) -> int:
        return self._reduced.cycle

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return self._count(limit, executor)

    def prizes(self) -> Mapping[Prize, Share]:
        return self._reduced.prizes()

    def by_label(self) -> Mapping[Label, Share]:
        return self._reduced.by_label()
