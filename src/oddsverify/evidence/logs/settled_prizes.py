"""What a wager can pay at a stake, and how much a logged payout says about the prize behind it.

A *prize* is a gross multiplier, known by its place among the wager's, lowest first. A *class* is a run of
prizes that a log cannot tell apart at some stake, because of rounding, a cap or a carry.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

from oddsverify.arithmetic.bounds import middle
from oddsverify.arithmetic.judging import is_float_noise
from oddsverify.arithmetic.reading import Printed
from oddsverify.arithmetic.rounding import round_to
from oddsverify.wagers.base import truncated_table_of
from oddsverify.wagers.payouts import Settlement
from oddsverify.wagers.wager import Wager, has_raises, weighed_multipliers

Ratio = tuple[int, int]  # A fraction that need not be in lowest terms, where a Fraction would be too slow.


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


class AtStake(NamedTuple):
    """The first prize of each class, and the `mean` and `variance` of the money that a round is really paid.

    Those two are None where a total with no upper bound is rounded or capped.
    """

    starts: Sequence[int]
    mean: Ratio | None
    variance: Ratio | None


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
        self._ratios = [prize.as_integer_ratio() for prize in table]
        self._unit, self._is_rounded = (terms.unit or 1).as_integer_ratio(), terms.unit is not None and not carry
        self._loss = Match(0, None) if self._prizes[0] == 0 and not carry else None
        self._terms, self._carry_unit = terms, terms.unit if carry else None

    @property
    def top_prize(self) -> Fraction | None:
        return self._most if self._lattice else self._prizes[-1]

    @property
    def mean_prize(self) -> Fraction:
        """Before any rounding or cap."""
        return self._exact[0] * self.cost if self._exact else self._sums[0][-1] / self.edges[-1]

    @property
    def is_open_ended(self) -> bool:
        return self._lattice is not None

    def match(self, stake: Fraction, payout: Fraction, digits: int) -> Match | None:
        """None if no prize pays so. A payout written to so many `digits` that it is a float's may have its noise."""
        if found := self._plain_match(stake, payout):
            return found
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

    def _in_units(self, money: Fraction) -> Ratio:
        """In money itself, if there is no unit."""
        (top, bottom), (unit_top, unit_bottom) = money.as_integer_ratio(), self._unit
        return top * unit_bottom, bottom * unit_top

    def _plain_match(self, stake: Fraction, payout: Fraction) -> Match | None:
        """The usual cases of `match`, in integers, for logs in which few rounds are alike. None settles nothing."""
        if self._loss and not payout:
            return self._loss
        (top, bottom), (paid, per) = self._in_units(stake), self._in_units(payout)
        terms, ratios = self._terms, self._ratios

        def excess(prize: Ratio) -> int:
            """It has the sign of what the prize pays, at the most, less the payout."""
            due_top, due_bottom = prize[0] * top, prize[1] * bottom
            if self._carry_unit is not None:
                return -(-due_top // due_bottom) * per - paid
            if self._is_rounded:
                return terms.units_paid(due_top, due_bottom) * per - paid
            return due_top * per - paid * due_bottom

        at = bisect_left(ratios, 0, key=excess)
        if at == len(ratios) or self._lattice or self._uncapped(stake) < len(ratios):
            return None
        if not self._carry_unit:
            return None if excess(ratios[at]) else Match(at, None)
        # With a carry, all that is due less than a unit above the payout may have been rounded down to it.
        units, rest = divmod(paid, per)
        stop = bisect_right(ratios, units, lo=at, key=lambda prize: prize[0] * top // (prize[1] * bottom))
        if rest or stop != at + 1 or terms.cap:
            return None
        kept = self._prizes[at] * stake - payout
        return Match(at, (kept, kept))

    def _uncapped(self, stake: Fraction) -> int:
        """How many prizes are due less than the cap."""
        if self._terms.cap is None:
            return len(self._ratios)
        (top, bottom), (cap_top, cap_bottom) = stake.as_integer_ratio(), self._terms.cap.as_integer_ratio()
        top, bottom = top * cap_bottom, bottom * cap_top
        return bisect_left(self._ratios, 0, key=lambda prize: prize[0] * top - prize[1] * bottom)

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

    def edges_of(self, starts: Sequence[int]) -> list[int]:
        """Of the classes that have these first prizes."""
        return [*(self.edges[start] for start in starts), self.edges[-1]]

    def expect(self, stake: Fraction, seen: Mapping[int, int]) -> Expectation:
        """What a testable wager pays at a stake, beside the rounds `seen` of each matched prize."""
        starts, mean, variance = self.at_stake(stake)
        by_class = [0] * len(starts)
        for prize, rounds in seen.items():
            by_class[bisect_right(starts, prize) - 1] += rounds
        counts, price = Counts(self.edges_of(starts), by_class), stake * self.cost
        if mean is None or variance is None:
            return Expectation(counts, None, None)
        return Expectation(counts, Fraction(*mean) / price, Fraction(*variance) / price**2)

    def at_stake(self, stake: Fraction) -> AtStake:
        """For a testable wager."""
        found = self._rounded(stake) if self._is_rounded else self._unrounded(stake)
        if not self._lattice:
            return found
        if not self._exact:
            return AtStake(found.starts, None, None)
        price, (rtp, variance) = stake * self.cost, self._exact
        return AtStake(found.starts, (price * rtp).as_integer_ratio(), (price**2 * variance).as_integer_ratio())

    def _rounded(self, stake: Fraction) -> AtStake:
        top, bottom = self._in_units(stake)
        starts, below, paid, squares = [], -1, 0, 0
        for at, (prize_top, prize_bottom) in enumerate(self._ratios):
            units = self._terms.units_paid(prize_top * top, prize_bottom * bottom) if prize_top else 0
            weight = self._weights[at]
            if units != below:
                starts.append(at)
            below, paid, squares = units, paid + weight * units, squares + weight * units * units
        total, (unit_top, unit_bottom) = self.edges[-1], self._unit
        variance = (squares * total - paid * paid) * unit_top**2, (total * unit_bottom) ** 2
        return AtStake(tuple(starts), (paid * unit_top, total * unit_bottom), variance)

    def _unrounded(self, stake: Fraction) -> AtStake:
        """Where all that is due below the cap is paid: at once, or in the end by a carry."""
        cap, uncapped = self._terms.cap, self._uncapped(stake)
        prizes, (mean, variance) = self._ratios, self._uncapped_moments
        if cap and uncapped < len(prizes):
            prizes = [*prizes[:uncapped], (cap / stake).as_integer_ratio()]
            mean, variance = self._moments(uncapped, cap / stake)
        starts = self._apart(prizes, stake) if self._carry_unit else range(len(prizes))
        top, bottom = stake.as_integer_ratio()
        return AtStake(starts, (mean[0] * top, mean[1] * bottom), (variance[0] * top**2, variance[1] * bottom**2))

    def _apart(self, prizes: Sequence[Ratio], stake: Fraction) -> Sequence[int]:
        """The first of each class under a carry, which may round a prize up and the next one down."""
        top, bottom = self._in_units(stake)
        starts, rounded_up = [], -1
        for at, prize in enumerate(prizes):
            units, rest = divmod(prize[0] * top, prize[1] * bottom)
            if units > rounded_up:
                starts.append(at)
            rounded_up = units + (rest > 0)
        return tuple(starts)

    def _moments(self, uncapped: int, capped: Fraction) -> tuple[Ratio, Ratio]:
        """The mean and variance of the multiplier, if all but the lowest so many prizes pay as `capped`."""
        total = self.edges[-1]
        capped_weight = total - self.edges[uncapped]
        mean = (self._sums[0][uncapped] + capped_weight * capped) / total
        square = (self._sums[1][uncapped] + capped_weight * capped**2) / total
        return mean.as_integer_ratio(), (square - mean**2).as_integer_ratio()

    @cached_property
    def _uncapped_moments(self) -> tuple[Ratio, Ratio]:
        return self._moments(len(self._prizes), Fraction(0))

    @cached_property
    def _sums(self) -> list[list[Fraction]]:
        """The weighted sums of the lowest so many prizes, and of their squares."""
        weighted = list(zip(self._weights, self._prizes, strict=True))
        return [[Fraction(0), *accumulate(weight * prize**power for weight, prize in weighted)] for power in (1, 2)]
