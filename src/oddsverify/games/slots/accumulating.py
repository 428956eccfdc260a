"""A spin of a series whose multiplier symbols accumulate, worked out from the same spin when it is bare.

The *bare* spin wins W, and its award notes the multiplier symbols that show. Their values add up to S, which is 0 if
there are none. If the series has carried the sum m to the spin, then:

| | The spin pays | The sum becomes |
|---|---|---|
| S is 0 | W | m |
| W is 0 | 0 | m |
| otherwise | (m + S) × W | m + S |

Given the notes, S is independent of W. So a moment of the win is a product of one of W and one of S, and the values
that the symbols may draw add next to nothing to the work. All the sums m share one count of the bare spin.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, cast

from oddsverify.arithmetic.bounds import Figure
from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.awards import Award, Label, Outcome
from oddsverify.games.slots.engines.counting import PrizeKey, Share
from oddsverify.games.slots.engines.spins import CarriedMoments, Spin, carried_powers
from oddsverify.games.slots.engines.symbol_sums import SymbolSum, check_pairs
from oddsverify.games.slots.mechanics.accumulate import ACCUMULATE

_PARTS_OF_A_TUMBLE = ("drops", "last_drop")  # Labels with these keys split up the win of a tumbling spin.


def _without_symbols(bare_award: Award) -> Award:
    """Give a bare spin's award without its notes of multiplier symbols."""
    return bare_award._replace(notes=tuple((key, value) for key, value in bare_award.notes if key != ACCUMULATE))


def _symbols_of(bare_award: Award) -> SymbolSum:
    """Give the sum of the multiplier symbols that a bare spin's award notes."""
    return sum((cast(SymbolSum, value) for key, value in bare_award.notes if key == ACCUMULATE), SymbolSum())


class AccumulatingSpin(Spin):
    """The spin that is the `bare` one, when its series has `carried` this sum to it. Its award notes the new sum."""

    def __init__(self, bare: Spin, carried: Fraction) -> None:
        super().__init__(bare.work)
        self._bare = bare
        self._carried = carried

    @property
    def is_unending(self) -> bool:
        return self._bare.is_unending

    def remarks(self) -> Iterable[str]:
        return self._bare.remarks()

    def _outcomes(self, limit: int, executor: Executor | None) -> Distribution[Outcome]:
        """Give every outcome, by letting each bare outcome that wins draw the sum of its symbols."""
        wins_by_award: defaultdict[Award, dict[Fraction | int, int]] = defaultdict(dict)
        for (win, award), weight in self._bare.outcomes(limit, executor).items():
            wins_by_award[award][win] = weight
        sums_by_award = {award: _symbols_of(award).distribution() for award in wins_by_award}
        check_pairs(sum(len(wins) * len(sums_by_award[award]) for award, wins in wins_by_award.items()), limit)
        # Each draw is scaled to one total, so that the weights stay whole.
        draws = math.lcm(*(sums.total for sums in sums_by_award.values()))
        outcomes: Counter[Outcome] = Counter()
        for bare_award, wins in wins_by_award.items():
            award = _without_symbols(bare_award)
            sums = sums_by_award[bare_award]
            for added, sum_weight in sums.items():
                new_sum = self._carried + added
                raising = award.joined(Award(notes=((ACCUMULATE, new_sum),)))
                for win, weight in wins.items():
                    outcome = (win * new_sum, raising) if win and added else (win, award)
                    outcomes[outcome] += weight * sum_weight * (draws // sums.total)
        return Distribution(dict(outcomes))

    def misses(self) -> Distribution[Award | None]:
        return self._bare.misses().map(lambda award: None if award is None else _without_symbols(award))

    def _bare_misses(self) -> Iterator[tuple[Award, Fraction]]:
        """Yield each award of the bare spins that win nothing, with its chance."""
        misses = self._bare.misses()
        return ((award, misses.probability(award)) for award in misses if award is not None)

    def _carried_moments(self, order: int) -> Mapping[Award, CarriedMoments]:
        """Work out the moments. Where S is above 0, A is W and B is S × W. Otherwise A is 0 and B is W."""
        by_award: defaultdict[Award, dict[tuple[int, int, int], Any]]
        by_award = defaultdict(partial(dict.fromkeys, carried_powers(order), Fraction(0)))
        for bare_award, of_win in self._bare.moments_by_award(order).items():
            symbols = _symbols_of(bare_award)
            of_sum = [symbols.expected_power(power) for power in range(order + 1)]
            no_sum = symbols.chance_of_nothing
            moments = by_award[_without_symbols(bare_award)]
            for a, b, d in moments:
                with_a_sum = of_sum[b + d] if b + d else 1 - no_sum
                without_a_sum = no_sum if a == d == 0 else 0
                moments[a, b, d] += of_win[a + b] * (with_a_sum + without_a_sum)
        # So far D was taken to be S. But it is 0 for a miss, which shows only in the moments that have no power of W.
        for bare_award, chance in self._bare_misses():
            moments = by_award[_without_symbols(bare_award)]
            for d in range(1, order + 1):
                moments[0, 0, d] -= chance * _symbols_of(bare_award).expected_power(d)
        return dict(by_award)

    def carried_moments(self, order: int) -> Mapping[Award, CarriedMoments]:
        return self._bare.remembered((ACCUMULATE, order), partial(self._carried_moments, order))

    def _expected_power(self, power: int) -> Fraction:
        """Give the expectation of a power of the win, without listing the outcomes."""
        total: Figure = Fraction(0)
        for bare_award, of_win in self._bare.moments_by_award(power).items():
            symbols = _symbols_of(bare_award)
            with_carried = SymbolSum.of({self._carried: 1}) + symbols
            # A spin with no sum of its own is multiplied by 1, and not by what was carried.
            correction = symbols.chance_of_nothing * (1 - self._carried**power)
            total += of_win[power] * (with_carried.expected_power(power) + correction)
        return cast(Fraction, total)


class AccumulatingScreen(AccumulatingSpin):
    """Such a spin that does not tumble. Its prizes are those of the spin that `multiplied` makes.

    That spin pays just the same, but leaves no note of the new sum.
    """

    def __init__(self, bare: Spin, carried: Fraction, multiplied: Callable[[], Spin]) -> None:
        super().__init__(bare, carried)
        self._make_multiplied = multiplied

    @cached_property
    def _multiplied(self) -> Spin:
        return self._make_multiplied()

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self._multiplied.prizes()

    def by_label(self) -> Mapping[Label, Share]:
        return self._multiplied.by_label()


class AccumulatingTumbles(AccumulatingSpin):
    """Such a spin that tumbles. Its prizes and its drops are listed bare, and what the symbols add is listed apart."""

    def prizes(self) -> Mapping[PrizeKey, Share]:
        return self._bare.prizes()

    def by_label(self) -> Mapping[Label, Share]:
        shares = dict(self._bare.by_label())
        for key, value in shares:
            if key not in _PARTS_OF_A_TUMBLE:  # It names what was drawn for this whole spin.
                shares[key, value] = Share(Fraction(1), self.mean())
        chance: Any = Fraction(0)
        for bare_award, (award_chance, *_) in self._bare.moments_by_award(1).items():
            chance += award_chance * (1 - _symbols_of(bare_award).chance_of_nothing)
        shares["last_drop", "multiplier_symbols"] = Share(chance, self.mean() - self._bare.mean())
        return shares
