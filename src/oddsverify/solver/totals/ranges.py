"""The chance that a round's total lies in a range: exact where the totals are few, and otherwise narrow bounds."""

from __future__ import annotations

from bisect import bisect_left
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Figure, between
from oddsverify.errors import LimitError
from oddsverify.solver.totals.account import CountedTotal, PartialTable

# The smaller errors take longer, and serve rarer totals. There are only a few, so that many ranges share each table.
_ERRORS = [Fraction(1, 10**places) for places in (24, 40, 68)]
_USUAL_ERROR = _ERRORS[0]
_ERROR_OF_ONE_IN = Fraction(1, 10**5)  # The error that is allowed in the N of "1 in N".
_GROWTH = Fraction(3, 2)  # With this, questions in rising order take about three times as long as the last alone.


class RangeFigures(NamedTuple):
    """The `chance` of a range of totals, and what is `paid` in it: the part of the mean that comes from it."""

    chance: Figure
    paid: Figure


class _CumulativeTable:
    """A table with its running sums, so that any range of it is summed by one subtraction."""

    def __init__(self, table: PartialTable) -> None:
        self.reach = table.reach
        self.error = table.error
        self._total_weight = table.total_weight
        self._totals = list(table.weights)
        self._weights = list(accumulate(table.weights.values(), initial=0))
        self._paid = list(accumulate((total * weight for total, weight in table.weights.items()), initial=0))

    def covers(self, reach: Fraction) -> bool:
        return self.reach is None or reach <= self.reach

    def chance_below(self, total: Fraction) -> Fraction:
        return Fraction(self._weights[bisect_left(self._totals, total)], self._total_weight)

    def paid_below(self, total: Fraction) -> Fraction:
        return Fraction(self._paid[bisect_left(self._totals, total)]) / self._total_weight


class TotalRanges:
    """Answers questions about ranges of a `total`, and keeps the longest table that they have needed.

    Each method raises `LimitError` if the table is out of reach.

    If the `total` stands for one whose highest values it cuts off, give the `true_mean`, and ask for no range that
    starts above the cut.
    """

    def __init__(self, total: CountedTotal, true_mean: Fraction | None = None) -> None:
        self._total = total
        self._true_mean = true_mean
        self._sums_by_error: dict[Fraction, _CumulativeTable] = {}

    def top(self) -> Fraction | None:
        """Give the greatest total, or None if there is none."""
        return None if self._total.why_endless else self._total.top

    def prepare(self, reach: Fraction) -> None:
        """Work out all the totals below `reach` at once, which is quicker than doing so range by range."""
        self._sums(reach, _USUAL_ERROR)

    def between(self, low: Fraction, high: Fraction | None, error: Fraction = _USUAL_ERROR) -> RangeFigures:
        """Give the figures of the totals from `low` to under `high`, or of all from `low` up if that is None."""
        reach = low if high is None else high
        sums = self._sums(reach, error)
        if high is None:
            chance = 1 - sums.chance_below(low)
            mean = self._total.mean if self._true_mean is None else self._true_mean
            paid = mean - sums.paid_below(low)
        else:
            chance = sums.chance_below(high) - sums.chance_below(low)
            paid = sums.paid_below(high) - sums.paid_below(low)
        return RangeFigures(_within(chance, sums.error), _within(paid, sums.error * reach))

    def at_least(self, amount: Fraction) -> Figure:
        """Give the chance of a total of this `amount` or more, narrowly enough to be written as "1 in N"."""
        top = self.top()
        if top is not None and amount >= top:
            return self._total.top_chance if amount == top else Fraction(0)
        if not amount:
            return Fraction(1)
        chance = self.between(amount, None).chance
        if isinstance(chance, Fraction):
            return chance
        # An error of e in a chance p moves 1/p by about e/p².
        allowed = chance.low**2 * _ERROR_OF_ONE_IN
        error = next((error for error in _ERRORS if error <= allowed), _ERRORS[-1])
        return self.between(amount, None, error).chance

    def _sums(self, reach: Fraction, error: Fraction) -> _CumulativeTable:
        """Give a table of the totals below `reach`. The one that is kept for this error serves if it is long enough."""
        sums = self._sums_by_error.get(error)
        if sums is None or not sums.covers(reach):
            sums = _CumulativeTable(self._longer_table(sums, reach, error))
            self._sums_by_error[error] = sums
        return sums

    def _longer_table(self, last: _CumulativeTable | None, reach: Fraction, error: Fraction) -> PartialTable:
        """Give a table that goes past the `last` one to `reach`, and further if that may spare the next question one.

        An exact table is never stretched, since a longer one might have only bounds.
        """
        if last and last.reach and last.error and reach < _GROWTH * last.reach:
            with suppress(LimitError):
                return self._total.table_below(_GROWTH * last.reach, error)
        return self._total.table_below(reach, error)


def _within(value: Fraction, error: Fraction) -> Figure:
    """Give an amount that is not negative and is within `error` of `value`, to as many places as the error allows."""
    if not error:
        return value
    places = len(str(error.denominator // error.numerator))
    return between(max(value - error, Fraction(0)), value + error, places)
