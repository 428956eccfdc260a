"""A round's total as it is really paid, rounded and capped once, where that has no table of a reasonable size."""

import math
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from oddsverify.arithmetic.bounds import Figure, between
from oddsverify.arithmetic.rounding import divided
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError
from oddsverify.solver.endings import chances_of_pays
from oddsverify.solver.graph import GraphBuilder, StateGraph, StepGame
from oddsverify.solver.labels import Labels
from oddsverify.solver.series import LowestTotals
from oddsverify.solver.totals import Totals
from oddsverify.wagers.payouts import Pay, Settlement

_MOST_EXACT_STATES = 20_000
_ZERO, _ONE = Fraction(0), Fraction(1)


def exactly_settled(
    totals: Totals, labels: Labels | None, stake: Fraction, terms: Settlement
) -> Distribution[Pay] | None:
    """What is really paid, if that can be had at a reasonable cost."""
    try:
        if not totals.why_endless:
            endings = labels.endings if labels else totals.distribution.map(Pay)
        elif terms.cap:
            endings = _with_running_total(totals.chain, labels, terms.cap / stake)
        else:
            return None
    except LimitError:
        return None
    paid = terms.repricing(stake)
    return endings.map(lambda pay: Pay(paid(pay.gross), label=pay.label))


def _with_running_total(paying: StateGraph, labels: Labels | None, cap: Fraction) -> Distribution[Pay]:
    """Where each Win has one play, the total so far can ride in the state, as far as the cap."""
    chain = labels.chain if labels else paying
    if any(chain.play_count(node) > 1 for node in chain.wins):
        raise LimitError("plays branch")

    def step(state: tuple[int, Fraction]) -> object:
        node, total = state
        if pay := chain.pays.get(node):
            return Pay(min(cap, total + pay.gross), label=pay.label if labels else None)
        total = min(cap, total + chain.wins.get(node, 0))
        targets, weights, _ = chain.moves[node][0]
        if not targets or (total == cap and not labels):
            return Pay(total)
        return Distribution({(after, total): weight for after, weight in zip(targets, weights, strict=True)})

    graph = GraphBuilder(StepGame((0, _ZERO), step, limit=_MOST_EXACT_STATES)).complete()
    return Distribution.from_probabilities(chances_of_pays(graph))


class _Range(NamedTuple):
    low: Fraction
    high: Fraction

    @classmethod
    def around(cls, near: Fraction, error: Fraction, most: Fraction | None = None) -> "_Range":
        return cls(max(_ZERO, near - error), near + error if most is None else min(most, near + error))


class SettledTotals:
    """The same figures as `Totals`, as bounds. Each comes from the chances of the totals up to some length."""

    def __init__(self, totals: Totals, stake: Fraction, terms: Settlement, cost: Fraction) -> None:
        self._totals, self._terms, self._stake, self._cost = totals, terms, stake, cost
        self._width = Fraction(1, 2 * 10**totals.digits)
        self._known: dict[int, LowestTotals] = {}
        # What is paid is a whole number of `_grain`s: the unit of money in base stakes, or else the lattice step.
        self._grain = terms.unit / stake if terms.unit else totals.step
        self._grains_per_step = (totals.step / self._grain).as_integer_ratio()
        self.why_endless = None if terms.cap else totals.why_endless

    def _lowest(self, length: int, tolerance: Fraction) -> LowestTotals:
        if length not in self._known or self._known[length].error > tolerance:
            self._known[length] = self._totals.lowest(length, tolerance)
        return self._known[length]

    def _grains(self, steps: int) -> int:
        """What a total of so many steps pays, before any cap."""
        top, bottom = self._grains_per_step
        return divided(steps * top, bottom, self._terms.rounding)

    def _first_paying(self, amount: Fraction) -> int:
        """The fewest steps that pay so much before any cap."""
        low, high = 0, math.ceil((amount + self._grain) / self._totals.step)
        while low < high:
            steps = (low + high) // 2
            paid = self._grains(steps) * self._grain
            low, high = (low, steps) if paid >= amount else (steps + 1, high)
        return low

    def _sums(self, lowest: LowestTotals, power: int) -> tuple[Fraction, Fraction]:
        """Over the lowest totals: their chance, and their part in the expectation of a power of what is paid."""
        weighted = sum(weight * self._grains(steps) ** power for steps, weight in enumerate(lowest.weights))
        return lowest.chance, Fraction(weighted, lowest.total) * self._grain**power

    @cached_property
    def top(self) -> Fraction:
        if self.why_endless:
            raise OddsError(f"there is no top prize, as {self.why_endless}: give settled a cap")
        if self._terms.cap and self._totals.why_endless:
            most = self._terms.cap / self._stake + self._grain  # So that no rounding leaves it below the cap.
        else:
            most = self._totals.top
        return self._terms.repricing(self._stake)(most)

    def _capped_moment(self, power: int, width: Fraction) -> _Range:
        """Every total from some length on pays the top prize."""
        if not self.top:
            return _Range(_ZERO, _ZERO)
        most = self.top**power
        lowest = self._lowest(self._first_paying(self.top), min(width / (2 * most), self._width / 2))
        below, part = self._sums(lowest, power)
        return _Range.around(part + (1 - below) * most, lowest.error * most, most)

    def _rounded_moment(self, power: int, width: Fraction) -> _Range:
        """With no cap. Rounding moves a total by less than a grain, so only the tail's chance and mean matter."""
        totals, grain, length = self._totals, self._grain, 256
        exact = totals.mean if power == 1 else totals.variance + totals.mean**2
        while True:
            reach = length * totals.step + grain
            lowest = self._lowest(length, width / (16 * grain * (1 + 3 * reach)))
            below, part = self._sums(lowest, power)
            unrounded = [
                Fraction(sum(weight * steps**one for steps, weight in enumerate(lowest.weights)), lowest.total)
                * totals.step**one
                for one in (1, power)
            ]
            tail = 1 - below + lowest.error
            tail_mean = totals.mean - unrounded[0] + lowest.error * reach
            if power == 1:
                error = grain * (lowest.error + tail)
            else:
                error = grain * (2 * reach * lowest.error + 2 * tail_mean + grain * tail)
            if 2 * error <= width:
                return _Range.around(exact + part - unrounded[1], error)
            length *= 2

    def _moment(self, power: int, width: Fraction) -> _Range:
        has_top = self._terms.cap is not None
        return self._capped_moment(power, width) if has_top else self._rounded_moment(power, width)

    def _figure(self, found: _Range, scale: Fraction) -> Figure:
        """`scale` is the amount against which the width is measured."""
        return between(found.low / scale, found.high / scale, self._totals.digits) * scale

    @cached_property
    def mean(self) -> Figure:
        return self._figure(self._moment(1, self._width * self._cost), self._cost)

    @cached_property
    def variance(self) -> Figure:
        width = self._width * self._cost**2 / 2
        squares = self._moment(2, width)
        mean = self._moment(1, width / (2 * (self._totals.mean + self._grain + self._cost)))
        return self._figure(_Range(max(_ZERO, squares.low - mean.high**2), squares.high - mean.low**2), self._cost**2)

    def _chance_from(self, steps: int) -> Figure:
        """Of a total of so many steps or more."""
        if steps <= 1:
            return self._totals.hit_rate if steps else _ONE
        lowest = self._lowest(steps, self._width / 2)
        return self._figure(_Range.around(1 - lowest.chance, lowest.error, _ONE), _ONE)

    @cached_property
    def hit_rate(self) -> Figure:
        if self._terms.cap and not self.top:
            return _ZERO
        return self._chance_from(self._first_paying(self._grain))

    @cached_property
    def top_chance(self) -> Figure:
        return self._chance_from(self._first_paying(self.top))

    @property
    def distribution(self) -> Distribution[Fraction]:
        raise OddsError("the chances of the settled totals are known only as bounds, so they make no table of outcomes")
