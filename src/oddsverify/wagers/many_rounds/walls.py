"""What all play between walls shares: its terms, the search for a quantile, and what is done without an exact table.

Let one player have the true round, and another its lower table (see `grid`), with the same luck. They fare alike until
they *part*, which is when a round pays them differently. So no chance differs between them by more than the chance of
parting. That is at most its chance in one round, times the mean number of rounds that the second player plays.
"""

import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from oddsverify.arithmetic.bounds import Figure, ends
from oddsverify.errors import LimitError, OddsError
from oddsverify.wagers.many_rounds.effort import WorkLimit
from oddsverify.wagers.many_rounds.grid import RoundOnGrid

NO_EXACT_TABLE = "this bet's chances are known only as bounds, or its payouts are too many to follow one by one"
WIDEST_PARTING = Fraction(1, 100)  # If players part more often than this, the bounds on a chance say too little.


class NoSuchFigure(OddsError):
    """A figure of this play is infinite, or cannot be bounded. The others can still be had."""


@dataclass(frozen=True)
class Walls:
    """Play begins with the balance `start`. It stops at ruin, at a balance of `goal`, or after so many `rounds`."""

    start: Fraction
    goal: Fraction | None
    rounds: int | None
    limit: WorkLimit


def check_can_end(grid: RoundOnGrid) -> None:
    """Raise `OddsError` for a round that never changes the balance, as only a number of rounds would end its play."""
    if grid.is_exact and not any(grid.down.weights):
        raise OddsError(
            "this bet never wins or loses, so play would never end: set a number of rounds", option="rounds"
        )


def quantile_places(chance_above: Callable[[int], Figure], level: Fraction) -> tuple[int, int]:
    """The first place at which a quantile may lie, and the last. Places count from 0, and stand for ever higher nets.

    `chance_above` gives the chance of ending above the net at a place.
    """

    def may_be_reached(place: int) -> bool:
        low, _ = ends(chance_above(place))
        return 1 - low >= level

    def is_surely_reached(place: int) -> bool:
        _, high = ends(chance_above(place))
        return 1 - high >= level

    limit = 1
    while not is_surely_reached(limit):
        limit *= 2
        if limit > sys.maxsize:
            raise LimitError("this quantile lies too far out to be found: ask for net_at_least.X")
    places = range(limit)
    return bisect_left(places, True, key=may_be_reached), bisect_left(places, True, key=is_surely_reached)
