"""The net win of many rounds, for a player who can pay for them all: its chances and its quantiles.

A question about a total needs no detail of the wins that pass it on their own, since one such win settles the matter.
So the *large* wins are set aside, and only the rest are added up. That keeps a jackpot from stretching the grid.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsverify.arithmetic.bounds import DIGITS, Bounds, Figure, between
from oddsverify.arithmetic.printing import brief
from oddsverify.errors import LimitError
from oddsverify.wagers.brackets import BracketDepth
from oddsverify.wagers.many_rounds.effort import SumEffort
from oddsverify.wagers.many_rounds.grid import GridRound, RoundOnGrid, round_on_grid
from oddsverify.wagers.many_rounds.plain_sums import BoundedSum, CountedSum, plain_sum
from oddsverify.wagers.wager import Wager

MOST_ROUNDS = 10**12  # Beyond this, a float can no longer tell which frequencies matter.
# The most steps between a round's least and greatest win, times the root of the rounds. The window of a sum is at most
# some tens of times as long, and so its places are exact as floats.
_MOST_STEPS = 1 << 44
# What is expected less often than this hardly ever comes twice, and a rounded power would hide its chance.
_TOO_RARE_TO_RECUR = Fraction(1, 10**12)


class SumOfRounds:
    """The net win, in money, of so many `rounds` of a `wager`, each opened with `per_round`.

    Its methods raise as `round_on_grid` does, and `LimitError` for more than `MOST_ROUNDS`.

    >>> from oddsverify import Bet
    >>> flips = SumOfRounds(Bet.from_multipliers({0: 1, 2: 1}), 4)
    >>> flips.above(Fraction(0)), flips.quantile(Fraction(1, 4))
    (Fraction(5, 16), Fraction(-2, 1))
    """

    def __init__(self, wager: Wager, rounds: int, per_round: Fraction = Fraction(1)) -> None:
        self._wager = wager
        self._rounds = rounds
        self._per_round = per_round
        self._sums_by_reach: dict[Fraction | None, SumOnGrid] = {}

    def at_least(self, net: Fraction) -> Figure:
        """Give the chance of a net win of `net` or more."""
        return self._sum_for(net).at_least(net)

    def above(self, net: Fraction) -> Figure:
        """Give the chance of a net win of more than `net`."""
        return self._sum_for(net).above(net)

    def quantile(self, level: Fraction) -> Figure:
        """Give the least net win such that the chance of that or less reaches a `level` between 0 and 1."""
        return self._sum(reach=None).quantile(level)

    def _sum_for(self, net: Fraction) -> SumOnGrid:
        # One round that wins this much passes `net` even if all the others are lost.
        return self._sum(reach=net + self._rounds * self._per_round)

    def _sum(self, reach: Fraction | None) -> SumOnGrid:
        for known in self._sums_by_reach.values():
            if known.round.is_exact:
                return known
        if reach not in self._sums_by_reach:
            check_rounds(self._rounds)
            grid = round_on_grid(self._wager, self._per_round, BracketDepth(reach))
            self._sums_by_reach[reach] = SumOnGrid(grid, self._rounds, SumEffort())
        return self._sums_by_reach[reach]


def check_rounds(rounds: int) -> None:
    """Raise `LimitError` if so many `rounds` cannot be added up."""
    if rounds > MOST_ROUNDS:
        raise LimitError(f"{brief(rounds)} rounds are past the limit of {MOST_ROUNDS:,}: ask for fewer rounds")


class SumOnGrid:
    """The net win of so many `rounds` of a round that is already on a grid. Its methods are those of `SumOfRounds`."""

    def __init__(self, round: RoundOnGrid, rounds: int, effort: SumEffort) -> None:
        check_rounds(rounds)
        self.round = _coarse_enough(round, rounds)
        self._rounds = rounds
        self._effort = effort
        self._up = _TableSum(self.round.up, rounds, effort)

    @cached_property
    def _down(self) -> _TableSum:
        return self._up if self.round.is_exact else _TableSum(self.round.down, self._rounds, self._effort)

    def at_least(self, net: Fraction) -> Figure:
        """Give the chance of a net win of `net` or more."""
        return self._at_least_steps(math.ceil(net / self.round.step))

    def above(self, net: Fraction) -> Figure:
        """Give the chance of a net win of more than `net`."""
        return self._at_least_steps(math.floor(net / self.round.step) + 1)

    def quantile(self, level: Fraction) -> Figure:
        """Give the least net win such that the chance of that or less reaches the `level`, or bounds on it.

        Raises `LimitError` if wins that have no known limit are too likely for it to have an upper bound.
        """
        high = self._up.quantile_at_most(level)
        difference = self._rounds * self.round.chance_of_differing
        if difference <= self._effort.unimportant_difference * min(level, 1 - level):
            low = self._up.quantile_at_least(level - difference)
        else:
            low = self._down.quantile_at_least(level)
        step = self.round.step
        return low * step if low == high else Bounds(low * step, high * step)

    def _at_least_steps(self, steps: int) -> Figure:
        upper = self._up.at_least(steps)
        lower = upper if self.round.is_exact else self._down.at_least(steps)
        leading_zeros = math.floor(math.log10(upper.high.denominator) - math.log10(upper.high.numerator or 1))
        return between(lower.low, upper.high, DIGITS + leading_zeros)


def _coarse_enough(round: RoundOnGrid, rounds: int) -> RoundOnGrid:
    """Give the round on a grid on which the sum of so many `rounds` fits machine numbers."""
    most_steps = _MOST_STEPS // (math.isqrt(rounds) + 1)
    for table in (round.down, round.up):
        span = max(table.gains.sizes[-1:], default=0)
        if span > most_steps and span > most_steps * math.gcd(*table.gains.sizes):
            # A power of ten keeps decimal amounts, such as the stake, on the grid.
            money = (max(*round.down.weights, *round.up.weights) - min(round.down.weights)) * round.step
            exponent = math.log10(money.numerator) - math.log10(money.denominator * most_steps)
            return round.coarsened(Fraction(10) ** math.ceil(exponent))
    return round


class _SmallWins(NamedTuple):
    """The `sum` of rounds none of which has a large win, in units of `stride` steps, and the `chance` of that."""

    sum: CountedSum | BoundedSum
    stride: int
    chance: Bounds


class _TableSum:
    """The net win, in steps, of so many `rounds` of one `table`. Inside, wins are *gains* over the table's least."""

    def __init__(self, table: GridRound, rounds: int, effort: SumEffort) -> None:
        self._table = table
        self._rounds = rounds
        self._effort = effort
        self._least_total = rounds * table.gains.least
        self._gains = table.gains.sizes
        self._large_win_by_count: dict[int, Bounds] = {}
        self._small_wins_by_count: dict[int, _SmallWins] = {}

    def at_least(self, steps: int) -> Bounds:
        """Bound the chance of a net win of so many `steps` or more."""
        gain = steps - self._least_total
        if gain <= 0:
            return Bounds(1, 1)
        if not self._rounds:
            return Bounds(0, 0)
        count = bisect_left(self._gains, gain)
        if not count:  # Every win is unbounded.
            return Bounds(1, 1)
        small = self._small_wins(count)
        by_small_wins = small.sum.at_least(-(-gain // small.stride))
        by_a_large_win = self._chance_of_a_large_win(count)
        # The chance of either rises with the chance of each.
        low = by_a_large_win.low + (1 - by_a_large_win.low) * by_small_wins.low
        high = by_a_large_win.high + (1 - by_a_large_win.high) * by_small_wins.high
        return Bounds(low, high)

    def quantile_at_least(self, level: Fraction) -> int:
        """Give a net win that is no greater than the quantile at a `level`."""
        count = self._count_that_matters(level)
        small = self._small_wins(count)
        level_among_small = level / small.chance.high
        gain = small.stride * small.sum.quantile_at_least(min(level_among_small, Fraction(1)))
        # From the least large win on, the rounds that were set aside would count too.
        return self._least_total + min([gain, *self._gains[count : count + 1]])

    def quantile_at_most(self, level: Fraction) -> int:
        """Give a net win that is no less than the quantile at a `level`. Raises `LimitError` if there is none."""
        if self._gains and 1 - self._chance_of_a_large_win(len(self._gains)).high >= level:
            small = self._small_wins(self._count_that_matters(level))
            if small.chance.low < level:
                small = self._small_wins(len(self._gains))
            level_among_small = min(level / small.chance.low, Fraction(1))
            return self._least_total + small.stride * small.sum.quantile_at_most(level_among_small)
        raise LimitError(
            f"in {self._rounds:,} rounds, wins too large to be followed come too often for this quantile to be "
            "bounded: ask for fewer rounds, or cap the round"
        )

    def _chance_of_a_large_win(self, count: int) -> Bounds:
        """Bound the chance that some round has a win beyond the `count` lowest."""
        if count not in self._large_win_by_count:
            in_one_round = 1 - Fraction(self._table.gains.weights_below[count], self._table.total)
            self._large_win_by_count[count] = _chance_in_some_round(in_one_round, self._rounds)
        return self._large_win_by_count[count]

    def _small_wins(self, count: int) -> _SmallWins:
        """Give the sum of rounds that have only the `count` lowest wins."""
        if count not in self._small_wins_by_count:
            small = self._table.gains.lowest(count)
            total = plain_sum(small, self._rounds, self._effort)
            chance = 1 - self._chance_of_a_large_win(count)
            self._small_wins_by_count[count] = _SmallWins(total, small.stride, chance)
        return self._small_wins_by_count[count]

    def _count_that_matters(self, level: Fraction) -> int:
        """Estimate how many of the lowest wins the quantile at a `level` depends on. A miss only widens its bounds.

        The rest must together be rare enough to leave half of the chance above the level, and each must pass the
        total below which Cantelli's inequality then puts the quantile.
        """
        room = float(1 - level)
        if room < 1e-9:  # The sums of floats below would be too rough.
            return len(self._gains)
        sizes, chances = self._table.gains.as_floats
        rest = np.cumsum(chances[::-1])[::-1][1:] + self._table.unbounded / self._table.total
        means = np.cumsum(chances * sizes)[:-1]
        squares = np.cumsum(chances * sizes**2)[:-1]
        # Leaving out the rest raises a mean by less than the factor of 2 that is allowed here.
        ceilings = 2 * (self._rounds * means + np.sqrt(self._rounds * squares * 2 * float(level) / room))
        will_do = (self._rounds * rest <= room / 2) & (ceilings < sizes[1:])
        return int(will_do.argmax()) + 1 if will_do.any() else len(self._gains)


def _chance_in_some_round(in_one_round: Fraction, rounds: int) -> Bounds:
    """Bound the chance that something happens at least once in so many `rounds`."""
    expected = rounds * in_one_round
    if expected < _TOO_RARE_TO_RECUR:
        return Bounds(expected - expected**2 / 2, expected)  # These are Bonferroni's inequalities.
    return 1 - Bounds(1 - in_one_round, 1 - in_one_round) ** rounds
