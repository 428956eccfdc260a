"""Bounds on a capped round whose series carry a multiplier, and have too many states to be listed spin by spin.

Each such series is replaced by one play that draws its total from a table, which `carried_totals` makes on a grid. The
round is then an ordinary chain. With the series' wins rounded down it pays no more than the true round, and with them
rounded up no less.

The mean has a second pair of bounds, since a cap never widens the gap between two totals. So rounding moves the capped
mean by no more than it moves the uncapped one, which is known. That leaves an error only in rounds that reach the cap.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple, cast

from oddsverify.arithmetic.bounds import Bounds
from oddsverify.counting.distribution import Distribution
from oddsverify.games.slots.rounds.carried import CarriedSeries
from oddsverify.games.slots.rounds.carried_table import CarriedTable, carried_table
from oddsverify.games.slots.rounds.carried_totals import CERTAIN, SeriesOnAGrid, check_series_work
from oddsverify.games.slots.rounds.ordered import NeededFigures, OrderedSeries
from oddsverify.games.slots.rounds.plays import Branch, Following, ListedPlay, SummedPlay
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.solver.totals.cap_bounds import CappedBounds, from_grid, overlap, round_spacing

_Rounding = Callable[[int, int], int]  # It divides two whole numbers, and rounds down or up.

_FIRST_POINTS = 500  # Below the cap.
_REFINEMENT = 10  # Each grid has at most so many times the points of the last, so the earlier ones add little time.
_LEAST_REFINEMENT = 2  # A grid that is not even so many times finer is not worth its time.
_SHARES_OF_THE_LIMIT = 4  # Following one series on one grid may take one of them.
_SHARES_FOR_A_COUNT = 10  # A spin's joint table takes three counts, and only narrows bounds, so each gets one share.
_WORK_PER_TERM_OF_A_CHAIN = 15  # A term is one point of a grid at one state.


def _divided_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _step_of_wins(table: CarriedTable, first_multiplier: Fraction) -> Fraction:
    """Give an amount of credits of which every win of a series is a multiple."""
    parts = math.lcm(first_multiplier.denominator, *(effect.rise.denominator for effect in table.weights))
    common_units = math.gcd(*(math.gcd(*pair) for pairs in table.weights.values() for pair in pairs))
    return table.unit * max(common_units, 1) / parts


class _DrawnTotal(SummedPlay):
    """A play that draws the total of a series from a table."""

    def __init__(self, mode: str, totals: Distribution[Fraction]) -> None:
        super().__init__(mode)
        self._totals = totals

    def mean(self) -> Fraction:
        return self._totals.mean

    def wins(self, cap: Fraction | None = None) -> Distribution[Fraction]:
        return self._totals


class _GriddedSeries(ListedPlay):
    """A whole series that has been followed `on_a_grid`. It draws the other plays that it awards, and then its total.

    Wherever it did not end below the cap, it is taken to have reached the cap. That is wrong only if it was abandoned.
    """

    def __init__(self, name: str, on_a_grid: SeriesOnAGrid) -> None:
        super().__init__(name, self._endings)
        self.on_a_grid = on_a_grid

    def _endings(self) -> Iterator[Branch]:
        spacing = self.on_a_grid.spacing
        at_the_cap = Fraction(1)
        for others, totals in self.on_a_grid.endings.items():
            chances = enumerate(totals.polynomial.coeffs())
            weights = {points * spacing: int(chance) for points, chance in chances if chance}
            if weights:
                chance = Fraction(sum(weights.values()), CERTAIN)
                at_the_cap -= chance
                yield Branch(Fraction(0), ((_DrawnTotal(self.mode, Distribution(weights)), 1), *others), chance)
        if at_the_cap:
            yield Branch(self.on_a_grid.points * spacing, (), at_the_cap)


class _RoundedRound(NamedTuple):
    """A round whose carried series have their wins rounded one way.

    It has its bounds when `capped`, the `shift` that the rounding gives its mean, and the `work` of its dearest part.
    It `fits_the_grid` if nothing in the whole round needed rounding.
    """

    capped: CappedBounds
    shift: Fraction
    work: int
    fits_the_grid: bool


def _gridded(
    cap: Fraction, points: int, rounded: _Rounding, series: OrderedSeries, need: NeededFigures
) -> Following | None:
    """Give the play that stands in for a series on a grid, or None if it does not carry just a multiplier."""
    mode = series.mode
    if not mode.carries_only_a_multiplier or need is not NeededFigures.ALL:
        return None
    carried = CarriedSeries(series)
    (note,) = mode.changing
    most_work = mode.work.limit // _SHARES_OF_THE_LIMIT
    limit_per_count = max(1, mode.work.limit // _SHARES_FOR_A_COUNT)
    check_series_work(series, carried.spin.outcomes(limit_per_count), cap, most_work)
    count_table = partial(carried_table, carried.spin_with, note, limit_per_count)
    table = mode.remembered(("carried table", series.memory), count_table)
    spacing = round_spacing(_step_of_wins(table, carried.first_multiplier), cap / points)
    on_a_grid = SeriesOnAGrid(series, table, cap, spacing, rounded, most_work)
    on_a_grid.follow(carried.first_multiplier)
    return ((_GriddedSeries(series.name, on_a_grid), 1),)


def _rounded_round(round: SlotRound, cap: Fraction, points: int, rounded: _Rounding) -> _RoundedRound:
    """Bound a capped round whose carried series are `rounded` to a grid of at most so many `points` below the cap."""
    stand_in = round.up_to(cap).with_shortcut(partial(_gridded, cap, points, rounded))
    total = stand_in.chain_total()
    spacing = round_spacing(total.step, cap / points)
    capped = from_grid(total, cap, spacing)

    shift = Fraction(0)
    abandoned = Fraction(0)
    work = _WORK_PER_TERM_OF_A_CHAIN * total.products() * points
    fits_the_grid = spacing == total.step
    for play, visits in stand_in.equations(NeededFigures.ALL).visits.items():
        if isinstance(play, _GriddedSeries):
            # Every spin of a chain has a table, so its visits are exact.
            shift += cast(Fraction, visits) * play.on_a_grid.shift
            abandoned += cast(Fraction, visits) * play.on_a_grid.abandoned
            work = max(work, play.on_a_grid.work)
            fits_the_grid &= not play.on_a_grid.shift

    # A round in which a series was abandoned has been given the cap, though it may pay as little as nothing.
    most_of_each = (cap, cap**2, Fraction(1))
    lowered = (
        Bounds(max(bounds.low - abandoned * most, Fraction(0)), bounds.high)
        for bounds, most in zip(capped, most_of_each, strict=True)
    )
    return _RoundedRound(CappedBounds(*lowered), shift, work, fits_the_grid)


def _between(below: _RoundedRound, above: _RoundedRound) -> CappedBounds:
    """Bound the true round, from the one that is rounded down and the one that is rounded up."""
    pairs = zip(below.capped, above.capped, strict=True)
    direct = CappedBounds(*(Bounds(lower.low, upper.high) for lower, upper in pairs))
    shifted_back = Bounds(above.capped.mean.low - above.shift, below.capped.mean.high - below.shift)
    return direct._replace(mean=overlap(direct.mean, shifted_back))


def by_carried_grids(round: SlotRound, cap: Fraction) -> Iterator[CappedBounds]:
    """Yield bounds on a capped round from ever finer grids, if it may have a series that carries a multiplier.

    Raises `LimitError` if a spin's wins cannot be listed.
    """
    if not any(mode.carries_only_a_multiplier for mode in round.features.modes()):
        return

    def rounded_round(points: int, rounded: _Rounding) -> _RoundedRound:
        return round.remembered((cap, points, rounded), partial(_rounded_round, round, cap, points, rounded))

    most_work = round.features.work.limit // _SHARES_OF_THE_LIMIT
    points = _FIRST_POINTS
    while True:
        below = rounded_round(points, operator.floordiv)
        above = below if below.fits_the_grid else rounded_round(points, _divided_up)
        yield _between(below, above)
        # The work grows about as the points do.
        refinement = min(_REFINEMENT, most_work // max(below.work, above.work))
        if below.fits_the_grid or refinement < _LEAST_REFINEMENT:
            return
        points *= refinement
