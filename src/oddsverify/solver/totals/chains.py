"""The total of a chain with Wins."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from oddsverify.arithmetic.bounds import DIGITS, Figure, between
from oddsverify.counting.distribution import Distribution
from oddsverify.errors import LimitError, OddsError, short_repr
from oddsverify.solver.components import Components, components_of
from oddsverify.solver.graph import START, StateGraph
from oddsverify.solver.linear import fixed_point
from oddsverify.solver.policy import Policy, gross_prizes, variance_added
from oddsverify.solver.totals import shape
from oddsverify.solver.totals.account import CountedTotal, PartialTable
from oddsverify.solver.totals.exact_table import exact_table
from oddsverify.solver.totals.series import LowestTotals, lowest_totals, plan_products
from oddsverify.wagers.payouts import Pay

_MOST_BITS = 1 << 20  # A chance with a longer denominator is not written out.
_MOST_FOR_A_QUICK_TABLE = 100_000  # Possible totals times components. Past it, ranges are bounded by a series.


class _NoShortFraction(Exception):
    """A chance is no fraction, or too long a one."""


class ChainTotal(CountedTotal):
    """All that is paid in a `chain` that is known to end. A figure that is `Bounds` is right to so many `digits`.

    Its own `chain` is cut down to the nodes that can pay, and has these `components`. Every total is a multiple of
    `step`.
    """

    def __init__(self, chain: StateGraph, digits: int = DIGITS) -> None:
        self.digits = digits
        self.chain = shape.cut_down_to(chain, shape.can_pay(chain))
        self.components = components_of(self.chain)
        self.step = shape.lattice_step(self.chain)
        self._gaining_win = shape.gaining_win(self.chain, self.components)
        self._lowest_by_length: dict[int, LowestTotals] = {}
        self._table_refusal: LimitError | None = None

    def times(self, factor: Fraction) -> ChainTotal:
        """Give the total of the same chain with every prize multiplied by a positive `factor`."""
        return self if factor == 1 else self.repriced(lambda gross: gross * factor)

    def repriced(self, prize: Callable[[Fraction], Fraction]) -> ChainTotal:
        """Give the total of the same chain with a new `prize` in place of each old one."""
        pays = {node: Pay(prize(pay.gross), label=pay.label) for node, pay in self.chain.pays.items()}
        wins = {node: prize(gross) for node, gross in self.chain.wins.items()}
        return ChainTotal(replace(self.chain, pays=pays, wins=wins), self.digits)

    @property
    def why_endless(self) -> str | None:
        if self._gaining_win is None:
            return None
        return f"{short_repr(self.chain.nodes[self._gaining_win])} can come again and again"

    @cached_property
    def _means(self) -> Policy:
        return Policy(self.chain, self.components, gross_prizes(self.chain))

    @property
    def mean(self) -> Fraction:
        return self._means.value(START)

    @cached_property
    def variance(self) -> Fraction:
        rewards = {state: variance_added(self.chain, self._means.value, state) for state in self._states()}
        return Policy(self.chain, self.components, rewards).value(START)

    @cached_property
    def hit_rate(self) -> Figure:
        """The chance that the total is above 0. Where plays branch within a loop it may be irrational, so is bounds."""
        # A round misses only if all its plays do. Ending play wherever a win is certain leaves fewer loops to solve.
        sure_to_pay = set(range(len(self.chain.nodes))) - shape.can_miss(self.chain)
        chain = shape.ended_at(self.chain, dict.fromkeys(sure_to_pay, Pay(1)))
        is_miss = {node: not pay.gross for node, pay in chain.pays.items()}
        try:
            return 1 - _chance_that_all_succeed(chain, components_of(chain), is_miss, allowed_targets={})
        except _NoShortFraction:
            # The bounds are twice the error wide, and as much again is left for writing them as decimals.
            nothing = self.lowest(length=1, tolerance=Fraction(1, 4 * 10**self.digits))
            low = max(1 - nothing.chance - nothing.error, Fraction(0))
            high = min(1 - nothing.chance + nothing.error, Fraction(1))
            return between(low, high, self.digits)

    @property
    def top(self) -> Fraction:
        return self._tops[START]

    @cached_property
    def top_chance(self) -> Fraction:
        """The chance of the greatest total: that at every state, play goes on to a node that keeps it within reach."""
        tops = self._tops
        keeping_the_top = {
            state: {target for target in self.chain.successors(state) if tops[target] == tops[state]}
            for state in self._states()
        }
        every_pay = dict.fromkeys(self.chain.pays, True)
        try:
            return _chance_that_all_succeed(self.chain, self.components, every_pay, keeping_the_top)
        except _NoShortFraction:
            raise LimitError(f"the chance of the top prize has more than {_MOST_BITS:,} bits: cap the round") from None

    @cached_property
    def distribution(self) -> Distribution[Fraction]:
        """Every total with its weight, lowest first. Raises `OddsError` if they have no end, or are too many."""
        self._refuse_if_endless("finite table of outcomes")
        if self._table_refusal:
            raise copy.copy(self._table_refusal)
        try:
            return exact_table(self.chain, self.components, self.step)
        except LimitError as error:  # It is kept, so that the work up to the limit is not done again.
            self._table_refusal = copy.copy(error)
            raise

    def lowest(self, length: int, tolerance: Fraction) -> LowestTotals:
        """Give the chances of the totals of fewer than `length` steps, with an error of at most `tolerance`."""
        lowest = lowest_totals(self.chain, self.components, length, tolerance)
        self._lowest_by_length[length] = lowest
        return lowest

    def products(self) -> int:
        """Give about how many products of series `lowest` takes. Its work is that number times the length."""
        return plan_products(self.chain, self.components).products

    def known_lowest(self, length: int, tolerance: Fraction) -> LowestTotals | None:
        """Give what `lowest` asks for if it can be cut from an earlier answer, and otherwise None."""
        for known_length, known in list(self._lowest_by_length.items()):
            if known_length >= length and known.error <= tolerance:
                return replace(known, weights=known.weights[:length])
        return None

    def table_below(self, reach: Fraction, error: Fraction) -> PartialTable:
        if self._quick_table is not None:
            return self._quick_table
        lowest = self.lowest(max(1, math.ceil(reach / self.step)), error)
        step = self.step.numerator if self.step.denominator == 1 else self.step  # Integers are far quicker.
        weights = {steps * step: weight for steps, weight in enumerate(lowest.weights) if weight}
        return PartialTable(weights, lowest.total_weight, reach, lowest.error)

    @cached_property
    def _quick_table(self) -> PartialTable | None:
        """The exact table of all the totals, if they are few."""
        if self.why_endless or self.top / self.step * len(self.components) > _MOST_FOR_A_QUICK_TABLE:
            return None
        try:
            return PartialTable(dict(self.distribution.items()), self.distribution.total)
        except LimitError:
            return None

    def _states(self) -> list[int]:
        """List the nodes that can be reached and are neither a Pay nor a Win."""
        return [node for component in self.components for node in component.nodes if node not in self.chain.wins]

    def _refuse_if_endless(self, figure: str) -> None:
        if self.why_endless:
            raise OddsError(f"there is no {figure}, as {self.why_endless}: cap the round with settled(stake, cap=...)")

    @cached_property
    def _tops(self) -> dict[int, Fraction]:
        """The greatest total from each node on."""
        self._refuse_if_endless("top prize")
        chain = self.chain
        tops = {node: pay.gross for node, pay in chain.pays.items()}
        for nodes, is_loop in self.components:
            node = nodes[0]
            if node in chain.wins and not is_loop:
                tops[node] = chain.wins[node] + sum(count * tops[target] for target, count in chain.plays(node))
            else:  # No loop gains anything, so only the way out of it matters.
                best_exit = max(tops[target] for target in shape.exits_of(chain, nodes))
                tops |= dict.fromkeys(nodes, best_exit)
        return tops


def _chance_that_all_succeed(
    chain: StateGraph, components: Components, is_success: Mapping[int, bool], allowed_targets: Mapping[int, set[int]]
) -> Fraction:
    """Give the chance that every play of a round ends at a Pay that `is_success`.

    A play also fails if it leaves a state's component for a node that is not among the state's `allowed_targets`,
    where those are given. Raises `_NoShortFraction` if the equations are not linear, or the chance is too long.
    """
    success = {node: Fraction(succeeds) for node, succeeds in is_success.items()}
    for nodes, is_loop in components:
        if shape.branches_within(chain, nodes):  # Two unknown chances would be multiplied together.
            raise _NoShortFraction
        inside = set(nodes)
        rows: dict[int, dict[int, Fraction]] = {node: {} for node in nodes}
        constants = dict.fromkeys(nodes, Fraction(0))
        for node in nodes:
            if node in chain.wins:
                plays = chain.plays(node)
                outside = _product_of_powers([(success[target], n) for target, n in plays if target not in inside])
                rows[node] = {target: outside for target, _ in plays if target in inside}
                if not rows[node]:
                    constants[node] = outside
                continue
            for target, chance in chain.chances(node).items():
                if target in inside:
                    rows[node][target] = chance
                elif node not in allowed_targets or target in allowed_targets[node]:
                    constants[node] += chance * success[target]
        success |= fixed_point(rows, constants, chain.limit) if is_loop else constants
    return success[START]


def _product_of_powers(powers: list[tuple[Fraction, int]]) -> Fraction:
    """Multiply chances, each to its power. Raises `_NoShortFraction` if the product would be too long."""
    bits = sum(exponent * chance.denominator.bit_length() for chance, exponent in powers if chance != 1)
    if bits > _MOST_BITS:
        raise _NoShortFraction
    return math.prod((chance**exponent for chance, exponent in powers), start=Fraction(1))
