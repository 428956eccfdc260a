"""Adding up the chances of paths, some of which loop back to an earlier point.

A *fork* is a point at which a path can go several ways. If a loop brings the game back to a point just as it was, that
try does not count, so its chance is shared among the other results from there.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.exploring.walks import Walk
from oddsverify.counting.outcomes import in_order
from oddsverify.errors import OddsError

# For each result and each total that its paths are out of, their ways. Adding fractions for every path would be slow.
_Chances = defaultdict[tuple[Any, int], int]


@dataclass(frozen=True)
class LoopBack:
    """The end of a path on which the game goes on just as it did after `depth` forks."""

    depth: int


class Ledger:
    """The chances of the results so far, kept apart for each point on the current path that a loop may return to.

    A point is known by its depth, which is the number of forks before it.
    """

    def __init__(self) -> None:
        self._points: list[_Chances] = [defaultdict(int)]
        self._totals: set[int] = set()  # Of every path. With them, two dice are out of 36 whatever the results are.

    def add(self, walk: Walk, result: Any, depth: int) -> None:
        """Add the chance of a walk to that of its result, which may be a `LoopBack`, at the point of this depth."""
        while len(self._points) <= depth:
            self._points.append(defaultdict(int))
        ways, total = walk.chance()
        self._points[depth][result, total] += ways
        self._totals.add(total)

    def close(self, depth: int) -> None:
        """Settle the points of this depth and deeper, once every path through them has been added."""
        # The point of depth 0 stays, since it gathers everything. `distribution` settles it.
        while len(self._points) > max(depth, 1):
            for result, chance in self._solve_loop(len(self._points) - 1).items():
                self._points[-2][result, chance.denominator] += chance.numerator
            self._points.pop()

    def distribution(self) -> Distribution[Any]:
        """Give the distribution of the results, once every point has been closed."""
        chances = self._solve_loop(0)
        total = math.lcm(*self._totals, *(chance.denominator for chance in chances.values()))
        counts = {result: chance.numerator * (total // chance.denominator) for result, chance in chances.items()}
        return Distribution(in_order(counts))

    def _solve_loop(self, depth: int) -> dict[Any, Fraction]:
        """Give the chance of each result from a point, with that of coming back to it shared among them in proportion.

        Raises `OddsError` if every path comes back.
        """
        chances: dict[Any, Fraction] = {}
        for (result, total), ways in self._points[depth].items():
            chance = Fraction(ways, total)
            chances[result] = chances[result] + chance if result in chances else chance
        returning = chances.pop(LoopBack(depth), 0)
        if not returning:
            return chances
        if not chances:
            raise OddsError("a loop in the function redraws for ever: no draw lets it end, so check its condition")
        growth = 1 + returning / sum(chances.values(), Fraction(0))
        return {result: chance * growth for result, chance in chances.items()}
