"""What a wager can pay at a stake, and how much a logged payout says about the prize behind it.

A *prize* is a gross multiplier, known by its place among the wager's, lowest first. A *class* is a run of
prizes that a log cannot tell apart at some stake, because of rounding, a cap or a carry.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from oddsverify.arithmetic.bounds import middle
from oddsverify.arithmetic.judging import is_float_noise
from oddsverify.arithmetic.reading import Printed
from oddsverify.arithmetic.rounding import round_to
from oddsverify.wagers.base import truncated_table_of
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.wager import Wager, has_raises, weighed_multipliers


class Match(NamedTuple):
    """The lowest `prize` that can give a payout, and the least and the most that the round `kept` back for a carry.

    `kept` is negative where the round paid more than was due, and None where a carry's change is not known.
    """

    prize: int
    kept: tuple[Fraction, Fraction] | None


class Counts(NamedTuple):
    """The rounds `seen` in each class. Class i has the weight from `edges[i]` to `edges[i + 1]`."""

    edges: Sequence[int]
    seen: Sequence[int]


class Expectation(NamedTuple):
    """A bet at one stake: its classes, with the rounds in each, and the return and variance of what is really paid.

    Those two are None where a total with no upper bound is rounded or capped.
    """

    counts: Counts
    rtp: Fraction | None
    variance: Fraction | None


class SettledPrizes:
    """A wager's prizes under the declared terms. Nothing is stored by stake, so one serves any number of them."""

    def __init__(self, wager: Wager, terms: Settlement, carry: bool) -> None:
        self.cost, endings = wager.cost, wager.endings()
        weighed: Mapping[Fraction, int] | None
        self._lattice: Fraction | None = None  # If the last prize stands for all multiples of this from there up.
        self._most: Fraction | None = None  # And what it stands for stops here.
        if endings is None:
            sketch = truncated_table_of(wager, "a log")
            weighed = sketch.weights if sketch.has_fixed_odds else None
            possible, self._lattice, self._most = list(sketch.weights), sketch.step, sketch.top
        else:
            weighed, possible = weighed_multipliers(wager), sorted({ending.gross for ending in endings})
        table = dict.fromkeys(possible, 1) if weighed is None else {prize: n for prize, n in weighed.items() if n}
        self.testable = weighed is not None and not has_raises(wager)
        self._exact: tuple[Fraction, Fraction] | None = None  # A sketch gives no return or variance, but these do.
        if self._lattice and self.testable and not terms.cap and (carry or not terms.unit):
            side = next(iter(wager.sides().values()))
            self._exact = middle(side.figure("rtp")), middle(side.figure("variance"))
        self.edges = [0, *accumulate(table.values())]
        self._prizes, self._weights = list(table), list(table.values())
        self._terms, self._carry_unit = terms, terms.unit if carry else None

    @property
    def top_prize(self) -> Fraction | None:
        return self._most if self._lattice else self._prizes[-1]

    def match(self, stake: Fraction, payout: Fraction, digits: int) -> Match | None:
        """None if no prize pays so. A payout written to so many `digits` that it is a float's may have its noise."""
        if not self._terms.unit and not self._terms.cap:
            stake, payout = Fraction(1), payout / stake
        at = bisect_left(self._prizes, payout, key=partial(self._paid, stake, "up"))
        if at < len(self._prizes) and any(self._paid(stake, way, self._prizes[at]) == payout for way in ("up", "down")):
            return Match(at, self._kept(stake, payout, at))
        printed = Printed(payout, "plain", None, digits)
        if self._lattice and at == len(self._prizes):
            return Match(at - 1, None) if self._is_on_lattice(stake, printed, self._lattice) else None
        for prize in self._prizes[max(0, at - 1) : at + 1]:
            for way in ("down", "up"):
                true = self._paid(stake, way, prize)
                if is_float_noise(printed, true):
                    return self.match(stake, true, digits)
        return None

    def _is_on_lattice(self, stake: Fraction, payout: Printed, step: Fraction) -> bool:
        """Whether some multiple of the step pays this. Rounding moves a payout by less than a unit."""
        amounts = (payout.digits + shift * (self._terms.unit or 0) for shift in (-1, 0, 1))
        near = {math.floor(amount / (stake * step)) + more for amount in amounts for more in (0, 1)}
        prizes = [steps * step for steps in near if steps >= 0]
        if self._most is not None:
            prizes = [self._most, *(prize for prize in prizes if prize < self._most)]
        paid = (self._paid(stake, way, prize) for prize in prizes for way in ("down", "up"))
        return any(true == payout.digits or is_float_noise(payout, true) for true in paid)

    def _paid(self, stake: Fraction, way: str, prize: Fraction) -> Fraction:
        """What a prize pays. A carry is below one unit, so with one the payout goes either `way`, down or up."""
        if self._carry_unit is None:
            return self._terms.pay(prize * stake)
        due = prize * stake if self._terms.cap is None else min(prize * stake, self._terms.cap)
        return round_to(due, self._carry_unit, way)

    def _kept(self, stake: Fraction, payout: Fraction, lowest: int) -> tuple[Fraction, Fraction] | None:
        if self._carry_unit is None:
            return None
        highest = bisect_right(self._prizes, payout, lo=lowest, key=partial(self._paid, stake, "down")) - 1
        if self._lattice and highest == len(self._prizes) - 1:
            return None
        least_due, most_due = self._prizes[lowest] * stake, self._prizes[highest] * stake
        if self._terms.cap and most_due > round_to(self._terms.cap, self._carry_unit, "down"):
            return None  # The cap may come before the carry or after it, and the two leave different remainders.
        return least_due - payout, most_due - payout

    def expect(self, stake: Fraction, seen: Mapping[int, int]) -> Expectation:
        """What a testable wager pays at a stake, beside the rounds `seen` of each matched prize."""
        if self._terms.unit and not self._carry_unit:
            starts, paid, squares = self._rounded(stake, self._terms.unit)
        else:
            starts, paid, squares = self._unrounded(stake)
        by_class = [0] * len(starts)
        for prize, rounds in seen.items():
            by_class[bisect_right(starts, prize) - 1] += rounds
        total, price = self.edges[-1], stake * self.cost
        rtp = paid / (total * price)
        edges = [*(self.edges[start] for start in starts), total]
        if self._lattice:
            return Expectation(Counts(edges, by_class), *(self._exact or (None, None)))
        return Expectation(Counts(edges, by_class), rtp, squares / (total * price**2) - rtp**2)

    def _rounded(self, stake: Fraction, unit: Fraction) -> tuple[Sequence[int], Fraction, Fraction]:
        """The first prize of each class, and the weighted sums of the payouts and of their squares."""
        top, bottom = (stake / unit).as_integer_ratio()
        units = [self._terms.units_paid(prize.numerator * top, prize.denominator * bottom) for prize in self._prizes]
        starts = [0, *(at for at, (below, paid) in enumerate(pairwise(units), start=1) if paid != below)]
        weighted = list(zip(self._weights, units, strict=True))
        total_paid = sum(weight * paid for weight, paid in weighted)
        total_squares = sum(weight * paid * paid for weight, paid in weighted)
        return starts, total_paid * unit, total_squares * unit**2

    def _unrounded(self, stake: Fraction) -> tuple[Sequence[int], Fraction, Fraction]:
        """The same, where all that is due below the cap is paid: at once, or in the end by a carry."""
        cap = self._terms.cap
        uncapped = bisect_left(self._prizes, cap / stake) if cap else len(self._prizes)
        paid, squares = self._sums[0][uncapped] * stake, self._sums[1][uncapped] * stake**2
        if cap:
            capped_weight = self.edges[-1] - self.edges[uncapped]
            paid, squares = paid + capped_weight * cap, squares + capped_weight * cap**2
        if self._carry_unit is None:
            return range(min(uncapped + 1, len(self._prizes))), paid, squares
        scale = stake / self._carry_unit
        due = [prize * scale for prize in self._prizes[:uncapped]]
        if cap and uncapped < len(self._prizes):
            due.append(cap / self._carry_unit)
        apart = (at for at, (below, above) in enumerate(pairwise(due), start=1) if math.ceil(below) < math.floor(above))
        return [0, *apart], paid, squares

    @cached_property
    def _sums(self) -> list[list[Fraction]]:
        """The weighted sums of the lowest so many prizes, and of their squares."""
        weighted = list(zip(self._weights, self._prizes, strict=True))
        return [[Fraction(0), *accumulate(weight * prize**power for weight, prize in weighted)] for power in (1, 2)]
