"""One count for the spins that differ only in what they award, and in a multiplier on all that they pay.

A feature may have hundreds of states with the same reels, whose awards differ because each names the next state. So
the awards are taken out of a mixture, and a note stands in for each. The mixtures that are then equal share one spin,
and each state puts its own awards back in place of the notes.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TypeVar

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award, Label, Outcome
from oddsverify.games.slots.engines.counting import PrizeKey, Share
from oddsverify.games.slots.engines.mixture import Count, Mixture
from oddsverify.games.slots.engines.spins import Spin, WinTable, Worth, WorthOfAPlay
from oddsverify.games.slots.work import Work

K = TypeVar("K", bound=Hashable)

_OF_THE_END = "award of the end"  # The key of the note that stands for an end's award. That of a count is its index.


def _note_of_count(index: int, enough: int | None, count: int) -> Award:
    return Award(notes=((index, count if enough is None else min(count, enough)),))


def shared_spin(mixture: Mixture, paying: Hashable, spin_of: Callable[[Mixture], Spin], work: Work) -> Spin:
    """Give the spin of a mixture, whose count is shared with all that are like it. `spin_of` makes a new count.

    `paying` must be equal for two mixtures only if their payers pay alike.
    """
    multipliers = (extras.multiplier for end in mixture.ends for extras, _ in end)
    multiplier = next(filter(None, multipliers), Fraction(1))
    numbers: dict[Award, int] = {}
    ends = []
    for end in mixture.ends:
        noted = []
        for extras, chance in end:
            note = Award(notes=((_OF_THE_END, numbers.setdefault(extras.award, len(numbers))),))
            noted.append((extras._replace(multiplier=extras.multiplier / multiplier, award=note), chance))
        ends.append(tuple(noted))
    counts = [
        count._replace(award=partial(_note_of_count, index, count.enough)) for index, count in enumerate(mixture.counts)
    ]
    with_notes = replace(mixture, ends=tuple(ends), counts=tuple(counts))

    faces = tuple(frozenset(variant.items()) for variants in mixture.variants for variant in variants)
    counted = tuple((count.views, count.enough) for count in counts)
    all_else = replace(with_notes, variants=(), payers=(), counts=())  # Those three cannot be compared as they are.
    likeness = paying, faces, counted, all_else
    shared = work.remembered(("shared spin", likeness), partial(spin_of, with_notes))
    return _SpinOfAState(shared, multiplier, list(numbers), mixture.counts)


class _SpinOfAState(Spin):
    """A `shared` spin times a `multiplier`, with the awards of the ends and of the `counts` in place of its notes."""

    def __init__(
        self, shared: Spin, multiplier: Fraction, awards_of_ends: Sequence[Award], counts: Sequence[Count]
    ) -> None:
        super().__init__(shared.work)
        self._shared = shared
        self._multiplier = multiplier
        self._awards_of_ends = awards_of_ends
        self._counts = counts

    def _award(self, noted: Award) -> Award:
        """Give the award for which one of the shared spin's stands. Any plays in that are those of a line's prize."""
        numbers = {key: number for key, number in noted.notes if isinstance(number, int)}
        award = self._awards_of_ends[numbers[_OF_THE_END]]
        for index, count in enumerate(self._counts):
            award = award.joined(count.award(numbers[index]))
        return award.joined(Award(noted.draws))

    def _multiplied(self, shares: Mapping[K, Share]) -> Mapping[K, Share]:
        return {key: share._replace(credits=share.credits * self._multiplier) for key, share in shares.items()}

    def _win(self, shared_win: Fraction | int) -> Fraction | int:
        return shared_win if self._multiplier == 1 else shared_win * self._multiplier

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        awards = {noted: self._award(noted) for noted in self._shared.awards()}
        weights: Counter[Outcome] = Counter()
        for (win, noted), weight in self._shared.outcomes(limit, executor).items():
            if weight:
                weights[self._win(win), awards[noted]] += weight
        return Distribution(dict(weights))

    def wins_by_award(self) -> Mapping[Award, WinTable]:
        """Give the table of the wins that come with each award. States that have the same table get the same object."""
        tables = self._shared.wins_by_award()
        noted_by_award: defaultdict[Award, list[Award]] = defaultdict(list)
        for noted in tables:
            noted_by_award[self._award(noted)].append(noted)

        def joined(all_noted: Sequence[Award]) -> WinTable:
            weights: Counter[Fraction | int] = Counter()
            for noted in all_noted:
                weights.update(tables[noted])
            return {self._win(win): weight for win, weight in weights.items()}

        return {
            award: self._shared.remembered(("joined", self._multiplier, *all_noted), partial(joined, all_noted))
            for award, all_noted in noted_by_award.items()
        }

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self._multiplied(self._shared.prizes())

    def by_label(self) -> Mapping[Label, Share]:
        return self._multiplied(self._shared.remembered("labels", self._shared.by_label))

    def mean(self) -> Fraction:
        return self._shared.mean() * self._multiplier

    def square(self) -> Fraction:
        return self._shared.square() * self._multiplier**2

    def fourth_power(self) -> Fraction | None:
        fourth_power = self._shared.fourth_power()
        return None if fourth_power is None else fourth_power * self._multiplier**4

    def moments_by_award(self, order: int) -> Mapping[Award, Sequence[Figure]]:
        shared = self._shared.remembered(("moments by award", order), partial(self._shared.moments_by_award, order))
        sums: defaultdict[Award, list[Figure]] = defaultdict(lambda: [Fraction(0)] * (order + 1))
        for noted, moments in shared.items():
            of_award = sums[self._award(noted)]
            for power, moment in enumerate(moments):
                of_award[power] += moment * self._multiplier**power
        return dict(sums)

    def _chances_of_awards(self) -> Mapping[Award, Fraction]:
        chances: defaultdict[Award, Fraction] = defaultdict(Fraction)
        for noted, chance in self._shared.awards().items():
            chances[self._award(noted)] += chance
        return chances

    def awards(self) -> Mapping[Award, Fraction]:
        return self.remembered("awards", self._chances_of_awards)

    def win_times(self, worth: Worth, worth_of_a_play: WorthOfAPlay) -> Fraction:
        return self._shared.win_times(lambda noted: worth(self._award(noted)), worth_of_a_play) * self._multiplier

    def misses(self) -> Distribution[Award | None]:
        return self._shared.misses().map(lambda noted: None if noted is None else self._award(noted))

    def remarks(self) -> Iterable[str]:
        return self._shared.remarks()
