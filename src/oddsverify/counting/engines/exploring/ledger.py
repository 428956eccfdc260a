"""Adding up the chances of paths, some of which start over."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsverify.counting.distribution import Distribution
from oddsverify.counting.engines.exploring.walks import Walk
from oddsverify.counting.outcomes import in_order
from oddsverify.errors import OddsError


@dataclass(frozen=True)
class Again:
    """In place of a result: the run goes on as it did after this many forks."""

    depth: int


class Ledger:
    """The chances of the results so far, kept apart for each point on the path that a loop may return to."""

    def __init__(self) -> None:
        self._open: list[dict[Any, Fraction]] = [{}]
        self._scale = 1

    def add(self, walk: Walk, result: Any, depth: int) -> None:
        self._open += [{} for _ in range(len(self._open), depth + 1)]
        ways, out_of = walk.chance()
        self._open[depth][result] = self._open[depth].get(result, 0) + Fraction(ways, out_of)
        self._scale = math.lcm(self._scale, out_of)

    def _start_over(self, depth: int) -> None:
        """What comes back to a point is shared among the other results from there, as they are."""
        chances = self._open[depth]
        if returning := chances.pop(Again(depth), 0):
            if not chances:
                raise OddsError("a loop in the function redraws for ever: no draw lets it end")
            grown = 1 + returning / sum(chances.values(), Fraction(0))
            self._open[depth] = {result: chance * grown for result, chance in chances.items()}

    def close(self, depth: int) -> None:
        """Every path through the points `depth` forks down, or further, has been seen."""
        while len(self._open) > max(depth, 1):
            self._start_over(len(self._open) - 1)
            for result, chance in self._open.pop().items():
                self._open[-1][result] = self._open[-1].get(result, 0) + chance

    def distribution(self) -> Distribution[Any]:
        self._start_over(0)
        scale = math.lcm(self._scale, *(chance.denominator for chance in self._open[0].values()))
        return Distribution(in_order({result: int(chance * scale) for result, chance in self._open[0].items()}))
