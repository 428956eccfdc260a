"""The route for pay anywhere with independent cells, which follows the count of each symbol from drop to drop.

Where a cell stands does not matter, so a screen is just a *set of counts*: how many it has of each kind of symbol. The
*survivors* of a drop are the set of counts that is left once its wins have gone. A *measure* is an array with a number
for each set of survivors, such as its chance. The *idle* cells are those whose symbols neither pay nor are wild. They
never go, and the symbols that are counted on a last screen, such as scatters, are among them.

It works in floats, and gives `Bounds` that account for their rounding. A spin has no longest length, so some drops are
left unfollowed. To bound those, write the last measure of survivors as a multiple of the one before, plus a rest. The
multiple gives a geometric series. The rest can add no more than its size, times the most that any survivors can be
expected to pay from there on.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from oddsverify.arithmetic.bounds import Bounds, Figure, between, ends
from oddsverify.counting.progress import progress
from oddsverify.errors import LimitError
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.engines.tumbles.cascade import LISTED_DROPS, at_drop
from oddsverify.games.slots.engines.tumbles.lattice_layout import BLOCK
from oddsverify.games.slots.engines.tumbles.lattice_screens import NO_SURVIVORS, LatticeScreens
from oddsverify.games.slots.engines.tumbles.protocol import TumbleJob, Workload, need
from oddsverify.games.slots.engines.tumbles.results import DropFigures, SpinEnd
from oddsverify.games.slots.engines.tumbles.symbol_kinds import SymbolKinds
from oddsverify.games.slots.paying.anywhere import Anywhere

_SETS_A_SECOND = 20_000_000
_SETS_PER_WORK = 5  # For each unit of a limit.

_INT32_BELOW = 1 << 31  # A screen's pay, and the number of its survivors, are kept in 32 bits.
_UNDERFLOW = Fraction(1, 10**200)  # Far more than all the numbers that are too small for a float add up to.
_MOST_MULTIPLIER = 1 << 64  # Its square, times that of a pay, neither overflows nor lifts an underflow past _UNDERFLOW.
_LEAST_CHANCE = 1e-100  # Of ending soon. Below this, underflow could matter.
_FAIR_CHANCE = 1e-3  # Of ending soon. With so much from any survivors, a better bound is not worth a search.
_MOST_RATIO = 0.99  # Of the geometric series. Any ratio below 1 is sound, but errors are divided by 1 less the ratio.
_WIDTH = Fraction(1, 10**9)  # Wanted of the mean's bounds, as a share of the first drop's mean. Less takes more drops.
_DIGITS = 36  # Bounds are widened to decimals of about so many places, which keeps their fractions short.
_MOST_DROPS = 400  # Each drop is a pass over every screen, so a count that needs more is refused.

_EndMoments = Sequence[Sequence[Figure]]  # By power of what was paid, and by the last screen's count of idle cells.


class LatticeRoute:
    """It suits one reel of independent cells that pay anywhere, if the wilds only stand for other symbols."""

    name = "the count of each symbol, drop by drop, with bounds on the later drops"
    needs_numba = True

    def check_suits(self, job: TumbleJob) -> None:
        """Raise `Unsuited` unless the counts of the kinds settle every drop, and the numbers fit compiled code."""
        cascade = job.cascade
        wilds = cascade.paying.wilds
        pays_anywhere = isinstance(cascade.paying, Anywhere)
        need(cascade.is_independent and pays_anywhere, "its cells are drawn by chance, and it does not pay anywhere")
        # Reels that draw alike have already been joined into one, by `as_one_reel`.
        need(len(cascade.starts) == 1, "its reels differ in their weights")
        need(len(cascade.starts[0]) == 1, "its reels vary in height")
        need(not cascade.has_scatters_that_go, "its scatters go")
        paying = {symbol for symbol in cascade.symbols if symbol in cascade.winning_tables}
        # The wilds are all one kind, which is added to every paying kind. Only idle cells are counted at the end.
        need(not wilds.multiply and paying.isdisjoint(wilds.times), "its wilds multiply or pay")
        need({*paying, *wilds.times}.isdisjoint(cascade.counted), "a symbol that can go is counted too")
        need(paying.isdisjoint(wilds.scatters), "a scatter pays as a symbol too")
        kinds = SymbolKinds(cascade)
        need(len(kinds) > 1, "it has only one kind of symbol")
        need(kinds.sets_up_to(kinds.cells) < _INT32_BELOW, "it has too many symbols for compiled code")
        most_pay = sum(max(prizes_by_count) for prizes_by_count in kinds.prizes)
        need(most_pay < _INT32_BELOW, "its prizes are too large or too fine for compiled code")
        need(not cascade.step, "its multiplier rises without limit")
        need(job.order <= 2, "moments past the second are wanted")
        need(max(job.multipliers) <= _MOST_MULTIPLIER, "its multipliers are too large for compiled code")

    def workload(self, job: TumbleJob) -> Workload:
        kinds = SymbolKinds(job.cascade)
        sets = kinds.sets_up_to(kinds.cells)
        return Workload(
            units=Fraction(sets, _SETS_PER_WORK),
            seconds=Fraction(sets, _SETS_A_SECOND),
            words=f"its cells have {sets:,} sets of counts",
        )

    def count(self, job: TumbleJob) -> DropFigures:
        return _LatticeCount(job).figures()


class _FollowedDrop(NamedTuple):
    """One drop: the moments of the spins that end at it, its chance of a win, and its mean pay before multipliers."""

    ending: _EndMoments
    win_chance: Figure
    mean_pay: Figure


def _high(figure: Figure) -> Fraction:
    _, high = ends(figure)
    return high


def _never_ending() -> LimitError:
    return LimitError(f"its spins are so near to never ending that {_MOST_DROPS} drops do not bound them")


class _LatticeCount:
    """One count of a job, which follows drops until those that are left can be bounded narrowly.

    It keeps a measure for each power from 0 to the job's order. For each set of survivors, that is the sum, over the
    spins which have come to it, of their chance times that power of what they have paid. So the first is the chance.
    """

    def __init__(self, job: TumbleJob) -> None:
        self._job = job
        self._kinds = SymbolKinds(job.cascade)
        self._screens = LatticeScreens(self._kinds)
        self._error = self._screens.error
        # The most that any survivors can be expected to pay, before multipliers.
        self._most_expected_pay = self._screens.most_pay * self._most_expected_drops()

    def _most_expected_drops(self) -> Fraction:
        """Give a bound on the expected number of drops that are still to come, whatever the survivors are.

        If from any survivors a spin ends within n drops with a chance of at least p, it can expect at most n / p. Every
        n gives a sound bound. Each costs a pass over the screens, so the search stops once p is fair, or one more drop
        fails to halve the bound. Raises `OddsError` if a spin may be unable to end, and `LimitError` if no n will do.
        """
        ending = None
        best = None
        for drops in range(1, _MOST_DROPS):
            ending = self._screens.chances_of_ending(ending)
            least = self._screens.least(ending)
            if least >= _LEAST_CHANCE:
                # Rounding may have raised the chance by one `error` for each drop.
                bound = drops * (1 + drops * self._error) / Fraction(least)
                has_stalled = best is not None and 2 * bound > best
                best = min(bound, best or bound)
                if least >= _FAIR_CHANCE or has_stalled:
                    return best
            elif drops == 1 and not self._screens.can_always_end():
                raise self._job.cascade.endless(())
        raise _never_ending()

    def _around(self, value: float, drops: int) -> Figure:
        """Bound the true value of a float that was worked out after so many earlier drops."""
        off = Fraction(value) * self._error * (drops + 1) + _UNDERFLOW
        return between(max(Fraction(value) - off, Fraction(0)), Fraction(value) + off, _DIGITS)

    def _total(self, measure: Array, drops: int) -> Figure:
        """Bound the true total of a measure that was worked out after so many earlier drops."""
        # `error` allows for a sum of one block, so this sum counts as one more drop. `fsum` rounds only once.
        blocks = np.add.reduceat(measure, np.arange(0, len(measure), BLOCK))
        return self._around(math.fsum(blocks), drops + 1)

    def _follow_drop(self, measures: Sequence[Array], number: int) -> tuple[list[Array], _FollowedDrop]:
        """Give the measures after the drop with this number, and the figures of that drop."""
        multiplier = at_drop(self._job.multipliers, number)
        afters = [self._screens.new_measure() for _ in measures]
        sums_by_power = []
        for power, measure in enumerate(measures):
            self._screens.fill(measure)
            # By the binomial theorem, this power of the earlier pay has a part in each higher power of the new total.
            for more in reversed(range(len(measures) - power)):
                factor = math.comb(power + more, more) * multiplier**more
                sums = self._screens.collect(factor, more, afters[power + more])
            sums_by_power.append(sums)  # They depend only on the measure, so any of the passes gives them.
        ending = [[self._around(total, number) for total in sums.ending] for sums in sums_by_power]
        mean_pay = self._around(sums_by_power[0].pay, number) / self._kinds.scale
        win_chance = self._total(afters[0], number)
        return afters, _FollowedDrop(ending, win_chance, mean_pay)

    def _bound_later_drops(
        self, before: Array, after: Array, drop: _FollowedDrop, number: int
    ) -> tuple[Figure, list[Figure]]:
        """From the chances of the survivors before and after a drop, bound all the drops that follow it.

        Gives their mean pay before multipliers, and the chance of ending in them with each count of idle cells.

        Write F(m) for what all the drops from a measure m onward add to one of those figures. F is linear, and
        F(before) = this drop + F(after). So with after = ratio × before + rest,

            F(after) = (ratio × this drop + F(rest)) / (1 - ratio)

        That holds for any ratio. The share of the spins that survive this drop is taken, as it leaves a small rest.
        """
        # The series says nothing of higher moments or of lengths, so for those the drops are followed further.
        is_geometric = not self._job.order and not self._job.by_length and before.any()
        ratio = min(float(after.sum() / before.sum()), _MOST_RATIO) if is_geometric else 0.0
        rest = before * -ratio
        rest += after
        np.abs(rest, out=rest)
        both_totals = _high(self._total(after, number)) + _high(self._total(before, number)) * Fraction(ratio)
        # The subtraction cancels, so the rounding of the rest is a share of the two measures, and not of itself.
        rounding_of_rest = both_totals * self._error * (number + 2)
        size_of_rest = _high(self._total(rest, drops=0)) + rounding_of_rest

        def later(at_this_drop: Figure, most_from_any_survivors: Fraction) -> Figure:
            off = size_of_rest * most_from_any_survivors
            low, high = ends((at_this_drop * Fraction(ratio) + Bounds(-off, off)) / (1 - Fraction(ratio)))
            return between(max(low, Fraction(0)), high, _DIGITS)

        later_pay = later(drop.mean_pay, self._most_expected_pay)
        ending_chances = drop.ending[0]
        return later_pay, [later(chance, most_from_any_survivors=Fraction(1)) for chance in ending_chances]

    def _is_narrow_enough(self, drops: Sequence[_FollowedDrop], later_pay: Figure) -> bool:
        """Say whether enough `drops` have been followed, given the mean pay of all the later ones.

        The drops that a sheet lists must all be there, and the later ones may leave the mean open by only `_WIDTH` of
        the first drop's. If the first drop pays next to nothing, that could never be met, so `_WIDTH` squared always
        does.
        """
        multipliers = self._job.multipliers
        later_multipliers = multipliers[min(len(drops), len(multipliers) - 1) :]
        low, high = ends(later_pay)
        width = high * max(later_multipliers) - low * min(later_multipliers)
        wanted = _WIDTH * _high(drops[0].mean_pay) * multipliers[0]
        return len(drops) >= LISTED_DROPS and width <= max(wanted, _WIDTH**2)

    def _later_moments(self, measures: Sequence[Array], number: int) -> list[Figure]:
        """Bound the parts of the spins that are still going in the mean and in the mean square, as far as wanted.

        Such a spin has paid some amount a, and will pay b more. The totals of the measures are the spins' chance and
        their parts in the means of a and a². From any survivors, the mean of b is at most `most`.
        """
        most = self._most_expected_pay * max(self._job.multipliers)
        totals = [_high(self._total(measure, number)) for measure in measures]
        moments: list[Figure] = []
        if self._job.order >= 1:
            chance, paid, *_ = totals
            # The bound chance × most + paid would do. The further paid × most only widens it.
            moments.append(Bounds(0, (chance + paid) * most + paid))
        if self._job.order >= 2:
            chance, _, paid_squared = totals
            # (a + b)² ≤ 2a² + 2b², and the mean of b² is at most 2 × most².
            moments.append(Bounds(0, 2 * paid_squared + 4 * chance * most**2))
        return moments

    def _by_end(self, by_length: Iterable[tuple[int, _EndMoments]]) -> dict[SpinEnd, list[Figure]]:
        """Add up moments by the spins' length, and share out each count of idle cells among the counted symbols."""

        def zeros() -> list[Figure]:
            return [Fraction(0)] * (self._job.order + 1)

        by_idle_cells: defaultdict[tuple[int, int], list[Figure]] = defaultdict(zeros)
        for length, by_power in by_length:
            for power, of_power in enumerate(by_power):
                for idle_cells, moment in enumerate(of_power):
                    by_idle_cells[length, idle_cells][power] += moment
        by_end: defaultdict[SpinEnd, list[Figure]] = defaultdict(zeros)
        for (length, idle_cells), moments in by_idle_cells.items():
            for counts, chance in self._kinds.counted_among(idle_cells):
                for power, moment in enumerate(moments):
                    by_end[SpinEnd(length, counts)][power] += moment * chance
        return dict(by_end)

    def figures(self) -> DropFigures:
        """Give the figures of the drops. Raises `LimitError` if `_MOST_DROPS` of them leave the bounds too wide."""
        measures = [self._screens.new_measure() for _ in range(self._job.order + 1)]
        first_chances = measures[0]
        first_chances[NO_SURVIVORS] = 1
        drops: list[_FollowedDrop] = []
        with progress(None, "drops") as advance:
            for number in range(_MOST_DROPS):
                before = measures[0]
                measures, drop = self._follow_drop(measures, number)
                drops.append(drop)
                later_pay, later_chances = self._bound_later_drops(before, measures[0], drop, number)
                advance(1)
                if self._is_narrow_enough(drops, later_pay):
                    break
            else:
                raise _never_ending()

        # Spins are told apart by length only as far as the multipliers go.
        longest = len(self._job.multipliers) - 1 if self._job.by_length else 0
        if len(drops) < longest:  # It is not known how the later spins are shared among their lengths.
            later_chances = [Bounds(0, _high(chance)) for chance in later_chances]
        later = [later_chances]
        for moment in self._later_moments(measures, number):
            # Any one count of idle cells may have all of a later moment or none, so each gets the whole bound from 0.
            later.append([moment] * len(later_chances))
        by_length = [(min(length, longest), drop.ending) for length, drop in enumerate(drops)]
        by_length += [(length, later) for length in range(min(len(drops), longest), longest + 1)]
        return DropFigures(
            moments=self._by_end(by_length),
            win_chances=[drop.win_chance for drop in drops],
            mean_pays=[drop.mean_pay for drop in drops],
            later_pay=later_pay,
        )
