"""What one spin wins and awards. Amounts are in credits."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Executor
from fractions import Fraction
from typing import TypeVar

from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award, Feature, Label, Outcome
from oddsverify.games.slots.engines.counting import Counting, Prize, Share
from oddsverify.games.slots.engines.mixture import Mixture
from oddsverify.games.slots.work import Remembered, Work

K = TypeVar("K", bound=Hashable)
Worth = Callable[[Award], Fraction]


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

    def win_times(self, worth: Worth, worth_of_a_play: Callable[[Feature], Fraction | None]) -> Fraction:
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


class ReducedSpin(Spin):
    """A spin that is one of some `mixtures`, each with its chance. `prizes_award` if a prize may award plays."""

    def __init__(self, mixtures: Iterable[tuple[Mixture, Fraction]], prizes_award: bool, work: Work) -> None:
        super().__init__(work)
        self.countings = [(Counting(mixture, work), chance) for mixture, chance in mixtures]
        self._prizes_award = prizes_award

    @property
    def cycle(self) -> int:
        draws = math.lcm(*(chance.denominator for _, chance in self.countings))
        return draws * math.lcm(*(counting.cycle for counting, _ in self.countings))

    def _average(self, name: object, figure: Callable[[Counting], Fraction]) -> Fraction:
        return self.remembered(name, lambda: sum((figure(one) * chance for one, chance in self.countings), Fraction(0)))

    def _averages(self, name: str, figures: Callable[[Counting], Mapping[K, Fraction]]) -> Mapping[K, Fraction]:
        def averages() -> Mapping[K, Fraction]:
            totals: defaultdict[K, Fraction] = defaultdict(Fraction)
            for counting, chance in self.countings:
                for key, value in figures(counting).items():
                    totals[key] += value * chance
            return {key: total for key, total in totals.items() if total}

        return self.remembered(name, averages)

    def _shares(self, name: str, figures: Callable[[Counting], Mapping[K, Share]]) -> Mapping[K, Share]:
        def shares() -> Mapping[K, Share]:
            totals: dict[K, Share] = {}
            for counting, chance in self.countings:
                for key, share in figures(counting).items():
                    totals[key] = totals.get(key, Share()).plus(share, chance)
            return totals

        return self.remembered(name, shares)

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        return mixed((counting.outcomes(limit, executor), chance) for counting, chance in self.countings)

    def mean(self) -> Fraction:
        return self._average("mean", Counting.mean)

    def square(self) -> Fraction:
        return self._average("square", Counting.square)

    def awards(self) -> Mapping[Award, Fraction]:
        return self._averages("awards", lambda counting: counting.awards(self._prizes_award))

    def win_times(self, worth: Worth, worth_of_a_play: Callable[[Feature], Fraction | None]) -> Fraction:
        awarded = {feature for award in self.awards() for feature in award.features()}
        total = Fraction(0)
        for feature in awarded.intersection(one for each, _ in self.countings for one in each.features_of_prizes):
            if (of_a_play := worth_of_a_play(feature)) is None:
                return super().win_times(worth, worth_of_a_play)
            total += of_a_play * self._win_times_plays(feature)
        wins = self._averages("win by award", Counting.win_by_award)
        return sum((win * worth(award) for award, win in wins.items()), total)

    def _win_times_plays(self, feature: Feature) -> Fraction:
        return self._average(("times", feature), lambda counting: counting.win_times_plays(feature))

    def misses(self) -> Distribution[Award | None]:
        if not all(extras.multiplier for one, _ in self.countings for end in one.mixture.ends for extras, _ in end):
            return super().misses()  # A multiplier of 0 makes a miss of a screen that the sweep would drop as a win.
        return self.remembered("misses", lambda: mixed((one.misses(), chance) for one, chance in self.countings))

    def prizes(self) -> Mapping[Prize, Share]:
        return self._shares("prizes", Counting.prizes)

    def by_label(self) -> Mapping[Label, Share]:
        return self._shares("labels", Counting.by_label)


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
