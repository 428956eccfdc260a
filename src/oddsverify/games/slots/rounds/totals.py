"""The chances of a whole round's totals, features included: exact where there are few, and else as narrow bounds."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from oddsverify.arithmetic.bounds import DIGITS, Figure, between
from oddsverify.errors import LimitError
from oddsverify.games.slots.rounds.round import Round, own_wins
from oddsverify.games.slots.work import Remembered
from oddsverify.solver.graph import GraphBuilder, StepGame
from oddsverify.solver.totals import Totals

_ERRORS = [Fraction(1, 10**places) for places in (24, 40, 68)]  # The smaller take longer.
_OF_ONE_IN = Fraction(1, 10**5)  # The error that is allowed in the N of "1 in N".
_MOST_EXACT = 100_000  # Possible totals times plays, for an exact table.


class _Table(NamedTuple):
    """Rising `totals`, and the running sums of their weights and of what they pay, out of `whole`.

    It has all that is below `reach`, if that is not None. Its chances are off by at most `error` in all.
    """

    totals: list[Fraction | int]
    weights: list[int]
    paid: list[Fraction | int]
    whole: int
    reach: Fraction | None
    error: Fraction

    @staticmethod
    def of(weights: Mapping[Fraction | int, int], whole: int, reach: Fraction | None, error: Fraction) -> _Table:
        sums = accumulate(weights.values(), initial=0)
        paid = accumulate((total * weight for total, weight in weights.items()), initial=0)
        return _Table(list(weights), list(sums), list(paid), whole, reach, error)


def _near(value: Fraction, error: Fraction) -> Figure:
    places = len(str(error.denominator // error.numerator)) if error else 0
    return between(max(value - error, Fraction(0)), value + error, places)


class RoundTotals(Remembered):
    """Before any cap, in credits."""

    def __init__(self, round: Round) -> None:
        super().__init__()
        self._round = round

    def _solved(self) -> Totals:
        steps = self._round.steps(Fraction(1))
        return Totals(GraphBuilder(StepGame(steps.start, steps, limit=self._round.solver_limit)).complete(), DIGITS)

    def _totals(self) -> Totals:
        return self.remembered("totals", self._solved)

    def top(self) -> Fraction | None:
        """None if there is none."""
        if spin := self._round.sole_spin():
            return Fraction(max(win for (win, _), weight in spin.outcomes().items() if weight))
        return None if self._totals().why_endless else self._totals().top

    def top_chance(self) -> Figure:
        top = self.top()
        assert top is not None
        return self.between(top, None)[0] if self._round.sole_spin() else self._totals().top_chance

    def _exact(self) -> _Table | None:
        if spin := self._round.sole_spin():
            wins = own_wins(spin.outcomes())
            return _Table.of(wins, wins.total, None, Fraction(0))
        totals = self._totals()
        if totals.why_endless or totals.top / totals.step * len(totals.parts) > _MOST_EXACT:
            return None
        try:
            return _Table.of(dict(totals.distribution.items()), totals.distribution.total, None, Fraction(0))
        except LimitError:
            return None

    def _table(self, reach: Fraction, error: Fraction = _ERRORS[0]) -> _Table:
        if exact := self.remembered("exact", self._exact):
            return exact
        longest: list[_Table] = self.remembered(("longest", error), list)
        if not longest or reach > (longest[0].reach or 0):
            step = self._totals().step
            lowest = self._totals().lowest(max(1, math.ceil(reach / step)), error)
            unit = step.numerator if step.denominator == 1 else step
            weights = {steps * unit: weight for steps, weight in enumerate(lowest.weights) if weight}
            longest[:] = [_Table.of(weights, lowest.total, reach, lowest.error)]
        return longest[0]

    def prepare(self, reach: Fraction) -> None:
        """Work out all below so many credits at once."""
        self._table(reach)

    def between(self, low: Fraction, high: Fraction | None, error: Fraction = _ERRORS[0]) -> tuple[Figure, Figure]:
        """The chance of a total from `low` to under `high`, or of any from `low` up; and what those add to the mean."""
        table = self._table(high or low, error)
        first = bisect_left(table.totals, low)
        if high is not None or table.reach is None:
            last = len(table.totals) if high is None else bisect_left(table.totals, high)
            chance = Fraction(table.weights[last] - table.weights[first], table.whole)
            paid = Fraction(table.paid[last] - table.paid[first]) / table.whole
        else:
            chance = 1 - Fraction(table.weights[first], table.whole)
            paid = self._totals().mean - Fraction(table.paid[first]) / table.whole
        return _near(chance, table.error), _near(paid, table.error * (high or low))

    def at_least(self, credits: Fraction) -> Figure:
        if (top := self.top()) is not None and credits >= top:
            return self.top_chance() if credits == top else Fraction(0)
        chance = self.between(credits, None)[0] if credits else Fraction(1)
        if isinstance(chance, Fraction):
            return chance
        allowed = next((error for error in _ERRORS if error <= chance.low**2 * _OF_ONE_IN), _ERRORS[-1])
        return self.between(credits, None, allowed)[0]
