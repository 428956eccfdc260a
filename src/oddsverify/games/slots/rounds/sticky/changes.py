"""A sticky series, by following all the held cells together from spin to spin.

A reel's *change* is what it holds before a spin together with what it holds after. A reel has few changes, since held
cells stay. An array with an axis for each reel then has an entry for every change of the whole screen, such as its
chance, or what the spins with that change pay.

Let S be what the series has won so far. For each screen of held cells, we keep its part in each moment E[Sᵏ]. Given
the held cells, the next win w is independent of S. So the binomial theorem gives the parts in E[(S + w)ᵏ], change by
change, and the changes that end alike are then added up.

The work grows with the product of the reels' changes, so this way suits symbols that stick on only some reels.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from oddsverify.errors import LimitError
from oddsverify.games.slots.awards import Notes
from oddsverify.games.slots.engines.integer_arrays import Array
from oddsverify.games.slots.mechanics.sticky import Held, Sticky, covered
from oddsverify.games.slots.rounds.sticky.draws import StickyDraw
from oddsverify.games.slots.rounds.sticky.pay_arrays import PowersOfPay, summed_pays
from oddsverify.games.slots.work import Remembered, past_the_limit
from oddsverify.solver.totals.shape import common_step

_SQUARINGS = 4
HIGHEST_ORDER = 2**_SQUARINGS

# These are in the units of a slot's limit. At the default limit, each kind of work takes about half a minute.
_WORK_PER_CHANGE = 4  # For each spin.
_SPINS_FOR_THE_MEMORY = 25  # A short series counts as so many spins, since its arrays take as much memory.
_SCREENS_PER_WORK = 20
_WORK_PER_FLOAT_HELD = 10

# No number is negative, so one float operation adds at most 2**-53 to the relative error of a result, and a 16th power
# multiplies that error by 16. No result comes through 2**32 operations in a row, which leaves it within this factor.
_ROOM_FOR_ROUNDING = 1 + Fraction(1, 2**16)
_FLOOR = 1e-100  # Smaller numbers are raised to this, which keeps them upper bounds, so that no product underflows.


class _ReelChanges(NamedTuple):
    """The changes of a reel, sorted by what it holds after them. What it can hold is numbered, and nothing is 0.

    `numbers` has the index of each change, and `before` has the number of what it starts from. The changes that end
    alike stand together, and each such run begins at one of the `run_starts`.
    """

    numbers: dict[tuple[Held, Held], int]
    before: Array
    run_starts: Array

    @staticmethod
    def of(nothing: Held, landings: Sequence[Held]) -> _ReelChanges:
        """Find all the changes of a reel that starts by holding `nothing`, and on which these cells can land."""
        number_of = {nothing: 0}
        can_hold = [nothing]
        changes = {(nothing, nothing): None}  # Even if it cannot happen, this gives the start a run of its own.
        for before in can_hold:  # The list grows.
            for landed in landings:
                after = covered(landed, before)
                changes[before, after] = None
                if after not in number_of:
                    number_of[after] = len(can_hold)
                    can_hold.append(after)
        in_order = sorted(changes, key=lambda change: number_of[change[1]])
        _, run_starts = np.unique([number_of[after] for _, after in in_order], return_index=True)
        numbers = {change: index for index, change in enumerate(in_order)}
        return _ReelChanges(numbers, np.array([number_of[before] for before, _ in in_order]), run_starts)


class _WholeArray(NamedTuple):
    """An array of fractions, as whole `numbers` of one `unit`."""

    numbers: Array
    unit: Fraction

    def in_floats(self, per: Fraction) -> Array:
        """Give the fractions divided by `per`, as floats."""
        unit = self.unit / per
        floats: Array = (self.numbers * unit.numerator / unit.denominator).astype(float)
        return floats


class HeldChanges(Remembered):
    """Follows the series that have these `draws` and this first `memory`. All their lengths share the work."""

    def __init__(self, sticky: Sticky, draws: Sequence[StickyDraw], memory: Notes, limit: int) -> None:
        super().__init__()
        self._sticky = sticky
        self._draws = draws
        self._memory = memory
        self._limit = limit
        self._reels = []
        for reel in range(len(draws[0].factors)):  # The same cells land in every draw, or there would be no shortcut.
            landings = list(dict.fromkeys(map(sticky.sticking, draws[0].windows(memory, reel))))
            self._reels.append(_ReelChanges.of((None,) * len(landings[0]), landings))
        self._products = [Fraction(0)]  # These two lists have an item for each length so far, from 0 spins.
        self._power_bounds = [[Fraction(1)] + [Fraction(0)] * HIGHEST_ORDER]
        self._exact_parts: list[Array] = []  # For each screen of held cells, its chance and its part in the mean.
        self._float_parts: list[Array] = []  # Its part in each moment, over the factorial of the power.

    def work(self, spins: int) -> int:
        """Give the work for a series of so many spins, in the units of a slot's limit."""
        changes = math.prod(len(reel.before) for reel in self._reels)
        return _WORK_PER_CHANGE * changes * (max(spins, _SPINS_FOR_THE_MEMORY) + len(self._draws))

    # Going from the held cells to their changes, and back.

    def _at_the_start(self, order: int, number_type: type) -> list[Array]:
        """Give the parts of the moments up to an `order` before the first spin, when nothing is held or won."""
        shape = [len(reel.run_starts) for reel in self._reels]
        parts: list[Array] = [np.zeros(shape, number_type) for _ in range(order + 1)]
        parts[0].flat[0] = 1
        return parts

    def _by_change(self, by_held: Array) -> Array:
        """Give each change the entry of the held cells that it starts from."""
        for axis, reel in enumerate(self._reels):
            by_held = by_held.take(reel.before, axis)
        return by_held

    def _by_held_after(self, by_change: Array) -> Array:
        """Add up the entries of the changes that end with the same held cells."""
        for axis, reel in enumerate(self._reels):
            if len(reel.run_starts) < len(reel.before):
                by_change = np.add.reduceat(by_change, reel.run_starts, axis)
        return by_change

    # One spin, change by change.

    def _face_weights(self, draw: StickyDraw) -> list[Array]:
        """Give each reel's matrix of weights, with a row for each face and a column for each change."""
        matrices = []
        for number, (reel, columns) in enumerate(zip(self._reels, draw.columns, strict=True)):
            weights = np.zeros((draw.factors[number].shape[1], len(reel.before)), object)
            windows = draw.windows(self._memory, number).items()
            for before in dict.fromkeys(before for before, _ in reel.numbers):
                for window, weight in windows:
                    shown = covered(window, before)
                    weights[columns[shown], reel.numbers[before, self._sticky.sticking(shown)]] += weight
            matrices.append(weights)
        return matrices

    @cached_property
    def _chances(self) -> _WholeArray:
        """The chance of each change, given what it starts from."""
        draw = self._draws[0]
        unit = Fraction(1, draw.total_weight(self._memory))
        by_reel = []
        for face_weights in self._face_weights(draw):
            weights = face_weights.sum(axis=0)
            common = math.gcd(*weights)
            unit *= common
            by_reel.append(weights // common)
        return _WholeArray(reduce(np.multiply.outer, by_reel), unit)

    @cached_property
    def _wins(self) -> _WholeArray:
        """The part that each change has in the mean win of a spin, given what it starts from."""
        worths = []  # By draw, what a weight of 1 adds to the mean at each end of the network.
        for draw in self._draws:
            scale = draw.chance * draw.multiplier / draw.total_weight(self._memory)
            worths.append([scale * end for end in draw.network.ends])
        unit = common_step([worth for of_a_draw in worths for worth in of_a_draw])
        wins = np.zeros(self._chances.numbers.shape, object)
        for draw, of_a_draw in zip(self._draws, worths, strict=True):
            ends = [int(worth / unit) for worth in of_a_draw]
            wins += summed_pays(draw.network, draw.factors, self._face_weights(draw), ends).astype(object)
        return _WholeArray(wins, unit)

    def _even_powers(self) -> list[Array]:
        """Give each change's part in the 2nd, 4th, 8th and 16th moment of a spin. It may raise `LimitError`."""
        counters = []
        screens = 0
        for draw in self._draws:
            ends = [float(end * draw.multiplier / self._smallest_win) for end in draw.network.ends]
            counters.append(PowersOfPay(draw.network, draw.factors, self._face_weights(draw), ends))
            for more_screens, floats_held in counters[-1].sizes():
                screens += more_screens
                if max(screens // _SCREENS_PER_WORK, floats_held * _WORK_PER_FLOAT_HELD) > self._limit:
                    raise past_the_limit(f"the higher moments of a sticky series need {screens:,} screens or more")
        powers = [np.zeros(self._chances.numbers.shape) for _ in range(_SQUARINGS)]
        for draw, counter in zip(self._draws, counters, strict=True):
            for total, sums in zip(powers, counter.sums(_SQUARINGS), strict=True):
                total += sums * float(draw.chance / draw.total_weight(self._memory))
        return powers

    @cached_property
    def _smallest_win(self) -> Fraction:
        """An amount of which every win is a multiple. Floats count wins in these, so that no power underflows."""
        return common_step([end * draw.multiplier for draw in self._draws for end in draw.network.ends])

    def _spin_powers(self) -> list[Array]:
        """Bound each change's part in each moment of a spin's win, over the factorial of the power.

        Only the powers of 2 are counted. Any other is bounded by Cauchy and Schwarz: E[w³]² ≤ E[w²] × E[w⁴].
        """
        if max(draw.total_weight(self._memory) / draw.chance for draw in self._draws) * Fraction(_FLOOR) > 1:
            raise LimitError("the chances of a sticky series are too small for floats")
        moments = {0: self._chances.in_floats(Fraction(1)), 1: self._wins.in_floats(self._smallest_win)}
        moments |= {2 << index: array for index, array in enumerate(self._even_powers())}

        def moment(power: int) -> Array:
            if power not in moments:
                gap = power & -power  # This is the lowest bit, so each neighbour is a multiple of a higher power of 2.
                moments[power] = np.sqrt(moment(power - gap)) * np.sqrt(moment(power + gap))
            return moments[power]

        return [moment(power) / math.factorial(power) for power in range(HIGHEST_ORDER + 1)]

    # The series.

    def products(self, memories: Sequence[Notes]) -> Fraction:
        """Give the expected sum of the products of two wins, in a series that has a spin for each of the `memories`."""
        chances = self._chances
        wins = self._wins
        for spins_before in range(len(self._products) - 1, len(memories)):
            held, won = map(self._by_change, self._exact_parts or self._at_the_start(1, object))
            unit_of_won = wins.unit * chances.unit ** (spins_before - 1)
            with_earlier_wins = np.dot(won.ravel(), wins.numbers.ravel()) * unit_of_won * wins.unit
            held_after = self._by_held_after(held * chances.numbers)
            won_after = self._by_held_after(won * chances.numbers + held * wins.numbers)
            self._exact_parts = [held_after, won_after]
            self._products.append(self._products[-1] + with_earlier_wins)
        return self._products[len(memories)]

    def power_bounds(self, spins: int) -> Sequence[Fraction]:
        """Bound each moment of a series of so many spins from above. Raises `LimitError` if that is past the limit."""
        if self.work(spins) > self._limit:
            raise past_the_limit("the higher moments of a sticky series need too many screens of held cells")
        try:
            with np.errstate(over="ignore", invalid="ignore"):  # An array's overflow shows in the result.
                spin_powers = self.remembered("powers", self._spin_powers)
                while len(self._power_bounds) <= spins:
                    self._one_more_spin(spin_powers)
        except OverflowError:
            raise LimitError("the higher moments of a sticky series are too large for floats") from None
        return self._power_bounds[spins]

    def _one_more_spin(self, spin_powers: Sequence[Array]) -> None:
        """Work out the bounds for a series that is one spin longer than any so far."""
        before = [self._by_change(part) for part in self._float_parts or self._at_the_start(HIGHEST_ORDER, float)]
        after = []
        for power in range(HIGHEST_ORDER + 1):
            by_change = spin_powers[0] * before[power]
            for own_power in range(1, power + 1):
                by_change += spin_powers[own_power] * before[power - own_power]
            after.append(np.maximum(self._by_held_after(by_change), _FLOOR))
        totals = [float(part.sum()) for part in after]
        if not all(map(math.isfinite, totals)):
            raise OverflowError
        scales = (math.factorial(power) * self._smallest_win**power for power in range(HIGHEST_ORDER + 1))
        bounds = [Fraction(total) * scale * _ROOM_FOR_ROUNDING for total, scale in zip(totals, scales, strict=True)]
        self._float_parts = after
        self._power_bounds.append(bounds)
