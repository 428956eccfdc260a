"""The figures of a capped round whose exact chances are out of reach. They are bounds, from all that is within reach.

Each method below narrows the bounds of those before it, and is passed over if it is too much work. A figure stops at
the first that makes it narrow. The mean alone is always enough for some bounds. `solver.totals.cap_bounds` has the
mathematics.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from operator import attrgetter

from oddsverify.arithmetic.bounds import DIGITS, Bounds, Figure, between, ends
from oddsverify.errors import LimitError
from oddsverify.games.slots.rounds.carried_cap import by_carried_grids
from oddsverify.games.slots.rounds.round import SlotRound
from oddsverify.games.slots.work import Remembered
from oddsverify.solver.totals.cap_bounds import CappedBounds, from_grid, from_moments, overlap, round_spacing

# Bounds are narrow once their width is this part of their high end. No published figure has more digits.
_NARROW = Fraction(1, 10**7)
_NARROW_FOR_A_CHANCE = Fraction(1, 10**3)  # A grid's error in a chance shrinks only as fast as its spacing.
_NEGLIGIBLE_CHANCE = Fraction(1, 10**20)

_HIGHER_ORDERS = (4, 8, 16)  # Each may take a count of its own, so they are few.
_FEWEST_POINTS = 100  # Below the cap. A coarser grid tells too little to be worth trying.
_REFINEMENT = 10  # Each grid has so many times the points of the last, so the earlier ones add little to its time.
_WORK_PER_TERM = 15  # A term is one point of a grid at one state. At the default limit, the finest takes about 15 s.


class CappedRound(Remembered):
    """A `round` that pays at most `cap` credits. Each figure raises `LimitError` only if the uncapped mean does."""

    def __init__(self, round: SlotRound, cap: Fraction) -> None:
        super().__init__()
        self._round = round
        self._cap = cap

    def mean(self) -> Figure:
        """Bound the mean, in credits."""
        return between(*ends(self._narrowed(attrgetter("mean"), _NARROW)), DIGITS)

    def variance(self) -> Figure:
        """Bound the variance, in credits."""
        bounds = self._narrowed(attrgetter("variance"), _NARROW)
        with suppress(LimitError):  # A cap cannot raise the variance.
            _, uncapped = ends(self._round.variance)
            bounds = overlap(bounds, Bounds(0, uncapped))
        return between(*ends(bounds), DIGITS)

    def chance(self) -> Figure:
        """Bound the chance of reaching the cap."""
        bounds = self._narrowed(attrgetter("chance"), _NARROW_FOR_A_CHANCE, _NEGLIGIBLE_CHANCE)
        return between(*ends(bounds), 2 * DIGITS)

    def _narrowed(
        self, figure: Callable[[CappedBounds], Bounds], narrow: Fraction, negligible: Fraction = Fraction(0)
    ) -> Bounds:
        """Give a figure's first bounds that are `narrow` or wholly `negligible`, or else its last."""
        for known in self._ever_narrower():
            bounds = figure(known)
            if bounds.high - bounds.low <= narrow * bounds.high or bounds.high <= negligible:
                break
        return bounds

    def _ever_narrower(self) -> Iterator[CappedBounds]:
        """Yield the bounds after each method in turn."""
        for known in self._by_moments(self._round):
            yield known
        with suppress(LimitError):
            for spacing in self._grids():
                known = known.narrowed(self.remembered(spacing, partial(self._by_grid, spacing)))
                yield known
            return
        with suppress(LimitError):
            for on_a_grid in by_carried_grids(self._round, self._cap):
                known = known.narrowed(on_a_grid)
                yield known
        # A round without some features pays no more, and may have the moments that the whole round lacks.
        for part in self._round.parts():
            for of_the_part in self._by_moments(part):
                known = known.raised_to(of_the_part)
                yield known

    def _by_moments(self, round: SlotRound) -> Iterator[CappedBounds]:
        """Yield bounds on a round from its second moment, and then from ever higher ones, as far as they are in reach.

        If not even the second is, it yields the bounds from the mean alone.
        """
        mean = round.mean
        try:
            square = round.variance + mean**2
        except LimitError:
            yield from_moments(self._cap, mean)
            return
        yield from_moments(self._cap, mean, square)
        with suppress(LimitError):
            for order in _HIGHER_ORDERS:
                yield from_moments(self._cap, mean, square, round.power_bounds(order))

    def _grids(self) -> list[Fraction]:
        """List the spacings of the grids within the limit, coarsest first. Raises `LimitError` if there are none."""
        total = self._round.up_to(self._cap).chain_total()
        most_points = self._round.features.work.limit // (_WORK_PER_TERM * total.products())
        if most_points < _FEWEST_POINTS:
            raise LimitError("the round has too many states for a grid")
        spacings = [round_spacing(total.step, least=self._cap / most_points)]
        while self._cap / spacings[0] >= _FEWEST_POINTS * _REFINEMENT:
            spacings.insert(0, spacings[0] * _REFINEMENT)
        return spacings

    def _by_grid(self, spacing: Fraction) -> CappedBounds:
        return from_grid(self._round.up_to(self._cap).chain_total(), self._cap, spacing)
