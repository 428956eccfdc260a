"""The prizes that a log can tell apart at a stake, and what a round is then expected to pay.

All of this is for wagers with exact odds. It is done in integers, since a log may ask it for every round.

A *class* is a run of neighbouring prizes that pay alike at a stake. With a unit of 1, the prizes 2.2 and 2.7 are one
class at a stake of 1, and two at a stake of 10. With a *carry*, what rounding down leaves is paid in later rounds. A
`Ratio` is a numerator and a denominator, which names here call `top` and `bottom`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oddsverify.arithmetic.rounding import divided
from oddsverify.evidence.logs.prize_lists import PrizeList, Ratio, moments_of_sums
from oddsverify.evidence.logs.terms import PayoutTerms
from oddsverify.evidence.samples.statistics import goodness_of_fit
from oddsverify.wagers.payouts import Settlement

_FEWEST_FOR_ARRAYS = 50  # With fewer prizes, a loop is quicker than the calls of numpy.


class ClassCounts(NamedTuple):
    """The rounds `seen` in each class that had any. Class i has the weight from `edges[i]` to `edges[i + 1]`."""

    edges: Sequence[int]
    seen: dict[int, int]

    def p_value(self) -> float:
        """The p-value of these counts alone."""
        return goodness_of_fit(self.edges, self.seen)


@dataclass(slots=True)
class AtStake:
    """A wager at one stake. `starts` has the first prize of each class.

    `money` has the mean and the variance of what a round is really paid. It is None where stakes can be raised, and
    where a total with no finite table is rounded or capped.
    """

    starts: Sequence[int]
    money: tuple[Ratio, Ratio] | None


def at_stake(table: PrizeList, terms: PayoutTerms, stake: Fraction) -> AtStake:
    """The classes of a table's prizes at a stake, with the mean and variance of a round's payout."""
    classes = _rounded(table, terms, stake) if terms.rounded else _unrounded(table, terms, stake)
    # A table with a step lists only its lowest totals, so what rounding or a cap takes from the others is not known.
    is_settled_past_the_list = table.step is not None and (terms.rounded or terms.cap is not None)
    if is_settled_past_the_list or table.has_raises:
        classes.money = None
    return classes


def count_by_class(table: PrizeList, starts: Sequence[int], rounds_by_prize: Mapping[int, int]) -> ClassCounts:
    """The rounds of each prize, gathered into the classes that begin at these `starts`."""
    seen: dict[int, int] = defaultdict(int)
    for prize, rounds in rounds_by_prize.items():
        seen[bisect_right(starts, prize) - 1] += rounds
    return ClassCounts(edges_of_classes(table, starts), seen)


def edges_of_classes(table: PrizeList, starts: Sequence[int]) -> Sequence[int]:
    """Give the cumulative weight below each of the classes that begin at these `starts`, and then the total."""
    if len(starts) == len(table):  # Each prize is a class of its own.
        return table.edges
    edges = [table.edges[start] for start in starts]
    return [*edges, table.edges[-1]]


class RoundedPrizes(NamedTuple):
    """The `starts` of the classes at a stake, and the weighted sums of the units `paid` and of their `squares`."""

    starts: Sequence[int]
    paid: int
    squares: int


def _rounded(table: PrizeList, terms: PayoutTerms, stake: Fraction) -> AtStake:
    """The wager at a stake where each payout is rounded to the unit, so that prizes that round alike are one class."""
    round_prizes = rounded_in_arrays if len(table) >= _FEWEST_FOR_ARRAYS else rounded_one_by_one
    starts, paid, squares = round_prizes(table, terms.settlement, terms.in_units(stake))
    unit_top, unit_bottom = terms.unit_ratio
    return AtStake(starts, moments_of_sums(table.edges[-1], unit_bottom, paid * unit_top, squares * unit_top**2))


def _as_key(starts: Sequence[int] | NDArray[Any]) -> Sequence[int]:
    """Give rising starts in a form that can be hashed. If they skip no prize, that is a range, which is small."""
    if starts[-1] == len(starts) - 1:
        return range(len(starts))
    return tuple(starts.tolist() if isinstance(starts, np.ndarray) else starts)


def rounded_one_by_one(table: PrizeList, settlement: Settlement, stake_in_units: Ratio) -> RoundedPrizes:
    """Round what each prize pays at a stake."""
    stake_top, stake_bottom = stake_in_units
    starts = []
    units_below = -1
    paid = 0
    squares = 0
    for place, (prize_top, prize_bottom) in enumerate(table.ratios):
        units = 0
        if prize_top:
            units = settlement.units_paid(prize_top * stake_top, prize_bottom * stake_bottom)
            weighted_units = table.weights[place] * units
            paid += weighted_units
            squares += weighted_units * units
        if units != units_below:
            starts.append(place)
        units_below = units
    return RoundedPrizes(_as_key(starts), paid, squares)


def rounded_in_arrays(table: PrizeList, settlement: Settlement, stake_in_units: Ratio) -> RoundedPrizes:
    """Give what `rounded_one_by_one` does, quickly where the numbers fit into 64 bits."""
    arrays = table.arrays
    stake_top, stake_bottom = stake_in_units
    if arrays is None or 2 * int(arrays.numerators[-1]) * stake_top + 4 * arrays.denominator * stake_bottom >= 2**63:
        return rounded_one_by_one(table, settlement, stake_in_units)
    units = divided(arrays.numerators * stake_top, arrays.denominator * stake_bottom, settlement.rounding)
    most_units = settlement.units_paid(int(arrays.numerators[-1]) * stake_top, arrays.denominator * stake_bottom)
    units = np.minimum(units, most_units)  # This applies any cap.
    starts = np.flatnonzero(np.diff(units, prepend=-1))
    if table.edges[-1] * most_units**2 >= 2**63:  # The sums might overflow, so Python's integers take over.
        units = units.astype(object)
    weighted_units = arrays.weights * units
    return RoundedPrizes(
        starts=_as_key(starts),
        paid=int(weighted_units.sum()),
        squares=int(weighted_units @ units),
    )


def _unrounded(table: PrizeList, terms: PayoutTerms, stake: Fraction) -> AtStake:
    """The wager at a stake where all that is due below the cap is paid, at once or in the end by a carry."""
    uncapped = terms.count_uncapped(table.ratios, stake)
    if terms.cap and uncapped < len(table):
        cap = (terms.cap / stake).as_integer_ratio()
        prizes = [*table.ratios[:uncapped], cap]
        mean, variance = table.capped_moments(uncapped, cap)
    else:
        prizes = table.ratios
        mean, variance = table.moment_ratios
    starts = _starts_under_a_carry(prizes, terms.in_units(stake)) if terms.carried else range(len(prizes))
    stake_top, stake_bottom = stake.as_integer_ratio()
    mean_top, mean_bottom = mean
    variance_top, variance_bottom = variance
    money_mean = mean_top * stake_top, mean_bottom * stake_bottom
    money_variance = variance_top * stake_top**2, variance_bottom * stake_bottom**2
    return AtStake(starts, (money_mean, money_variance))


def _starts_under_a_carry(prizes: Sequence[Ratio], stake_in_units: Ratio) -> Sequence[int]:
    """The first prize of each class, where a carry may round one prize up and the next down to the same payout."""
    stake_top, stake_bottom = stake_in_units
    starts = []
    most_units_below = -1
    for place, (prize_top, prize_bottom) in enumerate(prizes):
        units, rest = divmod(prize_top * stake_top, prize_bottom * stake_bottom)
        if units > most_units_below:
            starts.append(place)
        most_units_below = units + 1 if rest else units
    return tuple(starts)
